"""A vector of exact parameters that costs little to build, even with a million entries."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, overload

from dmref.arithmetic.inputs import as_list, exact
from dmref.errors import InvalidValueError, quote

SHOWN_ENTRIES = 12


class Vector(Sequence[Fraction]):
    """Fractions that are at least 0 and not all 0, with their `total`. It equals their tuple.

    A float or int is already exact, so it is kept as it came until it is asked for.

    >>> alpha = Vector([1, 0.5, "1/3"])
    >>> alpha[1], alpha.total
    (Fraction(1, 2), Fraction(11, 6))
    """

    __slots__ = ("_entries", "_total")
    _entries: tuple[Any, ...]
    _total: Fraction

    def __init__(self, values: Iterable[object], name: str = "alpha") -> None:
        if isinstance(values, Vector):
            self._entries, self._total = values._entries, values._total
            return
        entries = given = as_list(values, name)
        total = _float_total(entries) if set(map(type, entries)) == {float} else None
        if total is None:
            entries = [v if type(v) is int else exact(v, f"each of {name}") for v in entries]
            total = rational_total(entries)
            if entries and min(entries) < 0:
                culprit = quote(given[entries.index(min(entries))])
                raise InvalidValueError(f"each of {name} must be at least 0, not {culprit}")
        if not total:
            raise InvalidValueError(f"{name} needs an entry above 0, but is {quote(given)}")
        self._entries, self._total = tuple(entries), total

    @property
    def total(self) -> Fraction:
        return self._total

    @property
    def proportions(self) -> Sequence[Fraction]:
        """The entries, up to a common factor."""
        return self

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Fraction: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Fraction, ...]: ...
    def __getitem__(self, index: int | slice) -> Fraction | tuple[Fraction, ...]:
        if isinstance(index, slice):
            return tuple(map(Fraction, self._entries[index]))
        entry = self._entries[index]
        return entry if type(entry) is Fraction else Fraction(*entry.as_integer_ratio())

    def ratio(self, index: int) -> tuple[int, int]:
        """An entry's numerator and denominator, without the cost of making a Fraction."""
        ratio: tuple[int, int] = self._entries[index].as_integer_ratio()
        return ratio

    def __iter__(self) -> Iterator[Fraction]:
        return map(Fraction, self._entries)

    def __eq__(self, other: object) -> bool:
        return self._entries == (other._entries if isinstance(other, Vector) else other)

    def __hash__(self) -> int:
        return hash(self._entries)

    def __repr__(self) -> str:
        shown = [show(value) for value in self[:SHOWN_ENTRIES]]
        if len(self) > SHOWN_ENTRIES:
            shown.append(f"... {len(self):,} in all")
        return f"[{', '.join(shown)}]"


class NormalisedVector(Vector):
    """Fractions divided by their sum, when they are first read.

    Reducing a long fraction takes quadratic time, which a chain of updates need not pay each time.
    """

    def __init__(self, proportions: Sequence[Fraction]) -> None:
        self._proportions, self._total = proportions, Fraction(1)

    @property
    def proportions(self) -> Sequence[Fraction]:
        return self._proportions

    @cached_property
    def _entries(self) -> tuple[Fraction, ...]:  # type: ignore[override]
        whole = rational_total(self._proportions)
        return tuple(part / whole for part in self._proportions)

    def __len__(self) -> int:
        return len(self._proportions)


def _float_total(values: list[float]) -> Fraction | None:
    """The exact sum of floats, or None if one is negative, or it or the sum is not finite.

    fsum rounds the exact sum once. Taking each result away leaves an exact remainder that is
    at least 2^52 times smaller. Each remainder is a multiple of the least value's last place, so
    one that rounds to less than the least value, or to 0, has not been rounded.
    """
    least, parts = min(values), list[float]()
    if not least >= 0:
        return None
    with suppress(OverflowError, ValueError):
        while math.isfinite(part := math.fsum(values + parts)):
            parts.append(-part)
            if abs(part) < least or not part:
                return rational_total([-part for part in parts])
    return None


def rational_total(values: Iterable[Fraction | int | float]) -> Fraction:
    """The exact sum, reduced once and not after every term."""
    numerators: dict[int, int] = {}
    for value in values:
        numerator, denominator = value.as_integer_ratio()
        numerators[denominator] = numerators.get(denominator, 0) + numerator
    common = math.lcm(*numerators)
    return Fraction(sum([p * (common // q) for q, p in numerators.items()]), common)


def show(value: Fraction | int) -> str:
    """A short literal that gives the value back exactly, if there is one."""
    if value.denominator == 1 and abs(value.numerator) < 10**21:
        return str(value)
    with suppress(OverflowError):
        if float(value) == value:
            return repr(float(value))
    bits = value.numerator.bit_length() + value.denominator.bit_length()
    return f"'{value}'" if bits < 400 else f"<a number of {bits:,} bits>"
