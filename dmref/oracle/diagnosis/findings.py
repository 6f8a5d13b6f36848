"""Findings: failures sorted into kinds, each with a small example that has been seen to recur."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from dmref.oracle.cases.case import Case
from dmref.oracle.diagnosis import editing, sequences
from dmref.oracle.diagnosis.causes import Causes, is_circumstantial
from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.diagnosis.shrinking import Shrinker, complexity
from dmref.oracle.grading.outcomes import Finding, Outcome
from dmref.oracle.targets.functions import PLACE
from dmref.oracle.targets.protocol import Request

EARLIER_CALLS = "the answer depends on earlier calls"
NOT_REPEATABLE = "the same calls did not fail again"
ERROR_TYPE = re.compile(r"^raised \w+:")
CANDIDATES = 100  # the simplest failure is sought among so many of the shortest
FRESH_STARTS = 2  # so many examples get a fresh target each, even if it is slow to start
SAME_ERROR = 100  # two errors within this factor may have one source


def findings(causes: Causes, failures: list[Outcome]) -> list[Finding]:
    """A finding for each kind among the failures, which must have their likely causes already."""
    judge = causes.judge
    kinds = _by_kind(failures)
    simplest = [_simplest(judge, alike) for alike in kinds]
    shrunk = [_shrunk(causes, failure) for failure in simplest]
    if all(_recurrences(judge, shrunk)):
        examples: Iterable[tuple[list[Request], Outcome]] = (([], each) for each in shrunk)
    else:
        examples = _traced(causes, simplest, shrunk)
    # Shrinking or tracing may show that two kinds are one.
    merged: dict[tuple[str, ...], Finding] = {}
    for (earlier, example), alike in zip(examples, kinds, strict=True):
        alike = [replace(each, cause=example.cause) for each in alike]
        if (key := _kind(example)) in merged:
            merged[key].alike.extend(alike)
        else:
            merged[key] = _finding(judge, example, alike, earlier)
    return list(merged.values())


def unshrunk_findings(causes: Causes, failures: list[Outcome]) -> list[Finding]:
    """The simplest failure of each kind, without asking the target anything more."""
    judge = causes.judge
    return [
        _finding(judge, causes.explained(_simplest(judge, alike)), alike, [])
        for alike in _by_kind(failures)
    ]


def _by_kind(failures: list[Outcome]) -> list[list[Outcome]]:
    kinds = defaultdict(list)
    for failure in failures:
        kinds[_kind(failure)].append(failure)
    return list(kinds.values())


def _finding(
    judge: Judge, example: Outcome, alike: list[Outcome], earlier: list[Request]
) -> Finding:
    calls = [*earlier, (example.case.operation, example.case.arguments)]
    dtype = judge.settings.domain.dtype.name if judge.target.greeting.arrays == "numpy" else ""
    return Finding(example, alike, judge.target.snippet(calls, dtype), earlier)


def _kind(failure: Outcome) -> tuple[str, ...]:
    """The key that sorts failures into kinds. That of an exception includes its type and place."""
    if failure.problem != "exception":
        return failure.kind
    return *failure.kind, *ERROR_TYPE.findall(failure.detail), *PLACE.findall(failure.detail)


def _simplest(judge: Judge, failures: list[Outcome]) -> Outcome:
    short = sorted(failures, key=lambda failure: editing.size_of(failure.case))[:CANDIDATES]
    longest = 2 * editing.size_of(short[0].case)
    return min(
        (failure for failure in short if editing.size_of(failure.case) <= longest),
        key=lambda failure: complexity(failure.case, judge.settings.domain.dtype),
    )


def _shrunk(causes: Causes, failure: Outcome, is_reset_each_time: bool = False) -> Outcome:
    judge = causes.judge

    def retry(case: Case) -> Outcome | None:
        if is_reset_each_time:
            judge.target.reset()
        outcome = judge.outcome(case)
        if not (outcome and judge.fails(outcome) and outcome.problem == failure.problem):
            return None
        outcome = causes.explained(outcome)
        return outcome if _is_alike(outcome, shrinker.failure, failure) else None

    operation = judge.operations[failure.case.operation]
    judge.progress(f"shrinking a failure of {operation.name}")
    shrinker = Shrinker(failure, judge.settings.domain.dtype, operation.cost, retry)
    return causes.with_tested_cause(shrinker.smallest())


def _is_alike(new: Outcome, current: Outcome, first: Outcome) -> bool:
    """Whether a simpler failure still shows the same fault."""
    if _kind(replace(new, cause=current.cause)) != _kind(current):
        return False
    if new.cause == current.cause:
        return True
    if not current.cause:  # a costly hypothesis may have been left untried on a large case
        return new.got is not None and not is_circumstantial(new.cause)
    # A cause is given up if as large an error remains where that cause cannot act.
    is_as_large = SAME_ERROR * new.error_size >= min(first.error_size, 1)
    return is_circumstantial(current.cause) and not new.cause and is_as_large


def _recurrences(judge: Judge, examples: list[Outcome]) -> Iterator[bool]:
    """Whether each gets the same answer from a fresh target."""
    for place, example in enumerate(examples):
        judge.progress("asking the smallest failures again")
        if place < FRESH_STARTS or judge.target.starts_quickly:
            judge.target.reset()
        again = next(judge.outcomes(example.case.operation, [example.case]), None)
        yield again is not None and _answer(again) == _answer(example)


def _answer(outcome: Outcome) -> str:
    return f"{outcome.problem} {outcome.got}"


def _traced(
    causes: Causes, simplest: list[Outcome], shrunk: list[Outcome]
) -> Iterator[tuple[list[Request], Outcome]]:
    """An example of each kind, with the calls that must come before it."""
    judge = causes.judge
    traced: dict[str, tuple[list[Request], Outcome]] = {}  # one sequence serves an operation
    for failure, small in zip(simplest, shrunk, strict=True):
        name = failure.case.operation
        if alone := sequences.replay(judge, [], small):
            yield [], replace(alone, cause=small.cause)
        elif alone := sequences.replay(judge, [], failure):
            yield [], _shrunk(causes, replace(alone, cause=failure.cause), is_reset_each_time=True)
        elif name in traced:
            yield traced[name]
        elif found := sequences.shortest_sequence(judge, failure):
            traced[name] = found[0], replace(found[1], cause=EARLIER_CALLS)
            yield traced[name]
        else:
            yield [], replace(failure, cause=NOT_REPEATABLE)
