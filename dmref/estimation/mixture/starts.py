"""Where EM starts from: fresh guesses, and moves that jolt a good model out of its optimum."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from dmref.distributions.stream import Stream
from dmref.estimation.mixture.climbing import climb
from dmref.estimation.mixture.em import EM, Step
from dmref.estimation.mixture.kernel import Model
from dmref.estimation.mixture.methods import background

HEEDED_CATEGORIES = 6  # annealing starts as though each row had so few
WARMING = 1.15
FROZEN = 0.25  # annealing ends where responsibilities are nearly 0 or 1 even at such a power


def pooled(em: EM) -> list[float]:
    """Roughly the best single component, from which every guess is made."""
    data = em.data
    halves = background(data.rows, data.frequencies, data.categories)
    unit = data.cells / len(data.rows) / sum(halves)
    alpha = [unit * half for half in halves]
    for _ in range(5):
        alpha = em.update(alpha, list(map(float, data.frequencies)))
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
    model = em.maximise(Model([0.0] * components, [centre] * components), masses, newton=False)
    first = HEEDED_CATEGORIES * len(data.rows) / data.cells
    last = min(1.0, first / FROZEN)
    length = math.ceil(math.log(last / first, WARMING)) if components > 1 else 0
    length = min(length, iterations // 2) if iterations else length
    for done in range(length):
        loglik, masses = em.expect(model, first * (last / first) ** (done / length))
        following = em.maximise(model, masses, newton=False)
        yield Step(model, loglik, loglik + em.log_prior(model), following, math.inf, annealed=True)
        model = following
    yield from climb(em, model)


def seeded(em: EM, centre: list[float], components: int, stream: Stream) -> Model:
    """Each component leans towards one row."""
    alphas = [_leaning(em, centre, stream) for _ in range(components)]
    return Model([1 / components] * components, alphas)


def _leaning(em: EM, centre: list[float], stream: Stream) -> list[float]:
    """A fit to one random row, and to three rows' worth of all the others."""
    masses = [3 * f / em.data.size for f in em.data.frequencies]
    masses[_random_row(em, stream)] += 1
    return em.update(centre, masses, newton=False)


def _random_row(em: EM, stream: Stream) -> int:
    return bisect_right(list(accumulate(em.data.frequencies)), stream.below(em.data.size))


def _victim(model: Model, stream: Stream) -> int:
    """The component that a move replaces: an empty one, or else any."""
    return model.weights.index(0) if 0 in model.weights else stream.below(len(model.weights))


def reseed(em: EM, centre: list[float], model: Model, stream: Stream) -> Model:
    """One component starts afresh, and its rows merge into the others."""
    m, weights, alphas = _victim(model, stream), list(model.weights), list(model.alphas)
    weights[m], alphas[m] = 1 / len(weights), _leaning(em, centre, stream)
    return Model([weight / sum(weights) for weight in weights], alphas)


def split_and_merge(em: EM, centre: list[float], model: Model, stream: Stream) -> Model:
    """One component's rows merge into the others, and it takes half the rows of another."""
    m, weights, alphas = _victim(model, stream), list(model.weights), list(model.alphas)
    weights[m] = 0.0
    if not any(weights):
        return model
    masses, row = em.expect(Model(weights, alphas))[1], _random_row(em, stream)
    other = max(range(len(weights)), key=lambda n: masses[n][row])
    parts = _coins(em, stream)
    masses[m] = [mass * part for mass, part in zip(masses[other], parts, strict=True)]
    masses[other] = [mass * (1 - part) for mass, part in zip(masses[other], parts, strict=True)]
    alphas[m] = alphas[other]
    return em.maximise(Model(weights, alphas), masses)


def resample(em: EM, centre: list[float], model: Model, stream: Stream) -> Model:
    """A few steps on a random half of the rows, which frees those that held themselves in place."""
    parts = _coins(em, stream)
    for _ in range(3):
        masses = em.expect(model)[1]
        halved = [[2 * r * part for r, part in zip(own, parts, strict=True)] for own in masses]
        model = em.maximise(model, halved)
    return model


def _coins(em: EM, stream: Stream) -> list[float]:
    """Nearly 0 or nearly 1 for each row; not quite, so that under `ml` every row stays possible."""
    return [0.999 if stream.bits(1) else 0.001 for _ in em.data.rows]


MOVES = (reseed, resample, split_and_merge, resample)
