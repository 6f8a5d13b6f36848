"""Where an implementation can be trusted: a box in alpha, n and K inside which no case failed.

Of the boxes whose sides are powers of ten, it is the one that holds the most passing cases.
A box limits the sum A of the alphas and not the largest, since rounding errors grow with the sum.
Every box starts at n = 1 and K = 2, since many libraries refuse n = 0 or K = 1 and nothing else.
"""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from dmref.oracle.cases.arguments import alpha_vectors, flattened
from dmref.oracle.cases.case import BATCH, Case
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.grading.grades import Grade
from dmref.oracle.reports.results import Results

# Exponents of ten, (s, l, t, c), for each alpha >= 10^-s, A <= 10^l, n <= 10^t and K <= 10^c.
Box = tuple[int, ...]
EVERYTHING: Box = (400, 400, 400, 400)
EVERYDAY: Box = (1, 2, 2, 1)  # a box that does not hold this one is of no use
# Errors grow by degrees between the cases, so a box stays this factor away from a failure.
MARGIN = 3
ON_REQUEST = [name for name, regime in REGIMES.items() if not regime.default]


class Size(NamedTuple):
    """Of a case. A fitter is given no alpha, and the Dirichlet distribution has no n."""

    min_alpha: float | None
    max_concentration: float | None
    max_n: int | None
    max_categories: int

    def box(self, margin: int = 1) -> Box:
        """The least box that holds it, or that comes within the margin of it."""
        sides = (1 / (self.min_alpha or 1), self.max_concentration or 1, self.max_n or 1)
        sides_and_k = [*(side / margin for side in sides), self.max_categories]
        return tuple(max(math.ceil(math.log10(side)), 0) for side in sides_and_k)


def regions(report: Results) -> dict[str, Any]:
    """A region or None for each operation with its batches, and one for all that have a region."""
    passes: defaultdict[str, list[Size]] = defaultdict(list)
    failures: defaultdict[str, list[Size]] = defaultdict(list)
    for outcome in chain(report.outcomes, (finding.smallest for finding in report.findings)):
        if outcome.grade is not Grade.ILL_CONDITIONED and (size := _size(outcome.case)):
            group = failures if outcome.grade.falls_short_of(report.settings.require) else passes
            group[outcome.case.operation.removesuffix(BATCH)].append(size)
    each = {name: region(sizes, failures[name]) for name, sizes in passes.items()}
    sound = [name for name in each if each[name]]
    together = region(
        [size for name in sound for size in passes[name]],
        [size for name in sound for size in failures[name]],
    )
    return {"operations": each, "together": together}


def _size(case: Case) -> Size | None:
    """None for a case that is outside every box."""
    alphas, n = case.alphas, None if case.operation.startswith("dirichlet") else case.n
    has_zero = 0 in alphas or 0 in flattened(case.arguments.get("p", []))
    if n == 0 or case.categories == 1 or has_zero or case.regime in ON_REQUEST:
        return None
    vectors = (alpha for single in case.singles() for alpha in alpha_vectors(single.plain))
    concentration = max(map(math.fsum, vectors), default=None)
    return Size(min(alphas, default=None), concentration, n, case.categories)


def region(passes: list[Size], failures: list[Size]) -> dict[str, Any] | None:
    """How far the passing cases of the best box reach, and how many they are.

    >>> region([Size(0.5, 2.0, 7, 3), Size(1.0, 9e8, 9, 2)], [Size(1.0, 1e7, 1, 2)])
    {'min_alpha': 0.5, 'max_concentration': 2.0, 'max_n': 7, 'max_categories': 3, 'cases': 1}
    """
    boxes = [size.box() for size in passes]
    counts = Counter(boxes)

    def held(box: Box) -> int:
        return sum(count for inner, count in counts.items() if _holds(box, inner))

    best = max(_largest_boxes({size.box(MARGIN) for size in failures}), key=held, default=None)
    if best is None or not held(best):
        return None
    inside = [size for size, box in zip(passes, boxes, strict=True) if _holds(best, box)]
    columns = zip(Size._fields, (min, max, max, max), zip(*inside, strict=True), strict=True)
    reach = {name: extreme(filter(None, column), default=None) for name, extreme, column in columns}
    return reach | {"cases": len(inside)}


def _largest_boxes(failures: Iterable[Box]) -> list[Box]:
    """Those that hold the everyday box and no failure, and that cannot grow."""
    boxes = {EVERYTHING}
    for failure in sorted(failures):
        if struck := {box for box in boxes if _holds(box, failure)}:
            cut = {
                (*b[:i], side - 1, *b[i + 1 :]) for b in struck for i, side in enumerate(failure)
            }
            left = (boxes - struck) | {box for box in cut if _holds(box, EVERYDAY)}
            boxes = {box for box in left if not any(_holds(other, box) for other in left - {box})}
    return sorted(boxes)


def _holds(outer: Box, inner: Box) -> bool:
    return all(map(operator.ge, outer, inner))
