"""Cases: the questions put to an implementation. The named hard ones come first, then a search."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.distributions import DirichletMixture
from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.domain import Dice, Domain
from dmref.oracle.cases.hard_cases import HARD_CASES
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.operations import OPERATIONS
from dmref.oracle.targets.protocol import Arguments, flattened, named

ATTEMPTS = 20  # rolls for one case, before the domain is taken to have no room for it


@dataclass(frozen=True)
class Case:
    operation: str
    regime: str
    label: str
    arguments: Arguments
    after: str = ""  # the bug that it is after
    source: DirichletMixture | None = field(default=None, repr=False)  # what made its rows

    @property
    def name(self) -> str:
        return f"{self.operation}/{self.regime}/{self.label}"

    @property
    def n(self) -> int:
        given = self.arguments
        rows = given.get("rows", [given.get("x", [])])
        return int(given.get("n", max(map(sum, rows))))

    @property
    def alphas(self) -> list[float]:
        """Every alpha in the case, whatever it is called."""
        return flattened([self.arguments.get(name, []) for name in ("alpha", "alphas", "a", "b")])

    def is_within(self, domain: Domain) -> bool:
        """Whether it may be asked. Only their own regimes have zeros, subnormals and negatives."""
        floors = {"zeros": 0.0, "subnormal": domain.kind.smallest_subnormal}
        floor = floors.get(self.regime, domain.kind.smallest_normal)
        k = self.arguments.get("k", 0)
        supported = min(self.arguments.get("x", [k, self.n - k])) >= 0
        return (
            0 <= self.n <= domain.largest_n
            and all(floor <= alpha <= domain.largest_alpha for alpha in self.alphas)
            and (supported or self.regime == "off-support")
            and domain.kind.smallest_normal <= self.arguments.get("q", 0.5) < 1
        )


def in_format(value: Any, kind: BinaryFormat) -> Any:
    """The same, with every float rounded to the format."""
    if isinstance(value, list | tuple):
        return [in_format(item, kind) for item in value]
    return kind.round(value) if isinstance(value, float) and math.isfinite(value) else value


def domain_of(operation: str, domain: Domain) -> Domain:
    """The domain, cut down to what an operation can be expected to finish."""
    limit = OPERATIONS[operation].largest_n if operation in OPERATIONS else None
    return domain if limit is None else replace(domain, max_n=min(limit, domain.largest_n))


def value_cases(
    operation: str, regime: str, domain: Domain, count: int, seed: int
) -> Iterator[Case]:
    """The hard cases of a regime, and up to `count` random ones.

    >>> [case.name for case in value_cases("var", "near-certain", Domain(), 1, seed=7)]
    ['var/near-certain/1e17', 'var/near-certain/seed7-0']
    """
    if regime in OPERATIONS[operation].skips:
        return
    domain = domain_of(operation, domain)
    for hard in HARD_CASES[operation]:
        arguments = named(operation, *in_format(hard.values, domain.kind))
        case = Case(operation, regime, hard.name, arguments, hard.after)
        if hard.regime == regime and case.is_within(domain):
            yield case
    for index in range(count):
        dice = Dice(Stream(seed, operation, regime, index).below, domain)
        for _ in range(ATTEMPTS):
            arguments = named(operation, *OPERATIONS[operation].roll(dice, regime))
            case = Case(operation, regime, f"seed{seed}-{index}", arguments, REGIMES[regime].after)
            if case.is_within(domain):
                yield case
                break
