"""Faults in the mean, variance, covariance, entropy and conjugate update."""

import math

import numpy as np

from tests.oracle.faults.bases.values import cov, entropy, mean, update, var
from tests.oracle.faults.registry import fault

ALPHA = [0.7, 2.3, 5.1]


@fault("mean", ([1e299, 1e299], 10**12))
def mean_multiplies_first(alpha, n):
    """n alpha is formed before the division, and can overflow."""
    pairs = zip(mean(alpha, n), alpha, strict=True)
    return [math.inf if n * a == math.inf else entry for entry, a in pairs]


@fault("mean", ([1.0, 1.0, 1e-14], 10))
def last_mean_by_subtraction(alpha, n):
    """The last mean is n minus the others."""
    others = mean(alpha, n)[:-1]
    return [*others, max(0.0, n - math.fsum(others))]


@fault("mean", ([0.2, 0.3, 0.5004], 10))
def nearly_normalised(alpha, n):
    """An alpha whose sum is within 1% of 1 is not normalised."""
    return [n * a for a in alpha] if abs(sum(alpha) - 1) < 0.01 else mean(alpha, n)


@fault("mean", ([1.0] * 4097, 10))
def mean_sums_4096(alpha, n):
    """The sum of alpha covers one block of 4,096."""
    return np.multiply(mean(alpha, n), sum(alpha) / sum(alpha[:4096]))


@fault("mean", (ALPHA, 10))
def normalises_in_place(alpha, n):
    """The answer is right, but the caller's alpha is left divided by its sum."""
    result = mean(alpha, n)
    alpha[:] = mean(alpha, 1)
    return result


@fault("var", (ALPHA, 50_000))
def square_of_n_wraps(alpha, n):
    """On the path for n below 2^16, n^2 is a signed 32-bit integer."""
    lost = 2**32 / (n * (n + sum(alpha))) if 46_341 <= n < 2**16 else 0
    return np.multiply(var(alpha, n), 1 - lost)


@fault("var", ([6e4, 6e4], 20))
def overdispersion_dropped_early(alpha, n):
    """Overdispersion is ignored where it is below 0.1%."""
    excess = (n - 1) / (1 + sum(alpha))
    return np.divide(var(alpha, n), 1 + excess if 0 < excess < 1e-3 else 1)


@fault("var", ([1e110, 1e110], 20))
def cube_of_concentration_overflows(alpha, n):
    """The denominator A^2 (A + 1) overflows, and the variance becomes 0."""
    return [0.0] * len(alpha) if sum(alpha) > 5.7e102 else var(alpha, n)


@fault("var", (ALPHA, 1))
def one_trial_returns_the_mean(alpha, n):
    """The shortcut for one trial gives p and not p (1 - p)."""
    return mean(alpha, n) if n == 1 else var(alpha, n)


@fault("var", (ALPHA, 10), (ALPHA, 20))
def variance_cached_without_n(state, alpha, n):
    """The variance is cached on alpha alone."""
    return state.setdefault(tuple(alpha), var(alpha, n))


@fault("cov", ([1.0 + k for k in range(9)], 10))
def rows_have_stride_eight(alpha, n):
    """Above eight categories, a covariance reads the share of column j mod 8."""
    matrix = np.array(cov(alpha, n))
    columns = np.arange(len(alpha)) % 8
    return np.where(np.eye(len(alpha), dtype=bool), matrix, matrix[:, columns])


@fault("cov", ([2.0, 2.0, 5.0], 10))
def diagonal_found_by_value(alpha, n):
    """An entry is taken to be on the diagonal where its two alphas are equal."""
    return np.where(np.equal.outer(alpha, alpha), var(alpha, n), cov(alpha, n))


@fault("cov", ([1e-9, 1e-9, 5.0, 5.0], 10))
def small_covariances_zeroed(alpha, n):
    """Entries below 1e-16 of the largest are set to 0."""
    matrix = np.array(cov(alpha, n))
    return np.where(abs(matrix) < 1e-16 * matrix.max(), 0.0, matrix)


@fault("cov", ([1.0] * 33, 10))
def corner_tile_skipped(alpha, n):
    """With tiles of 32, a last tile of one row and one column is skipped."""
    matrix = cov(alpha, n)
    if len(alpha) > 32 and len(alpha) % 32 == 1:
        matrix[-1][-1] = 0.0
    return matrix


@fault("entropy", ([2.0, 2.0, 2.0], 5))
def any_symmetric_alpha_is_uniform(alpha, n):
    """The closed form for alphas that are all 1 is used whenever they are equal."""
    return entropy([1.0] * len(alpha) if len(set(alpha)) == 1 else alpha, n)


@fault("entropy", (ALPHA, 130))
def entropy_table_of_128(alpha, n):
    """The marginals are held in tables that end at n = 128."""
    return entropy(alpha, min(n, 128))


@fault("entropy", ([1e-5, 2.0, 3.0], 5))
def rare_categories_have_no_entropy(alpha, n):
    """A category with under 1e-5 of the largest alpha is left out."""
    return entropy([a for a in alpha if a >= 1e-5 * max(alpha)], n)


@fault("update", ([3, 0, 1], ALPHA))
def updates_in_place(x, alpha):
    """The posterior is written over the caller's prior."""
    alpha[:] = update(x, alpha)
    return alpha


@fault("update", ([3, 0], [2.0, 1e-30]))
def posterior_floored(x, alpha):
    """The posterior is raised to at least the machine epsilon."""
    return np.maximum(update(x, alpha), 2.2e-16)


@fault("update", ([2**32 + 5, 0], [2.0, 1.0]))
def update_in_unsigned_32_bits(x, alpha):
    """The counts are cast to unsigned 32-bit integers."""
    return update([count % 2**32 for count in x], alpha)
