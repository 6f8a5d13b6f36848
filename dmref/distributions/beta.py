"""The beta distribution of one share: its cdf, and quantiles with proved brackets.

Quantiles are sought in the log-odds t = log(x / (1 - x)). There the density is log-concave, so
the log of the cdf is concave and Newton's method converges from any start; and a quantile such
as exp(-10^300) is an ordinary number.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from dmref.arithmetic import Interval, Real, enclosed, gamma, gauss_sum, hypergeometric_sum, rising
from dmref.arithmetic.expressions.symbolic import NotExact
from dmref.arithmetic.special.series import MAX_TERMS
from dmref.errors import DmrefError, TooLargeError, UndecidedError

MAX_SMALLER_PARAMETER = 10**10
MAX_FINITE_TERMS = 10**5
MAX_NEWTON_STEPS = 2_000
MAX_DENOMINATOR = 10**7  # a float tells such fractions apart


@dataclass(frozen=True)
class Beta:
    """The density x^(a-1) y^(b-1) / B(a, b), with y = 1 - x and a, b > 0."""

    a: Fraction
    b: Fraction

    def cdf(self, x: Fraction) -> Real:
        """P(X <= x), for 0 <= x <= 1."""
        if x in (0, 1) or (self.a == self.b and 2 * x == 1):
            return Real(x)
        if self.b.denominator == 1 and self.b <= MAX_FINITE_TERMS:
            # Integrating by parts b times leaves x^a sum_(j < b) y^j a^(j) / j!, which is exact.
            return Real(x) ** self.a * hypergeometric_sum((self.a, 1), (1, 1), int(self.b), 1 - x)
        if self.a == 1:
            return 1 - Real(1 - x) ** self.b
        return self.lower_tail(Real(x), Real(1 - x))

    def quantile(self, q: Fraction) -> Real:
        """The x with P(X <= x) = q."""
        if q in (0, 1) or (self.a == self.b and 2 * q == 1):
            return Real(q)
        if self.b == 1:
            return Real(q) ** (1 / self.a)
        if self.a == 1:
            return 1 - Real(1 - q) ** (1 / self.b)
        if 2 * q <= 1:
            return _logistic(_LogOdds(self, q).as_real())
        return _logistic(-_LogOdds(Beta(self.b, self.a), 1 - q).as_real())

    def kernel(self, x: Real, y: Real) -> Real:
        """x^a y^b / B(a, b), which is the density of the log-odds."""
        return x**self.a * y**self.b / self._beta_function

    def lower_tail(self, x: Real, y: Real) -> Real:
        """I_x(a, b) = kernel / a * sum_j x^j (a+b)^(j) / (a+1)^(j), or else 1 - I_y(b, a).

        The series in the smaller of x and y is the quicker, unless that lies far above its mean:
        then its terms rise for a long time, and the tail is nearly 1.
        """
        a, b = self.a, self.b
        if min(a, b) > MAX_SMALLER_PARAMETER:
            raise TooLargeError(f"both parameters are past the limit of {MAX_SMALLER_PARAMETER:,}")
        uses_x = not _is_far_above(a, b, x) if float(x) <= 0.5 else _is_far_above(b, a, y)
        if uses_x:
            return self.kernel(x, y) / a * gauss_sum(a + b, a + 1, x)
        return 1 - self.kernel(x, y) / b * gauss_sum(a + b, b + 1, y)

    @cached_property
    def _beta_function(self) -> Real:
        return gamma(self.b) / rising(self.a, self.b)


@dataclass(frozen=True)
class _LogOdds:
    """Brackets of the log-odds of the q-quantile, for q <= 1/2."""

    beta: Beta
    q: Fraction

    def as_real(self) -> Real:
        return enclosed(self, definition=self._exactly)

    def _exactly(self) -> Real:
        """The log-odds of a short fraction, if the cdf is exactly q there; or else NotExact."""
        near = Fraction(float(_logistic(enclosed(self))))
        x = near.limit_denominator(MAX_DENOMINATOR)
        with suppress(DmrefError):
            if 0 < x < 1 and float(x) == near and self.beta.cdf(x).to_fraction() == self.q:
                return Real(x / (1 - x)).log()
        raise NotExact

    def __call__(self, bits: int) -> Interval:
        tolerance = Fraction(1, 2**bits)
        if bits > 256:  # each step doubles the digits, so only the last ones need them all
            t = self(bits // 2).bounds()[0]
        else:
            t = _rounded(Real(self.beta.a / self.beta.b).log(), tolerance)  # the mode
        for _ in range(MAX_NEWTON_STEPS):
            tail, density = self._tail(t), self.beta.kernel(*_shares(t))
            step = _rounded((self.q / tail).log() * tail / density, tolerance / 4)
            t += step
            low, high = t - tolerance, t + tolerance
            # Newton's method only proposes. The change of sign is the proof.
            if abs(step) < tolerance and self._tail(low) < self.q < self._tail(high):
                return Interval.between(low, high, bits + int(t).bit_length())
        raise UndecidedError(f"the quantile was not found in {MAX_NEWTON_STEPS:,} steps")

    def _tail(self, t: Fraction) -> Real:
        return self.beta.lower_tail(*_shares(t))


def _is_far_above(a: Fraction, b: Fraction, x: Real) -> bool:
    """Whether x is so far above its mean that the series in 1 - x is better. No digit changes."""
    rising_terms = float((a + b) * x) - float(Real(a))
    if not rising_terms > 100 * math.sqrt(1 + float(Real(a))) + 1_000:  # 100 standard deviations
        return False
    other_terms = float(100 / x)  # the series in 1 - x falls by a factor of about 1 - x a term
    if min(rising_terms, other_terms) > MAX_TERMS:
        raise TooLargeError(
            f"so far into the tail, the series is past the limit of {MAX_TERMS:,} terms"
        )
    return other_terms <= MAX_TERMS


def _logistic(t: Real) -> Real:
    return 1 / (1 + (-t).exp())


def _shares(t: Fraction) -> tuple[Real, Real]:
    """The x and 1 - x that have the log-odds t."""
    return _logistic(Real(t)), _logistic(Real(-t))


def _rounded(value: Real, tolerance: Fraction) -> Fraction:
    return round(value / tolerance) * tolerance
