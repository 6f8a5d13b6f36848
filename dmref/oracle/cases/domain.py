"""The inputs that an implementation is asked to handle, and random inputs among them.

Drawing uses only exact or correctly rounded steps, so a seed gives the same inputs everywhere.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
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

    @cached_property
    def largest_n(self) -> int:
        """The largest total: the user's limit, or where the format stops holding every integer."""
        exact: int = 2**self.dtype.precision
        return exact if self.max_n is None else min(exact, self.max_n)

    @cached_property
    def largest_alpha(self) -> float:
        limit_of_format = self.dtype.round(10 ** (self.top_decade + 1))
        return limit_of_format if self.max_alpha is None else min(limit_of_format, self.max_alpha)

    @cached_property
    def smallest_alpha(self) -> float:
        limit_of_format = self.dtype.round(Fraction(1, 10 ** (self.top_decade + 1)))
        return max(limit_of_format, self.min_alpha or 0)

    @property
    def most_categories(self) -> int:
        """The largest K to ask: in a narrow format, a longer plain sum keeps too few digits."""
        return min(self.max_categories, 4 << (self.dtype.precision // 2))

    def clamped(self, alpha: list[float]) -> list[float]:
        """The nearest alphas of the format that are within the limits. A zero stays."""
        low, high = self.smallest_alpha, self.largest_alpha
        if min(alpha) < low or max(alpha) > high:
            alpha = [min(max(a, low), high) if a else a for a in alpha]
        return alpha if self.dtype is FLOAT64 else list(map(self.dtype.round, alpha))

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

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.below(2**32))

    def uniform(self) -> float:
        """A number strictly between 0 and 1."""
        return (2 * self.below(2**52) + 1) / 2**53

    def magnitude(self, low: float, high: float) -> float:
        return self.magnitudes(1, low, high)[0]

    def magnitudes(self, count: int, low: float, high: float) -> list[float]:
        """Doubles from low to high, each power of two being as likely as another."""
        limit = self.domain.dtype.largest
        start, end = (_rough_log2(min(max(bound, 1 / limit), limit / 2)) for bound in (low, high))
        logs = [start + (end - start) * self.uniform() for _ in range(count)]
        return [math.ldexp(1 + log % 1, math.floor(log)) for log in logs]

    def near_shares(self, alpha: list[float]) -> list[float]:
        """Weights that vary about as much as Gamma(alpha_k) variates, with the largest 1."""
        weights = []
        for a in alpha:
            u = self.uniform()
            weights.append(a + (u - 0.5) * 2 * math.sqrt(a) if a > 1 else 3 * a * u * u)
        largest = max(weights)
        return [weight / largest for weight in weights]

    def near_mean(self, alpha: list[float], n: int) -> list[int]:
        """Counts that sum to n, and that the distribution might well give."""
        weights = self.near_shares(alpha)
        unit = max(n, 1) / math.fsum(weights)
        ends = list(accumulate(self.near_shares([unit * weight for weight in weights])))
        offset = self.uniform()
        cuts = [min(math.floor(n * (end / ends[-1]) + offset), n) for end in ends[:-1]]
        return [end - start for start, end in pairwise([0, *cuts, n])]


def _rough_log2(value: float) -> float:
    """A log2 that is exact at each power of two, and a straight line between them."""
    significand, exponent = math.frexp(value)
    return exponent + 2 * significand - 2
