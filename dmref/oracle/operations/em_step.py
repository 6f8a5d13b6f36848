"""`em_step`: one step of EM by the method that the target claims, as a value operation."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from dmref.distributions import DirichletMixture
from dmref.errors import TooLargeError
from dmref.estimation.mixture import em_step
from dmref.oracle.cases import em_steps
from dmref.oracle.cases.arguments import flattened
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.points.effort import Effort
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.expectations import Answer
from dmref.oracle.grading.grades import Quantity
from dmref.oracle.grading.sensitivity import estimates, other_terms
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.operations import conventions

DIGITS, NEAR_A_TIE = 45, 1_000
ERROR = Fraction(1, 10 ** (DIGITS - 3))


def _step(rows: Any, weights: Any, alphas: Any, digits: int = DIGITS, **claim: Any) -> Any:
    after = em_step(DirichletMixture(weights, alphas), rows, digits=digits, **claim)
    return tuple(after.weights), [tuple(alpha) for alpha in after.alphas]


@dataclass(frozen=True, eq=False)
class EMStep(ValueOperation):
    def expected(self, case: Case, settings: Settings, convention: int = 0) -> Answer | None:
        def answer_to(digits: int) -> Answer | None:
            truth = partial(_step, digits=digits, method=settings.method, prior=settings.prior)
            return ValueOperation.expected(replace(self, truth=truth), case, settings, convention)

        try:
            if (answer := answer_to(DIGITS)) and _is_near_a_tie(answer):
                answer = answer_to(NEAR_A_TIE)
        except TooLargeError:  # a parameter is too small to write down
            return None
        if answer is None or (case.regime in REGIMES and _empties_a_component(case, answer)):
            return None
        answer.sensitivities = _sensitivities(case, answer)
        return answer


def _is_near_a_tie(answer: Answer) -> bool:
    """Whether the digits that are left out could change how a number rounds."""
    rounded = answer.standard.dtype.round
    truths = (truth for truth in answer.truths if isinstance(truth, Fraction))
    return any(rounded(truth * (1 - ERROR)) != rounded(truth * (1 + ERROR)) for truth in truths)


def _empties_a_component(case: Case, answer: Answer) -> bool:
    """Whether a component is left with almost no draws, so that its alphas are 0/0 in floats."""
    rows, weights = case.arguments["rows"], case.arguments["weights"]
    empty = sum(not any(row) for row in rows)
    least = max(math.sqrt(answer.standard.dtype.smallest_normal), 1e-12)
    after = answer.rounded[: len(weights)]
    return any(
        new * len(rows) - old * empty < least for old, new in zip(weights, after, strict=True)
    )


def _sensitivities(case: Case, answer: Answer) -> list[Decimal]:
    """A bound on each result's sensitivity, as each row's responsibilities are rounded alone.

    Relative to its size, a responsibility moves by at most twice the most that a component's
    weighted probability does. A new alpha is a ratio of two sums of them, whose other factors
    move by at most 4.
    """
    rows, weights, alphas = case.plain.values()
    distinct = map(list, set(map(tuple, rows))) if len(weights) > 1 else ()
    slopes = (1 + estimates.logpmf((), x, alpha)[0].value for x in distinct for alpha in alphas)
    relative = estimates.Estimate(4 + 4 * max(slopes, default=0))
    if "alphas" not in case.arguments:  # a share is a ratio once more
        relative = other_terms.widened([relative.times(2)], case.arguments)[0]
    sizes = list(map(abs, answer.rounded))
    if "log_alphas" in case.arguments:
        sizes[len(weights) :] = [1.0] * len(flattened(alphas))
    factor = Decimal.from_float(relative.value + relative.margin)
    return [factor * Decimal.from_float(size) for size in sizes]


RECORD = EMStep(
    "em_step",
    em_steps.STEP.parameters,
    em_steps.STEP,
    Quantity.ANY_SIGN,
    "other",
    _step,
    None,
    effort=Effort(
        scattered=240,
        usual_categories=40,
        powers_up_to=257,
        most_categories=1_500,
        most_parts=2_049,
    ),
    conventions=(conventions.mixture_parameters,),
    cost=2,
    time_factor=6,
)
