"""The smallest interval that holds several others."""

from collections.abc import Sequence

from dmref.arithmetic.interval import Interval, shift_down, shift_up


def hull(intervals: Sequence[Interval], bits: int) -> Interval:
    """An interval around all of these, kept to `bits` bits below the largest.

    >>> hull([Interval(1, 2, 0), Interval(3, 3, 1)], 3)
    Interval(low=1, high=6, exponent=0)
    """
    exponent = max(interval.magnitude() for interval in intervals) - bits
    return Interval(
        min(shift_down(low, own - exponent) for low, _, own in intervals),
        max(shift_up(high, own - exponent) for _, high, own in intervals),
        exponent,
    )
