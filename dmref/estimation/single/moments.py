"""The method of moments, in exact fractions.

Two draws from one row are of the same category with chance rho + (1 - rho) sum p_k^2, whatever
the row's total. With the pooled shares for p, and the share of such pairs in the data for that
chance, this gives rho and so A = 1 / rho - 1. For two categories and equal totals it is the
usual estimate of a beta-binomial from its mean and variance.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dmref.arithmetic import Number, Vector
from dmref.counts import as_counts
from dmref.distributions import DirichletMultinomial, Multinomial
from dmref.estimation.single.boundaries import (
    Boundary,
    Vertices,
    boundary_from_pattern,
    limit_distribution,
    limit_shares,
    on_boundary,
)
from dmref.estimation.single.statistics import sufficient_statistics


@dataclass(frozen=True)
class MomentFit:
    shares: Vector
    rho: Fraction | None  # below 0 if rows vary less than a multinomial's; None if unidentified
    boundary: Boundary | None
    category_names: tuple[str, ...] | None = None

    @property
    def alpha(self) -> Vector:
        if self.boundary or self.rho is None:
            raise on_boundary(self.boundary or "unidentified", "alpha")
        concentration = 1 / self.rho - 1
        return Vector([concentration * share for share in self.shares])

    def distribution(self, n: Number) -> DirichletMultinomial | Multinomial | Vertices:
        """The fitted model for rows of n draws, or its limit."""
        if self.boundary:
            return limit_distribution(self.boundary, self.shares, n)
        return DirichletMultinomial(self.alpha, n)


def fit_moments(rows: Any, frequencies: Iterable[int] | None = None) -> MomentFit:
    """The distribution with the data's shares and the data's rate of matching pairs.

    >>> fit_moments([[3, 0], [2, 1], [0, 3]]).alpha
    ['5/11', '4/11']
    """
    counts = as_counts(rows, frequencies)
    statistics, columns = sufficient_statistics(counts)
    shares = limit_shares(statistics, columns, "multinomial")
    boundary = boundary_from_pattern(statistics)
    if boundary == "unidentified":
        return MomentFit(shares, None, boundary, counts.category_names)
    matching = sum(column.pairs_of_draws for column in columns)
    by_chance = Fraction(sum(column.draws**2 for column in columns), statistics.totals.draws**2)
    rho = (Fraction(matching, statistics.totals.pairs_of_draws) - by_chance) / (1 - by_chance)
    return MomentFit(shares, rho, "multinomial" if rho <= 0 else boundary, counts.category_names)
