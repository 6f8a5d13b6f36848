"""`format()` for exact numbers: the presentations of a float, with every digit right."""

import re
from decimal import Decimal

from dmref.arithmetic.expressions.nodes import Node
from dmref.arithmetic.expressions.refinement import sign
from dmref.arithmetic.rounding import in_units, significant_digits
from dmref.errors import InvalidValueError, quote

DEFAULT_DIGITS = 17
FLOAT_DEFAULT_PLACES = 6  # what a float shows in a style such as "f", with no precision

SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<no_negative_zero>z?)"
    r"(?P<alternate>#?)(?P<zero_fill>0?)(?P<width>\d*)(?P<grouping>[,_]?)"
    r"(?:\.(?P<precision>\d+))?(?P<style>[eEfFgGn%]?)",
    re.DOTALL,
)


def _fixed(node: Node, places: int, percent: bool) -> str:
    units = Decimal(abs(in_units(node, places + 2 if percent else places)))
    return f"{Decimal((0, units.as_tuple().digits, -places)):f}"


def _significant(node: Node, digits: int, fixed_exponents: range) -> tuple[str, str]:
    """The unsigned digits, and the exponent's text unless the exponent is one of these."""
    rounded, shift = significant_digits(node, digits)
    exponent = rounded.adjusted() + shift
    figures = rounded.as_tuple().digits if rounded else (0,) * digits
    if exponent in fixed_exponents:
        return f"{Decimal((0, figures, exponent + 1 - digits)):f}", ""
    return f"{Decimal((0, figures, 1 - digits)):f}", f"e{Decimal(exponent):+03f}"


def _unsigned(node: Node, style: str, precision: str | None, alternate: bool) -> tuple[str, str]:
    """The digits with their point, and what follows them."""
    default = FLOAT_DEFAULT_PLACES if style else DEFAULT_DIGITS
    places = int(precision) if precision else default
    if style in ("f", "%"):
        return _fixed(node, places, style == "%"), style.strip("f")
    if style == "e":
        return _significant(node, places + 1, range(0))
    # With a precision but no style, a float keeps one digit after the point.
    kept = 1 if precision and not style else 0
    places = max(places, 1)
    digits, suffix = _significant(node, places, range(-4, places - kept))
    if alternate:
        return digits, suffix
    whole, _, fraction = digits.partition(".")
    fraction = fraction.rstrip("0").ljust(0 if suffix else kept, "0")
    return f"{whole}.{fraction}" if fraction else whole, suffix


def format_number(node: Node, specification: str) -> str:
    match = SPECIFICATION.fullmatch(specification)
    if match is None:
        raise InvalidValueError(f"{quote(specification)} is not a format for a Real")
    style, alternate = match["style"], bool(match["alternate"])
    digits, suffix = _unsigned(node, style.lower(), match["precision"], alternate)
    whole, point, fraction = digits.partition(".")
    rest = "." + fraction if point or alternate else ""
    rest += suffix.upper() if style.isupper() else suffix
    is_unsigned_zero = match["no_negative_zero"] and not digits.strip("0.")
    prefix = "-" if not is_unsigned_zero and sign(node) < 0 else match["sign"].strip("-")
    fill, width = match["fill"] or match["zero_fill"] or " ", int(match["width"] or 0)
    align = match["align"] or ("=" if match["zero_fill"] else ">")
    if match["grouping"]:  # leading zeros are grouped too
        padding = width - len(prefix + rest) if (fill, align) == ("0", "=") else 0
        whole = f"{Decimal(whole):0{max(padding, 1)},f}".replace(",", match["grouping"])
    if align == "=":
        return prefix + (whole + rest).rjust(width - len(prefix), fill)
    return format(prefix + whole + rest, f"{fill}{align}{width or ''}")
