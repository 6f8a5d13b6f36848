"""The four M-steps by name, with their settings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from dmref.arithmetic import Number, exact
from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidTypeError, InvalidValueError, quote
from dmref.estimation.prior import GammaPrior

METHODS = ("ml", "map", "loo", "smoothed")


@dataclass(frozen=True)
class Method:
    """`shape` and `rate` are the prior's, under `map`; `strength` is that of `smoothed`."""

    name: str
    shape: Fraction = Fraction(0)
    rate: Fraction = Fraction(0)
    strength: Fraction = Fraction(0)


def checked_method(name: str, prior: GammaPrior | None, strength: Number | None) -> Method:
    """The method of that name. A strength that is not given is left at 0, to be chosen."""
    if name not in METHODS:
        raise InvalidValueError(
            f"the method must be one of {', '.join(METHODS)}, not {quote(name)}"
        )
    for setting, value, owner in ("prior", prior, "map"), ("strength", strength, "smoothed"):
        if value is not None and name != owner:
            raise InvalidValueError(f"a {setting} belongs to the method {owner}, not to {name}")
    if name == "map":
        prior = GammaPrior("0.1", "0.1") if prior is None else prior
        if not isinstance(prior, GammaPrior):
            raise InvalidTypeError(f"the prior must be a GammaPrior, not {quote(prior)}")
        return Method(name, _moderate(prior.shape, "the shape"), _moderate(prior.rate, "the rate"))
    if strength is None:
        return Method(name)
    return Method(name, strength=_moderate(strength, "the strength"))


def _moderate(value: Number, name: str) -> Fraction:
    number = exact(value, name)
    if not Fraction(1, 10**20) <= number <= 10**20:
        raise InvalidValueError(f"{name} must be from 1e-20 to 1e20, not {quote(value)}")
    return number


def checked_mixture(mixture: object) -> DirichletMixture:
    if not isinstance(mixture, DirichletMixture):
        raise InvalidTypeError(f"a model must be a DirichletMixture, not {quote(mixture)}")
    return mixture


def default_method(counts: Counts, prior: GammaPrior | None, strength: Number | None) -> str:
    """The method that a setting implies, or else the one whose mixtures do best on new data."""
    if prior is not None:
        return "map"
    wide = counts.categories > sum(counts.frequencies)
    return "smoothed" if wide or strength is not None else "map"


def background(
    rows: Iterable[Mapping[int, int]], frequencies: Iterable[int], categories: int
) -> list[int]:
    """What `smoothed` shrinks the shares towards, up to scale: how many rows use each category.

    They are counted in halves, and a category in no row gets one half, so that it stays possible.

    >>> background([{0: 5}, {0: 1, 1: 2}], [1, 1], 3)
    [4, 2, 1]
    """
    halves: Counter[int] = Counter()
    for row, frequency in zip(rows, frequencies, strict=True):
        for k in row:
            halves[k] += 2 * frequency
    return [halves[k] or 1 for k in range(categories)]
