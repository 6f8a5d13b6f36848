"""The operations that have one true answer."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from dmref.arithmetic import total
from dmref.distributions import BetaBinomial, Dirichlet, DirichletMixture, DirichletMultinomial
from dmref.distributions.tails import Split, Tails
from dmref.oracle.cases import signatures
from dmref.oracle.cases.points.effort import Effort
from dmref.oracle.grading.grades import Quantity
from dmref.oracle.grading.sensitivity import estimates
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.operations import conventions

LONGEST_TAIL = 3_000  # any implementation sums a tail term by term
LONGEST_ENTROPY = 1_100  # and an entropy takes K n terms at the least

_FINE = Effort(band=0.002, scattered=2_400, powers_up_to=4_097, most_categories=16_385)
_MATRIX = Effort(scattered=450, usual_categories=16, powers_up_to=65, most_categories=129)
_PAIR = Effort(most_categories=2)
_TAIL = replace(_PAIR, scattered=300, usual_n=500)
_QUANTILE = replace(_TAIL, scattered=200, every_count=300, usual_n=200, band_n=7)
_ENTROPY = Effort(scattered=200, every_count=300, usual_n=60, usual_categories=16, powers_up_to=257)
_DIRICHLET = Effort(scattered=300, every_count=0, usual_categories=40, powers_up_to=257)
_TABLE = Effort(usual_categories=100, most_parts=4_097)
_MIXTURE = Effort(usual_categories=100, powers_up_to=513, most_parts=257)

_GRADIENTS = (
    conventions.gradient,
    conventions.gradient_at_fixed_total,
    conventions.gradient_of_normalised,
)


def _record(
    name: str, signature: signatures.Signature, *fields: Any, **more: Any
) -> ValueOperation:
    return ValueOperation(name, signature.parameters, signature, *fields, **more)


def _given(x: list[int], alpha: list[float]) -> DirichletMultinomial:
    return DirichletMultinomial(alpha, sum(x))


@lru_cache(maxsize=8_192)
def _tails(k: int, n: int, a: float, b: float) -> Split:
    """The four operations on tails have the same plan, and so can share its sums."""
    return Tails(n, Fraction(a), Fraction(b)).at(k)


def _mixture_update(x: list[int], weights: list[float], alphas: list[list[float]]) -> Any:
    """Unlike `DirichletMixture.update`, this needs no exact weights, and so has no limit on n."""
    posteriors = [
        [Fraction(a) + count for a, count in zip(alpha, x, strict=True)] for alpha in alphas
    ]
    return DirichletMixture(weights, alphas).responsibilities(x), posteriors


# fmt: off
RECORDS = [
    _record(
        "logpmf", signatures.POINT, Quantity.LOG_PROBABILITY, "pmf",
        lambda x, alpha: _given(x, alpha).logpmf(x), estimates.logpmf,
        effort=_FINE, released=True,
    ),
    _record(
        "pmf", signatures.POINT, Quantity.PROBABILITY, "pmf",
        lambda x, alpha: _given(x, alpha).pmf(x), estimates.pmf, released=True,
    ),
    _record(
        "loglik", signatures.TABLE, Quantity.LOG_PROBABILITY, "other",
        lambda rows, alpha: total(_given(x, alpha).logpmf(x) for x in rows), estimates.loglik,
        effort=_TABLE,
    ),
    _record(
        "score", signatures.POSSIBLE_POINT, Quantity.ANY_SIGN, "gradient",
        lambda x, alpha: _given(x, alpha).score(x), estimates.score,
        effort=replace(_FINE, scattered=1_500, powers_up_to=1_025),
        conventions=_GRADIENTS, released=True,
    ),
    _record(
        "hessian", signatures.POSSIBLE_POINT, Quantity.ANY_SIGN, "gradient",
        lambda x, alpha: _given(x, alpha).hessian(x), None,
        effort=_MATRIX, conventions=(conventions.hessian,),
    ),
    _record(
        "mean", signatures.DISTRIBUTION, Quantity.AT_LEAST_ZERO, "moment",
        lambda alpha, n: DirichletMultinomial(alpha, n).mean(), estimates.mean, released=True,
    ),
    _record(
        "var", signatures.DISTRIBUTION, Quantity.AT_LEAST_ZERO, "moment",
        lambda alpha, n: DirichletMultinomial(alpha, n).var(), estimates.var, released=True,
    ),
    _record(
        "cov", signatures.DISTRIBUTION, Quantity.ANY_SIGN, "moment",
        lambda alpha, n: DirichletMultinomial(alpha, n).cov(), estimates.cov,
        effort=_MATRIX, released=True,
    ),
    _record(
        "entropy", signatures.DISTRIBUTION, Quantity.LOG_DENSITY, "other",
        lambda alpha, n: DirichletMultinomial(alpha, n).entropy(), None,
        effort=_ENTROPY, largest_n=LONGEST_ENTROPY, cost=4,
    ),
    _record(
        "update", signatures.POSSIBLE_POINT, Quantity.ANY_SIGN, "other",
        lambda x, alpha: tuple(Dirichlet(alpha).update(x).alpha), estimates.update,
        conventions=(conventions.parameters,),
    ),
    _record(
        "betabinom_logpmf", signatures.SUCCESSES, Quantity.LOG_PROBABILITY, "pmf",
        lambda k, n, a, b: BetaBinomial(n, a, b).logpmf(k), estimates.betabinom_logpmf,
        effort=_PAIR, released=True,
    ),
    _record(
        "betabinom_pmf", signatures.SUCCESSES, Quantity.PROBABILITY, "pmf",
        lambda k, n, a, b: BetaBinomial(n, a, b).pmf(k), estimates.betabinom_pmf, effort=_PAIR,
    ),
    _record(
        "betabinom_score", signatures.POSSIBLE_SUCCESSES, Quantity.ANY_SIGN, "gradient",
        lambda k, n, a, b: _given([k, n - k], [a, b]).score([k, n - k]), estimates.betabinom_score,
        effort=_PAIR, conventions=(conventions.gradient,),
    ),
    _record(
        "betabinom_cdf", signatures.CUT, Quantity.PROBABILITY, "tail",
        lambda k, n, a, b: _tails(k, n, a, b).lower, estimates.betabinom_tail,
        effort=_TAIL, largest_n=LONGEST_TAIL, released=True,
    ),
    _record(
        "betabinom_sf", signatures.CUT, Quantity.PROBABILITY, "tail",
        lambda k, n, a, b: _tails(k, n, a, b).upper, estimates.betabinom_tail,
        effort=_TAIL, largest_n=LONGEST_TAIL, released=True,
    ),
    _record(
        "betabinom_logcdf", signatures.CUT, Quantity.LOG_PROBABILITY, "tail",
        lambda k, n, a, b: _tails(k, n, a, b).lower.log(), estimates.betabinom_log_tail,
        effort=_TAIL, largest_n=LONGEST_TAIL,
    ),
    _record(
        "betabinom_logsf", signatures.CUT, Quantity.LOG_PROBABILITY, "tail",
        lambda k, n, a, b: _tails(k, n, a, b).upper.log(), estimates.betabinom_log_tail,
        effort=_TAIL, largest_n=LONGEST_TAIL,
    ),
    _record(
        "betabinom_ppf", signatures.LEVEL, Quantity.QUANTILE, "quantile",
        lambda q, n, a, b: BetaBinomial(n, a, b).ppf(q), None,
        effort=_QUANTILE, largest_n=LONGEST_TAIL, released=True,
    ),
    _record(
        "dirichlet_logpdf", signatures.SHARES, Quantity.LOG_DENSITY, "other",
        lambda p, alpha: Dirichlet(alpha).logpdf(p), estimates.dirichlet_logpdf, effort=_DIRICHLET,
    ),
    _record(
        "dirichlet_entropy", signatures.PRIOR, Quantity.LOG_DENSITY, "other",
        lambda alpha: Dirichlet(alpha).entropy(), estimates.dirichlet_entropy, effort=_DIRICHLET,
    ),
    _record(
        "mixture_logpmf", signatures.MIXTURE, Quantity.LOG_PROBABILITY, "pmf",
        lambda x, weights, alphas: DirichletMixture(weights, alphas).logpmf(x),
        estimates.mixture_logpmf, effort=_MIXTURE, released=True,
    ),
    _record(
        "mixture_pmf", signatures.MIXTURE, Quantity.PROBABILITY, "pmf",
        lambda x, weights, alphas: DirichletMixture(weights, alphas).pmf(x),
        estimates.mixture_pmf, effort=_MIXTURE,
    ),
    _record(
        "responsibilities", signatures.POSSIBLE_MIXTURE, Quantity.PROBABILITY, "pmf",
        lambda x, weights, alphas: DirichletMixture(weights, alphas).responsibilities(x),
        estimates.responsibilities, effort=_MIXTURE, released=True,
    ),
    _record(
        "mixture_update", signatures.POSSIBLE_MIXTURE, Quantity.ANY_SIGN, "other",
        _mixture_update, estimates.mixture_update,
        effort=_MIXTURE, conventions=(conventions.mixture_parameters,),
    ),
    _record(
        "predictive", signatures.POSSIBLE_MIXTURE, Quantity.PROBABILITY, "other",
        lambda x, weights, alphas: DirichletMixture(weights, alphas).predictive(x),
        estimates.predictive, effort=_MIXTURE,
    ),
]
# fmt: on
