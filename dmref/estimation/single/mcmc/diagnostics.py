"""What a few Markov chains say about one quantity, and how far to believe them.

R-hat and the effective sample size are those of Vehtari, Gelman, Simpson, Carpenter and Buerkner
(2021): each chain is split in two, to show a drift, and draws are replaced by the normal scores
of their ranks, so that a heavy tail cannot hide a disagreement.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from operator import mul
from statistics import NormalDist, fmean, median, quantiles
from typing import NamedTuple

Chains = Sequence[Sequence[float]]

MAX_R_HAT = 1.01
MIN_EFFECTIVE_SIZE = 400


class Estimate(NamedTuple):
    """Monte Carlo estimates, whose digits are not proved."""

    mean: float
    mean_error: float  # the Monte Carlo standard error of that mean
    sd: float
    low: float  # the 95% credible interval, with equal tails
    high: float
    r_hat: float
    effective_size: float

    @property
    def converged(self) -> bool:
        return self.r_hat < MAX_R_HAT and self.effective_size >= MIN_EFFECTIVE_SIZE


def estimate(chains: Chains) -> Estimate:
    half = len(chains[0]) // 2
    halves = [part for draws in chains for part in (draws[:half], draws[-half:])]
    pooled = list(chain(*chains))
    middle, sd = median(pooled), math.sqrt(_variance(pooled))
    cuts = quantiles(pooled, n=40)  # the first and last are at 2.5% and 97.5%
    scores = _normal_scores(halves)
    # Distances from the median show chains that agree on the centre but not on the spread.
    spreads = _normal_scores([[abs(x - middle) for x in draws] for draws in halves])
    return Estimate(
        mean=fmean(pooled),
        mean_error=sd / math.sqrt(effective_size(halves)),
        sd=sd,
        low=cuts[0],
        high=cuts[-1],
        r_hat=max(r_hat(scores), r_hat(spreads)),
        effective_size=effective_size(scores),
    )


def r_hat(chains: Chains) -> float:
    """The spread of all the draws over that within a chain. It tends to 1 as chains mix."""
    within, overall = _variances(chains)
    return math.sqrt(overall / within) if within else math.inf


def effective_size(chains: Chains) -> float:
    """The number of draws over 1 + 2 (r_1 + r_2 + ...), where r_t is the correlation at lag t.

    In a reversible chain the sums r_2j + r_(2j+1) are positive and fall, so the series is cut
    where noise breaks that pattern (Geyer 1992).
    """
    (within, overall), length = _variances(chains), len(chains[0])
    if not within:
        return 1.0
    centred = list(map(_centred, chains))

    def correlation(lag: int) -> float:
        covariance = fmean(sum(map(mul, x, x[lag:])) for x in centred) / (length - 1)
        return 1 - (within - covariance) / overall

    autocorrelation_time, pair = -1.0, math.inf
    for lag in range(0, length - 1, 2):
        pair = min(pair, correlation(lag) + correlation(lag + 1))
        if pair <= 0:
            break
        autocorrelation_time += 2 * pair
    return len(chains) * length / max(autocorrelation_time, 1)


def _variances(chains: Chains) -> tuple[float, float]:
    """The mean variance within a chain, and an estimate of the variance over all of them."""
    within, length = fmean(map(_variance, chains)), len(chains[0])
    return within, within * (length - 1) / length + _variance(list(map(fmean, chains)))


def _variance(draws: Sequence[float]) -> float:
    centred = _centred(draws)
    return sum(map(mul, centred, centred)) / (len(draws) - 1)


def _centred(draws: Sequence[float]) -> list[float]:
    mean = fmean(draws)
    return [x - mean for x in draws]


def _normal_scores(chains: Chains) -> Chains:
    ordered, normal_quantile = sorted(chain(*chains)), NormalDist().inv_cdf

    def position(x: float) -> float:
        rank = (bisect_left(ordered, x) + bisect_right(ordered, x) + 1) / 2
        return (rank - 3 / 8) / (len(ordered) + 1 / 4)  # Blom (1958)

    return [[normal_quantile(position(x)) for x in draws] for draws in chains]
