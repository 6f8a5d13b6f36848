"""Moving rows between components, where EM would leave them.

Most local optima of EM differ in the components of a few rows. A row raises the alphas of its rare
categories in the component that has it, and so it stays there. Both methods here judge a row with
that advantage taken away.
"""

from math import log, log2
from operator import attrgetter
from typing import NamedTuple

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.arithmetic import FLOATS
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.search.clustering import Point
from dmref.estimation.mixture.search.starts import from_labels

HOTTEST, COLDEST, STEPS = 1.8, 0.5, 20
MOST_TRIALS, DOUBTFUL = 30, 4  # rows whose margin is under so many bits are tried singly


def annealed(em: EM, points: list[Point], model: Model, labels: list[int], stream: Stream) -> Model:
    """Stochastic EM at falling temperatures (Celeux and Diebolt 1992), from these labels."""
    for step in range(STEPS):
        temperature = HOTTEST + (COLDEST - HOTTEST) * step / (STEPS - 1)
        model = from_labels(em, model.alphas, labels)
        rows = _fair_joint(em, points, model, labels)
        before, labels = labels, [_draw(row, temperature, stream) for row in rows]
        if labels == before:  # no row is in doubt
            break
    return model


def moved_singly(em: EM, points: list[Point], model: Model) -> Model:
    """Move each doubtful row to its second component, if that gains (Hartigan 1975)."""
    for _ in range(2):  # or any M-step would gain, whichever row moved
        model = em.step(model).following
    labels, trials = kernel.likeliest(em.data, model), []
    for i, (row, first) in enumerate(
        zip(_fair_joint(em, points, model, labels), labels, strict=True)
    ):
        second = max((m for m in range(len(row)) if m != first), key=row.__getitem__)
        if (margin := row[first] - row[second]) < DOUBTFUL:
            trials.append((margin, i, first, second))
    best = _State.of(em, model, kernel.joint(em.data, model, FLOATS))
    for _, i, first, second in sorted(trials)[:MOST_TRIALS]:
        best = max(best, best.moved(em, i, first, second), key=attrgetter("objective"))
    return best.model


class _State(NamedTuple):
    """A model with its E-step, of which a move needs to redo only two components."""

    model: Model
    joint: list[list[float]]
    masses: list[list[float]]
    objective: float

    @staticmethod
    def of(em: EM, model: Model, joint: list[list[float]]) -> "_State":
        loglik, masses = em.masses(joint)
        return _State(model, joint, masses, loglik + em.log_prior(model))

    def moved(self, em: EM, i: int, source: int, target: int) -> "_State":
        """After row i's mass in the source has gone to the target, and both are refitted."""
        weights, alphas, joint = list(self.model.weights), list(self.model.alphas), list(self.joint)
        for m, added in (source, -self.masses[source][i]), (target, self.masses[source][i]):
            masses = list(self.masses[m])
            masses[i] += added
            weights[m] += added / em.data.size
            if not any(masses) or weights[m] <= 0:
                return self
            alphas[m] = em.next_alpha(alphas[m], masses)
            [joint[m]] = kernel.joint(em.data, Model([weights[m]], [alphas[m]]), FLOATS)
        return _State.of(em, Model(weights, alphas), joint)


def _draw(logs: tuple[float, ...], temperature: float, stream: Stream) -> int:
    """An index, with chance in proportion to 2^(log / temperature), by the Gumbel-max method."""
    least = max(logs) - 20 * temperature
    noisy = [x - temperature * log2(-log(stream.uniform())) if x > least else x for x in logs]
    return noisy.index(max(noisy))


def _fair_joint(
    em: EM, points: list[Point], model: Model, labels: list[int]
) -> list[tuple[float, ...]]:
    """For each row, log2 P(m, row) as though half of the row were in each component m.

    That is about what the row adds to the objective by joining. A category's alpha is taken to be
    in proportion to its pseudo-count plus the number of the component's rows that use it.
    """
    columns = kernel.joint(em.data, model, FLOATS)
    uses = [list(em.pseudo_counts) for _ in columns]
    for point, label in zip(points, labels, strict=True):
        for k in point.categories:
            uses[label][k] += point.frequency
    for m, column in enumerate(columns):
        raised = [log2(1 + 0.5 / count) for count in uses[m]]
        lowered = [log2(1 - 0.5 / max(count, 1)) for count in uses[m]]
        total = sum(uses[m])
        for i, point in enumerate(points):
            half, logs = (-0.5, lowered) if labels[i] == m else (0.5, raised)
            size = len(point.categories)
            column[i] += sum(point.pick(logs)) - size * log2(1 + half * size / total)
    return list(zip(*columns, strict=True))
