"""Opening a target from a file, a module, a built-in name, a live object or a command."""

import os
import shlex
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from dmref.errors import InvalidValueError, quote
from dmref.oracle import peers
from dmref.oracle.targets import snippets
from dmref.oracle.targets.functions import Functions
from dmref.oracle.targets.live import Live
from dmref.oracle.targets.process import Process
from dmref.oracle.targets.protocol import DTYPE_VARIABLE, PARAMETERS_VARIABLE
from dmref.oracle.targets.state import State
from dmref.oracle.targets.target import Target

TIMEOUT = 10.0


def open_target(
    target: Any,
    command: str | None,
    dtype: str,
    factors: Mapping[str, int],
    timeout: float = TIMEOUT,
    *,
    arrays: str | None = None,
    parameters: str = "alpha",
) -> Target:
    """The target, not yet started. An operation may take `factors[name] * timeout` seconds."""
    if (target is None) == (command is None):
        raise InvalidValueError("give either a target, such as scipy or my_impl.py, or a command")
    seconds = {name: factor * timeout for name, factor in factors.items()}
    variables = {DTYPE_VARIABLE: dtype, PARAMETERS_VARIABLE: parameters}
    unusual = {
        name: value for name, value in variables.items() if value not in ("float64", "alpha")
    }
    assignments = " ".join(f"{name}={value}" for name, value in unusual.items())
    if command is not None:
        snippet = partial(snippets.for_command, command, assignments)
        return Target(
            command, partial(Process, command, variables), seconds, snippet, is_users_program=True
        )
    if not isinstance(target, str | os.PathLike):
        functions = Functions(target, seconds, dtype, arrays or "")
        name = getattr(target, "__name__", type(target).__name__)
        state = State(functions.operations.values())
        return Target(name, partial(Live, functions), seconds, snippets.for_object, state=state)
    peer = peers.named(target)
    source = peer.start() if peer else _source_of(os.fspath(target))
    if isinstance(source, list):
        words = source
        snippet = partial(snippets.for_command, shlex.join(words), assignments)
    else:
        worker = [sys.executable, "-P", "-m", "dmref.oracle.targets.worker"]
        words = [*worker, source, dtype, arrays or "", *seconds]
        variables["PYTHONPATH"] = os.pathsep.join([*sys.path, os.getcwd()])
        snippet = partial(snippets.for_python, source, assignments)
    connect = partial(Process, words, variables)
    is_users = isinstance(source, list) and not peer
    limits = peer.limits if peer else None
    return Target(
        os.fspath(target), connect, seconds, snippet, is_users_program=is_users, limits=limits
    )


def _source_of(name: str) -> peers.Start:
    """The Python file or module of that name, or the command that runs an R script."""
    if Path(name).is_file() or _is_module_name(name):
        return ["Rscript", name] if name.endswith(".R") else name
    known = ", ".join(peers.PEERS)
    raise InvalidValueError(f"{quote(name)} is no file, module or built-in target ({known})")


def _is_module_name(name: str) -> bool:
    """Whether such a module may exist. Only its top package is looked for, as that runs no code."""
    parts = name.split(".")
    plausible = all(map(str.isidentifier, parts)) and parts[-1] != "py"
    here = Path(parts[0]).is_dir() or Path(f"{parts[0]}.py").is_file()
    return plausible and (here or peers.is_installed(parts[0]))
