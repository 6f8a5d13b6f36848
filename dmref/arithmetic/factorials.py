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

from dmref.arithmetic import elementary
from dmref.arithmetic.expressions import Node
from dmref.arithmetic.interval import Interval
from dmref.arithmetic.stirling import ERROR_UNITS, stirling, threshold
from dmref.arithmetic.symbolic import Exact, NotExact, afford

# (p, end, q, power) stands for (Gamma(end/q) / Gamma(p/q))^power, with p, end and q above 0.
# Where end - p is a multiple of q, that is the product of range(p, end, q), each over q.
Factor = tuple[int, int, int, int]

DIRECT_LENGTH = 300  # about where two Stirling series become cheaper than multiplying out
CHUNK_BITS = 1_024
MAX_MERGES = 16


class Factorials(Node):
    """`data` is the factors, and how many merges deep they lie."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        places = -(-bits // 32) * 32  # few distinct precisions, so that the tables are reused
        runs, gammas = _split(self.data[0], threshold(places))
        result = _multiply_out(runs, bits)
        if not gammas:
            return result
        # The powers add up to 0, so the constant of Stirling's series drops out.
        log = sum(power * stirling(0, p, q, places) for (p, q), power in gammas.items() if power)
        error = ERROR_UNITS * sum(map(abs, gammas.values()))
        return result.times(elementary.exp(Interval(log - error, log + error, -places), bits), bits)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        runs = list(_uncancelled(self.data[0]))
        afford(sum(_size(*run) for run in runs), budget)
        above, below = [1], [1]
        for p, end, q, power in runs:
            top, bottom = (above, below) if power > 0 else (below, above)
            top.append(_tree_product(range(p, end, q)) ** abs(power))
            bottom.append(q ** ((end - p) // q * abs(power)))
        return Fraction(_tree_product(above), _tree_product(below))


def merged(parts: Iterable[tuple[Node, int]]) -> Factorials | None:
    """The product of node^power as one node, if each is Factorials; only there do they cancel.

    Merging copies, so a long chain of multiplications must stop merging or take quadratic time.
    """
    factors: list[Factor] = []
    depth = 0
    for node, power in parts:
        if type(node) is not Factorials or node.data[1] >= MAX_MERGES:
            return None
        own, own_depth = node.data
        factors += own if power == 1 else [(p, end, q, e * power) for p, end, q, e in own]
        depth = max(depth, own_depth)
    return Factorials((factors, depth + 1), (), True)


def _split(factors: list[Factor], start: int) -> tuple[list[Factor], dict[tuple[int, int], int]]:
    """Short runs to multiply out, and the power of each Gamma(p/q) left, with p/q >= start."""
    runs: list[Factor] = []
    gammas: defaultdict[tuple[int, int], int] = defaultdict(int)
    longest = DIRECT_LENGTH + 2 * start
    for factor in factors:
        p, end, q, power = factor
        if 0 <= end - p <= longest * q and (end - p) % q == 0:
            runs.append(factor)
            continue
        for z, z_power in (end, power), (p, -power):
            # Gamma(z) = Gamma(z + m) / z^(m) lifts a small z into the series' range.
            lifted = z + max(0, start - z // q) * q
            gammas[lifted, q] += z_power
            if lifted > z:
                runs.append((z, lifted, q, -z_power))
    return runs, gammas


def _multiply_out(runs: list[Factor], bits: int) -> Interval:
    by_power: defaultdict[int, list[range]] = defaultdict(list)
    denominators: defaultdict[int, int] = defaultdict(int)
    for p, end, q, power in runs:
        by_power[power].append(range(p, end, q))
        denominators[q] -= (end - p) // q * power
    result, twos = Interval(1, 1, 0), 0
    for power, ranges in by_power.items():
        result = result.times(_truncated_product(ranges, bits).power(power, bits), bits)
    for q, power in denominators.items():
        if q & (q - 1):
            result = result.times(Interval(q, q, 0).power(power, bits), bits)
        else:
            twos += (q.bit_length() - 1) * power
    return Interval(result.low, result.high, result.exponent + twos)


def _truncated_product(ranges: list[range], bits: int) -> Interval:
    """The product of all the numbers, cut back to its leading bits as it grows.

    A cut to w bits loses under 2^(1-w) of the value, so after c cuts the truth is at most
    (1 + 2^(1-w))^c <= 1 + 4c 2^-w times the result: 4c units of a w-bit number.
    """
    width = bits + 32  # far more than log2 of any count of cuts, as the bound needs
    product, exponent, cuts = 1, 0, 0
    for numbers in ranges:
        step = CHUNK_BITS // numbers.stop.bit_length() + 1
        for start in range(0, len(numbers), step):
            product *= math.prod(numbers[start : start + step])
            excess = product.bit_length() - width
            if excess > 0:
                product >>= excess
                exponent += excess
                cuts += 1
    return Interval(product, product + 4 * cuts, exponent)


def _uncancelled(factors: list[Factor]) -> Iterator[Factor]:
    """The runs that are left when everything that can cancel has.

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
    """A bound on the bits of a run's numerator and denominator."""
    return (end - p) // q * abs(power) * (end.bit_length() + q.bit_length() - 1)


def _tree_product(numbers: range | list[int]) -> int:
    """The product, halves first, since Python multiplies numbers of like size fastest."""
    if len(numbers) <= 16:
        return math.prod(numbers)
    middle = len(numbers) // 2
    return _tree_product(numbers[:middle]) * _tree_product(numbers[middle:])
