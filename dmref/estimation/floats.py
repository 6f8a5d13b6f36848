"""The vocabulary of the likelihood in plain floats, for searching. No result rests on these.

A difference of two log-gammas or digammas loses every digit when a is far above n, so each
difference is taken inside Stirling's series, where the large terms cancel on paper.
"""

from math import lgamma, log, log1p

SERIES_START = 16  # from here on, the terms that are left out are below a float's last place
SHORT = 8  # so few terms are quicker added up


def log_rising(a: float, n: float) -> float:
    """log a^(n) = log Gamma(a + n) - log Gamma(a), for a > 0 and n >= 0.

    >>> round(log_rising(1e300, 2) / log(1e300), 12)
    2.0
    """
    if a < SERIES_START:
        return lgamma(a + n) - lgamma(a)
    b = a + n
    leading = (a - 0.5) * log1p(n / a) + n * (log(b) - 1)
    return leading + _log_gamma_tail(1 / b) - _log_gamma_tail(1 / a)


def harmonics(a: float, n: int) -> tuple[float, float]:
    """H(a, n) = 1/a + ... + 1/(a+n-1), and the same with each term squared, for a > 0.

    They are the first derivative of log a^(n) in a, and minus the second.

    >>> harmonics(1.0, 2)
    (1.5, 1.25)
    """
    first = second = 0.0
    while n and (a < SERIES_START or n <= SHORT):
        term = 1 / a
        first += term
        second += term * term
        a += 1
        n -= 1
    if n:
        x, y = 1 / a, 1 / (a + n)
        gap = n * y * x  # x - y, without cancellation
        first += log1p(n * x) + gap / 2 + _digamma_tail(x) - _digamma_tail(y)
        second += gap * (1 + (x + y) / 2) + _trigamma_tail(x) - _trigamma_tail(y)
    return first, second


def _log_gamma_tail(x: float) -> float:
    s = x * x
    return x * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188))))


def _digamma_tail(x: float) -> float:
    s = x * x
    inner = 1 / 240 - s * (1 / 132 - s * (691 / 32760))
    return s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * inner)))


def _trigamma_tail(x: float) -> float:
    s = x * x
    inner = 1 / 30 - s * (5 / 66 - s * (691 / 2730))
    return x * s * (1 / 6 - s * (1 / 30 - s * (1 / 42 - s * inner)))
