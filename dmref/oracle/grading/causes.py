"""Likely causes. Each is a hypothesis that predicts the wrong answer, or the size of its error.

These are guesses for a person to follow up, so plain floats serve. No grade depends on them.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from dmref.arithmetic import FLOAT64, FORMATS, BinaryFormat, multinomial_coefficient
from dmref.errors import DmrefError
from dmref.oracle.cases.arguments import flattened, in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.grading.values import ValueOperation

FLOAT32 = FORMATS["float32"]
ROUNDINGS = 8  # how many roundings of its largest term a formula is taken to suffer
ENORMOUS = 10**400  # at so many times alpha, the distribution is the multinomial to every digit

MULTINOMIAL = "a multinomial where a Dirichlet-multinomial was due"


class WrongAnswer(NamedTuple):
    operation: ValueOperation
    case: Case
    entry: int
    got: float
    truth: float
    dtype: BinaryFormat

    @property
    def u(self) -> float:
        return float(self.dtype.unit_roundoff)

    @property
    def gap(self) -> float:
        return abs(self.got - self.truth)

    def truth_with(self, **changes: Any) -> float:
        answer = self.operation.truth(**{**self.case.arguments, **changes})
        return float(flattened(answer)[self.entry])


def likely_cause(operation: ValueOperation, outcome: Outcome, dtype: BinaryFormat) -> str:
    """The first hypothesis that fits, or "" if none does."""
    assert outcome.got is not None and outcome.truth is not None
    wrong = WrongAnswer(
        operation, outcome.case, outcome.entry or 0, outcome.got, float(outcome.truth), dtype
    )
    if not math.isfinite(wrong.truth):
        return "counts that cannot occur are not caught"
    # A wrong quantile is a small whole number, which would fit the other hypotheses by chance.
    quantile = operation.family == "quantile"
    for hypothesis in (_complement, _cancellation) if quantile else _HYPOTHESES:
        with suppress(ArithmeticError, DmrefError):
            if cause := hypothesis(wrong):
                return cause
    return ""


def _out_of_range(wrong: WrongAnswer) -> str:
    if math.isfinite(wrong.got):
        return ""
    underflows = wrong.truth < math.log(wrong.dtype.smallest_subnormal)
    if wrong.operation.is_log and wrong.got < 0 and underflows:
        return "a probability underflowed before its log was taken"
    return "overflow, 0/0 or infinity minus infinity along the way"


def _another_formula(wrong: WrongAnswer) -> str:
    """The answer is the right one to another question."""
    if not wrong.got or (wrong.got.is_integer() and wrong.gap <= _log_gamma_noise(wrong, wrong.u)):
        return ""  # cancellation leaves whole numbers, which match other answers by chance
    for cause, value in _other_answers(wrong):
        if abs(wrong.got - value) <= min(wrong.gap, abs(value)) * max(1e-6, 16 * wrong.u):
            return cause
    return ""


def _other_answers(wrong: WrongAnswer) -> Iterator[tuple[str, float]]:
    operation, given = wrong.operation, wrong.case.arguments
    if operation.is_log or operation.name == "pmf":
        x = given.get("x") or [given["k"], given["n"] - given["k"]]
        log = float(multinomial_coefficient(x).log())
        value = wrong.truth - log if operation.is_log else wrong.truth * math.exp(-log)
        yield "the multinomial coefficient is missing", value
    if "weights" in given:
        equal = [f"1/{len(given['weights'])}"] * len(given["weights"])
        yield "the weights are ignored", wrong.truth_with(weights=equal)
    if operation.family == "tail":
        shifted = wrong.truth_with(k=given["k"] - 1)
        yield "k is on the wrong side: cdf counts it, sf does not", shifted
    if "a" in given:
        yield "a and b are swapped", wrong.truth_with(a=given["b"], b=given["a"])
    if "alpha" in given and operation.family in ("pmf", "moment"):
        limit = [ENORMOUS * Fraction(alpha) for alpha in given["alpha"]]
        yield MULTINOMIAL, wrong.truth_with(alpha=limit)


def _complement(wrong: WrongAnswer) -> str:
    """1 - p is a whole multiple of u, however small it is."""
    if 1 - wrong.case.arguments.get("q", 0) < min(1e-9, wrong.u * _largest_terms(wrong)):
        return "a tail computed as 1 - cdf"
    on_grid = wrong.operation.family == "tail" and (wrong.got / wrong.u).is_integer()
    if not on_grid or wrong.truth > 1e-3 or wrong.gap > min(1e-3, wrong.u * _largest_terms(wrong)):
        return ""
    other = "cdf" if wrong.case.operation == "betabinom_sf" else "sf"
    return f"a tail computed as 1 - {other}"


def _one_minus_share(wrong: WrongAnswer) -> str:
    if wrong.operation.family != "moment" or wrong.operation.name == "mean":
        return ""
    n, total = wrong.case.n, sum(wrong.case.alphas)
    noise = ROUNDINGS * wrong.u * n * ((n + total) / (1 + total))
    fits = max(wrong.case.alphas) > 0.9 * total and wrong.gap <= noise
    return "cancellation in 1 - p, where one alpha dominates" if fits else ""


def _cancellation(wrong: WrongAnswer) -> str:
    if wrong.gap > _log_gamma_noise(wrong, wrong.u):
        return ""
    if wrong.operation.family == "gradient":
        return "cancellation in digamma"
    n, total = wrong.case.n, sum(wrong.case.alphas)
    if max(n, total) < 1_000:
        return "cancellation in log-gamma"
    return f"cancellation in log-gamma at large {'n' if n > total else 'alpha'}"


def _single_precision(wrong: WrongAnswer) -> str:
    """The answer has few bits, or is the right one for parameters rounded to float32."""
    u = float(FLOAT32.unit_roundoff)
    noise = max(_log_gamma_noise(wrong, u), ROUNDINGS * u * abs(wrong.truth))
    if wrong.dtype != FLOAT64 or wrong.gap > noise or not wrong.got:
        return ""
    few_bits = (math.frexp(wrong.got)[0] * 2**32).is_integer()
    narrowed = {name: in_format(value, FLOAT32) for name, value in wrong.case.arguments.items()}
    explained = few_bits or abs(wrong.got - wrong.truth_with(**narrowed)) < wrong.gap / 100
    return "float32 inside" if explained else ""


def _largest_terms(wrong: WrongAnswer) -> float:
    """About ROUNDINGS times the size of the log-gamma terms in the usual formula."""
    case = wrong.case
    ends = [case.n + 1.0, case.n + sum(case.alphas), *filter(None, case.alphas)]
    return ROUNDINGS * sum(abs(math.lgamma(z)) for z in ends)


def _log_gamma_noise(wrong: WrongAnswer, u: float) -> float:
    """How far rounding those terms can move the answer."""
    operation = wrong.operation
    if operation.family == "moment":
        return 0.0
    if operation.family == "gradient":
        ends = [wrong.case.n + sum(wrong.case.alphas), *filter(None, wrong.case.alphas)]
        return ROUNDINGS * u * max(1 / z + abs(math.log(z)) for z in ends)
    noise = u * _largest_terms(wrong)
    if operation.is_log:
        return noise
    if operation.family == "quantile":
        return math.inf if noise > 1e-3 else 0.0
    if noise > 1:
        return math.inf
    return math.expm1(noise) * (1 if operation.family == "tail" else wrong.truth)


_HYPOTHESES: tuple[Callable[[WrongAnswer], str], ...] = (
    _out_of_range,
    _another_formula,
    _complement,
    _one_minus_share,
    _cancellation,
    _single_precision,
)
