"""What the cases of a check covered, measured from the cases themselves, and what they did not."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_UP
from itertools import count, pairwise
from typing import Any, NamedTuple

from dmref.arithmetic import decimal_context
from dmref.oracle.cases.arguments import alpha_vectors, total_count
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.plan import SEQUENCE
from dmref.oracle.cases.points.bands import HIGHEST, LOWEST
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.cases.settings import Settings


class Extent(NamedTuple):
    """The range of inputs that one operation's cases covered."""

    cases: int
    least_alpha: float
    largest_alpha: float
    widest_gap: float  # between two alphas from 0.01 to 10,000, as a share of the lower one
    largest_n: int | None
    every_n_to: int | None  # each total from 1 to this one was asked
    most_categories: int
    every_size_to: int  # each K from 2 to this one was asked
    sequences: bool  # whether nearly equal calls followed one another


@dataclass(frozen=True)
class Coverage:
    operations: dict[str, Extent]
    other_regimes: list[str]  # those that were not asked for

    def as_dict(self) -> dict[str, Any]:
        extents = {name: extent._asdict() for name, extent in self.operations.items()}
        return {"operations": extents, "regimes_not_covered": self.other_regimes}

    def lines(self) -> list[str]:
        """Sentences on the operation with the most cases, and on how far the others fall short."""
        if not self.operations:
            return []
        name, top = max(self.operations.items(), key=lambda item: item[1].cases)
        parts = [
            f"alpha from {top.least_alpha:.0e} to {top.largest_alpha:.0e}{_gaps([top])}",
            f"K up to {top.most_categories:,}{_every(top.every_size_to, top.most_categories)}",
        ]
        if top.largest_n is not None and top.every_n_to is not None:
            parts.insert(1, f"n up to {top.largest_n:.6g}{_every(top.every_n_to, top.largest_n)}")
        lines = [f"Covered, for {name}: {'; '.join(parts)}."]
        if others := [extent for extent in self.operations.values() if extent is not top]:
            lines.append(f"The other operations have their own ranges{_gaps(others)}: see --json.")
        missing = ["inputs beyond those"]
        if not top.sequences:
            missing.append("sequences of nearly equal calls")
        if self.other_regimes:
            missing.append(f"the regimes {', '.join(self.other_regimes)}")
        return [*lines, f"Not covered: {'; '.join(missing)}."]


def _gaps(extents: list[Extent]) -> str:
    widest = max(extent.widest_gap for extent in extents)
    if widest >= 0.1:
        return ""
    percent = decimal_context(2, ROUND_UP).create_decimal(100 * widest)
    return f", in steps under {percent}% from 0.01 to 10,000"


def _every(last: int, largest: int) -> str:
    if last < 10:
        return ""
    return " (each one)" if last == largest else f" (each to {last:,})"


@dataclass
class _Seen:
    cases: int = 0
    sequences: bool = False
    alphas: set[float] = field(default_factory=set)
    totals: set[int] = field(default_factory=set)
    sizes: set[int] = field(default_factory=set)

    def add(self, case: Case) -> None:
        self.cases += 1
        self.sequences = self.sequences or SEQUENCE in case.label or case.is_batch
        for single in case.singles():
            given = single.plain
            for alpha in alpha_vectors(given):
                self.alphas.update(alpha)
                self.sizes.add(len(alpha))
            if (n := total_count(given)) is not None:
                self.totals.add(n)

    def extent(self) -> Extent:
        swept = sorted({LOWEST, HIGHEST, *(a for a in self.alphas if LOWEST < a < HIGHEST)})
        return Extent(
            self.cases,
            min(self.alphas),
            max(self.alphas),
            max(high / low - 1 for low, high in pairwise(swept)),
            max(self.totals, default=None),
            _unbroken(self.totals, 1) if self.totals else None,
            max(self.sizes),
            _unbroken(self.sizes, 2),
            self.sequences,
        )


def _unbroken(numbers: set[int], first: int) -> int:
    """The last of the consecutive numbers from `first` on that are all in the set."""
    return next(number for number in count(first) if number not in numbers) - 1


def coverage(cases: Iterable[Case], settings: Settings) -> Coverage:
    """The coverage of the cases that were put to operations with one true answer."""
    seen: defaultdict[str, _Seen] = defaultdict(_Seen)
    for case in cases:
        seen[case.operation].add(case)
    extents = {name: each.extent() for name, each in seen.items() if each.alphas}
    return Coverage(extents, [name for name in REGIMES if name not in settings.regimes])
