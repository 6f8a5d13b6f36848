"""A fit of one distribution, as a mixture of one component."""

from dataclasses import dataclass
from decimal import Decimal

from dmref.arithmetic import Real
from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.em.data import distinct_rows
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import MaximumAPosteriori, MaximumLikelihood, Method
from dmref.estimation.mixture.optimum.maximum import share_errors
from dmref.estimation.mixture.optimum.models import GUARD_DIGITS, Models, finite_concentration
from dmref.estimation.mixture.optimum.parameters import Errors, Parameters, Reals
from dmref.estimation.mixture.result import MixtureFit
from dmref.estimation.single import Fit


def from_single(fit: Fit, counts: Counts, digits: int) -> MixtureFit:
    """The fit as a `MixtureFit`. Its residual is not measured, but bounded from the rounding."""
    method = MaximumAPosteriori(fit.prior) if fit.prior else MaximumLikelihood()
    if fit.boundary:
        total = Real(
            finite_concentration(fit.boundary, sum(counts.frequencies), max(counts.totals), digits)
        )
        alpha = tuple(share * total for share in fit.shares)
    else:
        alpha = fit.alpha
    mixture = DirichletMixture([1], [[a.to_decimal(digits + GUARD_DIGITS) for a in alpha]])
    parameters = _OfSingle(
        mixture, (fit.boundary,), fit, counts, method, proof=fit.proof, settled_digits=None
    )
    return MixtureFit(
        mixture=mixture,
        counts=counts,
        method=method.name,
        prior=fit.prior,
        strength=None,
        digits=digits,
        stopped="converged",
        residual=Decimal(f"1e-{digits + GUARD_DIGITS - 2}"),
        trace=(float(fit.loglik),),
        boundaries=parameters.boundaries,
        _parameters=parameters,
    )


@dataclass(frozen=True)
class _OfSingle(Parameters):
    fit: Fit
    counts: Counts
    method: Method

    def component(self, m: int) -> tuple[Real, Reals, Reals]:
        fit = self.fit
        return super().component(m) if fit.boundary else (fit.concentration, fit.alpha, fit.shares)

    def share_errors(self) -> Errors | None:
        models = Models(distinct_rows(self.counts), self.method, 30)
        errors = share_errors(models.point(Model.of(self.mixture, models.decimal_em.arithmetic)))
        return None if errors is None else (errors[0],)

    def _limit_shares(self, m: int) -> Reals:
        return self.fit.shares
