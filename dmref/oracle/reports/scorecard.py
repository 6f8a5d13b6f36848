"""The scorecard: several reports, in their JSON form, as one page of Markdown."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Context
from pathlib import Path
from typing import Any

from dmref.errors import InvalidValueError
from dmref.oracle.cases.case import BATCH
from dmref.oracle.cases.domain import binary_format
from dmref.oracle.grading.grades import Grade
from dmref.oracle.peers import PEERS
from dmref.oracle.reports.calls import brief_call
from dmref.oracle.reports.regions import MARGIN, Size
from dmref.oracle.reports.report import FORMAT
from dmref.text import one_line

Json = dict[str, Any]
SHOWN_FINDINGS = 8
SIDES = ["alpha from", "A up to", "n up to", "K up to"]

EXPLANATION = f"""
Each row gives a box in alpha, its sum A, the total count n and the number of categories K,
inside which no case [failed](checking.md#grades). The box holds for every operation but those in
the last column. One operation often reaches much further, or was asked less: see its section.

- A box is evidence, and no proof. It stays a factor of {MARGIN} in alpha and n from every failure,
  and ends where the cases end. It leaves out n = 0, K = 1, and an alpha or a share of 0.
- Few cases lie in a box's corners, so a library may still fail there.
- An operation has no box if it fails at or near everyday inputs: alphas of 0.1 or more that sum to
  at most 100, n up to 100 and K up to 10. The failure may be a rare one.
- A *quick* run asks few cases, of few shapes, so its boxes may be too wide or too narrow.
- The libraries have different operations, so their numbers of failures do not rank them.
"""
MAKING = """
## Making this page

Each section has the command that checked its library. With `--json`, that command writes a report.
`--scorecard` takes such files, or targets to check there and then:

```sh
{command} > scorecard.md
```
"""


def read_report(path: str) -> Json:
    """What `--json` wrote."""
    try:
        report: Json = json.loads(Path(path).read_bytes())
        if {name: report[name] for name in FORMAT} != FORMAT:
            raise ValueError
        scorecard([report], "")  # so that a damaged file is refused before any check is run
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise InvalidValueError(f"{path} is not a report; make one with --json") from None
    return report


def scorecard(reports: list[Json], command: str) -> str:
    head = ["library", "cases", "failed", *SIDES, "operations with no box"]
    lines = ["# Scorecard\n", "Where each library can be trusted, as `dmref check` finds it.\n"]
    lines += [*_table(head, list(map(_summary, reports))), EXPLANATION.rstrip()]
    lines += [line for report in reports for line in _section(report)]
    return "\n".join([*lines, MAKING.format(command=one_line(command, 10_000))])


def _title(report: Json) -> str:
    return _escaped(f"{report['target']} {report['target_version']}".strip())


def _summary(report: Json) -> list[str]:
    notes = ["quick"] * bool(report["settings"].get("quick"))
    notes += ["stopped early"] * bool(report.get("stopped"))
    cases = ", ".join([f"{report['checked']:,}", *(f"*{note}*" for note in notes)])
    asked, failed = _tallies(report)
    row = [_title(report), cases, f"{failed.total():,}"]
    if "regions" not in report:  # as in a report of version 0.1.0
        return [*row, "not recorded", "", "", ""]
    boxes = report["regions"]["operations"]
    lacking = [_code(name) for name in asked if not boxes.get(name)]
    return [*row, *_sides(report["regions"]["together"]), ", ".join(lacking)]


def _section(report: Json) -> Iterator[str]:
    yield f"\n## {_title(report)}\n"
    if peer := PEERS.get(report["target"]):
        yield f"{peer.about}."
    if report.get("command"):
        yield f"Checked by {_code(report['command'])}."
    if report["left_out"]:
        yield f"{report['left_out']:,} cases were left out after hangs or crashes."
    asked, failed = _tallies(report)
    batched = {result["operation"] for result in report["results"]}
    rows = []
    for name in asked:
        label = _code(name) + ", and in batches" * (name + BATCH in batched)
        sides = _sides(report["regions"]["operations"].get(name)) if "regions" in report else []
        rows.append([label, f"{asked[name]:,}", f"{failed[name]:,}", *(sides or [""] * len(SIDES))])
    yield ""
    yield from _table(["operation", "cases", "failed", *SIDES], rows)
    if findings := _findings(report):
        yield ""
        yield from _table(["a smallest failing input", "result", "likely cause"], findings)


def _tallies(report: Json) -> tuple[Counter[str], Counter[str]]:
    """Each operation's cases and failures, with those of its batches. A baseline excuses none."""
    asked: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    for result in report["results"]:
        name = result["operation"].removesuffix(BATCH)
        for grade, count in result["grades"].items():
            asked[name] += count
            failed[name] += count * Grade(grade).falls_short_of(report["settings"]["require"])
    return asked, failed


def _sides(region: Json | None) -> list[str]:
    if region is None:
        return ["no box", "", "", ""]
    return [_rounded(region[name]) for name in Size._fields]


def _rounded(number: float | None) -> str:
    """To two digits. That never passes a side of the box, which is a power of ten.

    >>> [_rounded(number) for number in (0.1, 16_385, 2**31, 1.02e-300, None)]
    ['0.1', '16,000', '2.1e9', '1e-300', '-']
    """
    if number is None:
        return "-"
    short = Context(2).create_decimal(repr(number)).normalize()
    return f"{short:,f}" if -3 <= short.adjusted() <= 4 else f"{short:e}".replace("+", "")


def _findings(report: Json) -> list[list[str]]:
    """The first of all, the first of each cause, and those of ordinary inputs that differ."""
    dtype = binary_format(report["settings"]["dtype"])
    rows: dict[str, list[str]] = {}
    for finding in report["findings"]:
        if not rows or finding["cause"] or "ordinary" in finding["regimes"]:
            call = _code(brief_call(finding["operation"], finding["arguments"], dtype))
            row = [call, _escaped(_result(finding)), _escaped(finding["cause"])]
            rows.setdefault(finding["cause"] or finding["problem"], row)
    return list(rows.values())[:SHOWN_FINDINGS]


def _result(finding: Json) -> str:
    if finding["got"] is None or finding["truth"] is None:
        return one_line(finding["detail"], 120)
    got, truth = (Context(12).create_decimal(str(finding[name])) for name in ("got", "truth"))
    return f"gave {got:g}, true {truth:g}"


def _table(head: list[str], rows: list[list[str]]) -> list[str]:
    return [f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows)]


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", one_line(text))


def _code(text: str) -> str:
    """A code span cannot hold every character, and text with one of those is escaped instead."""
    return _escaped(text) if re.search("[`|]", text) else f"`{one_line(text)}`"
