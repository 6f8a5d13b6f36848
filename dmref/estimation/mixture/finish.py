"""The last stage of a fit: from the search's best run to a `MixtureFit` with digits to trust."""

from contextlib import suppress
from decimal import ROUND_UP, Decimal
from itertools import count, islice

from dmref.arithmetic import bits_for, decimal_context
from dmref.counts import Counts
from dmref.estimation.mixture.em.acceleration import accelerated_em
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.runs import Limits, Observer, Rule, Run, run_until, stationary
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.optimum.estimate import estimated
from dmref.estimation.mixture.optimum.maximum import Maximum
from dmref.estimation.mixture.optimum.models import GUARD_DIGITS, Models, as_mixture, heaviest_first
from dmref.estimation.mixture.optimum.newton import Newton
from dmref.estimation.mixture.optimum.objective import NoProof
from dmref.estimation.mixture.optimum.parameters import Parameters, ProvedParameters
from dmref.estimation.mixture.result import MixtureFit

FLOAT_TOLERANCE, NEWTON_TOLERANCE = 1e-13, 1e-11  # the best that floats reach; where Newton starts
ROUNDS, STEPS_PER_ROUND = 8, 150  # of EM and Newton's method in turn
FEW_STEPS = 40  # EM that converges within so many more has found nothing new to prove
ROUGH = Decimal("0.1")  # a residual so large that floats can measure it


def finished(
    counts: Counts,
    data: Data,
    run: Run,
    digits: int,
    limits: Limits,
    observer: Observer,
    offset: float,
    prove: bool = True,
) -> MixtureFit:
    """The run carried on to so many digits, unless it was stopped, and proved if it can be.

    `offset` is the log of the multinomial coefficients, which a run's trace leaves out.
    """
    finish, method = _Finish(Models(data, run.method, digits), run, limits, observer), run.method
    parameters = finish.parameters(prove)
    return MixtureFit(
        mixture=parameters.mixture,
        counts=counts,
        method=method.name,
        prior=method.prior,
        strength=method.strength,
        digits=digits,
        stopped="converged" if finish.is_converged else finish.run.stopped or "stalled",
        residual=finish.residual,
        trace=tuple(loglik + offset for loglik in finish.run.trace),
        boundaries=parameters.boundaries,
        _parameters=parameters,
    )


class _Finish:
    """The steps that finish `run`. After `_round`, its model is rounded and has this `residual`."""

    def __init__(self, models: Models, run: Run, limits: Limits, observer: Observer) -> None:
        self.models, self.run, self.limits, self.observer = models, run, limits, observer
        self.tolerance, self.residual = Decimal(f"1e-{models.digits}"), Decimal(1)

    @property
    def is_converged(self) -> bool:
        """Whether the residual is small enough. An interrupted search never counts as converged."""
        return self.residual <= self.tolerance and self.run.stopped != "interrupted"

    def parameters(self, prove: bool) -> Parameters:
        """The parameters, proved if they can be. If EM then runs long, the proof is tried again."""
        can_prove = prove and self.run.method.finds_maximum
        if can_prove and (proved := self._prove()):
            return proved
        length = len(self.run.trace)
        self._converge()
        if can_prove and self.is_converged and len(self.run.trace) > length + FEW_STEPS:
            self.run = self.run._replace(model=self.models.floats(self.run.model))
            if proved := self._prove():
                return proved
            self._converge()
        model = self.run.model
        plain = Parameters(as_mixture(model), self.models.boundaries(model))
        if prove and self.is_converged:
            return estimated(plain, self.models, model, self.residual, self._report)
        return plain

    def _report(self) -> None:
        self.observer(self.run)

    def _prove(self) -> ProvedParameters | None:
        """EM, which finds the boundaries, and Newton's method take turns until one is proved."""
        models, newton = self.models, Newton(self._report)
        with suppress(NoProof):
            for _ in range(ROUNDS):
                length = len(self.run.trace)
                self._run(models.float_em, _at_most(STEPS_PER_ROUND, models.float_em))
                if self.run.stopped:
                    break
                start = models.point(self.run.model)
                point, inverse = newton.ascend(start)
                model = models.at(point, self.run.model)
                if inverse and models.stays_on_boundaries(model, start.objective):
                    bits = bits_for(models.digits + GUARD_DIGITS + 2)
                    return self._accepted(Maximum.near(point, inverse, bits))
                self.run = self.run._replace(model=models.floats(model))
                em_has_stopped = len(self.run.trace) < length + STEPS_PER_ROUND
                if em_has_stopped and point is start and not inverse:
                    break  # neither method can move
        return None

    def _accepted(self, maximum: Maximum) -> ProvedParameters:
        """The maximum, rounded, becomes the run's model, unless its residual is too large."""
        before, point = self.run, maximum.within(0)[0]
        model = self.models.at(point, before.model)
        self.run = before._replace(model=model, trace=(*before.trace[:-1], float(point.loglik)))
        self._round()
        if not self.is_converged:
            self.run = before._replace(model=self.models.floats(model))
            raise NoProof
        numbers = count()
        places = [next(numbers) if weight else None for weight in model.weights]
        rounded, in_order = self.run.model, tuple(places[m] for m in heaviest_first(model))
        return ProvedParameters(
            as_mixture(rounded), self.models.boundaries(rounded), maximum, in_order
        )

    def _converge(self) -> None:
        """EM alone: in floats, and then in Decimals if that is not enough."""
        floats, decimals = self.models.float_em, self.models.decimal_em
        tolerance = Decimal(f"1e-{self.models.digits + 1}")
        self._run(floats, stationary(floats, max(float(tolerance), FLOAT_TOLERANCE)))
        self._round()
        for _ in range(3):  # again, if a component only now reaches a boundary
            if self.run.stopped:
                break
            model = self.models.floored(self.run.model)
            with decimals.arithmetic.context():
                # Where A is huge the textbook step hardly moves it, however far off. Newton's does.
                if self.is_converged and decimals.step(model).change <= self.tolerance:
                    break
                self.run = self.run._replace(model=model)
                self._run(decimals, stationary(decimals, tolerance))
            self._round()

    def _run(self, em: EM, rule: Rule) -> None:
        if not self.run.stopped:
            steps = islice(accelerated_em(em, self.run.model), 1, None)
            self.run = run_until(em, steps, rule, self.limits, self.observer, self.run.trace)

    def _round(self) -> None:
        """Round the model, and measure the largest relative change in a textbook step from it."""
        models, run = self.models, self.run
        # A run that was cut short should not then keep the user waiting on Decimals.
        residual = Decimal(0)
        if run.stopped and isinstance(run.model.weights[0], float):
            residual = Decimal.from_float(models.float_em.step(run.model, newton=False).change)
        with models.decimal_em.arithmetic.context():
            model = models.rounded(run.model)
            if residual < ROUGH:
                residual = models.decimal_em.step(models.floored(model), newton=False).change
        self.run = run._replace(model=model)
        self.residual = decimal_context(2, ROUND_UP).plus(residual)


def _at_most(steps: int, em: EM) -> Rule:
    """The rule that stops EM when Newton's method can take over, or after so many steps."""
    rule, taken = stationary(em, NEWTON_TOLERANCE), count(1)
    return lambda step: rule(step) or next(taken) >= steps
