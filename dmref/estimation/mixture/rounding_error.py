"""From a positive number computed in Decimals to digits that are right.

Sums, products and quotients of positive numbers cancel nothing. After n roundings, each of relative
size u = 10^(1 - digits), such a number is off by under 2 n u of itself, as long as n u <= 1/4
(Higham 2002, lemma 3.1). Only a true 0 is computed as 0.
"""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal, localcontext

from dmref.arithmetic import Interval, Real, decimal_context, enclosed
from dmref.arithmetic.expressions.symbolic import NotExact

FIRST_BITS = 80  # what a `Real` first asks for, to show 14 digits or fewer
WORD_DIGITS = 19  # Decimal works in words of so many digits
LARGE_EXPONENT = 10**16  # past this, one more factor might leave Decimal's range
ONE = Decimal(1)

Powers = Iterable[tuple[Decimal, int]]


def row_roundings(longest: int, categories: int, components: int) -> int:
    """A bound on the roundings in a row's responsibility, or in a term of its expected counts.

    Take K categories and M components. A row of N draws has 2 N factors a + j, each with K
    roundings from the sum A, and 6 more. So its probability has under R = 2 (N + 4) (K + M + 6),
    and a responsibility under 2 R + 1.
    """
    return 8 * (longest + 4) * (categories + components + 6)


def digits_for(bits: int, roundings: int) -> int:
    """A precision at which so many roundings leave so many bits right."""
    digits = (bits + roundings.bit_length()) * 31 // 100 + 2
    return math.ceil(digits / WORD_DIGITS) * WORD_DIGITS


def relative_error(digits: int, roundings: int) -> Decimal:
    """The bound 2 n u on the relative error after so many roundings."""
    return Decimal(f"{2 * roundings}e{1 - digits}")


def around(value: Decimal, error: Decimal, bits: int) -> Interval:
    """An interval that holds value (1 +- error), for a value and an error that are at least 0."""
    exact = decimal_context(bits + len(str(value)))
    exponent = value.adjusted() - bits // 3
    units = exact.scaleb(value, -exponent)
    middle, radius = int(units), int(exact.multiply(units, error)) + 2
    scale = Interval(10, 10, 0).power(exponent, bits)
    return Interval(middle - radius, middle + radius, 0).times(scale, bits)


def decided(value: Decimal, error: Decimal, digits: int) -> Decimal | None:
    """What every number within value (1 +- error) rounds to, if that is one number."""
    context = decimal_context(digits)
    low, high = (context.fma(value, end, value) for end in (error.copy_negate(), error))
    return low if low == high else None


class PowerProduct:
    """A number that is a product of powers, whose bases can be computed to any precision."""

    @property
    def roundings(self) -> int:
        """A bound on the number of roundings in any base."""
        raise NotImplementedError

    def powers(self, digits: int) -> Powers:
        """Each base with its whole exponent. This is called in a context of so many digits."""
        raise NotImplementedError

    def definition(self) -> Real:
        """The same number from its formula, for a question that needs it exactly."""
        raise NotExact

    def real(self) -> Real:
        if not self(FIRST_BITS).high:
            return Real(0)
        return enclosed(self, positive=True, definition=self.definition)

    def __call__(self, bits: int) -> Interval:
        """An enclosure. The last one is kept, since each takes a pass over the data."""
        digits, known = digits_for(bits, self.roundings), vars(self)
        if known.get("_digits", 0) < digits:
            known.update(_enclosure=self._enclose(digits), _digits=digits)
        enclosure: Interval = known["_enclosure"]
        return enclosure

    def _enclose(self, digits: int) -> Interval:
        result, bits = Interval(1, 1, 0), 4 * digits
        with localcontext(decimal_context(digits)):
            for value, bases, exponent in _collected(self.powers(digits)):
                if not value:
                    return Interval(0, 0, 0)
                error = relative_error(digits, bases * (self.roundings + 1))
                result = result.times(around(value, error, bits).power(exponent, bits), bits)
        return result


def _collected(powers: Powers) -> Iterator[tuple[Decimal, int, int]]:
    """Products of the bases that share an exponent, each with their number and that exponent."""
    products: dict[int, tuple[Decimal, int]] = {}
    for base, exponent in powers:
        value, bases = products.get(exponent, (ONE, 0))
        value *= base
        products[exponent] = value, bases + 1
        if abs(value.adjusted()) > LARGE_EXPONENT:
            yield *products.pop(exponent), exponent
    yield from ((*product, exponent) for exponent, product in products.items())
