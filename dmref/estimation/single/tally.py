"""All that the likelihood of one distribution needs to know about the data.

Apart from the multinomial coefficients, which do not involve alpha, the likelihood is

    prod_k prod_i alpha_k^(n_ik)  /  prod_i A^(N_i)

So a category matters only through the histogram of its counts, and the rows only through the
histogram of their totals. The cost of a fit grows with the distinct counts, not with the rows.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lgamma
from typing import TypeVar

from dmref.arithmetic import Real, factorial, product, rising
from dmref.arithmetic.special.harmonic import harmonic_staircase
from dmref.counts import Counts
from dmref.errors import TooLargeError

MAX_DRAWS = 10**30

Value = TypeVar("Value")


@dataclass(frozen=True, order=True)
class Histogram:
    """Pairs of a count above 0 and the number of rows that have it, smallest count first."""

    pairs: tuple[tuple[int, int], ...]

    @cached_property
    def rows(self) -> int:
        return sum(times for _, times in self.pairs)

    @cached_property
    def draws(self) -> int:
        return sum(times * n for n, times in self.pairs)

    @property
    def pairs_of_draws(self) -> int:
        """The number of pairs of draws that lie in the same row."""
        return sum(times * n * (n - 1) // 2 for n, times in self.pairs)

    @cached_property
    def log_factorials(self) -> float:
        """sum_i log (n_i - 1)!, as a float."""
        return sum(times * lgamma(n) for n, times in self.pairs)

    @property
    def largest(self) -> int:
        return self.pairs[-1][0] if self.pairs else 0

    @cached_property
    def steps(self) -> list[tuple[int, int, int]]:
        """(start, length, rows): so many rows have a term at a + j for each j of that stretch.

        Sums over rows share their first terms, and this way each term is computed once.

        >>> Histogram(((1, 5), (4, 2))).steps
        [(0, 1, 7), (1, 3, 2)]
        """
        steps, start, rows = [], 0, self.rows
        for n, times in self.pairs:
            steps.append((start, n - start, rows))
            start, rows = n, rows - times
        return steps

    def rising(self, a: Fraction) -> Real:
        """prod_i a^(n_i)."""
        return product(rising(a + j, length) ** rows for j, length, rows in self.steps)

    def harmonic(self, a: Fraction, order: int = 1) -> Real:
        """sum_i H(a, n_i): the derivative of the log of that, or at order 2 minus the second."""
        return harmonic_staircase(a, self.steps, order)


@dataclass(frozen=True)
class Tally:
    """Categories with the same histogram are of one kind, and by symmetry have the same alpha.

    The kinds are sorted, so nothing that follows depends on the order of rows or categories.
    """

    kinds: tuple[Histogram, ...]
    sizes: tuple[int, ...]  # how many categories are of each kind
    totals: Histogram

    def over_kinds(self, values: Iterable[Value]) -> Iterable[tuple[Value, int]]:
        """One value for each kind, paired with the size of that kind."""
        return zip(values, self.sizes, strict=True)

    @property
    def cells(self) -> int:
        """The number of counts above 0."""
        return sum(kind.rows * size for kind, size in self.over_kinds(self.kinds))

    @property
    def categories_seen(self) -> int:
        return sum(size for kind, size in self.over_kinds(self.kinds) if kind.pairs)

    def seen(self) -> Tally:
        """The same without the categories that never occur, whose kind sorts first."""
        skip = 0 if self.kinds[0].pairs else 1
        return Tally(self.kinds[skip:], self.sizes[skip:], self.totals)

    def coefficient(self) -> Real:
        """The product of the rows' multinomial coefficients, with equal factorials cancelled."""
        powers = Counter(dict(self.totals.pairs))
        for kind, size in self.over_kinds(self.kinds):
            for n, times in kind.pairs:
                powers[n] -= times * size
        return product(factorial(n) ** power for n, power in sorted(powers.items()) if power)


def tally_of(counts: Counts) -> tuple[Tally, tuple[Histogram, ...]]:
    """The tally, and the histogram of each category."""
    seen: defaultdict[int, Counter[int]] = defaultdict(Counter)
    totals: Counter[int] = Counter()
    for row, row_total, times in zip(counts.rows, counts.totals, counts.frequencies, strict=True):
        if row_total and times:
            totals[row_total] += times
            for k, n in row.items():
                seen[k][n] += times
    if _histogram(totals).draws > MAX_DRAWS:
        raise TooLargeError("the counts, times their frequencies, add up past the limit of 1e30")
    never = Histogram(())
    columns = tuple(_histogram(seen[k]) if k in seen else never for k in range(counts.categories))
    sizes = Counter(columns)
    kinds = tuple(sorted(sizes))
    return Tally(kinds, tuple(sizes[kind] for kind in kinds), _histogram(totals)), columns


def _histogram(times: Counter[int]) -> Histogram:
    return Histogram(tuple(sorted(times.items())))
