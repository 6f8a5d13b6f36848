"""The number of correct digits in a target's logpmf, over concentration and n."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from dmref.errors import InvalidValueError
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, binary_format
from dmref.oracle.cases.settings import Settings
from dmref.oracle.operations import OPERATIONS, TIME_FACTORS
from dmref.oracle.targets.opening import TIMEOUT, open_target

# Several points a cell, since one alone may be right by luck.
SHARES = [(37, 63), (21, 32, 47), (11, 17, 29, 43)]  # in hundredths


@dataclass(frozen=True)
class AccuracyMap:
    """digits[i][j] is for concentrations[i] and totals[j], and is NaN beyond a hang."""

    name: str
    dtype: str
    concentrations: list[float]
    totals: list[int]
    digits: list[list[float]]
    most: float  # the digits of a correctly rounded result


def accuracy_map(
    target: Any = None,
    dtype: str = "float64",
    *,
    command: str | None = None,
    timeout: float = TIMEOUT,
) -> AccuracyMap:
    """Each cell has the worst of a few points whose counts are near their means."""
    domain = Domain(binary_format(dtype))
    lowest, highest = max(-domain.digits // 2, 1 - domain.top_decade), domain.digits + 5
    scales = [Fraction(10) ** e for e in range(lowest, min(highest, domain.top_decade + 1) + 1)]
    totals = [10**e for e in range(domain.digits + 1) if 10**e <= domain.largest_n]
    digits = [[math.nan] * len(totals) for _ in scales]
    least_error = float(domain.dtype.unit_roundoff)
    with open_target(target, command, dtype, TIME_FACTORS, timeout) as running:
        if "logpmf" not in running.operations:
            raise InvalidValueError(f"{running.name} has no logpmf to map")
        for (j, n), (i, scale) in product(enumerate(totals), enumerate(scales)):
            errors = []
            cases = (_case(domain, shares, scale, n) for shares in SHARES)
            for outcome in OPERATIONS["logpmf"].judge(cases, running, Settings(domain)):
                errors.append(outcome.badness[1])
                if outcome.problem == "hang":
                    break
            digits[i][j] = max(0.0, -math.log10(max(*errors, least_error)))
            if outcome.problem == "hang":  # it would hang at every larger n too
                break
    name, most = f"{running.name} {running.version}".strip(), -math.log10(least_error)
    return AccuracyMap(name, dtype, list(map(float, scales)), totals, digits, most)


def _case(domain: Domain, shares: tuple[int, ...], scale: Fraction, n: int) -> Case:
    rest = [n * share // 100 for share in shares[1:]]
    alpha = [domain.dtype.round(scale * share / 100) for share in shares]
    return Case("logpmf", "", "", {"x": [n - sum(rest), *rest], "alpha": alpha})
