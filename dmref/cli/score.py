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

from dmref.cli import reading
from dmref.cli.outputs import check_outputs, model_paths
from dmref.cli.report.data import SHOWN_DIGITS
from dmref.cli.report.layout import show_lines
from dmref.cli.report.tables import write_responsibilities
from dmref.errors import InvalidValueError
from dmref.estimation.mixture import score
from dmref.estimation.mixture.scoring import split_draws, total_draws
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
    add("model", help="the prefix of a .lambda and .alphas pair, or a SAM or Easel file")
    add("data", help="the counts")
    add("--held", metavar="FILE", help="the held part of each row, for completion perplexity")
    add("--seed", type=int, default=0, help="for halving the rows without --held (default 0)")
    add("--digits", type=int, default=SHOWN_DIGITS, help="(default %(default)s)")
    add("--responsibilities", metavar="FILE", help="write each row's, as CSV or FILE.json")
    add("--json", action="store_true", help="report as JSON")
    reading.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if (digits := arguments.digits) < 1:
        raise InvalidValueError(f"--digits must be at least 1, not {digits}")
    inputs = [arguments.data, arguments.held, arguments.vocabulary, arguments.model]
    inputs += model_paths(arguments.model)
    check_outputs([arguments.responsibilities], inputs)
    mixture, names = read_model(arguments.model)
    counts = reading.read(arguments.data, arguments).ordered_like(names)
    scored, held = score(mixture, counts), None
    if arguments.held is None:
        seen, part = split_draws(scored.counts, arguments.seed)
        completion = score(mixture, seen).completion_perplexity(part) if total_draws(part) else None
    else:
        held = reading.read(arguments.held, arguments).ordered_like(names)
        completion = scored.completion_perplexity(held)
    values = {
        "loglik": scored.loglik,
        "sequence_loglik": scored.sequence_loglik,
        "perplexity": scored.perplexity if total_draws(counts) else None,
        "completion_perplexity": completion,
    }
    report: dict[str, Any] = {"samples": sum(counts.frequencies), "draws": total_draws(counts)}
    report |= {k: None if v is None else number(v, digits) for k, v in values.items()}
    report["cause"] = scored.why_infinite(held)
    if arguments.responsibilities:
        write_responsibilities(arguments.responsibilities, scored, digits)
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        if held is None and completion is not None:
            report["completion_perplexity"] += (
                f" (each row halved at random, seed {arguments.seed})"
            )
        show_lines({label: report[key] for key, label in LABELS.items()})
    return 0
