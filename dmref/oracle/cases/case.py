"""A case: one question that is put to an implementation."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

from dmref.distributions import DirichletMixture
from dmref.oracle.cases.arguments import (
    Arguments,
    alpha_vectors,
    count_vectors,
    flattened,
    total_count,
)
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.parameters import in_alpha

BATCH = "_batch"  # ends the name of an operation whose arguments have a leading axis


@dataclass(frozen=True)
class Case:
    operation: str
    regime: str
    label: str
    arguments: Arguments
    bug: str = ""  # the bug that it looks for
    source: DirichletMixture | None = field(default=None, repr=False)  # what made its rows
    released: bool = False  # version 0.1.0 asked it, so a baseline of that version knows it

    @property
    def name(self) -> str:
        return f"{self.operation}/{self.regime}/{self.label}"

    @property
    def is_batch(self) -> bool:
        return self.operation.endswith(BATCH)

    def singles(self) -> list[Self]:
        """A case for each row of a batch; or else this case alone."""
        if not self.is_batch:
            return [self]
        operation, names = self.operation.removesuffix(BATCH), list(self.arguments)
        return [
            replace(self, operation=operation, arguments=dict(zip(names, row, strict=True)))
            for row in zip(*self.arguments.values(), strict=True)
        ]

    @property
    def plain(self) -> Arguments:
        """The arguments of a single case in terms of alpha, to about a float's precision."""
        return in_alpha(self.arguments, exact=False)

    @property
    def n(self) -> int:
        return max(total_count(single.arguments) or 0 for single in self.singles())

    @property
    def alphas(self) -> list[float]:
        """Every alpha in the case, whatever it is called."""
        return [a for one in self.singles() for alpha in alpha_vectors(one.plain) for a in alpha]

    @property
    def categories(self) -> int:
        given = self.singles()[0].plain
        return len((alpha_vectors(given) or count_vectors(given))[0])

    def is_within(self, domain: Domain, ceiling: float | None = None) -> bool:
        """Whether the case may be asked in this domain.

        Zeros, subnormals and negative counts are allowed only in their own regimes.
        `ceiling` takes the place of the domain's largest alpha.
        """
        if self.is_batch:
            return all(single.is_within(domain, ceiling) for single in self.singles())
        if not _has_valid_probabilities(self.arguments, domain):
            return False
        given = self.plain
        alphas, rows = alpha_vectors(given), count_vectors(given)
        floors = {"zeros": 0.0, "subnormal": domain.dtype.smallest_subnormal}
        floor = floors.get(self.regime, domain.dtype.smallest_normal)
        floor = max(floor, domain.min_alpha or 0)
        n = total_count(given) or 0
        for alpha in alphas:
            if min(alpha) < floor or not 0 < max(alpha) <= (ceiling or domain.largest_alpha):
                return False
            if n + sum(alpha) > domain.dtype.largest:
                return False
        return (
            0 <= n <= domain.largest_n
            and len((alphas or rows)[0]) <= domain.max_categories
            and (self.regime == "off-support" or min(map(min, rows), default=0) >= 0)
        )


def _has_valid_probabilities(arguments: Arguments, domain: Domain) -> bool:
    least, u = domain.dtype.smallest_normal, math.ldexp(1, -domain.dtype.precision)
    for name, value in arguments.items():
        if name in ("q", "rho", "rhos") and not all(least <= v < 1 for v in flattened(value)):
            return False
        if name in ("weights", "p", "shares"):
            for shares in value if isinstance(value[0], list) else [value]:
                if min(shares) < 0 or abs(math.fsum([*shares, -1])) > len(shares) * u * u:
                    return False
    return True
