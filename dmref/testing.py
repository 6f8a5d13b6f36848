"""The oracle in a test suite."""

import warnings
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from typing import Any

from dmref.errors import InvalidValueError, quote
from dmref.oracle.cases.domain import binary_format
from dmref.oracle.cases.settings import REQUIRABLE, one_of
from dmref.oracle.checking import check
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.inputs import grade
from dmref.oracle.reports import calls
from dmref.oracle.reports.report import Report
from dmref.oracle.reports.text import misspellings
from dmref.oracle.running.run import run_check
from dmref.oracle.running.setup import Pair, Setup


def assert_conforms(target: Any = None, **options: Any) -> Report:
    """Raise AssertionError, with the whole report, unless `dmref.check(target, ...)` is ok."""
    __tracebackhide__ = True  # pytest then points at the caller's line
    return _asserted(check(target, **options))


def assert_result(
    operation: str,
    arguments: Any,
    result: Any,
    require: str = "close",
    dtype: str = "float64",
    **options: Any,
) -> Outcome:
    """Raise AssertionError unless one answer earns the grade. The options are `dmref.grade`'s.

    >>> assert_result("pmf", ([1, 1], [1.0, 1.0]), 0.3333)
    Traceback (most recent call last):
    AssertionError: pmf([1, 1], [1.0, 1.0]) is wrong, and must be close or better: gave 0.3333, \
true 0.33333333333333333: relative error 0.0001, 6e+11 ulps
    """
    __tracebackhide__ = True
    one_of(REQUIRABLE, require, "require")
    outcome, binary = grade(operation, arguments, result, dtype, **options), binary_format(dtype)
    if outcome.grade.falls_short_of(require):
        raise AssertionError(
            f"{calls.call(outcome, binary)} is {outcome.grade}, and must be {require} or better: "
            f"{calls.result(outcome, binary)}"
        )
    return outcome


def conformance_tests(
    target: Any = None, *, xfail: str | Iterable[str] = (), **options: Any
) -> Callable[..., None]:
    """A pytest test with an item, such as `logpmf-huge-n`, for each operation and regime.

    Assign it to a name that starts with `test`. `xfail` has the items that are known to fail, as
    names or as patterns such as `*-huge-n`. The options are `dmref.check`'s.
    """
    import pytest

    setup = Setup(target, **options)
    pairs = {"-".join(pair): pair for pair in _pairs_with_cases(setup)}
    known = _matching([xfail] if isinstance(xfail, str) else xfail, list(pairs))
    expected_failure = pytest.mark.xfail(raises=AssertionError, strict=True)
    items = [
        pytest.param(pair, id=name, marks=expected_failure if name in known else ())
        for name, pair in pairs.items()
    ]

    # With no items pytest would skip the test, so the whole check then runs, and fails.
    @pytest.mark.parametrize("part", items or [pytest.param(None, id="nothing-to-check")])
    def test_conforms(part: Pair | None) -> None:
        __tracebackhide__ = True
        report = run_check(setup, part)
        if part and not (report.is_complete or report.failures or report.undefined):
            pytest.skip("every case here is ill-conditioned, or has no answer in the format")
        _asserted(report)

    return test_conforms


def _asserted(report: Report) -> Report:
    """The report, if it is ok. Its notes become warnings, since a passing test prints nothing."""
    __tracebackhide__ = True
    if not report.ok:
        raise AssertionError(report.text(verbose=True))
    notes = misspellings(report.greeting)
    if report.new:
        notes.append(f"{len(report.new):,} newly found failures. To accept: {report.to_accept}")
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return report


def _pairs_with_cases(setup: Setup) -> list[Pair]:
    """The operations and regimes to test. One that the target lacks stays in, so that it fails."""
    with setup.judge() as judge:
        defined = judge.target.operations
        return [p for p in setup.pairs(judge) if p[0] not in defined or setup.cases(judge, *p)]


def _matching(patterns: Iterable[str], names: list[str]) -> set[str]:
    found: set[str] = set()
    for pattern in patterns:
        if not (matches := [name for name in names if fnmatchcase(name, pattern)]):
            raise InvalidValueError(f"xfail has {quote(pattern)}, which matches no item")
        found.update(matches)
    return found
