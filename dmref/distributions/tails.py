"""The beta-binomial distribution: the first count of a Dirichlet-multinomial with K = 2."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from dmref.arithmetic import (
    Number,
    Real,
    Vector,
    hypergeometric_sum,
    natural,
    probability,
    show,
    whole,
)
from dmref.arithmetic.special.series import MAX_TERMS
from dmref.distributions.dirichlet_multinomial import DirichletMultinomial
from dmref.errors import InvalidTypeError, InvalidValueError, TooLargeError, quote


@dataclass(frozen=True, init=False, repr=False)
class BetaBinomial:
    """Successes in n trials that share one chance, drawn from Beta(a, b).

    >>> d = BetaBinomial(10, 3, 1)
    >>> d.pmf(10), d.cdf(8), d.ppf(0.5)
    (Real('3/13'), Real('15/26'), 8)
    """

    n: int
    a: Fraction
    b: Fraction

    def __init__(self, n: Number, a: Number, b: Number) -> None:
        weights = Vector([a, b], "(a, b)")
        object.__setattr__(self, "n", natural(n, "n"))
        object.__setattr__(self, "a", weights[0])
        object.__setattr__(self, "b", weights[1])

    def __repr__(self) -> str:
        return f"BetaBinomial(n={show(self.n)}, a={show(self.a)}, b={show(self.b)})"

    @cached_property
    def joint(self) -> DirichletMultinomial:
        """The distribution of (successes, failures)."""
        return DirichletMultinomial([self.a, self.b], self.n)

    def support(self) -> range:
        """Every k of positive probability."""
        return range(0 if self.b else self.n, (self.n if self.a else 0) + 1)

    def pmf(self, k: Number) -> Real:
        """P(X = k) = C(n, k) a^(k) b^(n-k) / (a+b)^(n)."""
        successes = whole(k, "k")
        return self.joint.pmf([successes, self.n - successes])

    def logpmf(self, k: Number) -> Real:
        return self.pmf(k).log()

    def cdf(self, k: Number) -> Real:
        """P(X <= k)."""
        return self._tails(whole(k, "k"))[0]

    def sf(self, k: Number) -> Real:
        """P(X > k)."""
        return self._tails(whole(k, "k"))[1]

    def logcdf(self, k: Number) -> Real:
        return _log_of_first(*self._tails(whole(k, "k")))

    def logsf(self, k: Number) -> Real:
        return _log_of_first(*reversed(self._tails(whole(k, "k"))))

    def ppf(self, q: Number) -> int:
        """The least k with cdf(k) >= q. As in SciPy, q = 0 gives one below the support."""
        level, support = probability(q, "q"), self.support()
        if level in (0, 1):
            return support[-1] if level else support[0] - 1
        if self.a == self.b and 2 * level == 1:  # by symmetry; a U shape would make it a near tie
            return self.n // 2
        # Bisect, keeping cdf(low) < q <= cdf(high). Each step adds only the terms that are new.
        low, high, below = support[0] - 1, support[-1], Real(0)
        while high - low > 1:
            middle = (low + high) // 2
            tails = self._shortcut(middle)
            reached = tails[0] if tails else below + self._mass(low + 1, middle)
            if reached >= level:
                high = middle
            else:
                low, below = middle, reached
        return high

    def isf(self, q: Number) -> int:
        """The least k with sf(k) <= q."""
        return self.ppf(1 - probability(q, "q"))

    def median(self) -> int:
        return self.ppf(Fraction(1, 2))

    def modes(self) -> list[int]:
        return sorted(x[0] for x in self.joint.modes())

    def mean(self) -> Fraction:
        return self.joint.mean()[0]

    def var(self) -> Fraction:
        return self.joint.var()[0]

    def moment(self, order: int) -> Fraction:
        """E X^order."""
        return self.joint.moment([order, 0])

    def skewness(self) -> Real:
        """E (X - mean)^3 / var^(3/2)."""
        return self.joint.central_moment([3, 0]) / Real(self._spread() ** 3).sqrt()

    def kurtosis(self) -> Fraction:
        """The excess kurtosis, E (X - mean)^4 / var^2 - 3."""
        return self.joint.central_moment([4, 0]) / self._spread() ** 2 - 3

    def entropy(self) -> Real:
        return self.joint.entropy()

    def kl(self, other: BetaBinomial) -> Real:
        if not isinstance(other, BetaBinomial):
            raise InvalidTypeError(f"kl needs another BetaBinomial, not {quote(other)}")
        return self.joint.kl(other.joint)

    def sample(self, size: int = 1, seed: int | None = None, *, method: str = "auto") -> list[int]:
        return [x[0] for x in self.joint.sample(size, seed, method=method)]

    def _spread(self) -> Fraction:
        if not (variance := self.var()):
            raise InvalidValueError(f"{self} is constant, so it has no skewness or kurtosis")
        return variance

    def _tails(self, k: int) -> tuple[Real, Real]:
        """P(X <= k) and P(X > k): one is summed, and the other is 1 minus it."""
        if tails := self._shortcut(k):
            return tails
        # The tail away from the mean may be far too small to come out of a subtraction.
        lower = k + 1 <= MAX_TERMS if k < self.mean() else self.n - k > MAX_TERMS
        mass = self._mass(0, k) if lower else self._mass(k + 1, self.n)
        return (mass, 1 - mass) if lower else (1 - mass, mass)

    def _shortcut(self, k: int) -> tuple[Real, Real] | None:
        """Both tails, where an identity spares the sum and so keeps exact ties cheap."""
        n, a, b, support = self.n, self.a, self.b, self.support()
        if not support[0] <= k < support[-1]:
            return (Real(0), Real(1)) if k < support[0] else (Real(1), Real(0))
        if a == b and 2 * k + 1 == n:
            return Real(Fraction(1, 2)), Real(Fraction(1, 2))
        if a.denominator == b.denominator == 1 and a + b <= n:
            # X <= k says that the a-th least of a + b - 1 uniform points comes before the
            # (k+1)-th least of n others. The two sets can swap roles, and the sum gets shorter.
            below, above = BetaBinomial(a + b - 1, k + 1, n - k)._tails(int(a) - 1)
            return above, below
        return None

    def _mass(self, first: int, last: int) -> Real:
        """P(first <= X <= last), from pmf(k+1) / pmf(k) = (k-n) (k+a) / ((k+1) (k+1-n-b))."""
        n, a, b, k, terms = self.n, self.a, self.b, first, last - first + 1
        if terms > MAX_TERMS:
            raise TooLargeError(
                f"this tail of {self} is past the limit of {MAX_TERMS:,} terms; "
                "at such an n, X/n is close to Beta(a, b): see Dirichlet.share_cdf"
            )
        return self.pmf(k) * hypergeometric_sum((k - n, k + a), (k + 1, k + 1 - n - b), terms)


def _log_of_first(tail: Real, complement: Real) -> Real:
    """Near 1, the log of a tail is known only through the other tail."""
    return (-complement).log1p() if float(complement) < 0.5 else tail.log()
