"""The two kinds of number that EM runs on: floats for the search, Decimals for the finish.

A row's probability underflows a float, so `Floats` keeps probabilities as their logs. Decimals
have exponents to spare and slow logs, so `Decimals` keeps them as they are. Nothing else differs.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import TypeAlias

from dmref.arithmetic import decimal_context, harmonic, rising
from dmref.arithmetic.special.floats import harmonic_sums, log_rising
from dmref.estimation.mixture.em.factors import Value, Values

LN2 = math.log(2)
LONGEST_WALK = 1_000  # past so many factors, Stirling's series is quicker than multiplying out


class Floats:
    """Probabilities as logs to base 2, which Python computes twice as fast as natural logs."""

    zero: Value = 0.0
    epsilon: Value = 1e-16
    tiny: Value = 1e-100  # stands for an alpha of 0
    multiply = staticmethod(sum)
    harmonics = staticmethod(harmonic_sums)

    def context(self) -> AbstractContextManager[object]:
        return nullcontext()

    def of(self, value: Fraction | float) -> Value:
        return float(value)

    def table(self, factors: Values) -> Values:
        return list(map(math.log2, factors))

    def chain(self, table: Values, links: list[tuple[int, int]]) -> None:
        for place, before in links:
            table[place] += table[before]

    def rising(self, z: float, lengths: list[int]) -> Values:
        """z^(n) for each n."""
        if z > 1e4:  # two log-gammas would cancel
            return [log_rising(z, n) / LN2 for n in lengths]
        start = math.lgamma(z)
        return [(math.lgamma(z + n) - start) / LN2 for n in lengths]

    def quotients(self, weight: float, above: Values, below: Values) -> Values:
        """weight * above / below, for each row."""
        log_weight = math.log2(weight) if weight else -math.inf
        return [log_weight + a - b for a, b in zip(above, below, strict=True)]

    def normalise(self, joint: Sequence[float]) -> tuple[float, Values]:
        """The natural log of the sum, and each term's part of the sum."""
        largest = max(joint)
        terms = [math.exp2(term - largest) for term in joint]
        whole = sum(terms)
        return (largest + math.log2(whole)) * LN2, [term / whole for term in terms]


class Decimals:
    """Inside `context()`, each operation has a relative error under 10^(1 - digits)."""

    zero: Value = Decimal(0)
    multiply = staticmethod(math.prod)

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self.epsilon: Value = Decimal(f"1e-{digits}")
        self.tiny: Value = Decimal(f"1e-{3 * digits + 100}")

    def context(self) -> AbstractContextManager[object]:
        return localcontext(decimal_context(self.digits))

    def of(self, value: Fraction | float) -> Value:
        return decimal_context(self.digits).divide(*value.as_integer_ratio())

    def table(self, factors: Values) -> Values:
        return factors

    def chain(self, table: Values, links: list[tuple[int, int]]) -> None:
        for place, before in links:
            table[place] *= table[before]

    def rising(self, z: Decimal, lengths: list[int]) -> Values:
        """z^(n) for each n, in rising order, each from the one before."""
        values, value, done = [], Decimal(1), 0
        for n in lengths:
            if n - done > LONGEST_WALK:
                value *= rising(Fraction(z) + done, n - done).to_decimal(self.digits)
            else:
                value = math.prod([z + j for j in range(done, n)], start=value)
            values.append(value)
            done = n
        return values

    def harmonics(self, z: Decimal, lengths: list[int], masses: Values) -> tuple[Value, Value]:
        """The sums of mass * H(z, n), at orders 1 and 2."""
        first = second = h1 = h2 = self.zero
        done = 0
        for n, mass in zip(lengths, masses, strict=True):
            if not mass:
                continue
            if n - done > LONGEST_WALK // 4:
                h1 += harmonic(Fraction(z) + done, n - done).to_decimal(self.digits)
                h2 += harmonic(Fraction(z) + done, n - done, 2).to_decimal(self.digits)
            else:
                terms = [1 / (z + j) for j in range(done, n)]
                h1, h2 = sum(terms, h1), sum([term * term for term in terms], h2)
            first, second, done = first + mass * h1, second + mass * h2, n
        return first, second

    def quotients(self, weight: Decimal, above: Values, below: Values) -> Values:
        """weight * above / below, for each row."""
        return [weight * a / b for a, b in zip(above, below, strict=True)]

    def normalise(self, joint: Sequence[Decimal]) -> tuple[float, Values]:
        """The natural log of the sum, as a float, and each term's part of the sum."""
        whole = sum(joint, self.zero)
        exponent = whole.adjusted()
        log = math.log(whole.scaleb(-exponent)) + exponent * math.log(10)
        return log, [term / whole for term in joint]


Numbers: TypeAlias = Floats | Decimals
FLOATS = Floats()
