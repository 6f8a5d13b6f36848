"""Slopes and curvatures to about three digits, quickly, and with a bound on the error.

A histogram's slope is a sum of terms 1 / (a + j). Here the terms are taken in blocks, in each of
which j varies by at most a sixteenth, and each j is replaced by its block's mean. If a + j varies
by a factor 1 + x in a block, that lowers the slope (Jensen's inequality) by a factor of at most
1 + x^2 / 4 (Kantorovich's inequality), and the curvature by at most the cube of that.

The floats are all positive, and are only added, multiplied and divided. So each rounding adds at
most 2^-53 to a relative error.
"""

from __future__ import annotations

from operator import truediv
from typing import NamedTuple

FINENESS = 16


class Blocks(NamedTuple):
    weights: list[float]  # the number of terms in each block
    means: list[float]

    @staticmethod
    def of(counts: tuple[int, ...], times: tuple[int, ...]) -> Blocks:
        """The blocks of a histogram, in which a count n has a term for each j < n."""
        blocks, start = Blocks([], []), 0
        rows_left, i = sum(times), 0  # the rows whose counts go on past `start`, from counts[i]
        while rows_left:
            length = 1 + start // FINENESS
            weight = offsets = 0  # the terms, and twice the sum of their j - start
            while rows_left and counts[i] - start <= length:  # the counts that end in this block
                inside = counts[i] - start
                weight += times[i] * inside
                offsets += times[i] * inside * (inside - 1)
                rows_left -= times[i]
                i += 1
            weight += rows_left * length
            offsets += rows_left * length * (length - 1)
            blocks.weights.append(float(weight))
            blocks.means.append(start + offsets / (2 * weight))
            start += length
        return blocks

    def error(self, a: float) -> float:
        """A bound on the slope's relative error at a. Three times it bounds the curvature's."""
        last = self.means[-1] if self.means else 0  # x grows with j, and is 0 below FINENESS
        x = last / (a + last) / FINENESS if last >= FINENESS else 0
        rounding = (len(self.means) + 16) * 2.0**-52
        return x * x / 3.9 + rounding  # 3.9 for 4 leaves room for the terms of higher order

    def harmonic_sums(self, a: float) -> tuple[float, float]:
        """The slope and the curvature at a.

        >>> Blocks.of((1, 2), (1, 2)).harmonic_sums(1.0)
        (4.0, 3.5)
        """
        denominators = [a + mean for mean in self.means]
        terms = list(map(truediv, self.weights, denominators))
        return sum(terms), sum(map(truediv, terms, denominators))
