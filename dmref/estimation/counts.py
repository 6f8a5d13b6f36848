"""`Counts`: a table of count data, in the one sparse form that every estimator takes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dmref.arithmetic import as_list, natural
from dmref.distributions.count_vectors import dense, observed_counts, one_each
from dmref.errors import InvalidValueError


@dataclass(frozen=True, repr=False)
class Counts:
    """Samples by categories. Each row maps a category, from 0, to its count, which is above 0.

    Row i was seen `frequencies[i]` times. The constructor trusts its arguments; `as_counts`
    checks them.
    """

    rows: tuple[Mapping[int, int], ...]
    categories: int
    frequencies: tuple[int, ...]
    sample_names: tuple[str, ...] | None = None
    category_names: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Counts: {len(self):,} samples x {self.categories:,} categories>"

    @cached_property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(row.values()) for row in self.rows)

    def dense(self) -> list[tuple[int, ...]]:
        return [dense(row, self.categories) for row in self.rows]


def as_counts(
    rows: Any, frequencies: Iterable[int] | None = None, categories: int | None = None
) -> Counts:
    """Checked `Counts` from rows that are sequences, or mappings from category to count."""
    if isinstance(rows, Counts) and frequencies is None and categories is None:
        return rows
    given = list(rows.rows) if isinstance(rows, Counts) else as_list(rows, "rows")
    if not given:
        raise InvalidValueError("there are no rows")
    if categories is None:
        categories = rows.categories if isinstance(rows, Counts) else _width(given)
    sparse = tuple(observed_counts(row, categories, f"row {i}") for i, row in enumerate(given))
    times = (
        [1] * len(given)
        if frequencies is None
        else one_each(frequencies, len(given), "frequencies")
    )
    return Counts(sparse, categories, tuple(natural(f, "a frequency") for f in times))


def _width(rows: list[Any]) -> int:
    for row in rows:
        if not isinstance(row, Mapping):
            return len(as_list(row, "a row"))
    return 1 + max((natural(k, "a category") for row in rows for k in row), default=0)
