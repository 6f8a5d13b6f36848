"""Running EM to a fixed point, sped up by squared extrapolation (Varadhan and Roland's SQUAREM)."""

from __future__ import annotations

from collections.abc import Iterator
from operator import sub

from dmref.estimation.mixture.em import EM, Step
from dmref.estimation.mixture.factors import Value, Values
from dmref.estimation.mixture.kernel import Model


def climb(em: EM, model: Model) -> Iterator[Step]:
    """Ever better steps, without end. None lowers the objective by more than rounding does."""
    yield (first := em.step(model))
    reach = 2
    while True:
        yield (second := _advance(em, first))
        length = min(_length(first, second), reach)
        if length > 1:
            trial = em.step(_extrapolate(first, second, length))
            if _no_worse(em, trial, second):
                reach *= 2 if length == reach else 1
                yield (second := trial)
            else:
                reach = max(2, reach // 4)
        yield (first := _advance(em, second))


def _advance(em: EM, step: Step) -> Step:
    """Newton's step, unless it went downhill, which the textbook's never does."""
    following = em.step(step.following)
    if em.method.name == "loo" or following.objective >= step.objective - noise(em, step):
        return following
    return em.step(em.step(step.model, newton=False).following)


def noise(em: EM, step: Step) -> float:
    """A generous guess at the rounding error of an objective, whose terms grow as N log N."""
    return 1e-13 * (abs(step.objective) + 10 * em.data.size * em.data.longest)


def _no_worse(em: EM, trial: Step, step: Step) -> bool:
    """By the objective where there is one and floats can tell, and else by the next change."""
    gain = trial.objective - step.objective
    if em.method.name != "loo" and abs(gain) > noise(em, step):
        return gain > 0
    return bool(trial.change < 10 * step.change)


def _vectors(first: Step, second: Step) -> Iterator[tuple[Values, Values, Values]]:
    """The weights, and then each component's alphas, at three successive steps."""
    models = first.model, second.model, second.following
    return zip(*([model.weights, *model.alphas] for model in models), strict=True)


def _length(first: Step, second: Step) -> Value:
    """1 / (1 - r), if each step is r times the one before. Tiny parameters count for little."""
    along = across = 0
    for xs, ys, zs in _vectors(first, second):
        for x, move, next_move in zip(xs, map(sub, ys, xs), map(sub, zs, ys), strict=True):
            if move:
                scaled = move / (x + x * x)
                along += scaled * move
                across += scaled * (move - next_move)
    return along / abs(across) if across else 1


def _extrapolate(first: Step, second: Step, length: Value) -> Model:
    """x + 2 s (y - x) + s^2 (z - 2 y + x), but within a factor of 4 of z, and so never negative."""
    twice, square = 2 * length, length * length
    weights, *alphas = (
        [
            far if z < 4 * (far := x + twice * (y - x) + square * (z - y - y + x)) < 16 * z else z
            for x, y, z in zip(*vectors, strict=True)
        ]
        for vectors in _vectors(first, second)
    )
    whole = sum(weights)
    return Model([weight / whole for weight in weights], alphas)
