"""Newton's method on the full Hessian: to a maximum, away from a saddle, and on to any digits."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from operator import mul

from dmref.estimation.mixture.optimum.cholesky import NotPositive
from dmref.estimation.mixture.optimum.curvature import Curvature, TooCostly
from dmref.estimation.mixture.optimum.inverse import Inverse, in_coordinates
from dmref.estimation.mixture.optimum.objective import Decimals, NoProof, Point
from dmref.estimation.mixture.optimum.proof import gradient_bound, rounding_bound

BITS = (30, 45, 60, 90, 135)  # Python multiplies whole numbers of 30 bits fastest
ALLOWANCE = 2**18  # the allowance for the columns that are left out, in units of 2^-bits
MOST_STEPS, MOST_HALVINGS = 12, 12
MOST_FACTORISATIONS, FEWEST_FACTORISATIONS, TOTAL_WORK = 150, 4, 10**9
CELL_WORK = 100  # of the gradients in one step, for each count and component
SHORT_STEP = Decimal("1e-7")  # after a step this short, the Hessian can stay as it is
LEAST_GAIN = Decimal("1e-12")  # a saddle that offers less is taken to be flat
STEPS_PER_INVERSE = 16


def curvature_at(point: Point, bits: int) -> Curvature:
    return Curvature(point, bits, Fraction(ALLOWANCE, 2**bits))


class Newton:
    """Newton's method, which counts its work and raises TooCostly when that is used up."""

    def __init__(self, on_step: Callable[[], None]) -> None:
        self.on_step, self.factorisations, self.work = on_step, 0, 0

    def ascend(self, point: Point) -> tuple[Point, Inverse | None]:
        """The point after a few steps uphill; and the inverse there, if a maximum is very near."""
        for _ in range(MOST_STEPS):
            self.on_step()
            step, inverse = self._step(point)
            if inverse and max(entry.copy_abs() for entry in step) < SHORT_STEP:
                return point, inverse
            better = line_search(point, step, Decimal(0) if inverse else LEAST_GAIN)
            if better is None:
                break
            point = better
            if not inverse:  # off the saddle, EM is cheaper
                break
        return point, None

    def _step(self, point: Point) -> tuple[Decimals, Inverse | None]:
        """Newton's step with its inverse; or a direction in which F curves up; or nothing."""
        if min(point.diagonal) <= 0:
            return [], None
        for bits in BITS:
            curvature = self._curvature(point, bits)
            try:
                inverse = Inverse(curvature)
            except NotPositive:
                if direction := upward_direction(curvature):
                    return direction, None
            else:
                if inverse.margin > 10 * curvature.error:
                    return inverse.times(point.gradient), inverse
        return [], None

    def _curvature(self, point: Point, bits: int) -> Curvature:
        spent = self.factorisations >= MOST_FACTORISATIONS or self.work > TOTAL_WORK
        if spent and self.factorisations >= FEWEST_FACTORISATIONS:
            raise TooCostly
        curvature, objective = curvature_at(point, bits), point.objective
        self.factorisations += 1
        self.work += curvature.work + CELL_WORK * objective.data.cells * len(objective.components)
        return curvature


def upward_direction(curvature: Curvature) -> Decimals | None:
    """A direction in which F curves upwards by more than the error could explain, if there is one.

    The larger the shift at which the factorisation fails, the more F curves in its direction.
    """
    shift, found = 10 * curvature.error, None
    while shift < 1:
        try:
            curvature.factorise(-shift)
            break
        except NotPositive as failure:
            shift, found = 30 * shift, failure.direction
    if found is None:
        return None
    with curvature.point.context():
        direction = list(map(mul, in_coordinates(curvature, found), curvature.scales))
        slope = sum(map(mul, direction, curvature.point.gradient))
        length = max(map(abs, direction)).copy_sign(slope)  # so that it also points uphill
        return [entry / length for entry in direction]


def line_search(point: Point, step: Decimals, least_gain: Decimal) -> Point | None:
    """Backtracking: cut the step to a length of 1, and halve it until F gains over `least_gain`."""
    if not step:
        return None
    with point.context():
        length = max([Decimal(1), *map(abs, step)])
        for halvings in range(MOST_HALVINGS):
            trial = point.moved([entry / length / 2**halvings for entry in step], point.digits)
            if trial.objective_value - point.objective_value > least_gain:
                return trial
    return None


def converge(point: Point, inverse: Inverse, goal: Fraction) -> tuple[Point, Inverse]:
    """The point at which the bound on the gradient is under the goal, by the chord method.

    That is Newton's method with a fixed inverse. A step gains about as many bits as the inverse
    has, so after many steps the inverse is computed again with twice as many.
    """
    bounds = [gradient_bound(point)]
    while bounds[-1] >= goal:
        if len(bounds) > 3 and 8 * bounds[-1] > bounds[-4]:
            raise NoProof  # the steps do not converge
        if len(bounds) % STEPS_PER_INVERSE == 0:
            inverse = _finer(point, inverse)
        # The next point needs only the digits that the next step can get right.
        aim = max(goal, bounds[-1] / 2**inverse.bits) / 10**6
        digits = point.digits + int(rounding_bound(point) / aim).bit_length() // 3
        point = point.moved(inverse.times(point.gradient), digits)
        bounds.append(gradient_bound(point))
    return point, inverse


def _finer(point: Point, inverse: Inverse) -> Inverse:
    try:
        return Inverse(curvature_at(point, 2 * inverse.bits))
    except TooCostly:
        return inverse
    except NotPositive:
        raise NoProof from None
