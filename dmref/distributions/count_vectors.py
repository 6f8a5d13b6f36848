"""Count vectors: reading them, listing them, and the limits on how many may be listed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from typing import Any

from dmref.arithmetic import Number, Vector, as_list, natural, whole
from dmref.errors import InvalidValueError, TooLargeError, quote

# One count for each category, or a mapping from category (0, 1, ...) to count.
CountVector = Iterable[Number] | Mapping[int, Number]

MAX_LISTED = 10**8
MAX_MATRIX_SIDE = 2_000
SUM_TOLERANCE = Fraction(1, 100)


def one_each(values: object, length: int, name: str) -> list[Any]:
    """The items of a sequence that must have this length."""
    items = as_list(values, name)
    if len(items) != length:
        raise InvalidValueError(
            f"{name} must have {length} entries, not {len(items)}: {quote(items)}"
        )
    return items


def nonzero_counts(x: CountVector, categories: int, name: str = "x") -> dict[int, int]:
    """The categories whose count is not 0, with their counts. These may be negative.

    >>> nonzero_counts([2, 0, 1.0], 3)
    {0: 2, 2: 1}
    """
    keys: Iterable[int] = range(categories)
    values: list[Any]
    if isinstance(x, Mapping):
        keys, values = [category(k, categories) for k in x], list(x.values())
    else:
        values = one_each(x, categories, name)
    if set(map(type, values)) != {int}:
        values = [whole(value, f"each of {name}") for value in values]
    return dict(compress(zip(keys, values, strict=True), values))


def observed_counts(x: CountVector, categories: int, name: str = "x") -> dict[int, int]:
    """The categories whose count is above 0, with their counts. A negative one is refused."""
    counts = nonzero_counts(x, categories, name)
    natural(min(counts.values(), default=0), f"each of {name}")
    return counts


def is_composition(counts: Mapping[int, int], n: int) -> bool:
    """Whether the counts are at least 0 and sum to n."""
    return sum(counts.values()) == n and min(counts.values(), default=0) >= 0


def category(value: object, categories: int) -> int:
    k = whole(value, "a category")
    if not 0 <= k < categories:
        raise InvalidValueError(
            f"a category must be from 0 to {categories - 1}, not {quote(value)}"
        )
    return k


def dense(counts: Mapping[int, int], categories: int) -> tuple[int, ...]:
    x = [0] * categories
    for k, count in counts.items():
        x[k] = count
    return tuple(x)


def normalised(values: Iterable[Number], name: str) -> Vector:
    """Probabilities divided by their exact sum, since the floats 0.1, 0.2 and 0.7 miss 1."""
    vector = values if isinstance(values, Vector) else Vector(values, name)
    if abs(vector.total - 1) > SUM_TOLERANCE:
        raise InvalidValueError(f"{name} must sum to 1, within 0.01, and {vector} does not")
    return vector if vector.total == 1 else Vector([p / vector.total for p in vector], name)


def compositions(n: int, used: Sequence[int], categories: int) -> Iterator[tuple[int, ...]]:
    """Every way to share n among the categories in `used`, in dictionary order.

    >>> list(compositions(2, [0, 2], 3))
    [(0, 0, 2), (1, 0, 1), (2, 0, 0)]
    """
    check_listable(n + len(used) - 1, len(used) - 1, "count vectors")
    return _compositions(n, used, categories)


def _compositions(n: int, used: Sequence[int], categories: int) -> Iterator[tuple[int, ...]]:
    x = [0] * categories
    x[used[-1]] = n
    while True:
        yield tuple(x)
        # Empty the last occupied category: one moves a place left, and the rest to the far right.
        place = next((i for i in reversed(range(1, len(used))) if x[used[i]]), None)
        if place is None:
            return
        count, x[used[place]] = x[used[place]], 0
        x[used[place - 1]] += 1
        x[used[-1]] = count - 1


def check_listable(items: int, chosen: int, what: str) -> None:
    """Refuse to list C(items, chosen) things if that is too many, without computing it all."""
    combinations = 1
    for step in range(min(chosen, items - chosen)):
        combinations = combinations * (items - step) // (step + 1)
        if combinations > MAX_LISTED:
            raise TooLargeError(
                f"there are more {what} than the limit of {MAX_LISTED:,} that can be listed; "
                "use the closed forms, or sample"
            )


def matrix_side(categories: int) -> range:
    """The indices of a K x K matrix, unless that is too large to build."""
    if categories > MAX_MATRIX_SIDE:
        raise TooLargeError(
            f"a matrix over {categories:,} categories is past the limit of {MAX_MATRIX_SIDE:,}; "
            "merge the categories that you do not need"
        )
    return range(categories)
