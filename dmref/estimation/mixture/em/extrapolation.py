"""Guesses at where EM is heading, from the steps that it has taken."""

from collections import deque
from itertools import chain, islice
from operator import mul, sub

from dmref.estimation.mixture.em.arithmetic import Value, Values
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.step import Step

MEMORY = 8  # the steps that Anderson acceleration uses
NEAR = 0.1  # it takes EM to be linear, so it uses only steps with a smaller change


def squarem_length(first: Step, second: Step) -> Value:
    """1 / (1 - r), if each step is r times the one before. Tiny parameters count for little."""
    moves = bends = 0
    for x, y, z in zip(*map(_flat, (first.model, second.model, second.following)), strict=True):
        if move := y - x:
            scale, bend = x + x * x, z - y - move
            moves, bends = moves + move * move / scale, bends + bend * bend / scale
    return type(moves)(float(moves / bends) ** 0.5) if bends else 1


def squarem(first: Step, second: Step, length: Value) -> Model:
    """x + 2 s (y - x) + s^2 (z - 2 y + x), for successive models (Varadhan and Roland 2008)."""
    twice, square = 2 * length, length * length
    triples = zip(*map(_flat, (first.model, second.model, second.following)), strict=True)
    wanted = [x + twice * (y - x) + square * (z - y - y + x) for x, y, z in triples]
    return _near(second.following, wanted)


class Anderson:
    """Anderson (1965): combine the steps' ends, with the weights that best cancel their changes."""

    def __init__(self, epsilon: Value) -> None:
        self._epsilon = epsilon
        self._change: Values = []
        self._change_differences: deque[Values] = deque(maxlen=MEMORY)
        self._end_differences: deque[Values] = deque(maxlen=MEMORY)
        self._products: list[Values] = []  # the dot products of the change differences

    def record(self, step: Step) -> bool:
        """Take in a step, and say whether a guess can be made from it."""
        if float(step.change) > NEAR:
            return False
        end = _flat(step.following)
        change = [y and (y - x) / (y + x) for x, y in zip(_flat(step.model), end, strict=True)]
        if self._change:
            self._end_differences.append(list(map(sub, end, _flat(self._end))))
            self._change_differences.append(newest := list(map(sub, change, self._change)))
            new = [_dot(newest, other) for other in self._change_differences]
            old = [row[1 - MEMORY :] for row in self._products[1 - MEMORY :]]
            self._products = [[*row, last] for row, last in zip(old, new, strict=False)] + [new]
        self._change = change
        self._end: Model = step.following
        return bool(self._products)

    def guess(self) -> Model:
        """The weights solve a least-squares problem, by its normal equations."""
        right = [_dot(difference, self._change) for difference in self._change_differences]
        weights = _solve(self._products, right, 1_000 * self._epsilon)
        pairs = zip(_flat(self._end), zip(*self._end_differences, strict=True), strict=True)
        return _near(self._end, [end - sum(map(mul, weights, column)) for end, column in pairs])


def _solve(matrix: list[Values], right: Values, tolerance: Value) -> Values:
    """Gauss-Jordan elimination, last unknown first. One that adds only rounding is left at 0."""
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    used = set()
    for i in reversed(range(len(rows))):
        if rows[i][i] > tolerance * matrix[i][i]:
            pivot = [value / rows[i][i] for value in rows[i]]
            rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
            rows[i] = pivot
            used.add(i)
    return [row[-1] if i in used else 0 for i, row in enumerate(rows)]


def _dot(first: Values, second: Values) -> Value:
    return sum(map(mul, first, second))


def _flat(model: Model) -> Values:
    return list(chain(model.weights, *model.alphas))


def _near(model: Model, wanted: Values) -> Model:
    """The wanted parameters where they are within a factor of 4 of the model's, else its own."""
    kept = iter([w if z < 4 * w < 16 * z else z for w, z in zip(wanted, _flat(model), strict=True)])
    weights, *alphas = (list(islice(kept, len(part))) for part in (model.weights, *model.alphas))
    whole = sum(weights)
    return Model([weight / whole for weight in weights], alphas)
