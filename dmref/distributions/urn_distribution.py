"""What the Dirichlet-multinomial and the multinomial share.

Both count the colours of n draws from an urn with weights w_k that sum to W. After each draw the
urn gains c balls of that colour: c = 1 gives the Dirichlet-multinomial, c = 0 the multinomial.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import ClassVar, Self

from dmref.arithmetic import (
    Number,
    Real,
    Vector,
    as_list,
    multinomial_coefficient,
    product,
    rational_total,
)
from dmref.distributions import information, moments
from dmref.distributions.count_vectors import (
    CountVector,
    category,
    compositions,
    matrix_side,
    nonzero_counts,
    observed_counts,
)
from dmref.errors import InvalidTypeError, InvalidValueError, quote


class UrnDistribution(ABC):
    reinforcement: ClassVar[int]
    n: int

    @property
    @abstractmethod
    def weights(self) -> Vector: ...

    @abstractmethod
    def _with(self, weights: list[Fraction], n: int) -> Self:
        """A distribution of the same family."""

    @abstractmethod
    def _one_order(self, counts: Mapping[int, int]) -> Real:
        """The chance of any one sequence of n draws with these counts."""

    def pmf(self, x: CountVector) -> Real:
        """P(x): the number of orders that the counts can come in, times the chance of each.

        It is 0 for whole numbers outside the support.
        """
        counts = nonzero_counts(x, len(self.weights))
        if sum(counts.values()) != self.n or min(counts.values(), default=0) < 0:
            return Real(0)
        return multinomial_coefficient(counts.values()) * self._one_order(counts)

    def logpmf(self, x: CountVector) -> Real:
        """log P(x), which is minus infinity outside the support."""
        return self.pmf(x).log()

    def sequence_probability(self, sequence: Iterable[int]) -> Real:
        """The chance that the n draws are these categories, in this order."""
        draws = [category(k, len(self.weights)) for k in as_list(sequence, "the sequence")]
        if len(draws) != self.n:
            raise InvalidValueError(f"the sequence must have n draws, not {len(draws)}")
        return self._one_order(Counter(draws))

    def support(self) -> Iterator[tuple[int, ...]]:
        """Every count vector of positive probability, in dictionary order."""
        used = [k for k, weight in enumerate(self.weights) if weight]
        return compositions(self.n, used, len(self.weights))

    @property
    def shares(self) -> tuple[Fraction, ...]:
        """p_k = w_k / W: the chance that any one draw is category k."""
        return tuple(weight / self.weights.total for weight in self.weights)

    @property
    def overdispersion(self) -> Fraction:
        """(W + n c) / (W + c): the covariance, as a multiple of the multinomial's."""
        total, c = self.weights.total, self.reinforcement
        return (total + self.n * c) / (total + c)

    def mean(self) -> tuple[Fraction, ...]:
        """E x_k = n p_k."""
        return tuple(self.n * p for p in self.shares)

    def var(self) -> tuple[Fraction, ...]:
        """Var x_k = n p_k (1 - p_k), times the overdispersion."""
        scale = self.n * self.overdispersion
        return tuple(scale * p * (1 - p) for p in self.shares)

    def cov(self) -> tuple[tuple[Fraction, ...], ...]:
        """Cov = n (diag(p) - p p'), times the overdispersion."""
        side, p, scale = matrix_side(len(self.weights)), self.shares, self.n * self.overdispersion
        return tuple(tuple(scale * p[i] * ((i == j) - p[j]) for j in side) for i in side)

    def corr(self) -> tuple[tuple[Real, ...], ...]:
        """-sqrt(p_i p_j / ((1 - p_i) (1 - p_j))) off the diagonal, where every count varies."""
        side = matrix_side(len(self.weights))
        if 0 in (variances := self.var()):
            constant = variances.index(0)
            raise InvalidValueError(f"count {constant} is constant, so it has no correlation")
        roots = [Real(p / (1 - p)).sqrt() for p in self.shares]
        return tuple(
            tuple(Real(1) if i == j else product([-1, roots[i], roots[j]]) for j in side)
            for i in side
        )

    def factorial_moment(self, orders: CountVector) -> Fraction:
        """E prod_k x_k (x_k - 1) ... (x_k - r_k + 1), for orders r."""
        powers = self._orders(orders)
        return self._expect({k: [Fraction(0)] * r + [Fraction(1)] for k, r in powers.items()})

    def moment(self, orders: CountVector) -> Fraction:
        """E prod_k x_k^r_k."""
        return self._moment_about(orders, 0)

    def central_moment(self, orders: CountVector) -> Fraction:
        """E prod_k (x_k - E x_k)^r_k."""
        return self._moment_about(orders, self.n / self.weights.total)

    def merge(self, groups: Iterable[Iterable[int]]) -> Self:
        """The distribution of group totals, in which weights add. Each category is in one group."""
        members = [
            [category(k, len(self.weights)) for k in as_list(group, "a group")]
            for group in as_list(groups, "groups")
        ]
        if sorted(k for group in members for k in group) != list(range(len(self.weights))):
            raise InvalidValueError(f"groups must hold each category once, not {quote(members)}")
        return self._with([rational_total(self.weights[k] for k in g) for g in members], self.n)

    def conditional(self, known: Mapping[int, Number]) -> Self:
        """The distribution of the other categories, in order, given the counts of some.

        They keep their weights, and share the draws that are left.
        """
        if not isinstance(known, Mapping):
            raise InvalidTypeError(f"the known counts must be a mapping, not {quote(known)}")
        counts = observed_counts(known, len(self.weights), "the known counts")
        fixed = {category(k, len(self.weights)) for k in known}
        others = [weight for k, weight in enumerate(self.weights) if k not in fixed]
        left = self.n - sum(counts.values())
        if left < 0 or any(self.weights[k] == 0 for k in counts):
            raise InvalidValueError(f"the known counts {quote(known)} have probability 0")
        if not any(others):
            raise InvalidValueError(f"the known counts {quote(known)} leave no category free")
        return self._with(others, left)

    def entropy(self) -> Real:
        """-E log P(x), in nats."""
        return information.cross_entropy(self, self)

    def kl(self, other: UrnDistribution) -> Real:
        """E log(P(x) / Q(x)) in nats, where Q is either family, with the same n and categories."""
        if not isinstance(other, UrnDistribution):
            raise InvalidTypeError(f"kl needs a distribution of count vectors, not {quote(other)}")
        if self == other or (self.n == other.n == 1 and self.shares == other.shares):
            return Real(0)
        return information.cross_entropy(self, other) - self.entropy()

    def _orders(self, orders: CountVector) -> dict[int, int]:
        powers = observed_counts(orders, len(self.weights), "the orders")
        moments.check_order(sum(powers.values()))
        return powers

    def _moment_about(self, orders: CountVector, centre_per_weight: Fraction | int) -> Fraction:
        return self._expect(
            {
                k: moments.falling_coefficients(self.weights[k] * centre_per_weight, power)
                for k, power in self._orders(orders).items()
            }
        )

    def _expect(self, polynomials: dict[int, list[Fraction]]) -> Fraction:
        pairs = [(self.weights[k], coefficients) for k, coefficients in polynomials.items()]
        return moments.expected_product(pairs, self.weights.total, self.reinforcement, self.n)
