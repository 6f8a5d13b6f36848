"""Events of one draw, which test its distribution."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from dmref.arithmetic import rational_total
from dmref.oracle.grading.samplers.chances import Chance, exactly
from dmref.oracle.grading.samplers.evidence import Evidence
from dmref.oracle.grading.samplers.laws import CENTRE, COARSE, FINE, CountLaw, Law, Row

MANY_CELLS = 20_000  # from here on, the draws are enough for finer cuts and more groups
MANY_DRAWS = 1_000
LISTED_SUPPORT = 100
FEW_ALPHAS = 8  # the chances of each distinct alpha take time


class Draws:
    """A sample, and the law that it should obey in the categories that are tested."""

    def __init__(self, rows: list[Row], law: Law, tested: Sequence[int]) -> None:
        self.rows, self.law, self.tested = rows, law, tested
        self.columns = list(zip(*rows, strict=True))
        self.fine = len(rows) * len(self.columns) >= MANY_CELLS
        self._by_alpha: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for k in tested:
            self._by_alpha[law.alpha.ratio(k)].append(k)
        self.grid = COARSE if len(self._by_alpha) <= FEW_ALPHAS else CENTRE
        if self.fine and len(rows) >= len(self.columns):
            self.grid = FINE

    def chances(self, a: Fraction) -> dict[float, Chance]:
        """The cdf at each cut, for a group of this weight."""
        return {cut: self.law.cdf(a, cut) for cut in self.law.cuts(a, self.grid)}

    @cached_property
    def alike(self) -> list[tuple[list[int], dict[float, Chance]]]:
        """The tested categories that share an alpha, with their chances."""
        return [(group, self.chances(Fraction(*a))) for a, group in self._by_alpha.items()]


def events(draws: Draws) -> Iterator[Evidence]:
    yield from _single_categories(draws)
    yield from _groups(draws)
    if draws.fine:
        yield from _vertices(draws)
    if isinstance(draws.law, CountLaw):
        yield from _whole_vectors(draws, draws.law)
        yield from _parity(draws, draws.law)


def _single_categories(draws: Draws) -> Iterator[Evidence]:
    """Evidence from each category alone, and from those of one alpha pooled.

    Pooling is sound, since a draw's categories are negatively associated (Joag-Dev and Proschan
    1983).
    """
    symbol, size = draws.law.symbol, len(draws.rows)
    for categories, chances in draws.alike:
        columns = [sorted(draws.columns[k]) for k in categories]
        for k, column in zip(categories, columns, strict=True):
            yield from _at_cuts(f"{symbol}[{k}]", column, chances)
        if len(categories) == 1:
            continue
        for cut, chance in chances.items():
            seen = sum(bisect_right(column, cut) for column in columns)
            alike = f"for the k with the alpha of {symbol}[{categories[0]}]"
            event = f"{symbol}[k] <= {_shown(cut)}, {alike},"
            yield Evidence(event, seen, size * len(categories), chance)


def _at_cuts(
    name: str, ordered: Sequence[float], chances: dict[float, Chance]
) -> Iterator[Evidence]:
    """Evidence from below each cut, and from between cuts, where a wrong spread shows more."""
    size, seen = len(ordered), {cut: bisect_right(ordered, cut) for cut in chances}
    for cut, chance in chances.items():
        yield Evidence(f"{name} <= {_shown(cut)}", seen[cut], size, chance)
    if size < MANY_DRAWS:
        return
    for lower, upper in combinations(chances, 2):
        low = chances[upper].low - chances[lower].high
        high = chances[upper].high - chances[lower].low
        event = f"{_shown(lower)} < {name} <= {_shown(upper)}"
        yield Evidence(event, seen[upper] - seen[lower], size, Chance(low, high).widened(2**-52))


def _groups(draws: Draws) -> Iterator[Evidence]:
    """Evidence from totals of categories, which show correlations and add up small errors."""
    tested, symbol = list(draws.tested), draws.law.symbol
    groups = [tested[len(tested) // 2 :]]
    if draws.fine:
        groups += [
            tested[:2],
            [tested[0], tested[-1]],
            tested[::2],
            tested[-len(tested) // 16 :],
        ]
        groups += [categories for categories, _ in draws.alike[:FEW_ALPHAS]]
    for group in dict.fromkeys(map(tuple, groups)):
        if 1 < len(set(group)) < len(draws.columns):
            totals = sorted(map(sum, zip(*(draws.columns[k] for k in group), strict=True)))
            terms = [f"{symbol}[{k}]" for k in group]
            name = " + ".join(terms if len(terms) < 5 else [*terms[:2], "...", terms[-1]])
            weight = rational_total([draws.law.alpha[k] for k in group])
            yield from _at_cuts(name, totals, draws.chances(weight))


def _vertices(draws: Draws) -> Iterator[Evidence]:
    """Evidence from draws with no dominant category, which are rare at a tiny alpha."""
    law, cut = draws.law, draws.law.highest_cut
    if law.alpha.total < 1 and cut >= 0:
        cdfs = [(law.cdf(a, cut), times) for a, times in Counter(law.alpha).items()]
        low = 1 - math.fsum(times * (1 - cdf.low) for cdf, times in cdfs)
        high = 1 - math.fsum(times * (1 - cdf.high) for cdf, times in cdfs)
        seen = sum(max(row) <= cut for row in draws.rows)
        event = f"every {law.symbol}[k] <= {_shown(cut)}"
        yield Evidence(event, seen, len(draws.rows), Chance(low, high).widened(2**-50))


def _whole_vectors(draws: Draws, law: CountLaw) -> Iterator[Evidence]:
    categories = len(law.alpha)
    if categories < LISTED_SUPPORT and math.comb(law.n + categories - 1, law.n) <= LISTED_SUPPORT:
        seen = Counter(draws.rows)
        for x in law.distribution.support():
            p = law.row_chance(x)
            chance = exactly(p).widened(law.roundoff + 2 * law.n * law.tolerance * p)
            yield Evidence(f"x = {list(x)}", seen[x], len(draws.rows), chance)


def _parity(draws: Draws, law: CountLaw) -> Iterator[Evidence]:
    """Evidence from even counts, since a large count is even after rounding to a narrow format.

    A count whose weights are at least 1 has a log-concave pmf, which is under the reciprocal of
    its standard deviation. Its even and odd values then have the same chance to within that.
    """
    if law.n < 1_000 or law.n * law.tolerance**1.5 > 1:  # past this, rounding may show
        return
    a, total = law.alpha[0], law.alpha.total
    if min(a, total - a) >= 1:
        error = 1 / math.sqrt(law.distribution.marginal(0).var())
        seen = sum(count % 2 == 0 for count in draws.columns[0])
        yield Evidence("x[0] is even", seen, len(draws.rows), exactly(0.5).widened(error))


def _shown(cut: float) -> str:
    return str(cut) if isinstance(cut, int) else f"{cut:.6g}"
