"""Accelerated EM. An extrapolated model is kept only if it is no worse than the last one.

SQUAREM helps at any distance from the optimum. Anderson acceleration is quicker once it is near.
"""

from collections.abc import Iterator

from dmref.estimation.mixture.em.extrapolation import Anderson, squarem, squarem_length
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.step import EM, Step


def accelerated_em(em: EM, model: Model) -> Iterator[Step]:
    """Ever better steps, without end. None lowers the objective by more than rounding does."""
    anderson, longest = Anderson(em.arithmetic.epsilon), 2
    yield (step := em.step(model))
    while True:
        first, step = step, _advance(em, step)
        yield step
        anderson.record(step)
        if (length := min(squarem_length(first, step), longest)) > 1:
            trial = em.step(squarem(first, step, length))
            if _no_worse(em, trial, step, slack=10):
                longest *= 2 if length == longest else 1
                yield (step := trial)
                anderson.record(step)
            else:
                longest = max(2, longest // 4)
        yield (step := _advance(em, step))
        while anderson.record(step) and _no_worse(em, trial := em.step(anderson.guess()), step):
            yield (step := trial)


def _advance(em: EM, step: Step) -> Step:
    """Newton's step, or the textbook's if Newton's lowers the objective."""
    following = em.step(step.following)
    if em.method.has_objective and following.objective < step.objective - rounding_error(em, step):
        return em.step(em.step(step.model, newton=False).following)
    return following


def rounding_error(em: EM, step: Step) -> float:
    """A generous guess at the rounding error of an objective, whose terms grow as N log N."""
    return 1e-13 * (abs(step.objective) + 10 * em.data.size * em.data.longest)


def _no_worse(em: EM, trial: Step, step: Step, slack: int = 1) -> bool:
    """By the objective where there is one and floats can tell, and else by the next change."""
    gain = trial.objective - step.objective
    if em.method.has_objective and abs(gain) > rounding_error(em, step):
        return gain > 0
    return bool(trial.change < slack * step.change)
