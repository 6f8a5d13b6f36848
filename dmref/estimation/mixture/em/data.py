"""The layout that makes EM fast: each row as a list of places in a table that all share.

A row's probability is made of rising factorials alpha_k (alpha_k + 1) ... (alpha_k + n - 1).
A corpus has far fewer distinct pairs (k, n) than counts, so each is worked out once, in a table,
and a row is then one `itemgetter` over that table. The first `HEAD` factors are multiplied in
one by one. The rest, the tail, is one ratio of gamma functions, so that a large count is cheap.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, pairwise
from operator import itemgetter
from typing import TypeAlias

from dmref.counts import Counts
from dmref.distributions.sampling.stream import Stream
from dmref.errors import InvalidValueError, TooLargeError
from dmref.estimation.mixture.em.arithmetic import Value, Values

Row: TypeAlias = Mapping[int, int]

HEAD = 8  # from here on, Stirling's series is as good as a float
FOLDS = 5
MAX_TOTAL = 10**12  # keeps a row's rising factorials within Decimal's exponents


def picker(places: Sequence[int]) -> Callable[[Values], Sequence[Value]]:
    """A function that picks these places from a list, however few they are."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class Factors:
    """The table has a place for each of `heads`, and then one for each length in `tails`.

    `predecessors` pairs a head's place with the one whose product it continues. Each of `tails` has
    a category, the place of its last head, and its lengths.

    >>> factors = Factors([{0: 2}, {0: 1, 1: 1000}])
    >>> factors.heads[:3], factors.tails, factors.predecessors[0], factors.places
    ([(0, 0), (0, 1), (1, 0)], [(1, 9, [992])], (1, 0), [[1], [0, 10]])
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        seen: defaultdict[int, list[int]] = defaultdict(list)
        for k, n in sorted({cell for row in rows for cell in row.items()}):
            seen[k].append(n)
        # (k, j) stands for the factor alpha_k + j, and a length for (alpha_k + HEAD)^(length).
        self.heads = [(k, j) for k, counts in seen.items() for j in range(min(counts[-1], HEAD))]
        self.cells = [(k, j + 1) for k, j in self.heads]  # each place's category and count
        self.cells += [(k, n) for k, counts in seen.items() for n in counts if n > HEAD]
        place = {cell: p for p, cell in enumerate(self.cells)}
        self.predecessors = [(p, p - 1) for p, (_, j) in enumerate(self.heads) if j]
        self.tails = [
            (k, place[k, HEAD], [n - HEAD for n in counts if n > HEAD])
            for k, counts in seen.items()
            if counts[-1] > HEAD
        ]
        self.places = [sorted(map(place.__getitem__, row.items())) for row in rows]
        self.pickers = [picker(places) for places in self.places]
        self._cost_of_all = sum(map(len, rows)) + 10 * len(self.cells)  # in look-ups

    @cached_property
    def _holders(self) -> list[Callable[[Values], Sequence[Value]]]:
        """For each place, a picker of the rows that have it."""
        holders: list[list[int]] = [[] for _ in self.cells]
        for i, places in enumerate(self.places):
            for place in places:
                holders[place].append(i)
        return [picker(rows) for rows in holders]

    def masses(self, row_masses: Values, zero: Value) -> Values:
        """For each place, the summed mass of the rows that have it."""
        if 3 * sum(map(len, compress(self.places, row_masses))) > self._cost_of_all:
            return [sum(pick(row_masses), zero) for pick in self._holders]
        # Visit only the rows with a part in this component, though each look-up is 3 times slower.
        masses = [zero] * len(self.cells)
        for places, mass in compress(zip(self.places, row_masses, strict=True), row_masses):
            for place in places:
                masses[place] += mass
        return masses


class Data:
    """Rows with their frequencies, and the factors of their pmf."""

    def __init__(self, rows: Sequence[Row], frequencies: Sequence[int], categories: int) -> None:
        self.rows, self.frequencies, self.categories = rows, frequencies, categories
        self.totals = [sum(row.values()) for row in rows]
        self.longest = longest_total(self.totals)
        self.numerators = Factors(rows)
        self.denominators = Factors([{0: total} if total else {} for total in self.totals])
        self.size = sum(frequencies)
        self.cells = sum(map(len, rows))

    def split(self, stream: Stream, fold: int = 0) -> tuple[Data, Data]:
        """The samples that are kept, and those of one fold. A row's copies are shared out too."""
        order = list(range(len(self.rows)))
        stream.shuffle(order)
        ends = accumulate((self.frequencies[i] for i in order), initial=fold)
        held = {i: b // FOLDS - a // FOLDS for i, (a, b) in zip(order, pairwise(ends), strict=True)}
        kept = {i: self.frequencies[i] - held[i] for i in order}
        return self._part(kept), self._part(held)

    def _part(self, frequencies: dict[int, int]) -> Data:
        used = sorted(i for i in frequencies if frequencies[i])
        return Data([self.rows[i] for i in used], [frequencies[i] for i in used], self.categories)


def longest_total(totals: Sequence[int]) -> int:
    if (longest := max(totals, default=0)) > MAX_TOTAL:
        raise TooLargeError(
            "a row's total is past the limit of 10^12 for fitting and scoring mixtures; "
            "DirichletMixture.logpmf takes rows of any size"
        )
    return longest


def distinct_rows(counts: Counts) -> Data:
    """The rows that are not empty, each once, in an order that does not depend on the given one."""
    times: Counter[tuple[tuple[int, int], ...]] = Counter()
    for row, frequency in zip(counts.rows, counts.frequencies, strict=True):
        if row and frequency:
            times[tuple(sorted(row.items()))] += frequency
    if not times:
        raise InvalidValueError("there is nothing to fit: every row is empty")
    if times.total() > MAX_TOTAL:
        raise TooLargeError("the frequencies add up to more than the limit of 10^12 samples")
    # Sorting by the categories' sums makes the order independent of their numbering too.
    sums = [0] * counts.categories
    for cells, frequency in times.items():
        for k, n in cells:
            sums[k] += n * frequency
    order = sorted(times, key=lambda cells: (sorted([(sums[k], n) for k, n in cells]), cells))
    return Data([dict(cells) for cells in order], [times[c] for c in order], counts.categories)
