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
    missing = [None] * len(columns)
    records = [
        {"sample": sample, **dict(zip(columns, texts or missing, strict=True))}
        for sample, texts in zip(samples, scored.rounded_responsibilities(digits), strict=True)
    ]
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
