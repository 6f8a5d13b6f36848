"""Maximum-likelihood fitters in NumPy, which also approach a supremum on the boundary."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import digamma, gammaln, logsumexp, softmax, zeta

LARGE = 1e4  # from here on, differences of Stirling's series replace those of the functions


def log_rising(a, x):
    b = np.maximum(a, LARGE)
    series = (b - 0.5) * np.log1p(x / b) + x * (np.log(b + x) - 1) - x / (12 * b * (b + x))
    return np.where(a < LARGE, gammaln(a + x) - gammaln(a), series)


def harmonic(a, x):
    b = np.maximum(a, LARGE)
    series = np.log1p(x / b) + x / (2 * b * (b + x)) * (1 + (1 / b + 1 / (b + x)) / 6)
    return np.where(a < LARGE, digamma(a + x) - digamma(a), series)


def harmonic_squares(a, x):
    return np.where(a < LARGE, zeta(2, a) - zeta(2, a + x), x / ((a + 0.5) * (a + x)))


class Table:
    """The distinct nonzero counts of each category that occurs, and how often each is seen."""

    def __init__(self, rows):
        self.occurs = rows.any(axis=0)
        rows = rows[:, self.occurs]
        cells = np.column_stack([rows.nonzero()[1], rows[rows > 0]])
        cells, self.repeats = np.unique(cells, axis=0, return_counts=True)
        self.categories, self.counts = cells[:, 0], cells[:, 1].astype(float)
        self.totals, self.total_repeats = np.unique(rows.sum(axis=1), return_counts=True)
        self.pooled = rows.sum(axis=0) / rows.sum()

    def by_category(self, function, alpha):
        terms = self.repeats * function(alpha[self.categories], self.counts)
        return np.bincount(self.categories, terms)

    def loglik(self, alpha):
        shared = self.total_repeats @ log_rising(alpha.sum(), self.totals)
        return self.by_category(log_rising, alpha).sum() - shared


def fixed_point_step(table, alpha):
    """Minka's (2000) fixed point for the shares."""
    return alpha * table.by_category(harmonic, alpha)


def newton_step(table, alpha):
    """Newton's step in log alpha, towards equal derivatives in all categories."""
    derivative = table.by_category(harmonic, alpha)
    slope = alpha * table.by_category(harmonic_squares, alpha) / derivative
    level = np.average(np.log(derivative), weights=alpha / slope)
    return alpha * np.exp(np.clip((np.log(derivative) - level) / slope, -2, 2))


def fit(rows, step=newton_step, least=1e-13, most=1e21):
    """Scan the profile likelihood of the concentration, and refine its highest point."""
    table = Table(np.array(rows))

    def best_alpha(log_total):
        alpha = table.pooled * np.exp(log_total)
        for _ in range(500):
            previous, alpha = alpha, step(table, alpha)
            alpha *= np.exp(log_total) / alpha.sum()
            if np.abs(alpha / previous - 1).max() < 1e-9:
                break
        return alpha

    def loss(log_total):
        return -table.loglik(best_alpha(log_total))

    grid = np.linspace(np.log(least), np.log(most), 50)
    best = np.argmin([loss(point) for point in grid])
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    found = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-8})
    alpha = np.zeros(len(table.occurs))
    alpha[table.occurs] = best_alpha(found.x)
    return alpha


def log_joint(rows, weights, alphas):
    """For each component and row, without the multinomial coefficient."""
    alphas = np.maximum(alphas, 1e-300)
    own = log_rising(alphas[:, None, :], rows).sum(axis=2)
    shared = log_rising(alphas.sum(axis=1, keepdims=True), rows.sum(axis=1))
    return np.log(np.maximum(weights, 1e-300))[:, None] + own - shared


def mixture_loglik(rows, weights, alphas):
    return logsumexp(log_joint(np.array(rows), weights, alphas), axis=0).sum()


def _derivative_parts(rows, r, alphas):
    own = np.einsum("mi,mik->mk", r, harmonic(alphas[:, None, :], rows))
    shared = r * harmonic(alphas.sum(axis=1, keepdims=True), rows.sum(axis=1))
    return own, shared.sum(axis=1, keepdims=True)


def _short_em(rows, components, generator):
    """A few EM steps from rows that are far apart, chosen as k-means++ does."""
    shares = (rows + 0.5) / (rows + 0.5).sum(axis=1, keepdims=True)
    distances, centres = np.ones(len(rows)), []
    for _ in range(components):
        centres.append(shares[generator.choice(len(rows), p=distances / distances.sum())])
        distances = np.minimum(distances, ((shares - centres[-1]) ** 2).sum(axis=1) + 1e-12)
    weights = np.full(components, 1 / components)
    alphas = np.array(centres) * rows.shape[1] * 10 ** generator.uniform(0, 1, (components, 1))
    for _ in range(15):
        r = softmax(log_joint(rows, weights, alphas), axis=0) + 1e-12
        own, shared = _derivative_parts(rows, r, alphas)
        weights, alphas = r.mean(axis=1), np.maximum(alphas * own / shared, 1e-4)
    return weights, alphas


def _polish(rows, weights, alphas):
    """L-BFGS on a matrix with one row for each component: its log weight, then its log alpha."""

    def model(logs):
        logs = logs.reshape(len(alphas), -1)
        return softmax(logs[:, 0]), np.exp(logs[:, 1:])

    def loss(logs):
        weights, alphas = model(logs)
        joint = log_joint(rows, weights, alphas)
        r = softmax(joint, axis=0)
        own, shared = _derivative_parts(rows, r, alphas)
        gradient = np.column_stack([r.sum(axis=1) - len(rows) * weights, alphas * (own - shared)])
        return -logsumexp(joint, axis=0).sum(), -gradient.ravel()

    start = np.log(np.column_stack([weights, alphas])).ravel()
    options = {"ftol": 1e-15, "gtol": 1e-7, "maxiter": 1000, "maxcor": 30}
    return model(minimize(loss, start, jac=True, bounds=[(-40, 40)], options=options).x)


def fit_mixture(rows, components, seed):
    """Polish the best two of twelve short runs of EM."""
    rows, generator = np.array(rows), np.random.default_rng(seed)

    def loglik(model):
        return mixture_loglik(rows, *model)

    starts = sorted((_short_em(rows, components, generator) for _ in range(12)), key=loglik)
    return max((_polish(rows, *start) for start in starts[-2:]), key=loglik)
