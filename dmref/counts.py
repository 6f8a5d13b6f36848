"""`Counts`: a table of count data, in the one sparse form that every estimator takes."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from numbers import Number
from typing import Any

from dmref.arithmetic import as_list, natural
from dmref.distributions.count_vectors import dense, observed_counts, one_each
from dmref.errors import InvalidTypeError, InvalidValueError, listing, quote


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

    def ordered_like(
        self, names: Sequence[str] | None, drop_new_categories: bool = False
    ) -> Counts:
        """The same table with these categories, such as a model's. An absent one counts as 0.

        Where either side has no names, or only numbered ones such as x1, positions are kept.
        """
        own = self.category_names
        if not own or not names or own == tuple(names):
            return self
        places = {name: k for k, name in enumerate(names)}
        if places.keys().isdisjoint(own):
            if _are_placeholders(own) or _are_placeholders(names):
                return self
            raise InvalidValueError(
                f"the categories {quote(own)} have no name in common with those of the model or "
                f"the other data, {quote(names)}; give both the same names"
            )
        for listed in (own, names):
            name, times = Counter(listed).most_common(1)[0]
            if times > 1:
                raise InvalidValueError(f"categories match by name, but two are named {name!r}")
        new_places = {k: places[name] for k, name in enumerate(own) if name in places}
        new = set() if drop_new_categories else set().union(*self.rows) - new_places.keys()
        if new:
            absent = places.keys() - set(own)
            raise InvalidValueError(_new_categories_message([own[k] for k in sorted(new)], absent))
        rows = tuple(
            {new_places[k]: n for k, n in row.items() if k in new_places} for row in self.rows
        )
        return replace(self, rows=rows, categories=len(names), category_names=tuple(names))

    def transposed(self) -> Counts:
        """The same table with its categories as the samples."""
        if set(self.frequencies) - {1}:
            raise InvalidValueError("rows that have frequencies cannot become categories")
        columns: list[dict[int, int]] = [{} for _ in range(self.categories)]
        for i, row in enumerate(self.rows):
            for k, count in row.items():
                columns[k][i] = count
        once = (1,) * self.categories
        return Counts(tuple(columns), len(self), once, self.category_names, self.sample_names)


def _new_categories_message(new: list[str], absent: set[str]) -> str:
    """The refusal. It points out a name that is only respelled, as R turns g__A;b into g__A.b."""
    message = f"the model or the other data lack {listing(new)}"
    spellings = {_letters_only(name): name for name in sorted(absent)}
    for name in new:
        if other := spellings.get(_letters_only(name)):
            message += f" (if {name!r} is their {other!r}, spell the two alike)"
            break
    return f"{message}; pass --drop-new-categories to leave out what is new"


def _letters_only(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name)).casefold()


def _are_placeholders(names: Sequence[str]) -> bool:
    """Whether names only count the columns, as dmref's x1, R's V1 and pandas' 0 do."""
    numbers = [re.sub("^(x|X|V|column_)", "", name) for name in names]
    return any(numbers == [str(k + first) for k in range(len(names))] for first in (0, 1))


def as_counts(
    rows: Any, frequencies: Iterable[int] | None = None, categories: int | None = None
) -> Counts:
    """Checked `Counts` from data with a sample in each row.

    That may be a list of sequences or of mappings from category to count, an array, a SciPy
    sparse matrix, or a data frame, whose names are kept.

    >>> as_counts([[2, 0, 1], {1: 4}]).rows
    ({0: 2, 2: 1}, {1: 4})
    """
    if categories is not None:
        categories = natural(categories, "categories")
    counts = rows if isinstance(rows, Counts) else _from_container(rows, categories)
    if categories not in (None, counts.categories):
        counts = _resized(counts, categories or 0)
    if frequencies is None:
        return counts
    times = one_each(frequencies, len(counts), "frequencies")
    return replace(counts, frequencies=tuple(natural(f, "a frequency") for f in times))


def matched_by_name(
    rows: Any, names: Sequence[str] | None, drop_new_categories: bool = False
) -> Any:
    """The rows with their named categories in this order. Data with no names come back as given."""
    if isinstance(rows, Counts) or _is_frame(rows):
        return as_counts(rows).ordered_like(names, drop_new_categories)
    return rows


def _from_container(data: Any, categories: int | None) -> Counts:
    """The counts in any container. Its type is told by its methods, so nothing is imported."""
    if isinstance(data, str | os.PathLike):
        raise InvalidTypeError(f"rows must be counts, not {quote(data)}; read_counts reads a file")
    if _is_frame(data):
        return _from_frame(data)
    if hasattr(data, "tocoo"):
        return _from_rows(_sparse_rows(data), data.shape[1])
    if not (isinstance(data, Sequence | Iterator | ValuesView) or _is_array(data)):
        raise InvalidTypeError(
            f"a {type(data).__name__} does not say whether it lists samples or categories; "
            "give a list, an array or a data frame with a sample in each row"
        )
    rows = as_list(data, "rows")
    return _from_rows(rows, _width(rows) if categories is None else categories)


def _is_array(data: Any) -> bool:
    return hasattr(data, "shape") and hasattr(data, "tolist")


def _is_frame(data: Any) -> bool:
    """Whether it has named columns, as in pandas, Polars, Arrow and NumPy's record arrays."""
    is_records = getattr(getattr(data, "dtype", None), "names", None) and hasattr(data, "tolist")
    return bool(is_records) or (hasattr(data, "shape") and hasattr(data, "columns"))


def _from_rows(rows: list[Any], categories: int, names: tuple[str, ...] | None = None) -> Counts:
    if not rows or not categories:
        raise InvalidValueError(f"there are no {'categories' if rows else 'rows'}")
    labels = map(quote, names) if names else range(len(rows))
    checked = (
        _checked_row(row, categories, f"row {i}") for i, row in zip(labels, rows, strict=True)
    )
    return Counts(tuple(checked), categories, (1,) * len(rows), names)


def _checked_row(row: Any, categories: int, name: str) -> dict[int, int]:
    if not isinstance(row, Mapping):
        row = one_each(row, categories, name)
        # Most cells of a large table are 0, and most floats whole: neither needs a Fraction.
        if set(map(type, row)) <= {int, float}:
            pairs = compress(enumerate(row), row)
            found = {k: int(x) if x % 1 == 0 else x for k, x in pairs}
            if all(type(x) is int and x > 0 for x in found.values()):
                return found
    return observed_counts(row, categories, name)


def _width(rows: list[Any]) -> int:
    for row in rows:
        if not isinstance(row, Mapping):
            return len(as_list(row, "each row"))
    return 1 + max((natural(k, "a category") for row in rows for k in row), default=0)


def _from_frame(frame: Any) -> Counts:
    """A frame's counts, read by column: in a row, one float would round the large integers."""
    index = None
    if hasattr(frame, "itertuples"):  # pandas, which may have two columns of one name
        labels, columns = list(frame.columns), [column for _, column in frame.items()]
        if list(frame.index) != list(range(len(frame))):
            index = tuple(map(str, frame.index))
    else:
        named = getattr(frame, "column_names", None) or getattr(frame, "columns", None)
        labels = list(frame.dtype.names if named is None else named)
        columns = [frame[label] for label in labels]
    values = [c.to_pylist() if hasattr(c, "to_pylist") else as_list(c, "a column") for c in columns]
    for label, column in zip(labels, values, strict=True):
        if column and not any(isinstance(x, Number) or str(x).isdigit() for x in column):
            raise InvalidValueError(f"column {quote(label)} is not counts; drop it, or index by it")
    counts = _from_rows(list(zip(*values, strict=True)), len(labels), index)
    is_numbered = labels == list(range(len(labels)))
    return counts if is_numbered else replace(counts, category_names=tuple(map(str, labels)))


def _sparse_rows(matrix: Any) -> list[dict[int, int]]:
    if len(matrix.shape) != 2:
        raise InvalidValueError(f"a matrix of counts has two axes, not the shape {matrix.shape}")
    entries = matrix.tocoo()
    rows: list[dict[int, int]] = [{} for _ in range(matrix.shape[0])]
    places = zip(entries.row.tolist(), entries.col.tolist(), strict=True)
    for (i, k), value in zip(places, entries.data.tolist(), strict=True):
        count = int(value) if type(value) is float and value.is_integer() else value
        rows[i][k] = rows[i].get(k, 0) + count  # repeated entries add up, as in SciPy
    return rows


def _resized(counts: Counts, categories: int) -> Counts:
    """The counts with unused categories cut off at the end, or added if there are no names."""
    names = counts.category_names
    lacks_names = names and len(names) < categories
    if lacks_names or any(k >= categories for row in counts.rows for k in row):
        raise InvalidValueError(
            f"the counts have {counts.categories:,} categories, but the model has {categories:,}"
        )
    kept_names = names[:categories] if names else names
    return replace(counts, categories=categories, category_names=kept_names)
