"""A mixture on a data set, as `Real`s: the fast kernel in Decimals, with a bound on its error.

Every quantity here is made of sums, products and quotients of positive numbers, so nothing
cancels: after n roundings of relative size u it is off by under 2 n u of itself (for n u <= 1/4).
A factor A + j has had at most K + 2 roundings, and its multiplication is one more. A row has 2 N
factors, so its probability has had under R = 2 (N + 4) (K + M + 4). A responsibility has had
2 R + 1, and sums of responsibilities times terms of H(a, n), over D rows, under 4 R + D.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

from dmref.arithmetic import Interval, Real, decimal_context, enclosed, product
from dmref.arithmetic import multinomial_coefficient as coefficient
from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.arithmetic import DecimalArithmetic, Values
from dmref.estimation.mixture.em.data import Data, Row
from dmref.estimation.mixture.em.kernel import ExpectedCounts, Model

MAX_EXACT_CELLS = 10_000  # past this, cells times components, no exact value is looked for
WORD_DIGITS = 19  # Decimal works in words of so many digits


class Rounded:
    """The quantities at one precision. Call its methods inside `arithmetic.context()`."""

    def __init__(self, mixture: DirichletMixture, data: Data, digits: int) -> None:
        self.data, self.arithmetic = data, DecimalArithmetic(digits)
        self.model = Model.of(mixture, self.arithmetic)
        with self.arithmetic.context():
            self.totals = [sum(alpha) for alpha in self.model.alphas]
            self.joint = list(zip(*kernel.joint(data, self.model, self.arithmetic), strict=True))
            self.evidence: Values = [sum(row) for row in self.joint]

    def probability(self, i: int) -> Any:
        """The probability of row i as a sequence."""
        return self.evidence[i]

    def responsibility(self, i: int, m: int) -> Any:
        return self.joint[i][m] / self.evidence[i]

    def predictive(self, i: int, k: int) -> Any:
        """P(next is k | row i) = sum_m r_im (alpha_mk + x_k) / (A_m + N)."""
        x, n = self.data.rows[i].get(k, 0), self.data.totals[i]
        parts = zip(self.joint[i], self.model.alphas, self.totals, strict=True)
        return sum(p * (alpha[k] + x) / (a + n) for p, alpha, a in parts if p) / self.evidence[i]

    def expected_count(self, m: int, of_totals: bool, field: int, k: int) -> Any:
        return self._expected_counts[m][of_totals][field][k]

    @cached_property
    def _expected_counts(self) -> list[list[ExpectedCounts]]:
        data, result = self.data, []
        for m, alpha in enumerate(self.model.alphas):
            masses = [f and f * self.responsibility(i, m) for i, f in enumerate(data.frequencies)]
            sides = (data.numerators, alpha), (data.denominators, [sum(alpha)])
            result.append([kernel.expected_counts(f, a, masses, self.arithmetic) for f, a in sides])
        return result


# A method of `Rounded`, and the arguments to call it with and the power to raise each result to.
Quantity = Callable[..., Any]
Terms = tuple[tuple[tuple[int, ...], int], ...]


@dataclass(frozen=True)
class Evaluation:
    mixture: DirichletMixture
    counts: Counts

    @cached_property
    def data(self) -> Data:
        return Data(self.counts.rows, self.counts.frequencies, self.counts.categories)

    @cached_property
    def likelihood(self) -> Real:
        """The probability of the rows' draws in one given order, so without the coefficients."""
        terms = tuple(((i,), f) for i, f in enumerate(self.counts.frequencies) if f)
        return self.real(Rounded.probability, terms)

    @cached_property
    def loglik(self) -> Real:
        rows = zip(self.counts.rows, self.counts.frequencies, strict=True)
        return (self.likelihood * product(coefficient(x.values()) ** f for x, f in rows if f)).log()

    def real(self, quantity: Quantity, terms: Terms) -> Real:
        """The product of quantity(*arguments)^power over the terms."""
        if not all(self.value(quantity, *arguments) for arguments, _ in terms):
            return Real(0)  # only a true 0 rounds to 0
        small = self.data.cells * len(self.mixture.weights) <= MAX_EXACT_CELLS
        exact = small and quantity is not Rounded.expected_count
        plain = partial(_definition, self, quantity, terms) if exact else None
        return enclosed(_Source(self, quantity, terms), positive=True, definition=plain)

    def value(self, quantity: Quantity, *arguments: int) -> Any:
        """An approximation, good to 20 digits or more."""
        rounded = self.rounded(80)
        with rounded.arithmetic.context():
            return quantity(rounded, *arguments)

    def rounded(self, bits: int) -> Rounded:
        digits = (bits + self.roundings.bit_length()) * 31 // 100 + 2
        if not self._cache or self._cache[0].arithmetic.digits < digits:
            digits += -digits % WORD_DIGITS
            self._cache[:] = [Rounded(self.mixture, self.data, digits)]
        return self._cache[0]

    @cached_property
    def roundings(self) -> int:
        """4 R + D: more than any quantity has had."""
        data = self.data
        per_factor = data.categories + len(self.mixture.weights) + 4
        return 8 * (data.longest + 4) * per_factor + len(data.rows)

    @cached_property
    def _cache(self) -> list[Rounded]:
        return []

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluation, (self.mixture, self.counts)


@dataclass(frozen=True)
class _Source:
    evaluation: Evaluation
    quantity: Quantity
    terms: Terms

    def __call__(self, bits: int) -> Interval:
        rounded = self.evaluation.rounded(bits)
        digits, result = rounded.arithmetic.digits, Interval(1, 1, 0)
        with rounded.arithmetic.context():
            values = [self.quantity(rounded, *arguments) for arguments, _ in self.terms]
        for value, (_, power) in zip(values, self.terms, strict=True):
            factor = _around(value, digits, self.evaluation.roundings).power(power, 4 * digits)
            result = result.times(factor, 4 * digits)
        return result


def _around(value: Decimal, digits: int, roundings: int) -> Interval:
    """value (1 +- 2 n u), where u = 10^(1 - digits) is at most ten units in the last place."""
    exponent = value.adjusted() + 1 - digits
    units, error = int(decimal_context(digits).scaleb(value, -exponent)), 20 * roundings
    scale = Interval(10, 10, 0).power(exponent, 4 * digits)
    return Interval(units - error, units + error, 0).times(scale, 4 * digits)


def _definition(evaluation: Evaluation, quantity: Quantity, terms: Terms) -> Real:
    """The same number from the distribution's own formulas, for questions that need it exactly."""
    mixture, rows = evaluation.mixture, evaluation.counts.rows

    def plain(row: Row, *rest: int) -> Real:
        if quantity is Rounded.probability:
            return mixture.pmf(row) / coefficient(row.values())
        return mixture.predictive(row)[rest[0]]

    return product(plain(rows[i], *rest) ** power for (i, *rest), power in terms)
