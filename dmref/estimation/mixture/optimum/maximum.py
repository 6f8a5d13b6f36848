"""`Maximum`: a proved local maximum, and the parameters there as `Real`s, to any digits."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal
from fractions import Fraction
from typing import Any

from dmref.arithmetic import Interval, Real, decimal_context, enclosed
from dmref.errors import TooLargeError, UndecidedError
from dmref.estimation.mixture.optimum import newton
from dmref.estimation.mixture.optimum.cholesky import NotPositive
from dmref.estimation.mixture.optimum.curvature import Curvature
from dmref.estimation.mixture.optimum.inverse import Inverse
from dmref.estimation.mixture.optimum.objective import Decimals, NoProof, Objective, Point
from dmref.estimation.mixture.optimum.proof import Proof, prove, roundings, third_derivative_bound
from dmref.estimation.mixture.rounding_error import around, relative_error

ATTEMPTS = (4, 0), (64, 15)  # what the estimated margin is divided by, and the extra bits for it
FREE_BITS = 400  # so many more bits than the fit asked for are never refused
MAX_WORK = 10**13  # counts times components times bits cubed: about a minute
MAX_ERROR_WORK = 5 * 10**9  # multiply-adds for the standard errors
ERROR_BITS = (42, 60, 120, 240)  # their Hessian gets the first of these that is sure of 5 digits
UPWARDS = decimal_context(3, ROUND_UP)


class Maximum:
    """A proved maximum. It keeps the nearest point so far, and takes Newton's steps on demand."""

    def __init__(self, proof: Proof, point: Point, inverse: Inverse, bits: int) -> None:
        self.proof, self.objective, self._inverse = proof, point.objective, inverse
        self._first_bits, self.fit_bits = inverse.bits, bits
        self._keep(point)

    @staticmethod
    def near(point: Point, inverse: Inverse, bits: int) -> Maximum:
        """The maximum that Newton's method reaches from a point, for a fit to so many bits."""
        for divisor, extra in ATTEMPTS:
            shift = inverse.margin / divisor
            concavity = shift * Fraction(min(point.diagonal)) / 4  # somewhat less than the proof's
            goal = concavity**2 / (4 * third_derivative_bound(point))
            point, _ = newton.converge(point, inverse, min(goal, concavity / 2**bits))
            try:
                proof = prove(Curvature(point, inverse.bits + extra, shift / 4), shift)
            except NoProof:
                continue
            return Maximum(proof, point, inverse, bits)
        raise NoProof

    def within(self, bits: int) -> tuple[Point, Decimal]:
        """A point, and a bound under 2^-bits on how far each of its logs is from the maximum's."""
        if self._bits < bits:
            size = self.objective.data.cells * len(self.objective.components)
            if bits > self.fit_bits + FREE_BITS and size * bits**3 > MAX_WORK:
                raise TooLargeError(
                    f"{bits:,} bits of this fit are past the limit on its work; fit with more "
                    "digits, and compare numbers that may be equal by their rounded values"
                )
            try:
                goal = self.proof.concavity / 2 ** (bits + 8)
                point, self._inverse = newton.converge(self._best[0], self._inverse, goal)
                self._keep(point)
            except NoProof:
                raise UndecidedError("so many digits could not be proved; ask for fewer") from None
        return self._best

    def _keep(self, point: Point) -> None:
        distance = self.proof.distance(point)
        self._best = point, UPWARDS.divide(*distance.as_integer_ratio())
        self._bits = int(1 / distance).bit_length() - 2

    def value(self, coordinate: int) -> Real:
        return enclosed(_Value(self, coordinate), positive=True)

    def __reduce__(self) -> tuple[Any, ...]:
        point = self._best[0]
        state = self.objective, point.values, point.digits, self._first_bits, self.fit_bits
        return _unpickle, (self.proof, *state)


def share_errors(point: Point) -> tuple[tuple[float, ...], ...] | None:
    """The standard errors of each component's shares at a maximum, or None past a limit."""
    for bits in ERROR_BITS:
        with suppress(NotPositive, NoProof):
            curvature = newton.curvature_at(point, bits)
            if curvature.size * len(curvature.gram) ** 2 // 2 > MAX_ERROR_WORK:
                break
            if (inverse := Inverse(curvature)).margin > 10**5 * curvature.error:
                return tuple(map(inverse.share_errors, range(len(curvature.blocks))))
    return None


def _unpickle(
    proof: Proof, objective: Objective, values: Decimals, digits: int, first_bits: int, bits: int
) -> Maximum:
    point = Point(objective, values, digits)
    return Maximum(proof, point, Inverse(newton.curvature_at(point, first_bits)), bits)


@dataclass(frozen=True)
class _Value:
    maximum: Maximum
    coordinate: int

    def __call__(self, bits: int) -> Interval:
        point, distance = self.maximum.within(bits)  # exp(distance) < 1 + 2 distance
        return around(point.values[self.coordinate], UPWARDS.multiply(2, distance), bits + 32)


@dataclass(frozen=True)
class Mass:
    """The expected size of a component m at the maximum: the sum of r_im rows[i] over some rows.

    It is a whole number, from the rows that mostly belong to m, plus and minus small parts. Only
    those parts are uncertain. So a weight such as 37/128 + 10^-500, which is nearly a tie when
    it is rounded, does not need 500 digits of the maximum.
    """

    maximum: Maximum
    component: int
    rows: Mapping[int, int]

    def real(self) -> Real:
        certain, gained, lost = self._parts(self.maximum.within(0)[0])
        return enclosed(self, positive=True) if gained or lost else Real(certain)

    def uncertain_part(self) -> Decimal:
        """The size of the small parts, relative to the whole."""
        certain, gained, lost = self._parts(self.maximum.within(0)[0])
        return UPWARDS.divide(UPWARDS.add(gained, lost), UPWARDS.add(certain, gained))

    def _parts(self, point: Point) -> tuple[int, Decimal, Decimal]:
        m, certain, gained, lost = self.component, 0, Decimal(0), Decimal(0)
        with point.context():
            for i, count in self.rows.items():
                r = point.responsibilities[i]
                if 2 * r[m] > 1:
                    certain += count
                    lost += count * sum(r[:m] + r[m + 1 :])
                else:
                    gained += count * r[m]
        return certain, gained, lost

    def __call__(self, bits: int) -> Interval:
        # Over a distance t, the log of a responsibility changes by at most 2 (2 N + 1) t.
        slope = 2 * (2 * self.maximum.objective.data.longest + 1)
        known_bits = -self.uncertain_part().adjusted() * 332 // 100  # 3.32 bits to a digit
        needed = max(0, bits - known_bits)
        if (
            bits < 4 * known_bits
        ):  # to settle a near tie, the small parts need no more than a few digits
            needed = min(needed, self.maximum.fit_bits)
        point, distance = self.maximum.within(needed + slope.bit_length() + 8)
        rounding = relative_error(point.digits, 2 * roundings(point.objective))
        error = UPWARDS.fma(2 * slope, distance, UPWARDS.multiply(2, rounding))
        certain, gained, lost = self._parts(point)
        terms = [around(gained, error, bits + 32), around(lost, error, bits + 32).negated()]
        return Interval.total([Interval(certain, certain, 0), *terms], bits + 32)
