"""Enclosures of log and exp: the only functions that dmref takes from mpmath.

The one assumption of the whole package is here. Asked for p + 20 bits of log x or exp x,
at an x that fits in those bits, mpmath's answer has a relative error under 2^-p.
Its interval type is not used, because that misses true values.
"""

import threading
from functools import lru_cache
from typing import Any

from mpmath import libmp

from dmref.arithmetic.interval import Interval, TooWide, shift_down, shift_up
from dmref.errors import TooLargeError

GUARD_BITS = 20
MAX_EXP_MAGNITUDE = 2**16
MAX_SERIES_PLACES = 640  # up to here a log's series has at most 32 terms, and beats mpmath's

# These functions take their precision as an argument, so the user's `mp.prec` plays no part.
# They do fill shared caches, of log 2 for one, in steps that another thread must not see.
_mpmath_lock = threading.Lock()
_mpf_log = getattr(libmp, "mpf_ln", None) or libmp.mpf_log  # renamed in mpmath 1.4


def _point(function: Any, mantissa: int, exponent: int, bits: int) -> tuple[int, int]:
    """function(mantissa * 2^exponent) as a mantissa and exponent, right to `bits` bits."""
    precision = max(bits, mantissa.bit_length()) + GUARD_BITS
    argument = libmp.from_man_exp(mantissa, exponent)
    with _mpmath_lock:
        negative, digits, scale, _ = function(argument, precision, "n")
    return int(-digits if negative else digits), int(scale)


def fixed_log(mantissa: int, exponent: int, places: int, denominator: int = 1) -> int:
    """log(mantissa * 2^exponent / denominator) in units of 2^-places, within 2 units.

    The argument is x 2^twos, with x from 256 to 1,024. That also keeps mpmath away from
    arguments just above 1/4, where version 1.4 is very slow.
    """
    shift = 9 + denominator.bit_length() - mantissa.bit_length()
    p, q = (mantissa << shift, denominator) if shift > 0 else (mantissa, denominator << -shift)
    twos = exponent - shift
    # The parts are off by under 2 |twos| + 300 finer units, which is under one of the result's.
    # The last four bits are set so that few precisions occur, and the cached logs are reused.
    finer = (places + twos.bit_length() + 11) | 15
    if finer > MAX_SERIES_PLACES:
        log_x = _mpmath_log((p << finer) // q, -finer, finer)
    else:
        k = (2 * p + q) // (2 * q)  # the nearest whole number, whose log is cached
        log_x = _whole_log(k, finer) + 2 * _atanh(p - k * q, p + k * q, finer)
    return (log_x + twos * _whole_log(2, finer)) >> (finer - places)


def _mpmath_log(mantissa: int, exponent: int, places: int) -> int:
    """The log of a number from 2 to 1,024, within 2 units."""
    # The log is under 2^3, so mpmath is off by under one unit; the shift drops under one.
    digits, scale = _point(_mpf_log, mantissa, exponent, places + 3)
    return shift_down(digits, scale + places)


@lru_cache(maxsize=16_384)
def _whole_log(k: int, places: int) -> int:
    return _mpmath_log(k, 0, places)


def _atanh(p: int, q: int, places: int) -> int:
    """z + z^3/3 + z^5/5 + ... at z = p/q, for |z| <= 2^-10. Each term is off by under 3 units."""
    power = value = (abs(p) << places) // q
    square, divisor = power * power >> places, 1
    while power := power * square >> places:
        divisor += 2
        value += power // divisor
    return value if p > 0 else -value


def log(x: Interval, bits: int) -> Interval:
    """The log, to `bits` places after the binary point."""
    low, high, exponent = x
    if low <= 0:
        raise TooWide
    at_low = fixed_log(low, exponent, bits)
    rise = ((high - low) << bits) // low + 1  # log(high) - log(low) <= (high - low) / low
    return Interval(at_low - 2, at_low + 2 + rise, -bits)


def log1p(x: Interval, bits: int) -> Interval:
    """log(1 + x), to `bits` significant bits however small x is."""
    magnitude = x.magnitude()
    if magnitude < -bits:
        # log(1 + x) / x is within |x| < 2^-bits of 1.
        return x.times(Interval((1 << bits) - 1, (1 << bits) + 1, -bits), bits)
    bits += max(0, -magnitude)
    return log(Interval.total([Interval(1, 1, 0), x], bits), bits)


def exp(x: Interval, bits: int) -> Interval:
    """The exponential, to `bits` significant bits."""
    if x.magnitude() > MAX_EXP_MAGNITUDE:
        if x.low <= 0 <= x.high:
            raise TooWide
        raise TooLargeError(f"exp is limited to arguments under 2^{MAX_EXP_MAGNITUDE} in size")
    low, high = shift_down(x.low, x.exponent + bits), shift_up(x.high, x.exponent + bits)
    one = 1 << bits
    if high - low > one:
        raise TooWide
    digits, scale = _point(libmp.mpf_exp, low, -bits, bits + 1)
    # One unit each way covers mpmath; and e^w <= 1 + 2w for a width w of at most 1,
    # where (1 + 2^-bits)(1 + 2w) <= 1 + 2w + 3 * 2^-bits.
    growth = Interval(one - 1, one + 2 * (high - low) + 3, -bits)
    return Interval(digits, digits, scale).times(growth, bits)
