"""The two passes over the data that EM makes, in either arithmetic."""

from __future__ import annotations

from itertools import compress
from typing import NamedTuple

from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.em.arithmetic import FLOATS, Arithmetic, Values
from dmref.estimation.mixture.em.data import HEAD, Data, Factors


class Model(NamedTuple):
    """A mixture's parameters, as floats or Decimals."""

    weights: Values
    alphas: list[Values]

    @staticmethod
    def of(mixture: DirichletMixture, arithmetic: Arithmetic) -> Model:
        of, zero = arithmetic.of, arithmetic.zero
        alphas = [[of(a) if a else zero for a in alpha] for alpha in mixture.alphas]
        return Model(list(map(of, mixture.weights)), alphas)


class ExpectedCounts(NamedTuple):
    """What an M-step needs to know of each category, summed over the rows.

    After j balls of colour k, the next comes from the urn's starting weight with chance
    t = alpha_k / (alpha_k + j). `counts` sums t, which gives the e_k of the textbook, and `squares`
    sums t^2. The derivative of e_k in log alpha_k is `counts[k] - squares[k]`.
    """

    counts: Values
    squares: Values


def joint(data: Data, model: Model, arithmetic: Arithmetic) -> list[Values]:
    """lambda_m P(row i as a sequence | alpha_m), as a list over the rows for each component."""
    columns = []
    for weight, alpha in zip(*model, strict=True):
        below = rising_products(data.denominators, [sum(alpha)], arithmetic)
        above = rising_products(data.numerators, alpha, arithmetic) if weight else below
        columns.append(arithmetic.quotients(weight, above, below))
    return columns


def likeliest(data: Data, model: Model) -> list[int]:
    """For each row, its likeliest component under a model in floats."""
    return [row.index(max(row)) for row in zip(*joint(data, model, FLOATS), strict=True)]


def rising_products(factors: Factors, alpha: Values, arithmetic: Arithmetic) -> Values:
    """prod_k alpha_k^(n_k), for each row."""
    table = arithmetic.factors([alpha[k] + j for k, j in factors.heads])
    times, product = arithmetic.times, arithmetic.product
    for place, before in factors.predecessors:
        table[place] = times(table[place], table[before])
    for k, before, lengths in factors.tails:
        table += arithmetic.risings(alpha[k] + HEAD, lengths, table[before])
    return [product(pick(table)) for pick in factors.pickers]


def expected_counts(
    factors: Factors, alpha: Values, row_masses: Values, arithmetic: Arithmetic
) -> ExpectedCounts:
    """One component's expected counts. A row's mass is its frequency times its responsibility."""
    masses = factors.masses(row_masses, arithmetic.zero)
    counts, squares = [arithmetic.zero] * len(alpha), [arithmetic.zero] * len(alpha)
    end = len(factors.heads)
    for k, before, lengths in factors.tails:
        start, end = end, end + len(lengths)
        if any(own := masses[start:end]):
            first, second = arithmetic.harmonic_sums(alpha[k] + HEAD, lengths, own)
            counts[k], squares[k] = alpha[k] * first, alpha[k] * alpha[k] * second
            masses[before] += sum(own)  # a count has all the factors of a smaller one
    for place, before in reversed(factors.predecessors):
        masses[before] += masses[place]
    for (k, j), mass in compress(zip(factors.heads, masses, strict=False), masses):
        if j:
            chance = alpha[k] / (alpha[k] + j)
            counts[k] += (part := mass * chance)
            squares[k] += part * chance
        else:
            counts[k] += mass
            squares[k] += mass
    return ExpectedCounts(counts, squares)


def leave_one_out_counts(
    factors: Factors, alpha: Values, row_masses: Values, arithmetic: Arithmetic
) -> ExpectedCounts:
    """The same with each of a colour's n balls taken as its last, so that j is always n - 1."""
    masses = factors.masses(row_masses, arithmetic.zero)
    counts, squares = [arithmetic.zero] * len(alpha), [arithmetic.zero] * len(alpha)
    for (k, n), mass in compress(zip(factors.cells, masses, strict=True), masses):
        chance = alpha[k] / (alpha[k] + (n - 1))
        counts[k] += (part := mass * n * chance)
        squares[k] += part * chance
    return ExpectedCounts(counts, squares)
