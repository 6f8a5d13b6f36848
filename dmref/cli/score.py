"""Score count data under a model: log-likelihood, perplexity and responsibilities.

Completion perplexity predicts each held draw from the part of its row that is seen. With --held,
the data are the seen parts and that file has the held parts, row for row. Without it, a coin
sends each draw to one part or the other.

examples:
  dmref score model new.csv --responsibilities samples.csv
  dmref score model test.observed --held test.held
"""

import argparse
import json
from typing import Any

from dmref.cli import paths, reading
from dmref.cli.progress import Meter
from dmref.cli.report.data import SHOWN_DIGITS
from dmref.cli.report.layout import show_lines
from dmref.cli.report.tables import write_responsibilities
from dmref.counts import Counts
from dmref.errors import InvalidValueError
from dmref.estimation.mixture import Score, score
from dmref.estimation.mixture.scoring import NothingToPredict, total_draws
from dmref.files.models import read_model
from dmref.text import number

LABELS = {
    "loglik": "log-likelihood",
    "sequence_loglik": "  as sequences",
    "perplexity": "perplexity",
    "completion_perplexity": "completion perplexity",
    "cause": "infinite because",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "model",
        type=paths.ModelInput,
        help="the prefix of a .lambda and .alphas pair, or a SAM or Easel file",
    )
    add("data", type=paths.Input, help="the counts")
    add(
        "--held",
        type=paths.Input,
        metavar="FILE",
        help="the held part of each row, for completion perplexity",
    )
    add("--seed", type=int, default=0, help="for halving the rows without --held (default 0)")
    add("--digits", type=int, default=SHOWN_DIGITS, help="(default %(default)s)")
    add(
        "--responsibilities",
        type=paths.Output,
        metavar="FILE",
        help="write each row's, as CSV or FILE.json",
    )
    add("--json", action="store_true", help="report as JSON")
    reading.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    digits = arguments.digits
    if digits < 1:
        raise InvalidValueError(f"--digits must be at least 1, not {digits}")
    mixture = read_model(arguments.model).mixture
    counts = reading.read(arguments.data, arguments, like=mixture)
    held = None
    if arguments.held is not None:
        held = reading.read(arguments.held, arguments, like=mixture)
    with Meter("scoring") as meter:
        scored = score(mixture, counts, progress=meter.rows)
        report = _summary(scored, held, arguments.seed, digits)
        if arguments.responsibilities:
            write_responsibilities(arguments.responsibilities, scored, digits)
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        if held is None and report["completion_perplexity"]:
            report["completion_perplexity"] += (
                f" (each row halved at random, seed {arguments.seed})"
            )
        show_lines({label: report[key] for key, label in LABELS.items()})
    return 0


def _summary(scored: Score, held: Counts | None, seed: int, digits: int) -> dict[str, Any]:
    draws = total_draws(scored.counts)
    values = {"loglik": scored.loglik, "sequence_loglik": scored.sequence_loglik}
    if draws:
        values["perplexity"] = scored.perplexity
    try:
        values["completion_perplexity"] = scored.completion_perplexity(held, seed=seed)
    except NothingToPredict:
        if held is not None:
            raise
    report = {"samples": sum(scored.counts.frequencies), "draws": draws} | dict.fromkeys(LABELS)
    texts = {name: number(value, digits) for name, value in values.items()}
    return report | texts | {"cause": scored.why_infinite(held)}
