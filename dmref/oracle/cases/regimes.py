"""Regimes: named regions of (x, alpha), each of which breaks implementations in its own way."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from dmref.distributions import PolyaUrn
from dmref.errors import InvalidValueError, quote
from dmref.oracle.cases.domain import RandomInputs

Point = tuple[list[int], list[float]]  # x and alpha


def _typical(random: RandomInputs, alpha: list[float], n: int) -> list[int]:
    """Counts that the urn itself gives."""
    colours = PolyaUrn(alpha).run(n, random.below)
    return [colours.count(k) for k in range(len(alpha))]


def _all_in(place: int, n: int, categories: int) -> list[int]:
    return [n if k == place else 0 for k in range(categories)]


def _many_decades(random: RandomInputs) -> int:
    """A number of decades: often about where a format's digits run out, else anywhere beyond."""
    digits = random.domain.digits
    last = random.domain.top_decade if random.one_in(3) else digits + 3
    return random.between(digits // 4 + 2, last)


def ordinary(random: RandomInputs, categories: int) -> Point:
    alpha = random.alphas(categories, -1, 1)
    return _typical(random, alpha, random.total(1, 60)), alpha


def tiny_alpha(random: RandomInputs, categories: int) -> Point:
    decade, n = -_many_decades(random), random.total(1, 60)
    alpha = random.alphas(categories, decade - 1, decade)
    if random.one_in(3):
        return _all_in(random.below(categories), n, categories), alpha
    return random.split(n, categories), alpha


def huge_alpha(random: RandomInputs, categories: int) -> Point:
    decade = random.decade(random.domain.digits // 4 + 2, _many_decades(random))
    return random.split(random.total(1, 200), categories), random.alphas(categories, decade, decade)


def huge_n(random: RandomInputs, categories: int) -> Point:
    exact = 2**random.domain.dtype.precision
    n = random.total(min(1_000, exact // 4), exact)
    if not random.one_in(4):
        return random.split(n, categories), random.alphas(categories, -1, 1)
    # A large concentration too, with counts near their means, so that the answer stays small.
    decade = random.decade(2, random.domain.digits)
    alpha = random.alphas(categories, decade, decade)
    unit = n / sum(map(Fraction, alpha))
    x = [math.floor(unit * Fraction(a)) for a in alpha[1:]]
    return [n - sum(x), *x], alpha


def sparse(random: RandomInputs, categories: int) -> Point:
    x = [0] * categories
    for count in random.split(random.total(1, 100), random.between(1, 8)):
        x[random.below(categories)] += count
    return x, random.alphas(categories, -4, -1)


def near_certain(random: RandomInputs, categories: int) -> Point:
    place, gap = random.below(categories), _many_decades(random)
    decade = random.decade(0, min(gap, random.domain.digits + 3))
    alpha = random.alphas(categories, decade - gap - 1, decade - gap)
    alpha[place] = random.alpha(decade, decade)
    return _all_in(place, random.total(1, 60), categories), alpha


def mixed_scale(random: RandomInputs, categories: int) -> Point:
    decades = _many_decades(random)
    alpha = random.alphas(categories, -decades, decades)
    alpha[random.below(categories)] = random.alpha(-decades, -1)
    largest = random.domain.largest_n // categories if random.one_in(4) else 30
    return [random.total(0, largest) for _ in range(categories)], alpha


def tail(random: RandomInputs, categories: int) -> Point:
    place, n = random.below(categories), random.total(20, 1_000)
    alpha = random.alphas(categories, 1, 3)
    alpha[place] = random.alpha(-1, 0)
    x = random.split(random.between(0, n // 2), categories)
    x[place] += n - sum(x)
    return x, alpha


def empty(random: RandomInputs, categories: int) -> Point:
    decades = _many_decades(random) if random.one_in(3) else 1
    return [0] * categories, random.alphas(categories, -decades, decades)


def moderate(random: RandomInputs, categories: int) -> Point:
    top = random.domain.digits // 4 + 1
    decade = random.decade(1 - top, top - 1)
    alpha = random.alphas(categories, decade - 1, decade + 1)
    return random.near_mean(alpha, random.total(1, 20_000)), alpha


def many_categories(random: RandomInputs, categories: int) -> Point:
    alpha = random.alphas(categories, -2, 1)
    return random.split(random.total(categories, 20_000), categories), alpha


def zeros(random: RandomInputs, categories: int) -> Point:
    x, alpha = ordinary(random, categories)
    place = random.below(categories)
    x[place], alpha[place] = x[place] * random.below(2), 0.0
    return x, alpha


def subnormal(random: RandomInputs, categories: int) -> Point:
    x, alpha = ordinary(random, categories)
    dtype = random.domain.dtype
    for place in range(categories) if random.one_in(3) else [random.below(categories)]:
        units = random.between(1, 2 ** random.between(1, dtype.precision - 1) - 1)
        alpha[place] = units * dtype.smallest_subnormal
    return x, alpha


def off_support(random: RandomInputs, categories: int) -> Point:
    x, alpha = ordinary(random, categories)
    place, deficit = random.below(categories), random.between(1, 3)
    x[place - 1] += x[place] + deficit
    x[place] = -deficit
    return x, alpha


class Regime(NamedTuple):
    draw: Callable[[RandomInputs, int], Point]
    bug: str  # the bug that it looks for
    sizes: tuple[int, ...] = (2, 3, 4, 5)  # few, since some libraries compile for each
    default: bool = True
    released: bool = True  # in 0.1.0. A check takes a later regime's cases from the plan alone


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
    "moderate": Regime(
        moderate,
        "a series that changes over, or a table that ends",
        (2, 3, 4, 6, 9, 13, 20, 33, 70),
        released=False,
    ),
    "many-categories": Regime(
        many_categories, "a fixed buffer; long sums", (71, 100, 300, 1_000), released=False
    ),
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
