"""The Dirichlet-multinomial distribution, and its marginal, the beta-binomial.

Notation: alpha has K entries that sum to A, and x has K counts that sum to n.
a^(n) = a (a+1) ... (a+n-1) is `rising`, and H(a, n) = 1/a + ... + 1/(a+n-1) is `harmonic`.
H2(a, n) = 1/a^2 + ... + 1/(a+n-1)^2 is `harmonic` of order 2.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from dmref.arithmetic import (
    Number,
    Real,
    Vector,
    exact,
    harmonic,
    multinomial_coefficient,
    natural,
    probability,
    rising,
    rising_product,
    show,
    total,
    whole,
)
from dmref.distributions import sampler_choice
from dmref.distributions.count_vectors import (
    CountVector,
    category,
    is_composition,
    matrix_side,
    nonzero_counts,
    normalised,
    one_each,
)
from dmref.distributions.expectations import InverseSquares, check_terms
from dmref.distributions.modes import dirichlet_multinomial_modes
from dmref.distributions.sampling.stream import Stream
from dmref.distributions.tails import Tails
from dmref.distributions.urn import PolyaUrn, check_draws
from dmref.distributions.urn_distribution import UrnDistribution
from dmref.errors import InvalidTypeError, InvalidValueError, quote

Matrix = tuple[tuple[Real, ...], ...]


@dataclass(frozen=True, init=False)
class DirichletMultinomial(UrnDistribution):
    """The counts of n draws from Polya's urn.

    Each alpha_k is at least 0, and one is positive. A category of weight 0 never occurs.

    >>> d = DirichletMultinomial([3, 4, 5], 6)
    >>> d.pmf([1, 2, 3]), d.mean()[0], d.var()[0]
    (Real('75/884'), Fraction(3, 2), Fraction(81, 52))
    """

    alpha: Vector
    n: int
    reinforcement = 1  # each ball drawn goes back with one more of its colour

    def __init__(self, alpha: Iterable[Number], n: Number) -> None:
        object.__setattr__(self, "alpha", Vector(alpha))
        object.__setattr__(self, "n", natural(n, "n"))

    def __repr__(self) -> str:
        return f"DirichletMultinomial(alpha={self.alpha}, n={show(self.n)})"

    def pmf(self, x: CountVector) -> Real:
        """P(x) = n! / prod x_k!  *  prod alpha_k^(x_k) / A^(n), and 0 outside the support."""
        counts = nonzero_counts(x, len(self.alpha))
        if not is_composition(counts, self.n):
            return Real(0)
        sequences = multinomial_coefficient(counts.values())
        return sequences * rising_product(self.alpha, counts) / rising(self.alpha.total, self.n)

    def mean(self) -> tuple[Fraction, ...]:
        """E x_k = n p_k, where p_k = alpha_k / A."""
        return tuple(self.n * p for p in self.shares)

    def var(self) -> tuple[Fraction, ...]:
        """Var x_k = n p_k (1 - p_k) (n + A) / (1 + A)."""
        scale = self.n * self.overdispersion
        return tuple(scale * p * (1 - p) for p in self.shares)

    def cov(self) -> tuple[tuple[Fraction, ...], ...]:
        """Cov = n (diag(p) - p p') (n + A) / (1 + A)."""
        side, p, var = matrix_side(len(self.alpha)), self.shares, self.var()
        scale = self.n * self.overdispersion
        scaled = [-scale * share for share in p]
        return tuple(tuple(var[i] if i == j else scaled[i] * p[j] for j in side) for i in side)

    @property
    def overdispersion(self) -> Fraction:
        """(n + A) / (1 + A): the covariance, as a multiple of the multinomial's."""
        return (self.n + self.alpha.total) / (1 + self.alpha.total)

    @classmethod
    def from_concentration(cls, shares: Iterable[Number], concentration: Number, n: Number) -> Self:
        """alpha = A p, from the mean shares p and the concentration A > 0.

        >>> DirichletMultinomial.from_concentration(["1/4", "3/4"], 8, 5)
        DirichletMultinomial(alpha=[2, 6], n=5)
        """
        scale = exact(concentration, "the concentration")
        if scale <= 0:
            raise InvalidValueError(
                f"the concentration must be above 0, not {quote(concentration)}"
            )
        return cls([scale * p for p in normalised(shares, "the shares")], n)

    @classmethod
    def from_rho(cls, shares: Iterable[Number], rho: Number, n: Number) -> Self:
        """The same from rho = 1 / (1 + A), the correlation of two draws, with 0 < rho < 1.

        >>> DirichletMultinomial.from_rho(["1/4", "3/4"], "1/9", 5).alpha
        [2, 6]
        """
        correlation = exact(rho, "rho")
        if not 0 < correlation < 1:
            raise InvalidValueError(f"rho must be strictly between 0 and 1, not {quote(rho)}")
        return cls.from_concentration(shares, 1 / correlation - 1, n)

    @property
    def weights(self) -> Vector:
        return self.alpha

    @property
    def concentration(self) -> Fraction:
        return self.alpha.total

    @property
    def rho(self) -> Fraction:
        return 1 / (1 + self.alpha.total)

    def marginal(self, k: int) -> BetaBinomial:
        """The distribution of x_k alone: category k against all the others.

        >>> DirichletMultinomial([3, 4, 5], 6).marginal(0)
        BetaBinomial(n=6, a=3, b=9)
        """
        weight = self.alpha[category(k, len(self.alpha))]
        return BetaBinomial(self.n, weight, self.alpha.total - weight)

    def modes(self) -> Iterator[tuple[int, ...]]:
        """Every count vector of the highest probability.

        >>> list(DirichletMultinomial([2, 2], 3).modes())
        [(2, 1), (1, 2)]
        """
        return dirichlet_multinomial_modes(self.alpha, self.n) if self.n else self.support()

    def generating_function(self, t: Iterable[Number]) -> Real:
        """G_n = E prod_k t_k^x_k. With t_k = exp(s_k), it is the moment generating function.

        Let u_k(m) be G_m with one more ball of colour k in the urn, so that G_0 = u_k(0) = 1. Then

            G_m    = sum_k p_k t_k u_k(m-1)                  by conditioning on the first draw
            u_k(m) = (A G_m + m t_k u_k(m-1)) / (A + m)      by whether that ball is ever drawn

        >>> DirichletMultinomial([1, 1], 2).generating_function([2, 1])
        Real('7/3')
        """
        points = [Real(value) for value in one_each(t, len(self.alpha), "t")]
        check_terms(self.n * len(points))
        shares, value, u = self.shares, Real(1), [Real(1)] * len(points)
        for m in range(1, self.n + 1):
            stepped = list(map(Real.__mul__, points, u))
            value = total(map(Real.__mul__, stepped, shares))
            weight = self.alpha.total / (self.alpha.total + m)
            u = [weight * value + (1 - weight) * step for step in stepped]
        return value

    def score(self, x: CountVector) -> tuple[Real, ...]:
        """The gradient of logpmf in alpha: H(alpha_k, x_k) - H(A, n), for x in the support.

        >>> DirichletMultinomial([1, 1], 2).score([2, 0])
        (Real('2/3'), Real('-5/6'))
        """
        shared = -harmonic(self.alpha.total, self.n)
        own = {
            k: harmonic(self.alpha[k], count) + shared
            for k, count in self._counts_in_support(x).items()
        }
        return tuple(own.get(k, shared) for k in range(len(self.alpha)))

    def hessian(self, x: CountVector) -> Matrix:
        """Second derivatives: H2(A, n) in every entry, less H2(alpha_k, x_k) on the diagonal.

        >>> DirichletMultinomial([1, 1], 2).hessian([2, 0])[0]
        (Real('-8/9'), Real('13/36'))
        """
        own = {
            k: -harmonic(self.alpha[k], count, 2) for k, count in self._counts_in_support(x).items()
        }
        return self._diagonal_plus(own, harmonic(self.alpha.total, self.n, 2))

    def fisher_information(self) -> Matrix:
        """Minus the expected Hessian; E H2(alpha_k, x_k) = sum_j P(x_k > j) / (alpha_k + j)^2.

        >>> DirichletMultinomial([1, 1], 1).fisher_information()[0]
        (Real('1/4'), Real('-1/4'))
        """
        matrix_side(len(self.alpha))  # refuses too large a matrix before the work
        check_terms(len(set(self.alpha)) * self.n)
        expected = {a: self._expected_curvature(a) for a in set(self.alpha)}
        own = {k: expected[a] for k, a in enumerate(self.alpha)}
        return self._diagonal_plus(own, -harmonic(self.alpha.total, self.n, 2))

    def sample(
        self, size: int = 1, seed: int | None = None, *, method: str = "auto"
    ) -> list[tuple[int, ...]]:
        """`size` count vectors, by "urn" (exact) or "two-stage" (quick at large n).

        "auto" is the urn up to n = 10,000, and beyond that wherever it is the quicker.

        >>> [sum(x) for x in DirichletMultinomial([3, 4, 5], 10**12).sample(2, seed=1)]
        [1000000000000, 1000000000000]
        """
        size, urn, stream = natural(size, "size"), PolyaUrn(self.alpha), Stream(seed)
        check_draws(size * sampler_choice.steps(method, self.n, len(self.alpha)))
        return [sampler_choice.draw_counts(urn, self.n, method, stream) for _ in range(size)]

    def _with_weights(self, weights: list[Fraction], n: int) -> Self:
        return type(self)(weights, n)

    def _counts_in_support(self, x: CountVector) -> dict[int, int]:
        counts = nonzero_counts(x, len(self.alpha))
        if not self.pmf(counts):
            raise InvalidValueError(f"{quote(x)} has probability 0, so logpmf has no derivative")
        return counts

    def _expected_curvature(self, a: Fraction) -> Real:
        if a == 0:  # the limit, since P(x_k > 0) shrinks like a and is divided by a^2
            return Real(math.inf if self.n else 0)
        if a == self.alpha.total:
            return harmonic(a, self.n, 2)
        return self._marginal(a).expected_sum(InverseSquares(a))

    def _diagonal_plus(self, diagonal: Mapping[int, Real], everywhere: Real) -> Matrix:
        side = matrix_side(len(self.alpha))
        return tuple(
            tuple(everywhere + diagonal.get(i, 0) if i == j else everywhere for j in side)
            for i in side
        )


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

    @classmethod
    def from_concentration(cls, share: Number, concentration: Number, n: Number) -> Self:
        """(a, b) = A (p, 1 - p), from the mean share p of successes and the concentration A."""
        p = probability(share, "the share")
        return cls(n, *DirichletMultinomial.from_concentration([p, 1 - p], concentration, n).alpha)

    @classmethod
    def from_rho(cls, share: Number, rho: Number, n: Number) -> Self:
        """The same from rho = 1 / (1 + a + b), the correlation of two trials.

        >>> BetaBinomial.from_rho("1/4", "1/9", 5)
        BetaBinomial(n=5, a=2, b=6)
        """
        p = probability(share, "the share")
        return cls(n, *DirichletMultinomial.from_rho([p, 1 - p], rho, n).alpha)

    @cached_property
    def joint(self) -> DirichletMultinomial:
        """The distribution of (successes, failures)."""
        return DirichletMultinomial([self.a, self.b], self.n)

    def support(self) -> range:
        """Every k of positive probability."""
        return self._tails.support()

    def pmf(self, k: Number) -> Real:
        """P(X = k) = C(n, k) a^(k) b^(n-k) / (a+b)^(n)."""
        successes = whole(k, "k")
        return self.joint.pmf([successes, self.n - successes])

    def logpmf(self, k: Number) -> Real:
        return self.pmf(k).log()

    def mean(self) -> Fraction:
        """E X = n a / (a + b)."""
        return self.n * self.a / (self.a + self.b)

    def var(self) -> Fraction:
        """Var X = n a b (a + b + n) / ((a + b)^2 (a + b + 1))."""
        n, a, b = self.n, self.a, self.b
        return n * a * b * (a + b + n) / ((a + b) ** 2 * (a + b + 1))

    def cdf(self, k: Number) -> Real:
        """P(X <= k)."""
        return self._tails.at(whole(k, "k")).lower

    def sf(self, k: Number) -> Real:
        """P(X > k)."""
        return self._tails.at(whole(k, "k")).upper

    def logcdf(self, k: Number) -> Real:
        return self.cdf(k).log()

    def logsf(self, k: Number) -> Real:
        return self.sf(k).log()

    def ppf(self, q: Number) -> int:
        """The least k with cdf(k) >= q. As in SciPy, q = 0 gives one below the support."""
        return self._tails.quantile(probability(q, "q"))

    def isf(self, q: Number) -> int:
        """The least k with sf(k) <= q."""
        return self.ppf(1 - probability(q, "q"))

    def median(self) -> int:
        return self.ppf(Fraction(1, 2))

    def modes(self) -> list[int]:
        return sorted(x[0] for x in self.joint.modes())

    def moment(self, order: int) -> Fraction:
        """E X^order."""
        return self.joint.moment([order, 0])

    def skewness(self) -> Real:
        """E (X - mean)^3 / var^(3/2)."""
        return self.joint.central_moment([3, 0]) / Real(self._positive_variance() ** 3).sqrt()

    def kurtosis(self) -> Fraction:
        """The excess kurtosis, E (X - mean)^4 / var^2 - 3."""
        return self.joint.central_moment([4, 0]) / self._positive_variance() ** 2 - 3

    def entropy(self) -> Real:
        return self.joint.entropy()

    def kl(self, other: BetaBinomial) -> Real:
        if not isinstance(other, BetaBinomial):
            raise InvalidTypeError(f"kl needs another BetaBinomial, not {quote(other)}")
        return self.joint.kl(other.joint)

    def sample(self, size: int = 1, seed: int | None = None, *, method: str = "auto") -> list[int]:
        return [x[0] for x in self.joint.sample(size, seed, method=method)]

    def _positive_variance(self) -> Fraction:
        if not (variance := self.var()):
            raise InvalidValueError(f"{self} is constant, so it has no skewness or kurtosis")
        return variance

    @property
    def _tails(self) -> Tails:
        return Tails(self.n, self.a, self.b)
