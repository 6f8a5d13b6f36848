"""A program that answers the protocol for a Python file or module."""

import json
import os
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any

from dmref.oracle.targets.functions import Functions, describe_error
from dmref.oracle.targets.protocol import Message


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


def main(source: str, dtype: str, arrays: str, *names: str) -> None:
    # The protocol takes private copies of both streams, so that the target may print freely.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(message: Message) -> None:
        replies.write(json.dumps(message, default=float).encode() + b"\n")
        replies.flush()

    try:
        functions = Functions(load(source), names, dtype, arrays)
    except Exception as error:
        sys.exit(describe_error(error))
    send(functions.greeting)
    for line in requests:
        arguments = json.loads(line)
        send(functions.reply(arguments.pop("op"), arguments))


if __name__ == "__main__":
    main(*sys.argv[1:])
