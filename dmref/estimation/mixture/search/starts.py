"""Three kinds of fresh start for EM. Each finds optima that the others miss."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.acceleration import accelerated_em
from dmref.estimation.mixture.em.arithmetic import FLOATS
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import background
from dmref.estimation.mixture.em.step import EM, Step

HEEDED_CATEGORIES = 6  # annealing starts as though each row had so few
WARMING = 1.15
FROZEN = 0.25  # annealing ends where responsibilities are nearly 0 or 1 even at such a power
LLOYD_STEPS = 8
FAINT = 0.001  # in place of a responsibility of 0, so that under `ml` every row stays possible


def pooled(em: EM) -> list[float]:
    """Roughly the best single component, from which every guess is made."""
    data = em.data
    halves = background(data)
    unit = data.cells / len(data.rows) / sum(halves)
    alpha = [unit * half for half in halves]
    for _ in range(5):
        alpha = em.next_alpha(alpha, list(map(float, data.frequencies)))
    return alpha


def annealed(
    em: EM, centre: list[float], components: int, stream: Stream, iterations: int | None
) -> Iterator[Step]:
    """From random responsibilities, with an E-step that is flattened at first.

    A long row is so much likelier under the component that already holds it that plain EM
    never moves it. Raising the probabilities to a small power lets rows move until topics form.
    """
    data = em.data
    draws = [[stream.uniform() for _ in range(components)] for _ in data.rows]
    units = [f / sum(row) for f, row in zip(data.frequencies, draws, strict=True)]
    masses = [
        [row[m] * unit for row, unit in zip(draws, units, strict=True)] for m in range(components)
    ]
    model = em.m_step(Model([0.0] * components, [centre] * components), masses, newton=False)
    first = HEEDED_CATEGORIES * len(data.rows) / data.cells
    last = min(1.0, first / FROZEN)
    length = math.ceil(math.log(last / first, WARMING)) if components > 1 else 0
    length = min(length, iterations // 2) if iterations else length
    for done in range(length):
        power, joint = first * (last / first) ** (done / length), kernel.joint(data, model, FLOATS)
        loglik, masses = em.masses(joint)[0], em.masses([[x * power for x in c] for c in joint])[1]
        following = em.m_step(model, masses, newton=False)
        yield Step(model, loglik, loglik + em.log_prior(model), following, math.inf, annealed=True)
        model = following
    yield from accelerated_em(em, model)


def clustered(em: EM, centre: list[float], components: int, stream: Stream) -> Model:
    """From k-means on the rows' shares, which heeds the large categories above all."""
    data = em.data
    points = [
        {k: n / t for k, n in row.items()} for row, t in zip(data.rows, data.totals, strict=True)
    ]
    labels = [stream.below(components) for _ in points]
    for _ in range(LLOYD_STEPS):
        means, sizes = [[0.0] * data.categories for _ in range(components)], [0] * components
        for label, frequency in zip(labels, data.frequencies, strict=True):
            sizes[label] += frequency
        for point, label, frequency in zip(points, labels, data.frequencies, strict=True):
            for k, share in point.items():
                means[label][k] += share * frequency / sizes[label]
        distances = zip(*(_distances(points, mean) for mean in means), strict=True)
        labels = [row.index(min(row)) for row in distances]
    pairs = list(zip(labels, data.frequencies, strict=True))
    masses = [[f if label == m else f * FAINT for label, f in pairs] for m in range(components)]
    return em.m_step(em.m_step(Model([0.0] * components, [centre] * components), masses), masses)


def _distances(points: list[dict[int, float]], mean: list[float]) -> list[float]:
    """|point - mean|^2, less the |point|^2 that is the same for every mean."""
    square = sum(share * share for share in mean)
    return [square - 2 * sum([share * mean[k] for k, share in p.items()]) for p in points]


def seeded(em: EM, centre: list[float], components: int, stream: Stream) -> Model:
    """Each component leans towards one row."""
    alphas = [near_one_row(em, centre, stream) for _ in range(components)]
    return Model([1 / components] * components, alphas)


def near_one_row(em: EM, centre: list[float], stream: Stream) -> list[float]:
    """A fit to one random row, and to three rows' worth of all the others."""
    masses = [3 * f / em.data.size for f in em.data.frequencies]
    masses[random_row(em, stream)] += 1
    return em.next_alpha(centre, masses, newton=False)


def random_row(em: EM, stream: Stream) -> int:
    return bisect_right(list(accumulate(em.data.frequencies)), stream.below(em.data.size))
