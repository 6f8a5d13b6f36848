"""A Metropolis chain in log alpha, where the objective is the log of the posterior density.

The shares and the concentration are nearly independent, while the alphas are not. So a sweep
moves weight between pairs of categories at a fixed A, and then rescales all of alpha. A move of
weight changes two terms of the objective, so that a sweep costs O(K).
"""

import math
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import exp, lgamma, log, log1p

from dmref.arithmetic.special.floats import log_rising
from dmref.distributions.sampling.stream import Stream
from dmref.errors import TooLargeError
from dmref.estimation.single.newton import Linearisation
from dmref.estimation.single.statistics import Histogram

STEP = 3.5  # the widest step, in standard deviations
PLAIN_SIZE = 10**8  # up to here, a plain sum of log-gammas is right to about 1e-6
MAX_SIZE = 10**11  # and up to here, a careful one is right to about 1e-3
MAX_LOG = 600.0  # the prior leaves no chance out there, and exp would overflow


class Chain:
    """A chain from a random point near a peak, whose curvatures set the sizes of its steps."""

    def __init__(self, peak: Linearisation, columns: Sequence[Histogram], stream: Stream) -> None:
        objective = peak.objective
        self.columns, self.totals, self.stream = columns, objective.statistics.totals, stream
        self.shape, self.rate = float(objective.shape), float(objective.rate)
        concentration = float(peak.concentration)
        size = sum(times * min(n, concentration) for n, times in self.totals.pairs)
        if size + self.shape * len(columns) > MAX_SIZE:
            raise TooLargeError(
                "the posterior is too sharp for the sampler's floats: min(A, total) over the rows "
                "and the prior's shapes add up past 1e11. Use the mode and its standard errors"
            )
        groups = zip(objective.statistics.groups, peak.alpha, peak.curvatures, strict=True)
        at_peak = {
            group: (float(a), _log_variance(float(a) ** 2 * float(d))) for group, a, d in groups
        }
        alpha, self.variances = zip(*map(at_peak.__getitem__, columns), strict=True)
        self.cumulative = list(accumulate(alpha))
        precision = concentration**2 * float(peak.determinant_ratio) / float(peak.inverse_curvature)
        self.scale_variance = _log_variance(precision)
        shift = self._step(min(self.scale_variance, 1))
        offsets = [shift + self._step(min(variance, 1)) for variance in self.variances]
        self.logs = [log(a) + offset for a, offset in zip(alpha, offsets, strict=True)]
        self.terms = [self._category_term(k, x) for k, x in enumerate(self.logs)]

    def sweep(self) -> tuple[float, ...]:
        """Move every category, and return alpha."""
        for k in range(len(self.logs)):
            # A large partner is disturbed least. Its size is taken at the peak, because a choice
            # that depended on the chain's state would break detailed balance.
            partner = bisect(self.cumulative, self.stream.uniform() * self.cumulative[-1])
            if partner != k and partner < len(self.logs):
                self._exchange(k, partner)
        self._rescale()
        return tuple(map(exp, self.logs))

    def _exchange(self, j: int, k: int) -> None:
        """Propose a step in the log-odds of alpha_j to alpha_k, which keeps their sum."""
        logs, terms = self.logs, self.terms
        log_odds = logs[j] - logs[k] + self._step(self.variances[j] + self.variances[k])
        new_k = _log_sum_exp([logs[j], logs[k]]) - max(log_odds, 0) - log1p(exp(-abs(log_odds)))
        term_j, term_k = self._category_term(j, new_k + log_odds), self._category_term(k, new_k)
        if self._accepts(term_j + term_k - terms[j] - terms[k]):
            logs[j], logs[k], terms[j], terms[k] = new_k + log_odds, new_k, term_j, term_k

    def _rescale(self) -> None:
        """Propose to multiply all of alpha by one factor."""
        shift, before = self._step(self.scale_variance), _log_sum_exp(self.logs)
        if before + shift > MAX_LOG:
            return
        logs = [x + shift for x in self.logs]
        terms = [self._category_term(k, x) for k, x in enumerate(logs)]
        gain = math.fsum(terms) - math.fsum(self.terms)
        if self._accepts(gain - self._total_term(before + shift) + self._total_term(before)):
            self.logs, self.terms = logs, terms

    def _category_term(self, k: int, log_alpha: float) -> float:
        return _log_risings(self.columns[k], log_alpha) + self.shape * log_alpha

    def _total_term(self, log_sum: float) -> float:
        return _log_risings(self.totals, log_sum) + self.rate * exp(log_sum)

    def _step(self, variance: float) -> float:
        return STEP * math.sqrt(variance) * (2 * self.stream.uniform() - 1)

    def _accepts(self, gain: float) -> bool:
        return gain >= 0 or self.stream.uniform() < exp(gain)


def _log_variance(curvature: float) -> float:
    """About the variance of the log of a gamma variable that has this curvature at its peak."""
    return 1 / curvature + 1 / curvature**2


def _log_sum_exp(logs: Sequence[float]) -> float:
    largest = max(logs)
    return largest + log(sum(exp(x - largest) for x in logs))


@lru_cache(maxsize=4_096)
def _log_factorials(counts: Histogram) -> float:
    return sum(times * lgamma(n) for n, times in counts.pairs)


def _log_risings(counts: Histogram, log_a: float) -> float:
    """sum_i log(a^(n_i) / (n_i - 1)!), even where a itself underflows."""
    a = exp(log_a)
    if counts.rows * a + counts.draws < PLAIN_SIZE:
        plain = sum([times * lgamma(a + n) for n, times in counts.pairs])
        return counts.rows * (log_a - lgamma(a + 1)) + plain - _log_factorials(counts)
    # What is left after the first factor is a binomial coefficient, symmetric in a and n - 1.
    return counts.rows * log_a + sum(
        times * (log_rising(max(a, n - 1) + 1, min(a, n - 1)) - lgamma(min(a, n - 1) + 1))
        for n, times in counts.pairs
    )
