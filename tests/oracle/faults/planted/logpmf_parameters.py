"""A logpmf with a wrong shortcut, limit or clamp for some kind of alpha."""

import math

import numpy as np

from tests.oracle.faults.bases.values import logpmf
from tests.oracle.faults.registry import fault


def multinomial(x, alpha):
    """The multinomial with the same shares, for an alpha whose sum is far from overflow."""
    return logpmf(x, [a * 2.0**200 for a in alpha] if sum(alpha) < 1e200 else alpha)


@fault("logpmf", ([3, 2, 1], [2.0, 4.0, 3.0]))
def whole_alphas(x, alpha):
    """The shortcut for whole alphas takes Gamma(a) as a!."""
    whole = all(a == int(a) and a < 1000 for a in alpha)
    return logpmf(x, [a + whole for a in alpha])


@fault("logpmf", ([3, 0, 1], [2.5, 4.5, 3.1]))
def half_whole_alpha(x, alpha):
    """The closed form for a half-whole alpha above 1 has a factor of 2 too many."""
    halves = sum(c > 0 and a > 1 and a % 1 == 0.5 for c, a in zip(x, alpha, strict=True))
    return logpmf(x, alpha) + halves * math.log(2)


@fault("logpmf", ([3, 2, 1], [0.5] * 3))
def jeffreys_prior(x, alpha):
    """The shortcut for alphas that are all 1/2 halves K in integers."""
    if set(alpha) == {0.5} and len(x) % 2 and len(x) > 1:
        return logpmf(x, [(len(x) // 2) / len(x)] * len(x))
    return logpmf(x, alpha)


@fault("logpmf", ([3, 2, 1], [1.0] * 3))
def uniform_prior(x, alpha):
    """For alphas that are all 1, the number of outcomes is C(n + K, K), one category too many."""
    return logpmf([*x, 0], [*alpha, 1.0]) if set(alpha) == {1.0} else logpmf(x, alpha)


@fault("logpmf", ([3, 0, 1, 0, 2], [0.7] * 5))
def symmetric_path_counts_seen_categories(x, alpha):
    """With over four equal alphas, their sum is alpha times the number of nonzero counts."""
    seen = [count for count in x if count]
    symmetric = len(x) > 4 and len(set(alpha)) == 1 and seen
    return logpmf(seen, alpha[: len(seen)]) if symmetric else logpmf(x, alpha)


@fault("logpmf", ([3, 2, 1], [2.0, 5.0, 2.0]))
def symmetry_judged_by_the_ends(x, alpha):
    """Alpha is taken as symmetric if its first and last entries are equal."""
    return logpmf(x, [alpha[0]] * len(x) if alpha[0] == alpha[-1] else alpha)


@fault("logpmf", ([300, 2], [200.0, 200.1]))
def nearly_equal_taken_as_equal(x, alpha):
    """Alphas within 0.1% of each other take the symmetric path."""
    return logpmf(x, [alpha[0]] * len(x) if max(alpha) < 1.001 * min(alpha) else alpha)


@fault("logpmf", ([3, 2, 1], [0.25, 0.25, 0.5]))
def alphas_that_sum_to_one(x, alpha):
    """Alphas that sum to 1 are taken for a multinomial's probabilities."""
    return multinomial(x, alpha) if abs(sum(alpha) - 1) < 1e-12 else logpmf(x, alpha)


@fault("logpmf", ([300, 2], [3.00009, 200.0]))
def snaps_to_whole_alpha(x, alpha):
    """An alpha within 1e-4 of a positive whole number is rounded to it, to use a table."""
    return logpmf(
        x, [float(round(a)) if a > 0.5 and abs(a - round(a)) < 1e-4 else a for a in alpha]
    )


@fault("logpmf", ([10**11, 10**11], [1e12, 1e12]))
def multinomial_limit_ignores_n(x, alpha):
    """Above a concentration of 1e12 the multinomial is used, however large n is."""
    return multinomial(x, alpha) if sum(alpha) > 1e12 else logpmf(x, alpha)


@fault("logpmf", ([2, 5], [0.1, 1e9]))
def multinomial_limit_ignores_small_alpha(x, alpha):
    """The multinomial is used if the concentration exceeds 1e6 n^2, even if one alpha is small."""
    return multinomial(x, alpha) if sum(alpha) > 1e6 * sum(x) ** 2 else logpmf(x, alpha)


@fault("logpmf", ([2, 5], [1e-250, 1.0]))
def alpha_floored_at_1e_200(x, alpha):
    """Each alpha is raised to at least 1e-200."""
    return logpmf(x, [max(a, 1e-200) for a in alpha])


@fault("logpmf", ([2, 5], [1e40, 1e39]))
def alpha_capped_at_float32_range(x, alpha):
    """Each alpha is capped at the largest float32."""
    return logpmf(x, [min(a, 3.4e38) for a in alpha])


@fault("logpmf", ([2, 5], [1e-200, 1e200]))
def share_underflows(x, alpha):
    """The log of alpha over its sum is taken, and that ratio can underflow."""
    total = sum(alpha)
    lost = any(c > 0 and a / total == 0 for c, a in zip(x, alpha, strict=True))
    return -math.inf if lost else logpmf(x, alpha)


@fault("logpmf", ([2, 5], [1e-20, 3.0]))
def negligible_category_dropped(x, alpha):
    """A category whose share is below the machine epsilon is dropped, with its count."""
    least = 2.2e-16 * max(alpha)
    return logpmf([c if a > least else 0 for c, a in zip(x, alpha, strict=True)], alpha)


@fault("logpmf", ([10**7, 0], [1.0, 1e9]))
def result_clamped(x, alpha):
    """The result is raised to at least -1e7."""
    return max(logpmf(x, alpha), -1e7)


@fault("logpmf", ([5, 0], [3.0, 2e-6]))
def small_result_flushed(x, alpha):
    """A result above -1e-5 is returned as 0."""
    result = logpmf(x, alpha)
    return 0.0 if result > -1e-5 else result


@fault("logpmf", ([1] * 5 + [0] * 2995, [0.1] * 3000))
def long_alpha_summed_in_float32(x, alpha):
    """Over 1,000 moderate alphas are summed one by one in float32."""
    if len(x) <= 1000 or not 1e-30 < sum(alpha) < 1e30:
        return logpmf(x, alpha)
    total, rounded = math.fsum(alpha), float(np.cumsum(alpha, dtype=np.float32)[-1])
    return logpmf(x, alpha) - (rounded - total) * math.log1p(sum(x) / total)
