"""The two-stage sampler: draw shares from the Dirichlet, then counts from the multinomial.

Its cost grows with log n, where the urn's grows with n. Every step is a method that would be
exact in real arithmetic, carried out with GUARD_DIGITS more decimal digits than n has. So the
only error is rounding, which moves a probability by about 10^-GUARD_DIGITS a step. Gamma variates
are kept as logs, and so do not underflow at tiny alpha. Decimal arithmetic is specified to the
last digit, so a seed gives the same draws everywhere.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from decimal import Context, Decimal, getcontext, localcontext
from fractions import Fraction
from itertools import accumulate

from dmref.arithmetic import as_decimal, decimal_context
from dmref.distributions.sampling.stream import Stream

GUARD_DIGITS = 30
FEW_TRIALS = 64


def _working_precision(n: int) -> AbstractContextManager[Context]:
    return localcontext(decimal_context(GUARD_DIGITS + n.bit_length() // 3))


def _uniform(stream: Stream) -> Decimal:
    bits = 4 * getcontext().prec
    return Decimal(2 * stream.bits(bits) + 1) / (2 << bits)


def _normal(stream: Stream) -> Decimal:
    """A standard normal: v/u, with (u, v) uniform on (v/u)^2 <= -4 log u (Kinderman-Monahan)."""
    while True:
        u = _uniform(stream)
        z = (_uniform(stream) - Decimal("0.5")) * Decimal("1.72") / u  # 1.72 > sqrt(8/e)
        # The first two tests only avoid the log, as 1 - u <= -log u <= 1/u - 1.
        height = z * z / 4
        if height <= 1 - u or (height <= 1 / u - 1 and height <= -u.ln()):
            return z


def _gamma(shape: Decimal, stream: Stream) -> Decimal:
    """A gamma variate of shape at least 1, by Marsaglia and Tsang's rejection from a normal."""
    d = shape - Decimal(1) / 3
    spread = (9 * d).sqrt()
    while True:
        z, u = _normal(stream), _uniform(stream)
        v = (1 + z / spread) ** 3
        if v <= 0:
            continue
        # The first test is their squeeze, which mostly avoids the logs.
        if u < 1 - Decimal("0.0331") * z**4 or u.ln() < z * z / 2 + d * (1 - v + v.ln()):
            return d * v


def _log_gamma(shape: Decimal, stream: Stream) -> Decimal:
    """The log of a gamma variate: Gamma(a) is Gamma(a + 1) U^(1/a), for U uniform."""
    if shape == 0:
        return Decimal("-Infinity")
    return _gamma(shape + 1, stream).ln() + _uniform(stream).ln() / shape


def _binomial(n: int, p: Decimal, stream: Stream) -> int:
    """How many of n uniform points fall below p.

    The middle point has a beta distribution. Drawing it settles half of the points at once,
    and leaves the other half uniform on their side of it.
    """
    count = 0
    while n > FEW_TRIALS and 0 < p < 1:
        rank = (n + 1) // 2
        left, right = _gamma(Decimal(rank), stream), _gamma(Decimal(n + 1 - rank), stream)
        middle = left / (left + right)
        if middle < p:
            count, n, p = count + rank, n - rank, (p - middle) / (1 - middle)
        else:
            n, p = rank - 1, p / middle
    if not 0 < p < 1:
        return count + (n if p else 0)
    bits = 4 * getcontext().prec
    bound = int(p * (1 << bits))
    return count + sum(stream.bits(bits) < bound for _ in range(n))


def _multinomial(n: int, weights: list[Decimal], stream: Stream) -> tuple[int, ...]:
    """Each category in turn takes a binomial share of what is left."""
    remaining = list(accumulate(reversed(weights)))[::-1]
    counts = []
    for weight, rest in zip(weights, remaining, strict=True):
        counts.append(_binomial(n, weight / rest, stream) if n and weight else 0)
        n -= counts[-1]
    return tuple(counts)


def _dirichlet(alpha: Sequence[Fraction], stream: Stream) -> list[Decimal]:
    """Independent gamma variates, over their sum."""
    logs = [_log_gamma(as_decimal(a), stream) for a in alpha]
    largest = max(logs)
    weights = [(log - largest).exp() for log in logs]
    total = sum(weights)
    return [weight / total for weight in weights]


def draw_shares(alpha: Sequence[Fraction], stream: Stream) -> tuple[Decimal, ...]:
    with _working_precision(0):
        return tuple(share or Decimal(0) for share in _dirichlet(alpha, stream))


def draw_multinomial(p: Sequence[Fraction], n: int, stream: Stream) -> tuple[int, ...]:
    with _working_precision(n):
        return _multinomial(n, [as_decimal(share) for share in p], stream)


def draw_two_stage(alpha: Sequence[Fraction], n: int, stream: Stream) -> tuple[int, ...]:
    with _working_precision(n):
        return _multinomial(n, _dirichlet(alpha, stream), stream)
