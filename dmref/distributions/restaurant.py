"""The Chinese restaurant process: Polya's urn in the limit of many categories at a fixed A."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from dmref.arithmetic import (
    Number,
    Real,
    as_list,
    exact,
    factorial,
    harmonic,
    natural,
    product,
    rising,
    show,
)
from dmref.distributions.sampling.stream import Below, Stream
from dmref.distributions.urn import check_draws
from dmref.errors import InvalidValueError, TooLargeError, quote

MAX_PARTITIONED = 90  # about 57 million partitions
MAX_TABLE_COUNTED = 5_000


@dataclass(frozen=True, init=False, repr=False)
class ChineseRestaurant:
    """n guests arrive in turn. One who finds i seated joins each of them with chance 1 / (A + i),
    and otherwise opens a new table. A table is a category without a label.

    >>> ChineseRestaurant(1, 3).pmf([2, 1])
    Real('1/2')
    """

    concentration: Fraction
    n: int

    def __init__(self, concentration: Number, n: Number) -> None:
        object.__setattr__(self, "concentration", exact(concentration, "the concentration"))
        object.__setattr__(self, "n", natural(n, "n"))
        if self.concentration <= 0:
            raise InvalidValueError(
                f"the concentration must be above 0, not {quote(concentration)}"
            )

    def __repr__(self) -> str:
        return f"ChineseRestaurant(concentration={show(self.concentration)}, n={show(self.n)})"

    def pmf(self, sizes: Iterable[Number]) -> Real:
        """Ewens's formula: n! / A^(n) * prod_j (A/j)^m_j / m_j!, where m_j tables seat j guests."""
        tables = Counter(natural(size, "a table's size") for size in as_list(sizes, "sizes"))
        del tables[0]
        if sum(j * m for j, m in tables.items()) != self.n:
            return Real(0)
        a, n = self.concentration, self.n
        factors = product(Real(a / j) ** m / factorial(m) for j, m in tables.items())
        return factorial(n) / rising(a, n) * factors

    def logpmf(self, sizes: Iterable[Number]) -> Real:
        return self.pmf(sizes).log()

    def support(self) -> Iterator[tuple[int, ...]]:
        """Every partition of n, largest table first.

        >>> list(ChineseRestaurant(1, 3).support())
        [(3,), (2, 1), (1, 1, 1)]
        """
        if self.n > MAX_PARTITIONED:
            raise TooLargeError(f"partitions are listed up to a limit of n = {MAX_PARTITIONED}")
        return _partitions(self.n, self.n)

    def tables_pmf(self, tables: Number) -> Real:
        """The chance of so many tables, t: c(n, t) A^t / A^(n), where a^(n) = sum_t c(n, t) a^t.

        >>> ChineseRestaurant(1, 3).tables_pmf(1)
        Real('1/3')
        """
        t = natural(tables, "the number of tables")
        if self.n > MAX_TABLE_COUNTED:
            raise TooLargeError(f"tables_pmf has a limit of n = {MAX_TABLE_COUNTED:,}")
        if t > self.n:
            return Real(0)
        coefficients = [1] + [0] * t
        for i in range(self.n):  # multiply by (a + i)
            coefficients = [
                i * c + lower
                for c, lower in zip(coefficients, [0, *coefficients[:-1]], strict=True)
            ]
        return coefficients[t] * Real(self.concentration) ** t / rising(self.concentration, self.n)

    def expected_tables(self) -> Real:
        """A H(A, n), since guest i opens a table with chance A / (A + i).

        >>> ChineseRestaurant(1, 3).expected_tables()
        Real('11/6')
        """
        return self.concentration * harmonic(self.concentration, self.n)

    def run(self, below: Below) -> list[int]:
        """Each guest's table, given a source of uniform whole numbers. No step rounds."""
        new, per_guest = self.concentration.as_integer_ratio()
        seats: list[int] = []
        tables = 0
        for seated in range(self.n):
            ticket = below(new + seated * per_guest)
            if ticket < new:
                seats.append(tables)
                tables += 1
            else:
                seats.append(seats[(ticket - new) // per_guest])
        return seats

    def sample(self, size: int = 1, seed: int | None = None) -> list[tuple[int, ...]]:
        """`size` partitions of n, largest table first."""
        size, stream = natural(size, "size"), Stream(seed)
        check_draws(size * (self.n + 1))
        seatings = (Counter(self.run(stream.below)) for _ in range(size))
        return [tuple(sorted(tables.values(), reverse=True)) for tables in seatings]


def _partitions(n: int, largest: int) -> Iterator[tuple[int, ...]]:
    if n == 0:
        yield ()
    for first in range(min(n, largest), 0, -1):
        yield from ((first, *rest) for rest in _partitions(n - first, first))
