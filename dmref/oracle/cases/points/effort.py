"""How many points an operation is asked about, and how large they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

QUICK_SIZES = (2, 3, 5, 30, 100)  # some libraries compile again for each number of categories


class Draft(NamedTuple):
    """A point that has yet to be rounded to the format and turned into arguments."""

    x: list[int]
    alpha: list[float]
    central: bool = False  # keep the answer near its peak, where a small fault shows
    parts: int = 2  # the components of a mixture, or the rows of a table


@dataclass(frozen=True)
class Effort:
    """How many and how large an operation's cases are: less where its truth costs more."""

    band: float = 0.02  # no fault that spans this share of an alpha's size is missed
    scattered: int = 500  # random points
    every_count: int = 1_100  # each count and total is asked, up to this one
    usual_n: int = 2**53  # the largest total, but for the edges
    band_n: int = 2**53  # the largest total in the bands
    usual_categories: int = 300  # the most categories, but for the edges
    powers_up_to: int = 1_025  # K is each power of two, and its neighbours, up to this
    most_categories: int = 10_007
    most_parts: int = 0  # 0 where there are no components or rows
    thinning: int = 1  # only one point in so many is asked
    quick: bool = False

    @property
    def is_fine(self) -> bool:
        return self.band < 0.01

    def size(self, wanted: int) -> int:
        """The number of categories to use in place of the one that is wanted."""
        if self.quick:
            wanted = max(size for size in QUICK_SIZES if size <= max(wanted, 2))
        return min(wanted, self.most_categories)

    def thinned(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[min(self.thinning, len(items)) // 2 :: self.thinning]
