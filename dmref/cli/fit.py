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
from fractions import Fraction
from typing import Any

from dmref import DirichletMixture
from dmref.cli import INTERRUPTED, em_options, mixture_report, reading, single_report
from dmref.cli.outputs import check_outputs, model_files
from dmref.counts import Counts
from dmref.errors import InvalidValueError
from dmref.estimation import single
from dmref.estimation.mixture import Interrupted, fit_mixture, score
from dmref.estimation.mixture.optimum.finish import SPARE_DIGITS, stand_in
from dmref.estimation.prior import GammaPrior
from dmref.files.models import read_model, write_mixture


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", help="the counts")
    add("model", nargs="?", help="the prefix of the two files to write")
    add("-M", "--components", type=int, metavar="M", help="how many components (default 1)")
    add("--start", metavar="MODEL", help="resume EM from this model")
    add("--responsibilities", metavar="FILE", help="write each row's, as CSV or FILE.json")
    add("--summary", metavar="FILE", help="write a line for each component, as CSV or FILE.json")
    add("--json", action="store_true", help="report as JSON")
    em_options.add_options(parser)
    single_report.add_options(parser)
    reading.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    outputs = [arguments.responsibilities, arguments.summary, arguments.shares]
    outputs += model_files(arguments.model)
    check_outputs(outputs, [arguments.data, arguments.vocabulary])
    if arguments.digits is not None and arguments.digits < 1:
        raise InvalidValueError(f"--digits must be at least 1, not {arguments.digits}")
    if arguments.components is None and arguments.start is None:
        arguments.components = 1
    em_only = arguments.start, arguments.strength, arguments.iterations, arguments.epsilon
    is_single = arguments.components == 1 and arguments.method in (None, "ml", "map")
    if is_single and all(value is None for value in em_only):
        return _one_distribution(arguments)
    if arguments.shares or arguments.draws is not None:
        raise InvalidValueError("--shares and --draws are for one distribution, not for EM")
    return _mixture(arguments)


def _mixture(arguments: argparse.Namespace) -> int:
    start, names = (None, None) if arguments.start is None else read_model(arguments.start)
    counts, status = reading.read(arguments.data, arguments).ordered_like(names), 0
    try:
        with em_options.options(arguments) as options:
            fit = fit_mixture(counts, arguments.components, start=start, **options)
    except Interrupted as interruption:
        fit, status = interruption.fit, INTERRUPTED
    _save(fit.mixture, arguments.model, fit.counts.category_names or names)
    digits = max(mixture_report.SHOWN_DIGITS, fit.digits)
    report = mixture_report.summary(fit, digits)
    if arguments.responsibilities:
        mixture_report.write_responsibilities(arguments.responsibilities, fit, digits)
    if arguments.summary:
        mixture_report.write_records(arguments.summary, report["components"])
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        mixture_report.show(report, fit)
    return status


def _one_distribution(arguments: argparse.Namespace) -> int:
    prior = em_options.prior(arguments)
    if prior and arguments.method == "ml":
        raise InvalidValueError("a prior belongs to the method map, not to ml")
    counts = reading.read(arguments.data, arguments)
    fit = single.fit(counts, prior=prior or (GammaPrior() if arguments.method == "map" else None))
    digits = max(mixture_report.SHOWN_DIGITS, arguments.digits or 0)
    if arguments.model or arguments.responsibilities:
        model = _as_mixture(fit, counts, digits)
        _save(model, arguments.model, counts.category_names)
        if fit.boundary and arguments.model:
            print(mixture_report.STAND_IN, file=sys.stderr)
        if arguments.responsibilities:
            scored = score(model, counts)
            mixture_report.write_responsibilities(arguments.responsibilities, scored, digits)
    report: dict[str, Any] = {"method": "map" if fit.prior else "ml"}
    report |= single_report.summary(fit, counts, arguments)
    if arguments.summary:
        record = {"component": 1, "weight": "1"}
        record |= {key: report[key] for key in ("concentration", "boundary")}
        mixture_report.write_records(arguments.summary, [record])
    if arguments.json:
        print(json.dumps(report | {"trace": [float(fit.loglik)]}, indent=2))
    else:
        single_report.show(report)
    return 0


def _as_mixture(fit: single.Fit, counts: Counts, digits: int) -> DirichletMixture:
    if fit.boundary:
        total = Fraction(
            stand_in(fit.boundary, sum(counts.frequencies), max(counts.totals), digits)
        )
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
    print(f"wrote {prefix}.lambda and {prefix}.alphas", file=sys.stderr)
