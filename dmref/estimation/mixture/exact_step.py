"""`em_step`: one step of the textbook's EM, exact or correctly rounded."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import compress
from operator import mul
from typing import Any

from dmref import textbook
from dmref.arithmetic import Number, Real, bits_for, decimal_context, natural, total
from dmref.arithmetic.expressions.symbolic import OverBudget
from dmref.counts import Counts, as_counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError, TooLargeError
from dmref.estimation.mixture.em.arithmetic import DecimalArithmetic
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import Method, checked_method, checked_mixture
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.evaluation import Evaluation
from dmref.estimation.mixture.rounding_error import (
    PowerProduct,
    Powers,
    decided,
    digits_for,
    relative_error,
)
from dmref.estimation.prior import GammaPrior

MAX_WORK = 10**13  # parameters times the square of their bits: some seconds of reducing fractions
MAX_DIGITS, GUARD_BITS = 1_000, 32
LEAST_EXPONENT = -100_000  # a smaller parameter takes too long to write as a fraction


def em_step(
    mixture: DirichletMixture,
    rows: Any,
    method: str = "ml",
    *,
    frequencies: Iterable[int] | None = None,
    prior: GammaPrior | None = None,
    strength: Number | None = None,
    digits: int | None = None,
) -> DirichletMixture:
    """The mixture after one E-step and one M-step. Nothing is set to 0 for being small.

    The step is exact, which suits only small tables. With `digits`, each alpha is the exact
    one, correctly rounded. So is each weight, if the weights then sum to 1. Otherwise they have the
    few more digits that it takes to sum to 1, and still round as the exact ones do.

    >>> mixture = DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]])
    >>> em_step(mixture, [[2, 0], [0, 2]])
    DirichletMixture(weights=[0.5, 0.5], alphas=(['10/3', '10/21'], ['10/21', '10/3']))
    >>> float(em_step(mixture, [[2, 0], [0, 2]], digits=5).alphas[0][0])
    3.3333
    """
    counts = as_counts(rows, frequencies, checked_mixture(mixture).categories)
    if checked_method(method, prior, strength).setting == "strength" and strength is None:
        strength = counts.categories
    step = _Step(Evaluation(mixture, counts), checked_method(method, prior, strength))
    if not any(counts.frequencies):
        raise InvalidValueError("every row has a frequency of 0")
    if digits is None:
        return step.exact
    digits = natural(digits, "digits")
    if not 1 <= digits <= MAX_DIGITS:
        raise InvalidValueError(f"digits must be from 1 to {MAX_DIGITS:,}")
    return step.rounded(digits)


@dataclass(frozen=True)
class _Step:
    evaluation: Evaluation
    method: Method
    _models: dict[int, Model] = field(default_factory=dict)  # by digits

    @cached_property
    def exact(self) -> DirichletMixture:
        mixture, counts = self.evaluation.mixture, self.evaluation.counts
        _check_size(mixture, counts)
        self._check_possible(map(mixture.pmf, counts.rows))
        rows = list(compress(counts.rows, counts.frequencies))
        dense = list(compress(counts.dense(), counts.frequencies))
        frequencies = list(filter(None, counts.frequencies))
        m_step, weights, alphas = self.method.textbook_m_step(counts), [], []
        responsibilities = textbook.e_step(dense, mixture.weights, mixture.alphas)
        for alpha, r in zip(mixture.alphas, responsibilities, strict=True):
            masses = list(map(mul, frequencies, r))  # a row counts as often as it was seen
            weights.append(sum(masses) / sum(frequencies))
            alphas.append(m_step(dense, masses, alpha) if self._is_updated(rows, masses) else alpha)
        return DirichletMixture(weights, alphas)

    def rounded(self, digits: int) -> DirichletMixture:
        precision = digits_for(bits_for(digits) + GUARD_BITS, self.roundings)
        self._check_possible(map(any, self.evaluation.joint(precision)))
        error = relative_error(precision, self.roundings)

        def rounded(m: int, k: int, value: Decimal) -> Fraction:
            if (known := decided(value, error, digits)) is None:
                known = _Parameter(self, m, k).real().to_decimal(digits)
            return _fraction(known)

        alphas = [
            [rounded(m, k, a) for k, a in enumerate(alpha)]
            for m, alpha in enumerate(self.in_decimals(precision).alphas)
        ]
        weights = [_Parameter(self, m, None).real() for m in range(len(alphas))]
        return DirichletMixture(_summing_to_one(weights, digits), alphas)

    @property
    def roundings(self) -> int:
        """An M-step has at most four sums over the rows, and two of those over the categories."""
        return 4 * self.evaluation.roundings

    def in_decimals(self, digits: int) -> Model:
        if digits not in self._models:
            data, masses = self.evaluation.data, self.evaluation.masses(digits)
            em = EM(data, self.method, DecimalArithmetic(digits))
            alphas = self.evaluation.model(digits).alphas
            with em.arithmetic.context():
                for m, own in enumerate(masses):
                    if self._is_updated(data.rows, own):
                        alphas[m] = em.next_alpha(alphas[m], own, newton=False, thresholds=False)
                self._models[digits] = Model([sum(own) / data.size for own in masses], alphas)
        return self._models[digits]

    def _is_updated(self, rows: Iterable[Any], masses: Iterable[Any]) -> bool:
        """Whether a component's alphas change: it has a prior, or is responsible for some draw."""
        return bool(self.method.prior) or any(compress(rows, masses))

    def _check_possible(self, probabilities: Iterable[object]) -> None:
        for i, probability in enumerate(probabilities):
            if self.evaluation.counts.frequencies[i] and not probability:
                raise InvalidValueError(f"row {i} has probability 0 under every component")


@dataclass(frozen=True)
class _Parameter(PowerProduct):
    """An alpha after the step, or with no category, the weight."""

    step: _Step
    component: int
    category: int | None

    @property
    def roundings(self) -> int:
        return self.step.roundings

    def powers(self, digits: int) -> Powers:
        weights, alphas = self.step.in_decimals(digits)
        m, k = self.component, self.category
        return [(weights[m] if k is None else alphas[m][k], 1)]

    def definition(self) -> Real:
        mixture, counts = self.step.evaluation.mixture, self.step.evaluation.counts
        m, k = self.component, self.category
        if k is None:
            rows = zip(counts.rows, counts.frequencies, strict=True)
            size = total(f * mixture.responsibilities(x)[m] for x, f in rows if f)
            return size / sum(counts.frequencies)
        try:
            return Real(self.step.exact.alphas[m][k])
        except TooLargeError:
            raise OverBudget from None


def _summing_to_one(weights: list[Real], digits: int) -> list[Fraction]:
    """The shortest decimals found that sum to 1, and round to so many digits as the weights do."""
    wanted = [weight.to_decimal(digits) for weight in weights]
    heaviest, context = wanted.index(max(wanted)), decimal_context(digits)
    for more in (0, *(2**power for power in range(13))):
        values = [weight.to_decimal(digits + more) for weight in weights]
        fractions = list(map(_fraction, values))
        fractions[heaviest] += 1 - sum(fractions)
        if [context.divide(*value.as_integer_ratio()) for value in fractions] == wanted:
            return fractions
    return [weight.to_fraction() for weight in weights]  # one is exactly a tie


def _fraction(value: Decimal) -> Fraction:
    if value and value.adjusted() < LEAST_EXPONENT:
        raise TooLargeError(
            f"the step gives a parameter near 1e{value.adjusted()}, and a mixture holds none under "
            f"1e{LEAST_EXPONENT}; start from a mixture that is nearer to the data"
        )
    return Fraction(value)


def _check_size(mixture: DirichletMixture, counts: Counts) -> None:
    """Each draw of each row, under each component, adds a factor to the new denominators."""
    longest = max(counts.totals)
    factors = ((a.total + longest) * max(v.denominator for v in a) for a in mixture.alphas)
    bits = sum(counts.totals) * sum(int(factor).bit_length() for factor in factors)
    if len(mixture.weights) * mixture.categories * bits**2 > MAX_WORK:
        raise TooLargeError(
            f"an exact step would give parameters of about {bits:,} bits each, which is past the "
            "limit of 10^13 on parameters times bits squared; em_step(..., digits=30) gives the "
            "same step, correctly rounded"
        )
