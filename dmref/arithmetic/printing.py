"""`format()` for exact numbers: the presentations of a float, with every digit right."""

import re
from decimal import Decimal

from dmref.arithmetic.expressions.nodes import Node
from dmref.arithmetic.expressions.refinement import sign
from dmref.arithmetic.rounding import in_units, significant_digits
from dmref.errors import InvalidValueError, quote

DEFAULT_DIGITS = 17

SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<keep_zeros>#?)(?P<zero_fill>0?)"
    r"(?P<width>\d*)(?P<grouping>[,_]?)(?:\.(?P<precision>\d+))?(?P<kind>[eEfFgG%]?)",
    re.DOTALL,
)


def _fixed(node: Node, places: int, percent: bool) -> str:
    units = Decimal(abs(in_units(node, places + 2 * percent)))
    return f"{Decimal((0, units.as_tuple().digits, -places)):f}"


def _significant(node: Node, digits: int, scientific: bool) -> tuple[str, str]:
    """The unsigned digits, and the exponent's text if one is due."""
    rounded, shift = significant_digits(node, digits)
    exponent = rounded.adjusted() + shift
    figures = rounded.as_tuple().digits if rounded else (0,) * digits
    if not scientific and -4 <= exponent < digits:
        return f"{Decimal((0, figures, exponent + 1 - digits)):f}", ""
    return f"{Decimal((0, figures, 1 - digits)):f}", f"e{Decimal(exponent):+03f}"


def _unsigned(node: Node, kind: str, precision: str | None, keep_zeros: bool) -> tuple[str, str]:
    """The digits with their point, and what follows them."""
    places = int(precision) if precision else 6 if kind else DEFAULT_DIGITS
    if kind in ("f", "%"):
        return _fixed(node, places, kind == "%"), kind.strip("f")
    if kind == "e":
        return _significant(node, places + 1, scientific=True)
    digits, suffix = _significant(node, max(places, 1), scientific=False)
    return digits if keep_zeros or "." not in digits else digits.rstrip("0").rstrip("."), suffix


def format_number(node: Node, specification: str) -> str:
    match = SPECIFICATION.fullmatch(specification)
    if match is None:
        raise InvalidValueError(f"{quote(specification)} is not a format for a Real")
    kind = match["kind"]
    digits, suffix = _unsigned(node, kind.lower(), match["precision"], bool(match["keep_zeros"]))
    whole, point, fraction = digits.partition(".")
    if match["grouping"]:
        whole = f"{Decimal(whole):,f}".replace(",", match["grouping"])
    body = whole + point + fraction + (suffix.upper() if kind.isupper() else suffix)
    prefix = "-" if sign(node) < 0 else match["sign"].strip("-")
    fill, width = match["fill"] or match["zero_fill"] or " ", int(match["width"] or 0)
    align = match["align"] or ("=" if match["zero_fill"] else ">")
    if align == "=":
        return prefix + body.rjust(width - len(prefix), fill)
    return format(prefix + body, f"{fill}{align}{width or ''}")
