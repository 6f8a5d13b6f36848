"""The operations that have one true answer, each in one record."""

from dmref.distributions import BetaBinomial, DirichletMixture, DirichletMultinomial
from dmref.oracle.cases import draws, hard_cases
from dmref.oracle.grading.grades import Quantity
from dmref.oracle.grading.values import ValueOperation

LONGEST_TAIL = 3_000  # any implementation sums a tail term by term

# The parameters of each signature, its random arguments and its named cases.
_POINT = ("x", "alpha"), draws.point, hard_cases.POINTS
_SMALL_POINT = ("x", "alpha"), draws.small_point, hard_cases.POINTS
_DISTRIBUTION = ("alpha", "n"), draws.distribution, hard_cases.DISTRIBUTIONS
_SUCCESSES = ("k", "n", "a", "b"), draws.successes, hard_cases.SUCCESSES
_CUT = ("k", "n", "a", "b"), draws.cut, hard_cases.SUCCESSES
_LEVEL = ("q", "n", "a", "b"), draws.level, hard_cases.LEVELS
_MIXTURE = ("x", "weights", "alphas"), draws.mixture, hard_cases.MIXTURES

_ABOUT_COUNTS = ("sparse", "tail", "off-support")


def _given(x: list[int], alpha: list[float]) -> DirichletMultinomial:
    return DirichletMultinomial(alpha, sum(x))


# fmt: off
RECORDS = [
    ValueOperation(
        "logpmf", *_POINT, Quantity.LOG_PROBABILITY,
        lambda x, alpha: _given(x, alpha).logpmf(x), "pmf",
    ),
    ValueOperation(
        "pmf", *_POINT, Quantity.PROBABILITY, lambda x, alpha: _given(x, alpha).pmf(x), "pmf"
    ),
    ValueOperation(
        "score", *_SMALL_POINT, Quantity.ANY_SIGN,
        lambda x, alpha: _given(x, alpha).score(x), "gradient", ("off-support",),
    ),
    ValueOperation(
        "mean", *_DISTRIBUTION, Quantity.AT_LEAST_ZERO,
        lambda alpha, n: DirichletMultinomial(alpha, n).mean(), "moment", _ABOUT_COUNTS,
    ),
    ValueOperation(
        "var", *_DISTRIBUTION, Quantity.AT_LEAST_ZERO,
        lambda alpha, n: DirichletMultinomial(alpha, n).var(), "moment", _ABOUT_COUNTS,
    ),
    ValueOperation(
        "cov", *_DISTRIBUTION, Quantity.ANY_SIGN,
        lambda alpha, n: DirichletMultinomial(alpha, n).cov(), "moment", _ABOUT_COUNTS,
        is_matrix=True,
    ),
    ValueOperation(
        "betabinom_logpmf", *_SUCCESSES, Quantity.LOG_PROBABILITY,
        lambda k, n, a, b: BetaBinomial(n, a, b).logpmf(k), "pmf", ("sparse",),
    ),
    ValueOperation(
        "betabinom_cdf", *_CUT, Quantity.PROBABILITY,
        lambda k, n, a, b: BetaBinomial(n, a, b).cdf(k), "tail", ("sparse",),
        largest_n=LONGEST_TAIL,
    ),
    ValueOperation(
        "betabinom_sf", *_CUT, Quantity.PROBABILITY,
        lambda k, n, a, b: BetaBinomial(n, a, b).sf(k), "tail", ("sparse",),
        largest_n=LONGEST_TAIL,
    ),
    ValueOperation(
        "betabinom_ppf", *_LEVEL, Quantity.QUANTILE,
        lambda q, n, a, b: BetaBinomial(n, a, b).ppf(q), "quantile", ("sparse", "off-support"),
        largest_n=LONGEST_TAIL,
    ),
    ValueOperation(
        "mixture_logpmf", *_MIXTURE, Quantity.LOG_PROBABILITY,
        lambda x, weights, alphas: DirichletMixture(weights, alphas).logpmf(x), "pmf",
    ),
    ValueOperation(
        "responsibilities", *_MIXTURE, Quantity.PROBABILITY,
        lambda x, weights, alphas: DirichletMixture(weights, alphas).responsibilities(x), "pmf",
        ("off-support",),
    ),
]
# fmt: on
