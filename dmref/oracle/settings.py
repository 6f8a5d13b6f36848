"""The options of a check, in one checked record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from dmref.arithmetic import FLOAT64, Number, exact, natural
from dmref.errors import InvalidValueError, TooLargeError, quote
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.regimes import DEFAULT_REGIMES, REGIMES, chosen

REQUIRABLE = ("close", "stable", "rounded")
CASES = 20
DRAWS = 50_000
MAX_CASES = 100_000
MAX_DRAWS = 10**7
MAX_TIMEOUT = 86_400


@dataclass(frozen=True)
class Settings:
    domain: Domain = field(default_factory=Domain)
    require: str = "close"
    regimes: Sequence[str] = DEFAULT_REGIMES
    operations: Sequence[str] | None = None  # None asks for whatever the target defines
    cases: int = CASES
    draws: int = DRAWS
    seed: int = 0
    quick: bool = False  # few cases, of few shapes
    tolerance: float | None = None  # the user's own bound on the relative error
    norm: bool = False  # judge a gradient by its norm, and not entry by entry
    parameters: str = "alpha"  # or log-alpha, concentration or rho
    arrays: str | None = None  # "numpy", if the arguments are to arrive as arrays
    method: str = "ml"  # what a fitter or an EM step claims to compute
    prior: Any = None

    def as_dict(self) -> dict[str, Any]:
        """What decides which inputs a case's name stands for."""
        return {
            "dtype": self.domain.dtype.name,
            "max_n": self.domain.max_n,
            "max_alpha": self.domain.max_alpha,
            "cases": self.cases,
            "draws": self.draws,
            "seed": self.seed,
        }


def required_grade(name: str) -> str:
    if name not in REQUIRABLE:
        raise InvalidValueError(
            f"require must be one of {', '.join(REQUIRABLE)}, not {quote(name)}"
        )
    return name


def regime_names(names: str | Iterable[str]) -> list[str]:
    return chosen(names, REGIMES, "regime")


def count(value: Number, name: str, limit: int) -> int:
    if (number := natural(value, name)) > limit:
        raise TooLargeError(f"{name} is past the limit of {limit:,}; use several seeds")
    return number


def positive(value: Number, name: str, cap: float = FLOAT64.largest) -> float:
    if (number := exact(value, name)) <= 0:
        raise InvalidValueError(f"{name} must be above 0, not {quote(value)}")
    return max(min(FLOAT64.round(number), cap), FLOAT64.smallest_normal)
