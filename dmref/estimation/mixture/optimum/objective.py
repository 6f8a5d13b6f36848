"""The function whose maximum is proved, with its first two derivatives at a point, in Decimals.

    F = sum_i f_i log sum_m lambda_m P(x_i | alpha_m) - D sum_m lambda_m + the prior's log density

Row i occurs f_i times, and D is the sum of those. The weights are free: multiplying them all by t
adds D (log t - t) to F, so they sum to 1 at any maximum. The coordinates are the logs of the
weights and alphas. In one component, let p = alpha / A, and for row i and category k let

    e_ik = sum_(j < x_ik) alpha_k / (alpha_k + j)     q_ik = the same with each term squared

E_i and Q_i are the same for A and the row's total. Without an i, each is summed over the rows with
weights f_i r_im, where r_im is a responsibility. The gradient of log lambda_m P(x_i | alpha_m) is

    g_im = (1 for the weight, and e_ik - p_k E_i for each category k)

and minus the Hessian of F is

    diag(d) - sum_m Q_m p_m p_m' - sum_i sum_(m < n) f_i r_im r_in (g_im - g_in) (g_im - g_in)'

where d is D lambda_m for a weight, and p_k E + rate alpha_k + q_k - e_k for an alpha.
"""

from __future__ import annotations

import math
from contextlib import AbstractContextManager
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from operator import mul
from typing import NamedTuple

from dmref.arithmetic import as_decimal, decimal_context
from dmref.arithmetic.special.decimals import harmonics, risings
from dmref.estimation.mixture.em.data import Data, Factors
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.prior import GammaPrior

Decimals = list[Decimal]
ZERO, ONE = Decimal(0), Decimal(1)


class NoProof(Exception):
    """No maximum can be proved from here."""


class Component(NamedTuple):
    """Which of a component's alphas are coordinates. One that is not, nor the anchor, is 0."""

    boundary: str | None
    free: tuple[int, ...]  # the categories whose alpha is a coordinate
    anchor: int | None  # on a boundary only the shares matter, and this category's alpha is 1


@dataclass(frozen=True)
class Objective:
    data: Data
    prior: GammaPrior | None
    components: tuple[Component, ...]

    @cached_property
    def blocks(self) -> list[slice]:
        """Where each component's coordinates are: first its weight, then its free alphas."""
        ends = accumulate((1 + len(component.free) for component in self.components), initial=0)
        return [slice(*pair) for pair in pairwise(ends)]

    def model(self, values: Decimals) -> Model:
        alphas = []
        for (_, free, anchor), block in zip(self.components, self.blocks, strict=True):
            known = {anchor: ONE} | dict(zip(free, values[block][1:], strict=True))
            alphas.append([known.get(k, ZERO) for k in range(self.data.categories)])
        return Model([values[block.start] for block in self.blocks], alphas)


class Terms(NamedTuple):
    """For each distinct cell (k, n) of the data: the rising factorial, and the sums e and q."""

    risings: Decimals
    counts: Decimals
    squares: Decimals


class Point:
    """F at some values of the weights and free alphas, which are taken exactly."""

    def __init__(self, objective: Objective, values: Decimals, digits: int) -> None:
        self.objective, self.values, self.digits = objective, values, digits
        self.model, prior = objective.model(values), objective.prior
        with self.context():
            self.shape, self.rate = ZERO, ZERO
            if prior:
                self.shape, self.rate = as_decimal(prior.shape), as_decimal(prior.rate)
            self.shares = [_normalised(alpha) for alpha in self.model.alphas]
            self._e_step()
            self._differentiate()

    def context(self) -> AbstractContextManager[object]:
        return localcontext(decimal_context(self.digits))

    def moved(self, step: Decimals, digits: int) -> Point:
        """The point after a step in the logs of the values."""
        context = decimal_context(digits)
        values = list(map(context.multiply, self.values, map(context.exp, step)))
        return Point(self.objective, values, digits)

    @cached_property
    def loglik(self) -> Decimal:
        with self.context():
            logs = map(Decimal.ln, self.evidence)
            return sum(map(mul, self.objective.data.frequencies, logs), ZERO)

    @cached_property
    def objective_value(self) -> Decimal:
        """F, up to a constant."""
        with self.context():
            value = self.loglik - self.objective.data.size * sum(self.model.weights, ZERO)
            if self.objective.prior:
                for alpha in self.model.alphas:
                    value += self.shape * math.prod(alpha, start=ONE).ln() - self.rate * sum(alpha)
            return value

    def row_gradient(self, i: int, m: int) -> Decimals:
        """g_im, in component m's coordinates. Call it inside `context()`."""
        data, p = self.objective.data, self.shares[m]
        above, below = self.terms[m]
        e = {data.numerators.cells[j][0]: above.counts[j] for j in data.numerators.places[i]}
        [e_total] = data.denominators.pickers[i](below.counts)
        return [ONE, *[e.get(k, ZERO) - p[k] * e_total for k in self.objective.components[m].free]]

    def _e_step(self) -> None:
        data, columns = self.objective.data, []
        self.terms: list[tuple[Terms, Terms]] = []  # of the pmf's numerator and denominator
        for (boundary, _, _), weight, alpha in zip(
            self.objective.components, *self.model, strict=True
        ):
            above = _terms(data.numerators, alpha, boundary)
            below = _terms(data.denominators, [sum(alpha, ZERO)], boundary)
            self.terms.append((above, below))
            tops: list[Decimal | int] = [
                math.prod(pick(above.risings)) for pick in data.numerators.pickers
            ]
            if boundary == "vertices":  # a row uses one category
                pairs = zip(tops, data.rows, strict=True)
                tops = [top if len(row) == 1 else ZERO for top, row in pairs]
            bottoms = [pick(below.risings)[0] for pick in data.denominators.pickers]
            columns.append([weight * t / b for t, b in zip(tops, bottoms, strict=True)])
        joint = list(zip(*columns, strict=True))
        self.evidence: Decimals = [sum(row, ZERO) for row in joint]
        if not all(self.evidence):
            raise NoProof
        self.responsibilities = [_normalised(list(row)) for row in joint]

    def _differentiate(self) -> None:
        """The gradient, the diagonal d, and each component's Q."""
        data = self.objective.data
        self.gradient: Decimals = []
        self.diagonal: Decimals = []
        self.total_squares: Decimals = []
        for m, (above, below) in enumerate(self.terms):
            masses = [
                f * r[m] for f, r in zip(data.frequencies, self.responsibilities, strict=True)
            ]
            e, q = _expected(data.numerators, above, masses, data.categories)
            [e_total], [q_total] = _expected(data.denominators, below, masses, 1)
            weight, alpha, p = self.model.weights[m], self.model.alphas[m], self.shares[m]
            self.gradient.append(sum(masses) - data.size * weight)
            self.diagonal.append(data.size * weight)
            for k in self.objective.components[m].free:
                loss = p[k] * e_total + self.rate * alpha[k]
                self.gradient.append(e[k] + self.shape - loss)
                self.diagonal.append(loss + q[k] - e[k])
            self.total_squares.append(q_total)


def _normalised(values: Decimals) -> Decimals:
    whole = sum(values)
    return [value / whole for value in values]


def _terms(factors: Factors, alpha: Decimals, boundary: str | None) -> Terms:
    by_cell: dict[tuple[int, int], tuple[Decimal, ...]] = {}
    for k, cells in groupby(sorted(factors.cells), key=lambda cell: cell[0]):
        counts = [n for _, n in cells]
        columns = _category_terms(alpha[k], counts, boundary)
        by_cell.update(zip([(k, n) for n in counts], zip(*columns, strict=True), strict=True))
    return Terms(*map(list, zip(*map(by_cell.__getitem__, factors.cells), strict=True)))


def _category_terms(a: Decimal, counts: list[int], boundary: str | None) -> Terms:
    """One category's terms. On a boundary they are limits, less the powers of A that cancel."""
    if boundary == "vertices" or not a:  # only the first draw comes from the starting weight
        return Terms([a] * len(counts), [ONE] * len(counts), [ONE] * len(counts))
    if boundary:  # as A grows, every draw does
        draws = list(map(Decimal, counts))
        return Terms([a**n for n in counts], draws, draws)
    first, second = harmonics(a, counts)
    return Terms(risings(a, counts), [a * h for h in first], [a * a * h for h in second])


def _expected(
    factors: Factors, terms: Terms, row_masses: Decimals, categories: int
) -> tuple[Decimals, Decimals]:
    counts, squares = [ZERO] * categories, [ZERO] * categories
    masses = factors.masses(row_masses, ZERO)
    for (k, _), mass, e, q in zip(factors.cells, masses, terms.counts, terms.squares, strict=True):
        if mass:
            counts[k] += mass * e
            squares[k] += mass * q
    return counts, squares
