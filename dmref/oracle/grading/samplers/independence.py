"""Events of several draws or categories, which test their independence.

Most use an indicator for each draw: whether a category is at or below the cut nearest its median.
Indicators are bytes of 0 or 1, so that whole columns compare as one integer.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from dmref.oracle.grading.samplers.chances import Chance
from dmref.oracle.grading.samplers.events import Draws
from dmref.oracle.grading.samplers.evidence import Evidence

SHORT_LAGS = 64
FEWEST_PAIRS = 50  # fewer trials of an even chance cannot pass the threshold
RARE = 2.0**-31  # even a generator with 31 bits of state repeats a draw no more often than this
UNUSUAL = 0.01
RUNS = 64
MOST_REPEATS, MOST_COMMON = 200, 4  # these limit the time, and can only lower a count


class Indicators(NamedTuple):
    event: str
    values: bytes
    chance: Chance


def indicators_of(draws: Draws, categories: Iterable[int]) -> dict[int, Indicators]:
    found, wanted = {}, set(categories)
    for alike, chances in draws.alike:
        if chances:
            cut = max(chances, key=lambda cut: min(chances[cut].low, 1 - chances[cut].high))
            for k in wanted.intersection(alike):
                values = bytes(map(float(cut).__ge__, draws.columns[k]))
                found[k] = Indicators(
                    f"{draws.law.symbol}[{k}] <= {cut:.15g}", values, chances[cut]
                )
    return found


def between_draws(draws: Draws, size: int) -> Iterator[Evidence]:
    """Evidence of dependence between draws, which come from several calls, `size` from each."""
    yield from _repeated_rows(draws)
    for indicators in indicators_of(draws, (0, len(draws.columns) - 1)).values():
        yield from _repeated_runs(indicators)
        yield from _places(indicators, size)
        # Threads split a call into equal parts, and blocks have a round length.
        parts = {size // count + extra for count in range(1, 17) for extra in (0, 1)}
        blocks = {100, 1_000, *(2**power for power in range(size.bit_length()))}
        yield from at_lags(indicators, {*range(1, SHORT_LAGS + 1), *parts, *blocks} - {0})


def between_categories(draws: Draws) -> Iterator[Evidence]:
    """Evidence from pairs of categories, which are low together no more than independent ones."""
    indicators = indicators_of(draws, draws.tested)
    order, size = sorted(indicators), len(draws.rows)
    bits = {k: int.from_bytes(indicators[k].values) for k in order}
    for j, k in [*pairwise(order), *((order[0], k) for k in order[2:])]:
        chance = Chance(0.0, indicators[j].chance.high * indicators[k].chance.high)
        seen = (bits[j] & bits[k]).bit_count()
        yield Evidence(f"{indicators[j].event} and {indicators[k].event}", seen, size, chance)


def at_lags(indicators: Indicators, lags: Iterable[int]) -> Iterator[Evidence]:
    """Evidence from pairs of draws at each lag, which shows those that share random numbers."""
    low, high = indicators.chance
    chance = Chance(2 * low * (1 - high), min(2 * high * (1 - low), 0.5))
    bits, size = int.from_bytes(indicators.values, "little"), len(indicators.values)
    for lag in sorted(lags):
        # Every other block of `lag` draws is paired with the next, so no draw is in two pairs.
        firsts = ((b"\1" * lag + b"\0" * lag) * (size // (2 * lag) + 1))[: max(size - lag, 0)]
        if (pairs := firsts.count(1)) >= FEWEST_PAIRS:
            seen = ((bits ^ (bits >> 8 * lag)) & int.from_bytes(firsts, "little")).bit_count()
            event = f"just one of two draws that are {lag:,} apart has {indicators.event}"
            yield Evidence(event, seen, pairs, chance)


def _repeated_rows(draws: Draws) -> Iterator[Evidence]:
    """Evidence from repeats. One of N draws of chance at most q recurs with a chance under N q."""
    times, size = Counter(draws.rows), len(draws.rows)
    unusual, chances, common = max(UNUSUAL / size, RARE), {}, 0
    for row in sorted((row for row in times if times[row] > 1), key=times.__getitem__):
        chances[row] = draws.law.row_chance(row)
        if chances[row] > unusual:
            common += 1
        if len(chances) >= MOST_REPEATS or common >= MOST_COMMON:
            break
    for q in RARE, unusual:
        seen = sum(times[row] - 1 for row, chance in chances.items() if chance <= q)
        yield Evidence("a draw repeats an unlikely earlier one", seen, size, Chance(0.0, size * q))


def _repeated_runs(indicators: Indicators) -> Iterator[Evidence]:
    """Evidence from repeated runs of indicators, which finds copies where no one draw is rare."""
    likeliest, values = max(indicators.chance.high, 1 - indicators.chance.low), indicators.values
    if likeliest < 1:
        length = math.ceil(math.log(RARE) / math.log(likeliest))
        starts = range(length, len(values) - length + 1, max(length, len(values) // RUNS))
        seen = sum(values.find(values[at : at + length], 0, at) >= 0 for at in starts)
        event = f"{length} draws in a row repeat earlier ones as to {indicators.event}"
        yield Evidence(event, seen, len(starts), Chance(0.0, len(values) * RARE))


def _places(indicators: Indicators, size: int) -> Iterator[Evidence]:
    """Evidence from the ends of a call, where a bad start, a short block or a drift shows."""
    calls = [
        indicators.values[start : start + size] for start in range(0, len(indicators.values), size)
    ]
    for length in {1, min(size, 32), -(-size // 8)}:
        for end, part in ("first", slice(length)), ("last", slice(-length, None)):
            seen = sum(call[part].count(1) for call in calls)
            event = f"{indicators.event}, among the {end} {length:,} of each call's draws,"
            yield Evidence(event, seen, length * len(calls), indicators.chance)
