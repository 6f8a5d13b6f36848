"""Sensitivities by finite differences of true values. They are the same on every platform."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.grading.grades import WORKING, ZERO

# Far below any format's rounding, and far above the last of the TRUE_DIGITS.
STEPS_IN_ONE = 2**64
DATA = ("x", "rows", "k", "n", "q", "p")  # these are exact, and never move
MAX_GROUPS = 10


def sensitivities(
    values: Callable[[Arguments], list[Decimal]], arguments: Arguments
) -> list[Decimal]:
    """One for each number of the answer that `values` gives."""
    before = values(arguments)
    sums = [ZERO] * len(before)
    for name, value in arguments.items():
        if name in DATA:
            continue
        for nudged in _nudged(name, value, arguments.get("x")):
            for entry, after in enumerate(values({**arguments, name: nudged})):
                if after.is_finite():
                    change = WORKING.subtract(after, before[entry]).copy_abs()
                    sums[entry] = WORKING.fma(change, STEPS_IN_ONE, sums[entry])
    return sums


def _nudged(name: str, value: Any, x: list[int] | None) -> Iterator[Any]:
    """The argument with one parameter, or one group of them, a little larger."""
    if not isinstance(value, list):
        yield _larger(name, value)
    elif isinstance(value[0], list):
        for m, vector in enumerate(value):
            yield from ([*value[:m], new, *value[m + 1 :]] for new in _nudged(name, vector, x))
    else:
        by_category = "alpha" in name or name == "shares"
        for group in _groups(value, x if by_category else None):
            yield [_larger(name, v) if k in group else v for k, v in enumerate(value)]


def _larger(name: str, parameter: float) -> Fraction | float:
    if parameter == -math.inf:
        return parameter
    # A log near 0 is nearly free of rounding, but the alpha that is made from it is not.
    size = max(abs(parameter), 1) if name.startswith("log_") else parameter
    return Fraction(parameter) + Fraction(size) / STEPS_IN_ONE


def _groups(vector: list[float], x: list[int] | None) -> list[set[int]]:
    """The parameters that move together.

    Alphas whose count is 0 act only through their sum, so they lose nothing by it. If there are
    many others, those of like size or count are grouped, since their effects have like signs.
    """
    unused = {k for k, count in enumerate(x or []) if count == 0}
    used = [k for k in range(len(vector)) if k not in unused]
    width = math.ceil(len(used) / MAX_GROUPS) or 1
    if width > 1:
        used.sort(key=lambda k: vector[k] / (x[k] if x else 1))
    groups = [set(used[start : start + width]) for start in range(0, len(used), width)]
    return [*groups, unused] if unused else groups
