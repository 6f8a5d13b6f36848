"""The proof that the profile crosses a cutoff near one A, by interval Newton (Moore 1966).

1. The profile at A is at least the objective at any alpha with that sum. It is higher by at most
   sum_k (h_k - the least h_k) times the change in alpha_k, since the objective is concave there.
2. Between A and t A, L and h each change by a factor within t, since their reciprocals
   are positive, rising and concave (see `tangents`). That bounds P' for all A within some w.
3. By the mean value theorem, a crossing within w lies at A - (P - cutoff) / P' for one of those
   P'. If all such places are within w, then there is one.
"""

from fractions import Fraction

from dmref.estimation.single.proof.bounds import Bounds, Range


def profile_excess(bounds: Bounds, excess_here: Range) -> Range:
    """P - cutoff, from the objective minus the cutoff at an alpha whose radius is under 1."""
    (low, high), radius = excess_here, bounds.radius()
    gain = bounds.slopes.width * bounds.concentration * radius / (1 - radius)
    return Range(low, high + gain)


def crossing_within(bounds: Bounds, excess: Range, w: Fraction) -> Range | None:
    """A range of A that holds a crossing, if steps 2 and 3 hold for this w; else None."""
    a, multiplier, h = bounds.concentration, bounds.slopes, bounds.shared_slope
    if w >= a:
        return None
    u = 1 - w / a
    slope = Range(multiplier.low * u, multiplier.high / u).minus(Range(h.low * u, h.high / u))
    if not slope.sign:
        return None
    places = [a - height / gradient for height in excess for gradient in slope]
    crossing = Range(min(places), max(places))
    return crossing if Range(a - w, a + w).holds(crossing) else None
