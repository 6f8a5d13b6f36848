"""Sweeps that find a fault in a narrow band, such as the gap where two series change over.

A sweep multiplies a whole vector by the same small factor at each step. So each entry, and
the total too, passes through every band, whatever the seed.
"""

import math
from collections.abc import Iterator

from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.points.effort import Draft, Effort

LOWEST, HIGHEST = 0.01, 10_000.0
MANY = 40  # draws
SPREAD = 1.8  # the entries of a vector are within this factor of each other


def few_draws(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Each alpha and their total in every band, with small counts and a count of 0."""
    factors = _factors(random, effort.size(4))
    for scale in _grid(random, effort, LOWEST / math.fsum(factors)):
        alpha = [scale * factor for factor in factors]
        x = [_count_out_of_band(a, effort) + random.below(5) for a in alpha]
        if len(x) > 3 and scale < 20:  # among large counts, a 0 would make the answer large
            x[2] = 0
        yield Draft(_limited(x, effort), alpha, central=True)


def many_draws(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Some alpha in every band, with a count too large for a term-by-term product.

    The categories share the grid: category k takes the points whose index is k, modulo K.
    """
    if not effort.every_count or min(effort.usual_n, effort.band_n) < 2 * MANY:
        return
    grid, size = _grid(random, effort, LOWEST, HIGHEST * SPREAD), effort.size(4)
    apart = size * math.ceil(0.08 / (effort.band * effort.thinning * size))
    for start in range(0, len(grid) - size, size):
        alpha = [grid[max(start + k - k * apart, 0)] for k in range(size)]
        count = random.total(MANY, 1_500)
        x = [max(count + random.below(9), _count_out_of_band(a, effort)) for a in alpha]
        yield Draft(_limited(x, effort), alpha, central=True)


def sums(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Each alpha + count and their total in every band, split at random between the two."""
    if not effort.every_count:
        return
    factors = _factors(random, effort.size(2))
    for scale in _grid(random, effort, 1 / SPREAD):
        share = random.magnitude(2 * effort.band, 0.5)
        share = 1 - share if random.one_in(3) else share
        ends = [scale * factor for factor in factors]
        x = [min(math.ceil(share * end), math.ceil(end) - 1) for end in ends]
        x = _limited(x, effort)
        yield Draft(x, [end - count for end, count in zip(ends, x, strict=True)], central=True)


def _grid(
    random: RandomInputs, effort: Effort, lowest: float, highest: float = HIGHEST
) -> list[float]:
    """Steps a little shorter than a band, from below `lowest` to above `highest`."""
    least = 2 * float(random.domain.dtype.unit_roundoff)
    step = max(0.97 * effort.band * effort.thinning, least)
    grid = [lowest / (1 + step * random.uniform())]
    while grid[-1] < highest:
        grid.append(grid[-1] * (1 + step))
    return grid


def _factors(random: RandomInputs, size: int) -> list[float]:
    """From 1 to SPREAD, and far enough apart that no two entries share a band."""
    width = (SPREAD - 1) / size
    return random.shuffled([1 + width * (k + random.uniform() / 2) for k in range(size)])


def _count_out_of_band(alpha: float, effort: Effort) -> int:
    """A count that takes alpha + count out of alpha's band, or else a fault in both cancels."""
    return math.ceil(1.2 * effort.band * alpha)


def _limited(x: list[int], effort: Effort) -> list[int]:
    """Counts in about the same proportions, whose total is within the limit."""
    limit = min(effort.usual_n, effort.band_n)
    if (n := sum(x)) <= limit:
        return x
    room = max(limit - len(x), 0)
    return [min(count, 1 + count * room // n) for count in x]
