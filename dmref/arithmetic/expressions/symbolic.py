"""Exact values: fractions, sums of logs of whole numbers, and exponentials of such sums.

No enclosure can show that log 2 + log 3 - log 6 is 0. But the logs of coprime whole numbers
are linearly independent over the rationals, so over such a base a sum of logs is 0 only if every
coefficient is. Otherwise it is irrational, and enclosures settle any question about it.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

MAX_LOGS = 2_000


class NotExact(Exception):
    """No exact form is known."""


class OverBudget(NotExact):
    """An exact form would take more bits than were allowed."""


class LogSum(NamedTuple):
    """constant + c_1 log(m_1) + c_2 log(m_2) + ..."""

    constant: Fraction
    logs: dict[int, Fraction]  # m -> the coefficient of log(m)

    def scaled(self, factor: Fraction) -> LogSum:
        return LogSum(self.constant * factor, {m: c * factor for m, c in self.logs.items()})

    def over_coprime_base(self) -> dict[int, Fraction]:
        """The same sum of logs with pairwise coprime m, and no term that is 0."""
        if len(self.logs) > MAX_LOGS:
            raise OverBudget
        base: dict[int, Fraction] = {}
        pending = list(self.logs.items())
        while pending:
            m, c = pending.pop()
            if m == 1 or c == 0:
                continue
            other = next((other for other in base if math.gcd(m, other) > 1), None)
            if other is None:
                base[m] = c
                continue
            common, d = math.gcd(m, other), base.pop(other)
            (m, times), (other, other_times) = _divide_out(m, common), _divide_out(other, common)
            pending += [(m, c), (other, d), (common, c * times + d * other_times)]
        return base


class Exponential(NamedTuple):
    """coefficient * exp(exponent), with a coefficient other than 0. Roots are of this form."""

    coefficient: Fraction
    exponent: LogSum


Exact = Fraction | LogSum | Exponential


def _divide_out(number: int, factor: int) -> tuple[int, int]:
    """The rest and the largest count with number = rest * factor^count."""
    if number % factor:
        return number, 0
    rest, pairs = _divide_out(number, factor * factor)
    return (rest, 2 * pairs) if rest % factor else (rest // factor, 2 * pairs + 1)


def size(value: Fraction) -> int:
    """The bits of a numerator and denominator together."""
    return value.numerator.bit_length() + value.denominator.bit_length()


def check_budget(bits: float, budget: int) -> None:
    if bits > budget:
        raise OverBudget


def as_rational(value: Exact, budget: int) -> Fraction:
    if isinstance(value, Fraction):
        return value
    if isinstance(value, LogSum):
        if value.over_coprime_base():
            raise NotExact
        return value.constant
    if value.exponent.constant:
        raise NotExact
    # exp(sum c log m) is the product of m^c, which is rational only if each of those is.
    base = value.exponent.over_coprime_base()
    roots = [(Fraction(_root(m, c.denominator)), c.numerator) for m, c in base.items()]
    return as_rational(multiply([(value.coefficient, 1), *roots], budget), budget)


def add(terms: list[Exact], budget: int) -> Exact:
    if all(isinstance(term, Exponential) for term in terms):
        with suppress(NotExact):  # like terms, such as sqrt(8) - sqrt(2)
            ratios = [
                as_rational(multiply([(t, 1), (terms[0], -1)], budget), budget) for t in terms
            ]
            return multiply([(sum(ratios, Fraction(0)), 1), (terms[0], 1)], budget)
    result = _add_logs([_as_logs(term, budget) for term in terms], budget)
    return result if result.logs else result.constant


def multiply(factors: Iterable[tuple[Exact, int]], budget: int) -> Exact:
    """The product of value^power, in which one factor may be a sum of logs."""
    result, logs, exponents = Fraction(1), None, []
    for value, power in factors:
        if isinstance(value, LogSum) and power == 1 and logs is None:
            logs = value
            continue
        if isinstance(value, Exponential):
            exponents.append(value.exponent.scaled(Fraction(power)))
            value = value.coefficient
        rational = as_rational(value, budget)
        check_budget((size(rational) - 2) * abs(power), budget)
        result *= rational**power
        check_budget(size(result), budget)
    rest = Exponential(result, _add_logs(exponents, budget)) if exponents and result else result
    return rest if logs is None else logs.scaled(as_rational(rest, budget))


def logarithm(value: Exact, budget: int) -> LogSum:
    if isinstance(value, Exponential):
        return _add_logs([logarithm(value.coefficient, budget), value.exponent], budget)
    p, q = as_rational(value, budget).as_integer_ratio()
    return LogSum(Fraction(0), {p: Fraction(1), q: Fraction(-1)} if p != q else {})


def exponential(value: Exact, budget: int) -> Exponential:
    return Exponential(Fraction(1), _as_logs(value, budget))


def _as_logs(value: Exact, budget: int) -> LogSum:
    return value if isinstance(value, LogSum) else LogSum(as_rational(value, budget), {})


def _add_logs(terms: list[LogSum], budget: int) -> LogSum:
    constant = Fraction(0)
    logs: defaultdict[int, Fraction] = defaultdict(Fraction)
    for term in terms:
        for m, coefficient in term.logs.items():
            logs[m] += coefficient
        constant += term.constant
        check_budget(size(constant), budget)
        check_budget(len(logs), MAX_LOGS)
    return LogSum(constant, dict(logs))


def _root(number: int, degree: int) -> int:
    """The whole degree-th root of a number above 1, by Newton's method from above."""
    if degree >= number.bit_length():
        raise NotExact
    root: int = 1 << -(-number.bit_length() // degree)
    while True:
        lower = ((degree - 1) * root + number // root ** (degree - 1)) // degree
        if lower >= root:
            break
        root = lower
    if root**degree != number:
        raise NotExact
    return root
