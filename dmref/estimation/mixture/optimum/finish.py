"""From floats to a model: short decimal parameters, whose stationarity is checked in Decimals."""

from decimal import MAX_PREC, ROUND_DOWN, ROUND_UP, Decimal
from functools import reduce
from itertools import islice

from dmref.arithmetic import decimal_context
from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.em.acceleration import accelerated_em
from dmref.estimation.mixture.em.arithmetic import FLOATS, DecimalArithmetic, Values
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import Method
from dmref.estimation.mixture.em.runs import Limits, Observer, Run, run_until, stationary
from dmref.estimation.mixture.em.step import EM

SPARE_DIGITS = 5  # the parameters get so many more digits than they are to be stationary to
FLOAT_TOLERANCE = 1e-13
ROUGH = Decimal("0.1")  # a residual so large that floats can measure it


class Finish:
    """The last stage of a fit to so many digits."""

    def __init__(self, data: Data, method: Method, digits: int) -> None:
        self.data, self.method, self.digits = data, method, digits
        self.tolerance = Decimal(f"1e-{digits}")
        # A row's probability has some N K roundings, and Newton's step near a limit loses 8 digits.
        guard = SPARE_DIGITS + 8 + len(str(data.longest * data.categories))
        self.search, self.em = EM(data, method), EM(data, method, DecimalArithmetic(digits + guard))

    def converge(self, run: Run, limits: Limits, observer: Observer) -> tuple[Run, Decimal]:
        """The run carried on to stationarity, with its model rounded; and that model's residual."""
        tolerance = Decimal(f"1e-{self.digits + 1}")
        if not run.stopped:
            rule = stationary(self.search, max(float(tolerance), FLOAT_TOLERANCE))
            steps = islice(accelerated_em(self.search, run.model), 1, None)
            run = run_until(self.search, steps, rule, limits, observer, run.trace)
        run, residual = self.measured(run)
        for _ in range(3):  # again, if a component only now reaches a boundary
            if run.stopped or (residual <= self.tolerance and self._is_stationary(run.model)):
                break
            with self.em.arithmetic.context():
                steps = islice(accelerated_em(self.em, self._floored(run.model)), 1, None)
                rule = stationary(self.em, tolerance)
                run = run_until(self.em, steps, rule, limits, observer, run.trace)
            run, residual = self.measured(run)
        return run, residual

    def _is_stationary(self, model: Model) -> bool:
        """Where A is huge the textbook step hardly moves it, however far off. Newton's does."""
        with self.em.arithmetic.context():
            return bool(self.em.step(self._floored(model)).change <= self.tolerance)

    def measured(self, run: Run) -> tuple[Run, Decimal]:
        """The run with its model rounded, and the largest relative change in a textbook step."""
        # A run that was cut short should not then keep the user waiting on Decimals.
        rough = run.stopped and isinstance(run.model.weights[0], float)
        residual = Decimal.from_float(self.search.step(run.model, False).change if rough else 0)
        with self.em.arithmetic.context():
            model = self._rounded(run.model)
            if residual < ROUGH:
                residual = self.em.step(self._floored(model), newton=False).change
        return run._replace(model=model), decimal_context(2, ROUND_UP).plus(residual)

    def boundary(self, alpha: Values) -> str | None:
        """The limit that a component has run to, if any. A prior keeps it from them all."""
        if self.method.prior:
            return None
        if self.data.longest == 1 or len(alpha) - alpha.count(0) == 1:
            return "unidentified"
        with self.em.arithmetic.context():
            total = sum(alpha)
            if 2 * total > self.em.highest:
                return "multinomial"
            return "vertices" if 2 * total < 3 * self.em.lowest else None

    def _rounded(self, model: Model) -> Model:
        """Short decimals, heaviest component first, with weights that add up to exactly 1."""
        order = sorted(range(len(model.weights)), key=lambda m: -model.weights[m])
        down = decimal_context(self.digits + SPARE_DIGITS, ROUND_DOWN)
        rest = [down.create_decimal(model.weights[m]) for m in order[1:]]
        first = reduce(decimal_context(MAX_PREC).subtract, rest, Decimal(1))
        return Model([first, *rest], [self._rounded_alpha(model.alphas[m]) for m in order])

    def _rounded_alpha(self, alpha: Values) -> Values:
        short = decimal_context(self.digits + SPARE_DIGITS).create_decimal
        tiny = FLOATS.tiny if isinstance(alpha[0], float) else self.em.arithmetic.tiny
        least, zero = tiny * 10**9, Decimal(0)
        alpha = [short(a) if a > least else zero for a in alpha]
        if (boundary := self.boundary(alpha)) not in ("multinomial", "vertices"):
            return alpha
        scale = stand_in(boundary, self.data.size, self.data.longest, self.digits) / sum(alpha)
        return [short(a * scale) for a in alpha]

    def _floored(self, model: Model) -> Model:
        return Model(model.weights, [[a or self.em.floor for a in alpha] for alpha in model.alphas])


def stand_in(boundary: str | None, samples: int, longest: int, digits: int) -> Decimal:
    """A finite A for a limit, since no model holds an A of infinity or 0.

    The log-likelihood differs from its limit by terms in D N^2 / A, or in D N A, so at this power
    of ten the two agree to more than so many digits. Where A has no effect, it is 1.
    """
    far = digits + 20 + len(str(samples * longest**2))
    return Decimal((0, (1,), {"multinomial": far, "vertices": -far}.get(boundary or "", 0)))


def as_mixture(model: Model) -> DirichletMixture:
    return DirichletMixture(model.weights, [[a or 0 for a in v] for v in model.alphas])
