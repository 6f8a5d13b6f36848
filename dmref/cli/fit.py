"""Fit one Dirichlet-multinomial, or a mixture of them, to count data.

The report's first lines say what is proved of the fit. Given a MODEL prefix, it writes
MODEL.lambda (the weights) and MODEL.alphas (a line for each category). Without -I or -E, EM runs
until it converges. Ctrl-C keeps the best model so far.

examples:
  dmref fit counts.csv
  dmref fit -M 4 counts.csv model --responsibilities samples.csv --composition taxa.csv
  dmref fit --start model --digits 50 counts.csv model
  dmref fit -M 10 --method ml -I 50 -E 1e-4 corpus.ldac model
"""

import argparse
import sys
from typing import Any

from dmref.arithmetic import natural
from dmref.cli import em_options, paths, reading
from dmref.cli.progress import Meter
from dmref.cli.report.data import SHOWN_DIGITS
from dmref.cli.report.writing import FitWriter
from dmref.counts import Counts, as_counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError, TooLargeError
from dmref.estimation import single
from dmref.estimation.mixture import METHODS, Interrupted, MixtureFit, fit_mixture
from dmref.estimation.mixture.em.data import longest_total
from dmref.estimation.mixture.em.methods import Method, checked_method
from dmref.estimation.mixture.one_component import from_single
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.mcmc.posterior import check_draws
from dmref.files import FitSettings, read_model
from dmref.text import setting

CHAINS = 4
MAX_CELLS = 10**6  # of a table of shares
FILES = {
    "summary": "a line for each component",
    "responsibilities": "each sample's chance of each component, and the one it is assigned to",
    "composition": "each component's shares, with errors, ranked by difference from the whole",
    "shares": "each sample's empirical-Bayes shares",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=paths.Input, help="the counts")
    add("model", type=paths.ModelOutput, nargs="?", help="the prefix to write, or NAME.mixdchlet")
    add("-M", "--components", type=int, metavar="M", help="how many components (default 1)")
    add("--start", type=paths.ModelInput, metavar="MODEL", help="resume it, with its own method")
    add("--draws", type=int, metavar="N", help="sample one alpha's posterior: N draws a chain")
    add("--json", action="store_true", help="report as JSON")
    add = parser.add_argument_group("tables to write, as CSV or FILE.json").add_argument
    for name, content in FILES.items():
        add(f"--{name}", type=paths.Output, metavar="FILE", help=content)
    em_options.add_options(parser)
    reading.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if em_options.digits(arguments) < 1:
        raise InvalidValueError(f"--digits must be at least 1, not {arguments.digits}")
    method, start = _given_method(arguments), None
    if arguments.start is not None:
        with Meter(f"reading {arguments.start}"):
            model = read_model(arguments.start)
        method, start = _resumed_method(method, model.settings, arguments), model.mixture
    components = _components(arguments.components, start)
    if components == 1 and method is None:
        method = METHODS["ml"]()
    counts = reading.read(arguments.data, arguments, like=start)
    if start is not None:
        counts = as_counts(counts, categories=start.categories)
    _check_requests(arguments, counts, components)
    if components == 1 and method and method.finds_maximum:
        with Meter("fitting") as meter:
            single_fit = single.fit(counts, prior=method.prior, progress=meter)
            meter.update("rounding the model")
            fit = from_single(single_fit, counts, max(SHOWN_DIGITS, arguments.digits or 0))
    else:
        single_fit, fit = None, _em(counts, components, method, start, arguments)
    return FitWriter(fit, single_fit, arguments).write_all()


def _given_method(arguments: argparse.Namespace) -> Method | None:
    """The method that the options name, or that a prior or a strength implies."""
    settings = {"prior": em_options.prior(arguments), "strength": arguments.strength}
    implied = (name for name, kind in METHODS.items() if settings.get(kind.setting or ""))
    name = arguments.method or next(implied, None)
    return checked_method(name, settings["prior"], settings["strength"]) if name else None


def _resumed_method(
    given: Method | None, record: FitSettings | None, arguments: argparse.Namespace
) -> Method | None:
    """The model's own method and setting, or with a remark those that the options give."""
    if record is None:
        if given is None:
            _say(f"{arguments.start} does not record its method, so the default is used")
        return given
    prior = GammaPrior(*record.prior) if record.prior else None
    own = checked_method(record.method, prior, record.strength)
    has_setting = arguments.prior is not None or arguments.strength is not None
    if given is None or (given.name == own.name and not has_setting):
        return own
    if given != own:
        before, now = _description(own), _description(given)
        _say(f"{arguments.start} was fitted by {before}; this fit uses {now}")
    return given


def _description(method: Method) -> str:
    if method.prior:
        return f"{method.name} with the prior {method.prior.shape},{method.prior.rate}"
    if method.strength:
        return f"{method.name} with a strength of {setting(method.strength)}"
    return method.name


def _say(remark: str) -> None:
    print(remark, file=sys.stderr)


def _components(given: int | None, start: DirichletMixture | None) -> int:
    if start is None:
        return 1 if given is None else given
    if given not in (None, len(start.weights)):
        raise InvalidValueError(f"the start has {len(start.weights)} components, not {given}")
    return len(start.weights)


def _check_requests(arguments: argparse.Namespace, counts: Counts, components: int) -> None:
    """Refuse now what could not be given after the fit."""
    for option, rows, member in (
        ("shares", len(counts), "posterior_shares"),
        ("composition", components, "shares"),
    ):
        if getattr(arguments, option) and rows * counts.categories > MAX_CELLS:
            raise TooLargeError(
                f"--{option} is limited to {MAX_CELLS:,} shares, and this table would have "
                f"{rows * counts.categories:,}; in Python, use the fit's {member}"
            )
    if arguments.responsibilities or arguments.composition:
        longest_total(counts.totals)  # refuses totals that `single.fit` takes but these cannot
    if arguments.draws is not None:
        if components != 1:
            raise InvalidValueError("--draws is for one distribution, not for a mixture")
        check_draws(arguments.draws, CHAINS, counts.categories)
        natural(arguments.seed, "the seed")


def _em(
    counts: Counts,
    components: int,
    method: Method | None,
    start: DirichletMixture | None,
    arguments: argparse.Namespace,
) -> MixtureFit:
    settings: dict[str, Any] = {}
    if method:
        settings = {"method": method.name, "prior": method.prior, "strength": method.strength}
    try:
        with em_options.options(arguments) as options:
            return fit_mixture(counts, components, start=start, **options | settings)
    except Interrupted as interruption:
        return interruption.fit
