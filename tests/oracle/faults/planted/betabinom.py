"""Faults in the beta-binomial's mass, tails, quantiles and gradient."""

import math

from tests.oracle.faults.bases import values
from tests.oracle.faults.bases.values import betabinom_cdf as cdf
from tests.oracle.faults.bases.values import betabinom_pmf as pmf
from tests.oracle.faults.bases.values import betabinom_ppf as ppf
from tests.oracle.faults.bases.values import betabinom_sf as sf
from tests.oracle.faults.registry import fault


def log(probability):
    return math.log(probability) if probability else -math.inf


@fault("betabinom_logpmf", (3, 10, 1.0, 4.0))
def uniform_if_either_is_one(k, n, a, b):
    """The uniform shortcut is taken if a or b is 1, where it needs both."""
    return values.betabinom_logpmf(k, n, *((1.0, 1.0) if 1 in (a, b) else (a, b)))


@fault("betabinom_logpmf", (3, 10, 12.1, 4.0))
def log_beta_band(k, n, a, b):
    """Where the larger parameter is from 12 to 12.25, log-beta lacks Stirling's correction."""
    error = 1 / (12 * max(a, b)) if 12.001 < max(a, b) < 12.25 else 0
    return values.betabinom_logpmf(k, n, a, b) - error


@fault("betabinom_logpmf", (1, 1, 1e-23, 1e300))
def subnormal_ratio(k, n, a, b):
    """The log of a / b is taken after the division, where a subnormal ratio has lost digits."""
    ratio = a / b
    error = log(ratio) - (math.log(a) - math.log(b)) if k > 0 and ratio < 2.3e-308 else 0
    return values.betabinom_logpmf(k, n, a, b) + error


@fault("betabinom_pmf", (33, 67, 3.0, 2.0))
def pascal_triangle_one_row_too_far(k, n, a, b):
    """Pascal's triangle in signed 64 bits has rows up to 67, whose middle wraps."""
    wraps = n == 67 and 0 <= k <= n and math.comb(n, k) >= 2**63
    return pmf(k, n, a, b) * (1 - 2**64 / math.comb(n, k) if wraps else 1)


@fault("betabinom_pmf", (200, 200, 3.0, 2.0))
def reflection_keeps_parameters(k, n, a, b):
    """Above 100 trials, k = n is reflected to 0 without swapping a and b."""
    return pmf(0 if k == n > 100 else k, n, a, b)


@fault("betabinom_cdf", (600, 2000, 3.0, 2.0))
def at_most_500_terms(k, n, a, b):
    """The sum over the shorter tail stops after 500 terms."""
    if not 500 <= k < n - 500:
        return cdf(k, n, a, b)
    return cdf(499, n, a, b) if k < n / 2 else cdf(n - 500, n, a, b)


@fault("betabinom_cdf", (650, 1000, 3000.0, 1500.0))
def recurrence_starts_from_underflow(k, n, a, b):
    """The recurrence starts from P(X = 0), and stays at 0 if that underflows."""
    return 0.0 if k < n and pmf(0, n, a, b) == 0 else cdf(k, n, a, b)


@fault("betabinom_cdf", (5, 10, 3.0, 3.0))
def symmetric_middle(k, n, a, b):
    """For a = b the cdf at n // 2 is 1/2, which holds only for odd n."""
    return 0.5 if a == b and k == n // 2 and n > 0 else cdf(k, n, a, b)


@fault("betabinom_cdf", (3, 10, 3.0, 2.0), (3, 20, 3.0, 2.0))
def cumulative_table_ignores_n(state, k, n, a, b):
    """The cumulative table is rebuilt when a or b changes, but not when n does."""
    if state.get("parameters") != (a, b):
        state.update(parameters=(a, b), n=n)
    return cdf(k, state["n"], a, b)


@fault("betabinom_sf", (2, 400, 1e-7, 1e-7))
def stops_in_the_valley(k, n, a, b):
    """A term under 1e-6 of the whole ends the sum, though a U-shaped mass rises again."""
    valley = max(a, b) < 1 and 0 <= k < n // 2 and pmf(n // 2, n, a, b) < 1e-6
    return cdf(n // 2, n, a, b) - cdf(k, n, a, b) if valley else sf(k, n, a, b)


@fault("betabinom_sf", (9, 10, 3.0, 2.0))
def no_mass_above_n_minus_one(k, n, a, b):
    """The test for an empty tail is k >= n - 1."""
    return 0.0 if k >= n - 1 else sf(k, n, a, b)


@fault("betabinom_sf", (1100, 2000, 300.0, 300.0))
def normal_approximation(k, n, a, b):
    """Above 1,000 trials, with a and b over 100, the normal approximation is used."""
    if n <= 1000 or min(a, b) <= 100:
        return sf(k, n, a, b)
    mean, variance = values.mean([a, b], n)[0], values.var([a, b], n)[0]
    return math.erfc((k + 0.5 - mean) / math.sqrt(2 * variance + 1e-300)) / 2


@fault("betabinom_logcdf", (0, 1000, 900.0, 0.5))
def log_of_the_cdf(k, n, a, b):
    """The log is taken of a cdf that can underflow."""
    return log(cdf(k, n, a, b))


@fault("betabinom_logcdf", (2, 100, 90.0, 0.5))
def far_tail_is_its_last_term(k, n, a, b):
    """Below exp(-50), the tail is taken as its last term alone."""
    result = values.betabinom_logcdf(k, n, a, b)
    return values.betabinom_logpmf(k, n, a, b) if result < -50 else result


@fault("betabinom_logsf", (40, 100, 1.0, 200.0))
def complement_in_the_lower_half(k, n, a, b):
    """For k below n / 2 the result is log(1 - cdf), wherever the mass lies."""
    return log(1 - cdf(k, n, a, b)) if k < n / 2 else values.betabinom_logsf(k, n, a, b)


@fault("betabinom_logsf", (999, 1000, 0.5, 900.0))
def logsf_floored(k, n, a, b):
    """A finite result is raised to at least the log of the smallest float."""
    result = values.betabinom_logsf(k, n, a, b)
    return max(result, -744.44) if math.isfinite(result) else result


@fault("betabinom_ppf", (0.99, 10, 3.0, 1.0))
def bisection_never_reaches_n(q, n, a, b):
    """The search's upper bound is n - 1."""
    return min(ppf(q, n, a, b), max(n - 1, 0))


@fault("betabinom_ppf", (0.4, 900, 3.0, 2.0))
def eight_bisections(q, n, a, b):
    """Bisection stops after eight steps, and returns the top of its interval."""
    width = n // 256 + 1
    return min(n, ppf(q, n, a, b) // width * width + width - 1)


@fault("betabinom_ppf", (1e-15, 100, 90.0, 1.0))
def search_starts_six_deviations_down(q, n, a, b):
    """The search starts six standard deviations below the mean."""
    mean, variance = values.mean([a, b], n)[0], values.var([a, b], n)[0]
    return max(ppf(q, n, a, b), math.floor(mean - 6 * math.sqrt(variance)))


@fault("betabinom_score", (0, 10, 3.0, 2.0))
def no_gradient_without_successes(k, n, a, b):
    """With no successes, the derivative in a is returned as 0."""
    in_a, in_b = values.betabinom_score(k, n, a, b)
    return [in_a if k else 0.0, in_b]


@fault("betabinom_score", (3, 10, 1e5, 2.0))
def ordered_parameters_not_swapped_back(k, n, a, b):
    """The branch for a far above b swaps them, and does not swap the derivatives back."""
    result = values.betabinom_score(k, n, a, b)
    return result[::-1] if a > 1e4 * b else result
