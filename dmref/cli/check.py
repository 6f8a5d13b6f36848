"""Judge an implementation against the true values, and shrink each kind of failure.

A target is a Python file, a module, or one of scipy, numpy, pyro, numpyro, pymc and extradistr.
It is judged on whichever of logpmf(x, alpha), var(alpha, n) and the other operations it defines.
The exit status is 0 if it passes, and 1 if it fails or nothing was checked.

examples:
  dmref check scipy
  dmref check my_impl.py --regime ordinary,sparse --require stable
  dmref check --exec ./adapter --dtype float32 --max-n 1e6
"""

import argparse
import shlex
import sys
from typing import Any

from rich.console import Console
from rich.text import Text

from dmref.arithmetic import FORMATS
from dmref.cli import paths
from dmref.errors import InvalidValueError
from dmref.oracle.cases.regimes import DEFAULT_REGIMES, REGIMES
from dmref.oracle.checking import check
from dmref.oracle.reports.report import Report
from dmref.oracle.reports.scorecard import scorecard
from dmref.oracle.settings import CASES, DRAWS, REQUIRABLE
from dmref.oracle.targets.opening import TIMEOUT

# Options that go to `check` as they are, if they are given.
PASSED_ON = ("dtype", "require", "max_n", "max_alpha", "cases", "draws", "seed", "timeout")
COLOURS = {r"\bFAIL\b": "bold red", r"\b(PASS|pass)\b": "green", r"(?m)^\w+\(.*?\)": "bold"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        type=paths.Target,
        nargs="*",
        metavar="TARGET",
        help="what to judge; default: scipy",
    )
    parser.add_argument(
        "--exec",
        type=paths.Command,
        metavar="COMMAND",
        help="judge a program that speaks JSON lines",
    )
    parser.add_argument("--require", choices=REQUIRABLE, help="the lowest grade to pass (close)")
    parser.add_argument("--dtype", choices=list(FORMATS), help="the format to judge in (float64)")

    domain = parser.add_argument_group("what to check")
    optional = ", ".join(name for name in REGIMES if name not in DEFAULT_REGIMES)
    regimes = f"any of {', '.join(DEFAULT_REGIMES)}; on request, {optional}; or all"
    names: dict[str, Any] = {"action": "extend", "type": _names, "metavar": "NAME,..."}
    domain.add_argument("--regime", **names, help=regimes)
    domain.add_argument("--operation", **names, help="only these (all that the target defines)")
    domain.add_argument("--max-n", metavar="N", help="the largest total count")
    domain.add_argument("--max-alpha", metavar="A", help="the largest alpha")
    domain.add_argument(
        "--cases", metavar="N", help=f"random cases per operation and regime ({CASES})"
    )
    domain.add_argument("--draws", metavar="N", help=f"draws for a sampler's main cases ({DRAWS})")
    domain.add_argument("--seed", metavar="N", help="of the random cases (0)")
    domain.add_argument("--timeout", metavar="SECONDS", help=f"for one answer ({TIMEOUT:g})")

    results = parser.add_argument_group("results")
    results.add_argument(
        "--baseline", type=paths.Input, metavar="FILE", help="fail only on what is worse than this"
    )
    results.add_argument(
        "--write-baseline",
        type=paths.Output,
        metavar="FILE",
        help="record the failures, and exit 0",
    )
    style = results.add_mutually_exclusive_group()
    style.add_argument("-v", "--verbose", action="store_true", help="every kind of failure")
    style.add_argument("--json", action="store_true", help="the whole report, for programs")
    style.add_argument(
        "--scorecard", action="store_true", help="Markdown on several targets; exit 0"
    )


def run(arguments: argparse.Namespace) -> int:
    targets = arguments.targets or [None if arguments.exec else "scipy"]
    if len(targets) > 1 and (not arguments.scorecard or arguments.write_baseline):
        raise InvalidValueError("give one target; only --scorecard takes several")
    reports = [_check(target, arguments) for target in targets]
    _show(reports, arguments)
    if arguments.write_baseline and reports[0].is_complete:
        reports[0].write_baseline(arguments.write_baseline)
        print(f"Wrote the baseline {arguments.write_baseline}", file=sys.stderr)
    recording = arguments.scorecard or arguments.write_baseline
    return 0 if all(report.is_complete if recording else report.ok for report in reports) else 1


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _given(arguments: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _check(target: str | None, arguments: argparse.Namespace) -> Report:
    with Console(stderr=True).status("starting") as status:
        return check(
            target,
            command=arguments.exec,
            regimes=arguments.regime or DEFAULT_REGIMES,
            operations=arguments.operation,
            baseline=arguments.baseline,
            progress=status.update,
            **_given(arguments, PASSED_ON),
        )


def _show(reports: list[Report], arguments: argparse.Namespace) -> None:
    if arguments.scorecard:
        print(scorecard(reports, _command_line(arguments)), end="")
    elif arguments.json:
        print(reports[0].to_json())
    else:
        text = Text(reports[0].text(arguments.verbose))
        for pattern, style in COLOURS.items():
            text.highlight_regex(pattern, style)
        Console().print(text, soft_wrap=True)


def _command_line(arguments: argparse.Namespace) -> str:
    words = ["dmref", "check", *arguments.targets]
    for name, value in _given(arguments, ("exec", "regime", "operation", *PASSED_ON)).items():
        words += [
            f"--{name.replace('_', '-')}",
            value if isinstance(value, str) else ",".join(value),
        ]
    return shlex.join([*words, "--scorecard"])
