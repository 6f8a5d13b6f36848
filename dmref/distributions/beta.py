"""The beta distribution of one share: its cdf, and quantiles with proved brackets.

Quantiles are sought in the log-odds t = log(x / (1 - x)). There the density is log-concave, so
the log of the cdf is concave and Newton's method converges from any start; and a quantile such
as exp(-10^300) is an ordinary number.
"""

from dataclasses import dataclass
from fractions import Fraction

from dmref.arithmetic import Interval, Real, enclosed, gamma, gauss_sum, rising
from dmref.errors import TooLargeError, UndecidedError

MAX_SMALLER_PARAMETER = 10**10
MAX_NEWTON_STEPS = 2_000


def _kernel(a: Fraction, b: Fraction, x: Real, y: Real) -> Real:
    """x^a y^b / B(a, b) with y = 1 - x, which is the density of the log-odds."""
    return x**a * y**b * rising(a, b) / gamma(b)


def _lower_tail(a: Fraction, b: Fraction, x: Real, y: Real) -> Real:
    """I_x(a, b) = x^a y^b / (a B(a, b)) * sum_j x^j (a+b)^(j) / (a+1)^(j), for x <= 1/2.

    Above 1/2 the series is slow, and I_x(a, b) = 1 - I_y(b, a) serves.
    """
    if min(a, b) > MAX_SMALLER_PARAMETER:
        raise TooLargeError(f"both beta parameters are past the limit of {MAX_SMALLER_PARAMETER:,}")
    if float(x) > 0.5:
        return 1 - _lower_tail(b, a, y, x)
    return _kernel(a, b, x, y) / a * gauss_sum(a + b, a + 1, x)


def beta_cdf(a: Fraction, b: Fraction, x: Fraction) -> Real:
    """P(X <= x) for X ~ Beta(a, b), with a, b > 0 and 0 <= x <= 1."""
    if x in (0, 1) or (a == b and 2 * x == 1):
        return Real(x)
    if b == 1:
        return Real(x) ** a
    if a == 1:
        return 1 - Real(1 - x) ** b
    return _lower_tail(a, b, Real(x), Real(1 - x))


def beta_quantile(a: Fraction, b: Fraction, q: Fraction) -> Real:
    """The x with P(X <= x) = q."""
    if q in (0, 1) or (a == b and 2 * q == 1):
        return Real(q)
    if b == 1:
        return Real(q) ** (1 / a)
    if a == 1:
        return 1 - Real(1 - q) ** (1 / b)
    log_odds = enclosed(_LogOdds(a, b, q)) if 2 * q <= 1 else -enclosed(_LogOdds(b, a, 1 - q))
    return _logistic(log_odds)


def _logistic(t: Real) -> Real:
    return 1 / (1 + (-t).exp())


@dataclass(frozen=True)
class _LogOdds:
    """Brackets of the log-odds of the q-quantile, for q <= 1/2."""

    a: Fraction
    b: Fraction
    q: Fraction

    def __call__(self, bits: int) -> Interval:
        tolerance = Fraction(1, 2**bits)
        t = _near(Real(self.a / self.b).log(), tolerance)  # the mode
        for _ in range(MAX_NEWTON_STEPS):
            tail, density = self._at(t)
            step = _near((self.q / tail).log() * tail / density, tolerance / 4)
            t += step
            # Newton's method only proposes. The change of sign is the proof.
            if (
                abs(step) < tolerance
                and self._at(t - tolerance)[0] < self.q < self._at(t + tolerance)[0]
            ):
                return Interval.between(t - tolerance, t + tolerance, bits + int(t).bit_length())
        raise UndecidedError(f"the quantile was not found in {MAX_NEWTON_STEPS:,} steps")

    def _at(self, t: Fraction) -> tuple[Real, Real]:
        x, y = _logistic(Real(t)), _logistic(Real(-t))
        return _lower_tail(self.a, self.b, x, y), _kernel(self.a, self.b, x, y)


def _near(value: Real, tolerance: Fraction) -> Fraction:
    return round(value / tolerance) * tolerance
