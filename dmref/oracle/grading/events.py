"""Events whose exact chances test a sampler. They depend on alpha and n, and never on the draws."""

import math
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from dmref.arithmetic import Real, total
from dmref.distributions import BetaBinomial, DirichletMultinomial

Row = tuple[int, ...]

LISTED_SUPPORT = 100
LEVELS = [Fraction(level, 1_000) for level in (1, 20, 200, 500, 800, 980, 999)]


class Event(NamedTuple):
    description: str
    chance: Real
    values: Container[Hashable]  # those of the statistic that make it happen


class Statistic(NamedTuple):
    observe: Callable[[Sequence[Row]], Counter[Hashable]]  # a tally of independent trials
    events: list[Event]


@lru_cache(maxsize=64)
def statistics(alpha: tuple[float, ...], n: int) -> list[Statistic]:
    distribution, last = DirichletMultinomial(alpha, n), len(alpha) - 1
    groups = [(k,) for k in sorted({0, 1, last})] + [(0, 1), (0, last)] * (last > 1)
    return [
        _spread(distribution),
        *(_sum_of(distribution, group) for group in groups),
        *_whole_vectors(distribution),
        _neighbours(distribution),
    ]


def _spread(distribution: DirichletMultinomial) -> Statistic:
    """At a tiny alpha nearly every draw is in one category, unless the shares underflow."""
    n, categories = distribution.n, range(len(distribution.alpha))
    chance = 1 - total(distribution.pmf({k: n}) for k in categories) if n else Real(0)
    event = Event("more than one category is used", chance, {True})
    return Statistic(lambda rows: Counter(max(row) < n for row in rows), [event])


def _sum_of(distribution: DirichletMultinomial, group: Row) -> Statistic:
    """The total of some categories is beta-binomial. Pairs of them show the correlations."""
    weight = sum(distribution.alpha[k] for k in group)
    marginal = BetaBinomial(distribution.n, weight, distribution.concentration - weight)
    name = " + ".join(f"x[{k}]" for k in group)
    cuts = sorted({0, max(distribution.n - 1, 0), *map(marginal.ppf, LEVELS)})
    events = [Event(f"{name} <= {cut}", marginal.cdf(cut), range(cut + 1)) for cut in cuts]
    return Statistic(
        lambda rows: Counter(
            map(sum, zip(*([row[k] for row in rows] for k in group), strict=True))
        ),
        events,
    )


def _whole_vectors(distribution: DirichletMultinomial) -> Iterator[Statistic]:
    if math.comb(distribution.n + len(distribution.alpha) - 1, distribution.n) <= LISTED_SUPPORT:
        events = [Event(f"x = {list(x)}", distribution.pmf(x), {x}) for x in distribution.support()]
        yield Statistic(Counter, events)


def _neighbours(distribution: DirichletMultinomial) -> Statistic:
    """Draws that share their shares have the right chances one by one, but not in pairs."""
    first = distribution.marginal(0)
    cut = first.median()
    below = first.cdf(cut)
    description = f"just one of two successive draws has x[0] <= {cut}"

    def observe(rows: Sequence[Row]) -> Counter[Hashable]:
        pairs = zip(rows[::2], rows[1::2], strict=False)
        return Counter((a[0] <= cut) != (b[0] <= cut) for a, b in pairs)

    return Statistic(observe, [Event(description, 2 * below * first.sf(cut), {True})])
