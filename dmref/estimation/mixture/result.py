"""`MixtureFit`: what `fit_mixture` found, and whether it converged."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import combinations, compress

from dmref.arithmetic import Real, Vector, total
from dmref.estimation.mixture.em.methods import METHODS
from dmref.estimation.mixture.optimum.parameters import Errors, Parameter, Parameters, Reals
from dmref.estimation.mixture.scoring import Score
from dmref.estimation.mixture.telling import ALIKE, telling
from dmref.estimation.prior import GammaPrior

ERROR_DIGITS = 3  # of a standard error of a share, which is a float that is right to 5


@dataclass(frozen=True, repr=False)
class MixtureFit(Score):
    """A fitted `mixture`, heaviest component first, scored on the `counts` that it was fitted to.

    `residual` is the largest relative change that one more textbook step would make to a
    parameter. `stopped` is "converged" if that is at most 10^-digits, and otherwise "iterations",
    "epsilon", "stalled" or "interrupted". `trace` holds the log-likelihood after each step of the
    winning run, as floats from the search; `loglik` is exact.

    `mixture` has short decimal parameters. With a `proof`, the `weights`, `alphas`,
    `concentrations` and `shares` are those of the true maximum, to any digits.
    """

    method: str
    prior: GammaPrior | None
    strength: Fraction | None
    digits: int
    stopped: str
    residual: Decimal
    trace: tuple[float, ...]
    boundaries: tuple[str | None, ...]  # "multinomial", "vertices", "unidentified" or None
    _parameters: Parameters = field(compare=False)

    def __repr__(self) -> str:
        shape = f"components={len(self.mixture.weights)}, method={self.method!r}"
        return f"<MixtureFit: {shape}, loglik={self.loglik:.10g}, stopped={self.stopped!r}>"

    @property
    def converged(self) -> bool:
        return self.stopped == "converged"

    @property
    def proof(self) -> str | None:
        """What is proved: a "global" maximum, a strict "local" one at fixed boundaries, or None."""
        return self._parameters.proof

    @property
    def settled_digits(self) -> int | None:
        """Without a proof, an estimate of how many digits of a determined parameter are right."""
        return self._parameters.settled_digits

    @cached_property
    def undetermined(self) -> tuple[Parameter, ...]:
        """The parameters that could have other values, and fit the data as well."""
        found = list(self._parameters.flat)
        for m, boundary in enumerate(self.boundaries):
            is_arbitrary = m in self.emptied and not self.prior
            if is_arbitrary or boundary == "unidentified":
                found.append(Parameter("concentration", m))
            if is_arbitrary:
                found += [Parameter("share", m, k) for k in range(self.mixture.categories)]
        return tuple(found)

    @cached_property
    def weights(self) -> Reals:
        return self._parameters.weights()

    @cached_property
    def concentrations(self) -> Reals:
        """Each component's A: infinite for a multinomial, and 0 at the vertices."""
        return tuple(concentration for concentration, _, _ in self._components)

    @cached_property
    def alphas(self) -> tuple[Reals, ...]:
        return tuple(alpha for _, alpha, _ in self._components)

    @cached_property
    def shares(self) -> tuple[Reals, ...]:
        """Each component's alpha / A, or its limit."""
        return tuple(shares for _, _, shares in self._components)

    @cached_property
    def overall_shares(self) -> Reals:
        """The mean of the components' shares, by their weights."""
        columns = zip(*self.shares, strict=True)
        return tuple(total(map(Real.__mul__, self.weights, column)) for column in columns)

    @cached_property
    def share_errors(self) -> Errors | None:
        """The standard errors of the shares, from the full Hessian, with the boundaries fixed.

        There are none without a proof, nor for an emptied component.
        """
        return self._parameters.share_errors()

    @cached_property
    def _components(self) -> list[tuple[Real, Reals, Reals]]:
        return list(map(self._parameters.component, range(len(self.boundaries))))

    @property
    def emptied(self) -> tuple[int, ...]:
        """The components whose weight fell to 0."""
        return tuple(m for m, weight in enumerate(self.mixture.weights) if not weight)

    @property
    def duplicates(self) -> tuple[tuple[int, int], ...]:
        """The pairs of components that are the same distribution, or very nearly."""
        live = [(m, a) for m, a in enumerate(self.mixture.alphas) if self.mixture.weights[m]]
        return tuple((m, n) for (m, a), (n, b) in combinations(live, 2) if _alike(a, b))

    @property
    def floored(self) -> tuple[int, ...]:
        """Under `loo`, the categories that only the floor keeps from 0 in every component."""
        floor = METHODS[self.method].floor
        live = list(compress(self.mixture.alphas, self.mixture.weights))
        categories = range(self.mixture.categories)
        return tuple(k for k in categories if all(alpha[k] < 2 * floor for alpha in live))

    @cached_property
    def objective(self) -> Real:
        """Under `map`, what is maximised: `loglik` and the prior's log density. Else `loglik`."""
        if self.prior is None:
            return self.loglik
        return sum(map(self.prior.log_density, self.mixture.alphas), self.loglik)

    def telling(self, component: int, most: int = 10) -> tuple[int, ...]:
        """The categories that set a component apart, most telling first."""
        return self._telling[component][:most]

    @cached_property
    def _telling(self) -> list[tuple[int, ...]]:
        return telling(self.mixture)


def _alike(first: Vector, second: Vector) -> bool:
    return all(abs(a - b) <= Fraction(ALIKE) * a for a, b in zip(first, second, strict=True))
