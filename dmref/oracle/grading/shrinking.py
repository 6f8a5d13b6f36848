"""Shrinking: from a failing case to a small one, with round numbers, that fails in the same way."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from dmref.arithmetic import BinaryFormat, decimal_context
from dmref.oracle.cases.arguments import Arguments, flattened, in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, shortest
from dmref.oracle.grading.outcomes import Outcome

FIXED = ("weights", "size", "seed", "components", "rows")  # numbers that are left as they are
BUDGET = 400
SECONDS = 10  # which only a slow target reaches
# What one try takes from the budget, by its problem, where that is more than its operation's cost.
COSTS = {"crash": 8, "hang": 200}


def shrink(
    failure: Outcome, domain: Domain, cost: int, retry: Callable[[Case], Outcome | None]
) -> Outcome:
    """Take any simpler case that fails alike, until there is none or the budget is spent.

    `retry` gives a case's outcome if that is a failure.
    """
    budget = BUDGET
    deadline = time.monotonic() + SECONDS
    tried: set[str] = set()
    candidates = _simpler(failure.case, domain)
    while budget >= cost and time.monotonic() < deadline and (case := next(candidates, None)):
        if (key := repr(case.arguments)) in tried:
            continue
        tried.add(key)
        outcome = retry(case)
        budget -= max(cost, COSTS.get(outcome.problem, 0) if outcome else 0)
        if outcome and outcome.kind == failure.kind:
            failure, candidates = outcome, _simpler(case, domain)
    return failure


def complexity(case: Case, dtype: BinaryFormat) -> float:
    """Each number costs its figures and its distance from 1. Every step must lower the sum."""
    return sum(_cost(number, dtype) for number in flattened(list(case.arguments.values())))


def _cost(number: float, dtype: BinaryFormat) -> float:
    if number == 0:
        return 1
    text = str(number) if isinstance(number, int) else shortest(number, dtype)
    figures = text.partition("e")[0].replace(".", "").strip("-0")
    return 2 + abs(math.log10(abs(number))) + (len(figures) if figures != "1" else 0)


def _simpler(case: Case, domain: Domain) -> Iterator[Case]:
    limit = complexity(case, domain.dtype)
    for change in (_fewer_rows, _fewer_components, _fewer_categories, _rounder_numbers):
        for arguments in change(case.arguments):
            exact = {name: in_format(value, domain.dtype) for name, value in arguments.items()}
            candidate = replace(case, arguments=exact)
            if candidate.is_within(domain) and complexity(candidate, domain.dtype) < limit - 1e-9:
                yield candidate


def _gaps(length: int, least: int) -> Iterator[slice]:
    """Runs to leave out, halves first, so that at least `least` items remain."""
    width = min(length // 2, length - least)
    while width > 0:
        yield from (slice(start, start + width) for start in range(0, length, width))
        width //= 2


def _without(items: list[Any], gap: slice) -> list[Any]:
    return items[: gap.start] + items[gap.stop :]


def _fewer_rows(arguments: Arguments) -> Iterator[Arguments]:
    for gap in _gaps(len(arguments.get("rows", [])), 2):
        yield {**arguments, "rows": _without(arguments["rows"], gap)}


def _fewer_components(arguments: Arguments) -> Iterator[Arguments]:
    weights = arguments.get("weights", [])
    for gap in _gaps(len(weights), 1):
        first, *rest = _without(weights, gap)
        alphas = _without(arguments["alphas"], gap)
        yield {**arguments, "weights": [first + sum(weights[gap]), *rest], "alphas": alphas}
    if len(weights) == 2:
        yield from ({**arguments, "weights": [w, 1 - w]} for w in (0.5, 0.25, 0.75))


def _fewer_categories(arguments: Arguments) -> Iterator[Arguments]:
    categories = len(arguments.get("x") or arguments.get("alpha", []))
    for gap in _gaps(categories, 2):
        vectors = {k: _without(v, gap) for k, v in arguments.items() if k in ("x", "alpha")}
        tables = {k: [_without(a, gap) for a in v] for k, v in arguments.items() if k == "alphas"}
        yield {**arguments, **vectors, **tables}


def _rounder_numbers(arguments: Arguments) -> Iterator[Arguments]:
    """Change all the counts together, all the parameters together, and then each number alone."""
    free = [name for name in arguments if name not in FIXED]
    values = flattened([arguments[name] for name in free])
    options = [_rounder(value) for value in values]
    together = [{i for i, v in enumerate(values) if type(v) is kind} for kind in (int, float)]
    for group in [*filter(None, together), *({i} for i in range(len(values)))]:
        for step in range(len(options[0])):
            changed = iter(options[i][step] if i in group else v for i, v in enumerate(values))
            yield {**arguments, **{name: _refilled(arguments[name], changed) for name in free}}


def _rounder(number: float) -> list[float]:
    """Numbers to try in its place, the largest change first."""
    value = decimal_context(6).create_decimal(repr(number))
    decade, ten = value.adjusted() if value else 0, Decimal(10)
    inward = -1 if decade > 0 else 1
    decades = [0, int(decade / 2), int(decade * 3 / 4), decade + inward, *range(decade, decade + 3)]
    powers = [decimal_context(6).power(ten, exponent) for exponent in decades]
    figures = [decimal_context(1, way).plus(value) for way in ("ROUND_DOWN", "ROUND_UP")]
    options = [type(number)(option) for option in (*powers, *figures)]
    if type(number) is int:
        return [0, *options, number // 2, number - 1]
    return [number, *options, number, number]  # of the same length, for changing all together


def _refilled(shape: Any, values: Iterator[float]) -> Any:
    return [_refilled(item, values) for item in shape] if isinstance(shape, list) else next(values)
