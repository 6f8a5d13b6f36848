"""Arguments and answers, which are numbers or nested lists of them."""

import math
from typing import Any

from dmref.arithmetic import BinaryFormat

Arguments = dict[str, Any]  # by name, in the order that a Python function takes them
_NESTS = {list, tuple}


def flattened(value: Any) -> list[Any]:
    """The items of nested lists or tuples in order; a lone item is a list of one."""
    items = [value]
    while not _NESTS.isdisjoint(map(type, items)):
        items = [item for part in items for item in (part if type(part) in _NESTS else [part])]
    return items


def in_format(value: Any, dtype: BinaryFormat) -> Any:
    """The same, with every float rounded to the format."""
    if isinstance(value, list | tuple):
        return [in_format(item, dtype) for item in value]
    return dtype.round(value) if isinstance(value, float) and math.isfinite(value) else value
