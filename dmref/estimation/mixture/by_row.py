"""What a mixture says of each row: its responsibilities, its likeliest component, its shares.

The exact values are the distribution's own, so they do not depend on the other rows. For a whole
table, Decimals decide nearly every digit, and the exact values are used only where they do not.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from itertools import repeat
from typing import Any

from dmref.arithmetic import Real, bits_for, decimal_context, natural
from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.completion import Predictive
from dmref.estimation.mixture.em.data import Row
from dmref.estimation.mixture.evaluation import Evaluation, Joint
from dmref.estimation.mixture.rounding_error import FIRST_BITS, decided, digits_for, relative_error
from dmref.text import number, rounded_number

GUARD_BITS = 32  # with these, Decimals leave about one value in 10^9 undecided


@dataclass(frozen=True, eq=False, repr=False)
class Responsibilities(Sequence[tuple[Real, ...]]):
    """A sequence like the tuple of all rows' responsibilities, which builds each on demand."""

    mixture: DirichletMixture
    rows: Sequence[Row]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(map(self.mixture.responsibilities, self.rows[index]))
        return self.mixture.responsibilities(self.rows[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | Responsibilities) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return repr(tuple(self))


def assignments(evaluation: Evaluation) -> Iterator[int | None]:
    """Each row's likeliest component. Exact values decide only between those that nearly tie."""
    context = decimal_context(digits_for(FIRST_BITS, 1))
    nearly = context.subtract(1, Decimal("1e-20"))  # the joint probabilities have more digits right
    for row, joint in zip(evaluation.counts.rows, evaluation.joint(), strict=True):
        least = context.multiply(max(joint), nearly)
        best = [m for m, value in enumerate(joint) if value > least]
        if len(best) > 1:
            yield max(best, key=evaluation.mixture.responsibilities(row).__getitem__)
        else:
            yield best[0] if best else None


def responsibility_texts(evaluation: Evaluation, digits: int) -> Iterator[list[str] | None]:
    def approximate(row: Row, joint: Joint) -> list[Decimal]:
        whole = sum(joint)
        return [value / whole for value in joint]

    return _texts(evaluation, digits, approximate, evaluation.mixture.responsibilities)


def share_texts(evaluation: Evaluation, digits: int) -> Iterator[list[str] | None]:
    precision, categories = _precision(evaluation, digits), [*range(evaluation.counts.categories)]
    with localcontext(decimal_context(precision)):
        predictive = Predictive(evaluation.model(precision).alphas)

    def approximate(row: Row, joint: Joint) -> list[Decimal]:
        counts = map(row.get, categories, repeat(0))
        factors, scale = predictive(joint, sum(row.values()), categories, counts)
        return [factor * scale for factor in factors]

    return _texts(evaluation, digits, approximate, evaluation.mixture.predictive)


def _precision(evaluation: Evaluation, digits: int) -> int:
    return digits_for(bits_for(natural(digits, "digits")) + GUARD_BITS, evaluation.roundings)


def _texts(
    evaluation: Evaluation,
    digits: int,
    approximate: Callable[[Row, Joint], list[Decimal]],
    exact: Callable[[Row], Sequence[Real]],
) -> Iterator[list[str] | None]:
    precision, digits = _precision(evaluation, digits), max(digits, 1)
    error = relative_error(precision, evaluation.roundings)

    def texts(row: Row, joint: Joint) -> list[str]:
        rounded = [decided(value, error, digits) for value in approximate(row, joint)]
        known = [rounded_number(value, digits) for value in rounded if value is not None]
        return known if len(known) == len(rounded) else [number(v, digits) for v in exact(row)]

    pairs = zip(evaluation.counts.rows, evaluation.joint(precision), strict=True)
    for block in evaluation.blocks(pairs, "rounding"):
        with localcontext(decimal_context(precision)):
            lines = [texts(row, joint) if any(joint) else None for row, joint in block]
        yield from lines
