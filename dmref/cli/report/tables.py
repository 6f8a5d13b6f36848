"""The files that hold a line for each sample."""

from collections.abc import Iterable, Sequence

from dmref.cli.report.estimates import category_names
from dmref.cli.report.layout import write_rows
from dmref.counts import Counts
from dmref.estimation.mixture import MixtureFit, Score
from dmref.estimation.single import Fit
from dmref.text import number


def write_responsibilities(path: str, scored: Score, digits: int) -> None:
    """Write each sample's responsibilities and component. An impossible one gets empty cells."""
    headings = [f"component {m + 1}" for m in range(len(scored.mixture.weights))]
    pairs = zip(scored.rounded_responsibilities(digits), scored.assignments, strict=True)
    rows = (None if texts is None or m is None else [*texts, m + 1] for texts, m in pairs)
    _write_by_sample(path, scored.counts, [*headings, "assigned"], rows)


def write_shares(path: str, fit: MixtureFit, single_fit: Fit | None, digits: int) -> None:
    """Write each sample's shares: at the true maximum of a `single_fit`, or else at the model."""
    rows: Iterable[list[str] | None]
    if single_fit:
        rows = (
            [number(p, digits) for p in single_fit.posterior_shares(x)] for x in fit.counts.rows
        )
    else:
        rows = fit.rounded_posterior_shares(digits)
    _write_by_sample(path, fit.counts, category_names(fit), rows)


def _write_by_sample(
    path: str, counts: Counts, headings: Sequence[str], rows: Iterable[Sequence[object] | None]
) -> None:
    samples, empty = counts.sample_names or range(1, len(counts) + 1), [None] * len(headings)
    lines = ([sample, *(row or empty)] for sample, row in zip(samples, rows, strict=True))
    write_rows(path, ["sample", *headings], lines)
