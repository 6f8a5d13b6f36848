"""The options of a check, in one checked record."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dmref.arithmetic import FLOAT64, Number, exact, natural
from dmref.errors import InvalidValueError, TooLargeError, quote
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.regimes import REGIMES, chosen
from dmref.oracle.grading.grades import REQUIRABLE, Grade
from dmref.oracle.targets.protocol import PARAMETERS

CASES = 20
MAX_CASES = 100_000
MAX_DRAWS = 10**7
MAX_TIMEOUT = 86_400


@dataclass(frozen=True)
class Settings:
    domain: Domain
    require: Grade
    regimes: list[str]
    operations: list[str] | None  # None asks for whatever the target defines
    cases: int
    draws: int
    seed: int

    def as_dict(self) -> dict[str, Any]:
        """What decides which inputs a case's name stands for."""
        return {
            "dtype": self.domain.kind.name,
            "max_n": self.domain.max_n,
            "max_alpha": self.domain.max_alpha,
            "cases": self.cases,
            "draws": self.draws,
            "seed": self.seed,
        }


def required_grade(name: str) -> Grade:
    if name not in REQUIRABLE:
        raise InvalidValueError(
            f"require must be one of {', '.join(REQUIRABLE)}, not {quote(name)}"
        )
    return Grade(name)


def regime_names(names: str | Iterable[str]) -> list[str]:
    return chosen(names, REGIMES, "regime")


def operation_names(names: str | Iterable[str] | None) -> list[str] | None:
    return None if names is None else chosen(names, PARAMETERS, "operation")


def count(value: Number, name: str, limit: int) -> int:
    if (number := natural(value, name)) > limit:
        raise TooLargeError(f"{name} is past the limit of {limit:,}; use several seeds")
    return number


def positive(value: Number, name: str, cap: float = FLOAT64.largest) -> float:
    if (number := exact(value, name)) <= 0:
        raise InvalidValueError(f"{name} must be above 0, not {quote(value)}")
    return max(min(FLOAT64.round(number), cap), FLOAT64.smallest_normal)
