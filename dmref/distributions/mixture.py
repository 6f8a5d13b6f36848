"""Dirichlet mixtures: pick a component by its weight, then draw from that component's urn."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from dmref.arithmetic import (
    Number,
    Real,
    Vector,
    as_list,
    natural,
    normalise,
    rational_total,
    total,
)
from dmref.arithmetic.expressions.refinement import MAX_EXACT_BITS
from dmref.arithmetic.expressions.symbolic import size as bit_size
from dmref.arithmetic.vector import NormalisedVector
from dmref.distributions import sampler_choice
from dmref.distributions.count_vectors import (
    CountVector,
    matrix_side,
    nonzero_counts,
    normalised,
    observed_counts,
    one_each,
)
from dmref.distributions.dirichlet_multinomial import DirichletMultinomial
from dmref.distributions.sampling.stream import Stream, Tickets
from dmref.distributions.urn import PolyaUrn, check_draws
from dmref.errors import InvalidValueError, TooLargeError, quote


class Corpus(NamedTuple):
    """Synthetic count vectors, and the component that each came from."""

    rows: list[tuple[int, ...]]
    labels: list[int]


@dataclass(frozen=True, init=False)
class DirichletMixture:
    """Component m has weight lambda_m and parameters alphas[m]. Each x brings its own total n.

    >>> mixture = DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]])
    >>> mixture.pmf([2, 0]), mixture.responsibilities([2, 0])
    (Real('7/20'), (Real('6/7'), Real('1/7')))
    """

    weights: Vector
    alphas: tuple[Vector, ...]

    def __init__(self, weights: Iterable[Number], alphas: Iterable[Iterable[Number]]) -> None:
        object.__setattr__(self, "weights", normalised(weights, "the weights"))
        vectors = tuple(map(Vector, one_each(alphas, len(self.weights), "alphas")))
        if len(lengths := {len(alpha) for alpha in vectors}) > 1:
            raise InvalidValueError(f"the alphas must have one length, not {sorted(lengths)}")
        object.__setattr__(self, "alphas", vectors)

    @property
    def categories(self) -> int:
        return len(self.alphas[0])

    @property
    def category_names(self) -> tuple[str, ...] | None:
        """The names that new data are matched by. They play no part in equality."""
        return self.__dict__.get("_names")

    def named(self, names: Iterable[str] | None) -> DirichletMixture:
        """The same mixture, with these names for its categories."""
        if names is not None:
            names = tuple(map(str, one_each(names, self.categories, "names")))
        mixture = copy(self)
        object.__setattr__(mixture, "_names", names)
        return mixture

    def components(self, n: Number) -> tuple[DirichletMultinomial, ...]:
        return tuple(DirichletMultinomial(alpha, n) for alpha in self.alphas)

    def pmf(self, x: CountVector) -> Real:
        """P(x) = sum_m lambda_m P(x | alpha_m)."""
        pairs = zip(self.weights, self._pmfs(x), strict=True)
        return total(weight * pmf for weight, pmf in pairs)

    def logpmf(self, x: CountVector) -> Real:
        return self.pmf(x).log()

    def responsibilities(self, x: CountVector) -> tuple[Real, ...]:
        """r_m = lambda_m P(x | alpha_m) / P(x): the chance that x came from component m."""
        joint = list(map(mul, self._pmfs(x), self.weights.proportions))
        _check_possible(joint, x)
        return normalise(joint)

    def update(self, x: CountVector) -> DirichletMixture:
        """The posterior, which is again a mixture: weights r_m, and parameters alpha_m + x.

        >>> DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]]).update([2, 0])
        DirichletMixture(weights=['6/7', '1/7'], alphas=([5, 1], [3, 3]))
        """
        counts = observed_counts(x, self.categories)
        weights = NormalisedVector(self._posterior_odds(counts))
        alphas = [[a + counts.get(k, 0) for k, a in enumerate(alpha)] for alpha in self.alphas]
        return DirichletMixture(weights, alphas).named(self.category_names)

    def predictive(self, x: CountVector) -> tuple[Real, ...]:
        """P(next is k | x) = sum_m r_m (alpha_mk + x_k) / (A_m + n), for each k.

        For a column of amino acids, this is the estimate of Sjolander and others (1996).

        >>> DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]]).predictive([2, 0])
        (Real('11/14'), Real('3/14'))
        """
        counts = observed_counts(x, self.categories)
        n = sum(counts.values())
        pairs = zip(self.responsibilities(counts), self.alphas, strict=True)
        scaled = [(r / (alpha.total + n), alpha) for r, alpha in pairs]
        return tuple(
            total(scale * (alpha[k] + counts.get(k, 0)) for scale, alpha in scaled)
            for k in range(self.categories)
        )

    def mean(self, n: Number) -> tuple[Fraction, ...]:
        """The weighted mean of the components' means."""
        return self._average(d.mean() for d in self.components(n))

    def var(self, n: Number) -> tuple[Fraction, ...]:
        """The mean of the variances, plus the variance of the means."""
        within = self._average(d.var() for d in self.components(n))
        between = self._average([gap**2 for gap in gaps] for gaps in self._offsets(n))
        return tuple(w + b for w, b in zip(within, between, strict=True))

    def cov(self, n: Number) -> tuple[tuple[Fraction, ...], ...]:
        """The mean of the covariances, plus the covariance of the means."""
        side = matrix_side(self.categories)
        parts = list(zip([d.cov() for d in self.components(n)], self._offsets(n), strict=True))
        return tuple(
            self._average([cov[i][j] + gaps[i] * gaps[j] for j in side] for cov, gaps in parts)
            for i in side
        )

    def moment(self, orders: CountVector, n: Number) -> Fraction:
        """E prod_k x_k^r_k, for orders r."""
        powers = observed_counts(orders, self.categories, "the orders")
        return self._average([d.moment(powers)] for d in self.components(n))[0]

    def sample(
        self,
        n: int | Iterable[int],
        size: int | None = None,
        *,
        seed: int | None = None,
        method: str = "auto",
    ) -> Corpus:
        """A corpus of `size` rows that each total n, or of one row for each total in a list.

        >>> rows, labels = DirichletMixture([0.5, 0.5], [[1, 0], [0, 1]]).sample([4, 9], seed=1)
        >>> [row[label] for row, label in zip(rows, labels)]
        [4, 9]
        """
        totals = self._totals(n, size, method)
        stream, tickets = Stream(seed), Tickets(self.weights)
        urns = [PolyaUrn(alpha) for alpha in self.alphas]
        corpus = Corpus([], [])
        for length in totals:
            label = tickets.draw(stream.below)
            corpus.labels.append(label)
            corpus.rows.append(sampler_choice.draw_counts(urns[label], length, method, stream))
        return corpus

    def _totals(self, n: int | Iterable[int], size: int | None, method: str) -> list[int]:
        if isinstance(n, Iterable) and not isinstance(n, str):
            given = as_list(n, "n") if size is None else one_each(n, natural(size, "size"), "n")
            totals, repeats = [natural(length, "n") for length in given], 1
        else:
            totals, repeats = [natural(n, "n")], 1 if size is None else natural(size, "size")
        check_draws(repeats * sum(sampler_choice.steps(method, t, self.categories) for t in totals))
        return totals * repeats

    def _pmfs(self, x: CountVector) -> list[Real]:
        """P(x | alpha_m), for each m."""
        counts = nonzero_counts(x, self.categories)
        return [d.pmf(counts) for d in self.components(max(0, sum(counts.values())))]

    def _posterior_odds(self, counts: dict[int, int]) -> list[Fraction]:
        """The responsibilities up to a common factor, as exact fractions."""
        pairs = list(zip(self.weights.proportions, self._pmfs(counts), strict=True))
        possible = [pmf for weight, pmf in pairs if weight and pmf]
        _check_possible(possible, counts)
        with suppress(TooLargeError):
            odds = [w * (pmf / possible[0]).to_fraction() if w else w for w, pmf in pairs]
            if max(map(bit_size, odds)) <= MAX_EXACT_BITS:
                return odds
        raise TooLargeError(
            "the posterior's exact weights are past the limit on a fraction's size; "
            "responsibilities(x) and predictive(x) give their values at any size"
        )

    def _average(self, vectors: Iterable[Iterable[Fraction]]) -> tuple[Fraction, ...]:
        """The weighted mean of one vector for each component."""
        return tuple(
            rational_total(w * v for w, v in zip(self.weights, values, strict=True))
            for values in zip(*vectors, strict=True)
        )

    def _offsets(self, n: Number) -> list[list[Fraction]]:
        """Each component's mean, less the mixture's."""
        means = [d.mean() for d in self.components(n)]
        centre = self._average(means)
        return [[m - c for m, c in zip(mean, centre, strict=True)] for mean in means]


def _check_possible(probabilities: list[Real], x: CountVector) -> None:
    if not any(probabilities):
        raise InvalidValueError(f"{quote(x)} has probability 0 under every component")
