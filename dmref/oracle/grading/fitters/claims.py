"""What a fitter claims of its answer: to maximise an objective, or to be a fixed point.

Every figure is in nats. `ml` and `map` have an objective; `loo` and `smoothed` have only a step.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from dmref.arithmetic import Number, harmonic
from dmref.counts import as_counts
from dmref.distributions import DirichletMixture
from dmref.estimation.mixture import em_step, score
from dmref.estimation.mixture.em.methods import Method, background

DIGITS = 17  # of a step. It is only a witness, and an objective is exact at the rounded parameters
FOUND_SHARE = 2 / 3  # a true component is found if one fitted component has so much of its rows
STRENGTHS = 1e-6, 1e12  # the least and the greatest


class Claim:
    def __init__(self, rows: list[list[int]], method: Method) -> None:
        self.counts, self.method = as_counts(rows), method
        self.is_smoothed = method.setting == "strength"
        self.is_maximum = method.has_objective and not self.is_smoothed

    def objective(self, model: DirichletMixture) -> float:
        """The log-likelihood, and the log density of the prior if there is one."""
        loglik = float(score(model, self.counts).loglik)
        return loglik + sum(map(self.log_prior, model.alphas))

    def log_prior(self, alpha: Sequence[Number]) -> float:
        return float(self.method.prior.log_density(alpha)) if self.method.prior else 0.0

    def step(self, model: DirichletMixture, strength: float | None = None) -> DirichletMixture:
        name, prior = self.method.name, self.method.prior
        return em_step(model, self.counts, name, prior=prior, strength=strength, digits=DIGITS)

    def distance_to_step(self, model: DirichletMixture) -> float:
        """How far one more step moves the model, on the scale of a gain in log-likelihood.

        A step takes each expected count of the textbook from c alpha_k to c alpha_k', and each
        component's rows likewise. This is the sum of those changes in Hellinger's distance.
        """
        rates = self._rates(model)
        after = self.step(model, self._strength(model, rates) if self.is_smoothed else None)
        alphas = map(_hellinger, model.alphas, after.alphas)
        weights = len(self.counts) * _hellinger(model.weights, after.weights)
        return weights + sum(map(mul, rates, alphas))

    def components_found(self, model: DirichletMixture, source: DirichletMixture) -> int:
        """How many of the model's components have most of the rows of some true component."""
        true, fitted = self._responsibilities(source), self._responsibilities(model)
        return sum(any(sum(map(mul, t, r)) > FOUND_SHARE * sum(t) for t in true) for r in fitted)

    def _responsibilities(self, model: DirichletMixture) -> list[list[float]]:
        """For each component, its responsibility for each row."""
        by_row = score(model, self.counts).responsibilities
        return [list(map(float, r)) for r in zip(*by_row, strict=True)]

    def _rates(self, model: DirichletMixture) -> list[float]:
        """For each component, the c of `textbook.expected_counts`."""
        totals, rates = self.counts.totals, []
        for alpha, r in zip(model.alphas, self._responsibilities(model), strict=True):
            sums = {n: float(harmonic(alpha.total, n)) for n in set(totals)}
            rates.append(sum(r_i * sums[n] for r_i, n in zip(r, totals, strict=True)))
        return rates

    def _strength(self, model: DirichletMixture, rates: list[float]) -> float:
        """The strength b that best explains a smoothed model, since a fitter may choose its own.

        With shares mu and background g, a fixed point has b (mu_k - g_k) = e_k - mu_k sum(e).
        This solves those equations by least squares, each weighted by 1 / mu_k.
        """
        plain = em_step(model, self.counts, "ml", digits=DIGITS)
        numerator = denominator = 0.0
        for alpha, unsmoothed, rate in zip(model.alphas, plain.alphas, rates, strict=True):
            for a, next_a, g in zip(alpha, unsmoothed, self._background, strict=True):
                if rate and (mu := float(a / alpha.total)):
                    numerator += (
                        (mu - g) * rate * (float(next_a) - mu * float(unsmoothed.total)) / mu
                    )
                    denominator += (mu - g) ** 2 / mu
        return min(max(numerator / denominator if denominator else 0, STRENGTHS[0]), STRENGTHS[1])

    @cached_property
    def _background(self) -> list[float]:
        weights = background(self.counts)
        whole = sum(weights)
        return [weight / whole for weight in weights]


def _hellinger(before: Sequence[Fraction], after: Sequence[Fraction]) -> float:
    """The squared Hellinger distance, scaled to agree with the KL divergence of near Poissons."""
    return 2 * sum((math.sqrt(a) - math.sqrt(b)) ** 2 for a, b in zip(before, after, strict=True))
