"""The proof that the objective F has a strict local maximum near a point, and of how near.

Suppose that at the point the gradient is no longer than e, and minus the Hessian is at least s > 0
times the identity; and that within a distance of 1 the third derivative in any direction is at
most L. Then within the distance R = s / (2 L), minus the Hessian is at least s / 2.

If 2 e / s < R, then F falls outwards all over the sphere of radius R, since its slope there is at
most e - R s / 2. So F has a maximum inside. F is strictly concave there, so the maximum is strict,
and is the only stationary point. Any point inside is within 2 / s times its gradient of it.
"""

from dataclasses import dataclass
from fractions import Fraction

from dmref.estimation.mixture.optimum.cholesky import NotPositive
from dmref.estimation.mixture.optimum.curvature import Curvature
from dmref.estimation.mixture.optimum.objective import Decimals, NoProof, Objective, Point
from dmref.estimation.mixture.rounding_error import relative_error, row_roundings


@dataclass(frozen=True)
class Proof:
    centre: Decimals
    concavity: Fraction  # s
    radius: Fraction  # R

    def distance(self, point: Point) -> Fraction:
        """The most that the log of any of a point's values can be from that of the maximum."""
        pairs = zip(map(Fraction, point.values), map(Fraction, self.centre), strict=True)
        from_centre = len(self.centre) * max(abs(a - b) / min(a, b) for a, b in pairs)
        if from_centre > self.radius:
            raise NoProof
        return 2 * gradient_bound(point) / self.concavity


def prove(curvature: Curvature, shift: Fraction) -> Proof:
    """The proof at the curvature's point, or NoProof. The shift must be under the margin."""
    point = curvature.point
    try:
        curvature.factorise(shift)
    except NotPositive:
        raise NoProof from None
    # Undoing the scaling multiplies the least eigenvalue by the least d, or more.
    s = (shift - curvature.error) / Fraction(max(curvature.scales)) ** 2 - rounding_bound(point)
    if s <= 0:
        raise NoProof
    radius = s / (2 * third_derivative_bound(point))  # under 1, as L bounds the Hessian's entries
    if 2 * gradient_bound(point) / s >= radius:
        raise NoProof
    return Proof(point.values, s, radius)


def gradient_bound(point: Point) -> Fraction:
    """The e of the proof: a bound on the length of the gradient."""
    largest = max(entry.copy_abs() for entry in point.gradient)
    return len(point.gradient) * Fraction(largest) + rounding_bound(point)


def third_derivative_bound(point: Point) -> Fraction:
    """The L of the proof: a bound on third derivatives within a distance of 1.

    Along a line at unit speed, log(alpha_k + j) and log(A + j) are logs of sums of exponentials
    with rates from -1 to 1. Their first three derivatives are the rates' mean, variance and third
    central moment, so at most 1, 1 and 2. In a row of N draws, l_m = log lambda_m P(x | alpha_m)
    has under n = 2 N + 1 such terms, so its derivatives are at most n, n and 2 n. The third
    derivative of log sum_m exp l_m is E l''' + 3 Cov(l', l'') + E (l' - E l')^3 under the
    responsibilities, so at most 2 n + 3 n^2 + 2 n^3 <= 7 n^3.

    The terms D lambda_m and rate alpha_mk are exponentials, and grow by under 3 times in that
    distance. The prior's shape has no third derivative, and is here for `rounding_bound`.
    """
    data = point.objective.data
    rows = sum(7 * f * (2 * n + 1) ** 3 for f, n in zip(data.frequencies, data.totals, strict=True))
    with point.context():
        weights, alphas = sum(point.model.weights), sum(map(sum, point.model.alphas))
        return rows + Fraction(3 * (data.size * weights + point.rate * alphas) + point.shape)


def rounding_bound(point: Point) -> Fraction:
    """The most that rounding in Decimals changes the norm of the gradient, or of the Hessian.

    An entry of either is a sum of terms whose sizes add up to less than L. Each term is a product
    of fewer than ten positive numbers, whose roundings are counted by `roundings`.
    """
    error = relative_error(point.digits, 10 * roundings(point.objective))
    return len(point.values) * Fraction(error) * third_derivative_bound(point)


def roundings(objective: Objective) -> int:
    """A bound on the roundings in a responsibility, or in any positive number of a `Point`."""
    data, components = objective.data, len(objective.components)
    return row_roundings(data.longest, data.categories, components) + components**2 * len(data.rows)
