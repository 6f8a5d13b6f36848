"""Factorials, series and numbers given by their enclosures, each as a `Real`."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import lcm

from dmref.arithmetic.expressions.factorials import Factorials
from dmref.arithmetic.expressions.nodes import ZERO, Enclosed, Node
from dmref.arithmetic.expressions.refinement import evaluate
from dmref.arithmetic.expressions.symbolic import Exact, NotExact
from dmref.arithmetic.interval import Interval
from dmref.arithmetic.real import Real, term_of, wrap
from dmref.arithmetic.special.series import GaussSum, RatioSum
from dmref.arithmetic.vector import Vector

Rational = Fraction | int


def _span(a: Rational, n: Rational) -> tuple[int, int, int]:
    """p, end and q such that a = p/q and a + n = end/q."""
    p, q = a.as_integer_ratio()
    if type(n) is int:
        return p, p + n * q, q
    common = lcm(q, n.denominator)
    return p * (common // q), int((a + n) * common), common


def rising(a: Rational, n: Rational) -> Real:
    """a^(n) = a (a+1) ... (a+n-1) = Gamma(a+n) / Gamma(a), for a >= 0.

    >>> rising(3, 4)
    Real(360)
    """
    p, end, q = _span(a, n)
    if p == 0 and n:
        return wrap(ZERO)
    return wrap(Factorials(([(p, end, q, 1)] if n else [], 0), (), True))


def rising_product(alpha: Vector, x: Mapping[int, int]) -> Real:
    """The product over k of alpha_k^(x_k), for counts above 0.

    >>> rising_product(Vector([3, 5, 7]), {0: 2, 2: 1})
    Real(84)
    """
    ratios = zip(map(alpha.ratio, x), x.values(), strict=True)
    factors = [(p, p + count * q, q, 1) for (p, q), count in ratios if p]
    return wrap(Factorials((factors, 0), (), True) if len(factors) == len(x) else ZERO)


def factorial(n: int) -> Real:
    """n! = 1^(n)."""
    return rising(1, n)


def gamma(a: Rational) -> Real:
    """Gamma(a) = 1^(a-1), for a > 0."""
    return rising(1, a - 1)


def multinomial_coefficient(counts: Iterable[int]) -> Real:
    """(x_1 + ... + x_K)! / (x_1! ... x_K!): the number of orders that the counts can come in.

    >>> multinomial_coefficient([1, 2, 3])
    Real(60)
    """
    counts = list(counts)
    below = [(1, count + 1, 1, -1) for count in counts if count > 1]
    return wrap(Factorials(([(1, sum(counts) + 1, 1, 1), *below], 0), (), True))


def hypergeometric_sum(
    above: tuple[Rational, Rational], below: tuple[Rational, Rational], terms: int, z: Rational = 1
) -> Real:
    """The sum over 0 <= j < terms of z^j a^(j) b^(j) / (c^(j) d^(j)), all of them positive.

    `above` is (a, b), and `below` is (c, d).
    >>> hypergeometric_sum((1, 1), (1, 2), 3)
    Real('11/6')
    """
    (a, b), (c, d) = above, below
    # Each of the four is scaled to whole numbers, and the other side makes up for the scale.
    scales = (
        c.denominator * d.denominator,
        z.numerator,
        a.denominator * b.denominator,
        z.denominator,
    )
    ranges = tuple(
        range(*(scale * part for part in _span(start, terms - 1)))
        for start, scale in zip((a, b, c, d), scales, strict=True)
    )
    return wrap(RatioSum(ranges, (), True))


def gauss_sum(a: Fraction, c: Fraction, x: Real) -> Real:
    """The sum over all j >= 0 of x^j a^(j) / c^(j), for positive a and c, and 0 <= x < 1."""
    operand = term_of(x)
    assert isinstance(operand, Node)
    return wrap(GaussSum((a, c), (operand,), True))


def enclosed(
    source: Callable[[int], Interval],
    *,
    positive: bool = False,
    definition: Callable[[], Real] | None = None,
    cost: int = 1,
) -> Real:
    """The finite number that every `source(bits)` contains, in intervals that shrink to it.

    `definition` builds the same number the slow, plain way; it is called only for an exact
    question. Both must be picklable, as a bound method or a partial of a function is. `cost` is
    the work of one enclosure, in additions.
    """
    exact_value = _ExactValue(definition) if definition else None
    return wrap(Enclosed((source, exact_value, cost), (), positive))


class _ExactValue:
    def __init__(self, definition: Callable[[], Real]) -> None:
        self.definition = definition

    def __eq__(self, other: object) -> bool:
        # Two nodes with equal sources are the same number, whatever their definitions.
        return isinstance(other, _ExactValue)

    def __call__(self, budget: int) -> Exact:
        term = term_of(self.definition())
        if not isinstance(term, Node):
            raise NotExact
        return evaluate(term, budget)
