"""A report in words."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.oracle.cases.domain import shortest
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Finding, Outcome, worst
from dmref.oracle.operations import OPERATIONS, value_record
from dmref.oracle.reports.results import Results

SHOWN_FINDINGS = 8
SHOWN_ITEMS = 6
LONGEST_SNIPPET = 400
ROW = "{:13}{:7}{:>8}  {:7} {:>8} {:>8}  {}"


def describe(report: Results, verbose: bool) -> str:
    settings = report.settings
    title = f"{report.target} {report.version}".strip()
    heading = f"{title}, {settings.domain.dtype.name}: results must be {settings.require} or better"
    parts = [[heading], _table(report), _findings(report, verbose), _conclusion(report)]
    return "\n\n".join(text for part in parts if (text := "\n".join(part)))


def _table(report: Results) -> Iterator[str]:
    if report.outcomes:
        yield ROW.format("regime", "verdict", "failed", "worst", "relative", "ulps", "failing")
    for regime in report.settings.regimes:
        if not (outcomes := [o for o in report.outcomes if o.case.regime == regime]):
            continue
        failures = [failure for failure in report.failures if failure.case.regime == regime]
        known = any(failure.case.regime == regime for failure in report.known)
        verdict = "FAIL" if failures else "known" if known else "pass"
        grade = worst(outcomes).grade
        measured = [o for o in outcomes if o.grade is grade and o.ulps is not None]
        top = worst([o for o in measured if math.isfinite(o.badness[1])] or measured or outcomes)
        counts, errors = (
            f"{len(failures)}/{len(outcomes)}",
            map(size, (top.relative_error, top.ulps)),
        )
        yield ROW.format(regime, verdict, counts, grade, *errors, _operations(failures)).rstrip()


def _operations(failures: list[Outcome]) -> str:
    """Such as "logpmf pmf betabinom_{cdf,sf}"."""
    prefix, names = "betabinom_", dict.fromkeys(failure.case.operation for failure in failures)
    family = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    if len(family) < 2:
        return " ".join(names)
    others = [name for name in names if not name.startswith(prefix)]
    return " ".join([*others, f"{prefix}{{{','.join(family)}}}"])


def _findings(report: Results, verbose: bool) -> Iterator[str]:
    if not report.findings:
        return
    dtype, first = report.settings.domain.dtype, report.findings[0]
    yield "Smallest failing inputs, with likely causes:"
    for finding in report.findings if verbose else one_per_cause(report.findings)[:SHOWN_FINDINGS]:
        yield f"{call(finding.smallest, dtype)}  {finding.smallest.cause}".rstrip()
        yield f"    {result(finding.smallest, dtype)}"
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


def one_per_cause(findings: list[Finding]) -> list[Finding]:
    """The first finding of each cause or message, and all those that have neither."""
    firsts: dict[object, Finding] = {}
    for finding in findings:
        failure = finding.smallest
        firsts.setdefault(failure.cause or failure.detail or failure.kind, finding)
    return list(firsts.values())


def call(outcome: Outcome, dtype: BinaryFormat) -> str:
    """The call, with long lists cut short, and the entry of its answer that is meant."""
    case = outcome.case
    text = f"{case.operation}({', '.join(_brief(v, dtype) for v in case.arguments.values())})"
    if outcome.entry is None:
        return text
    return text + OPERATIONS[case.operation].place(case, outcome.entry)


def result(outcome: Outcome, dtype: BinaryFormat) -> str:
    if outcome.got is None or outcome.truth is None:
        return outcome.detail
    operation = value_record(outcome.case.operation)
    if operation.family == "quantile":
        return f"gave {outcome.got:.17g}, true {outcome.truth}"
    digits = math.ceil(dtype.precision * math.log10(2)) + 1
    text = f"gave {_brief(outcome.got, dtype)}, true {outcome.truth:.{digits}g}"
    if math.isfinite(outcome.got) and outcome.truth.is_finite():
        way = "absolute" if operation.is_log and outcome.truth > -1 else "relative"
        text += f": {way} error {size(outcome.relative_error)}, {size(outcome.ulps)} ulps"
    return f"{text} (impossible)" if outcome.problem == "impossible" else text


def size(error: float | None) -> str:
    return "-" if error is None else f"{error:.2g}"


def _brief(value: Any, dtype: BinaryFormat) -> str:
    """A float has the fewest digits that the format reads back as the same number."""
    if isinstance(value, list):
        most = SHOWN_ITEMS // 2 if isinstance(value[0], list) else SHOWN_ITEMS
        rest = [f"... {len(value):,} in all"] if len(value) > most else []
        return f"[{', '.join([*(_brief(item, dtype) for item in value[:most]), *rest])}]"
    if isinstance(value, int) or not math.isfinite(value):
        return str(value)
    text = shortest(value, dtype)
    return repr(float(text)) if abs(value) < 1e5 else text


def _conclusion(report: Results) -> Iterator[str]:
    for name, record in OPERATIONS.items():
        if own := [outcome for outcome in report.outcomes if outcome.case.operation == name]:
            yield from record.covered(own, report.settings)
    if report.left_out:
        yield f"{report.left_out:,} cases were left out after a hang or repeated crashes."
    if report.undefined:
        yield f"FAIL: the target does not define {', '.join(report.undefined)}."
    elif not report.is_complete:
        yield "FAIL: nothing was checked. The domain is too narrow, or the target has none of"
        yield f"{', '.join(OPERATIONS)}."
    if report.outcomes:
        counts = Counter(outcome.grade for outcome in report.outcomes)
        grades = ", ".join(f"{counts[grade]:,} {grade}" for grade in Grade if counts[grade])
        known = f", beside {len(report.known):,} in the baseline" if report.known else ""
        count = f"{len(report.failures):,} of {len(report.outcomes):,} cases failed{known}"
        yield f"{'PASS' if report.ok else 'FAIL'}: {count} ({grades})."
