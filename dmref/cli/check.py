"""Judge an implementation against the true values, and shrink each kind of failure.

A target is a Python file, a module, or one of scipy, numpy, torch, pyro, numpyro, tfp, pymc, stan,
extradistr, vgam, vglm, dirmult and dmn.
It is judged on whichever of logpmf(x, alpha), var(alpha, n) and the other operations it defines.
The exit status is 0 if it passes, and 1 if it fails or nothing was checked.

examples:
  dmref check scipy
  dmref check my_impl.py --regime ordinary,sparse --require stable
  dmref check --exec ./adapter --dtype float32 --max-n 1e6
"""

import argparse
import gc
import shlex
import sys
from typing import Any

from rich.console import Console
from rich.text import Text

from dmref.arithmetic import FORMATS
from dmref.cli import paths
from dmref.cli.progress import Meter
from dmref.errors import InvalidValueError
from dmref.estimation.mixture.em.methods import METHODS
from dmref.oracle.cases.parameters import PARAMETERISATIONS
from dmref.oracle.cases.regimes import DEFAULT_REGIMES, REGIMES
from dmref.oracle.cases.settings import ARRAYS, CASES, DRAWS, OPTIONS, REQUIRABLE
from dmref.oracle.checking import Interrupted, check
from dmref.oracle.reports.report import Report
from dmref.oracle.reports.scorecard import read_report, scorecard
from dmref.oracle.running.setup import flags
from dmref.oracle.targets.opening import TIMEOUT

PASSED_ON = (*OPTIONS, "inputs", "data", "timeout", "baseline", "fail_fast")
COLOURS = {r"\bFAIL\b": "bold red", r"\b(PASS|pass)\b": "green", r"(?m)^\w+\(.*?\)": "bold"}
SWITCH: dict[str, Any] = {"action": "store_true", "default": None}
KILLED = 128  # plus the signal's number, as shells report it


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "dmref check [TARGET | --exec COMMAND] [options]"
    add = parser.add_argument
    add("targets", nargs="*", type=paths.Target, metavar="TARGET", help="default: scipy")
    add("--exec", type=paths.Command, metavar="COMMAND", help="a program that speaks JSON lines")
    add("--require", choices=REQUIRABLE, help="the lowest grade to pass (close)")
    add("--dtype", choices=list(FORMATS), help="the format to judge in (float64)")
    add("--quick", action=argparse.BooleanOptionalAction, help="few cases, for a slow target")

    add = parser.add_argument_group("what to check").add_argument
    optional = ", ".join(name for name in REGIMES if name not in DEFAULT_REGIMES)
    regimes = f"any of {', '.join(DEFAULT_REGIMES)}; on request, {optional}; or all"
    names: dict[str, Any] = {"action": "extend", "type": _names, "metavar": "NAME,..."}
    add("--regime", dest="regimes", **names, help=regimes)
    add("--operation", dest="operations", **names, help="only these (all that it defines)")
    add("--max-n", metavar="N", help="the largest total count")
    add("--max-categories", metavar="K", help="the most categories")
    add("--min-alpha", metavar="A", help="the least alpha")
    add("--max-alpha", metavar="A", help="the largest alpha")
    add("--inputs", type=paths.Input, metavar="FILE", help="your own cases, a request a line")
    add("--data", type=paths.Input, metavar="FILE", help="cases from the rows of a count file")
    add("--search", metavar="SECONDS", help="then search for worse errors, and for thresholds")

    results = parser.add_argument_group("results")
    add = results.add_argument
    add("--baseline", type=paths.Input, metavar="FILE", help="fail only on what is worse than this")
    add("--write-baseline", type=paths.Output, metavar="FILE", help="record the failures; exit 0")
    add = results.add_mutually_exclusive_group().add_argument
    add("-v", "--verbose", action="store_true", help="every kind of failure")
    add("--json", action="store_true", help="the whole report, for programs")
    add("--scorecard", action="store_true", help="Markdown on targets or --json files; exit 0")
    _configure_rare(parser)


def _configure_rare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("less often needed").add_argument
    add("--tolerance", metavar="E", help="your own bound on the relative error")
    add("--norm", **SWITCH, help="judge a gradient by its norm")
    terms = f"what the target takes: {', '.join(PARAMETERISATIONS)}"
    add("--parameters", choices=PARAMETERISATIONS, metavar="TERMS", help=terms)
    add("--arrays", choices=ARRAYS, help="how a Python target gets its arguments")
    add("--method", choices=METHODS, help="what a fitter or EM step claims to compute (ml)")
    add("--prior", metavar="SHAPE,RATE", help="the Gamma prior of the method map")
    add("--cases", metavar="N", help=f"more or fewer random cases ({CASES})")
    add("--draws", metavar="N", help=f"draws for a sampler's main cases ({DRAWS})")
    add("--seed", metavar="N", help="of the random cases (0)")
    add("--timeout", metavar="SECONDS", help=f"for one answer ({TIMEOUT:g})")
    add("--fail-fast", **SWITCH, help="stop at the first failure, and do not shrink it")


def run(arguments: argparse.Namespace) -> int:
    targets = arguments.targets or [None if arguments.exec else "scipy"]
    if len(targets) > 1 and (not arguments.scorecard or arguments.write_baseline):
        raise InvalidValueError("give one target; only --scorecard takes several")
    options = {name: value for name in PASSED_ON if (value := getattr(arguments, name)) is not None}
    files = [name for name in targets if arguments.scorecard and str(name).endswith(".json")]
    if files and arguments.write_baseline:
        raise InvalidValueError("a baseline needs a target, and not a stored report")
    stored = {name: read_report(name) for name in files}
    reports: list[Report] = []
    gc.set_threshold(100_000)  # the outcomes all stay alive, so collecting often is a waste
    try:
        for target in (name for name in targets if name not in stored):
            with Meter("starting") as meter:
                report = check(target, command=arguments.exec, progress=meter.update, **options)
            reports.append(report)
    except Interrupted as stop:
        if stop.report is not None:
            _show([*reports, stop.report], stored, arguments, options)
        return KILLED + stop.signal
    _show(reports, stored, arguments, options)
    if arguments.write_baseline and reports[0].is_complete:
        reports[0].write_baseline(arguments.write_baseline)
        print(f"Wrote the baseline {arguments.write_baseline}", file=sys.stderr)
    recording = arguments.scorecard or arguments.write_baseline
    return 0 if all(report.is_complete if recording else report.ok for report in reports) else 1


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _show(
    reports: list[Report],
    stored: dict[str, Any],
    arguments: argparse.Namespace,
    options: dict[str, Any],
) -> None:
    if arguments.scorecard:
        given = flags({"exec": arguments.exec, **options})
        words = ["dmref", "check", *arguments.targets, *given, "--scorecard"]
        contents = [*stored.values(), *(report.as_dict() for report in reports)]
        print(scorecard(contents, shlex.join(words)), end="")
    elif arguments.json:
        print(reports[0].to_json())
    else:
        text = Text(reports[0].text(arguments.verbose))
        for pattern, style in COLOURS.items():
            text.highlight_regex(pattern, style)
        Console().print(text, soft_wrap=True)
