"""Running EM to a fixed point, with jumps ahead that are kept only if they do no harm.

Squared extrapolation suits the early climb. Where components overlap, EM then crawls along a
ridge, and two more jumps join in: Anderson's mixing, and a stride along the way come so far.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import count

from dmref.estimation.mixture.em import extrapolation
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.step import EM, Step

CRAWL = 12  # cycles after which a climb counts as slow
MEMORY = 8  # steps that are mixed, and cycles between strides


def climb(em: EM, model: Model) -> Iterator[Step]:
    """Ever better steps, without end. None lowers the objective by more than rounding does."""
    yield (first := em.step(model))
    reach, recent = 2, deque[Step](maxlen=MEMORY)
    for cycle in count():
        yield (second := _advance(em, first))
        best = second
        if (length := min(extrapolation.length(first, second), reach)) > 1:
            trial = em.step(extrapolation.extrapolated(first, second, length))
            if _no_worse(em, trial, best, slack=10):
                reach *= 2 if length == reach else 1
                yield (best := trial)
            else:
                reach = max(2, reach // 4)
        if cycle >= CRAWL:
            recent += first, second
            trial = _advance(em, em.step(extrapolation.mixed(recent, em.numbers.epsilon)))
            if _no_worse(em, trial, best, slack=1):
                yield (best := trial)
        if cycle % MEMORY == 0:
            if cycle >= CRAWL and (trial := _stride(em, model, best)) is not best:
                yield (best := trial)
            model = best.model
        yield (first := _advance(em, best))


def _stride(em: EM, origin: Model, step: Step) -> Step:
    """Onward from the origin through the step, twice as far each time, while that gains."""
    while em.method.name != "loo":
        trial = _advance(em, _advance(em, em.step(extrapolation.doubled(origin, step.model))))
        if trial.objective <= step.objective + noise(em, step):
            break
        step = trial
    return step


def _advance(em: EM, step: Step) -> Step:
    """Newton's step, unless it went downhill, which the textbook's never does."""
    following = em.step(step.following)
    if em.method.name == "loo" or following.objective >= step.objective - noise(em, step):
        return following
    return em.step(em.step(step.model, newton=False).following)


def noise(em: EM, step: Step) -> float:
    """A generous guess at the rounding error of an objective, whose terms grow as N log N."""
    return 1e-13 * (abs(step.objective) + 10 * em.data.size * em.data.longest)


def _no_worse(em: EM, trial: Step, step: Step, slack: int) -> bool:
    """By the objective where there is one and floats can tell, and else by the next change."""
    gain = trial.objective - step.objective
    if em.method.name != "loo" and abs(gain) > noise(em, step):
        return gain > 0
    return bool(trial.change < slack * step.change)
