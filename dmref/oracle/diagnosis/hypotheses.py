"""Hypotheses about a wrong answer. Each must predict the answer, or the size of its error.

Each function returns its cause in words if the hypothesis fits, and otherwise "".
They are guesses for a person to follow up, so plain floats serve. No grade depends on them.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from dmref.arithmetic import FLOAT64, FORMATS, BinaryFormat
from dmref.oracle.cases.arguments import count_vectors, flattened, in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.grading.grades import Quantity
from dmref.oracle.grading.outcomes import MULTINOMIAL
from dmref.oracle.grading.values import ValueOperation

FLOAT32 = FORMATS["float32"]
ROUNDINGS = 8  # how many roundings of its largest term a formula is taken to suffer
MIN_ERROR_SHARE = 1e-5  # rounding errors hardly ever add up to less than this share of their bound
ENORMOUS = 10**400  # at so many times alpha, the distribution is the multinomial to every digit

OVERFLOW = "overflow, 0/0 or infinity minus infinity along the way"
CANCELLATION = "cancellation in"
FLOAT32_INSIDE = "float32 inside"


@dataclass(frozen=True)
class WrongAnswer:
    operation: ValueOperation
    case: Case  # never a batch
    entry: int
    got: float
    truth: float
    dtype: BinaryFormat

    @property
    def u(self) -> float:
        """The unit roundoff."""
        return math.ldexp(1, -self.dtype.precision)

    @property
    def gap(self) -> float:
        return abs(self.got - self.truth)

    @cached_property
    def alphas(self) -> list[float]:
        return [alpha for alpha in self.case.alphas if alpha]

    @cached_property
    def largest_terms(self) -> float:
        """About ROUNDINGS times the size of the log-gamma terms in the usual formula."""
        n, given = self.case.n, self.case.arguments
        rows = len(given["rows"]) if "rows" in given else 1
        ends = [n + 1.0, n + sum(self.alphas), *self.alphas]
        return ROUNDINGS * rows * sum(abs(math.lgamma(min(z, 1e300))) for z in ends)

    def truth_with(self, **changes: Any) -> float:
        answer = self.operation.true_answer(self.case.arguments | changes)
        return float(flattened(answer)[self.entry])

    def is_noise_of(self, bound: float) -> bool:
        """Whether the error is within this bound on rounding, and shows a sign of it."""
        is_about_as_large = self.gap >= MIN_ERROR_SHARE * bound
        has_no_digits = self.gap >= abs(self.truth) / 100
        numerator, denominator = self.got.as_integer_ratio()
        last_bit = (numerator & -numerator) / denominator  # the value of the lowest bit that is 1
        is_coarse = last_bit >= MIN_ERROR_SHARE * bound
        return self.gap <= bound and (is_about_as_large or has_no_digits or is_coarse)


def out_of_range(wrong: WrongAnswer) -> str:
    """The answer is not finite, because of underflow or overflow."""
    if wrong.operation.is_log and wrong.got == -math.inf:
        if wrong.truth < math.log(wrong.dtype.smallest_subnormal):
            return "a probability underflowed before its log was taken"
        is_lost_beside_1 = math.exp(wrong.truth) < wrong.u * wrong.largest_terms < 1e-3
        if wrong.operation.family == "tail" and is_lost_beside_1:
            return _complement_cause(wrong)
    root = math.sqrt(wrong.dtype.largest)
    is_extreme = max(wrong.alphas) * len(wrong.alphas) > root / 1e3 or min(wrong.alphas) < 1 / root
    return OVERFLOW if is_extreme or _rounding_bound(wrong, wrong.u) == math.inf else ""


def complement(wrong: WrongAnswer) -> str:
    """A tail was computed as 1 - p, which is a whole multiple of u however small it is."""
    noise = wrong.u * wrong.largest_terms
    if 1 - wrong.case.arguments.get("q", 0) < min(1e-9, noise):
        return "a tail computed as 1 - cdf"
    if wrong.operation.family != "tail" or (wrong.operation.is_log and wrong.got > 0):
        return ""
    got, truth, slack = wrong.got, wrong.truth, 0.0
    if wrong.operation.is_log:
        got, truth, slack = math.exp(got), math.exp(truth), 1e-3
    units = got / wrong.u
    on_grid = abs(units - round(units)) <= slack and (round(units) != 0 or not slack)
    fits = on_grid and truth <= 1e-3 and abs(got - truth) <= min(1e-3, noise)
    # Where rounding leaves no digit of any term, an answer of 0 shows nothing.
    return _complement_cause(wrong) if fits and noise < 1 else ""


def _complement_cause(wrong: WrongAnswer) -> str:
    return f"a tail computed as 1 - {'cdf' if wrong.operation.name.endswith('sf') else 'sf'}"


def one_minus_share(wrong: WrongAnswer) -> str:
    """A variance lost its digits in 1 - p, for a share p near 1."""
    if wrong.operation.family != "moment" or wrong.operation.name == "mean":
        return ""
    n, total = wrong.case.n, sum(wrong.alphas)
    noise = ROUNDINGS * wrong.u * n * ((n + total) / (1 + total))
    fits = max(wrong.alphas) > 0.9 * total and wrong.is_noise_of(noise)
    return f"{CANCELLATION} 1 - p, where one alpha dominates" if fits else ""


def cancellation(wrong: WrongAnswer) -> str:
    """The error is that of rounding the large terms of the usual formula."""
    if not wrong.is_noise_of(_rounding_bound(wrong, wrong.u)):
        return ""
    if wrong.operation.family == "gradient":
        return f"{CANCELLATION} {'trigamma' if wrong.operation.name == 'hessian' else 'digamma'}"
    n, total = wrong.case.n, sum(wrong.alphas)
    if max(n, total) < 1_000:
        return f"{CANCELLATION} log-gamma"
    return f"{CANCELLATION} log-gamma at large {'n' if n > total else 'alpha'}"


def has_few_bits(number: float) -> bool:
    """Whether it has about the short significand of a float32."""
    return number != 0 and (math.frexp(number)[0] * 2**32).is_integer()


def few_bits(wrong: WrongAnswer) -> str:
    """The answer has the short significand of a float32, and an error to match."""
    return FLOAT32_INSIDE if has_few_bits(wrong.got) and _is_float32_noise(wrong) else ""


def rounded_parameters(wrong: WrongAnswer) -> str:
    """The answer is the right one for parameters rounded to float32."""
    if not _is_float32_noise(wrong):
        return ""
    narrowed = {name: in_format(value, FLOAT32) for name, value in wrong.case.arguments.items()}
    fits = abs(wrong.got - wrong.truth_with(**narrowed)) < wrong.gap / 100
    return FLOAT32_INSIDE if fits and wrong.got else ""


def _is_float32_noise(wrong: WrongAnswer) -> bool:
    u = float(FLOAT32.unit_roundoff)
    noise = max(_rounding_bound(wrong, u), ROUNDINGS * u * abs(wrong.truth))
    return wrong.dtype == FLOAT64 and wrong.is_noise_of(noise) and noise < abs(wrong.truth)


def another_formula(wrong: WrongAnswer) -> str:
    """The answer is the right one to another question."""
    if not wrong.got or (wrong.got.is_integer() and wrong.gap <= _rounding_bound(wrong, wrong.u)):
        return ""  # cancellation leaves whole numbers, which match other answers by chance
    for cause, value in _other_answers(wrong):
        if abs(wrong.got - value) <= min(wrong.gap, abs(value)) * max(1e-6, 16 * wrong.u):
            return cause
    return ""


def _other_answers(wrong: WrongAnswer) -> Iterator[tuple[str, float]]:
    operation, given = wrong.operation, wrong.case.arguments
    if operation.family == "pmf" or "rows" in given:
        log = sum(map(_log_coefficient, count_vectors(given)))
        value = wrong.truth - log if operation.is_log else wrong.truth * math.exp(-log)
        yield "the multinomial coefficient is missing", value
    if "weights" in given:
        equal = [Fraction(1, len(given["weights"]))] * len(given["weights"])
        yield "the weights are ignored", wrong.truth_with(weights=equal)
    if operation.family == "tail":
        shifted = wrong.truth_with(k=given["k"] - 1)
        yield "k is on the wrong side: cdf counts it, sf does not", shifted
    if "a" in given:
        yield "a and b are swapped", wrong.truth_with(a=given["b"], b=given["a"])
    if "alpha" in given and operation.family in ("pmf", "moment"):
        limit = [ENORMOUS * Fraction(alpha) for alpha in given["alpha"]]
        yield MULTINOMIAL, wrong.truth_with(alpha=limit)


def _log_coefficient(x: list[int]) -> float:
    return math.lgamma(sum(x) + 1) - sum(math.lgamma(count + 1) for count in x)


def _rounding_bound(wrong: WrongAnswer, u: float) -> float:
    """How far rounding the terms of the usual formula can move the answer."""
    operation = wrong.operation
    if operation.family == "gradient":
        ends = [wrong.case.n + sum(wrong.alphas), *wrong.alphas]
        if operation.name == "hessian":
            return ROUNDINGS * u * max((1 + 1 / z) / z for z in ends)
        return ROUNDINGS * u * max(1 / z + abs(math.log(z)) for z in ends)
    noise = u * wrong.largest_terms
    if operation.quantity in (Quantity.LOG_PROBABILITY, Quantity.LOG_DENSITY):
        return noise
    if operation.quantity is Quantity.QUANTILE:
        return math.inf if noise > 1e-3 else 0.0
    if operation.quantity is Quantity.PROBABILITY:
        return math.inf if noise > 1 else math.expm1(noise) * wrong.truth
    return 0.0
