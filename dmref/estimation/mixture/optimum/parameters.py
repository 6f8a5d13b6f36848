"""A fit's parameters as `Real`s: those of a proved maximum, or else those of the fitted model."""

import math
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from dmref.arithmetic import Real, normalise, total
from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.optimum.maximum import Mass, Maximum, share_errors

Reals = tuple[Real, ...]
Errors = tuple[tuple[float, ...] | None, ...]
LIMITS = {"multinomial": math.inf, "vertices": 0}  # of the concentration


class Parameter(NamedTuple):
    """One parameter of a mixture. Only a share has a category."""

    kind: Literal["weight", "concentration", "share"]
    component: int
    category: int | None = None


@dataclass(frozen=True)
class Parameters:
    """The parameters of the fitted model itself, where no maximum is proved."""

    mixture: DirichletMixture
    boundaries: tuple[str | None, ...]
    _: KW_ONLY
    proof: str | None = None
    settled_digits: int | None = 0
    flat: tuple[Parameter, ...] = ()  # those along which the objective was found to be flat

    def weights(self) -> Reals:
        return tuple(map(Real, self.mixture.weights))

    def component(self, m: int) -> tuple[Real, Reals, Reals]:
        """The concentration, the alphas and the shares."""
        boundary = self.boundaries[m]
        if not boundary:
            alpha = self._alpha(m)
            return total(alpha), alpha, normalise(alpha)
        concentration, shares = Real(LIMITS.get(boundary, 1)), self._limit_shares(m)
        alpha = tuple(concentration * p if p else p for p in shares)  # infinity times 0 is 0 here
        return concentration, alpha, shares

    def share_errors(self) -> Errors | None:
        return None

    def _alpha(self, m: int) -> Reals:
        return tuple(map(Real, self.mixture.alphas[m]))

    def _limit_shares(self, m: int) -> Reals:
        alpha = self.mixture.alphas[m]
        return tuple(Real(a / alpha.total) for a in alpha)


@dataclass(frozen=True)
class ProvedParameters(Parameters):
    maximum: Maximum
    places: tuple[int | None, ...]  # each component's number in the maximum, unless it is emptied
    _: KW_ONLY
    proof: str | None = "local"
    settled_digits: int | None = None

    def weights(self) -> Reals:
        """The weights, each of which at a stationary point is the mean of its responsibilities.

        The least certain one is written as what the others leave, so they are known to sum to 1.
        """
        maximum, data = self.maximum, self.maximum.objective.data
        rows = dict(enumerate(data.frequencies))
        masses = [Mass(maximum, m, rows) for m in range(len(maximum.objective.components))]
        last = max(masses, key=Mass.uncertain_part).component
        weights = [mass.real() / data.size for mass in masses]
        weights[last] = 1 - total(weights[:last] + weights[last + 1 :])
        return tuple(Real(0) if m is None else weights[m] for m in self.places)

    def share_errors(self) -> Errors | None:
        errors = share_errors(self.maximum.within(0)[0])
        if errors is None:
            return None
        return tuple(None if m is None else errors[m] for m in self.places)

    def _alpha(self, m: int) -> Reals:
        objective, categories = self.maximum.objective, self.mixture.categories
        place = self.places[m]
        if place is None:
            prior = objective.prior
            return (Real(prior.shape / prior.rate),) * categories if prior else super()._alpha(m)
        # Categories with the same counts in every row solve one monotone equation, so are equal.
        alpha, known = [Real(0)] * categories, {}
        for j, k in enumerate(objective.components[place].free, objective.blocks[place].start + 1):
            if self._columns[k] not in known:
                known[self._columns[k]] = self.maximum.value(j)
            alpha[k] = known[self._columns[k]]
        return tuple(alpha)

    def _limit_shares(self, m: int) -> Reals:
        """The shares of the component's expected draws, or at the vertices of its expected rows."""
        data, place = self.maximum.objective.data, self.places[m]
        assert place is not None  # an emptied component has no boundary
        is_vertices = self.boundaries[m] == "vertices"
        draws = (
            {i: data.frequencies[i] * (1 if is_vertices else n) for i, n in column}
            for column in self._columns
        )
        return normalise(Mass(self.maximum, place, rows).real() for rows in draws)

    @cached_property
    def _columns(self) -> list[tuple[tuple[int, int], ...]]:
        """For each category, the rows that have it, with its counts there."""
        data = self.maximum.objective.data
        table = Counts(tuple(data.rows), data.categories, (1,) * len(data.rows))
        return [tuple(column.items()) for column in table.transposed().rows]
