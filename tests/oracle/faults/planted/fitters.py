"""Faults in a fitter of one distribution or of a mixture."""

import numpy as np

from tests.oracle.faults.bases.fitters import fit, fit_mixture, log_joint
from tests.oracle.faults.bases.samplers import sample
from tests.oracle.faults.registry import fault

ALPHA = [0.7, 2.3, 5.1]


def drawn(alpha, n, size):
    return sample(alpha, n, size, seed=0).tolist()


def clusters(*sizes, concentrations=(20, 20, 20, 20)):
    """Rows from components that each favour a category of their own."""
    shares = (1 + 12 * np.eye(4)) / 16
    parts = [drawn(shares[m] * concentrations[m], 40, size) for m, size in enumerate(sizes)]
    return [x for part in parts for x in part]


@fault("fit", (drawn(ALPHA, 8, 1000) + drawn(ALPHA[::-1], 8, 300),))
def first_thousand_rows(rows):
    """Only the first 1,000 rows are read."""
    return fit(rows[:1000])


@fault("fit", (drawn(ALPHA, 4, 200),))
def fit_merges_equal_rows(rows):
    """Equal rows are merged, and how often each occurs is forgotten."""
    return fit(np.unique(rows, axis=0))


@fault("fit", (drawn(ALPHA, 3, 100) + drawn(ALPHA[::-1], 30, 10),))
def shallow_rows_dropped(rows):
    """Rows with under an eighth of the largest total are dropped."""
    deepest = max(map(sum, rows))
    return fit([x for x in rows if 8 * sum(x) >= deepest])


@fault("fit", ([*drawn(ALPHA, 20, 30), [0, 0, 0]],))
def empty_row_gives_nan(rows):
    """The starting point divides each row by its total, so an empty row gives NaN."""
    return fit(rows) if all(map(any, rows)) else np.full(len(rows[0]), np.nan)


@fault("fit", ([[5, *x] for x in drawn([2.0, 3.0], 15, 30)],))
def constant_share_gives_nan(rows):
    """The starting point divides by the variance of each share that occurs, which can be 0."""
    shares = np.array([np.divide(x, sum(x)) for x in rows if any(x)])
    constant = (np.ptp(shares, axis=0) == 0) & shares.any(axis=0)
    return fit(rows) * (np.nan if constant.any() else 1)


@fault("fit", (drawn([3e5, 6e5], 10**5, 30),))
def concentration_capped(rows):
    """The search for the concentration ends at 10,000."""
    return fit(rows, most=1e4)


@fault("fit", ([[9, 0]] * 30 + [[0, 9]] * 20,))
def concentration_floored(rows):
    """The search for the concentration starts at 0.05."""
    return fit(rows, least=0.05)


@fault("fit", (drawn([2e-3, 0.1, 0.2], 50, 400),))
def fitted_alpha_floored(rows):
    """Each alpha is raised to at least 0.01."""
    return np.maximum(fit(rows), 0.01)


@fault("fit", (drawn([200.0, 300.0], 2000, 30),))
def histogram_of_counts_ends(rows):
    """The histogram of counts has 1,024 bins, and larger counts go in the last."""
    return fit(np.minimum(rows, 1023))


@fault("fit", (drawn([0.3, 0.1] * 30, 200, 40),))
def many_categories_keep_pooled_shares(rows):
    """Above 50 categories, the shares get no update after the pooled start."""
    return fit(rows, step=lambda table, alpha: alpha.copy()) if len(rows[0]) > 50 else fit(rows)


@fault("fit", (drawn(ALPHA, 20, 30),), (drawn(ALPHA[::-1], 20, 30),))
def statistics_not_cleared(state, rows):
    """The counts of an earlier table with as many categories stay in the statistics."""
    earlier = state.get(len(rows[0]), [])
    state[len(rows[0])] = list(rows)
    return fit(earlier + rows)


@fault("fit_mixture", (clusters(40, 8), 2, 0))
def weights_never_updated(rows, components, seed):
    """The weights are returned as they started, all equal."""
    return [1 / components] * components, fit_mixture(rows, components, seed)[1]


@fault("fit_mixture", (clusters(40, 8), 2, 0))
def weights_sorted_alone(rows, components, seed):
    """The weights are sorted for the output, and the alphas by the opposite order."""
    weights, alphas = fit_mixture(rows, components, seed)
    order = weights.argsort()
    return weights[order[::-1]], alphas[order]


@fault("fit_mixture", (clusters(25, 25, concentrations=(5, 200)), 2, 0))
def one_concentration_for_all(rows, components, seed):
    """Every component is given the same concentration."""
    weights, alphas = fit_mixture(rows, components, seed)
    totals = alphas.sum(axis=1, keepdims=True)
    return weights, alphas / totals * np.exp(weights @ np.log(totals))


@fault("fit_mixture", (clusters(12, 12, 12, 12), 4, 0))
def at_most_three_components(rows, components, seed):
    """Three components are fitted, and any more are copies."""
    weights, alphas = fit_mixture(rows, min(components, 3), seed)
    copied = np.arange(components) % 3
    return (weights / np.bincount(copied))[copied], alphas[copied]


@fault("fit_mixture", (drawn([9.0, 6.0], 30, 100) + drawn([0.5, 0.5], 30, 100), 2, 0))
def hard_assignments(rows, components, seed):
    """Each component is fitted at the end to the rows for which it is the likeliest."""
    rows = np.array(rows)
    weights, alphas = fit_mixture(rows, components, seed)
    labels = log_joint(rows, weights, alphas).argmax(axis=0)
    for m in set(labels[rows.any(axis=1)]):
        alphas[m] = fit(rows[labels == m])
    return np.bincount(labels, minlength=components) / len(rows), alphas
