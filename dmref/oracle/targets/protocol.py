"""What passes between dmref and an implementation: one JSON object a line, in each direction."""

import json
import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from dmref.errors import quote
from dmref.oracle.cases.arguments import Arguments, flattened
from dmref.text import one_line

VERSION = 1
DTYPE_VARIABLE, PARAMETERS_VARIABLE = "DMREF_DTYPE", "DMREF_PARAMETERS"
MAX_ITEMS = 10**7  # taken from an iterator, which may have no end

Request = tuple[str, Arguments]  # an operation's name and its arguments
Message = dict[str, Any]  # a greeting or a reply


class NoAnswer(Exception):
    """The implementation gave nothing to grade. `problem` is one word; `detail` says more."""

    def __init__(self, problem: str, detail: str) -> None:
        super().__init__(problem, detail)
        self.problem, self.detail = problem, one_line(detail)


def hang(seconds: float) -> NoAnswer:
    return NoAnswer("hang", f"gave no answer in {seconds:g} s")


def request_line(request: Request) -> str:
    operation, arguments = request
    return json.dumps({"op": operation, **arguments})


def plain(value: Any) -> Any:
    """Arrays, tensors and numbers of any kind as strict JSON, where NaN and infinity are text.

    >>> plain((1, [0.5, -math.inf]))
    [1, [0.5, '-inf']]
    """
    if type(value) is float:
        return value if math.isfinite(value) else str(value)
    if value is None or type(value) in (int, str, bool):
        return value
    if type(value) in (list, tuple):
        return [item if type(item) is int else plain(item) for item in value]
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if not isinstance(value, Iterable):
        return plain(float(value))
    if len(items := list(islice(value, MAX_ITEMS + 1))) > MAX_ITEMS:
        raise OverflowError(f"the result has over {MAX_ITEMS:,} items")
    return plain(items)


def numbers(value: Any, count: int) -> list[float]:
    """The `count` numbers that a reply must hold, however they are nested."""
    try:
        found = list(map(float, flattened(value)))
    except (TypeError, ValueError, OverflowError):
        raise NoAnswer("malformed", f"gave {quote(value)}, where numbers were due") from None
    if len(found) != count:
        raise NoAnswer("malformed", f"gave {len(found):,} numbers, not {count:,}")
    return found
