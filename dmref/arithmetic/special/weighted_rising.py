"""A product of powers of many rising factorials, such as the likelihood of a whole table.

The factorials at one a share their first factors, so each factor is multiplied in only once.
That is done in Decimals, which are rounded to a fixed length by quick C code.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal, localcontext
from fractions import Fraction
from itertools import accumulate, count, islice
from operator import mul

from dmref.arithmetic.interval import Interval
from dmref.arithmetic.real import Real, product
from dmref.arithmetic.rounding import decimal_context
from dmref.arithmetic.special.functions import enclosed, rising
from dmref.arithmetic.special.harmonic import short_counts

Factor = tuple[Fraction, Sequence[int], Sequence[int]]  # a, counts in rising order, weights


def weighted_rising(factors: Iterable[Factor]) -> Real:
    """The product of (a^(count))^weight over all the factors, whose numbers are all above 0.

    >>> weighted_rising([(Fraction(2), [1, 3], [2, 1]), (Fraction(5), [1], [1])])
    Real(480)
    """
    source = _WeightedRising([factor for factor in factors if factor[1]])
    return enclosed(source, positive=True, definition=source.term_by_term)


@dataclass(frozen=True)
class _WeightedRising:
    factors: list[Factor]

    def term_by_term(self) -> Real:
        return product(
            rising(a, n) ** weight
            for a, counts, weights in self.factors
            for n, weight in zip(counts, weights, strict=True)
        )

    def __call__(self, bits: int) -> Interval:
        short: list[Factor] = []
        result = Interval(1, 1, 0)
        for a, counts, weights in self.factors:
            split = len(short_counts(counts, bits))
            if split:
                short.append((a, counts[:split], weights[:split]))
            if split < len(counts):
                long = _WeightedRising([(a, counts[split:], weights[split:])])
                result = result.times(long.term_by_term().enclosure(bits), bits)
        return result.times(_multiplied_out(short, bits), bits)


def _multiplied_out(factors: list[Factor], bits: int) -> Interval:
    """An enclosure of the product, from Decimals that are rounded down.

    Each rounding multiplies by at least 1 - u, where u = 10^(1 - digits). The number a + j takes
    j + 1 roundings, so a^(n) takes under (n + 1)^2 in all. The digits are so many that one unit
    of 2^-bits makes up for each rounding, and the bits are first raised to allow for their number.
    """
    roundings = sum(sum(weights) * (counts[-1] + 1) ** 2 for _, counts, weights in factors)
    bits += roundings.bit_length()
    digits, one = bits * 31 // 100 + 3, Decimal(1)
    by_weight: defaultdict[int, Decimal] = defaultdict(lambda: one)
    with localcontext(decimal_context(digits, ROUND_FLOOR)):
        for a, counts, weights in factors:
            numbers = islice(count(a.numerator / Decimal(a.denominator), one), counts[-1])
            risings = list(accumulate(numbers, mul, initial=one))
            for n, weight in zip(counts, weights, strict=True):
                by_weight[weight] *= risings[n]
        result, tens = Interval(1 << bits, (1 << bits) + roundings, -bits), 0
        for weight, value in by_weight.items():
            exponent = value.adjusted() - digits
            mantissa = int(value.scaleb(-exponent))
            result = result.times(Interval(mantissa, mantissa, 0).power(weight, bits), bits)
            tens += exponent * weight
    return result.times(Interval(10, 10, 0).power(tens, bits), bits)
