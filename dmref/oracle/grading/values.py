"""An operation that has one true answer: its cases, and how an answer is judged."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.arguments import in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.hard_cases import Hard
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.grading.expectations import expectations
from dmref.oracle.grading.grades import Expected, Grade, Quantity
from dmref.oracle.grading.operation import Operation
from dmref.oracle.grading.outcomes import Outcome, unanswered
from dmref.oracle.settings import Settings
from dmref.oracle.targets.protocol import NoAnswer, numbers
from dmref.oracle.targets.target import Target

ATTEMPTS = 20  # draws for one case, before the domain is taken to have no room for it


@dataclass(frozen=True)
class ValueOperation(Operation):
    draw: Callable[[RandomInputs, str], tuple[Any, ...]]  # random arguments of a regime
    hard_cases: Sequence[Hard]
    quantity: Quantity
    truth: Callable[..., Any]  # a Real, a Fraction, an int, or tuples of them
    family: str  # how it is usually computed: pmf, tail, quantile, gradient or moment
    skips: tuple[str, ...] = ()  # regimes that mean nothing for it
    is_matrix: bool = False

    @property
    def is_log(self) -> bool:
        return self.quantity is Quantity.LOG_PROBABILITY

    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        """The regime's named cases, and then random ones."""
        if regime in self.skips:
            return
        domain, seed = self.domain(settings.domain), settings.seed
        for hard in self.hard_cases:
            arguments = self.named(*in_format(hard.values, domain.dtype))
            case = Case(self.name, regime, hard.name, arguments, hard.bug, released=True)
            if hard.regime == regime and case.is_within(domain):
                yield case
        for index in range(settings.cases):
            random = RandomInputs(Stream(seed, self.name, regime, index).below, domain)
            for _ in range(ATTEMPTS):
                arguments = self.named(*self.draw(random, regime))
                case = Case(
                    self.name,
                    regime,
                    f"seed{seed}-{index}",
                    arguments,
                    REGIMES[regime].bug,
                    released=True,
                )
                if case.is_within(domain):
                    yield case
                    break

    def expected(self, case: Case, dtype: BinaryFormat) -> list[Expected]:
        return expectations(self.truth, self.quantity, case.arguments, dtype)

    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        dtype = settings.domain.dtype
        fair = ((case, expected) for case in cases if (expected := self.expected(case, dtype)))
        asked, waiting = tee(fair)
        answers = target.answers((self.name, case.arguments) for case, _ in asked)
        for answer, (case, expected) in zip(answers, waiting, strict=False):
            yield _outcome(case, expected, answer, dtype)


def _outcome(case: Case, expected: list[Expected], answer: Any, dtype: BinaryFormat) -> Outcome:
    """That of the answer's worst number."""
    if isinstance(answer, NoAnswer):
        return unanswered(case, answer)
    try:
        # A result printed with just enough digits for a narrow format stands for the nearest one.
        results = in_format(numbers(answer, len(expected)), dtype)
    except NoAnswer as refusal:
        return unanswered(case, refusal)
    graded = [_graded(case, *pair) for pair in zip(expected, results, strict=True)]
    entry = max(range(len(graded)), key=lambda i: graded[i].badness)
    return replace(graded[entry], entry=entry if len(graded) > 1 else None)


def _graded(case: Case, expected: Expected, result: float) -> Outcome:
    grade, (relative_error, ulps) = expected.grade(result), expected.errors(result)
    return Outcome(
        case,
        grade,
        "" if grade is Grade.ROUNDED else _problem(expected, result),
        got=result,
        truth=expected.truth,
        relative_error=relative_error,
        ulps=ulps,
    )


def _problem(expected: Expected, result: float) -> str:
    if math.isnan(result):
        return "nan"
    if math.isinf(result):
        return "infinite"
    return "inaccurate" if expected.possible().hold(result) else "impossible"
