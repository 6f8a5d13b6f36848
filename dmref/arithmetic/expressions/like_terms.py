"""Collecting like terms, which shows what holds by construction and no enclosure can show.

If r_m = t_m / T and T = sum t_m, then sum r_m - 1 = (sum t_m - T) / T, in which every term cancels.
Likewise 1 - r_0 = (t_1 + t_2 + ...) / T, which keeps its digits however near r_0 is to 1.

Two terms are alike if their ratio is known to be a short fraction without working out either:
they are the same formula, or quotients of factorials that cancel.
"""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import cache

from dmref.arithmetic.expressions.factorials import Factorials, merge_factorials
from dmref.arithmetic.expressions.nodes import (
    ONE,
    ZERO,
    Constant,
    Difference,
    Log,
    Log1p,
    Node,
    Product,
    Sum,
    bottom_up,
    constant,
)
from dmref.arithmetic.expressions.symbolic import NotExact, size

SHORT_BITS = 4_096  # of a coefficient, or of the ratio of like terms
LOOK_BACK = 16  # each term is compared with so many before it, so that the work stays linear

Terms = dict[Node, Fraction]  # a sum of coefficient * node, where ONE has the constant term


def simplify(node: Node) -> Node:
    """An equal node in which like terms have cancelled, or the node itself if none do."""
    if node.simplified is None:
        node.simplified = _simplified(node) or node
    return node.simplified


def _simplified(node: Node) -> Node | None:
    if type(node) is Log:  # log x = log1p(x - 1)
        excess = _simplified(Difference(None, (node.operands[0], ONE)))
        return Log1p(None, (excess,)) if excess else None
    if _is_quotient(node):
        return _cancelled(*map(simplify, node.operands))
    if type(node) not in (Sum, Difference):
        return None
    terms = _expanded({node: Fraction(1)})
    collected = _collected(terms)
    if len(collected) > 1 and (quotient := _over_common_denominator(collected)):
        return quotient
    return _sum(collected) if len(collected) < len(terms) else None


def _expanded(terms: Terms) -> Terms:
    """The same sum with its brackets multiplied out. Terms that cancel have the coefficient 0."""
    order: dict[Node, Terms] = {}  # each linear node after its operands
    linear_parts = cache(_linear_parts)

    def is_done(node: Node) -> bool:
        return node in order or linear_parts(node) is None

    for root in terms:
        bottom_up(root, is_done, lambda node: order.update({node: linear_parts(node) or {}}))
    result = defaultdict(Fraction, terms)
    for node, parts in reversed(order.items()):
        if node in result and size(result[node]) <= SHORT_BITS:
            coefficient = result.pop(node)
            for part, factor in parts.items():
                result[part] += coefficient * factor
    return result


def _linear_parts(node: Node) -> Terms | None:
    """The node as a sum of multiples of its operands, or None if it is not one."""
    if type(node) is Constant:
        return None if node is ONE else {ONE: node.data}
    if type(node) is Product:
        return _multiple(node)
    if type(node) not in (Sum, Difference):
        return None
    parts: Terms = defaultdict(Fraction)
    for place, operand in enumerate(node.operands):
        parts[operand] += -1 if type(node) is Difference and place else 1
    return parts


def _multiple(product: Node) -> Terms | None:
    """A product as a constant times one node, or None if it is not one."""
    coefficient, others = Fraction(1), []
    for operand, power in zip(product.operands, product.data, strict=True):
        if type(operand) is Constant and size(operand.data) * abs(power) <= SHORT_BITS:
            coefficient *= operand.data**power
        else:
            others.append((operand, power))
    if not others:
        return {ONE: coefficient}
    return {others[0][0]: coefficient} if len(others) == 1 and others[0][1] == 1 else None


def _collected(terms: Terms) -> Terms:
    """The sum with like terms added together, where they are within LOOK_BACK of each other."""
    kept: list[tuple[Node, Fraction]] = []
    for node, coefficient in _without_repeats(terms).items():
        if not coefficient:
            continue
        for place in reversed(range(len(kept))[-LOOK_BACK:]):
            if ratio := _ratio(kept[place][0], node):
                coefficient += kept.pop(place)[1] * ratio
                break
        kept.append((node, coefficient))
    return {node: coefficient for node, coefficient in kept if coefficient}


def _without_repeats(terms: Terms) -> Terms:
    """The sum with identical quotients of factorials added together, however far apart."""
    first: dict[object, Node] = {}
    result: Terms = defaultdict(Fraction)
    for node, coefficient in terms.items():
        formula = tuple(node.data[0]) if type(node) is Factorials else node
        result[first.setdefault(formula, node)] += coefficient
    return result


def _ratio(a: Node, b: Node) -> Fraction | None:
    """a / b, if the two are alike."""
    if quotient := merge_factorials([(a, 1), (b, -1)]):
        with suppress(NotExact):
            return quotient.evaluate([], SHORT_BITS)
    return Fraction(1) if _is_same_formula(a, b) else None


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


def _is_quotient(node: Node) -> bool:
    return type(node) is Product and node.data == (1, -1)


def _over_common_denominator(terms: Terms) -> Node | None:
    """c + sum c_i t_i / T = (c T + sum c_i t_i) / T, if the terms have that form."""
    quotients = [node for node in terms if node is not ONE]
    if not all(map(_is_quotient, quotients)):
        return None
    denominator = quotients[0].operands[1]
    if not all(_is_same_formula(node.operands[1], denominator) for node in quotients):
        return None
    above: Terms = defaultdict(Fraction)
    for node, coefficient in terms.items():
        above[denominator if node is ONE else node.operands[0]] += coefficient
    numerator = _sum(_collected(_expanded(above)))
    return ZERO if numerator is ZERO else Product((1, -1), (numerator, denominator))


def _cancelled(numerator: Node, denominator: Node) -> Node | None:
    """The quotient as a constant, if each side is one term and the two are alike."""
    above, below = _single_term(numerator), _single_term(denominator)
    if above and below and (ratio := _ratio(above[0], below[0])):
        return constant(ratio * above[1] / below[1])
    return None


def _single_term(node: Node) -> tuple[Node, Fraction] | None:
    """The node as a multiple of another, unless it is a sum."""
    coefficient = Fraction(1)
    while type(node) is Product and (multiple := _multiple(node)):
        [(node, factor)] = multiple.items()
        coefficient *= factor
    return None if type(node) is Sum else (node, coefficient)


def _sum(terms: Terms) -> Node:
    multiples = tuple(Product((1, 1), (constant(c), node)) for node, c in terms.items())
    if len(multiples) <= 1:
        return multiples[0] if multiples else ZERO
    result = Sum(None, multiples)
    result.simplified = result
    return result
