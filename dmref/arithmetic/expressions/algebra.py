"""Building expressions. Zeros, infinities and domains are settled here, once, on the way in.

So every node is finite, every divisor is nonzero and every log has a positive argument.
"""

import math

from dmref.arithmetic.expressions import refinement
from dmref.arithmetic.expressions.factorials import merge_factorials
from dmref.arithmetic.expressions.nodes import (
    MINUS_ONE,
    ONE,
    ZERO,
    Abs,
    Constant,
    Difference,
    Exp,
    Log,
    Log1p,
    Node,
    Product,
    Sum,
    constant,
)
from dmref.errors import DivisionByZeroError, InvalidValueError

Term = Node | float  # a float is plus or minus infinity

MAX_SQUARED_POWER = 2**64  # beyond it, a log and an exp are quicker than repeated squaring


def _is_constant_zero(term: Term) -> bool:
    return type(term) is Constant and not term.data


def sign(term: Term) -> int:
    if isinstance(term, Node):
        return refinement.sign(term)
    return 1 if term > 0 else -1


def add(terms: list[Term]) -> Term:
    if infinities := {term for term in terms if isinstance(term, float)}:
        if len(infinities) > 1:
            raise InvalidValueError("infinity minus infinity has no value")
        return infinities.pop()
    nodes = tuple(term for term in terms if isinstance(term, Node) and not _is_constant_zero(term))
    if len(nodes) <= 1:
        return nodes[0] if nodes else ZERO
    return Sum(None, nodes, all(node.positive for node in nodes))


def negate(term: Term) -> Term:
    if type(term) is Constant:
        return constant(-term.data)
    return multiply([(MINUS_ONE, 1), (term, 1)])


def absolute(term: Term) -> Term:
    if isinstance(term, float):
        return math.inf
    if type(term) is Constant:
        return constant(abs(term.data))
    return term if term.positive else Abs(None, (term,))


def subtract(a: Term, b: Term) -> Term:
    if type(a) is type(b) is Log:
        ratio = merge_factorials([(a.operands[0], 1), (b.operands[0], -1)])
        if ratio:  # in one quotient, the factorials can cancel
            return Log(None, (ratio,))
    if isinstance(a, float) or isinstance(b, float):
        return add([a, negate(b)])
    return a if _is_constant_zero(b) else Difference(None, (a, b))


def multiply(factors: list[tuple[Term, int]]) -> Term:
    """The product of term^power, for whole powers other than 0."""
    if single_node := merge_factorials(factors):
        return single_node
    finite = [(term, power) for term, power in factors if isinstance(term, Node)]
    if any(power < 0 and sign(term) == 0 for term, power in finite):
        raise DivisionByZeroError("division by zero")
    if len(finite) < len(factors):
        return _multiply_infinite(factors)
    if any(_is_constant_zero(node) for node, _ in finite):
        return ZERO
    nodes, powers = zip(*finite, strict=True)
    return Product(powers, nodes, all(node.positive for node in nodes))


def _multiply_infinite(factors: list[tuple[Term, int]]) -> Term:
    in_numerator = {power > 0 for term, power in factors if isinstance(term, float)}
    if in_numerator == {False}:  # every infinity is a divisor
        return ZERO
    signs: int = math.prod(sign(term) ** abs(power) for term, power in factors)
    if len(in_numerator) > 1 or signs == 0:
        raise InvalidValueError("0 times infinity, or infinity over infinity, has no value")
    return signs * math.inf


def power(base: Term, exponent: Term) -> Term:
    if type(exponent) is Constant and exponent.data.denominator == 1:
        times = exponent.data.numerator
        if abs(times) <= MAX_SQUARED_POWER or sign(base) <= 0:
            return multiply([(base, times)] if times else [])
    if sign(base) < 0:
        raise InvalidValueError("a negative number has only whole powers")
    return exp(multiply([(exponent, 1), (log(base), 1)])) if sign(exponent) else ONE


def log(term: Term) -> Term:
    if type(term) is Exp:
        return term.operands[0]
    if type(term) is Constant and term.data == 1:
        return ZERO
    direction = sign(term)
    if direction < 0:
        raise InvalidValueError("a negative number has no log")
    if direction == 0:
        return -math.inf
    return term if isinstance(term, float) else Log(None, (term,))


def log1p(term: Term) -> Term:
    whole = add([ONE, term])
    return Log1p(None, (term,)) if isinstance(term, Node) and sign(whole) > 0 else log(whole)


def exp(term: Term) -> Term:
    if isinstance(term, float):
        return term if term > 0 else ZERO
    return term.operands[0] if type(term) is Log else Exp(None, (term,), True)


def compare(a: Term, b: Term) -> int:
    """The sign of a - b."""
    if isinstance(a, float) or isinstance(b, float):
        left, right = (term if isinstance(term, float) else 0 for term in (a, b))
        return (left > right) - (left < right)
    return sign(subtract(a, b))
