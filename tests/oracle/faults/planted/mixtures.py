"""Faults in the operations on a mixture, and in one step of EM."""

import math

import numpy as np

from tests.oracle.faults.bases import values
from tests.oracle.faults.bases.values import em_step, mixture_logpmf, responsibilities
from tests.oracle.faults.registry import fault

WEIGHTS, ALPHAS = [0.25, 0.75], [[5.0, 1.0], [1.0, 3.0]]
ROWS = [[3, 1], [0, 4], [2, 5]]


def many(components):
    return [1 / components] * components, [[1.0 + m, 2.0] for m in range(components)]


def log_joint(x, weights, alphas):
    pairs = zip(weights, alphas, strict=True)
    return [math.log(w) + values.logpmf(x, alpha) if w else -math.inf for w, alpha in pairs]


def keeping(kept, weights):
    return [w if keep else 0.0 for w, keep in zip(weights, kept, strict=True)]


@fault("mixture_logpmf", ([3, 1], *many(17)))
def sixteen_components(x, weights, alphas):
    """Only the first 16 components are added up."""
    return mixture_logpmf(x, weights[:16], alphas[:16]) + math.log(sum(weights[:16]))


@fault("mixture_logpmf", ([60, 0], [1e-13, 1 - 1e-13], [[50.0, 1.0], [1.0, 50.0]]))
def light_components_pruned(x, weights, alphas):
    """A component whose weight is below 1e-12 is skipped, however well it fits."""
    return mixture_logpmf(x, keeping([w >= 1e-12 for w in weights], weights), alphas)


@fault("mixture_logpmf", ([900, 0], WEIGHTS, [[1.0, 900.0], [900.0, 1.0]]))
def shifted_by_the_first_term(x, weights, alphas):
    """Log-sum-exp subtracts the first term and not the greatest, so it can overflow."""
    logs = log_joint(x, weights, alphas)
    return math.inf if max(logs) - logs[0] > 709.8 else mixture_logpmf(x, weights, alphas)


@fault("mixture_logpmf", ([3, 1], [0.5, 0.5], [[2.0, 1.0], [2.0, 1.0]]))
def tied_maxima_count_once(x, weights, alphas):
    """Log-sum-exp leaves out every term that equals the greatest, and adds 1 for them."""
    logs = log_joint(x, weights, alphas)
    rest = sum(math.exp(log - max(logs)) for log in logs if log < max(logs))
    return max(logs) + math.log1p(rest)


@fault("mixture_logpmf", ([3, 1], WEIGHTS, ALPHAS), ([3, 1], WEIGHTS[::-1], ALPHAS))
def log_weights_go_stale(state, x, weights, alphas):
    """The logs of the weights are refreshed only when the alphas change."""
    return mixture_logpmf(x, state.setdefault(repr(alphas), list(weights)), alphas)


@fault("mixture_pmf", ([12, 0], WEIGHTS, [[9.0, 1.0], [1.0, 9.0]]))
def small_terms_skipped(x, weights, alphas):
    """Terms under 1e-4 of the greatest are skipped."""
    pairs = zip(weights, alphas, strict=True)
    terms = [w * values.pmf(x, alpha) for w, alpha in pairs]
    return math.fsum(term for term in terms if term >= 1e-4 * max(terms))


@fault("mixture_pmf", ([3, 1], *many(7)))
def odd_component_lost(x, weights, alphas):
    """From five components on they are added in pairs, and an odd one is lost."""
    end = len(weights) // 2 * 2 if len(weights) > 4 else len(weights)
    return values.mixture_pmf(x, weights[:end], alphas[:end]) * sum(weights[:end])


@fault("responsibilities", ([90, 0], WEIGHTS, [[90.0, 1.0], [1.0, 90.0]]))
def exponent_clamped(x, weights, alphas):
    """The softmax clamps its exponents at -100."""
    return np.maximum(responsibilities(x, weights, alphas), math.exp(-100))


@fault("responsibilities", ([900, 0], WEIGHTS, [[1.0, 900.0], [2.0, 900.0]]))
def falls_back_to_the_weights(x, weights, alphas):
    """If every component's probability underflows, the weights are returned."""
    underflows = values.mixture_pmf(x, weights, alphas) == 0
    return weights if underflows else responsibilities(x, weights, alphas)


@fault("responsibilities", ([0, 0], WEIGHTS, ALPHAS))
def empty_row_is_shared_equally(x, weights, alphas):
    """An empty row gets equal responsibilities, and not the weights."""
    return responsibilities(x, weights, alphas) if any(x) else [1 / len(weights)] * len(weights)


@fault("mixture_update", ([90, 0], WEIGHTS, [[90.0, 1.0], [1.0, 90.0]]))
def unlikely_components_not_updated(x, weights, alphas):
    """A component whose new weight is below 1e-10 keeps its old alpha."""
    weights, updated = values.mixture_update(x, weights, alphas)
    return weights, [updated[m] if w >= 1e-10 else alphas[m] for m, w in enumerate(weights)]


@fault("mixture_update", ([3, 1], WEIGHTS, ALPHAS))
def overwrites_the_weights(x, weights, alphas):
    """The answer is right, but the caller's weights are replaced by the new ones."""
    weights[:], updated = values.mixture_update(x, weights, alphas)
    return weights, updated


@fault("predictive", ([3, 1], WEIGHTS, ALPHAS))
def counts_used_twice(x, weights, alphas):
    """The responsibilities come from the updated alphas."""
    updated = [values.update(x, alpha) for alpha in alphas]
    return np.dot(responsibilities(x, weights, updated), [values.mean(a, 1) for a in updated])


@fault("predictive", ([2000, 0], WEIGHTS, ALPHAS))
def prior_ignored_for_deep_rows(x, weights, alphas):
    """Above 1,000 counts, the observed shares are returned."""
    return values.mean(x, 1) if sum(x) > 1000 else values.predictive(x, weights, alphas)


@fault("em_step", ([*ROWS, [0, 0]], WEIGHTS, ALPHAS))
def empty_rows_left_out_of_the_weights(rows, weights, alphas):
    """Empty rows are dropped before the weights are averaged."""
    return em_step([x for x in rows if any(x)], weights, alphas)


@fault("em_step", (ROWS, WEIGHTS, ALPHAS))
def m_step_sees_new_weights(rows, weights, alphas):
    """The alphas are updated with responsibilities from the new weights."""
    new_weights = em_step(rows, weights, alphas)[0]
    return new_weights, em_step(rows, new_weights, alphas)[1]


@fault("em_step", ([[3, 0], [5, 0]], WEIGHTS, ALPHAS))
def new_alpha_floored(rows, weights, alphas):
    """The new alphas are raised to at least 1e-10."""
    weights, alphas = em_step(rows, weights, alphas)
    return weights, np.maximum(alphas, 1e-10)


@fault("em_step", (ROWS * 34, WEIGHTS, ALPHAS))
def one_hundred_rows(rows, weights, alphas):
    """Only the first minibatch of 100 rows is used."""
    return em_step(rows[:100], weights, alphas)


@fault("em_step", ([[30, 20], [20, 30]], WEIGHTS, [[50.0, 1e-3], [1.0, 3.0]]))
def step_is_limited(rows, weights, alphas):
    """No alpha may grow more than tenfold in one step."""
    weights, new_alphas = em_step(rows, weights, alphas)
    return weights, np.minimum(new_alphas, np.multiply(alphas, 10))


@fault("em_step", ([*ROWS, ROWS[0]], WEIGHTS, ALPHAS))
def m_step_forgets_repeats(rows, weights, alphas):
    """Equal rows are merged, and only the weights count how often each occurs."""
    distinct = sorted(set(map(tuple, rows)))
    return em_step(rows, weights, alphas)[0], em_step(distinct, weights, alphas)[1]
