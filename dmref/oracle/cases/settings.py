"""The options of a check, in one checked record."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, Self

from dmref.arithmetic import FLOAT64, Number, as_list, exact, natural
from dmref.errors import InvalidValueError, TooLargeError, quote
from dmref.estimation.prior import GammaPrior
from dmref.oracle.cases.domain import Domain, binary_format
from dmref.oracle.cases.parameters import PARAMETERISATIONS
from dmref.oracle.cases.regimes import DEFAULT_REGIMES, REGIMES, chosen

REQUIRABLE = ("close", "stable", "rounded")
ARRAYS = ("numpy", "lists")
CASES = 20
DRAWS = 50_000
ANY_CATEGORIES = 2**31
MAX_CASES = 100_000
MAX_DRAWS = 10**7
MAX_SECONDS = 86_400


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
    arrays: str | None = None  # None leaves the choice to the target
    method: str = "ml"  # what a fitter or an EM step claims to compute
    prior: GammaPrior | None = None
    search: float | None = None  # seconds

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """The settings for the keywords of `check`, where None stands for the default."""
        stated = {name: value for name, value in options.items() if value is not None}
        given = {name: _READERS[name](value, name) for name, value in stated.items()}
        if "prior" in given:
            given.setdefault("method", "map")
        limits = {each.name: given.pop(each.name) for each in fields(Domain) if each.name in given}
        return cls(Domain(**{"max_categories": ANY_CATEGORIES, **limits}), **given)

    def as_dict(self) -> dict[str, Any]:
        """The keywords of `check` that give these settings, as JSON."""
        values = {
            each.name: getattr(owner, each.name)
            for owner in (self.domain, self)
            for each in fields(owner)
            if each.name != "domain"
        }
        categories = self.domain.max_categories
        return values | {
            "dtype": self.domain.dtype.name,
            "max_categories": None if categories == ANY_CATEGORIES else categories,
            "regimes": list(self.regimes),
            "prior": [str(self.prior.shape), str(self.prior.rate)] if self.prior else None,
        }

    def within(self, limits: Mapping[str, Any]) -> Self:
        """These settings, narrowed to the limits that a target states."""
        narrowed = {}
        for name, stated in limits.items():
            both = [_READERS[name](stated, name), getattr(self.domain, name)]
            known = [limit for limit in both if limit is not None]
            narrowed[name] = max(known) if name == "min_alpha" else min(known)
        return replace(self, domain=replace(self.domain, **narrowed))


def positive(value: Number, name: str, cap: float = FLOAT64.largest) -> float:
    if (number := exact(value, name)) <= 0:
        raise InvalidValueError(f"{name} must be above 0, not {quote(value)}")
    return max(min(FLOAT64.round(number), cap), FLOAT64.smallest_normal)


def one_of(choices: Sequence[str], value: str, name: str) -> str:
    if value not in choices:
        raise InvalidValueError(f"{name} must be one of {', '.join(choices)}, not {quote(value)}")
    return value


def _count(limit: int, value: Number, name: str) -> int:
    if (number := natural(value, name)) > limit:
        raise TooLargeError(f"{name} is past the limit of {limit:,}; use several seeds")
    return number


def _categories(value: Number, name: str) -> int:
    if (number := natural(value, name)) < 2:
        raise InvalidValueError(f"{name} must be at least 2, not {number}")
    return min(number, ANY_CATEGORIES)


def _seconds(value: Number, name: str) -> float | None:
    return positive(value, name, MAX_SECONDS) if exact(value, name) else None


def _prior(value: Any, name: str) -> GammaPrior:
    if isinstance(value, GammaPrior):
        return value
    parts = value.split(",") if isinstance(value, str) else as_list(value, name)
    if len(parts) != 2:
        raise InvalidValueError(f"{name} must be a shape and a rate, not {quote(value)}")
    return GammaPrior(*parts)


# For each option, a function of its value and its name that checks and converts the value.
_READERS: dict[str, Callable[[Any, str], Any]] = {
    "dtype": lambda value, _: binary_format(value),
    "max_n": natural,
    "max_alpha": positive,
    "min_alpha": positive,
    "max_categories": _categories,
    "require": partial(one_of, REQUIRABLE),
    "regimes": lambda value, _: chosen(value, REGIMES, "regime"),
    "operations": lambda value, _: [value] if isinstance(value, str) else list(value),
    "cases": partial(_count, MAX_CASES),
    "draws": partial(_count, MAX_DRAWS),
    "seed": natural,
    "quick": lambda value, _: bool(value),
    "tolerance": positive,
    "norm": lambda value, _: bool(value),
    "parameters": partial(one_of, PARAMETERISATIONS),
    "arrays": partial(one_of, ARRAYS),
    "method": lambda value, _: value,
    "prior": _prior,
    "search": _seconds,
}
OPTIONS = tuple(_READERS)
