"""A report in words."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from dmref.arithmetic import BinaryFormat
from dmref.oracle.cases.case import BATCH
from dmref.oracle.diagnosis.thresholds import Threshold
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Finding, Outcome, worst
from dmref.oracle.operations import OPERATIONS
from dmref.oracle.reports.calls import brief_call, call, result, size
from dmref.oracle.reports.results import Results
from dmref.oracle.targets.greeting import Greeting

WIDTH = 100
SHOWN_FINDINGS = 8
SHOWN_CALLS = 3  # of those before a failure
SHOWN_THRESHOLDS = 4
LONGEST_SNIPPET = 400
ROW = "{:16}{:7}{:>12}  {:7} {:>8} {:>8}  "


def describe(report: Results, verbose: bool) -> str:
    parts = [
        [_heading(report)],
        _table(report),
        _findings(report, verbose),
        _search(report, verbose),
        [*_coverage(report), *_baseline(report, verbose), *_conclusion(report)],
    ]
    return "\n\n".join(text for part in parts if (text := "\n".join(part)))


def _heading(report: Results) -> str:
    settings = report.settings
    parts = [f"{report.target} {report.version}".strip(), settings.domain.dtype.name]
    if report.greeting.arrays == "numpy":
        parts.append("NumPy arrays")
    if settings.parameters != "alpha":
        parts.append(f"in {settings.parameters}")
    if settings.method != "ml":
        parts.append(f"fits by {settings.method}")
    if settings.quick:
        parts.append("quick")
    demand = f"{settings.require} or better"
    if settings.tolerance and settings.require == "close":
        demand = f"within {settings.tolerance:g}"
    return f"{', '.join(parts)}: results must be {demand}"


def _by_regime(outcomes: list[Outcome]) -> defaultdict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.case.regime].append(outcome)
    return groups


def _table(report: Results) -> Iterator[str]:
    if report.outcomes:
        yield ROW.format("regime", "verdict", "failed", "worst", "relative", "ulps") + "failing"
    asked, failed, new, known = map(
        _by_regime, (report.outcomes, report.failures, report.new, report.known)
    )
    for regime in ["inputs", "data", *report.settings.regimes]:
        if not (outcomes := asked[regime]):
            continue
        verdicts = {"FAIL": failed[regime], "new": new[regime], "known": known[regime]}
        verdict = next((word for word, which in verdicts.items() if which), "pass")
        grade = worst(outcomes).grade
        measured = [o for o in outcomes if o.grade is grade and o.ulps is not None]
        top = worst([o for o in measured if math.isfinite(o.error_size)] or measured or outcomes)
        share = f"{len(failed[regime])}/{len(outcomes)}"
        row = ROW.format(regime, verdict, share, grade, size(top.relative_error), size(top.ulps))
        yield (row + _operations(failed[regime] or new[regime], WIDTH - len(row))).rstrip()


def _operations(failures: list[Outcome], room: int) -> str:
    """The names of the operations that fail, as many as fit in so many characters."""
    names = list(dict.fromkeys(failure.case.operation for failure in failures))
    shown, text = len(names), " ".join(names)
    while len(text) > room and shown > 1:
        shown -= 1
        text = f"{' '.join(names[:shown])} and {len(names) - shown} more"
    return text


def _findings(report: Results, verbose: bool) -> Iterator[str]:
    if not report.findings:
        return
    dtype, first = report.settings.domain.dtype, report.findings[0]
    which = "failing" if report.failures else "newly found failing"
    yield f"Smallest {which} inputs, with likely causes:"
    shown = report.findings if verbose else one_per_cause(report.findings)[:SHOWN_FINDINGS]
    for finding in shown:
        yield from _finding(finding, dtype, "" if verbose else _elsewhere(finding, report.findings))
        if verbose:
            top = worst(finding.alike)
            yield f"    {finding.snippet}"
            yield f"    The worst of {len(finding.alike):,}, in {', '.join(finding.regimes)}:"
            yield f"    {call(top, dtype)}\n        {result(top, dtype)}"
    if not verbose:
        if len(first.snippet) <= LONGEST_SNIPPET:
            yield f"\nTo reproduce the first (--verbose has all {len(report.findings)}):"
            yield first.snippet
        else:
            yield "\n--verbose has a snippet that reproduces each."


def _elsewhere(shown: Finding, findings: list[Finding]) -> str:
    """The other operations that fail for the same cause."""
    cause, operation = shown.smallest.cause, shown.smallest.case.operation
    alike = [f.smallest for f in findings if cause and f.smallest.cause == cause]
    others = [failure for failure in alike if failure.case.operation != operation]
    return f" (also {_operations(others, WIDTH // 4)})" if others else ""


def _finding(finding: Finding, dtype: BinaryFormat, remark: str) -> Iterator[str]:
    yield f"{call(finding.smallest, dtype)}  {finding.smallest.cause}{remark}".rstrip()
    if len(finding.earlier) > SHOWN_CALLS:
        yield f"    after {len(finding.earlier):,} earlier calls"
    else:
        yield from (f"    after {brief_call(*request, dtype)}" for request in finding.earlier)
    yield f"    {result(finding.smallest, dtype)}"


def one_per_cause(findings: list[Finding]) -> list[Finding]:
    """The first finding of each cause or message, and then all those that have neither."""
    firsts: dict[object, Finding] = {}
    for finding in findings:
        failure = finding.smallest
        firsts.setdefault(failure.cause or failure.detail or failure.kind, finding)
    return sorted(firsts.values(), key=lambda f: not (f.smallest.cause or f.smallest.detail))


def _search(report: Results, verbose: bool) -> Iterator[str]:
    if report.settings.search:
        jumps = "Where the error jumps:" if report.thresholds else "It found no jump in the error."
        yield f"The search tried {report.searched:,} more cases. {jumps}"
        yield from map(_threshold, report.thresholds[: None if verbose else SHOWN_THRESHOLDS])


def _threshold(jump: Threshold) -> str:
    value = jump.value if isinstance(jump.value, int) else f"{jump.value:.12g}"
    errors = f"{size(jump.below)} below, {size(jump.above)} from there on"
    return f"    {jump.operation} at {jump.quantity} = {value}: {errors}"


def _coverage(report: Results) -> Iterator[str]:
    lines = report.coverage.lines()
    checked = list(dict.fromkeys(outcome.case.operation for outcome in report.outcomes))
    if checked:
        lines.insert(0, f"Checked: {' '.join(checked)}.")
    if unasked := [name for name in report.greeting.operations if name not in checked]:
        lines.append(f"Defined, but not checked: {' '.join(unasked)}.")
    if report.settings.domain.max_categories == report.greeting.limits["max_categories"] == 1_000:
        lines.append("A program gets at most 1,000 categories unless its greeting states more.")
    for name in checked:
        own = [outcome for outcome in report.outcomes if outcome.case.operation == name]
        lines += OPERATIONS[name].covered(own, report.settings)
    if report.left_out:
        lines.append(f"{report.left_out:,} cases were left out after a hang or repeated crashes.")
    if report.unanswerable:
        lines.append(f"{report.unanswerable:,} of your inputs have no true answer in the format.")
    lines += misspellings(report.greeting)
    return (textwrap.fill(line, WIDTH, subsequent_indent="    ") for line in lines)


def misspellings(greeting: Greeting) -> list[str]:
    return [
        f"Not checked: {written} is no operation. Did you mean {meant}?"
        for written, meant in greeting.misspelt.items()
    ]


def _baseline(report: Results, verbose: bool) -> Iterator[str]:
    if report.fixed:
        names = [outcome.case.name for outcome in report.fixed]
        listed = ", ".join(names) if verbose or len(names) == 1 else f"{names[0]}, ..."
        yield f"Fixed: {len(names):,} of the baseline's failures now pass ({listed})."
    if report.new:
        operations = _operations(report.new, WIDTH // 2)
        yield f"Failures newly found by the wider check: {len(report.new):,}, in {operations}."
    if report.maybe_worse:
        yield (
            f"{report.maybe_worse:,} known failures give no answer at all. "
            "The baseline is too old to tell whether they did before."
        )
    if (report.fixed or report.new) and report.ok:
        yield f"To accept {'them' if report.new else 'that'}: {report.to_accept}"


def _conclusion(report: Results) -> Iterator[str]:
    if report.stopped:
        yield f"The check was stopped {report.stopped}, so these are only the results so far."
    if report.undefined:
        yield f"FAIL: the target does not define {', '.join(report.undefined)}."
    elif not (report.is_complete or report.stopped):
        yield _why_nothing(report)
    if report.outcomes:
        counts = Counter(outcome.grade for outcome in report.outcomes)
        grades = ", ".join(f"{counts[grade]:,} {grade}" for grade in Grade if counts[grade])
        known = f", beside {len(report.known):,} in the baseline" if report.known else ""
        new = f", with {len(report.new):,} newly found" if report.new else ""
        count = f"{len(report.failures):,} of {len(report.outcomes):,} cases failed{known}{new}"
        verdict = "PASS" if report.ok else "FAIL"
        if report.stopped and not report.failures:
            verdict = "STOPPED"
        yield f"{verdict}: {count} ({grades})."


def _why_nothing(report: Results) -> str:
    if report.greeting.operations:
        return "FAIL: nothing was checked. No case that can be judged is within these options."
    names = ", ".join(name for name in OPERATIONS if not name.endswith(BATCH))
    return textwrap.fill(f"FAIL: nothing was checked. The target has none of {names}.", WIDTH)
