"""The oracle as one line of a test."""

from typing import Any

from dmref.oracle.checking import check
from dmref.oracle.reports.report import Report


def assert_conforms(target: Any = None, **options: Any) -> Report:
    """Raise AssertionError, with the whole report, unless `dmref.check(target, ...)` is ok."""
    __tracebackhide__ = True  # pytest then points at the caller's line
    report = check(target, **options)
    if not report.ok:
        raise AssertionError(report.text(verbose=True))
    return report
