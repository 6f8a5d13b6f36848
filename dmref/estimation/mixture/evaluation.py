"""A mixture on a data set, as `Real`s: EM's passes in Decimals, with a bound on their rounding."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import compress
from typing import Any

from dmref.arithmetic import Real, multinomial_coefficient, product
from dmref.arithmetic.expressions.symbolic import OverBudget
from dmref.arithmetic.special.decimals import risings
from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.errors import TooLargeError
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.arithmetic import DecimalArithmetic
from dmref.estimation.mixture.em.data import Data, Row, longest_total
from dmref.estimation.mixture.em.kernel import ExpectedCounts, Model
from dmref.estimation.mixture.rounding_error import (
    FIRST_BITS,
    PowerProduct,
    Powers,
    digits_for,
    row_roundings,
)

BLOCK_CELLS = 200_000  # rows are taken in blocks of about so many counts, to save memory
MAX_EXACT_CELLS = 10_000  # past this, cells times components, no exact likelihood is looked for
MAX_WORK = 10**13  # cells times components times digits squared: a minute or two

Joint = tuple[Decimal, ...]  # lambda_m P(a row as a sequence | alpha_m), for each component m
RowProgress = Callable[[str, int, int], None]  # is told the stage, the rows done and all the rows


@dataclass(frozen=True)
class Evaluation:
    mixture: DirichletMixture
    counts: Counts
    progress: RowProgress | None = field(default=None, compare=False)
    _joint: dict[int, list[Joint]] = field(default_factory=dict, compare=False)  # by digits
    _expected: dict[int, list[list[ExpectedCounts]]] = field(default_factory=dict, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluation, (self.mixture, self.counts)

    @cached_property
    def likelihood(self) -> Real:
        """The probability of the rows as sequences, so without the multinomial coefficients."""
        return _Likelihood(self).real()

    @cached_property
    def loglik(self) -> Real:
        return (self.likelihood * _Coefficients(self).real()).log()

    def expected_counts(self, m: int) -> tuple[list[tuple[Real, Real]], tuple[Real, Real]]:
        """Component m's pair of `ExpectedCounts` for each category, and that for the totals."""

        def pair(side: int, k: int) -> tuple[Real, Real]:
            return _Expected(self, m, side, 0, k).real(), _Expected(self, m, side, 1, k).real()

        return [pair(0, k) for k in range(self.counts.categories)], pair(1, 0)

    @cached_property
    def roundings(self) -> int:
        """A bound on the number of roundings in a row's quantity, or in a sum over the rows."""
        longest, components = longest_total(self.counts.totals), len(self.mixture.weights)
        return row_roundings(longest, self.counts.categories, components) + len(self.counts)

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.counts.rows)) * len(self.mixture.weights)

    def joint(self, digits: int = 0) -> list[Joint]:
        """Each row's joint probabilities, in at least so many digits, with at least 24 right."""
        digits = max(digits, digits_for(FIRST_BITS, self.roundings), *self._joint)
        if digits not in self._joint:
            model = self.model(digits)
            blocks = self.blocks(self.counts.rows, "scoring")
            joint = [row for block in blocks for row in joint_of(block, model, digits)]
            self._joint.clear()
            self._joint[digits] = joint
        return self._joint[digits]

    def model(self, digits: int) -> Model:
        if digits > 100 and self.size * digits**2 > MAX_WORK:
            raise TooLargeError(
                f"{digits:,} digits on so many counts are past the limit on work; ask for fewer, "
                "and compare numbers that may be equal by their rounded values"
            )
        return Model.of(self.mixture, DecimalArithmetic(digits))

    def blocks(self, rows: Iterable[Any], stage: str) -> Iterator[list[Any]]:
        """One item for each row, in blocks, with progress."""
        block, cells = [], 0
        for done, (item, row) in enumerate(zip(rows, self.counts.rows, strict=True), 1):
            block.append(item)
            cells += len(row) + 1
            if cells >= BLOCK_CELLS or done == len(self.counts):
                yield block
                block, cells = [], 0
                if self.progress:
                    self.progress(stage, done, len(self.counts))

    def masses(self, digits: int) -> list[list[Decimal]]:
        """For each component, each row's frequency times its responsibility."""
        with DecimalArithmetic(digits).context():
            pairs = zip(self.joint(digits), self.counts.frequencies, strict=True)
            scaled = [(joint, f / sum(joint, Decimal(0)) if f else 0) for joint, f in pairs]
            return [[row[m] * scale for row, scale in scaled] for m in range(len(scaled[0][0]))]

    @cached_property
    def data(self) -> Data:
        return Data(self.counts.rows, self.counts.frequencies, self.counts.categories)

    def expected(self, digits: int) -> list[list[ExpectedCounts]]:
        """For each component, the expected counts of the categories and of the totals."""
        if digits not in self._expected:
            data, arithmetic, count = self.data, DecimalArithmetic(digits), kernel.expected_counts
            components = zip(self.model(digits).alphas, self.masses(digits), strict=True)
            with arithmetic.context():
                self._expected[digits] = [
                    [
                        count(data.numerators, alpha, masses, arithmetic),
                        count(data.denominators, [sum(alpha)], masses, arithmetic),
                    ]
                    for alpha, masses in components
                ]
        return self._expected[digits]

    @cached_property
    def histograms(self) -> list[dict[int, int]]:
        """For each category, and last for the totals, how many samples have each count."""
        counts = self.counts
        columns: list[dict[int, int]] = [defaultdict(int) for _ in range(counts.categories + 1)]
        for row, total, f in zip(counts.rows, counts.totals, counts.frequencies, strict=True):
            columns[-1][total] += f
            for k, n in row.items():
                columns[k][n] += f
        return columns

    def check_small(self) -> None:
        """Raise OverBudget if an exact product over the rows would be too long to write down."""
        if self.size > MAX_EXACT_CELLS:
            raise OverBudget


def joint_of(rows: list[Row], model: Model, digits: int) -> Iterator[Joint]:
    data, arithmetic = Data(rows, (), len(model.alphas[0])), DecimalArithmetic(digits)
    with arithmetic.context():
        return zip(*kernel.joint(data, model, arithmetic), strict=True)


@dataclass(frozen=True)
class Quantity(PowerProduct):
    evaluation: Evaluation

    @property
    def roundings(self) -> int:
        return self.evaluation.roundings


class _Likelihood(Quantity):
    def powers(self, digits: int) -> Powers:
        if len(self.evaluation.mixture.weights) == 1:
            return self._of_one_component(self.evaluation.model(digits).alphas[0])
        rows = zip(self.evaluation.joint(digits), self.evaluation.counts.frequencies, strict=True)
        return ((sum(joint, Decimal(0)), f) for joint, f in rows if f)

    def _of_one_component(self, alpha: list[Decimal]) -> Powers:
        """The likelihood as a product over the cells, in which each distinct one is taken once."""
        *columns, totals = self.evaluation.histograms
        for a, column in zip(alpha, columns, strict=True):
            yield from _rising_powers(a, column)
        yield from _rising_powers(sum(alpha, Decimal(0)), {n: -f for n, f in totals.items()})

    def definition(self) -> Real:
        self.evaluation.check_small()
        pmf, counts = self.evaluation.mixture.pmf, self.evaluation.counts
        rows = zip(counts.rows, counts.frequencies, strict=True)
        return product((pmf(x) / multinomial_coefficient(x.values())) ** f for x, f in rows if f)


class _Coefficients(Quantity):
    """The product of all the multinomial coefficients, with each distinct factorial taken once."""

    def powers(self, digits: int) -> Powers:
        *columns, totals = self.evaluation.histograms
        exponents = Counter(totals)
        for column in columns:
            exponents.subtract(column)
        return _rising_powers(Decimal(1), exponents)

    def definition(self) -> Real:
        self.evaluation.check_small()
        rows = zip(self.evaluation.counts.rows, self.evaluation.counts.frequencies, strict=True)
        return product(multinomial_coefficient(x.values()) ** f for x, f in rows if f)


def _rising_powers(a: Decimal, exponents: dict[int, int]) -> Powers:
    """a^(n) with its exponent, for each count n."""
    counts = sorted(compress(exponents, exponents.values()))
    return zip(risings(a, counts), map(exponents.__getitem__, counts), strict=True)


@dataclass(frozen=True)
class _Expected(Quantity):
    component: int
    side: int  # 0 for the categories, and 1 for the totals
    part: int  # 0 for the counts, and 1 for the squares
    category: int

    def powers(self, digits: int) -> Powers:
        expected = self.evaluation.expected(digits)[self.component][self.side]
        return [(expected[self.part][self.category], 1)]
