"""Asking a target its cases, with limits on the time that hangs and crashes can cost."""

import time
from collections import Counter
from collections.abc import Callable

from dmref.oracle.cases.case import Case
from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.grading.outcomes import Outcome

# A hang or a crash is slow, so after so many the rest of the cases are left out.
HANGS_PER_REGIME, STOPS_PER_REGIME, HANGS_PER_OPERATION = 1, 3, 3
PROGRESS_SECONDS = 0.25


class Asking:
    """`ends_at` tells of an outcome whether the whole check ends with it."""

    def __init__(self, judge: Judge, ends_at: Callable[[Outcome], bool]) -> None:
        self.judge, self.ends_at = judge, ends_at
        self.outcomes: list[Outcome] = []
        self.left_out, self.has_ended = 0, False
        self._hangs: Counter[str] = Counter()

    def ask(self, operation: str, regime: str, cases: list[Case]) -> None:
        if self._hangs[operation] >= HANGS_PER_OPERATION:
            self.left_out += len(cases)
            return
        target, due = self.judge.target, 0.0
        stops, hangs = target.stops, 0
        for done, outcome in enumerate(self.judge.outcomes(operation, cases), 1):
            self.outcomes.append(outcome)
            if time.monotonic() > due:
                due = time.monotonic() + PROGRESS_SECONDS
                self.judge.progress(f"{operation}, {regime}: {done:,} of {len(cases):,} cases")
            hangs += outcome.problem == "hang"
            self.has_ended = self.ends_at(outcome)
            if self.has_ended:
                break
            if hangs >= HANGS_PER_REGIME or target.stops - stops >= STOPS_PER_REGIME:
                self.left_out += len(cases) - done
                break
        self._hangs[operation] += hangs
