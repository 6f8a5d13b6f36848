"""The protocol's other end, for a Python implementation. It also runs as a program."""

import json
import os
import sys
import traceback
from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import IO, Any

from dmref.oracle.targets.protocol import VERSION, plain

# `from numpy import mean, var` or `from random import sample` defines no operation.
COMMON_NAMES = ("mean", "var", "cov", "sample")
LIBRARIES = ("numpy", "random", "statistics", "torch", "jax")


def functions_of(target: Any, names: Collection[str]) -> dict[str, Callable[..., Any]]:
    """The operations of a module, an object, a mapping, or one function with such a name."""
    if callable(target) and getattr(target, "__name__", None) in names:
        return {target.__name__: target}
    if isinstance(target, Mapping):
        return {name: target[name] for name in names if name in target}
    found = {name: getattr(target, name, None) for name in names}
    return {name: f for name, f in found.items() if callable(f) and not _is_namesake(name, f)}


def _is_namesake(name: str, function: object) -> bool:
    library = str(getattr(function, "__module__", "")).partition(".")[0]
    return name in COMMON_NAMES and library in LIBRARIES


def serve(target: Any, names: Collection[str], requests: IO[bytes], replies: IO[bytes]) -> None:
    def send(message: dict[str, Any]) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    functions = functions_of(target, names)
    version = str(getattr(target, "__version__", ""))
    send({"protocol": VERSION, "version": version, "operations": list(functions)})
    for line in requests:
        request = json.loads(line)
        function = functions[request.pop("op")]
        try:
            reply = {"value": plain(function(*request.values()))}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        send(reply)


def load(source: str) -> Any:
    """The module in a file, which can import its neighbours, or the module of that name."""
    path = Path(source)
    if not path.is_file():
        return import_module(source)
    sys.path.insert(0, str(path.resolve().parent))
    loader = SourceFileLoader("implementation" if path.stem in sys.modules else path.stem, source)
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def main(source: str, *names: str) -> None:
    # The protocol takes private copies of both streams, so that the target may print freely.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        target = load(source)
    except Exception as error:
        sys.exit(traceback.format_exception_only(error)[-1].strip() + _place(error, source))
    serve(target, names, requests, replies)


def _place(error: Exception, source: str) -> str:
    lines = [
        f.lineno
        for f in traceback.extract_tb(error.__traceback__)
        if f.filename.endswith(Path(source).name)
    ]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
    return f" (line {line})" if line else ""


if __name__ == "__main__":
    main(*sys.argv[1:])
