"""Random bits that a seed fixes for good, on every Python version and platform.

Block i of the stream is SHA-256 of the text "<seed>:<i>", read as a big-endian number. Draws
take bits from the low end of block 0 upwards, then from block 1, and so on.
"""

from __future__ import annotations

import hashlib
import math
import os
from bisect import bisect_right
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from dmref.arithmetic import natural

# Gives each of 0, 1, ..., bound - 1 with the same chance.
Below = Callable[[int], int]


class Stream:
    """A seeded source of uniform draws. With no seed, the operating system picks one.

    >>> stream = Stream(1)
    >>> stream.bits(8) == hashlib.sha256(b"1:0").digest()[-1]
    True
    """

    def __init__(self, seed: int | None = None, *labels: int | str) -> None:
        """Labels, such as the number of a start, give independent streams from one seed."""
        self.seed = int.from_bytes(os.urandom(16)) if seed is None else natural(seed, "the seed")
        self._name = "/".join(map(str, (self.seed, *labels)))
        self._blocks = self._pool = self._available = 0

    def bits(self, count: int) -> int:
        while self._available < count:
            digest = hashlib.sha256(f"{self._name}:{self._blocks}".encode()).digest()
            self._pool |= int.from_bytes(digest) << self._available
            self._blocks += 1
            self._available += 256
        value = self._pool & ((1 << count) - 1)
        self._pool >>= count
        self._available -= count
        return value

    def below(self, bound: int) -> int:
        """Each of 0, ..., bound - 1 with exactly the same chance, by rejecting larger draws."""
        count = (bound - 1).bit_length()
        while (value := self.bits(count)) >= bound:
            pass
        return value

    def uniform(self) -> float:
        """A float strictly between 0 and 1."""
        return (2 * self.bits(52) + 1) / 2**53

    def shuffle(self, items: list[Any]) -> None:
        for place in range(len(items) - 1, 0, -1):
            other = self.below(place + 1)
            items[place], items[other] = items[other], items[place]


class Tickets:
    """A weighted choice without rounding: index k owns a number of tickets in proportion to its
    rational weight, and one ticket is drawn uniformly. A weight of 1 is `per_unit` tickets.
    """

    def __init__(self, weights: Sequence[Fraction]) -> None:
        weights = list(weights)
        self.per_unit = math.lcm(*{weight.denominator for weight in weights})
        self._ends = list(
            accumulate(w.numerator * (self.per_unit // w.denominator) for w in weights)
        )
        self.count = self._ends[-1]

    def owner(self, ticket: int) -> int:
        return bisect_right(self._ends, ticket)

    def draw(self, below: Below) -> int:
        """An index, with chance proportional to its weight."""
        return self.owner(below(self.count))
