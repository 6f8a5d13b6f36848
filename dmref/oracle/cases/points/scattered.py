"""Random points, for faults that need two conditions at once."""

import math
from collections.abc import Iterator

from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.points.effort import Draft, Effort

# Each feature has several ranges, so that everyday values are dense and none is left out.
SCALES = [(1e-2, 1e4), (1e-2, 1e4), (1e-8, 1e10), (1e-8, 1e10), (1e-20, 1e20), (1e-300, 1e300)]
EXTREME = 1e40  # beyond it and its reciprocal, a truth costs ten times as much
SPREADS = [1.1, 3, 3, 10, 100, 1e4, 1e12]
TOTALS = [60, 60, 2_000, 2_000, 10**5, 10**7, 2**53]
SIZES = [3, 3, 3, 5, 5, 5, 8, 16, 40, 300]

# Kinds of real data: the range of K, of the concentration and of n, and whether the shares fall
# off as 1 / rank (Zipf's law).
REAL_DATA = {
    "nucleotides": ((4, 4), (0.5, 5_000), (5, 5_000), False),
    "amino acids": ((20, 20), (0.3, 100), (1, 1_000), False),
    "microbiomes": ((60, 600), (5, 500), (1_000, 200_000), True),
    "documents": ((500, 3_000), (50, 2_000), (30, 2_000), True),
    "cells": ((200, 2_000), (1_000, 50_000), (1_000, 50_000), True),
}


def independent(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """The alphas' scale and spread, n, K and the number of categories used vary separately."""
    for _ in effort.thinned(range(effort.scattered)):
        size = effort.size(random.total(2, min(random.choice(SIZES), effort.usual_categories)))
        scale, spread = random.magnitude(*random.choice(SCALES)), random.choice(SPREADS)
        parts = random.total(1, 12 if size <= 40 else 3)
        if not 1 / EXTREME < scale < EXTREME:
            size, parts = effort.size(min(size, 5)), min(parts, 2)
        alpha = random.magnitudes(size, scale / spread, scale * spread)
        n = random.total(1, min(random.choice(TOTALS), effort.usual_n))
        if random.one_in(2):
            yield Draft(random.near_mean(alpha, n), alpha, True, parts)
        else:
            yield Draft(_anywhere(random, 0 if random.one_in(30) else n, size), alpha, False, parts)


def decades(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """An alpha in every power of ten, or in every third one; and at the extremes, in fewer."""
    top, size = random.domain.top_decade, effort.size(3)
    lows = [float(f"1e{decade}") for decade in range(-top - 1, top + 1, 1 if effort.is_fine else 3)]
    lows = [low for i, low in enumerate(lows) if 1 / EXTREME < low < EXTREME or i % 2 == 0]
    for low in effort.thinned(lows):
        alpha = random.magnitudes(size, low, low * (10 if effort.is_fine else 1_000))
        if random.one_in(3):
            alpha[random.below(size)] = random.magnitude(0.1, 100)
        yield Draft(random.split(random.total(2, min(effort.usual_n, 15)), size), alpha)


def realistic(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    repeats = max(effort.scattered // 300, 1)
    for sizes, concentrations, totals, zipf in effort.thinned([*REAL_DATA.values()] * repeats):
        size = effort.size(min(random.total(*sizes), effort.powers_up_to))
        shares = random.magnitudes(size, 0.3, 3)
        if zipf:
            shares = random.shuffled([share / rank for rank, share in enumerate(shares, 1)])
        unit = random.magnitude(*concentrations) / math.fsum(shares)
        alpha = [unit * share for share in shares]
        n = min(random.total(*totals), effort.usual_n)
        yield Draft(random.near_mean(alpha, n), alpha, central=True)


def _anywhere(random: RandomInputs, n: int, size: int) -> list[int]:
    """Counts that owe nothing to alpha, in all the categories or in only some."""
    used = size if random.one_in(2) else random.total(1, size)
    return random.shuffled([*random.split(n, used), *[0] * (size - used)])
