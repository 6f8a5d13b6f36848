"""Moves that take a model out of its local optimum, so that EM can look for a better one."""

import math

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.arithmetic import FLOATS
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.search.starts import FAINT, near_one_row, random_row

RECONSIDERED_STEPS = 5


def _to_replace(model: Model, stream: Stream) -> int:
    """The component that a move replaces: an empty one, or else any."""
    return model.weights.index(0) if 0 in model.weights else stream.below(len(model.weights))


def reseed(em: EM, centre: list[float], model: Model, stream: Stream) -> Model:
    """One component starts afresh, and its rows merge into the others."""
    m, weights, alphas = _to_replace(model, stream), list(model.weights), list(model.alphas)
    weights[m], alphas[m] = 1 / len(weights), near_one_row(em, centre, stream)
    model = Model([weight / sum(weights) for weight in weights], alphas)
    return reconsider(em, centre, model, stream)


def split_and_merge(em: EM, centre: list[float], model: Model, stream: Stream) -> Model:
    """One component's rows merge into the others, and it takes half the rows of another."""
    m, weights, alphas = _to_replace(model, stream), list(model.weights), list(model.alphas)
    weights[m] = 0.0
    if not any(weights):
        return model
    masses, row = em.e_step(Model(weights, alphas))[1], random_row(em, stream)
    other = max(range(len(weights)), key=lambda n: masses[n][row])
    parts = _coins(em, stream)
    masses[m] = [mass * part for mass, part in zip(masses[other], parts, strict=True)]
    masses[other] = [mass * (1 - part) for mass, part in zip(masses[other], parts, strict=True)]
    alphas[m] = alphas[other]
    return reconsider(em, centre, em.m_step(Model(weights, alphas), masses), stream)


def reconsider(em: EM, centre: list[float], model: Model, stream: Stream) -> Model:
    """A few steps in which every component is judged as though it held the same part of a row.

    A row adds about 1 to the expected count of each of its categories, in the component that holds
    it. For a rare category that is much of alpha, and so the row holds itself in place.
    """
    data, masses = em.data, em.e_step(model)[1]
    parts = [stream.uniform() for _ in data.rows]
    for _ in range(RECONSIDERED_STEPS):
        columns = kernel.joint(data, model, FLOATS)
        for column, alpha, own in zip(columns, model.alphas, masses, strict=True):
            counts = kernel.expected_counts(data.numerators, alpha, own, FLOATS).counts
            effects = [
                1 / (e + p + FLOATS.tiny) for e, p in zip(counts, em.pseudo_counts, strict=True)
            ]
            for i, row in enumerate(data.rows):
                added = parts[i] - own[i] / data.frequencies[i]
                column[i] += sum([math.log2(max(1 + added * effects[k], FAINT)) for k in row])
        masses = em.masses(columns)[1]
        model = em.m_step(model, masses)
    return model


def resample(em: EM, centre: list[float], model: Model, stream: Stream) -> Model:
    """A few steps on a random half of the rows, which leaves the others free to move."""
    parts = _coins(em, stream)
    for _ in range(3):
        masses = em.e_step(model)[1]
        halved = [[2 * r * part for r, part in zip(own, parts, strict=True)] for own in masses]
        model = em.m_step(model, halved)
    return model


def _coins(em: EM, stream: Stream) -> list[float]:
    return [1 - FAINT if stream.bits(1) else FAINT for _ in em.data.rows]


MOVES = (reconsider, reseed, resample, split_and_merge)
