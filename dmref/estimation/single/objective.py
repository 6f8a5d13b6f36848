"""The function that a fit maximises, and its derivatives, exactly.

Up to a constant it is sum_k f_k(alpha_k) - g(A), where

    f_k(a) = sum_i log a^(n_ik) + shape log a        g(A) = sum_i log A^(N_i) + rate A

The counts n_ik and totals N_i are as in `statistics`. The shape and rate are those of the Gamma
prior, or 0 without one. Both functions rise and are concave. Call h_k = f_k' and h = g' the slopes,
and d_k = -f_k'' and d = -g'' the curvatures; all four fall as their argument grows. Then

    gradient_k = h_k - h                -Hessian = diag(d_k) - d 1 1'

That matrix is positive definite just when d V < 1, where V = sum_k 1 / d_k (Sherman-Morrison).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from dmref.arithmetic import Real, product, rational_total, total, weighted_rising
from dmref.errors import InvalidTypeError, quote
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.statistics import SufficientStatistics

Alpha = tuple[Fraction, ...]  # one entry for each group of categories


@dataclass(frozen=True)
class Objective:
    statistics: SufficientStatistics
    shape: Fraction
    rate: Fraction

    @staticmethod
    def of(statistics: SufficientStatistics, prior: GammaPrior | None) -> Objective:
        if prior is None:  # a category that never occurs is best left at alpha = 0
            return Objective(statistics.seen, Fraction(0), Fraction(0))
        if not isinstance(prior, GammaPrior):
            raise InvalidTypeError(f"the prior must be a GammaPrior or None, not {quote(prior)}")
        return Objective(statistics, prior.shape, prior.rate)


class Evaluation:
    """The exact values at one alpha. A cached one also keeps its enclosure."""

    def __init__(self, objective: Objective, alpha: Alpha) -> None:
        self.objective, self.statistics, self.alpha = objective, objective.statistics, alpha

    @cached_property
    def total(self) -> Fraction:
        """A, the sum of alpha."""
        pairs = self.statistics.with_sizes(self.alpha)
        return rational_total(a if size == 1 else a * size for a, size in pairs)

    def slopes(self) -> Iterator[Real]:
        """The slope h_k of each group."""
        return self._derivatives(1)

    def shared_slope(self) -> Real:
        """The slope h, which is in every entry of the gradient."""
        return self.statistics.totals.harmonic(self.total) + self.objective.rate

    @cached_property
    def curvatures(self) -> list[Real]:
        """The curvature d_k of each group."""
        return list(self._derivatives(2))

    @cached_property
    def shared_curvature(self) -> Real:
        """The curvature d, which is in every entry of the Hessian."""
        return self.statistics.totals.harmonic(self.total, 2)

    @cached_property
    def inverse_curvature(self) -> Real:
        """V = sum_k 1 / d_k."""
        return total(size / d_k for d_k, size in self.statistics.with_sizes(self.curvatures))

    @cached_property
    def likelihood(self) -> Real:
        """prod_k prod_i alpha_k^(n_ik) / prod_i A^(N_i), with no multinomial coefficients."""
        groups, sizes = self.statistics.groups, self.statistics.sizes
        totals = self.statistics.totals
        numerator = weighted_rising(
            (a, group.counts, group.times if size == 1 else [size * t for t in group.times])
            for a, group, size in zip(self.alpha, groups, sizes, strict=True)
        )
        return numerator / weighted_rising([(self.total, totals.counts, totals.times)])

    @cached_property
    def posterior(self) -> Real:
        """The exponential of the objective: the likelihood times the prior, up to a constant."""
        alphas = product(Real(a) ** size for a, size in self.statistics.with_sizes(self.alpha))
        log_prior = self.objective.shape * alphas.log() - self.objective.rate * self.total
        return self.likelihood * log_prior.exp()

    def _derivatives(self, order: int) -> Iterator[Real]:
        shape = self.objective.shape
        for group, a in zip(self.statistics.groups, self.alpha, strict=True):
            of_data = group.harmonic(a, order)
            yield of_data + shape / a**order if shape else of_data
