"""A run of EM: following its steps until a rule says stop."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from dmref.estimation.mixture.em.acceleration import rounding_error
from dmref.estimation.mixture.em.arithmetic import Value
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import Method
from dmref.estimation.mixture.em.step import EM, Step

PATIENCE = 20  # steps without progress, after which only rounding is left


class Limits(NamedTuple):
    """The user's limits on a run: its length, and the log-likelihood's least relative change."""

    iterations: int | None = None
    epsilon: float | None = None


class Run(NamedTuple):
    method: Method
    model: Model
    objective: float
    trace: tuple[float, ...]  # the log-likelihood after each step
    stopped: str | None = None  # the limit that ended it, if one did


# Says, after each step, whether to stop.
Rule = Callable[[Step], bool]
Observer = Callable[[Run], None]


def run_until(
    em: EM,
    steps: Iterable[Step],
    rule: Rule,
    limits: Limits,
    observer: Observer | None,
    trace: tuple[float, ...] = (),
) -> Run:
    """The run that extends `trace` by steps, until the rule or a limit stops it."""
    for step in steps:
        trace, stopped = (*trace, step.loglik), None
        if len(trace) == limits.iterations:
            stopped = "iterations"
        elif limits.epsilon and len(trace) > 1:
            small = abs(trace[-1] - trace[-2]) < limits.epsilon * abs(trace[-1])
            stopped = "epsilon" if small else None
        run = Run(em.method, step.model, step.objective, trace, stopped)
        if observer:
            observer(run)
        if stopped or rule(step):
            return run
    raise AssertionError("the steps have no end")


def small_gain(least: float, rival: Run | None = None) -> Rule:
    """The last three steps gained under `least`, or too little to catch up with the rival."""
    objectives: list[float] = []

    def rule(step: Step) -> bool:
        objectives.append(step.objective)
        if len(objectives) < 4:
            return False
        gain = abs(step.objective - objectives[-4])
        behind = rival.objective - step.objective if rival else 0
        return gain < max(least, behind / 5) or len(objectives) > 200

    return rule


def stationary(em: EM, tolerance: Value) -> Rule:
    """The change is within the tolerance, or neither it nor the objective improves any more."""
    least, highest, idle = float("inf"), -float("inf"), 0

    def rule(step: Step) -> bool:
        nonlocal least, highest, idle
        if step.change < least or step.objective > highest + rounding_error(em, step):
            least, highest, idle = step.change, max(highest, step.objective), 0
        idle += 1
        # A weight on its way to 0 changes by a steady factor, while the objective stands still.
        patience = PATIENCE if step.change < 1e-6 else 10 * PATIENCE
        return bool(step.change <= tolerance) or idle > patience

    return rule
