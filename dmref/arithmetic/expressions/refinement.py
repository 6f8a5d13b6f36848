"""The refinement loop: tighten an enclosure until a question has one answer on all of it.

Most questions are settled by the first enclosure. Those that never would be, because the number
is exactly 0 or exactly a tie, need its exact value. Either route can be hopeless where the other
is quick, so they take turns, each with a larger budget than before.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from dmref.arithmetic.expressions.like_terms import simplify
from dmref.arithmetic.expressions.nodes import (
    Difference,
    Log,
    Node,
    Product,
    Sum,
    bottom_up,
    flatten,
)
from dmref.arithmetic.expressions.symbolic import Exact, NotExact, as_rational
from dmref.arithmetic.interval import Interval, TooWide
from dmref.errors import TooLargeError, UndecidedError

MAX_EXACT_BITS = 2**21
EXTRA_BITS = (32, 96, 288, 864, 2_592, 7_776, 23_328, 69_984)
MAX_WORK = 2**42  # nodes * extra bits^2: a large expression is given up on sooner
FLOAT_RANGE_BITS = 2_592  # enough for anything that cancels between floats
SLOW_ATTEMPT = 0.15  # CPU seconds. The next attempt would take up to ten times as long
FAR_EXPONENT = 2**19

Answer = TypeVar("Answer")


def enclose(root: Node, bits: int) -> Interval:
    """An interval that holds the number, from arithmetic with at least `bits` bits."""

    def is_done(node: Node) -> bool:
        if node.enclosure[0] < bits and node.simplified not in (None, node):
            node.enclosure = bits, enclose(simplify(node), bits)
        return node.enclosure[0] >= bits

    def visit(node: Node) -> None:
        interval = node.enclose([operand.enclosure[1] for operand in node.operands], bits)
        has_cancelled = interval.low <= 0 <= interval.high and type(node) in (Sum, Difference, Log)
        if has_cancelled and simplify(node) is not node:
            interval = enclose(simplify(node), bits)
        node.enclosure = bits, interval

    bottom_up(root, is_done, visit)
    return root.enclosure[1]


def evaluate(root: Node, budget: int) -> Exact:
    """The exact value, if no step needs more than `budget` bits; else NotExact."""

    def is_done(node: Node) -> bool:
        # To simplify every sum would be quadratic in a chain of partial sums.
        is_worthwhile = type(node) in (Difference, Product) or (node is root and type(node) is Sum)
        if node.value is None and is_worthwhile and simplify(node) is not node:
            node.value = evaluate(simplify(node), budget)
        return node.value is not None

    def visit(node: Node) -> None:
        operands = [operand.value for operand in node.operands if operand.value is not None]
        node.value = node.evaluate(operands, budget)

    bottom_up(root, is_done, visit)
    assert root.value is not None
    return root.value


def rational(root: Node, budget: int = MAX_EXACT_BITS) -> Fraction:
    return as_rational(evaluate(root, budget), budget)


def approximations(root: Node, bits: int) -> Iterator[Interval | Fraction]:
    """Ever tighter enclosures of a number, or its exact value. After the last, UndecidedError."""
    yield from _attempt(root, bits, EXTRA_BITS[0])
    nodes, seconds = sum(kind.cost(data) for kind, data, _, _ in flatten(root)), 0.0
    for extra in EXTRA_BITS[1:]:
        is_optional = extra > FLOAT_RANGE_BITS
        if nodes * extra**2 > MAX_WORK or (is_optional and seconds > SLOW_ATTEMPT):
            break
        start = time.thread_time()
        try:
            yield from _attempt(root, bits, extra)
        except TooLargeError:
            if not is_optional:  # later, the extra bits are at fault and not the request
                raise
            break
        seconds = time.thread_time() - start
    with suppress(NotExact):
        yield rational(root)
    raise UndecidedError(
        "thousands of extra bits did not settle this: the value is at or extremely near 0, a "
        "rounding tie or the number that it is compared with, and has no affordable exact form. "
        "Compare with a tolerance, or round to another number of digits"
    )


def _attempt(root: Node, bits: int, extra: int) -> Iterator[Interval | Fraction]:
    """An enclosure with so many extra bits, and then the exact value if it is about as cheap."""
    with suppress(TooWide):
        yield enclose(root, bits + extra)
    with suppress(NotExact):
        yield rational(root, min(128 * extra, MAX_EXACT_BITS))


def decide(root: Node, bits: int, question: Callable[[int, int], Answer]) -> Answer:
    """The answer to a monotone question, such as a rounding, about a numerator and denominator.

    If both ends of an enclosure give one answer, so does every point between them.
    """
    for known in approximations(root, bits):
        if not isinstance(known, Interval):
            return question(known.numerator, known.denominator)
        low, high = at_ends(known, question)
        if low == high:
            return low
    raise AssertionError("approximations() ends by raising")


def at_ends(interval: Interval, question: Callable[[int, int], Answer]) -> tuple[Answer, Answer]:
    """The answers to a question at the two ends of an interval."""
    low, high, exponent = interval
    if abs(exponent) > FAR_EXPONENT:
        # Ends beyond 2^FAR_EXPONENT or its reciprocal are moved in to there, to fit in memory.
        # That changes no answer, since a caller that needs such a size rescales the number first.
        exponent = max(-FAR_EXPONENT - max(high, -low).bit_length(), min(exponent, FAR_EXPONENT))
    if exponent >= 0:
        return question(low << exponent, 1), question(high << exponent, 1)
    return question(low, 1 << -exponent), question(high, 1 << -exponent)


def tight_enclosure(root: Node, bits: int, accuracy: int) -> Interval:
    """An enclosure whose width is at most 2^-accuracy of its size, starting from `bits` bits."""
    for known in approximations(root, bits):
        if not isinstance(known, Interval):
            return Interval.of(known, bits + 2)
        if (known.high - known.low) << accuracy <= max(known.low, -known.high):
            return known
    raise AssertionError("approximations() ends by raising")


def sign(root: Node) -> int:
    if root.positive:
        return 1
    return decide(root, 32, lambda numerator, _: (numerator > 0) - (numerator < 0))
