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


class Asker:
    """It collects the outcomes of a check, which ends at the first for which `is_last` holds."""

    def __init__(self, judge: Judge, is_last: Callable[[Outcome], bool]) -> None:
        self.judge, self.is_last = judge, is_last
        self.outcomes: list[Outcome] = []
        self.left_out, self.has_ended = 0, False
        self._hangs: Counter[str] = Counter()

    def ask(self, operation: str, regime: str, cases: list[Case]) -> None:
        if self._hangs[operation] >= HANGS_PER_OPERATION:
            self.left_out += len(cases)
            return
        target, next_progress = self.judge.target, 0.0
        stops, hangs = target.stops, 0
        for done, outcome in enumerate(self.judge.outcomes(operation, cases), 1):
            self.outcomes.append(outcome)
            if time.monotonic() > next_progress:
                next_progress = time.monotonic() + PROGRESS_SECONDS
                self.judge.progress(f"{operation}, {regime}: {done:,} of {len(cases):,} cases")
            if outcome.problem == "hang":
                hangs += 1
            self.has_ended = self.is_last(outcome)
            if self.has_ended:
                break
            if hangs >= HANGS_PER_REGIME or target.stops - stops >= STOPS_PER_REGIME:
                self.left_out += len(cases) - done
                break
        self._hangs[operation] += hangs
