"""The inputs that an implementation is asked to handle, and random inputs among them.

Drawing uses only whole numbers and fractions, so a seed gives the same inputs on every platform.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from dmref.arithmetic import FLOAT64, FORMATS, BinaryFormat
from dmref.distributions.sampling.stream import Below
from dmref.errors import InvalidValueError, quote

Item = TypeVar("Item")

# By a format's largest binary exponent: a power of ten that leaves room to add up the alphas.
TOP_DECADE = {1023: 299, 127: 29, 15: 3}


def binary_format(name: str) -> BinaryFormat:
    if name not in FORMATS:
        raise InvalidValueError(f"dtype must be one of {', '.join(FORMATS)}, not {quote(name)}")
    return FORMATS[name]


@lru_cache(maxsize=4_096)
def shortest(value: float, dtype: BinaryFormat) -> str:
    """The fewest digits that the format reads back as the same finite number.

    >>> shortest(0.0999755859375, FORMATS["float16"])
    '0.1'
    """
    texts = (f"{value:.{digits}g}" for digits in range(1, 18))
    return next(text for text in texts if dtype.round(Fraction(text)) == value)


@dataclass(frozen=True)
class Domain:
    """A format, and the user's own limits."""

    dtype: BinaryFormat = FLOAT64
    max_n: int | None = None
    max_alpha: float | None = None
    max_categories: int = 1_000
    min_alpha: float | None = None

    @property
    def largest_n(self) -> int:
        """The format holds every whole number up to this one."""
        exact: int = 2**self.dtype.precision
        return exact if self.max_n is None else min(exact, self.max_n)

    @property
    def largest_alpha(self) -> float:
        roomy = self.dtype.round(10 ** (self.top_decade + 1))
        return roomy if self.max_alpha is None else min(roomy, self.max_alpha)

    @property
    def top_decade(self) -> int:
        return TOP_DECADE[self.dtype.max_exponent]

    @property
    def digits(self) -> int:
        """About how many decimal digits the format has."""
        return self.dtype.precision * 3 // 10


@dataclass(frozen=True)
class RandomInputs:
    """Random numbers of a domain. Its limits shorten a range, but never make it empty."""

    below: Below
    domain: Domain

    def between(self, low: int, high: int) -> int:
        return low + self.below(max(high - low, 0) + 1)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def one_in(self, times: int) -> bool:
        return self.below(times) == times - 1

    def decade(self, low: int, high: int) -> int:
        """An exponent of ten that the domain has room for."""
        top = self.domain.top_decade
        allowed = len(str(math.ceil(self.domain.largest_alpha) - 1)) - 1
        return self.between(min(max(low, -top - 1), top), min(high, top, allowed))

    def alpha(self, low: int, high: int) -> float:
        """A number from 10^low to under 10^(high+1): of three digits, or now and then of one."""
        figures = 100 * self.between(1, 9) if self.one_in(4) else self.between(100, 999)
        return self.domain.dtype.round(figures * Fraction(10) ** (self.decade(low, high) - 2))

    def alphas(self, categories: int, low: int, high: int) -> list[float]:
        return [self.alpha(low, high) for _ in range(categories)]

    def total(self, low: int, high: int) -> int:
        """A whole number from low to high, each length in bits being as likely as another."""
        high = max(low, min(high, self.domain.largest_n))
        bits = self.between(low.bit_length(), high.bit_length())
        return self.between(max(low, 2**bits // 2), min(high, 2**bits - 1))

    def split(self, n: int, parts: int) -> list[int]:
        """Counts that sum to n, from cuts at random places."""
        cuts = sorted(self.between(0, n) for _ in range(parts - 1))
        return [end - start for start, end in pairwise([0, *cuts, n])]
