"""Fit one Dirichlet-multinomial, or a mixture of them, to count data.

One component is fitted by proved maximum likelihood, and a mixture by EM. Given a MODEL prefix,
it writes MODEL.lambda (the weights) and MODEL.alphas (a line for each category). Without -I or
-E, EM runs until it converges. Ctrl-C keeps the best model so far.

examples:
  dmref fit counts.csv
  dmref fit -M 4 counts.csv model --responsibilities samples.csv
  dmref fit --start model --digits 50 counts.csv model
  dmref fit -M 10 --method ml -I 50 -E 1e-4 corpus.ldac model
"""

import argparse
import json
import sys

from dmref import DirichletMixture
from dmref.cli import INTERRUPTED, em_options, paths, reading
from dmref.cli.report import data, tables, text
from dmref.cli.report.layout import write_records
from dmref.counts import Counts
from dmref.errors import InvalidValueError
from dmref.estimation import single
from dmref.estimation.mixture import Interrupted, MixtureFit, fit_mixture, score
from dmref.estimation.mixture.em.methods import checked_method
from dmref.estimation.mixture.optimum.models import SPARE_DIGITS, stand_in
from dmref.files.models import main_files, read_model, write_mixture


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=paths.Input, help="the counts")
    add("model", type=paths.ModelOutput, nargs="?", help="the prefix to write, or NAME.mixdchlet")
    add("-M", "--components", type=int, metavar="M", help="how many components (default 1)")
    add("--start", type=paths.ModelInput, metavar="MODEL", help="resume EM from this model")
    add(
        "--responsibilities",
        type=paths.Output,
        metavar="FILE",
        help="write each row's, as CSV or FILE.json",
    )
    add(
        "--summary",
        type=paths.Output,
        metavar="FILE",
        help="write a line for each component, as CSV or FILE.json",
    )
    add("--json", action="store_true", help="report as JSON")
    em_options.add_options(parser)
    add = parser.add_argument_group("one distribution only").add_argument
    add(
        "--shares",
        type=paths.Output,
        metavar="FILE",
        help="write each row's empirical-Bayes shares",
    )
    add("--draws", type=int, metavar="N", help="sample alpha's posterior, N draws in 4 chains")
    reading.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if em_options.digits(arguments) < 1:
        raise InvalidValueError(f"--digits must be at least 1, not {arguments.digits}")
    if arguments.components is None and arguments.start is None:
        arguments.components = 1
    em_only = arguments.start, arguments.strength, arguments.iterations, arguments.epsilon
    is_single = arguments.components == 1 and arguments.method in (None, "ml", "map")
    is_single = is_single and all(value is None for value in em_only)
    if not is_single and (arguments.shares or arguments.draws is not None):
        raise InvalidValueError("--shares and --draws are for one distribution, not for EM")
    start = None if arguments.start is None else read_model(arguments.start).mixture
    counts = reading.read(arguments.data, arguments, like=start)
    names = start.category_names if start else None
    fit = _fit_one(counts, arguments) if is_single else _fit_mixture(counts, start, arguments)
    digits = max(data.SHOWN_DIGITS, arguments.digits or 0)
    if arguments.model or arguments.responsibilities:
        scored = fit if isinstance(fit, MixtureFit) else score(_model(fit, counts, digits), counts)
        _save(scored.mixture, arguments.model, scored.counts.category_names or names)
        if arguments.responsibilities:
            tables.write_responsibilities(arguments.responsibilities, scored, digits)
    report = data.fit_report(fit, counts, (is_single and arguments.digits) or digits)
    if arguments.shares and isinstance(fit, single.Fit):
        tables.write_shares(arguments.shares, fit, counts, arguments.digits or digits)
    if arguments.draws is not None:
        settings = {"prior": fit.prior, "draws": arguments.draws, "seed": arguments.seed}
        report["posterior"] = data.posterior_report(single.sample_posterior(counts, **settings))
    return _publish(report, arguments)


def _publish(report: data.Report, arguments: argparse.Namespace) -> int:
    if report.get("boundary") and arguments.model:
        print(text.STAND_IN, file=sys.stderr)
    if arguments.summary:
        write_records(arguments.summary, report["components"])
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        text.show(report)
    return INTERRUPTED if report.get("stopped") == "interrupted" else 0


def _fit_mixture(
    counts: Counts, start: DirichletMixture | None, arguments: argparse.Namespace
) -> MixtureFit:
    try:
        with em_options.options(arguments) as options:
            return fit_mixture(counts, arguments.components, start=start, **options)
    except Interrupted as interruption:
        return interruption.fit


def _fit_one(counts: Counts, arguments: argparse.Namespace) -> single.Fit:
    prior = em_options.prior(arguments)
    method = checked_method(arguments.method or ("map" if prior else "ml"), prior, None)
    return single.fit(counts, prior=method.prior)


def _model(fit: single.Fit, counts: Counts, digits: int) -> DirichletMixture:
    if fit.boundary:
        total = stand_in(fit.boundary, sum(counts.frequencies), max(counts.totals), digits)
        alpha = tuple(share * total for share in fit.shares)
    else:
        alpha = fit.alpha
    return DirichletMixture([1], [[a.to_decimal(digits + SPARE_DIGITS) for a in alpha]])


def _save(mixture: DirichletMixture, prefix: str | None, names: tuple[str, ...] | None) -> None:
    if prefix is None:
        return
    try:
        write_mixture(mixture, prefix, names=names)
    except KeyboardInterrupt:  # one Ctrl-C must not cost a finished fit
        write_mixture(mixture, prefix, names=names)
        raise
    print(f"wrote {' and '.join(main_files(prefix))}", file=sys.stderr)
