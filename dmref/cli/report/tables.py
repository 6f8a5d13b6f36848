"""The files that hold a line for each sample."""

from dmref.cli.report.data import category_names
from dmref.cli.report.layout import write_records
from dmref.counts import Counts
from dmref.errors import TooLargeError
from dmref.estimation.mixture import Score
from dmref.estimation.single import Fit
from dmref.files import write_table
from dmref.text import number

MAX_SHARES = 10**6


def write_responsibilities(path: str, scored: Score, digits: int) -> None:
    samples = scored.counts.sample_names or range(1, len(scored.counts) + 1)
    columns = [f"component {m + 1}" for m in range(len(scored.mixture.weights))]
    impossible, records = set(scored.impossible_rows), []
    for i, (sample, row) in enumerate(zip(samples, scored.counts.rows, strict=True)):
        values: list[str | None] = [None] * len(columns)
        if i not in impossible:
            values = [number(r, digits) for r in scored.evaluation.mixture.responsibilities(row)]
        records.append({"sample": sample, **dict(zip(columns, values, strict=True))})
    write_records(path, records)


def write_shares(path: str, fit: Fit, counts: Counts, digits: int) -> None:
    if len(counts) * counts.categories > MAX_SHARES:
        raise TooLargeError(
            f"a table of shares is limited to {MAX_SHARES:,} cells; "
            "call posterior_shares(row) from Python for the rows that you need"
        )
    samples = counts.sample_names or range(1, len(counts) + 1)
    rows = (
        [sample, *(number(share, digits) for share in fit.posterior_shares(row))]
        for sample, row in zip(samples, counts.rows, strict=True)
    )
    write_table(path, ["sample", *category_names(counts)], rows)
