"""An outcome: how an implementation did on one case."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dmref.arithmetic import Real
from dmref.oracle.cases.case import Case
from dmref.oracle.grading.grades import TRUE_DIGITS, Grade
from dmref.oracle.targets.protocol import NoAnswer, Request, plain

MULTINOMIAL = "a multinomial where a Dirichlet-multinomial was due"  # a likely cause


@dataclass(frozen=True)
class Outcome:
    """Where an answer has several numbers, `entry`, `got` and `truth` are those of the worst."""

    case: Case
    grade: Grade
    problem: str = ""  # in a word: inaccurate, impossible, nan, exception, crash, hang, ...
    detail: str = ""
    cause: str = ""
    entry: int | None = None
    got: float | None = None
    truth: Real | None = None
    relative_error: float | None = None
    ulps: float | None = None
    resolution: float | None = None  # of a sampler's test: a frequency so far off is rejected

    @property
    def error_size(self) -> float:
        """The relative error, or infinity where there is none to measure."""
        return math.inf if self.relative_error is None else self.relative_error

    @property
    def badness(self) -> tuple[int, float]:
        return self.grade.rank, self.error_size

    @property
    def kind(self) -> tuple[str, str, str]:
        """Failures of one kind are likely to be one bug."""
        return self.case.operation, self.problem, self.cause

    def as_dict(self) -> dict[str, Any]:
        case = self.case
        fields = {
            "name": case.name,
            "operation": case.operation,
            "regime": case.regime,
            "arguments": case.arguments,
            "grade": self.grade.value,
            "problem": self.problem,
            "detail": self.detail,
            "cause": self.cause,
            "entry": self.entry,
            "got": self.got,
            "truth": None if self.truth is None else format(self.truth, f".{TRUE_DIGITS}g"),
            "relative_error": self.relative_error,
            "ulps": self.ulps,
            "resolution": self.resolution,
        }
        return {name: plain(value) for name, value in fields.items()}


@dataclass(frozen=True)
class Finding:
    """One kind of failure: its smallest example, the failures that it stands for, and a snippet."""

    smallest: Outcome
    alike: list[Outcome]
    snippet: str
    earlier: list[Request]  # the calls that must come first, where the failure depends on them

    @property
    def regimes(self) -> list[str]:
        return list(dict.fromkeys(failure.case.regime for failure in self.alike))

    def as_dict(self) -> dict[str, Any]:
        # The smallest example is a new input, so the name of the case it came from is left out.
        smallest = {k: v for k, v in self.smallest.as_dict().items() if k not in ("name", "regime")}
        more = {"failures": len(self.alike), "regimes": self.regimes, "snippet": self.snippet}
        earlier = [plain({"op": operation, **arguments}) for operation, arguments in self.earlier]
        return smallest | more | {"earlier": earlier}


def unanswered(case: Case, refusal: NoAnswer) -> Outcome:
    return Outcome(case, Grade.WRONG, refusal.problem, refusal.detail)


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    """That of the lowest grade and largest error. An ill-conditioned one counts only if all are."""
    return max(outcomes, key=lambda o: (o.grade is not Grade.ILL_CONDITIONED, o.badness))
