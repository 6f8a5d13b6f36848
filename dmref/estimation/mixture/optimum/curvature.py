"""Minus the Hessian at a point, as a matrix of whole numbers and a bound on what that leaves out.

In the formula of `objective`, divide each coordinate by sqrt(d). The matrix is then I - W W', where
W has a column for each component, and one for each row of the data and pair of components. Its
least eigenvalue, the *margin*, is 1 - |W|^2. That is also the least eigenvalue of I - W' W, so the
smaller of the two is factorised. Most rows belong to one component, and their columns are so short
that they can be left out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import (
    accumulate,
    chain,
    combinations,
    combinations_with_replacement,
    groupby,
    islice,
)
from math import comb, isqrt
from operator import add, itemgetter, mul

from dmref.estimation.mixture.optimum.cholesky import Triangle, dot, factorise
from dmref.estimation.mixture.optimum.objective import Decimals, NoProof, Point

# Work is counted in multiply-adds, of which Python does some 3 * 10^7 a second.
FEW_COORDINATES, MAX_WORK_OF_FEW, MAX_WORK = 1_200, 5 * 10**9, 5 * 10**8
ENTRY_WORK = 20  # to make one entry of W
EXAMINED_PER_KEPT = 4  # about so many columns are examined for each that is kept
BATCH = 1_000  # columns at a time, to save memory

Pair = tuple[int, int, int]  # a row i, and two components m < n
Column = dict[int, list[int]]  # a column's entries in each component where it is not 0


class TooCostly(NoProof):
    """The Hessian is past the limit on work."""


class Curvature:
    """W in units of 2^-bits, less some columns whose squares sum to at most the allowance."""

    def __init__(self, point: Point, bits: int, allowance: Fraction) -> None:
        if min(point.diagonal) <= 0:
            raise NoProof
        self.point, self.bits, self.allowance = point, bits, allowance
        self.blocks, self.size, self.entries = point.objective.blocks, len(point.values), 0
        with point.context():
            self.scales = [1 / d.sqrt() for d in point.diagonal]
            kept = self._kept_pairs()
            self.work = self._checked_work(len(kept))
            rows = groupby(sorted(kept), key=itemgetter(0))
            row_columns = (self._row_columns(i, list(pairs)) for i, pairs in rows)
            columns = chain(self._component_columns(), chain.from_iterable(row_columns))
            first = list(islice(columns, self.size))
            self.columns: list[Column] | None = None  # they are kept only if W' W is used
            if len(first) < self.size:
                self.columns, self.gram = first, _inner_gram(first)
            else:
                self.gram = self._outer_gram(chain(first, columns))

    @property
    def error(self) -> Fraction:
        """A bound such that, if `factorise(shift)` succeeds, the margin is above shift - error.

        The columns left out add at most the allowance to |W|^2. Each entry is off by under a unit,
        which changes |W| <= 1 by under sqrt(entries) units, and |W|^2 by under three times that.
        Rounding the shift costs under a unit, and the factorisation under a unit for each row.
        """
        units = 3 * (isqrt(self.entries) + 1) + 1 + len(self.gram)
        return self.allowance + Fraction(units, 2**self.bits)

    def factorise(self, shift: Fraction) -> Triangle:
        """The Cholesky factor of the matrix less shift times the identity, or else NotPositive."""
        return factorise(int((1 - shift) * 4**self.bits), self.gram)

    def _kept_pairs(self) -> list[Pair]:
        """The pairs to keep. The shortest columns go, within half of the allowance."""
        half = Decimal(self.allowance.numerator) / self.allowance.denominator / 2
        shared, squares = self._shared_rows(half), []
        self._checked_work(
            sum(comb(len(components), 2) for components in shared.values()) // EXAMINED_PER_KEPT
        )
        for i, components in shared.items():
            lengths = {m: sum(entry * entry for entry in self._row(i, m)) for m in components}
            for m, n in combinations(components, 2):
                squares.append((self._weight(i, m, n) * (lengths[m] + lengths[n]), (i, m, n)))
        squares.sort()
        sums = accumulate(square for square, _ in squares)
        return [pair for (_, pair), so_far in zip(squares, sums, strict=True) if so_far > half]

    def _shared_rows(self, half: Decimal) -> dict[int, list[int]]:
        """The rows that several components share, each with those components.

        A component is left out of a row if its responsibility is so small that all such columns
        fit in the other half of the allowance. In a row of N draws, before scaling,
        |g_im - g_in|^2 <= 2 (2 N + 1)^2.
        """
        data, largest, shared = self.point.objective.data, max(self.scales), {}
        least = half / (len(data.rows) * len(self.blocks) ** 2)  # there are fewer columns than that
        for i, r in enumerate(self.point.responsibilities):
            most = 2 * data.frequencies[i] * ((2 * data.totals[i] + 1) * largest) ** 2
            components = [m for m, r_m in enumerate(r) if r_m * most > least]
            if len(components) > 1:
                shared[i] = components
        return shared

    def _checked_work(self, row_columns: int) -> int:
        """The work of building and factorising the matrix, or TooCostly."""
        columns, length = len(self.blocks) + row_columns, 2 * self.size // len(self.blocks)
        side = min(columns, self.size)
        work = columns * length * (ENTRY_WORK + min(length, side) // 2) + side**3 // 6
        if work > (MAX_WORK_OF_FEW if self.size <= FEW_COORDINATES else MAX_WORK):
            raise TooCostly
        return work

    def _component_columns(self) -> Iterator[Column]:
        """The column sqrt(Q_m) p_m of each component."""
        point = self.point
        for m, component in enumerate(point.objective.components):
            shares = [Decimal(0), *[point.shares[m][k] for k in component.free]]
            scaled = map(mul, shares, self.scales[self.blocks[m]])
            yield {m: self._in_units(scaled, point.total_squares[m].sqrt())}

    def _row_columns(self, i: int, pairs: list[Pair]) -> Iterator[Column]:
        """The column sqrt(f_i r_im r_in) (g_im - g_in) of each pair of components in row i."""
        g = {m: self._row(i, m) for m in {m for pair in pairs for m in pair[1:]}}
        for _, m, n in pairs:
            root = self._weight(i, m, n).sqrt()
            yield {m: self._in_units(g[m], root), n: self._in_units(g[n], -root)}

    def _row(self, i: int, m: int) -> Decimals:
        return list(map(mul, self.point.row_gradient(i, m), self.scales[self.blocks[m]]))

    def _weight(self, i: int, m: int, n: int) -> Decimal:
        r = self.point.responsibilities[i]
        return self.point.objective.data.frequencies[i] * r[m] * r[n]

    def _in_units(self, values: Iterable[Decimal], factor: Decimal) -> list[int]:
        factor *= 2**self.bits
        units = [int(value * factor) for value in values]
        self.entries += len(units)
        return units

    def _outer_gram(self, columns: Iterator[Column]) -> Triangle:
        """W W'. The part for two components needs only the columns that have both."""
        gram = [[0] * (j + 1) for j in range(self.size)]
        while batch := list(islice(columns, BATCH)):
            by_pair = defaultdict(list)
            for column in batch:
                for pair in combinations_with_replacement(column, 2):
                    by_pair[pair].append(column)
            for (m, n), both in by_pair.items():
                left, right = (list(zip(*[c[part] for c in both], strict=True)) for part in (m, n))
                for row, entries in zip(gram[self.blocks[n]], right, strict=True):
                    products = (sum(map(mul, entries, other)) for other in left)
                    row[self.blocks[m]] = map(add, row[self.blocks[m]], products)
        return gram


def _inner_gram(columns: list[Column]) -> Triangle:
    """W' W."""
    return [
        [sum([dot(a[m], b[m]) for m in a if m in b]) for b in columns[: j + 1]]
        for j, a in enumerate(columns)
    ]
