"""`fit`: maximum likelihood, or the mode under a prior, for one distribution."""

from collections.abc import Iterable
from typing import Any

from dmref.arithmetic import Real
from dmref.counts import as_counts
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.boundaries import Boundary, boundary_from_pattern, limit_likelihood
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import Peak
from dmref.estimation.single.result import Fit
from dmref.estimation.single.search import search
from dmref.estimation.single.statistics import sufficient_statistics


def fit(
    rows: Any, frequencies: Iterable[int] | None = None, *, prior: GammaPrior | None = None
) -> Fit:
    """The Dirichlet-multinomial that fits the rows best, or the boundary where none does.

    Row i counts `frequencies[i]` times. With a prior, the result is the posterior's mode in
    log alpha, which is never on a boundary. Each peak that the search finds is proved to be a
    local maximum, and the highest of them and of the limits is returned.

    >>> fit([[2, 0], [1, 1], [0, 2]]).alpha
    (Real(1), Real(1))
    >>> fit([[5, 5]] * 6).boundary
    'multinomial'
    """
    counts = as_counts(rows, frequencies)
    statistics, columns = sufficient_statistics(counts)
    boundary = boundary_from_pattern(statistics) if prior is None else None
    peaks: list[Peak] = []
    if boundary is None:
        # Some row uses two categories, or there is a prior. Either way, A = 0 is the worst of all.
        peaks, boundary = _ranked_peaks(Objective.of(statistics, prior))
    return Fit(boundary, prior, counts.category_names, statistics, columns, tuple(peaks))


def _ranked_peaks(objective: Objective) -> tuple[list[Peak], Boundary | None]:
    """The peaks, highest first, and whether the multinomial limit is at least as high."""
    starts, rises_at_the_end = search(objective)
    peaks = [Peak.near(objective, start) for start in starts]
    peaks.sort(key=_log_posterior, reverse=True)
    # A profile that falls towards the limit has its last peak above it.
    if rises_at_the_end and (
        not peaks or peaks[0].likelihood <= limit_likelihood(objective.statistics, "multinomial")
    ):
        return peaks, "multinomial"
    return peaks, None


def _log_posterior(peak: Peak) -> Real:
    log_prior = peak.objective.shape * peak.value(Objective.alpha_product).log()
    return peak.likelihood.log() + log_prior - peak.objective.rate * peak.concentration
