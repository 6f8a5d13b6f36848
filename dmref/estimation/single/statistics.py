"""The sufficient statistics: all that the likelihood of one distribution needs of the data.

Apart from the multinomial coefficients, which do not involve alpha, the likelihood is

    prod_k prod_i alpha_k^(n_ik)  /  prod_i A^(N_i)

where row i has the count n_ik in category k and the total N_i, and a^(n) is the rising factorial.
So a category matters only through the histogram of its counts, and the rows only through the
histogram of their totals. The cost of a fit grows with the distinct counts, not with the rows.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import TypeVar

from dmref.arithmetic import Real, factorial, product, weighted_harmonic
from dmref.counts import Counts
from dmref.errors import TooLargeError
from dmref.estimation.single.blocks import Blocks

MAX_DRAWS = 10**30
SERIES_COST = 200  # Stirling's series takes as long as adding so many terms

Value = TypeVar("Value")


@dataclass(frozen=True, order=True)
class Histogram:
    """The distinct counts above 0, smallest first, and the number of rows that have each."""

    counts: tuple[int, ...] = ()
    times: tuple[int, ...] = ()

    @staticmethod
    def of(times: Mapping[int, int]) -> Histogram:
        return Histogram(*zip(*sorted(times.items()), strict=True))

    @property
    def pairs(self) -> Iterable[tuple[int, int]]:
        return zip(self.counts, self.times, strict=True)

    @cached_property
    def rows(self) -> int:
        return sum(self.times)

    @cached_property
    def draws(self) -> int:
        return sum(map(mul, self.counts, self.times))

    @property
    def pairs_of_draws(self) -> int:
        """The number of pairs of draws that lie in the same row."""
        return sum(times * n * (n - 1) // 2 for n, times in self.pairs)

    @property
    def largest(self) -> int:
        return self.counts[-1] if self.counts else 0

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks.of(self.counts, self.times)

    def harmonic(self, a: Fraction, order: int = 1) -> Real:
        """sum_i H(a, n_i): the derivative of sum_i log a^(n_i), or at order 2 minus the second."""
        return weighted_harmonic(a, self.counts, self.times, order)


@dataclass(frozen=True)
class SufficientStatistics:
    """The histograms of the categories' counts, and that of the rows' totals.

    Categories with the same histogram form a group, and by symmetry have the same alpha.
    The groups are sorted, so nothing that follows depends on the order of rows or categories.
    """

    groups: tuple[Histogram, ...]
    sizes: tuple[int, ...]  # how many categories each group has
    totals: Histogram

    def with_sizes(self, values: Iterable[Value]) -> Iterable[tuple[Value, int]]:
        """One value for each group, paired with the size of that group."""
        return zip(values, self.sizes, strict=True)

    @property
    def cells(self) -> int:
        """The number of counts above 0."""
        return sum(group.rows * size for group, size in self.with_sizes(self.groups))

    @property
    def cost(self) -> int:
        """The work of one exact pass over the data, as a number of terms added."""
        return sum(
            min(counts.largest, SERIES_COST * len(counts.counts)) + SERIES_COST
            for counts in (*self.groups, self.totals)
        )

    @cached_property
    def seen(self) -> SufficientStatistics:
        """The statistics without the categories that never occur, whose group sorts first."""
        if self.groups[0].counts:
            return self
        return SufficientStatistics(self.groups[1:], self.sizes[1:], self.totals)

    @cached_property
    def coefficient(self) -> Real:
        """The product of the rows' multinomial coefficients, with equal factorials cancelled."""
        powers = Counter(dict(self.totals.pairs))
        for group, size in self.with_sizes(self.groups):
            for n, times in group.pairs:
                powers[n] -= times * size
        return product(factorial(n) ** power for n, power in sorted(powers.items()) if power)


def sufficient_statistics(counts: Counts) -> tuple[SufficientStatistics, tuple[Histogram, ...]]:
    """The statistics, and the histogram of each category."""
    seen: defaultdict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    totals: Counter[int] = Counter()
    for row, row_total, times in zip(counts.rows, counts.totals, counts.frequencies, strict=True):
        if row_total and times:
            totals[row_total] += times
            for k, n in row.items():
                seen[k][n] += times
    if Histogram.of(totals).draws > MAX_DRAWS:
        raise TooLargeError("the counts, times their frequencies, add up past the limit of 1e30")
    never = Histogram()
    columns = tuple(Histogram.of(seen[k]) if k in seen else never for k in range(counts.categories))
    groups, sizes = zip(*sorted(Counter(columns).items()), strict=True)
    return SufficientStatistics(groups, sizes, Histogram.of(totals)), columns
