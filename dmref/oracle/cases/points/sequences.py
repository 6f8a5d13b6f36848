"""Calls that are nearly the same as the one before, which find a stale cache or buffer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.points.effort import Draft, Effort

SIZES = (2, 3, 5, 12, 40)
SCALES = (1.0, 30.0, 1e-11, 1e7)
PERTURBATIONS = (2.0**-25, 2.0**-21, 2.0**-18, 2.0**-14, 2.0**-8)  # the first is lost in a float32
ON_SIMPLEX = ("weights", "p")


def starts(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """The points that are varied. Their alphas are short numbers, as a rounded key would be."""
    shapes = [(size, scale) for size in SIZES for scale in SCALES]
    if not effort.is_fine:
        shapes = [
            (size, scale) for size, scale in shapes if size == 3 or (scale == 1 and size != 5)
        ]
    for size, scale in shapes if effort.thinning == 1 else [(3, 1.0)]:
        size = effort.size(min(size, effort.usual_categories))
        alpha = [scale * random.between(2, 40) / 8 for _ in range(size)]
        n = min(random.between(20, 60), effort.usual_n)
        yield Draft(random.split(n, size), alpha)


def sequence(start: Arguments, random: RandomInputs) -> Iterator[Arguments]:
    """The call twice, and then each change to one argument, with the first call after it."""
    yield start
    yield start
    for name, value in start.items():
        for changed in _changes(name, value, random):
            if changed != value:
                yield {**start, name: changed}
                yield start


def repeats(cases: list[Case], effort: Effort) -> list[Case]:
    """Calls from ever further back, which a cache of any size may have dropped or overwritten."""
    distances = sorted({3**power // 2**power for power in range(7, 30)})
    earlier = [cases[-distance] for distance in distances if distance <= len(cases)]
    return [
        replace(case, label=f"{case.label}-again", bug="a cache that mishandles an old entry")
        for case in effort.thinned(earlier)
    ]


def _changes(name: str, value: Any, random: RandomInputs) -> Iterator[Any]:
    if isinstance(value, int):
        yield from (value + 1, value - 1, 2 * value + 3, value // 2)
    elif isinstance(value, float):
        yield from (value * (1 + change) for change in (*PERTURBATIONS, -0.5))
    elif isinstance(value[0], list):
        yield value[::-1]
        yield from ([*value[:-1], last] for last in _changes(name, value[-1], random))
    else:
        yield from _vector_changes(name, value, random)


def _vector_changes(name: str, vector: list[Any], random: RandomInputs) -> Iterator[list[Any]]:
    yield vector[::-1]
    if name in ON_SIMPLEX or len(vector) < 2:
        return
    is_whole = isinstance(vector[0], int)
    # The same total; and then a change in the first, a middle and the last entry alone.
    moved = vector[-1] // 2 if is_whole else vector[-1] / 2
    yield [*vector[:-2], vector[-2] + moved, vector[-1] - moved]
    for place in sorted({0, len(vector) // 2, len(vector) - 1}):
        changed = 2 * vector[place] + 1 if is_whole else 2 * vector[place]
        yield [*vector[:place], changed, *vector[place + 1 :]]
    yield [2 * entry for entry in vector]
    if is_whole:
        return
    for change in PERTURBATIONS:
        yield [entry * (1 + random.choice([change, -change / 2])) for entry in vector]
