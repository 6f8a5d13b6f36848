"""What a case's answer should be: each true number, with how far rounding could move it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import Any

from dmref.arithmetic import BinaryFormat, Real
from dmref.distributions import BetaBinomial
from dmref.errors import InvalidValueError
from dmref.oracle.cases.arguments import Arguments, flattened
from dmref.oracle.grading.grades import TRUE_DIGITS, WORKING, ZERO, Bounds, Expected, Quantity

Truth = Callable[..., Any]

# Far below any format's rounding, and far above the last of the TRUE_DIGITS.
STEPS_IN_ONE = 2**64
NUDGE = 1 + Fraction(1, STEPS_IN_ONE)


def expectations(
    truth: Truth, quantity: Quantity, arguments: Arguments, dtype: BinaryFormat
) -> list[Expected]:
    """One for each number of the answer, a matrix going row by row.

    The list is empty if there is no fair answer: it is undefined, or too large for the format.
    """
    try:
        truths = _truths(truth, arguments)
    except InvalidValueError:  # such as the score of counts that cannot occur
        return []
    if quantity is Quantity.QUANTILE:
        return [_Quantile(truths[0], quantity, dtype, lambda: ZERO, arguments)]
    shared = cache(partial(_sensitivities, truth, arguments, truths))

    def sensitivity(entry: int) -> Decimal:
        return shared()[entry]

    expected = [Expected(t, quantity, dtype, partial(sensitivity, i)) for i, t in enumerate(truths)]
    overflows = any(each.value.is_finite() and math.isinf(each.rounded) for each in expected)
    return [] if overflows else expected


def _truths(truth: Truth, arguments: Arguments) -> list[Real]:
    return [Real(value) for value in flattened(truth(**arguments))]


def _sensitivities(truth: Truth, arguments: Arguments, truths: list[Real]) -> list[Decimal]:
    """sum |alpha_k df/dalpha_k| for each entry f, by nudging the parameters in turn."""
    before, sums = [value.to_decimal(TRUE_DIGITS) for value in truths], [ZERO] * len(truths)
    for nudged in _nudged(arguments):
        for entry, after in enumerate(_truths(truth, nudged)):
            change = WORKING.subtract(after.to_decimal(TRUE_DIGITS), before[entry])
            sums[entry] = WORKING.fma(change.copy_abs(), STEPS_IN_ONE, sums[entry])
    return sums


def _nudged(arguments: Arguments) -> Iterator[Arguments]:
    """The arguments with one parameter a little larger. Counts are exact, and never move."""
    x = arguments.get("x")
    for name, value in arguments.items():
        if name in ("a", "b"):
            yield {**arguments, name: Fraction(value) * NUDGE}
        elif name in ("alpha", "weights"):
            for vector in _nudged_vector(value, x if name == "alpha" else None):
                yield {**arguments, name: vector}
        elif name == "alphas":
            for m, alpha in enumerate(value):
                for vector in _nudged_vector(alpha, x):
                    yield {**arguments, name: [*value[:m], vector, *value[m + 1 :]]}


def _nudged_vector(values: list[float], x: list[int] | None) -> Iterator[list[Fraction | float]]:
    # Alphas whose count is 0 act only through their sum, so they can all move at once.
    unused = {k for k, count in enumerate(x or []) if count == 0}
    for group in [{k} for k in range(len(values)) if k not in unused] + [unused] * bool(unused):
        yield [Fraction(v) * NUDGE if k in group else v for k, v in enumerate(values)]


@dataclass(frozen=True)
class _Quantile(Expected):
    """Only the exact k is close. Where q is within rounding of a step, others are excused."""

    arguments: Arguments

    def close(self) -> Bounds:
        return Bounds(self.value, self.value)

    def stable(self) -> Bounds:
        q, n, a, b = self.arguments.values()
        k, quantile = int(self.value), BetaBinomial(n, a, b).ppf
        lowest = max(Fraction(q) - self._cdf_rounding(k - 1), Fraction(0))
        highest = min(Fraction(q) + self._cdf_rounding(k), Fraction(1))
        return Bounds(Decimal(max(quantile(lowest), 0)), Decimal(quantile(highest)))

    def _cdf_rounding(self, k: int) -> Fraction:
        _, n, a, b = self.arguments.values()
        step = {"k": k, "n": n, "a": a, "b": b}
        [cdf] = expectations(_cdf, Quantity.PROBABILITY, step, self.dtype)
        return Fraction(WORKING.subtract(cdf.stable().high, cdf.value))


def _cdf(k: int, n: int, a: float, b: float) -> Real:
    return BetaBinomial(n, a, b).cdf(k)
