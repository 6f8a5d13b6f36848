"""Other parameters that a target may take in the place of alpha.

log-alpha       log_alpha = log(alpha)
concentration   (shares, concentration), where alpha = concentration * shares
rho             (shares, rho), where the concentration is 1 / rho - 1

The beta-binomial has (log_a, log_b), or one share. A mixture has these for each component.
In the oracle's code, `terms` is the name of one of these parameterisations, or "alpha".
"""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from dmref.arithmetic import BinaryFormat, Real, decimal_context
from dmref.oracle.cases.arguments import Arguments, mapped, on_simplex

# exp(log_alpha) is irrational, so a fraction within 2^-200 of it stands in. That moves an answer
# by under 2^-200 of its sensitivity, where the stable grade allows 2^-49 of it.
STAND_IN_BITS = 200

_NAMES: dict[str, dict[str, tuple[str, ...]]] = {
    "alpha": {},
    "log-alpha": {name: (f"log_{name}",) for name in ("alpha", "alphas", "a", "b")},
    **{
        size: {
            "alpha": ("shares", size),
            "alphas": ("shares", f"{size}s"),
            "a": ("share",),
            "b": (size,),
        }
        for size in ("concentration", "rho")
    },
}
PARAMETERISATIONS = tuple(_NAMES)
_TERMS_BY_ARGUMENT = {
    new[-1]: terms for terms, names in _NAMES.items() for old, new in names.items() if old != "a"
}


def renamed(parameters: Iterable[str], terms: str) -> tuple[str, ...]:
    """The names of an operation's parameters in other terms.

    >>> renamed(("k", "n", "a", "b"), "rho")
    ('k', 'n', 'share', 'rho')
    """
    return tuple(new for name in parameters for new in _NAMES[terms].get(name, (name,)))


def terms_of(arguments: Arguments) -> str:
    """The parameterisation that the arguments' names show."""
    for name in arguments:
        if name in _TERMS_BY_ARGUMENT:
            return _TERMS_BY_ARGUMENT[name]
    return "alpha"


def rewritten(arguments: Arguments, terms: str, dtype: BinaryFormat) -> Arguments:
    """Nearly the same arguments in other terms, exact in the format."""
    if terms == "alpha":
        return dict(arguments)
    values: list[Any] = []
    for name, value in arguments.items():
        if name not in _NAMES[terms]:
            values.append(value)
        elif terms == "log-alpha":
            values.append(mapped(lambda alpha: _log(alpha, dtype), value))
        elif name == "alpha":
            values += _split(value, terms, dtype)
        elif name == "alphas":
            values += map(list, zip(*(_split(alpha, terms, dtype) for alpha in value), strict=True))
        elif name == "a":
            shares, size = _split([value, arguments["b"]], terms, dtype)
            values += [shares[0], size]
    return dict(zip(renamed(arguments, terms), values, strict=True))


def in_alpha(arguments: Arguments, exact: bool = True) -> Arguments:
    """The arguments in terms of alpha, as fractions or else as floats.

    >>> in_alpha({"shares": [0.25, 0.75], "rho": 0.2, "n": 3}, exact=False)
    {'alpha': [1.0, 3.0], 'n': 3}
    """
    if (terms := terms_of(arguments)) == "alpha":
        return arguments
    number: Callable[[Any], Any] = Fraction if exact else float

    def joined(shares: list[Any], size: Any) -> list[Any]:
        concentration = (1 - number(size)) / number(size) if terms == "rho" else number(size)
        return [concentration * number(share) for share in shares]

    plain: Arguments = {}
    for name, value in arguments.items():
        if name.startswith("log_"):
            plain[name.removeprefix("log_")] = mapped(_exp if exact else _float_exp, value)
        elif name == "share":
            plain["a"], plain["b"] = joined([value, 1 - number(value)], arguments[terms])
        elif name == "shares" and terms in arguments:
            plain["alpha"] = joined(value, arguments[terms])
        elif name == "shares":
            plain["alphas"] = list(map(joined, value, arguments[f"{terms}s"]))
        elif name not in _TERMS_BY_ARGUMENT:
            plain[name] = value
    return plain


def _log(alpha: float, dtype: BinaryFormat) -> float:
    if not alpha:
        return -math.inf
    # Decimal's log is the same on every platform.
    return dtype.round(float(decimal_context(17).ln(Decimal.from_float(alpha))))


def _split(alpha: list[float], terms: str, dtype: BinaryFormat) -> tuple[list[float], float]:
    total = math.fsum(alpha)
    size = min(1 / (1 + total), float(1 - dtype.unit_roundoff)) if terms == "rho" else total
    return on_simplex(alpha, dtype), dtype.round(size)


@lru_cache(maxsize=4_096)
def _exp(log: Fraction | float) -> Fraction:
    if log in (0, -math.inf):
        return Fraction(1 if log == 0 else 0)
    return Real(log).exp().enclosure(STAND_IN_BITS).bounds()[0]


def _float_exp(log: float) -> float:
    return math.exp(log) if log < 709 else math.inf
