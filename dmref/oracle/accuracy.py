"""The number of correct digits in a target's logpmf, over concentration and n."""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.errors import InvalidValueError
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, binary_format
from dmref.oracle.grading.values import judge_value
from dmref.oracle.targets.protocol import NoAnswer, named
from dmref.oracle.targets.target import TIMEOUT, Target, open_target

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
    domain = Domain(kind := binary_format(dtype))
    lowest, highest = max(-domain.digits // 2, 1 - domain.top_decade), domain.digits + 5
    scales = [Fraction(10) ** e for e in range(lowest, min(highest, domain.top_decade + 1) + 1)]
    totals = [10**e for e in range(domain.digits + 1) if 10**e <= domain.largest_n]
    digits = [[math.nan] * len(totals) for _ in scales]
    with open_target(target, command, dtype, timeout) as running:
        if "logpmf" not in running.operations:
            raise InvalidValueError(f"{running.name} has no logpmf to map")
        # What hangs at one n will hang at every larger one, so the map ends there.
        with suppress(NoAnswer):
            for j, n in enumerate(totals):
                for i, scale in enumerate(scales):
                    digits[i][j] = 0.0
                    digits[i][j] = min(_digits(running, kind, p, scale, n) for p in SHARES)
    name = f"{running.name} {running.version}".strip()
    return AccuracyMap(name, dtype, list(map(float, scales)), totals, digits, _most(kind))


def _most(kind: BinaryFormat) -> float:
    return -math.log10(kind.unit_roundoff)


def _digits(
    target: Target, kind: BinaryFormat, shares: tuple[int, ...], scale: Fraction, n: int
) -> float:
    rest = [n * share // 100 for share in shares[1:]]
    alpha = [kind.round(scale * share / 100) for share in shares]
    case = Case("logpmf", "", "", named("logpmf", [n - sum(rest), *rest], alpha))
    try:
        outcome = judge_value(case, target, kind)
    except NoAnswer as refusal:
        if refusal.problem == "hang":
            raise
        return 0.0
    assert outcome is not None and outcome.relative_error is not None
    error = outcome.relative_error
    return min(max(0.0, -math.log10(error)), _most(kind)) if error else _most(kind)
