"""Arguments and answers, which are numbers or nested lists of them."""

import math
from collections.abc import Callable
from typing import Any

from dmref.arithmetic import FLOAT64, BinaryFormat

Arguments = dict[str, Any]  # by name, in the order that a Python function takes them
_NESTS = {list, tuple}


def flattened(value: Any) -> list[Any]:
    """The items of nested lists or tuples in order; a lone item is a list of one."""
    items = [value]
    while not _NESTS.isdisjoint(map(type, items)):
        items = [item for part in items for item in (part if type(part) in _NESTS else [part])]
    return items


def mapped(function: Callable[[Any], Any], value: Any) -> Any:
    """The function of each number, in lists of the same shape."""
    if type(value) in _NESTS:
        return [mapped(function, item) for item in value]
    return function(value)


def in_format(value: Any, dtype: BinaryFormat) -> Any:
    """The value with every float rounded to the format."""
    if type(value) in _NESTS:
        return [in_format(item, dtype) for item in value]
    if dtype is not FLOAT64 and isinstance(value, float) and math.isfinite(value):
        return dtype.round(value)
    return value


def on_simplex(weights: list[float], dtype: BinaryFormat) -> list[float]:
    """Shares in nearly these proportions, exact in the format, that sum to exactly 1.

    They are whole multiples of the unit roundoff u. Only a share under u^2 is kept as it is: no
    numbers of the format could make up for it, and no rounded sum can see it.

    >>> on_simplex([1.0, 3.0, 4e-300], FLOAT64)
    [0.25, 0.75, 1e-300]
    """
    whole, total = 2**dtype.precision, math.fsum(weights)
    shares = [weight / total for weight in weights]
    units = [max(round(share * whole), 1) if share * whole * whole >= 1 else 0 for share in shares]
    units[units.index(max(units))] += whole - sum(units)
    return [
        count / whole if count or not weight else dtype.round(max(share, dtype.smallest_normal))
        for count, share, weight in zip(units, shares, weights, strict=True)
    ]


def alpha_vectors(arguments: Arguments) -> list[list[Any]]:
    """The one vector of alphas, or one for each component. A fitter is given none."""
    if "a" in arguments:
        return [[arguments["a"], arguments["b"]]]
    return [arguments["alpha"]] if "alpha" in arguments else list(arguments.get("alphas", []))


def count_vectors(arguments: Arguments) -> list[list[int]]:
    if "k" in arguments:
        return [[arguments["k"], arguments["n"] - arguments["k"]]]
    return [arguments["x"]] if "x" in arguments else list(arguments.get("rows", []))


def total_count(arguments: Arguments) -> int | None:
    """n, or the largest total of a row. The Dirichlet distribution has none."""
    if "n" in arguments:
        return int(arguments["n"])
    return max(map(sum, count_vectors(arguments)), default=None)
