"""What the oracle knows of every operation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.outcomes import Outcome, unanswered
from dmref.oracle.targets.protocol import NoAnswer
from dmref.oracle.targets.target import Target


@dataclass(frozen=True)
class Operation(ABC):
    name: str
    parameters: tuple[str, ...]  # in the order that a Python function takes them
    _: KW_ONLY
    cost: int = 1  # what one try takes from the budget for shrinking
    time_factor: int = 1  # an answer may take so many times the time limit
    largest_n: int | None = None  # beyond which no implementation can be expected to finish

    @abstractmethod
    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        """The questions to ask in a regime. There may be none."""

    @abstractmethod
    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        """The outcomes in order. A case that has no fair answer has no outcome."""

    def place(self, case: Case, entry: int) -> str:
        """The index of a number in the answer, such as "[0][1]"."""
        return f"[{entry}]"

    def covered(self, outcomes: list[Outcome], settings: Settings) -> list[str]:
        """What the report says of a sampler's or a fitter's cases, given at least one outcome."""
        return []

    def named(self, *values: Any) -> Arguments:
        return dict(zip(self.parameters, values, strict=True))

    def domain(self, domain: Domain) -> Domain:
        """The part of the domain that this operation is asked about."""
        if self.largest_n is None:
            return domain
        return replace(domain, max_n=min(self.largest_n, domain.largest_n))


def one_by_one(cases: Iterable[Case], judge: Callable[[Case], Outcome | None]) -> Iterator[Outcome]:
    """The outcomes from a judge that calls the target itself, and may raise NoAnswer."""
    for case in cases:
        try:
            if outcome := judge(case):
                yield outcome
        except NoAnswer as refusal:
            yield unanswered(case, refusal)
