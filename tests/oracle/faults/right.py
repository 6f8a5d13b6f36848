"""Right implementations in different styles, each with the settings to check it under."""

import math
import random
from functools import lru_cache, partial
from typing import NamedTuple

import mpmath
import numpy as np

from dmref import textbook
from tests.oracle import honest
from tests.oracle.faults.bases import base, fitters, samplers, values


class Right(NamedTuple):
    name: str
    functions: dict
    settings: dict  # keywords of `dmref.check`


def bases(*operations):
    return {operation: base(operation) for operation in operations}


def mpmath_logpmf(x, alpha):
    """The usual formula, with 100 bits more than the largest log-gamma has before its point."""

    def log_multisets(a, count):
        return mpmath.loggamma(a + count) - mpmath.loggamma(a) - mpmath.loggamma(count + 1)

    with mpmath.workprec(120 + int(max(alpha) + sum(x)).bit_length()):
        own = sum(log_multisets(mpmath.mpf(a), c) for c, a in zip(x, alpha, strict=True) if c)
        return float(own - log_multisets(mpmath.fsum(alpha), sum(x)))


def rounded(function):
    """A function of the textbook, with its fractions rounded to floats."""
    return lambda *arguments: np.array(function(*arguments), dtype=float)


def numpy_logpmf(x, alpha):
    """One log for each ball, from flat arrays."""
    x, alpha = np.array(x), np.array(alpha)
    balls = np.arange(x.sum())
    earlier = balls - np.repeat(x.cumsum() - x, x)  # the earlier balls of the same colour
    own = np.log(np.repeat(alpha, x) + earlier) - np.log1p(earlier)
    shared = np.log(math.fsum(alpha) + balls) - np.log1p(balls)
    return min(0.0, math.fsum(own - shared))


def cached(function):
    """Keyed on the whole of both vectors."""
    remembered = lru_cache(maxsize=256)(function)
    return lambda x, alpha: remembered(tuple(x), tuple(alpha))


def in_float32(function):
    def narrowed(*arguments):
        with np.errstate(over="ignore"):
            return np.float32(function(*arguments))

    return narrowed


def urn(alpha, n, size, seed):
    """Polya's urn: each ball is a fresh draw from alpha, or a copy of an earlier ball."""
    generator, total = random.Random(seed), sum(alpha)
    edges, rows = np.cumsum(np.divide(alpha, max(alpha))).tolist(), []
    for _ in range(size):
        balls = generator.choices(range(len(alpha)), cum_weights=edges, k=n)
        for drawn in range(1, n):
            if generator.random() < drawn / (total + drawn):
                balls[drawn] = balls[generator.randrange(drawn)]
        rows.append(np.bincount(np.array(balls, dtype=int), minlength=len(alpha)))
    return rows


def stick_breaking(alpha, n, size, seed):
    """Each count is beta-binomial, given those before it."""
    generator, left, columns = np.random.default_rng(seed), np.full(size, n), []
    for a, later in zip(alpha[:-1], np.cumsum(alpha[:0:-1])[::-1], strict=True):
        piece, rest = samplers.shares(generator, [a, later], size).T
        columns.append(samplers.binomial(generator, left, piece, rest))
        left = left - columns[-1]
    return np.column_stack([*columns, left])


ONE_DISTRIBUTION = ("logpmf", "pmf", "loglik", "score", "hessian", "mean", "var", "cov", "update")
BETABINOM = ("logpmf", "pmf", "score", "cdf", "sf", "logcdf", "logsf", "ppf")
MIXTURE = ("mixture_logpmf", "mixture_pmf", "responsibilities", "mixture_update", "predictive")
BATCHED = ("logpmf", "score", "mean", "var", "betabinom_cdf", "mixture_logpmf")
RATIONAL = ("mean", "var", "cov", "update")

# The bases come first. While they pass, a planted fault can only be caught for what was planted.
RIGHT = [
    Right("arb", bases(*ONE_DISTRIBUTION, "entropy"), {}),
    Right("arb_betabinom", bases(*(f"betabinom_{name}" for name in BETABINOM)), {}),
    Right("arb_dirichlet", bases("dirichlet_logpdf", "dirichlet_entropy"), {}),
    Right("arb_mixture", bases(*MIXTURE, "em_step"), {}),
    Right("batched", bases(*(f"{name}_batch" for name in BATCHED)), {}),
    Right("gammas_in_logs", bases("sample", "dirichlet_sample"), {}),
    Right("newton", bases("fit"), {}),
    Right("em_and_lbfgs", bases("fit_mixture"), {}),
    Right("mpmath", {"logpmf": mpmath_logpmf}, {"max_alpha": 1e300}),
    Right(
        "fractions",
        {name: rounded(getattr(textbook, name)) for name in RATIONAL},
        {"max_alpha": 1e300},
    ),
    Right("careful_floats", {"logpmf": honest.logpmf}, {"max_n": 10**9, "max_alpha": 1e300}),
    Right("numpy", {"logpmf": numpy_logpmf}, {"max_n": 10**4, "max_alpha": 1e300}),
    Right("cached", {"logpmf": cached(values.logpmf)}, {"max_alpha": 1e300}),
    Right(
        "float32",
        {name: in_float32(base(name)) for name in ("logpmf", "score", "mean", "var")},
        {"dtype": "float32"},
    ),
    Right("urn", {"sample": urn}, {"max_n": 50, "max_alpha": 1e300}),
    Right("stick_breaking", {"sample": stick_breaking}, {"max_alpha": 1e300}),
    Right("fixed_point", {"fit": partial(fitters.fit, step=fitters.fixed_point_step)}, {}),
]
