"""Products and quotients of rising factorials, a^(n) = a (a+1) ... (a+n-1) = Gamma(a+n)/Gamma(a).

Nearly every probability in dmref is one such quotient, so it is a single node. Short factorials
are multiplied out, which loses nothing to cancellation; long ones go through Stirling's series.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from dmref.arithmetic import elementary
from dmref.arithmetic.expressions.nodes import Node
from dmref.arithmetic.expressions.symbolic import Exact, NotExact, check_budget
from dmref.arithmetic.interval import Interval
from dmref.arithmetic.stirling import ERROR_UNITS, stirling, threshold

# (p, end, q, power) stands for (Gamma(end/q) / Gamma(p/q))^power, with p, end and q above 0
# and a power of 1 or -1. Where q divides end - p, the ratio is a "progression": the product of
# range(p, end, q), each over q.
Factor = tuple[int, int, int, int]

DIRECT_LENGTH = 220  # about where two Stirling series become cheaper than multiplying out
CHUNK_BITS = 720  # of the factors that are multiplied before the product is truncated
MAX_MERGES = 16


class Factorials(Node):
    """`data` is the list of factors, and the length of the chain of merges that made it."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        places = -(-bits // 16) * 16  # rounded up to few precisions, so that caches are reused
        progressions, gammas = _split(self.data[0], threshold(places))
        result = _multiply_out(progressions, bits)
        if not gammas:
            return result
        # The powers add up to 0, so the constant of Stirling's series drops out.
        log = sum(power * stirling(0, p, q, places) for (p, q), power in gammas.items() if power)
        error = ERROR_UNITS * sum(map(abs, gammas.values()))
        return result.times(elementary.exp(Interval(log - error, log + error, -places), bits), bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Fraction:
        progressions = list(uncancelled(self.data[0]))
        check_budget(sum(_size(*progression) for progression in progressions), budget)
        above, below = [1], [1]
        for p, end, q, power in progressions:
            top, bottom = (above, below) if power > 0 else (below, above)
            top.append(_tree_product(range(p, end, q)) ** abs(power))
            bottom.append(q ** ((end - p) // q * abs(power)))
        return Fraction(_tree_product(above), _tree_product(below))

    @staticmethod
    def cost(data: Any) -> int:
        return len(data[0])


def merge_factorials(parts: Iterable[tuple[object, int]]) -> Factorials | None:
    """The product of node^power as one node, in which they can cancel, if each is Factorials.

    Merging copies, so a long chain of multiplications must stop merging or take quadratic time.
    """
    factors: list[Factor] = []
    depth = 0
    for node, power in parts:
        if type(node) is not Factorials or power not in (1, -1) or node.data[1] >= MAX_MERGES:
            return None
        own, own_depth = node.data
        factors += own if power == 1 else [(p, end, q, -e) for p, end, q, e in own]
        if own_depth > depth:
            depth = own_depth
    return Factorials((factors, depth + 1), (), True)


def _split(factors: list[Factor], start: int) -> tuple[list[Factor], dict[tuple[int, int], int]]:
    """The short progressions, and the power of each Gamma(p/q) that is left, with p/q >= start."""
    progressions: list[Factor] = []
    gammas: defaultdict[tuple[int, int], int] = defaultdict(int)
    longest = DIRECT_LENGTH + 2 * start
    for factor in factors:
        p, end, q, power = factor
        if 0 <= end - p <= longest * q and (end - p) % q == 0:
            progressions.append(factor)
            continue
        for z, z_power in (end, power), (p, -power):
            # Gamma(z) = Gamma(z + m) / z^(m) shifts a small z into the series' range.
            shifted = z + max(0, start - z // q) * q
            gammas[shifted, q] += z_power
            if shifted > z:
                progressions.append((z, shifted, q, -z_power))
    return progressions, gammas


def _multiply_out(progressions: list[Factor], bits: int) -> Interval:
    """The product of the progressions, in a numerator and denominator truncated as they grow.

    A cut to w bits, like the last division, moves the value by under 2^(1-w) of itself. After c
    of them it is off by a factor within (1 + 2^(1-w))^c <= 1 + 4c 2^-w, which is under 16c units
    of a quotient of w + 2 bits.
    """
    width = bits + 32  # far more than log2 of any count of cuts, as the bound needs
    sides = {1: 1, -1: 1}  # the numerator and the denominator, by their power
    twos, cuts = 0, 1  # the power of 2 that has been cut off, and the c of the bound
    denominators: dict[int, int] = {}  # each q, with its power
    for p, end, q, power in progressions:
        product = sides[power]
        if p == q == 1:
            product *= math.factorial(end - 1)
        else:
            denominators[q] = denominators.get(q, 0) - (end - p) // q * power
            chunk = q * (CHUNK_BITS // end.bit_length() + 1)
            while end - p > chunk:
                product *= math.prod(range(p, p + chunk, q))
                p += chunk
                excess = max(product.bit_length() - width, 0)
                product, twos, cuts = product >> excess, twos + power * excess, cuts + 1
            product *= math.prod(range(p, end, q))
        if (excess := product.bit_length() - width) > 0:
            product, twos, cuts = product >> excess, twos + power * excess, cuts + 1
        sides[power] = product
    places = width + 1 + sides[-1].bit_length() - sides[1].bit_length()
    quotient = (sides[1] << places) // sides[-1]
    for q in [q for q in denominators if q & (q - 1) == 0]:  # powers of 2, as floats have
        twos += (q.bit_length() - 1) * denominators.pop(q)
    result = Interval(quotient - 16 * cuts, quotient + 16 * cuts, twos - places)
    for q, power in denominators.items():
        result = result.times(Interval(q, q, 0).power(power, bits), bits)
    return result


def uncancelled(factors: list[Factor]) -> Iterator[Factor]:
    """The progressions that are left when everything that can cancel has.

    Gamma functions whose arguments differ by whole numbers telescope. That makes
    Gamma(n+1) / Gamma(n+2) one factor, however large n is.
    """
    classes: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for p, end, q, power in factors:
        for z, z_power in (end, power), (p, -power):
            common = math.gcd(z, q)
            classes[z % q // common, q // common][z // common] += z_power
    for (_, q), powers in classes.items():
        if powers.total():
            raise NotExact
        power = 0
        for p, end in pairwise(sorted(powers)):
            power -= powers[p]
            if power:
                yield p, end, q, power


def _size(p: int, end: int, q: int, power: int) -> int:
    """A bound on the bits of a progression's numerator and denominator."""
    return (end - p) // q * abs(power) * (end.bit_length() + q.bit_length() - 1)


def _tree_product(numbers: range | list[int]) -> int:
    """The product, halves first, since Python multiplies numbers of like size fastest."""
    if len(numbers) <= 16:
        return math.prod(numbers)
    middle = len(numbers) // 2
    return _tree_product(numbers[:middle]) * _tree_product(numbers[middle:])
