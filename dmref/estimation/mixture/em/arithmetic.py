"""The two kinds of arithmetic that EM runs in: floats for the search, Decimals for the digits.

A row's probability underflows a float, so in floats it is kept as its log. Decimals have exponents
to spare and slow logs, so they keep it as it is. Nothing else differs.
"""

import math
import operator
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, TypeAlias

from dmref.arithmetic import decimal_context
from dmref.arithmetic.special import decimals, floats

Value: TypeAlias = Any  # a float or a Decimal
Values: TypeAlias = list[Value]


class FloatArithmetic:
    """Products are held as logs to base 2, which Python computes twice as fast as natural logs."""

    zero: Value = 0.0
    epsilon: Value = 1e-16
    tiny: Value = 1e-100  # stands for an alpha of 0
    times, product = staticmethod(operator.add), staticmethod(sum)
    risings, harmonic_sums = staticmethod(floats.log2_risings), staticmethod(floats.harmonic_sums)

    def context(self) -> AbstractContextManager[object]:
        return nullcontext()

    def of(self, value: Fraction | float) -> Value:
        return float(value)

    def factors(self, values: Values) -> Values:
        """The values in the form that `times` and `product` take."""
        return list(map(math.log2, values))

    def quotients(self, weight: float, above: Values, below: Values) -> Values:
        """weight * above / below, for each row."""
        log_weight = math.log2(weight) if weight else -math.inf
        return [log_weight + a - b for a, b in zip(above, below, strict=True)]

    def normalise(self, joint: Sequence[float]) -> tuple[float, Values]:
        """The natural log of the sum, and each term divided by the sum."""
        largest = max(joint)
        terms = [math.exp2(term - largest) for term in joint]
        whole = sum(terms)
        return (largest + math.log2(whole)) * floats.LN2, [term / whole for term in terms]


class DecimalArithmetic:
    """Inside `context()`, each operation has a relative error under 10^(1 - digits)."""

    zero: Value = Decimal(0)
    times, product = staticmethod(operator.mul), staticmethod(math.prod)
    risings, harmonic_sums = staticmethod(decimals.risings), staticmethod(decimals.harmonic_sums)

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self.epsilon: Value = Decimal(f"1e-{digits}")
        self.tiny: Value = Decimal(f"1e-{3 * digits + 100}")

    def context(self) -> AbstractContextManager[object]:
        return localcontext(decimal_context(self.digits))

    def of(self, value: Fraction | float) -> Value:
        return decimal_context(self.digits).divide(*value.as_integer_ratio())

    def factors(self, values: Values) -> Values:
        return values

    def quotients(self, weight: Decimal, above: Values, below: Values) -> Values:
        return [weight * a / b for a, b in zip(above, below, strict=True)]

    def normalise(self, joint: Sequence[Decimal]) -> tuple[float, Values]:
        whole = sum(joint, self.zero)
        exponent = whole.adjusted()
        log = math.log(whole.scaleb(-exponent)) + exponent * math.log(10)
        return log, [term / whole for term in joint]


Arithmetic: TypeAlias = FloatArithmetic | DecimalArithmetic
FLOATS = FloatArithmetic()
