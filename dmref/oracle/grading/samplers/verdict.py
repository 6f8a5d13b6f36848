"""The verdict on a sample of possible draws, and the likely cause of a failure."""

import math
from collections.abc import Iterable

from dmref.oracle.cases.case import Case
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import MULTINOMIAL, Outcome
from dmref.oracle.grading.samplers.events import Draws, events
from dmref.oracle.grading.samplers.evidence import Evidence, threshold
from dmref.oracle.grading.samplers.independence import (
    at_lags,
    between_categories,
    between_draws,
    indicators_of,
)
from dmref.oracle.grading.samplers.laws import CountLaw, Law, Row

NO_OVERDISPERSION = 2**100  # a concentration at which the distribution is the multinomial


def verdict(case: Case, rows: list[Row], law: Law) -> Outcome:
    last = len(law.alpha) - 1
    # A baseline of version 0.1.0 stays true: its cases get only the tests that it made.
    tested = sorted({0, min(1, last), last}) if case.released else range(last + 1)
    draws = Draws(rows, law, tested)
    single = list(events(draws))
    dependent: list[Evidence] = []
    if case.released:
        for indicators in indicators_of(draws, [0]).values():
            dependent += at_lags(indicators, [1])
    else:
        single += between_categories(draws)
        dependent += between_draws(draws, case.arguments["size"])
    limit = threshold(len(single) + len(dependent))
    # By Pinsker's inequality KL >= 2 (s - p)^2, so a share further than this from p is rejected.
    resolution = min(math.sqrt(limit / (2 * len(rows))), 1.0)
    if found := _strongest(single, limit) or _strongest(dependent, limit):
        cause = "draws share their random numbers" if found in dependent else _cause(draws, limit)
        return Outcome(case, Grade.WRONG, "biased", str(found), cause, resolution=resolution)
    return Outcome(case, Grade.PASSED, resolution=resolution)


def _strongest(evidence: Iterable[Evidence], limit: float) -> Evidence | None:
    """The evidence that is furthest past the limit, if any is."""
    past = (each for each in evidence if each.divergence > limit)
    return max(past, key=lambda each: each.divergence, default=None)


def _cause(draws: Draws, limit: float) -> str:
    law = draws.law
    if isinstance(law, CountLaw):
        alpha = [a / law.alpha.total * NO_OVERDISPERSION for a in law.alpha]
        multinomial = Draws(draws.rows, CountLaw(alpha, law.n, law.dtype), draws.tested)
        if not _strongest(events(multinomial), limit):
            return MULTINOMIAL
    elif not any(min(row) == max(row) for row in draws.rows):
        return ""  # variates that all underflow to one floor would give equal shares
    return underflow(law)


def underflow(law: Law) -> str:
    return "gamma variates underflow at tiny alpha" if max(law.alpha) < 0.05 else ""
