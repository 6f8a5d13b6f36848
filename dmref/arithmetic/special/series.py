"""Long sums as single nodes: those whose successive terms have a rational ratio."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from dmref.arithmetic.expressions.nodes import Node
from dmref.arithmetic.expressions.symbolic import Exact, check_budget
from dmref.arithmetic.interval import Interval, TooWide, shift_down, shift_up
from dmref.errors import TooLargeError

MAX_TERMS = 10**7
BLOCK_BITS = 2_048


class RatioSum(Node):
    """1 + r_0 + r_0 r_1 + ..., where each r_j is a positive ratio of products of two numbers.

    `data` is four ranges of one length, which give r_j = (a_j b_j) / (c_j d_j).
    """

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        # Horner's rule from the last term, a block at a time. Only rounding down happens: each
        # block loses under 2^(2-width) of the sum, and the bound follows as for a product.
        width = bits + 32
        step = BLOCK_BITS // self._bits_per_term() + 1
        starts = range(0, len(self.data[0]), step)
        value, exponent = 1 << width, -width
        for start in reversed(starts):
            total, product, denominator = self._block(start, start + step)
            # (total + product * sum) / denominator, with guard bits for the division.
            guard = denominator.bit_length()
            numerator = shift_down(total, guard - exponent) + (product * value << guard)
            value = numerator // denominator
            excess = value.bit_length() - width - 1
            value, exponent = value >> excess, exponent - guard + excess
        return Interval(value, value + 16 * len(starts), exponent)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        check_budget(2 * len(self.data[0]) * self._bits_per_term(), budget)
        total, product, denominator = self._binary_splitting(0, len(self.data[0]))
        return Fraction(total + product, denominator)

    @staticmethod
    def cost(data: Any) -> int:
        return len(data[0]) // 100 + 1

    def _bits_per_term(self) -> int:
        a, b, c, d = (max(abs(r.start), abs(r.stop)).bit_length() for r in self.data)
        return max(a + b, c + d, 1)

    def _block(self, start: int, stop: int) -> tuple[int, int, int]:
        """T, P and Q with: the sum from start on = (T + P * the sum from stop on) / Q."""
        total, product, denominator = 0, 1, 1
        for a, b, c, d in zip(*(numbers[start:stop] for numbers in self.data), strict=True):
            below = c * d
            total = (total + product) * below
            product *= a * b
            denominator *= below
        return total, product, denominator

    def _binary_splitting(self, start: int, stop: int) -> tuple[int, int, int]:
        """The same T, P and Q by binary splitting, which is faster for a long block."""
        if stop - start <= 32:
            return self._block(start, stop)
        total, product, denominator = self._binary_splitting(start, (start + stop) // 2)
        t, p, q = self._binary_splitting((start + stop) // 2, stop)
        return total * q + product * t, product * p, denominator * q


class GaussSum(Node):
    """The sum over all j >= 0 of x^j a^(j) / c^(j), for an operand x between 0 and 1.

    `data` is the positive fractions (a, c).
    """

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        x, (a, c) = operands[0], self.data
        places = bits + int(a / c + 1).bit_length() + 32
        low = max(0, shift_down(x.low, x.exponent + places))
        high = shift_up(x.high, x.exponent + places)
        if high >= 1 << places:
            raise TooWide
        # Every term rises with x, so each end of x gives an end of the sum.
        return Interval(self._sum(low, places)[0], self._sum(high, places)[1], -places)

    @staticmethod
    def cost(data: Any) -> int:
        return 10_000  # the terms grow in number with the precision

    def _sum(self, x: int, places: int) -> tuple[int, int]:
        """Bounds on the sum at a point, all in units of 2^-places."""
        a, c = self.data
        step = a.denominator * c.denominator
        above, below = a.numerator * c.denominator, c.numerator * a.denominator
        low = high = 0
        term_low = term_high = 1 << places
        for _ in range(MAX_TERMS):
            # The ratios move monotonically from this one towards x, so the larger of the two
            # bounds them all, and a geometric series bounds the rest of the sum.
            if term_high < 1 << 32:
                gap = (below << places) - max(above, below) * x
                if gap > 0:
                    return low, high + term_high * (below << places) // gap + 1
            low, high = low + term_low, high + term_high
            term_low = term_low * above * x // below >> places
            term_high = (term_high * above * x // below >> places) + 1
            above, below = above + step, below + step
        raise TooLargeError(f"the series needs more than the limit of {MAX_TERMS:,} terms")
