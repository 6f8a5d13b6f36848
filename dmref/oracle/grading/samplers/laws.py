"""What the draws of a right sampler obey. The tests see counts and shares through one interface.

A group of categories has a weight a, the sum of its alphas. Its total is tested at a few cuts,
which depend on the parameters and never on the draws.

Shares need only be `close`: right to within sqrt(u) of their size, where u is the unit roundoff.
That moves the log-odds, and each chance is widened by the most that this could change it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from dmref.arithmetic import BinaryFormat, Vector
from dmref.distributions import DirichletMultinomial
from dmref.oracle.cases.domain import TOP_DECADE
from dmref.oracle.grading.samplers.chances import Chance, count_cdf, largest_density, share_cdf

Row = tuple[float, ...]


class Grid(NamedTuple):
    """Where the cuts lie."""

    deviations: tuple[float, ...]  # from the mean
    levels: tuple[float, ...]  # of the left tail, roughly


CENTRE = Grid((0,), ())
COARSE = Grid((-1, 0, 1.5), (0.5,))
FINE = Grid((-3.5, -2.2, -1, 0, 1, 2.2, 4.5), (0.99, 0.9, 0.5, 0.1, 0.003))

SKEWED = 4  # below this weight, P(share <= t) is near (t / mean)^a
HIGHEST_SHARE = 0.999


class Law(ABC):
    symbol: str  # of a draw, in messages
    description: str  # of a possible draw
    highest_cut: float  # no two categories can both be above it

    def __init__(self, alpha: Sequence[Fraction | float], dtype: BinaryFormat) -> None:
        self.alpha, self.dtype = Vector(alpha), dtype
        self.roundoff = float(dtype.unit_roundoff)
        self.tolerance = math.sqrt(self.roundoff)

    @abstractmethod
    def is_possible(self, row: Row) -> bool: ...

    @abstractmethod
    def row_chance(self, row: Row) -> float:
        """An upper bound on the chance of drawing just this row."""

    @abstractmethod
    def cuts(self, a: Fraction, grid: Grid) -> Sequence[float]:
        """Where to test the total of a group, in rising order."""

    @abstractmethod
    def cdf(self, a: Fraction, cut: float) -> Chance:
        """The chance that the total of a group is at most the cut."""

    def _shares(self, a: Fraction, grid: Grid, variance_factor: float) -> Iterator[float]:
        """Shares that are spread over a distribution whose variance is p (1 - p) times a factor."""
        p = a / self.alpha.total
        deviation = math.sqrt(p * (1 - p)) * math.sqrt(variance_factor)
        yield from (float(p) + z * deviation for z in grid.deviations)
        if 0 < a < SKEWED:
            yield from (float(p) * level ** (1 / float(a)) for level in grid.levels)


class CountLaw(Law):
    symbol = "x"

    def __init__(self, alpha: Sequence[Fraction | float], n: int, dtype: BinaryFormat) -> None:
        super().__init__(alpha, dtype)
        self.n, self.highest_cut = n, n - 1
        self.distribution = DirichletMultinomial(self.alpha, n)
        self.description = f"counts that sum to {n}"

    def is_possible(self, row: Row) -> bool:
        return sum(row) == self.n and min(row) >= 0 and all(map(float.is_integer, row))

    def row_chance(self, row: Row) -> float:
        return float(self.distribution.pmf(row))

    def cuts(self, a: Fraction, grid: Grid) -> list[int]:
        n, total = self.n, self.alpha.total
        shares = self._shares(a, grid, float((n + total) / (1 + total)) / max(n, 1))
        cuts = {0, n - 1 if grid is FINE else 0, *(math.floor(n * share) for share in shares)}
        return sorted(cut for cut in cuts if 0 <= cut < n)

    def cdf(self, a: Fraction, cut: float) -> Chance:
        k, n, b = int(cut), self.n, self.alpha.total - a
        rounding = 2 * self.tolerance * largest_density(a, b, k + 1, n - k)
        return count_cdf(k, n, a, b).widened(self.roundoff + rounding)


class ShareLaw(Law):
    symbol, description, highest_cut = "p", "shares that sum to 1", HIGHEST_SHARE

    def __init__(self, alpha: Sequence[Fraction | float], dtype: BinaryFormat) -> None:
        super().__init__(alpha, dtype)
        # A share that underflows may be 0 or the smallest normal number. No cut tells them apart.
        decade = 10.0 ** -(TOP_DECADE[dtype.max_exponent] + 1)
        self.lowest_cut = max(decade, 16 * len(alpha) * dtype.smallest_normal)

    def is_possible(self, row: Row) -> bool:
        return abs(sum(row) - 1) <= self.tolerance and min(row) >= 0

    def row_chance(self, row: Row) -> float:
        """A product, since each share's odds against those before it are independent."""
        earlier = zip(accumulate(row), accumulate(self.alpha), strict=True)
        return math.prod(
            min(4 * self.tolerance * largest_density(a, b), 1.0)
            for p, a, (rest, b) in zip(row[1:], self.alpha[1:], earlier, strict=False)
            if min(p, rest) > self.lowest_cut
        )

    def cuts(self, a: Fraction, grid: Grid) -> list[float]:
        shares = self._shares(a, grid, float(1 / (1 + self.alpha.total)))
        cuts = {self.lowest_cut, *shares}
        return sorted(cut for cut in cuts if self.lowest_cut <= cut <= HIGHEST_SHARE)

    def cdf(self, a: Fraction, cut: float) -> Chance:
        b = self.alpha.total - a
        rounding = self.tolerance / (1 - cut) * largest_density(a, b)
        return share_cdf(Fraction(cut), a, b).widened(self.roundoff + rounding)
