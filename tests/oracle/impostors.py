"""Wrong implementations. Each has an operation, a regime that shows it, and words for its cause."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from tests.oracle import honest
from tests.oracle.documented import textbook


class Impostor(NamedTuple):
    name: str
    function: object
    operation: str
    regime: str
    cause: str


IMPOSTORS = []


def wrong(operation, regime="ordinary", cause=""):
    def register(function):
        IMPOSTORS.append(Impostor(function.__name__, function, operation, regime, cause))
        return function

    return register


def shares(alpha):
    return np.divide(alpha, sum(alpha))


def log_coefficient(x):
    return math.lgamma(sum(x) + 1) - sum(math.lgamma(count + 1) for count in x)


@wrong("logpmf", cause="coefficient is missing")
def no_coefficient(x, alpha):
    return honest.logpmf(x, alpha) - log_coefficient(x)


@wrong("logpmf", cause="a multinomial where")
def multinomial(x, alpha):
    return log_coefficient(x) + np.dot(x, np.log(shares(alpha)))


@wrong("logpmf", "huge-alpha", "log-gamma at large alpha")
@wrong("logpmf", "huge-n", "log-gamma at large n")
def log_gammas(x, alpha):
    return textbook.logpmf(x, alpha)


@wrong("logpmf", cause="float32 inside")
def single_precision(x, alpha):
    x, alpha = np.float32(x), np.float32(alpha)
    own = special.gammaln(x + alpha) - special.gammaln(alpha) - special.gammaln(x + 1)
    ends = special.gammaln([x.sum() + np.float32(1), alpha.sum(), x.sum() + alpha.sum()])
    return own.sum() + ends[0] + ends[1] - ends[2]


@wrong("logpmf", cause="float32 inside")
def alpha_stored_in_single_precision(x, alpha):
    return honest.logpmf(x, np.float32(alpha).tolist())


@wrong("logpmf", "tiny-alpha")
def floored_alpha(x, alpha):
    return honest.logpmf(x, [max(a, 1e-100) for a in alpha])


@wrong("logpmf", "mixed-scale")
def epsilon_added(x, alpha):
    return honest.logpmf(x, [a + 1e-12 for a in alpha])


@wrong("logpmf", "huge-n")
def counts_in_32_bits(x, alpha):
    return honest.logpmf([count % 2**31 for count in x], alpha)


@wrong("logpmf", "tail", "underflowed")
def log_of_pmf(x, alpha):
    return math.log(chance) if (chance := honest.pmf(x, alpha)) else -math.inf


@wrong("logpmf", "sparse")
def buffer_of_256(x, alpha):
    return honest.logpmf(x[:256], alpha[:256])


@wrong("logpmf", "empty")
def divides_by_n(x, alpha):
    return honest.logpmf(x, alpha) / sum(x) * sum(x)


@wrong("logpmf", "off-support", "cannot occur")
def ignores_signs(x, alpha):
    return honest.logpmf([abs(count) for count in x], alpha)


@wrong("logpmf", "subnormal")
def flushes_to_zero(x, alpha):
    return textbook.logpmf(x, [a * (a > 2.3e-308) for a in alpha])


@wrong("logpmf", "zeros")
def takes_zero_for_tiny(x, alpha):
    return honest.logpmf(x, [a or 1e-300 for a in alpha])


@wrong("pmf", cause="coefficient is missing")
def one_sequence(x, alpha):
    return math.exp(no_coefficient(x, alpha))


@wrong("pmf", cause="overflow")
def plain_gammas(x, alpha):
    own = special.poch(alpha, x) / special.factorial(x)
    with np.errstate(all="ignore"):
        return special.factorial(sum(x)) / special.poch(sum(alpha), sum(x)) * own.prod()


@wrong("score")
def gradient_in_log_alpha(x, alpha):
    return honest.score(x, alpha) * alpha


@wrong("score")
def finite_differences(x, alpha):
    steps = 1e-6 * np.diag(alpha)
    rises = [honest.logpmf(x, alpha + step) - honest.logpmf(x, alpha - step) for step in steps]
    return rises / (2 * steps.diagonal())


@wrong("score", "huge-alpha", "cancellation in digamma")
def digammas(x, alpha):
    return honest.score(x, alpha)


@wrong("mean")
def mean_of_the_shares(alpha, n):
    return shares(alpha)


@wrong("var", cause="a multinomial where")
def no_overdispersion(alpha, n):
    return n * shares(alpha) * (1 - shares(alpha))


@wrong("var", "near-certain", "1 - p")
def one_minus_p(alpha, n):
    return no_overdispersion(alpha, n) * (n + sum(alpha)) / (1 + sum(alpha))


@wrong("cov")
def positive_covariances(alpha, n):
    return np.abs(honest.cov(alpha, n))


@wrong("cov")
def diagonal_alone(alpha, n):
    return honest.var(alpha, n)


@wrong("betabinom_logpmf", cause="swapped")
def swapped(k, n, a, b):
    return honest.betabinom_logpmf(k, n, b, a)


@wrong("betabinom_logpmf", "huge-alpha")
def binomial_too_soon(k, n, a, b):
    if min(a, b) > 1e6:
        return stats.binom.logpmf(k, n, a / (a + b))
    return honest.betabinom_logpmf(k, n, a, b)


@wrong("betabinom_cdf", cause="wrong side")
def strictly_below(k, n, a, b):
    return honest.betabinom_cdf(k - 1, n, a, b)


@wrong("betabinom_cdf", "tail", "1 - sf")
def one_minus_sf(k, n, a, b):
    return 1 - honest.betabinom_sf(k, n, a, b)


@wrong("betabinom_sf", "tail", "1 - cdf")
def one_minus_cdf(k, n, a, b):
    return 1 - honest.betabinom_cdf(k, n, a, b)


@wrong("betabinom_ppf")
def fuzzy_steps(q, n, a, b):
    return honest.betabinom_ppf(q * (1 - 1e-7), n, a, b)


@wrong("betabinom_ppf", "tail")
def clipped_level(q, n, a, b):
    return honest.betabinom_ppf(min(max(q, 1e-10), 1 - 1e-10), n, a, b)


@wrong("mixture_logpmf", "tail", "underflowed")
def exp_too_soon(x, weights, alphas):
    chance = sum(map(math.exp, honest.log_joint(x, weights, alphas)))
    return math.log(chance) if chance else -math.inf


@wrong("mixture_logpmf")
def best_component_alone(x, weights, alphas):
    return max(honest.log_joint(x, weights, alphas))


@wrong("responsibilities", cause="weights are ignored")
def equal_weights(x, weights, alphas):
    return honest.responsibilities(x, [1] * len(weights), alphas)


@wrong("sample", cause="a multinomial where")
def mean_shares(alpha, n, size, seed):
    return np.random.default_rng(seed).multinomial(n, shares(alpha), size)


@wrong("sample")
def one_draw_of_shares(alpha, n, size, seed):
    generator = np.random.default_rng(seed)
    return generator.multinomial(n, generator.dirichlet(alpha), size)


@wrong("sample")
def each_draw_twice(alpha, n, size, seed):
    return np.repeat(honest.two_stage(alpha, n, size // 2, seed), 2, axis=0)


@wrong("sample", "tiny-alpha", "underflow")
def clamped_gammas(alpha, n, size, seed):
    generator = np.random.default_rng(seed)
    gammas = np.maximum(generator.gamma(alpha, size=(size, len(alpha))), 1e-300)
    return generator.multinomial(n, gammas / gammas.sum(axis=1, keepdims=True))


@wrong("sample")
def slightly_too_spread(alpha, n, size, seed):
    return honest.two_stage(np.multiply(alpha, 0.85), n, size, seed)


@wrong("sample")
def rarely_a_ball_short(alpha, n, size, seed):
    rows = honest.two_stage(alpha, n, size, seed)
    rows[-1, rows[-1].argmax()] -= 1
    return rows


@wrong("fit", cause="towards the multinomial")
def enormous_alpha(rows):
    return 1e18 * shares(np.sum(rows, axis=0))


@wrong("fit")
def pooled_shares(rows):
    return honest.fit(rows).sum() * shares(np.sum(rows, axis=0))


@wrong("fit", "huge-alpha")
def stops_early(rows):
    return honest.fit_mixture(rows, 1, 0, iterations=20)[1][0]


@wrong("fit_mixture")
def copies_of_one_fit(rows, components, seed):
    return [1 / components] * components, [honest.fit(rows)] * components


@wrong("fit_mixture")
def unweighted_e_step(rows, components, seed):
    return honest.fit_mixture(rows, components, seed, weighted=False)


@wrong("fit_mixture")
def five_iterations(rows, components, seed):
    return honest.fit_mixture(rows, components, seed, iterations=5)


@wrong("fit_mixture")
def multinomial_components(rows, components, seed):
    weights, alphas = honest.fit_mixture(rows, components, seed)
    return weights, 1e18 * alphas
