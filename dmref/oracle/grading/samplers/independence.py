"""Events of several draws or categories, which test their independence.

Most use a flag for each draw, which says whether a category is at most its most balanced cut.
Flags are bytes of 0 or 1, so that whole columns compare as one integer.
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


class Flags(NamedTuple):
    event: str
    values: bytes
    chance: Chance


def flags_of(draws: Draws, categories: Iterable[int]) -> dict[int, Flags]:
    found, wanted = {}, set(categories)
    for alike, chances in draws.alike:
        if chances:
            cut = max(chances, key=lambda cut: min(chances[cut].low, 1 - chances[cut].high))
            for k in wanted.intersection(alike):
                values = bytes(map(float(cut).__ge__, draws.columns[k]))
                found[k] = Flags(f"{draws.law.symbol}[{k}] <= {cut:.15g}", values, chances[cut])
    return found


def between_draws(draws: Draws, size: int) -> Iterator[Evidence]:
    """The draws are those of several calls in turn, `size` from each."""
    yield from _repeated_rows(draws)
    for flags in flags_of(draws, (0, len(draws.columns) - 1)).values():
        yield from _repeated_runs(flags)
        yield from _places(flags, size)
        # Threads split a call into equal parts, and blocks have a round length.
        parts = {size // count + extra for count in range(1, 17) for extra in (0, 1)}
        blocks = {100, 1_000, *(2**power for power in range(size.bit_length()))}
        yield from at_lags(flags, {*range(1, SHORT_LAGS + 1), *parts, *blocks} - {0})


def between_categories(draws: Draws) -> Iterator[Evidence]:
    """More of one category leaves less for another, so two are low together at most by chance."""
    flags = flags_of(draws, draws.watched)
    order, size = sorted(flags), len(draws.rows)
    bits = {k: int.from_bytes(flags[k].values) for k in order}
    for j, k in [*pairwise(order), *((order[0], k) for k in order[2:])]:
        chance = Chance(0.0, flags[j].chance.high * flags[k].chance.high)
        seen = (bits[j] & bits[k]).bit_count()
        yield Evidence(f"{flags[j].event} and {flags[k].event}", seen, size, chance)


def at_lags(flags: Flags, lags: Iterable[int]) -> Iterator[Evidence]:
    """Draws that share their random numbers have the right chances one by one, but not in pairs."""
    low, high = flags.chance
    chance = Chance(2 * low * (1 - high), min(2 * high * (1 - low), 0.5))
    bits, size = int.from_bytes(flags.values, "little"), len(flags.values)
    for lag in sorted(lags):
        # Every other block of `lag` draws is paired with the next, so no draw is in two pairs.
        firsts = ((b"\1" * lag + b"\0" * lag) * (size // (2 * lag) + 1))[: max(size - lag, 0)]
        if (pairs := firsts.count(1)) >= FEWEST_PAIRS:
            seen = ((bits ^ bits >> 8 * lag) & int.from_bytes(firsts, "little")).bit_count()
            event = f"just one of two draws that are {lag:,} apart has {flags.event}"
            yield Evidence(event, seen, pairs, chance)


def _repeated_rows(draws: Draws) -> Iterator[Evidence]:
    """A draw repeats one of under N draws, each of chance at most q, with a chance under N q."""
    times, size = Counter(draws.rows), len(draws.rows)
    unusual, chances, common = max(UNUSUAL / size, RARE), {}, 0
    for row in sorted((row for row in times if times[row] > 1), key=times.__getitem__):
        chances[row] = draws.law.row_chance(row)
        common += chances[row] > unusual
        if len(chances) >= MOST_REPEATS or common >= MOST_COMMON:
            break
    for q in RARE, unusual:
        seen = sum(times[row] - 1 for row, chance in chances.items() if chance <= q)
        yield Evidence("a draw repeats an unlikely earlier one", seen, size, Chance(0.0, size * q))


def _repeated_runs(flags: Flags) -> Iterator[Evidence]:
    """The same for runs of flags, which finds copies at any distance where no one draw is rare."""
    likeliest, values = max(flags.chance.high, 1 - flags.chance.low), flags.values
    if likeliest < 1:
        length = math.ceil(math.log(RARE) / math.log(likeliest))
        starts = range(length, len(values) - length + 1, max(length, len(values) // RUNS))
        seen = sum(values.find(values[at : at + length], 0, at) >= 0 for at in starts)
        event = f"{length} draws in a row repeat earlier ones as to {flags.event}"
        yield Evidence(event, seen, len(starts), Chance(0.0, len(values) * RARE))


def _places(flags: Flags, size: int) -> Iterator[Evidence]:
    """A generator that starts badly, a last block that is short, or state that drifts."""
    calls = [flags.values[start : start + size] for start in range(0, len(flags.values), size)]
    for length in {1, min(size, 32), -(-size // 8)}:
        for end, part in ("first", slice(length)), ("last", slice(-length, None)):
            seen = sum(call[part].count(1) for call in calls)
            event = f"{flags.event}, among the {end} {length:,} of each call's draws,"
            yield Evidence(event, seen, length * len(calls), flags.chance)
