"""Faults in the Dirichlet's density, entropy and sampler."""

import math

import numpy as np

from tests.oracle.faults.bases.samplers import dirichlet_sample
from tests.oracle.faults.bases.values import dirichlet_entropy, dirichlet_logpdf
from tests.oracle.faults.registry import fault


@fault("dirichlet_logpdf", ([2.0**-50, 1 - 2.0**-50], [3.0, 2.0]))
def shares_clipped(p, alpha):
    """Each share is raised to at least 1e-12 before its log is taken."""
    return dirichlet_logpdf([max(share, 1e-12) for share in p], alpha)


@fault("dirichlet_logpdf", ([0.25, 0.25, 0.5], [1.0] * 3))
def flat_density_is_one(p, alpha):
    """For alphas that are all 1 the density is 1, and not (K - 1)!."""
    return 0.0 if set(alpha) == {1.0} else dirichlet_logpdf(p, alpha)


@fault("dirichlet_logpdf", ([0.5, 0.5], [30.0, 30.0]))
def density_capped_at_one(p, alpha):
    """The log density is capped at 0, as a log-probability would be."""
    return min(0.0, dirichlet_logpdf(p, alpha))


@fault("dirichlet_logpdf", ([0.5, 0.5], [15.1, 3.0]))
def normaliser_band(p, alpha):
    """For an alpha from 15 to 15.3, log-gamma lacks Stirling's series."""
    return dirichlet_logpdf(p, alpha) + sum(1 / (12 * a) for a in alpha if 15 < a < 15.31)


@fault("dirichlet_entropy", ([2e3, 3e3],))
def gaussian_limit_too_soon(alpha):
    """If every alpha is over 1,000, the entropy is that of the normal limit."""
    if min(alpha) <= 1000:
        return dirichlet_entropy(alpha)
    log_total = math.log(sum(alpha))
    log_shares = math.fsum(math.log(a) - log_total for a in alpha)
    return (log_shares + (len(alpha) - 1) * (math.log(2 * math.pi * math.e) - log_total)) / 2


@fault("dirichlet_entropy", ([1e-12, 3.0],))
def entropy_floors_alpha(alpha):
    """Each alpha is raised to at least 1e-8, away from digamma's pole."""
    return dirichlet_entropy([max(a, 1e-8) for a in alpha])


@fault("dirichlet_entropy", ([2.0] * 300,))
def dimension_in_a_byte(alpha):
    """The K in (A - K) digamma(A) is stored in one byte."""
    return dirichlet_entropy(alpha) + len(alpha) // 256 * 256 * math.log(sum(alpha))


@fault("dirichlet_sample", ([0.01, 0.01, 0.01], 2000, 1))
def shares_floored(alpha, size, seed):
    """Each share is raised to at least the smallest normal float32."""
    return np.maximum(dirichlet_sample(alpha, size, seed), 1.2e-38)


@fault("dirichlet_sample", ([0.05, 0.05, 0.05], 4000, 1))
def last_share_by_subtraction(alpha, size, seed):
    """The last share is 1 minus the others, so it cannot be both tiny and positive."""
    shares = dirichlet_sample(alpha, size, seed)
    shares[:, -1] = np.maximum(1 - shares[:, :-1].sum(axis=1), 0)
    return shares


@fault("dirichlet_sample", ([0.005, 0.005, 0.005], 2000, 1))
def corners_for_small_alpha(alpha, size, seed):
    """If every alpha is below 0.01, each draw is a corner of the simplex."""
    shares = dirichlet_sample(alpha, size, seed)
    return 1.0 * (shares == shares.max(axis=1, keepdims=True)) if max(alpha) < 0.01 else shares


@fault("dirichlet_sample", ([1e7, 2e7], 2000, 1))
def mean_for_large_alpha(alpha, size, seed):
    """If every alpha is over 1e6, each draw is the mean."""
    if min(alpha) > 1e6:
        return np.tile(np.divide(alpha, sum(alpha)), (size, 1))
    return dirichlet_sample(alpha, size, seed)


@fault("dirichlet_sample", ([2.0, 3.0], 1000, 1), ([2.0, 3.0], 1000, 2))
def dirichlet_seed_ignored(alpha, size, seed):
    """The generator always starts from its default seed."""
    return dirichlet_sample(alpha, size, 5489)
