"""Likely causes. A failure gets one only where the evidence supports it, and else none."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from dmref.errors import DmrefError
from dmref.oracle.cases.case import BATCH, Case
from dmref.oracle.diagnosis import editing, hypotheses
from dmref.oracle.diagnosis.hypotheses import WrongAnswer
from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.grading.batches import Batch
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.targets.arrays import ALPHAS

# A hypothesis that needs another true value is costly. It is tried only on small cases, and only
# until it has missed so many times more than it has fitted.
MOST_NUMBERS = 100
MOST_MISSES = 12  # for each operation and regime
FAR_SMALLER = 1_000  # a rounding error changes less than this between neighbouring inputs


class Causes:
    """It finds likely causes. It has all the outcomes, since the passes are evidence too."""

    def __init__(self, judge: Judge, outcomes: list[Outcome]) -> None:
        self.judge, self.outcomes, self.dtype = judge, outcomes, judge.settings.domain.dtype
        self._misses: Counter[tuple[str, str, str]] = Counter()
        self._few_bits: dict[str, bool] = {}
        self._overflows: dict[str, list[bool]] = {}

    def explained(self, failure: Outcome) -> Outcome:
        """The failure with the first cause that fits, if one does."""
        with suppress(ArithmeticError, ValueError, DmrefError):
            if wrong := self._wrong_answer(failure):
                return replace(failure, cause=next(filter(None, self._causes(wrong)), ""))
        return failure

    def with_tested_cause(self, smallest: Outcome) -> Outcome:
        """A shrunk failure, with any cause that asking the target about similar cases shows."""
        case = smallest.case
        if case.is_batch and editing.length_along(case, "batch") > 1:
            rows = range(editing.length_along(case, "batch"))
            alone = (editing.taken(case, "batch", [row]) for row in rows)
            if all(self._passes(editing.edited(case, row, self.dtype)) for row in alone):
                return replace(smallest, cause="each row is right in a batch of its own")
        if self.judge.target.greeting.arrays == "numpy" and not smallest.cause:
            alphas = {p: a for p, a in editing.numbers_of(case).items() if p[0] in ALPHAS}
            if alphas and all(float(alpha).is_integer() for alpha in alphas.values()):
                fractional = {place: alpha + 0.5 for place, alpha in alphas.items()}
                other = self.judge.outcome(editing.with_numbers(case, fractional, self.dtype))
                if other and FAR_SMALLER * other.badness[1] < smallest.badness[1]:
                    return replace(smallest, cause="integer arithmetic on whole alphas")
        return smallest

    def _passes(self, case: Case) -> bool:
        outcome = self.judge.outcome(case)
        return outcome is not None and not self.judge.fails(outcome)

    def _causes(self, wrong: WrongAnswer) -> Iterator[str]:
        if not math.isfinite(wrong.truth):
            yield "counts that cannot occur are not caught"
        elif not math.isfinite(wrong.got):
            yield hypotheses.out_of_range(wrong)
            yield hypotheses.OVERFLOW if self._gamma_overflows(wrong.case) else ""
        elif wrong.operation.family == "quantile":  # a small whole number fits others by chance
            yield hypotheses.complement(wrong) or hypotheses.cancellation(wrong)
        else:
            yield self._try_costly(hypotheses.another_formula, wrong)
            yield hypotheses.complement(wrong) or hypotheses.one_minus_share(wrong)
            yield hypotheses.cancellation(wrong)
            yield (
                hypotheses.few_bits(wrong)
                if self._mostly_has_few_bits(wrong.case.operation)
                else ""
            )
            yield self._try_costly(hypotheses.rounded_parameters, wrong)

    def _try_costly(self, hypothesis: Callable[[WrongAnswer], str], wrong: WrongAnswer) -> str:
        key = wrong.case.operation, wrong.case.regime, hypothesis.__name__
        cause = ""
        if self._misses[key] < MOST_MISSES and editing.size_of(wrong.case) <= MOST_NUMBERS:
            with suppress(ArithmeticError, ValueError, DmrefError):
                cause = hypothesis(wrong)
            self._misses[key] += -1 if cause else 1
        return cause

    def _outcomes_of(self, operation: str) -> Iterator[Outcome]:
        names = operation, operation + BATCH
        return (outcome for outcome in self.outcomes if outcome.case.operation in names)

    def _mostly_has_few_bits(self, operation: str) -> bool:
        """Whether most wrong answers have few bits. Cancellation leaves few in only some."""
        if operation not in self._few_bits:
            inexact = (each.got for each in self._outcomes_of(operation) if each.problem)
            short = [hypotheses.has_few_bits(got) for got in inexact if got]
            self._few_bits[operation] = 2 * sum(short) > len(short)
        return self._few_bits[operation]

    def _gamma_overflows(self, case: Case) -> bool:
        """Whether n! or Gamma(n + A) overflows, and failures start about where it first does."""
        if case.operation not in self._overflows:
            verdicts: tuple[list[bool], list[bool]] = [], []
            for outcome in self._outcomes_of(case.operation):
                for just_past, size in zip(verdicts, self._log_gammas(outcome.case), strict=True):
                    if 1 < size < 2:
                        just_past.append(self.judge.fails(outcome))
            self._overflows[case.operation] = [sum(each) > 0.8 * len(each) for each in verdicts]
        pairs = zip(self._overflows[case.operation], self._log_gammas(case), strict=True)
        return any(mostly_fails and size > 1 for mostly_fails, size in pairs)

    def _log_gammas(self, case: Case) -> list[float]:
        """log n! and log Gamma(n + A), in units of the log of the format's largest number."""
        ends = case.n + 1, min(case.n + sum(case.alphas), 1e300)
        return [math.lgamma(end) / math.log(self.dtype.largest) for end in ends]

    def _wrong_answer(self, failure: Outcome) -> WrongAnswer | None:
        """The wrong number of a value operation, within its own row if that is of a batch."""
        got, truth = failure.got, failure.truth
        if got is None or truth is None:
            return None
        operation = self.judge.operations[failure.case.operation]
        if isinstance(operation, Batch):
            failure = operation.row_of(failure)
            operation = operation.single
        if not isinstance(operation, ValueOperation):
            return None
        entry = failure.entry or 0
        return WrongAnswer(operation, failure.case, entry, got, float(truth), self.dtype)


def is_circumstantial(cause: str) -> bool:
    """Whether a cause rests only on the size of the numbers, which another fault may share."""
    return cause == hypotheses.OVERFLOW or cause.startswith(hypotheses.CANCELLATION)
