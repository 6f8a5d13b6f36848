"""Hypothesis strategies for the oracle's regimes. They need `pip install hypothesis`.

`regime` is a name, several names or "all"; without it, the default regimes take turns.
"""

from collections.abc import Iterable
from typing import Any

from hypothesis import strategies

from dmref.distributions import DirichletMultinomial
from dmref.errors import InvalidValueError, quote
from dmref.oracle.cases.domain import Domain, RandomInputs, binary_format
from dmref.oracle.cases.parameters import PARAMETERISATIONS, rewritten
from dmref.oracle.cases.regimes import DEFAULT_REGIMES, REGIMES, Point, chosen
from dmref.oracle.cases.settings import one_of
from dmref.oracle.operations import VALUE_OPERATIONS

__all__ = ["DEFAULT_REGIMES", "REGIMES", "arguments", "distributions", "points"]

MAX_CATEGORIES = 100  # Hypothesis has room for only so many choices in one example


def arguments(
    operation: str,
    regime: str | Iterable[str] = DEFAULT_REGIMES,
    *,
    dtype: str = "float64",
    parameters: str = "alpha",
) -> strategies.SearchStrategy[Any]:
    """Tuples of arguments for an operation that has one true answer, such as "betabinom_sf"."""
    if operation not in VALUE_OPERATIONS:
        raise InvalidValueError(f"{quote(operation)} is none of {', '.join(VALUE_OPERATIONS)}")
    record = VALUE_OPERATIONS[operation]
    names = [
        name for name in chosen(regime, REGIMES, "regime") if name not in record.signature.skips
    ]
    if not names:
        raise InvalidValueError(f"{operation} has no cases in {quote(regime)}")
    one_of(PARAMETERISATIONS, parameters, "parameters")
    domain = record.domain(Domain(binary_format(dtype), max_categories=MAX_CATEGORIES))

    @strategies.composite
    def drawn(draw: strategies.DrawFn) -> tuple[Any, ...]:
        random = RandomInputs(lambda bound: draw(strategies.integers(0, bound - 1)), domain)
        plain = record.named(*record.signature.draw(random, random.choice(names)))
        return tuple(rewritten(plain, parameters, domain.dtype).values())

    return drawn()


def points(
    regime: str | Iterable[str] = DEFAULT_REGIMES, *, dtype: str = "float64"
) -> strategies.SearchStrategy[Point]:
    """Pairs (x, alpha): a list of ints, and a list of floats that the format holds exactly."""
    return arguments("logpmf", regime, dtype=dtype)


def distributions(
    regime: str | Iterable[str] = DEFAULT_REGIMES, *, dtype: str = "float64"
) -> strategies.SearchStrategy[DirichletMultinomial]:
    """The distributions that those points belong to."""
    return points(regime, dtype=dtype).map(lambda pair: DirichletMultinomial(pair[1], sum(pair[0])))
