"""A quantile is a whole number, so only the exact one is close.

Where q is within rounding of a step of the cdf, the k on the other side of that step is excused.
"""

from decimal import Decimal
from fractions import Fraction

from dmref.distributions import BetaBinomial
from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.cases.parameters import in_alpha
from dmref.oracle.grading.expectations import Answer, Expected
from dmref.oracle.grading.grades import WORKING, Bounds, Quantity, standard


class QuantileAnswer(Answer):
    def expected(self, entry: int, value: Decimal) -> Expected:
        return _Quantile(self, entry, value)


class _Quantile(Expected):
    def close(self) -> Bounds:
        return Bounds(self.value, self.value)

    def stable(self) -> Bounds:
        k, q = int(self.value), Fraction(self.answer.arguments["q"])
        lowest = max(q - self._cdf_rounding(k - 1), Fraction(0))
        highest = min(q + self._cdf_rounding(k), Fraction(1))
        quantile = _distribution(self.answer.arguments).ppf
        return Bounds(Decimal(max(quantile(lowest), 0)), Decimal(quantile(highest)))

    def _is_stable(self, result: float) -> bool:
        return self.stable().hold(result)

    def _cdf_rounding(self, k: int) -> Fraction:
        """How far a stable cdf may be from the true one at k."""
        dtype = self.standard.dtype
        cdf = Answer(
            lambda arguments: _distribution(arguments).cdf(k),
            self.answer.arguments,
            dtype,
            lambda _: standard(dtype, Quantity.PROBABILITY, None, 0, 0),
            lambda _: [],
        ).precisely()[0]
        return Fraction(WORKING.subtract(cdf.stable().high, cdf.value))


def _distribution(arguments: Arguments) -> BetaBinomial:
    _, n, a, b = in_alpha(arguments).values()
    return BetaBinomial(n, a, b)
