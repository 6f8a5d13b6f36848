"""Python's hash of a rational that is too long to write out.

That hash is the number modulo a prime, with the number's sign, so it can be worked out one
operation at a time.
"""

import sys
from collections.abc import Iterable
from fractions import Fraction

from dmref.arithmetic.expressions.factorials import Factorials, uncancelled
from dmref.arithmetic.expressions.nodes import Constant, Difference, Node, Product, Sum, bottom_up
from dmref.arithmetic.expressions.refinement import rational
from dmref.arithmetic.expressions.symbolic import NotExact, check_budget

PRIME = sys.hash_info.modulus
MAX_FACTORS = 10**7


def rational_hash(root: Node, sign: int) -> int:
    """hash(Fraction) of the node's value, or NotExact."""
    residues: dict[Node, int] = {}

    def visit(node: Node) -> None:
        residues[node] = _residue(node, [residues[operand] for operand in node.operands]) % PRIME

    bottom_up(root, residues.__contains__, visit)
    return hash(sign * (sign * residues[root] % PRIME))


def _residue(node: Node, operands: list[int]) -> int:
    if type(node) is Sum:
        return sum(operands)
    if type(node) is Difference:
        return operands[0] - operands[1]
    if type(node) is Product:
        return _product(zip(operands, node.data, strict=True))
    if type(node) is Factorials:
        progressions = list(uncancelled(node.data[0]))
        check_budget(sum((end - p) // q for p, end, q, _ in progressions), MAX_FACTORS)
        return _product(
            (_progression_residue(p, end, q), power) for p, end, q, power in progressions
        )
    value: Fraction = node.data if type(node) is Constant else rational(node)
    return _product([(value.numerator, 1), (value.denominator, -1)])


def _progression_residue(p: int, end: int, q: int) -> int:
    """The product of range(p, end, q), each over q, modulo the prime."""
    residue = _product([(q, -((end - p) // q))])
    for factor in range(p, end, q):
        residue = residue * factor % PRIME
    return residue


def _product(factors: Iterable[tuple[int, int]]) -> int:
    residue = 1
    for base, power in factors:
        if power < 0 and base % PRIME == 0:
            raise NotExact
        residue = residue * pow(base, power, PRIME) % PRIME
    return residue
