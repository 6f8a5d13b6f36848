"""Accelerated EM. An extrapolated model is kept only if it is no worse than the plain one.

SQUAREM runs from the start. Anderson acceleration and a line search join in if EM is slow.
"""

from collections import deque
from collections.abc import Iterator
from itertools import count

from dmref.estimation.mixture.em import extrapolation
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.step import EM, Step

SLOW = 12  # cycles after which a run counts as slow
MEMORY = 8  # steps that Anderson acceleration uses, and cycles between line searches


def accelerated_em(em: EM, model: Model) -> Iterator[Step]:
    """Ever better steps, without end. None lowers the objective by more than rounding does."""
    yield (first := em.step(model))
    longest, recent = 2, deque[Step](maxlen=MEMORY)
    for cycle in count():
        yield (second := _advance(em, first))
        best = second
        if (length := min(extrapolation.squarem_length(first, second), longest)) > 1:
            trial = em.step(extrapolation.squarem(first, second, length))
            if _no_worse(em, trial, best, slack=10):
                longest *= 2 if length == longest else 1
                yield (best := trial)
            else:
                longest = max(2, longest // 4)
        if cycle >= SLOW:
            recent += first, second
            trial = _advance(em, em.step(extrapolation.anderson(recent, em.arithmetic.epsilon)))
            if _no_worse(em, trial, best, slack=1):
                yield (best := trial)
        if cycle % MEMORY == 0:
            if cycle >= SLOW and (trial := _line_search(em, model, best)) is not best:
                yield (best := trial)
            model = best.model
        yield (first := _advance(em, best))


def _line_search(em: EM, origin: Model, step: Step) -> Step:
    """Double the step from `origin` while the objective improves."""
    while em.method.has_objective:
        trial = _advance(em, _advance(em, em.step(extrapolation.doubled(origin, step.model))))
        if trial.objective <= step.objective + rounding_error(em, step):
            break
        step = trial
    return step


def _advance(em: EM, step: Step) -> Step:
    """Newton's step, or the textbook's if Newton's lowers the objective."""
    following = em.step(step.following)
    if not em.method.has_objective or following.objective >= step.objective - rounding_error(
        em, step
    ):
        return following
    return em.step(em.step(step.model, newton=False).following)


def rounding_error(em: EM, step: Step) -> float:
    """A generous guess at the rounding error of an objective, whose terms grow as N log N."""
    return 1e-13 * (abs(step.objective) + 10 * em.data.size * em.data.longest)


def _no_worse(em: EM, trial: Step, step: Step, slack: int) -> bool:
    """By the objective where there is one and floats can tell, and else by the next change."""
    gain = trial.objective - step.objective
    if em.method.has_objective and abs(gain) > rounding_error(em, step):
        return gain > 0
    return bool(trial.change < slack * step.change)
