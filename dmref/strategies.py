"""Hypothesis strategies for the oracle's regimes. They need `pip install hypothesis`.

`regime` is a name, several names or "all"; without it, the default regimes take turns.
"""

from collections.abc import Iterable

from hypothesis import strategies

from dmref.distributions import DirichletMultinomial
from dmref.oracle.domain import Dice, Domain, binary_format
from dmref.oracle.regimes import DEFAULT_REGIMES, REGIMES, Point, chosen

__all__ = ["DEFAULT_REGIMES", "REGIMES", "distributions", "points"]

MAX_CATEGORIES = 100  # Hypothesis has room for only so many choices in one example


def points(
    regime: str | Iterable[str] = DEFAULT_REGIMES, *, dtype: str = "float64"
) -> strategies.SearchStrategy[Point]:
    """Pairs (x, alpha): a list of ints, and a list of floats that the format holds exactly."""
    names, domain = chosen(regime, REGIMES, "regime"), Domain(binary_format(dtype))

    @strategies.composite
    def point(draw: strategies.DrawFn) -> Point:
        dice = Dice(lambda bound: draw(strategies.integers(0, bound - 1)), domain)
        picked = REGIMES[dice.choice(names)]
        return picked.roll(dice, min(dice.choice(picked.sizes), MAX_CATEGORIES))

    return point()


def distributions(
    regime: str | Iterable[str] = DEFAULT_REGIMES, *, dtype: str = "float64"
) -> strategies.SearchStrategy[DirichletMultinomial]:
    """The distributions that those points belong to."""
    return points(regime, dtype=dtype).map(lambda pair: DirichletMultinomial(pair[1], sum(pair[0])))
