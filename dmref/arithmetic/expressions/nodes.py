"""The expression behind a `Real`: a graph of nodes, each a finite number.

A node answers two questions, given the answers of its operands: which interval holds it at a
given precision, and what it is exactly, if that is known and fits in a budget of bits.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from dmref.arithmetic import elementary
from dmref.arithmetic.expressions import symbolic
from dmref.arithmetic.expressions.symbolic import Exact, NotExact, as_rational
from dmref.arithmetic.interval import Interval

NO_ENCLOSURE = (0, Interval(0, 0, 0))


class Node:
    __slots__ = ("data", "enclosure", "operands", "positive", "simplified", "value")

    def __init__(self, data: Any, operands: tuple[Node, ...] = (), positive: bool = False) -> None:
        self.data = data
        self.operands = operands
        self.positive = positive  # known to be above 0 without computing anything
        self.enclosure = NO_ENCLOSURE  # the best so far: its bits, and the interval
        self.value: Exact | None = None
        self.simplified: Node | None = None  # set by `like_terms.simplify`

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        raise NotImplementedError

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        raise NotExact

    @staticmethod
    def cost(data: Any) -> int:
        """The work of one enclosure, in ordinary nodes."""
        return 1


class Constant(Node):
    """`data` is a Fraction."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return Interval.of(self.data, bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        value: Fraction = self.data
        return value


class Sum(Node):
    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return Interval.total(operands, bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        return symbolic.add(operands, budget)


class Difference(Node):
    """The first operand minus the second."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return Interval.total([operands[0], operands[1].negated()], bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        minus = symbolic.multiply([(operands[1], 1), (Fraction(-1), 1)], budget)
        return symbolic.add([operands[0], minus], budget)


class Product(Node):
    """`data` holds a whole power for each operand."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        result = None
        for operand, power in zip(operands, self.data, strict=True):
            factor = operand if power == 1 else operand.power(power, bits)
            result = factor if result is None else result.times(factor, bits)
        return result or Interval(1, 1, 0)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        return symbolic.multiply(zip(operands, self.data, strict=True), budget)


class Abs(Node):
    """The absolute value. As a node, it lets |a - b| < tolerance do without the sign of a - b."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        low, high, exponent = operands[0]
        return Interval(max(low, -high, 0), max(high, -low), exponent)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        # An operand that is not rational is not 0, so an enclosure shows its sign in the end.
        low, high, _ = self.operands[0].enclosure[1]
        if low > 0 or high < 0:
            sign = Fraction(1 if low > 0 else -1)
            return symbolic.multiply([(operands[0], 1), (sign, 1)], budget)
        return abs(as_rational(operands[0], budget))


class Log(Node):
    """The log of a positive operand."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return elementary.log(operands[0], bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        return symbolic.logarithm(operands[0], budget)


class Log1p(Node):
    """log(1 + x) of an operand above -1."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return elementary.log1p(operands[0], bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        return symbolic.logarithm(1 + as_rational(operands[0], budget), budget)


class Exp(Node):
    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        return elementary.exp(operands[0], bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        return symbolic.exponential(operands[0], budget)


class Enclosed(Node):
    """A number given by its enclosures, such as a root.

    `data` has three parts: a function from bits to an interval, a function from a budget to the
    exact value (or None), and the cost.
    """

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        source: Callable[[int], Interval] = self.data[0]
        return source(bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        exact: Callable[[int], Exact] | None = self.data[1]
        if exact is None:
            raise NotExact
        return exact(budget)

    @staticmethod
    def cost(data: Any) -> int:
        return int(data[2])


def constant(value: Fraction) -> Constant:
    return Constant(value, (), value.numerator > 0)


ZERO, ONE, MINUS_ONE = (constant(Fraction(value)) for value in (0, 1, -1))


def bottom_up(root: Node, is_done: Callable[[Node], bool], visit: Callable[[Node], None]) -> None:
    """Visit each node that is not done, after its operands. A visit leaves its node done.

    The stack is explicit, because a sum of 100,000 terms is a chain of that depth.
    """
    stack = [(root, False)]
    while stack:
        node, is_ready = stack.pop()
        if is_ready:
            visit(node)
        elif not is_done(node):
            stack.append((node, True))
            stack.extend([(operand, False) for operand in node.operands])


# For each node: its class, its data, the places of its operands, and whether it is positive.
Program = list[tuple[type[Node], Any, tuple[int, ...], bool]]


def flatten(root: Node) -> Program:
    """The graph as a flat list, which can be pickled without recursion."""
    program: Program = []
    places: dict[Node, int] = {}

    def visit(node: Node) -> None:
        places[node] = len(program)
        operands = tuple(places[operand] for operand in node.operands)
        program.append((type(node), node.data, operands, node.positive))

    bottom_up(root, places.__contains__, visit)
    return program


def rebuild(program: Program) -> Node:
    nodes: list[Node] = []
    for kind, data, operands, positive in program:
        nodes.append(kind(data, tuple(nodes[place] for place in operands), positive))
    return nodes[-1]
