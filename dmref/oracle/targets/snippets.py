"""Snippets: one line that makes the same calls again. The last of them is the one that fails."""

import json
import shlex
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from dmref.oracle.targets.arrays import LAYOUTS, as_arrays
from dmref.oracle.targets.protocol import Request, request_line

# It takes the requests, and the dtype of the NumPy arrays or "" where the arguments are lists.
Snippet = Callable[[Sequence[Request], str], str]
LONG_RUN = 8


def for_object(requests: Sequence[Request], array_dtype: str) -> str:
    """The calls of a live object's functions.

    >>> for_object([("mean", {"alpha": [1e16] + [1.0] * 99, "n": 2})], "")
    'mean([1e+16] + [1.0] * 99, 2)'
    """
    return "; ".join(_call(request, array_dtype) for request in requests)


def for_python(source: str, assignments: str, requests: Sequence[Request], array_dtype: str) -> str:
    """A shell command that calls a Python target, after `assignments` of environment variables."""
    statements = ["import numpy as np"] if array_dtype else []
    if Path(source).is_file():
        statements.append("from dmref.oracle.targets.worker import load")
        statements.append(f"m = load({json.dumps(source, ensure_ascii=False)})")
    else:
        statements.append(f"import {source} as m")
    *earlier, last = (f"m.{_call(request, array_dtype)}" for request in requests)
    code = "; ".join([*statements, *earlier, f"print({last})"])
    return f"{assignments} python -c {shlex.quote(code)}".strip()


def for_command(
    command: str, assignments: str, requests: Sequence[Request], array_dtype: str
) -> str:
    lines = " ".join(shlex.quote(request_line(request)) for request in requests)
    writer = "echo" if len(requests) == 1 else r"printf '%s\n'"
    exports = f"export {assignments}; " if assignments else ""
    return f"{writer} {lines} | ({exports}{command})"


def _call(request: Request, array_dtype: str) -> str:
    operation, arguments = request
    if not array_dtype:
        return f"{operation}({', '.join(map(_source, arguments.values()))})"
    texts = (
        LAYOUTS.get(layout, "{value}").format(value=_source(value), type=item_type)
        for value, item_type, layout in as_arrays(arguments, array_dtype)
    )
    return f"{operation}({', '.join(texts)})"


def _source(value: Any) -> str:
    """Python source for a number or a list, with a long run of one number as a product."""
    if not isinstance(value, list):
        return repr(value)
    if value and isinstance(value[0], list):
        return f"[{', '.join(map(_source, value))}]"
    parts = []
    runs = (list(run) for _, run in groupby(value))
    for is_long, alike in groupby(runs, lambda run: len(run) >= LONG_RUN):
        if is_long:
            parts += [f"[{run[0]!r}] * {len(run)}" for run in alike]
        else:
            parts.append(repr([item for run in alike for item in run]))
    return " + ".join(parts) or "[]"
