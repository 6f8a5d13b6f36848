"""A mixture's objective in mpmath, from log-gamma and numerical derivatives alone."""

from fractions import Fraction

import mpmath
from mpmath import mpf

mp = mpmath.mp.clone()
mp.dps = 90
STEP = mp.mpf(10) ** -28  # of a central difference, whose error is then near 10^-56


def number(value):
    top, bottom = Fraction(value).as_integer_ratio()
    return mp.mpf(top) / bottom


def fraction(value: mpf):
    return Fraction(mp.nstr(value, 70, min_fixed=0, max_fixed=0))


class Reference:
    """The coordinates are the log odds of the weights against the first, and the logs of the alphas
    that are not 0; on a boundary, the log odds of the shares against the first that is not 0."""

    def __init__(self, fit):
        self.rows = list(zip(fit.counts.rows, fit.counts.frequencies, strict=True))
        self.prior, self.categories = fit.prior, fit.mixture.categories
        self.live = [m for m, weight in enumerate(fit.mixture.weights) if weight]
        self.boundaries = [fit.boundaries[m] for m in self.live]
        weights = [number(fit.mixture.weights[m]) for m in self.live]
        self.supports, self.start = [], [mp.log(w / weights[0]) for w in weights[1:]]
        for m, boundary in zip(self.live, self.boundaries, strict=True):
            logs = {k: mp.log(number(a)) for k, a in enumerate(fit.mixture.alphas[m]) if a}
            self.supports.append(list(logs))
            first, *rest = logs.values()
            self.start += [log - first for log in rest] if boundary else [first, *rest]

    def model(self, x):
        x = iter(x)
        odds = [mp.one, *(mp.exp(next(x)) for _ in self.live[1:])]
        alphas = []
        for support, boundary in zip(self.supports, self.boundaries, strict=True):
            alpha = [mp.zero] * self.categories
            for k in support:
                alpha[k] = mp.one if boundary and k == support[0] else mp.exp(next(x))
            alphas.append(alpha)
        return [w / sum(odds) for w in odds], alphas

    def objective(self, x):
        return log_posterior(self.rows, *self.model(x), self.prior, self.boundaries)

    def maximum(self):
        """By Newton's method from the fit's short model."""
        x, inverse = mp.matrix(self.start), hessian(self.objective, self.start) ** -1
        for _ in range(4):
            x -= inverse * gradient(self.objective, x)
        return list(x)


def log_posterior(rows, weights, alphas, prior, boundaries):
    def rising(a, n):
        return mp.rf(a, n) if n > 30 else mp.fprod(a + j for j in range(n))

    def probability(row, alpha, boundary):
        whole = sum(alpha)
        if boundary == "vertices":
            return alpha[min(row)] / whole if len(row) == 1 else 0
        if boundary:
            return mp.fprod((alpha[k] / whole) ** n for k, n in row.items())
        above = mp.fprod(rising(alpha[k], n) for k, n in row.items())
        return above / rising(whole, sum(row.values()))

    parts = list(zip(weights, alphas, boundaries, strict=True))
    value = sum(f * mp.log(sum(w * probability(x, a, b) for w, a, b in parts)) for x, f in rows)
    for a in (a for alpha in alphas for a in alpha) if prior else ():
        value += number(prior.shape) * mp.log(a) - number(prior.rate) * a
    return value


def shifted(x, *moves):
    x = list(x)
    for j, sign in moves:
        x[j] += sign * STEP
    return x


def gradient(function, x):
    sides = [[function(shifted(x, (j, sign))) for sign in (1, -1)] for j in range(len(x))]
    return mp.matrix([(up - down) / (2 * STEP) for up, down in sides])


def hessian(function, x):
    """By forward differences, which give it some 25 digits."""
    size, centre = len(x), function(x)
    single = [function(shifted(x, (j, 1))) for j in range(size)]
    matrix = mp.zeros(size)
    for i in range(size):
        for j in range(i + 1):
            both = function(shifted(x, (i, 1), (j, 1)))
            matrix[i, j] = matrix[j, i] = (both - single[i] - single[j] + centre) / STEP**2
    return matrix
