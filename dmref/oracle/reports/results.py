"""What a check found, before it is put into words or files."""

from dataclasses import dataclass

from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Finding, Outcome
from dmref.oracle.settings import Settings


@dataclass(frozen=True, repr=False)
class Results:
    target: str
    version: str
    settings: Settings
    outcomes: list[Outcome]  # one for each case that was asked
    failures: list[Outcome]  # those below the required grade, and not in the baseline
    known: list[Outcome]  # those that the baseline excuses
    findings: list[Finding]  # the smallest failure of each kind
    undefined: list[str]  # operations that were asked for, and that the target lacks
    left_out: int  # cases that were not asked, after hangs or crashes

    @property
    def is_complete(self) -> bool:
        """Whether something was checked, and so was every operation that was asked for."""
        decided = any(outcome.grade is not Grade.ILL_CONDITIONED for outcome in self.outcomes)
        return decided and not self.undefined

    @property
    def ok(self) -> bool:
        return self.is_complete and not self.failures

    def groups(self) -> dict[tuple[str, str], list[Outcome]]:
        """The outcomes of each operation and regime."""
        groups: dict[tuple[str, str], list[Outcome]] = {}
        for outcome in self.outcomes:
            groups.setdefault((outcome.case.operation, outcome.case.regime), []).append(outcome)
        return groups
