"""Second opinions that share no code with dmref: Arb's balls, and plain enumeration."""

import itertools
import math
from contextlib import contextmanager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

import flint
from flint import arb, fmpq


@contextmanager
def precision(bits):
    before, flint.ctx.prec = flint.ctx.prec, bits
    try:
        yield
    finally:
        flint.ctx.prec = before


def ball(value):
    value = Fraction(value)
    return arb(fmpq(value.numerator, value.denominator))


def fraction(point):
    mantissa, exponent = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def ends(x):
    return fraction(x.mid()) - fraction(x.rad()), fraction(x.mid()) + fraction(x.rad())


def round_decimal(value, digits):
    context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def settled(compute, rounding):
    """Round the number that `compute` encloses, raising Arb's precision until both ends agree."""
    for bits in (400, 1_600, 6_400, 25_600):
        with precision(bits):
            x = compute()
        if x.is_finite() and x.rel_accuracy_bits() > 60:
            low, high = map(rounding, ends(x))
            if low == high:
                return low
    raise AssertionError("Arb did not settle the rounding")


def arb_decimal(compute, digits):
    return settled(compute, lambda value: round_decimal(value, digits))


def arb_logpmf(x, alpha):
    total, n = sum(map(Fraction, alpha)), sum(x)
    value = ball(n + 1).lgamma() + ball(total).lgamma() - ball(total + n).lgamma()
    for count, a in zip(x, map(Fraction, alpha), strict=True):
        if count:
            value += ball(a + count).lgamma() - ball(a).lgamma() - ball(count + 1).lgamma()
    return value


def urn_law(weights, n, reinforcement=1):
    """The chance of each count vector, by following the urn one draw at a time."""
    weights = [Fraction(weight) for weight in weights]
    law = {(0,) * len(weights): Fraction(1)}
    for _ in range(n):
        after = {}
        for x, chance in law.items():
            balls = [w + reinforcement * count for w, count in zip(weights, x, strict=True)]
            for k, mass in enumerate(balls):
                if mass:
                    y = (*x[:k], x[k] + 1, *x[k + 1 :])
                    after[y] = after.get(y, 0) + chance * mass / sum(balls)
        law = after
    return law


def expect(law, function):
    return sum(chance * function(x) for x, chance in law.items())


def pushed(law, function):
    """The law of function(x)."""
    result = {}
    for x, chance in law.items():
        result[function(x)] = result.get(function(x), 0) + chance
    return result


def every_stream(run, bounds):
    """The law of run(below) over all sequences of uniform draws with these bounds."""
    law = {}
    for draws in itertools.product(*map(range, bounds)):
        remaining = list(zip(bounds, draws, strict=True))

        def below(bound, remaining=remaining):
            expected, draw = remaining.pop(0)
            assert bound == expected
            return draw

        result = run(below)
        assert not remaining
        law[result] = law.get(result, 0) + Fraction(1, math.prod(bounds))
    return law


def assert_frequencies(draws, law, false_alarm=1e-9):
    """Chernoff's bound on each outcome: a right sampler fails with at most that chance."""
    assert set(draws) <= set(law)
    for outcome, chance in law.items():
        seen, p = draws.count(outcome) / len(draws), float(chance)
        pairs = [(seen, p), (1 - seen, float(1 - chance))]
        divergence = sum(a * math.log(a / b) for a, b in pairs if a)
        assert len(draws) * divergence <= math.log(2 * len(law) / false_alarm), (outcome, seen, p)
