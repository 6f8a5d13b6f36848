"""Regimes: named regions of (x, alpha), each of which breaks implementations in its own way."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from dmref.distributions import PolyaUrn
from dmref.errors import InvalidValueError, quote
from dmref.oracle.cases.domain import Dice

Point = tuple[list[int], list[float]]  # x and alpha


def _typical(dice: Dice, alpha: list[float], n: int) -> list[int]:
    """Counts that the urn itself gives."""
    colours = PolyaUrn(alpha).run(n, dice.below)
    return [colours.count(k) for k in range(len(alpha))]


def _all_in(place: int, n: int, categories: int) -> list[int]:
    return [n * (k == place) for k in range(categories)]


def _far(dice: Dice) -> int:
    """A number of decades: often about where a format's digits run out, else anywhere beyond."""
    digits = dice.domain.digits
    last = dice.domain.top_decade if dice.one_in(3) else digits + 3
    return dice.between(digits // 4 + 2, last)


def ordinary(dice: Dice, categories: int) -> Point:
    alpha = dice.alphas(categories, -1, 1)
    return _typical(dice, alpha, dice.total(1, 60)), alpha


def tiny_alpha(dice: Dice, categories: int) -> Point:
    decade, n = -_far(dice), dice.total(1, 60)
    alpha = dice.alphas(categories, decade - 1, decade)
    if dice.one_in(3):
        return _all_in(dice.below(categories), n, categories), alpha
    return dice.split(n, categories), alpha


def huge_alpha(dice: Dice, categories: int) -> Point:
    decade = dice.decade(dice.domain.digits // 4 + 2, _far(dice))
    return dice.split(dice.total(1, 200), categories), dice.alphas(categories, decade, decade)


def huge_n(dice: Dice, categories: int) -> Point:
    exact = 2**dice.domain.kind.precision
    n = dice.total(min(1_000, exact // 4), exact)
    if not dice.one_in(4):
        return dice.split(n, categories), dice.alphas(categories, -1, 1)
    # A large concentration too, with counts near their means, so that the answer stays small.
    decade = dice.decade(2, dice.domain.digits)
    alpha = dice.alphas(categories, decade, decade)
    unit = n / sum(map(Fraction, alpha))
    x = [math.floor(unit * Fraction(a)) for a in alpha[1:]]
    return [n - sum(x), *x], alpha


def sparse(dice: Dice, categories: int) -> Point:
    x = [0] * categories
    for count in dice.split(dice.total(1, 100), dice.between(1, 8)):
        x[dice.below(categories)] += count
    return x, dice.alphas(categories, -4, -1)


def near_certain(dice: Dice, categories: int) -> Point:
    place, gap = dice.below(categories), _far(dice)
    decade = dice.decade(0, min(gap, dice.domain.digits + 3))
    alpha = dice.alphas(categories, decade - gap - 1, decade - gap)
    alpha[place] = dice.alpha(decade, decade)
    return _all_in(place, dice.total(1, 60), categories), alpha


def mixed_scale(dice: Dice, categories: int) -> Point:
    reach = _far(dice)
    alpha = dice.alphas(categories, -reach, reach)
    alpha[dice.below(categories)] = dice.alpha(-reach, -1)
    largest = dice.domain.largest_n // categories if dice.one_in(4) else 30
    return [dice.total(0, largest) for _ in range(categories)], alpha


def tail(dice: Dice, categories: int) -> Point:
    place, n = dice.below(categories), dice.total(20, 1_000)
    alpha = dice.alphas(categories, 1, 3)
    alpha[place] = dice.alpha(-1, 0)
    x = dice.split(dice.between(0, n // 2), categories)
    x[place] += n - sum(x)
    return x, alpha


def empty(dice: Dice, categories: int) -> Point:
    reach = _far(dice) if dice.one_in(3) else 1
    return [0] * categories, dice.alphas(categories, -reach, reach)


def zeros(dice: Dice, categories: int) -> Point:
    x, alpha = ordinary(dice, categories)
    place = dice.below(categories)
    x[place], alpha[place] = x[place] * dice.below(2), 0.0
    return x, alpha


def subnormal(dice: Dice, categories: int) -> Point:
    x, alpha = ordinary(dice, categories)
    kind = dice.domain.kind
    for place in range(categories) if dice.one_in(3) else [dice.below(categories)]:
        units = dice.between(1, 2 ** dice.between(1, kind.precision - 1) - 1)
        alpha[place] = units * kind.smallest_subnormal
    return x, alpha


def off_support(dice: Dice, categories: int) -> Point:
    x, alpha = ordinary(dice, categories)
    place, deficit = dice.below(categories), dice.between(1, 3)
    x[place - 1] += x[place] + deficit
    x[place] = -deficit
    return x, alpha


class Regime(NamedTuple):
    roll: Callable[[Dice, int], Point]
    after: str  # the bug that it is after
    sizes: tuple[int, ...] = (2, 3, 4, 5)  # few, since some libraries compile for each
    default: bool = True


REGIMES = {
    "ordinary": Regime(ordinary, "a mistake in the formula"),
    "tiny-alpha": Regime(tiny_alpha, "underflow, or a floor on alpha"),
    "huge-alpha": Regime(huge_alpha, "cancellation between functions of alpha; overflow"),
    "huge-n": Regime(huge_n, "cancellation between functions of n; integer overflow"),
    "sparse": Regime(sparse, "mishandled zero counts; long sums", sizes=(30, 100, 1_000)),
    "near-certain": Regime(near_certain, "cancellation in 1 - p; a probability above 1"),
    "mixed-scale": Regime(mixed_scale, "a small alpha or count lost beside a large one"),
    "tail": Regime(tail, "a tail taken as 1 minus the other; underflow before a log"),
    "empty": Regime(empty, "n = 0 taken for an error, or 0/0"),
    "zeros": Regime(zeros, "an alpha of 0, whose category never occurs", default=False),
    "subnormal": Regime(subnormal, "an alpha flushed to 0; overflow in 1/alpha", default=False),
    "off-support": Regime(off_support, "a negative count given a probability", default=False),
}
DEFAULT_REGIMES = tuple(name for name, regime in REGIMES.items() if regime.default)


def chosen(names: str | Iterable[str], known: Iterable[str], what: str) -> list[str]:
    """The known names that are asked for, in their own order. "all" asks for every one."""
    asked, order = [names] if isinstance(names, str) else list(names), list(known)
    for name in asked:
        if name not in ("all", *order):
            raise InvalidValueError(f"{quote(name)} is no {what}; choose from {', '.join(order)}")
    return [name for name in order if name in asked or "all" in asked]
