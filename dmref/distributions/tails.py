"""The tails and quantiles of the beta-binomial distribution, which are sums of its pmf."""

from fractions import Fraction
from typing import NamedTuple

from dmref.arithmetic import Real, hypergeometric_sum, multinomial_coefficient, rising
from dmref.arithmetic.special.series import MAX_TERMS
from dmref.errors import TooLargeError


class Split(NamedTuple):
    lower: Real  # P(X <= k)
    upper: Real  # P(X > k)


class Tails(NamedTuple):
    """The tails of BetaBinomial(n, a, b)."""

    n: int
    a: Fraction
    b: Fraction

    def support(self) -> range:
        return range(0 if self.b else self.n, (self.n if self.a else 0) + 1)

    def at(self, k: int) -> Split:
        """Both tails: one is summed, and the other is 1 minus it."""
        if split := self._by_identity(k):
            return split
        # The tail away from the mean may be far too small to come out of a subtraction.
        is_below_mean = k * (self.a + self.b) < self.n * self.a
        if self.n - k > MAX_TERMS or (is_below_mean and k < MAX_TERMS):
            lower = self.mass(0, k)
            return Split(lower, 1 - lower)
        upper = self.mass(k + 1, self.n)
        return Split(1 - upper, upper)

    def quantile(self, q: Fraction) -> int:
        """The least k with P(X <= k) >= q."""
        support = self.support()
        if q in (0, 1):
            return support[-1] if q else support[0] - 1
        if self.a == self.b and 2 * q == 1:  # by symmetry; the sums of a U shape would nearly tie
            return self.n // 2
        # Bisect, keeping cdf(low) < q <= cdf(high). Each step adds only the terms that are new.
        low, high, at_low = support[0] - 1, support[-1], Real(0)
        while high - low > 1:
            middle = (low + high) // 2
            split = self._by_identity(middle)
            at_middle = split.lower if split else at_low + self.mass(low + 1, middle)
            if at_middle >= q:
                high = middle
            else:
                low, at_low = middle, at_middle
        return high

    def _by_identity(self, k: int) -> Split | None:
        """Both tails, where an identity avoids the sum and so keeps exact ties cheap."""
        n, a, b = self
        support = self.support()
        if k < support[0]:
            return Split(Real(0), Real(1))
        if k >= support[-1]:
            return Split(Real(1), Real(0))
        if a == b and 2 * k + 1 == n:
            return Split(Real(Fraction(1, 2)), Real(Fraction(1, 2)))
        if a.denominator == b.denominator == 1 and a + b <= n:
            # X <= k says that the a-th least of a + b - 1 uniform points comes before the
            # (k+1)-th least of n others. The two sets can swap roles, and the sum gets shorter.
            swapped = Tails(int(a + b) - 1, Fraction(k + 1), Fraction(n - k)).at(int(a) - 1)
            return Split(swapped.upper, swapped.lower)
        return None

    def mass(self, first: int, last: int) -> Real:
        """P(first <= X <= last), from pmf(k+1) / pmf(k) = (k-n) (k+a) / ((k+1) (k+1-n-b))."""
        n, a, b = self
        k, terms = first, last - first + 1
        if terms > MAX_TERMS:
            raise TooLargeError(
                f"this tail of a beta-binomial is past the limit of {MAX_TERMS:,} terms; "
                "at such an n, X/n is close to Beta(a, b): see Dirichlet.share_cdf"
            )
        sequences = multinomial_coefficient([k, n - k])
        pmf = sequences * rising(a, k) * rising(b, n - k) / rising(a + b, n)
        return pmf * hypergeometric_sum((k - n, k + a), (k + 1, k + 1 - n - b), terms)
