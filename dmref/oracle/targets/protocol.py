"""What passes between dmref and an implementation: one JSON object a line, in each direction."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from dmref.oracle.cases.arguments import flattened

VERSION = 1
DTYPE_VARIABLE = "DMREF_DTYPE"


class NoAnswer(Exception):
    """The implementation gave nothing to grade. `problem` is one word; `detail` says more."""

    def __init__(self, problem: str, detail: str) -> None:
        super().__init__(problem, detail)
        self.problem, self.detail = problem, printable(detail)


def printable(text: str, limit: int = 300) -> str:
    """Another program's words as one short line, with nothing that a terminal would obey."""
    line = "".join(c if c.isprintable() else " " for c in " ".join(text[: 4 * limit].split()))
    return line if len(line) <= limit else line[: limit - 3] + "..."


def plain(value: Any) -> Any:
    """Arrays, tensors and numbers of any kind as strict JSON, where NaN and infinity are text.

    >>> plain((1, [0.5, -math.inf]))
    [1, [0.5, '-inf']]
    """
    if value is None or type(value) in (int, str, bool):
        return value
    if type(value) in (list, tuple):
        return [item if type(item) is int else plain(item) for item in value]
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return plain(list(value))
    number = float(value)
    return number if math.isfinite(number) else str(number)


def numbers(value: Any, count: int) -> list[float]:
    """The `count` numbers that a reply must hold, however they are nested."""
    try:
        found = list(map(float, flattened(value)))
    except (TypeError, ValueError, OverflowError):
        raise NoAnswer("malformed", f"gave {value!r}, where numbers were due") from None
    if len(found) != count:
        raise NoAnswer("malformed", f"gave {len(found):,} numbers, not {count:,}")
    return found
