"""The terms that the operations share, as Arb's balls, and the loop that turns balls to floats."""

from functools import wraps

from flint import arb, ctx

PRECISIONS = (128, 384, 1280, 2560, 5120)
NEGLIGIBLE = arb(2) ** -1080


def _decided(result):
    if isinstance(result, list | tuple):
        return all(map(_decided, result))
    if isinstance(result, arb):
        return result.is_finite() and (result.rel_accuracy_bits() > 56 or result.rad() < NEGLIGIBLE)
    return True


def _floats(result):
    if isinstance(result, list | tuple):
        return type(result)(map(_floats, result))
    return 0.0 if isinstance(result, arb) and result.contains(0) else float(result)


def accurate(formula):
    """Raise the precision until every ball in the result is narrower than a float's last place."""

    @wraps(formula)
    def function(*arguments):
        for bits in PRECISIONS:
            with ctx.workprec(bits):
                result = formula(*arguments)
                if _decided(result):
                    return _floats(result)
        raise ArithmeticError(f"{formula.__name__} is undecided at {bits} bits")

    return function


def total(numbers):
    return sum(numbers, arb(0))


def log_multisets(a, count):
    """log(Gamma(a + count) / (Gamma(a) count!))"""
    return (a + count).lgamma() - a.lgamma() - arb(count + 1).lgamma() if count else arb(0)


def harmonic(a, count):
    return (a + count).digamma() - a.digamma() if count else arb(0)


def harmonic_squares(a, count):
    if count < 30:
        return total(1 / (a + j) ** 2 for j in range(count))
    return arb(2).zeta(a) - arb(2).zeta(a + count)


def possible(x, alpha):
    return min(x) >= 0 and all(a > 0 for count, a in zip(x, alpha, strict=True) if count)


def logpmf(x, alpha):
    own = total(log_multisets(arb(a), count) for count, a in zip(x, alpha, strict=True) if count)
    return own - log_multisets(total(alpha), sum(x))


def pmf(x, alpha):
    return logpmf(x, alpha).exp() if possible(x, alpha) else arb(0)
