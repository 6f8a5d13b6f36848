"""The multinomial distribution: the Dirichlet-multinomial's limit as A grows at fixed shares."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from dmref.arithmetic import (
    Number,
    Real,
    Vector,
    multinomial_coefficient,
    natural,
    product,
    rational_total,
    show,
    total,
)
from dmref.distributions import sampler_choice
from dmref.distributions.count_vectors import (
    CountVector,
    category,
    dense,
    is_composition,
    matrix_side,
    nonzero_counts,
    normalised,
    one_each,
)
from dmref.distributions.modes import apportionments
from dmref.distributions.sampling.stream import Stream, Tickets
from dmref.distributions.sampling.two_stage import draw_multinomial
from dmref.distributions.urn import check_draws
from dmref.distributions.urn_distribution import UrnDistribution


@dataclass(frozen=True, init=False)
class Multinomial(UrnDistribution):
    """The counts of n independent draws, each of which is category k with probability p_k.

    p is divided by its exact sum, which must be within 0.01 of 1.

    >>> Multinomial(3, [0.5, 0.5]).pmf([1, 2])
    Real('3/8')
    """

    n: int
    p: Vector
    reinforcement = 0

    def __init__(self, n: Number, p: Iterable[Number]) -> None:
        object.__setattr__(self, "n", natural(n, "n"))
        object.__setattr__(self, "p", normalised(p, "p"))

    def __repr__(self) -> str:
        return f"Multinomial(n={show(self.n)}, p={self.p})"

    def pmf(self, x: CountVector) -> Real:
        """P(x) = n! / prod x_k!  *  prod p_k^x_k, and 0 outside the support."""
        counts = nonzero_counts(x, len(self.p))
        if not is_composition(counts, self.n):
            return Real(0)
        powers = product(Real(self.p[k]) ** count for k, count in counts.items())
        return multinomial_coefficient(counts.values()) * powers

    def mean(self) -> tuple[Fraction, ...]:
        """E x_k = n p_k."""
        return tuple(self.n * p for p in self.p)

    def var(self) -> tuple[Fraction, ...]:
        """Var x_k = n p_k (1 - p_k)."""
        return tuple(self.n * p * (1 - p) for p in self.p)

    def cov(self) -> tuple[tuple[Fraction, ...], ...]:
        """Cov = n (diag(p) - p p')."""
        side, p = matrix_side(len(self.p)), self.shares
        return tuple(tuple(self.n * p[i] * ((i == j) - p[j]) for j in side) for i in side)

    @property
    def overdispersion(self) -> Fraction:
        return Fraction(1)

    @property
    def weights(self) -> Vector:
        return self.p

    def marginal(self, k: int) -> Self:
        """Category k against all the others: the binomial, as a distribution of pairs."""
        share = self.p[category(k, len(self.p))]
        return self._with_weights([share, 1 - share], self.n)

    def modes(self) -> Iterator[tuple[int, ...]]:
        """Every count vector of the highest probability.

        >>> list(Multinomial(10, ["0.3", "0.7"]).modes())
        [(3, 7)]
        """
        return apportionments(self.p, self.n) if self.n else self.support()

    def generating_function(self, t: Iterable[Number]) -> Real:
        """E prod_k t_k^x_k = (sum_k p_k t_k)^n.

        >>> Multinomial(2, [0.5, 0.5]).generating_function([2, 1])
        Real('9/4')
        """
        points = map(Real, one_each(t, len(self.p), "t"))
        return total(map(Real.__mul__, points, self.p)) ** self.n

    def sample(
        self, size: int = 1, seed: int | None = None, *, method: str = "auto"
    ) -> list[tuple[int, ...]]:
        """`size` count vectors, by the methods of `DirichletMultinomial.sample`."""
        size, categories, stream = natural(size, "size"), len(self.p), Stream(seed)
        check_draws(size * sampler_choice.steps(method, self.n, categories))
        if not sampler_choice.is_exact(method, self.n, categories):
            return [draw_multinomial(self.p, self.n, stream) for _ in range(size)]
        tickets = Tickets(self.p)
        return [
            dense(Counter(tickets.draw(stream.below) for _ in range(self.n)), categories)
            for _ in range(size)
        ]

    def _with_weights(self, weights: list[Fraction], n: int) -> Self:
        scale = rational_total(weights)
        return type(self)(n, [weight / scale for weight in weights])
