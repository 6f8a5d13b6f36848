"""One target with the settings of one check: all that is needed to ask any case again."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from dmref.errors import DmrefError
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.operation import Operation
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.targets.target import Target


@dataclass(frozen=True)
class Judge:
    target: Target
    settings: Settings
    operations: Mapping[str, Operation]
    progress: Callable[[str], object]

    def outcomes(self, operation: str, cases: Iterable[Case]) -> Iterator[Outcome]:
        return self.operations[operation].judge(cases, self.target, self.settings)

    def outcome(self, case: Case) -> Outcome | None:
        """A case's outcome, or None if it is outside the domain or its truth costs too much."""
        if not case.is_within(self.operations[case.operation].domain(self.settings.domain)):
            return None
        try:
            return next(self.outcomes(case.operation, [case]), None)
        except DmrefError:
            return None

    def fails(self, outcome: Outcome) -> bool:
        return outcome.grade.falls_short_of(self.settings.require)
