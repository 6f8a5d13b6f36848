"""Faults that only a batch can show: a batch of one row is right in each."""

import numpy as np

from tests.oracle.faults.bases import values
from tests.oracle.faults.bases.values import batched, logpmf
from tests.oracle.faults.registry import fault

XS, ALPHAS = [[3, 1], [0, 9]], [[5.0, 1.0], [1.0, 3.0]]
logpmf_batch = batched(logpmf)


def batch_of(size):
    return [[i % 7, 2] for i in range(size)], [[1.0 + i % 5, 2.0] for i in range(size)]


@fault("logpmf_batch", (XS, ALPHAS))
def alpha_summed_over_the_batch(xs, alphas):
    """The sum of alpha has no axis, so it covers the whole batch."""
    sums = [sum(alpha) for alpha in alphas]
    others = [sum(sums[:i] + sums[i + 1 :]) for i in range(len(sums))]
    return [logpmf([*xs[i], 0], [*alphas[i], other]) for i, other in enumerate(others)]


@fault("logpmf_batch", (XS, ALPHAS))
def total_of_the_first_row(xs, alphas):
    """Every row is normalised with the total of the first."""

    def error(x, total):
        return values.log_multisets(total, sum(x)) - values.log_multisets(total, sum(xs[0]))

    pairs = zip(xs, alphas, strict=True)
    return [logpmf(x, alpha) + error(x, sum(alpha)) for x, alpha in pairs]


@fault("logpmf_batch", (XS, [[1e20, 1e20], [1.0, 3.0]]))
def one_branch_for_the_batch(xs, alphas):
    """If any alpha is over 1e18, every row takes the multinomial limit."""
    if np.max(alphas) > 1e18:
        alphas = [[a * 1e40 for a in alpha] if max(alpha) <= 1e18 else alpha for alpha in alphas]
    return logpmf_batch(xs, alphas)


@fault("logpmf_batch", batch_of(35))
def last_warp_unwritten(xs, alphas):
    """Above 32 rows, those after the last full group of 32 are left at 0."""
    written = len(xs) // 32 * 32 or len(xs)
    return logpmf_batch(xs[:written], alphas[:written]) + [0.0] * (len(xs) - written)


@fault("logpmf_batch", ([[0, 0], [3, 1]], ALPHAS))
def empty_rows_shift_the_results(xs, alphas):
    """Empty rows are filtered out, and their zeros are put at the end."""
    results = [logpmf(x, alpha) for x, alpha in zip(xs, alphas, strict=True) if any(x)]
    return results + [0.0] * (len(xs) - len(results))


@fault("score_batch", (XS, ALPHAS))
def square_batch_transposed(xs, alphas):
    """The batch axis is guessed from the shape, wrongly when there are K rows."""
    result = np.array(batched(values.score)(xs, alphas))
    return result.T if len(xs) == len(xs[0]) else result


@fault("mean_batch", (ALPHAS, [10, 20]))
def trials_broadcast_from_the_first(alphas, ns):
    """The first n serves the whole batch."""
    return [values.mean(alpha, ns[0]) for alpha in alphas]


@fault("var_batch", ([[5.0, 1.0], [1.0, 3.0], [2.0, 2.5]], [30, 10, 20]))
def sorted_and_not_restored(alphas, ns):
    """Rows are sorted by n, and the order is applied again where its inverse is needed."""
    order = np.argsort(ns, kind="stable")
    return np.array(batched(values.var)(alphas, ns))[order][order]


@fault("betabinom_cdf_batch", ([1, 15], [3, 20], [2.0, 2.0], [3.0, 3.0]))
def grid_sized_by_the_first_row(ks, ns, a, b):
    """The grid of terms is only as long as the first row's n."""
    return batched(values.betabinom_cdf)([min(k, ns[0]) for k in ks], ns, a, b)


@fault("mixture_logpmf_batch", ([[1, 0], [0, 900]], [[0.5, 0.5]] * 2, [[[900.0, 1.0]] * 2] * 2))
def one_maximum_for_the_batch(xs, weights, alphas):
    """Log-sum-exp subtracts the greatest term of the whole batch, so other rows can underflow."""
    results = np.array(batched(values.mixture_logpmf)(xs, weights, alphas))
    return np.where(results < results.max() - 745, -np.inf, results)
