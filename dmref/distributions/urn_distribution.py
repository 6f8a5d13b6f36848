"""What the Dirichlet-multinomial and the multinomial share.

Both count the colours of n draws from an urn with weights w_k that sum to W. After each draw the
urn gains c balls of that colour: c = 1 gives the Dirichlet-multinomial, c = 0 the multinomial.
"""

from __future__ import annotations

import math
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
    factorial,
    multinomial_coefficient,
    product,
    rational_total,
    rising,
    total,
)
from dmref.distributions import moments
from dmref.distributions.count_vectors import (
    CountVector,
    category,
    compositions,
    matrix_side,
    observed_counts,
)
from dmref.distributions.expectations import Logs, Marginal, check_terms
from dmref.errors import InvalidTypeError, InvalidValueError, quote


class UrnDistribution(ABC):
    reinforcement: ClassVar[int]
    n: int

    @property
    @abstractmethod
    def weights(self) -> Vector: ...

    @abstractmethod
    def pmf(self, x: CountVector) -> Real: ...

    @abstractmethod
    def var(self) -> tuple[Fraction, ...]: ...

    @abstractmethod
    def _with_weights(self, weights: list[Fraction], n: int) -> Self:
        """A distribution of the same family."""

    def logpmf(self, x: CountVector) -> Real:
        """log P(x), which is minus infinity outside the support."""
        return self.pmf(x).log()

    def sequence_probability(self, sequence: Iterable[int]) -> Real:
        """The chance that the n draws are these categories, in this order."""
        draws = [category(k, len(self.weights)) for k in as_list(sequence, "the sequence")]
        if len(draws) != self.n:
            raise InvalidValueError(f"the sequence must have n draws, not {len(draws)}")
        counts = Counter(draws)
        return self.pmf(counts) / multinomial_coefficient(counts.values())

    def support(self) -> Iterator[tuple[int, ...]]:
        """Every count vector of positive probability, in dictionary order."""
        used = [k for k, weight in enumerate(self.weights) if weight]
        return compositions(self.n, used, len(self.weights))

    @property
    def shares(self) -> tuple[Fraction, ...]:
        """p_k = w_k / W: the chance that any one draw is category k."""
        return tuple(weight / self.weights.total for weight in self.weights)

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
        totals = [rational_total(self.weights[k] for k in group) for group in members]
        return self._with_weights(totals, self.n)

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
        return self._with_weights(others, left)

    def entropy(self) -> Real:
        """-E log P(x), in nats."""
        return self._cross_entropy(self)

    def kl(self, other: UrnDistribution) -> Real:
        """E log(P(x) / Q(x)) in nats, where Q is either family, with the same n and categories."""
        if not isinstance(other, UrnDistribution):
            raise InvalidTypeError(f"kl needs a distribution of count vectors, not {quote(other)}")
        if (len(self.weights), self.n) != (len(other.weights), other.n):
            raise InvalidValueError(f"{self} and {other} must have the same n and categories")
        if self == other or (self.n == 1 and self.shares == other.shares):
            return Real(0)
        return self._cross_entropy(other) - self.entropy()

    def _cross_entropy(self, other: UrnDistribution) -> Real:
        """-E log Q(x). The log is a sum over categories, so only the marginals are needed:

        log Q(x) = sum_k sum_(j < x_k) log((w_k + c j) / (j + 1))  -  the same for W and n
        """
        # Categories with the same pair of weights have the same expectation.
        pairs = Counter((w, v) for w, v in zip(self.weights, other.weights, strict=True) if w)
        if self.n == 0:
            return Real(0)
        if any(v == 0 for _, v in pairs):
            return Real(math.inf)
        if pairs.total() == 1:
            return -other.logpmf(next(self.support()))
        check_terms(len(pairs) * self.n)
        c, n, whole = other.reinforcement, self.n, other.weights.total
        shared = (rising(whole, n) if c else Real(whole) ** n) / factorial(n)
        return shared.log() - total(
            times * self._marginal(w).expected_sum(Logs(v, c))
            for (w, v), times in sorted(pairs.items())
        )

    def _marginal(self, weight: Fraction) -> Marginal:
        return Marginal(weight, self.weights.total - weight, self.reinforcement, self.n)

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
