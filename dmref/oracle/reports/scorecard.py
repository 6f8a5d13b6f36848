"""The scorecard: several targets' reports as one page of Markdown."""

import re
from collections.abc import Iterator

from dmref.oracle.grading.outcomes import Outcome, worst
from dmref.oracle.reports.calls import call, result
from dmref.oracle.reports.report import Report
from dmref.oracle.reports.text import one_per_cause

INTRODUCTION = """\
# Scorecard

How each target does under `dmref check`, in {dtype} with seed {seed}. A cell has the worst
[grade](checking.md#grades) of its cases; a failing cell is in bold, with the number that failed.
Most failures lie far from everyday inputs, so look at the regimes that you use.

This command writes the whole page, in an environment that has every target:

<!-- needs: pyro, numpyro, pymc, Rscript -->
```console
$ {command} > scorecard.md
```
"""


def scorecard(reports: list[Report], command: str) -> str:
    settings = reports[0].settings
    head = INTRODUCTION.format(
        dtype=settings.domain.dtype.name, seed=settings.seed, command=command
    )
    return head + "".join(f"{line}\n" for report in reports for line in _section(report))


def _section(report: Report) -> Iterator[str]:
    groups, regimes = report.groups(), report.settings.regimes
    yield f"\n## {_escaped(f'{report.target} {report.version}'.strip())}\n"
    yield f"{len(report.failures):,} of {len(report.outcomes):,} cases fail.\n"
    yield _row(["operation", *regimes])
    yield _row(["---"] * (1 + len(regimes)))
    for operation in dict.fromkeys(operation for operation, _ in groups):
        cells = [_cell(groups.get((operation, regime), []), report) for regime in regimes]
        yield _row([f"`{operation}`", *cells])
    if report.findings:
        yield "\n" + _row(["smallest failing input", "result", "likely cause"])
        yield _row(["---"] * 3)
    for finding in one_per_cause(report.findings):
        failure, dtype = finding.smallest, report.settings.domain.dtype
        yield _row([f"`{call(failure, dtype)}`", _escaped(result(failure, dtype)), failure.cause])


def _cell(outcomes: list[Outcome], report: Report) -> str:
    if not outcomes:
        return ""
    failed = sum(outcome.grade.falls_short_of(report.settings.require) for outcome in outcomes)
    grade = worst(outcomes).grade
    return f"**{grade}** {failed}/{len(outcomes)}" if failed else grade


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", text)
