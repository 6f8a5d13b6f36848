"""What a check found, before it is put into words or files."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dmref.oracle.cases.coverage import Coverage, coverage
from dmref.oracle.cases.settings import Settings
from dmref.oracle.diagnosis.thresholds import Threshold
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Finding, Outcome
from dmref.oracle.targets.greeting import Greeting


@dataclass(frozen=True, repr=False)
class Results:
    target: str
    greeting: Greeting
    options: dict[str, Any]  # the user's, with the defaults filled in
    settings: Settings  # the same, narrowed to the target's limits
    outcomes: list[Outcome]  # one for each case that was asked
    failures: list[Outcome]  # those below the required grade that count against the target
    known: list[Outcome]  # those that the baseline excuses
    new: list[Outcome]  # those that the baseline is too old to know of
    fixed: list[Outcome]  # those that the baseline has, and that now pass
    maybe_worse: int  # known failures whose problem the baseline is too old to have recorded
    findings: list[Finding]  # the smallest of each kind among the failures, or else the new ones
    thresholds: list[Threshold]
    undefined: list[str]  # operations that were asked for or in the baseline, and are lacking
    left_out: int  # cases that were not asked, after hangs or crashes
    unanswerable: int  # the user's own inputs that have no true answer in the format
    searched: int  # cases that the search tried
    stopped: str  # why the check ended early, if it did
    command_line: str  # the command that asks the same cases again, if there is one
    to_accept: str  # the command or call that writes a baseline of this check

    @property
    def version(self) -> str:
        return self.greeting.version

    @property
    def is_complete(self) -> bool:
        """Whether something was checked, to the end, with every operation that was asked for."""
        decided = any(outcome.grade is not Grade.ILL_CONDITIONED for outcome in self.outcomes)
        return decided and not self.undefined and not self.stopped

    @property
    def ok(self) -> bool:
        return self.is_complete and not self.failures

    @cached_property
    def coverage(self) -> Coverage:
        valued = (outcome.case for outcome in self.outcomes if "size" not in outcome.case.arguments)
        return coverage(valued, self.settings)

    def groups(self) -> dict[tuple[str, str], list[Outcome]]:
        """The outcomes of each operation and regime."""
        groups: dict[tuple[str, str], list[Outcome]] = {}
        for outcome in self.outcomes:
            groups.setdefault((outcome.case.operation, outcome.case.regime), []).append(outcome)
        return groups
