"""Guesses at where EM is heading, from the steps that it has taken."""

from collections.abc import Sequence
from itertools import chain, islice
from operator import mul

from dmref.estimation.mixture.em.arithmetic import Value, Values
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.step import Step


def _flat(model: Model) -> Values:
    return list(chain(model.weights, *model.alphas))


def _near(model: Model, wanted: Values) -> Model:
    """The wanted parameters, where they are within a factor of 4 of the model's: never negative."""
    kept = iter([w if z < 4 * w < 16 * z else z for w, z in zip(wanted, _flat(model), strict=True)])
    weights, *alphas = (list(islice(kept, len(part))) for part in (model.weights, *model.alphas))
    whole = sum(weights)
    return Model([weight / whole for weight in weights], alphas)


def squarem_length(first: Step, second: Step) -> Value:
    """1 / (1 - r), if each step is r times the one before. Tiny parameters count for little."""
    moves = bends = 0
    for x, y, z in zip(*map(_flat, (first.model, second.model, second.following)), strict=True):
        if move := y - x:
            scale, bend = x + x * x, z - y - move
            moves, bends = moves + move * move / scale, bends + bend * bend / scale
    return type(moves)(float(moves / bends) ** 0.5) if bends else 1


def squarem(first: Step, second: Step, length: Value) -> Model:
    """x + 2 s (y - x) + s^2 (z - 2 y + x) for successive models: Varadhan and Roland (2008)."""
    twice, square = 2 * length, length * length
    triples = zip(*map(_flat, (first.model, second.model, second.following)), strict=True)
    wanted = [x + twice * (y - x) + square * (z - y - y + x) for x, y, z in triples]
    return _near(second.following, wanted)


def doubled(origin: Model, model: Model) -> Model:
    """Twice as far from the origin as the model is, in the logs of the parameters."""
    pairs = zip(_flat(origin), _flat(model), strict=True)
    return _near(model, [x and y * (y / x) for x, y in pairs])


def anderson(steps: Sequence[Step], epsilon: Value) -> Model:
    """Anderson (1965): average the steps' ends, with the weights that minimise their mean change.

    That is a least-squares problem, solved by Gram-Schmidt, newest step first.
    """
    target = _flat(steps[-1].following)

    def move_and_end(step: Step) -> tuple[Values, Values]:
        start, end = _flat(step.model), _flat(step.following)
        return [z and (y - x) / z for x, y, z in zip(start, end, target, strict=True)], end

    def without(pair: tuple[Values, Values], unit: tuple[Values, Values]) -> tuple[Values, Values]:
        part = _dot(pair[0], unit[0]) / _dot(unit[0], unit[0])
        return _less(pair[0], part, unit[0]), _less(pair[1], part, unit[1])

    last, *earlier = map(move_and_end, reversed(steps))
    best = last
    basis: list[tuple[Values, Values]] = []
    for move, end in earlier:
        gap = _less(move, 1, last[0]), _less(end, 1, last[1])
        size = _dot(gap[0], gap[0])
        for unit in basis:
            gap = without(gap, unit)
        if _dot(gap[0], gap[0]) > epsilon * (size + 100 * epsilon):  # or else it is rounding
            basis.append(gap)
            best = without(best, gap)
    return _near(steps[-1].following, best[1])


def _dot(first: Values, second: Values) -> Value:
    return sum(map(mul, first, second))


def _less(first: Values, times: Value, second: Values) -> Values:
    return [a - times * b for a, b in zip(first, second, strict=True)]
