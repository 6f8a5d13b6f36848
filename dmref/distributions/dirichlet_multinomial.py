"""The Dirichlet-multinomial distribution.

Notation: alpha has K entries that sum to A, and x has K counts that sum to n.
a^(n) = a (a+1) ... (a+n-1) is `rising`, and H(a, n) = 1/a + ... + 1/(a+n-1) is `harmonic`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Self

from dmref.arithmetic import (
    Number,
    Real,
    Vector,
    exact,
    harmonic,
    natural,
    rising,
    rising_product,
    total,
)
from dmref.distributions import information
from dmref.distributions.count_vectors import (
    CountVector,
    category,
    matrix_side,
    nonzero_counts,
    normalised,
    one_each,
)
from dmref.distributions.modes import dirichlet_multinomial_modes
from dmref.distributions.sampling import counts as sampling
from dmref.distributions.sampling.stream import Stream
from dmref.distributions.urn import PolyaUrn, check_draws
from dmref.distributions.urn_distribution import UrnDistribution
from dmref.errors import InvalidValueError, quote

if TYPE_CHECKING:
    from dmref.distributions.beta_binomial import BetaBinomial

Matrix = tuple[tuple[Real, ...], ...]


@dataclass(frozen=True, init=False)
class DirichletMultinomial(UrnDistribution):
    """The counts of n draws from Polya's urn:

        P(x) = n! / prod x_k!  *  prod alpha_k^(x_k) / A^(n)

    Each alpha_k is at least 0, and one is positive. A category of weight 0 never occurs.

    >>> d = DirichletMultinomial([3, 4, 5], 6)
    >>> d.pmf([1, 2, 3]), d.mean()[0], d.var()[0]
    (Real('75/884'), Fraction(3, 2), Fraction(81, 52))
    """

    alpha: Vector
    n: int
    reinforcement = 1

    def __init__(self, alpha: Iterable[Number], n: Number) -> None:
        object.__setattr__(self, "alpha", Vector(alpha))
        object.__setattr__(self, "n", natural(n, "n"))

    def _one_order(self, counts: Mapping[int, int]) -> Real:
        """prod alpha_k^(x_k) / A^(n). `pmf` multiplies it by the number of orders."""
        return rising_product(self.alpha, counts) / rising(self.alpha.total, self.n)

    @classmethod
    def from_concentration(cls, shares: Iterable[Number], concentration: Number, n: Number) -> Self:
        """alpha = A p, from the mean shares p and the concentration A > 0.

        >>> DirichletMultinomial.from_concentration(["1/4", "3/4"], 8, 5)
        DirichletMultinomial(alpha=[2, 6], n=5)
        """
        if (scale := exact(concentration, "the concentration")) <= 0:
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
        if not 0 < (correlation := exact(rho, "rho")) < 1:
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

    def _with(self, weights: list[Fraction], n: int) -> Self:
        return type(self)(weights, n)

    def marginal(self, k: int) -> BetaBinomial:
        """The distribution of x_k alone: category k against all the others.

        >>> DirichletMultinomial([3, 4, 5], 6).marginal(0)
        BetaBinomial(n=6, a=3, b=9)
        """
        from dmref.distributions.beta_binomial import BetaBinomial  # it is built on this class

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

        Let u_k be G_m with one more ball of colour k in the urn. Looking at the first draw gives
        G_(m+1) = sum_k p_k t_k u_k; and the next u_k is a weighted mean of G_(m+1) and t_k u_k.

        >>> DirichletMultinomial([1, 1], 2).generating_function([2, 1])
        Real('7/3')
        """
        points = [Real(value) for value in one_each(t, len(self.alpha), "t")]
        information.check_terms(self.n * len(points))
        shares, value, boosted = self.shares, Real(1), [Real(1)] * len(points)
        for m in range(1, self.n + 1):
            stepped = list(map(Real.__mul__, points, boosted))
            value = total(map(Real.__mul__, stepped, shares))
            old = self.alpha.total / (self.alpha.total + m)
            boosted = [old * value + (1 - old) * step for step in stepped]
        return value

    def score(self, x: CountVector) -> tuple[Real, ...]:
        """The gradient of logpmf in alpha: H(alpha_k, x_k) - H(A, n), for x in the support.

        >>> DirichletMultinomial([1, 1], 2).score([2, 0])
        (Real('2/3'), Real('-5/6'))
        """
        shared = -harmonic(self.alpha.total, self.n)
        own = {k: harmonic(self.alpha[k], count) + shared for k, count in self._possible(x).items()}
        return tuple(own.get(k, shared) for k in range(len(self.alpha)))

    def hessian(self, x: CountVector) -> Matrix:
        """The second derivatives: H2(A, n) - diag(H2(alpha_k, x_k)), with H2's terms squared.

        >>> DirichletMultinomial([1, 1], 2).hessian([2, 0])[0]
        (Real('-8/9'), Real('13/36'))
        """
        own = {k: -harmonic(self.alpha[k], count, 2) for k, count in self._possible(x).items()}
        return self._diagonal_plus(own, harmonic(self.alpha.total, self.n, 2))

    def fisher_information(self) -> Matrix:
        """Minus the expected Hessian; E H2(alpha_k, x_k) = sum_j P(x_k > j) / (alpha_k + j)^2.

        >>> DirichletMultinomial([1, 1], 1).fisher_information()[0]
        (Real('1/4'), Real('-1/4'))
        """
        matrix_side(len(self.alpha))
        information.check_terms(len(set(self.alpha)) * self.n)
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
        check_draws(size * sampling.steps(method, self.n, len(self.alpha)))
        return [sampling.draw_counts(urn, self.n, method, stream) for _ in range(size)]

    def _possible(self, x: CountVector) -> dict[int, int]:
        counts = nonzero_counts(x, len(self.alpha))
        if not self.pmf(counts):
            raise InvalidValueError(f"{quote(x)} has probability 0, so logpmf has no derivative")
        return counts

    def _expected_curvature(self, a: Fraction) -> Real:
        if a == 0:  # the limit, since P(x_k > 0) shrinks like a and is divided by a^2
            return Real(math.inf if self.n else 0)
        if a == self.alpha.total:
            return harmonic(a, self.n, 2)
        return information.marginal(self, a).expected_curvature()

    def _diagonal_plus(self, diagonal: Mapping[int, Real], everywhere: Real) -> Matrix:
        side = matrix_side(len(self.alpha))
        return tuple(
            tuple(everywhere + diagonal.get(i, 0) if i == j else everywhere for j in side)
            for i in side
        )
