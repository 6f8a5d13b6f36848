"""Fit a range of numbers of components, and compare them.

Laplace (under map), and AIC and BIC (under ml or map), are better when lower. The held-out
log-likelihood is better when higher. It is that of the --test rows, or else of a fifth of the rows
under a fit to the others.
Ctrl-C reports the fits that are done.

examples:
  dmref select -M 1-7 counts.csv
  dmref select -M 10,20,50 --test test.ldac --output model train.ldac
"""

import argparse
import json
import re
from typing import Any

from dmref.arithmetic import Real
from dmref.cli import INTERRUPTED, em_options, paths, reading
from dmref.cli.report.data import SHOWN_DIGITS
from dmref.cli.report.layout import show_table, write_records
from dmref.cli.report.text import STOPS
from dmref.cli.report.writing import write_model
from dmref.errors import InvalidValueError, quote
from dmref.estimation.mixture import Candidate, selection
from dmref.estimation.mixture.fitting import MAX_COMPONENTS
from dmref.files.models import EASEL, files_written
from dmref.text import number, setting

HEADINGS = {
    "loglik": "log-likelihood",
    "nle": "NLE",
    "laplace": "Laplace",
    "aic": "AIC",
    "bic": "BIC",
    "held_out": "held out",
}


class _Models(paths.Output):
    """PREFIX stands for the models PREFIX-1, PREFIX-2 and so on."""

    def prefixes(self, arguments: argparse.Namespace) -> dict[int, str]:
        stem = self.removesuffix(EASEL)
        return {size: f"{stem}-{size}{self[len(stem) :]}" for size in _sizes(arguments.components)}

    def files(self, arguments: argparse.Namespace) -> list[str]:
        return [path for name in self.prefixes(arguments).values() for path in files_written(name)]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=paths.Input, help="the counts")
    add("-M", "--components", default="1-5", metavar="LIST", help="as 1-7 or 2,5,10 (default 1-5)")
    add(
        "--test",
        type=paths.Input,
        metavar="FILE",
        help="held-out counts, which spare each M a second fit",
    )
    add(
        "-o",
        "--output",
        type=_Models,
        metavar="PREFIX",
        help="write each model, as PREFIX-M.lambda and .alphas",
    )
    add("--summary", type=paths.Output, metavar="FILE", help="write the table, as CSV or FILE.json")
    add("--json", action="store_true", help="report as JSON")
    em_options.add_options(parser)
    reading.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    sizes, status = _sizes(arguments.components), 0
    prefixes = arguments.output.prefixes(arguments) if arguments.output else {}
    counts = reading.read(arguments.data, arguments)
    test = None if arguments.test is None else reading.read(arguments.test, arguments, counts)
    candidates: list[Candidate] = []
    try:
        with em_options.options(arguments) as options:
            # The table has no parameters in it, so their digits need no proof.
            found = selection.candidates(counts, sizes, test=test, prove=False, **options)
            for size in sizes:
                options["progress"].label = f"M = {size}: "
                candidates.append(next(found))
                if prefixes:
                    write_model(candidates[-1].fit, prefixes[size])
    except KeyboardInterrupt:
        if not candidates:
            raise
        status = INTERRUPTED
    _report(candidates, arguments)
    return status


def _sizes(given: str) -> list[int]:
    sizes: set[int] = set()
    for part in given.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,9})(?:(?:-|\.\.|:)([0-9]{1,9}))?\s*", part)
        low, high = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= low <= high <= MAX_COMPONENTS:
            raise InvalidValueError(
                f"-M takes numbers from 1 to {MAX_COMPONENTS}, as 1-7 or 2,5,10, not {quote(given)}"
            )
        sizes.update(range(low, high + 1))
    return sorted(sizes)


def _criteria(candidate: Candidate) -> dict[str, Real | None]:
    return {key: getattr(candidate.fit if key == "loglik" else candidate, key) for key in HEADINGS}


def _report(candidates: list[Candidate], arguments: argparse.Namespace) -> None:
    digits = max(SHOWN_DIGITS, em_options.digits(arguments))
    table = [_criteria(candidate) for candidate in candidates]
    records = [_record(*pair, digits) for pair in zip(candidates, table, strict=True)]
    best, largest = selection.best(candidates), candidates[-1].components
    at_end = [key for key in best if best[key] == largest and len(candidates) > 1]
    if arguments.summary:
        write_records(arguments.summary, records)
    method = candidates[0].fit.method
    if arguments.json:
        report = {"method": method, "models": records, "best": best, "best_is_last": at_end}
        print(json.dumps(report, indent=2))
        return
    keys = [key for key in HEADINGS if any(row[key] is not None for row in table)]
    rows = [["M", *(HEADINGS[key] for key in keys), ""]]
    for record, row in zip(records, table, strict=True):
        cells = [
            ("-" if row[key] is None else f"{row[key]:.3f}")
            + " *" * (best.get(key) == record["components"])
            for key in keys
        ]
        notes = [f"strength {record['strength']}"] if record["strength"] else []
        rows.append([str(record["components"]), *cells, ", ".join(notes + record["remarks"])])
    show_table(rows)
    print(f"\nMethod {method}. * marks the best by each criterion that is valid for it.")
    if at_end:
        names = ", ".join(HEADINGS[key] for key in at_end)
        print(f"M = {largest} is both the best ({names}) and the last tried: try larger M.")


def _record(candidate: Candidate, criteria: dict[str, Real | None], digits: int) -> dict[str, Any]:
    fit = candidate.fit
    remarks = {
        STOPS[fit.stopped]: not fit.converged,
        "a component emptied": fit.emptied,
        "duplicate components": fit.duplicates,
        "a component on a boundary": any(fit.boundaries),
    }
    texts = {k: None if v is None else number(v, digits) for k, v in criteria.items()}
    return {
        "components": candidate.components,
        **texts,
        "strength": fit.strength and setting(fit.strength, digits),
        "converged": fit.converged,
        "remarks": [remark for remark, applies in remarks.items() if applies],
    }
