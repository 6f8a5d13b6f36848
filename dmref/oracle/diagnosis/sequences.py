"""Failures that depend on earlier calls, such as those of a cache with too short a key."""

import time
from collections.abc import Iterator

from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.diagnosis.shrinking import shortened
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.targets.protocol import Request

SECONDS = 20  # for shortening one sequence, as each try starts the target again


def replay(judge: Judge, earlier: list[Request], failure: Outcome) -> Outcome | None:
    """The case's outcome in a fresh target after these calls, if it fails with the same problem."""
    judge.target.reset()
    stops = judge.target.stops
    for _ in judge.target.answers(earlier):
        if judge.target.stops > stops:
            return None
    again = next(judge.outcomes(failure.case.operation, [failure.case]), None)
    return again if again and judge.fails(again) and again.problem == failure.problem else None


def shortest_sequence(judge: Judge, failure: Outcome) -> tuple[list[Request], Outcome] | None:
    """Few earlier calls after which the case fails, and its outcome then. None if none will do."""
    history = judge.target.calls_before(failure.case.arguments)
    deadline = time.monotonic() + SECONDS
    found: tuple[list[Request], Outcome] | None = None

    def reproduces(earlier: list[Request]) -> bool:
        nonlocal found
        judge.progress(f"looking for the calls that make {failure.case.operation} fail")
        if again := replay(judge, earlier, failure):
            found = earlier, again
        return again is not None

    def keep(newest_first: list[Request]) -> bool:
        return time.monotonic() < deadline and reproduces(newest_first[::-1])

    one_call_is_enough = any(keep([call]) for call in _likely_calls(history, failure))
    if not one_call_is_enough and reproduces(history):
        shortened(history[::-1], 1, keep)
    return found


def _likely_calls(history: list[Request], failure: Outcome) -> Iterator[Request]:
    """The call just before, and the first call that shared each argument: a cache keeps those."""
    yield from history[-1:]
    for name, value in failure.case.arguments.items():
        if first := next((call for call in history if call[1].get(name) == value), None):
            yield first
