"""Long formulas that are built when they are needed and dropped after, to spare memory."""

from collections.abc import Callable
from typing import Any

from dmref.arithmetic.expressions import refinement
from dmref.arithmetic.expressions.nodes import Node
from dmref.arithmetic.expressions.symbolic import Exact
from dmref.arithmetic.interval import Interval
from dmref.arithmetic.real import Real, wrap


class Deferred(Node):
    """`data` is a function, its arguments, and about how many nodes its result has."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return refinement.enclose(self._built(), bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        return refinement.evaluate(self._built(), budget)

    @staticmethod
    def cost(data: Any) -> int:
        return int(data[2])

    def _built(self) -> Node:
        result: Real = self.data[0](*self.data[1])
        return result._finite()


def deferred(function: Callable[..., Real], *arguments: object, nodes: int) -> Real:
    """The finite number function(*arguments), of which only the enclosure is kept."""
    return wrap(Deferred((function, arguments, nodes)))
