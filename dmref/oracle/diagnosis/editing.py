"""Cases made from other cases, by the names and shapes of their arguments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.oracle.cases.arguments import Arguments, flattened, in_format, on_simplex
from dmref.oracle.cases.case import Case

FIXED = ("size", "seed", "components")  # these say how to answer, and are left as they are
SUM_TO_ONE = ("weights", "p", "shares")
PER_COMPONENT = ("weights", "concentrations", "rhos")
AXES = ("batch", "rows", "components", "categories")

Place = tuple[str, int]  # an argument's name, and a position among its flattened numbers


def edited(case: Case, changes: Arguments, dtype: BinaryFormat) -> Case:
    """The case with some arguments replaced. They are rounded, and shares are made to sum to 1."""
    exact = {
        name: _shares(value, dtype) if name in SUM_TO_ONE else in_format(value, dtype)
        for name, value in changes.items()
    }
    return replace(case, arguments=case.arguments | exact, source=None, released=False)


def _shares(value: list[Any], dtype: BinaryFormat) -> list[Any]:
    if isinstance(value[0], list):
        return [_shares(row, dtype) for row in value]
    return on_simplex(value, dtype) if sum(value) > 0 else value


def axes_of(case: Case, name: str) -> tuple[str, ...]:
    """What each level of an argument's nested lists runs over."""
    depth, value = 0, case.arguments[name]
    while isinstance(value, list):
        depth, value = depth + 1, value[0]
    batch = ("batch",) if case.is_batch and depth else ()
    if depth - len(batch) == 2:
        return *batch, "rows" if name == "rows" else "components", "categories"
    if depth - len(batch) == 1:
        return *batch, "components" if name in PER_COMPONENT else "categories"
    return batch


def length_along(case: Case, axis: str) -> int:
    """The length of the arguments along an axis, or 0 if none has it."""
    for name, value in case.arguments.items():
        axes = axes_of(case, name)
        if axis in axes:
            for _ in range(axes.index(axis)):
                value = value[0]
            return len(value)
    return 0


def taken(case: Case, axis: str, kept: Sequence[int]) -> Arguments:
    """The arguments that have the axis, with only these positions along it."""

    def take(value: list[Any], depth: int) -> list[Any]:
        return [take(row, depth - 1) for row in value] if depth else [value[i] for i in kept]

    shapes = {name: axes_of(case, name) for name in case.arguments}
    return {
        name: take(case.arguments[name], axes.index(axis))
        for name, axes in shapes.items()
        if axis in axes
    }


def numbers_of(case: Case) -> dict[Place, float]:
    """Every count and parameter."""
    return {
        (name, position): number
        for name, value in case.arguments.items()
        if name not in FIXED
        for position, number in enumerate(flattened(value))
    }


def with_numbers(case: Case, changes: Mapping[Place, float], dtype: BinaryFormat) -> Case:
    arguments = {}
    for name in {name for name, _ in changes}:
        old = case.arguments[name]
        new = (changes.get((name, i), number) for i, number in enumerate(flattened(old)))
        arguments[name] = _refilled(old, new)
    return edited(case, arguments, dtype)


def _refilled(shape: Any, values: Iterator[float]) -> Any:
    return [_refilled(item, values) for item in shape] if isinstance(shape, list) else next(values)


def size_of(case: Case) -> int:
    """How many numbers the arguments hold."""
    return sum(map(_count, case.arguments.values()))


def _count(value: Any) -> int:
    return len(value) * _count(value[0]) if isinstance(value, list) else 1
