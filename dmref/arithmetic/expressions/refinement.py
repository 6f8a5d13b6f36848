"""The refinement loop: tighten an enclosure until a question has one answer on all of it.

Most questions fall to the first enclosure. Those that never would, because the number is
exactly 0 or exactly a tie, need its exact value. Either route can be hopeless where the other
is quick, so they take turns with growing allowances, the exact one before each refinement.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from dmref.arithmetic.expressions.nodes import Node, bottom_up, flatten
from dmref.arithmetic.expressions.symbolic import Exact, NotExact, as_rational
from dmref.arithmetic.interval import Interval, TooWide
from dmref.errors import TooLargeError, UndecidedError

MAX_EXACT_BITS = 2**21
EXTRA_BITS = (32, 96, 288, 864, 2_592, 7_776, 23_328, 69_984)
MAX_WORK = 2**42  # nodes * extra bits^2: a large expression is given up on sooner
FAR_EXPONENT = 2**19

Answer = TypeVar("Answer")


def enclose(root: Node, bits: int) -> Interval:
    """An interval that holds the number, from arithmetic with at least `bits` bits."""

    def visit(node: Node) -> None:
        operands = [operand.enclosure[1] for operand in node.operands]
        node.enclosure = bits, node.enclose(operands, bits)

    bottom_up(root, lambda node: node.enclosure[0] >= bits, visit)
    return root.enclosure[1]


def evaluate(root: Node, budget: int) -> Exact:
    """The exact value, if no step needs more than `budget` bits; else NotExact."""

    def visit(node: Node) -> None:
        operands = [operand.value for operand in node.operands if operand.value is not None]
        node.value = node.evaluate(operands, budget)

    def is_known(node: Node) -> bool:
        if node.value is None and node.is_plainly_zero():
            node.value = Fraction(0)
        return node.value is not None

    bottom_up(root, is_known, visit)
    assert root.value is not None
    return root.value


def rational(root: Node, budget: int = MAX_EXACT_BITS) -> Fraction:
    return as_rational(evaluate(root, budget), budget)


def approximations(root: Node, bits: int) -> Iterator[Interval | Fraction]:
    """Ever better knowledge of a number. To ask past the last is an UndecidedError."""
    nodes = 0
    for extra in EXTRA_BITS:
        if nodes * extra**2 > MAX_WORK:
            break
        try:
            yield enclose(root, bits + extra)
        except TooWide:
            pass
        except TooLargeError:
            if extra < EXTRA_BITS[-2]:  # later, the extra bits are at fault and not the request
                raise
            break
        with suppress(NotExact):
            yield rational(root, min(128 * extra, MAX_EXACT_BITS))
        nodes = nodes or sum(kind.cost(data) for kind, data, _, _ in flatten(root))
    with suppress(NotExact):
        yield rational(root)
    raise UndecidedError(
        "thousands of extra bits did not settle this: the value is at or extremely near 0, a "
        "rounding tie or the number that it is compared with, and has no affordable exact form. "
        "Compare with a tolerance, or round to another number of digits"
    )


def decide(root: Node, bits: int, question: Callable[[int, int], Answer]) -> Answer:
    """The answer to a monotone question, such as a rounding, about a numerator and denominator.

    If both ends of an enclosure give one answer, so does every point between them.
    """
    for known in approximations(root, bits):
        if isinstance(known, Fraction):
            return question(known.numerator, known.denominator)
        low, high = at_ends(known, question)
        if low == high:
            return low
    raise AssertionError("approximations() ends by raising")


def at_ends(interval: Interval, question: Callable[[int, int], Answer]) -> tuple[Answer, Answer]:
    low, high, exponent = interval
    if abs(exponent) > FAR_EXPONENT:
        # Ends beyond 2^FAR_EXPONENT or its reciprocal are moved in to there, to fit in memory.
        # No question tells such numbers apart: those that would, rescale the number first.
        exponent = max(-FAR_EXPONENT - max(high, -low).bit_length(), min(exponent, FAR_EXPONENT))
    if exponent >= 0:
        return question(low << exponent, 1), question(high << exponent, 1)
    return question(low, 1 << -exponent), question(high, 1 << -exponent)


def tight_enclosure(root: Node, bits: int, accuracy: int) -> Interval:
    """An enclosure whose width is at most 2^-accuracy of its size, starting from `bits` bits."""
    for known in approximations(root, bits):
        if isinstance(known, Fraction):
            return Interval.of(known, bits + 2)
        if (known.high - known.low) << accuracy <= max(known.low, -known.high):
            return known
    raise AssertionError("approximations() ends by raising")


def sign(root: Node) -> int:
    return 1 if root.positive else decide(root, 32, lambda top, _: (top > 0) - (top < 0))
