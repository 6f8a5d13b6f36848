"""Differences, which can be exactly 0 even where neither side is small enough to write out."""

from contextlib import suppress
from fractions import Fraction

from dmref.arithmetic.expressions import symbolic
from dmref.arithmetic.expressions.nodes import Node
from dmref.arithmetic.expressions.symbolic import Exact, NotExact
from dmref.arithmetic.interval import Interval
from dmref.arithmetic.special.factorials import merged

LEFTOVER_BITS = 4_096


class Difference(Node):
    """The first operand minus the second."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return Interval.total([operands[0], operands[1].negated()], bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        minus = symbolic.multiply([(operands[1], 1), (Fraction(-1), 1)], budget)
        return symbolic.add([operands[0], minus], budget)

    def is_plainly_zero(self) -> bool:
        a, b = self.operands
        if quotient := merged([(a, 1), (b, -1)]):
            with suppress(NotExact):
                return quotient.evaluate([], LEFTOVER_BITS) == 1
        return _is_same_formula(a, b)


def _is_same_formula(a: Node, b: Node) -> bool:
    pending, seen = [(a, b)], set()
    while pending:
        a, b = pair = pending.pop()
        if a is b or pair in seen:
            continue
        if type(a) is not type(b) or a.data != b.data or len(a.operands) != len(b.operands):
            return False
        seen.add(pair)
        pending += zip(a.operands, b.operands, strict=True)
    return True
