"""Rising factorials and harmonic sums in floats, for searching. No printed digit rests on these.

A difference of two log-gammas or digammas loses every digit when a is far above n, so each
difference is taken inside Stirling's series, where the large terms cancel on paper.
"""

from collections.abc import Sequence
from math import lgamma, log, log1p

LN2 = log(2)
SERIES_START = 16  # from here on, the terms that are left out are below a float's last place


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


def log2_risings(a: float, counts: Sequence[int], start: float = 0) -> list[float]:
    """start + log2 a^(n) for each count n, with an absolute error near 1e-16 log Gamma(a + n)."""
    if a > 1e4:  # two log-gammas would cancel
        return [start + log_rising(a, n) / LN2 for n in counts]
    shift = start * LN2 - lgamma(a)
    return [(lgamma(a + n) + shift) / LN2 for n in counts]


def _log_gamma_tail(x: float) -> float:
    s = x * x
    return x * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188))))


def harmonic_sums(a: float, counts: Sequence[int], weights: Sequence[float]) -> tuple[float, float]:
    """The sum of weight * H(a, count), and the same with the terms of each H squared.

    H(a, n) = 1/a + ... + 1/(a+n-1). The counts are distinct, above 0 and in rising order.

    >>> harmonic_sums(1.0, [1, 2], [1, 2])
    (4.0, 3.5)
    """
    first = second = 0.0
    remaining, done, j = sum(weights), 0, 0
    while done < len(counts) and a + j < SERIES_START:
        term = 1 / (a + j)
        first += remaining * term
        second += remaining * term * term
        j += 1
        if counts[done] == j:
            done += 1
            remaining = sum(weights[done:])
    if done == len(counts):
        return first, second
    # The rest of each H is a difference of digammas, or of trigammas, at z + n and at z.
    # An n of 0 with minus the whole weight subtracts the series at z once for all.
    z = a + j
    for count, weight in zip([j, *counts[done:]], [-remaining, *weights[done:]], strict=True):
        if weight:
            n = count - j
            x = 1 / (z + n)
            s = x * x
            inner = 1 / 240 - s * (1 / 132 - s * (691 / 32760))
            digamma = 1 / 12 - s * (1 / 120 - s * (1 / 252 - s * inner))
            inner = 1 / 30 - s * (5 / 66 - s * (691 / 2730))
            trigamma = 1 / 6 - s * (1 / 30 - s * (1 / 42 - s * inner))
            first += weight * (log1p(n / z) - 0.5 * x - s * digamma)
            second += weight * (n * x / z - s * (0.5 + x * trigamma))
    return first, second
