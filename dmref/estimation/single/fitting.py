"""`fit`: maximum likelihood, or the mode under a prior, for one distribution."""

from collections.abc import Iterable
from typing import Any

from dmref.counts import as_counts
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.boundaries import Boundary, boundary_from_pattern, limit_likelihood
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import Peak, Quantity
from dmref.estimation.single.result import Fit, Proof
from dmref.estimation.single.search import Progress, find_peaks
from dmref.estimation.single.statistics import sufficient_statistics


def fit(
    rows: Any,
    frequencies: Iterable[int] | None = None,
    *,
    prior: GammaPrior | None = None,
    progress: Progress | None = None,
) -> Fit:
    """The Dirichlet-multinomial that fits the rows best, or the boundary where none does.

    Row i counts `frequencies[i]` times. With a prior, the result is the posterior's mode in
    log alpha, which is never on a boundary. `proof` says whether the maximum is proved global.
    `progress(stage, steps, loglik)` is called after each pass over the data, with a loglik of NaN.

    >>> result = fit([[2, 0], [1, 1], [0, 2]])
    >>> result.alpha, result.proof
    ((Real(1), Real(1)), 'global')
    >>> fit([[5, 5]] * 6).boundary
    'multinomial'
    """
    counts = as_counts(rows, frequencies)
    statistics, columns = sufficient_statistics(counts)
    names = counts.category_names
    if prior is None and (boundary := boundary_from_pattern(statistics)):
        return Fit(boundary, "global", prior, names, statistics, columns, ())
    boundary, proof, peaks = _maximum(Objective.of(statistics, prior), progress)
    return Fit(boundary, proof, prior, names, statistics, columns, tuple(peaks))


def _maximum(
    objective: Objective, progress: Progress | None
) -> tuple[Boundary | None, Proof | None, list[Peak]]:
    """The boundary, the proof, and the peaks with the highest first.

    The profile is the best objective at each A, and a peak is a local maximum of it. It rises
    from A = 0, so the global maximum is at a peak or at the multinomial limit.
    """
    peaks, rises_at_the_end, is_complete = find_peaks(objective, progress)
    height: Quantity = "posterior" if objective.shape else "likelihood"
    peaks.sort(key=lambda peak: peak.value(height), reverse=True)
    # A profile that falls towards the limit has its last peak above it.
    if rises_at_the_end and (
        not peaks or peaks[0].likelihood <= limit_likelihood(objective.statistics, "multinomial")
    ):
        return "multinomial", "global" if is_complete else None, peaks
    return None, "global" if is_complete else "local", peaks
