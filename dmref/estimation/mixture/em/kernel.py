"""The two passes over the data that EM makes, in either kind of number."""

from __future__ import annotations

from itertools import compress, islice
from typing import NamedTuple

from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.em.factors import STEPS, Data, Factors, Values
from dmref.estimation.mixture.em.numbers import Numbers


class Model(NamedTuple):
    """A mixture's parameters, in working numbers."""

    weights: Values
    alphas: list[Values]

    @staticmethod
    def of(mixture: DirichletMixture, numbers: Numbers) -> Model:
        alphas = [[numbers.of(a) if a else numbers.zero for a in alpha] for alpha in mixture.alphas]
        return Model([numbers.of(weight) for weight in mixture.weights], alphas)


class Tally(NamedTuple):
    """What an M-step needs to know of each category, summed over rows by their masses.

    Draw j of colour k is "fresh", that is, due to alpha_k and not to a ball put back, with chance
    t = alpha_k / (alpha_k + j). `fresh` sums t, which gives alpha_k H(alpha_k, n); `squares` sums
    t^2. The derivative of `fresh` in log alpha_k is `fresh - squares`.
    """

    fresh: Values
    squares: Values


def joint(data: Data, model: Model, numbers: Numbers) -> list[Values]:
    """lambda_m P(one ordering of row i | alpha_m), as a list over rows for each component."""
    columns = []
    for weight, alpha in zip(*model, strict=True):
        below = _products(data.below, [sum(alpha)], numbers)
        above = _products(data.above, alpha, numbers) if weight else below  # else it has no effect
        columns.append(numbers.quotients(weight, above, below))
    return columns


def _products(factors: Factors, alpha: Values, numbers: Numbers) -> Values:
    """prod_k alpha_k^(n_k), for each row."""
    table = numbers.table([alpha[k] + j for k, j in factors.steps])
    for k, lengths in factors.leaps:
        table += numbers.rising(alpha[k] + STEPS, lengths)
    numbers.chain(table, factors.links)
    multiply = numbers.multiply
    return [multiply(pick(table)) for pick in factors.pickers]


def tally(factors: Factors, alpha: Values, row_masses: Values, numbers: Numbers) -> Tally:
    """The tally of the likelihood, where a row's mass is its frequency times its responsibility."""
    masses = factors.masses(row_masses, numbers.zero)
    for place, before in reversed(factors.links):  # a count has every factor of a smaller one
        masses[before] += masses[place]
    fresh, squares = [numbers.zero] * len(alpha), [numbers.zero] * len(alpha)
    for (k, j), mass in compress(zip(factors.steps, masses, strict=False), masses):
        if j:
            chance = alpha[k] / (alpha[k] + j)
            fresh[k] += (part := mass * chance)
            squares[k] += part * chance
        else:
            fresh[k] = squares[k] = mass
    rest = iter(masses[len(factors.steps) :])
    for k, lengths in factors.leaps:
        if any(own := list(islice(rest, len(lengths)))):
            first, second = numbers.harmonics(alpha[k] + STEPS, lengths, own)
            fresh[k] += alpha[k] * first
            squares[k] += alpha[k] * alpha[k] * second
    return Tally(fresh, squares)


def leave_one_out(factors: Factors, alpha: Values, row_masses: Values, numbers: Numbers) -> Tally:
    """The tally with each draw of a colour taken as its last: t = alpha_k / (alpha_k + n - 1)."""
    masses = factors.masses(row_masses, numbers.zero)
    fresh, squares = [numbers.zero] * len(alpha), [numbers.zero] * len(alpha)
    for (k, n), mass in compress(zip(factors.cells, masses, strict=True), masses):
        chance = alpha[k] / (alpha[k] + (n - 1))
        fresh[k] += (part := mass * n * chance)
        squares[k] += part * chance
    return Tally(fresh, squares)
