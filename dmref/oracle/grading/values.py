"""An operation that has one true answer: its cases, and how an answer is judged."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from itertools import tee
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.errors import InvalidValueError
from dmref.oracle.cases.arguments import Arguments, flattened, in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.parameters import in_alpha, terms_of
from dmref.oracle.cases.plan import value_cases
from dmref.oracle.cases.points.effort import Effort
from dmref.oracle.cases.settings import Settings
from dmref.oracle.cases.signatures import Signature
from dmref.oracle.grading.expectations import Answer, Expected
from dmref.oracle.grading.grades import Grade, Quantity, Standard, standard
from dmref.oracle.grading.operation import Operation
from dmref.oracle.grading.outcomes import Outcome, unanswered
from dmref.oracle.grading.quantiles import QuantileAnswer
from dmref.oracle.grading.sensitivity import other_terms
from dmref.oracle.grading.sensitivity.estimates import Estimate
from dmref.oracle.targets.protocol import NoAnswer, numbers
from dmref.oracle.targets.target import Target

Convention = Callable[[Any, Arguments], Any]  # from the truth in alpha, and the given arguments


@dataclass(frozen=True, eq=False)
class ValueOperation(Operation):
    signature: Signature
    quantity: Quantity
    family: str  # how it is usually computed: pmf, tail, quantile, gradient, moment or other
    truth: Callable[..., Any]  # in terms of alpha: a Real, a Fraction, an int, or tuples of them
    estimate: Callable[..., list[Estimate]] | None  # of the sensitivities
    _: KW_ONLY
    effort: Effort = field(default_factory=Effort)
    # For an answer that is itself in the target's terms, each way in which it may be meant.
    conventions: tuple[Convention, ...] = ()
    released: bool = False  # in 0.1.0

    @property
    def is_log(self) -> bool:
        return self.quantity is Quantity.LOG_PROBABILITY

    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        own = replace(settings, domain=self.domain(settings.domain))
        released = self.released and settings.parameters == "alpha"
        for case in value_cases(self.name, self.signature, self.effort, regime, own):
            yield replace(case, released=False) if case.released and not released else case

    def expected(self, case: Case, settings: Settings, convention: int = 0) -> Answer | None:
        """The true answer, or None if there is no fair one: it is undefined, or it overflows."""
        answer_type = QuantileAnswer if self.quantity is Quantity.QUANTILE else Answer
        try:
            answer = answer_type(
                partial(self.true_answer, convention=convention),
                case.arguments,
                settings.domain.dtype,
                partial(self._standard, case.arguments, settings),
                partial(self._estimates, case.arguments, convention),
            )
        except InvalidValueError:  # such as the score of counts that cannot occur
            return None
        return None if answer.overflows() else answer

    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        fair = ((case, expected) for case in cases if (expected := self.expected(case, settings)))
        asked, waiting = tee(fair)
        replies = target.answers((self.name, case.arguments) for case, _ in asked)
        for reply, (case, expected) in zip(replies, waiting, strict=False):
            yield self.outcome(case, expected, reply, settings)

    def outcome(self, case: Case, expected: Answer, reply: Any, settings: Settings) -> Outcome:
        """The outcome of the reply's worst number, under the first convention that passes it."""
        results = results_in(reply, len(expected), settings.domain.dtype)
        if isinstance(results, NoAnswer):
            return unanswered(case, results)
        outcome = _graded(case, expected, results)
        if "shares" not in case.arguments:  # only with shares can an answer be meant in two ways
            return outcome
        for convention in range(1, len(self.conventions)):
            if not outcome.grade.falls_short_of(settings.require):
                break
            if other := self.expected(case, settings, convention):
                outcome = min(outcome, _graded(case, other, results), key=lambda o: o.badness)
        return outcome

    def place(self, case: Case, entry: int) -> str:
        answer, path = self.true_answer(case.arguments), ""
        while isinstance(answer, list | tuple):
            index = 0
            while entry >= (size := len(flattened(answer[index]))):
                index, entry = index + 1, entry - size
            answer, path = answer[index], f"{path}[{index}]"
        return path

    def true_answer(self, arguments: Arguments, convention: int = 0) -> Any:
        """The truth for arguments in any terms."""
        plain = in_alpha(arguments)
        answer = self.truth(*plain.values())
        if plain is arguments or not self.conventions:
            return answer
        return self.conventions[convention](answer, arguments)

    def _standard(self, arguments: Arguments, settings: Settings, rounded: list[float]) -> Standard:
        lists = [value for value in arguments.values() if type(value) is list]
        terms = max(map(len, lists + [v[0] for v in lists if type(v[0]) is list]), default=0)
        norm = max(map(abs, rounded)) if settings.norm and self.family == "gradient" else 0
        return standard(settings.domain.dtype, self.quantity, settings.tolerance, terms, norm)

    def _estimates(
        self, arguments: Arguments, convention: int, rounded: list[float]
    ) -> list[Estimate]:
        if self.estimate is None:
            return []
        if terms_of(arguments) == "alpha":
            return self.estimate(rounded, *arguments.values())
        if self.conventions:
            is_gradient = self.family == "gradient" and "x" in arguments and not convention
            return other_terms.gradient(arguments) if is_gradient else []
        plain = in_alpha(arguments, exact=False)
        return other_terms.widened(self.estimate(rounded, *plain.values()), arguments)


def results_in(reply: Any, count: int, dtype: BinaryFormat) -> list[float] | NoAnswer:
    if isinstance(reply, NoAnswer):
        return reply
    try:
        # A result printed with just enough digits for a narrow format stands for the nearest one.
        return list(in_format(numbers(reply, count), dtype))
    except NoAnswer as refusal:
        return refusal


def _graded(case: Case, answer: Answer, results: list[float]) -> Outcome:
    expected, grade = answer.worst(results)
    result = results[expected.entry]
    relative_error, ulps = expected.errors(result)
    return Outcome(
        case,
        grade,
        "" if grade is Grade.ROUNDED else _problem(expected, result),
        entry=expected.entry if len(results) > 1 else None,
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
    return "inaccurate" if expected.standard.possible.hold(result) else "impossible"
