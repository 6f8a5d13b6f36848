"""A logpmf whose log-gamma or log-factorial is wrong in one place: a band, a table or a branch."""

import math

from tests.oracle.faults.bases.values import logpmf
from tests.oracle.faults.registry import fault


def with_log_gamma_error(x, alpha, error):
    """The logpmf where each log Gamma(z) with an alpha in its argument is off by error(z)."""

    def rise(a, count):
        return error(a + count) - error(a)

    own = sum(rise(a, count) for count, a in zip(x, alpha, strict=True) if count > 0)
    return logpmf(x, alpha) + own - rise(sum(alpha), sum(x))


def with_log_factorial_error(x, alpha, error):
    """The logpmf where each log m! is off by error(m)."""
    return logpmf(x, alpha) + (error(sum(x)) - sum(map(error, x)))


def stirling_error(z):
    """The error of Stirling's formula without its series."""
    return -1 / (12 * z)


def bare_stirling_between(low, high):
    return lambda z: stirling_error(z) if low <= z < high else 0.0


@fault("logpmf", ([3, 2], [0.03127, 2.0]))
def series_near_zero_ends_early(x, alpha):
    """Just above 1/32, log Gamma(z) is -log z and nothing more."""
    return with_log_gamma_error(x, alpha, lambda z: 0.5772 * z * (0.03125 <= z < 0.031313))


@fault("logpmf", ([3, 2], [0.2318, 2.0]))
def gap_between_two_polynomials(x, alpha):
    """Two polynomial pieces do not meet at 0.2316, and log-gamma is off by 1e-4 between them."""
    return with_log_gamma_error(x, alpha, lambda z: 1e-4 * (0.2316 <= z < 0.23207))


@fault("logpmf", ([3, 2], [1.4616, 2.0]))
def flat_minimum_of_log_gamma(x, alpha):
    """The expansion about log-gamma's minimum, 1.4616, has a mistyped constant."""
    return with_log_gamma_error(x, alpha, lambda z: 9e-5 * (abs(z - 1.46163) < 0.0015))


@fault("logpmf", ([3, 2], [7.99, 2.0]))
def shift_stops_short_of_eight(x, alpha):
    """The recurrence stops at 7.984 and the series starts at 8, so no series is added between."""
    return with_log_gamma_error(x, alpha, bare_stirling_between(7.984, 8))


@fault("logpmf", ([3, 2], [33.03, 20.0]))
def band_above_thirty_three(x, alpha):
    """Stirling's series is left out from 33 to 33.07, between two branches."""
    return with_log_gamma_error(x, alpha, bare_stirling_between(33.001, 33.07))


@fault("logpmf", ([3, 2], [168.7, 100.0]))
def gamma_overflows_before_the_changeover(x, alpha):
    """log(gamma(z)) is used up to 172, though gamma overflows at 171.62."""
    return with_log_gamma_error(x, alpha, lambda z: math.inf if 171.6244 < z < 172 else 0.0)


@fault("logpmf", ([3, 2], [2501.0, 2000.0]))
def band_in_large_alpha(x, alpha):
    """For an alpha from 2,500 to 2,505, its rising factorial is taken as a power."""
    pairs = [(c, a) for c, a in zip(x, alpha, strict=True) if 2500 < a < 2505]
    return logpmf(x, alpha) - sum(math.log1p((c - 1) / (2 * a)) * c for c, a in pairs)


@fault("logpmf", ([600, 400], [101.2, 70.0]))
def band_in_alpha_plus_count(x, alpha):
    """Stirling's series is left out where alpha + count is from 700.1 to 701.6."""
    error = bare_stirling_between(700.1, 701.6)
    return logpmf(x, alpha) + sum(error(a + c) for c, a in zip(x, alpha, strict=True) if c)


@fault("logpmf", ([5000, 4000], [1001.5, 800.0]))
def band_in_large_alpha_plus_count(x, alpha):
    """Where alpha + count is from 6,000 to 6,013, Stirling's correction has the wrong sign."""
    error = bare_stirling_between(6000.1, 6013)
    return logpmf(x, alpha) + sum(2 * error(a + c) for c, a in zip(x, alpha, strict=True) if c)


@fault("logpmf", ([3, 2], [20.3, 30.0]))
def band_in_the_concentration(x, alpha):
    """Stirling's series is left out for a sum of alpha from 50 to 51."""
    return logpmf(x, alpha) + (sum(x) > 0) * bare_stirling_between(50.01, 51)(sum(alpha))


@fault("logpmf", ([3, 2], [5.2, 2.5]))
def stirling_too_soon(x, alpha):
    """Stirling's series with one term is used from 5 upwards."""
    return with_log_gamma_error(x, alpha, lambda z: z**-3 / 360 if z >= 5 else 0.0)


@fault("logpmf", ([3, 2], [9e-5, 2.0]))
def pole_alone_for_small_alpha(x, alpha):
    """Below 1e-4, log Gamma(z) is taken as -log z."""
    return with_log_gamma_error(x, alpha, lambda z: 0.5772 * z * (z < 1e-4))


@fault("logpmf", ([137, 2], [3.0, 2.0]))
def mistyped_table_entry(x, alpha):
    """Two digits are swapped in entry 137 of the table of log-factorials."""
    return with_log_factorial_error(x, alpha, lambda m: 0.0009 * (m == 137))


@fault("logpmf", ([859, 2], [3.0, 2.0]))
def repeated_table_entry(x, alpha):
    """Entry 859 of the table of log-factorials is a copy of the one before."""
    return with_log_factorial_error(x, alpha, lambda m: -math.log(859) * (m == 859))


@fault("logpmf", ([1024, 2], [3.0, 2.0]))
def reads_past_the_table(x, alpha):
    """A table of 1,024 log-factorials is used for m <= 1024, and the entry past its end is 0."""
    return with_log_factorial_error(x, alpha, lambda m: -math.lgamma(1025) * (m == 1024))


@fault("logpmf", ([600, 400], [3.0, 2.0]))
def total_falls_between_branches(x, alpha):
    """The total's log-factorial has a branch for n < 1000 and another for n > 1000."""
    return logpmf(x, alpha) - math.lgamma(1001) * (sum(x) == 1000)


@fault("logpmf", ([300, 280], [3.0, 2.0]))
def bare_stirling_after_the_table(x, alpha):
    """Past a table of 256 log-factorials comes Stirling's formula without its series."""
    return with_log_factorial_error(x, alpha, lambda m: stirling_error(m) if m > 255 else 0.0)


@fault("logpmf", ([11, 10], [3.0, 2.0]))
def factorial_of_21_wraps(x, alpha):
    """Factorials up to 21! are computed in 64 bits, which hold only 20!."""
    error = math.log(math.factorial(21) % 2**64 / math.factorial(21))
    return with_log_factorial_error(x, alpha, lambda m: error * (m == 21))


@fault("logpmf", ([15, 2], [1e25, 1e25]))
def short_product_overflows(x, alpha):
    """Counts below 16 multiply out their rising factorial, which can overflow."""
    pairs = zip(x, alpha, strict=True)
    overflows = any(0 < c < 16 and a > 1 and c * math.log10(a) > 308.3 for c, a in pairs)
    return math.inf if overflows else logpmf(x, alpha)


@fault("logpmf", ([47, 2], [3.0, 2.0]))
def unrolled_product_loses_a_factor(x, alpha):
    """Counts from 32 to 63 take factors eight at a time, and a tail of seven loses its last."""
    pairs = zip(x, alpha, strict=True)
    lost = [a + (c - 1) for c, a in pairs if 32 <= c < 64 and c % 8 == 7]
    return logpmf(x, alpha) - sum(map(math.log, lost))
