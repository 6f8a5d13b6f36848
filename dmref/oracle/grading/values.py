"""Judging an operation that has one true answer."""

import math
from dataclasses import replace

from dmref.arithmetic import BinaryFormat
from dmref.oracle.cases.case import Case, in_format
from dmref.oracle.grading.expectations import expectations
from dmref.oracle.grading.grades import Expected, Grade
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.targets.protocol import numbers
from dmref.oracle.targets.target import Target


def judge_value(case: Case, target: Target, kind: BinaryFormat) -> Outcome | None:
    """The outcome of the answer's worst number, or None if the case has no fair answer."""
    if not (expected := expectations(case, kind)):
        return None
    # A result printed with just enough digits for a narrow format stands for the nearest one.
    results = in_format(numbers(target.call(case.operation, case.arguments), len(expected)), kind)
    graded = [_graded(case, *pair) for pair in zip(expected, results, strict=True)]
    entry = max(range(len(graded)), key=lambda i: graded[i].badness)
    return replace(graded[entry], entry=entry if len(graded) > 1 else None)


def _graded(case: Case, expected: Expected, result: float) -> Outcome:
    grade, (relative_error, ulps) = expected.grade(result), expected.errors(result)
    return Outcome(
        case,
        grade,
        "" if grade is Grade.ROUNDED else _problem(expected, result),
        got=result,
        truth=expected.truth,
        relative_error=relative_error,
        ulps=ulps,
    )


def _problem(expected: Expected, result: float) -> str:
    if math.isnan(result):
        return "nan"
    if math.isinf(result):
        return "infinite"
    return "inaccurate" if expected.possible().hold(result) else "impossible"
