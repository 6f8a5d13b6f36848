"""How numbers and other people's words are written, in every report and picture."""

from decimal import Decimal

from dmref.arithmetic import Number, Real
from dmref.errors import UndecidedError


def number(value: Number, digits: int) -> str:
    """A result, correctly rounded. Trailing zeros are right digits too, and stay.

    >>> number("1/4", 4), number(1234, 4), number(1234, 1), number(0, 4)
    ('0.2500', '1234', '1e+03', '0')
    """
    try:
        text = f"{Real(value):#.{digits}g}"
    except UndecidedError:  # all but a tie, such as 0.125 + 1e-99999, which one more digit settles
        text = f"{Real(value):#.{digits + 1}g}"
    text = text.replace(".e", "e").removesuffix(".")
    return text if text.strip("0.") else "0"


def rounded_number(rounded: Decimal, digits: int) -> str:
    """The same text, far quicker, for a result that is already rounded to so many digits.

    >>> rounded_number(Decimal("0.25"), 4), rounded_number(Decimal("2.5e-7"), 3)
    ('0.2500', '2.50e-07')
    """
    if not rounded:
        return "0"
    if -4 <= (exponent := rounded.adjusted()) < digits:
        return f"{rounded:.{digits - 1 - exponent}f}"
    return f"{rounded:.{digits - 1}e}".partition("e")[0] + f"e{exponent:+03}"


def setting(value: Number, digits: int = 12) -> str:
    """A value that was chosen and not computed, which needs no trailing zeros."""
    return f"{Real(value):.{digits}g}"


def printable(text: str) -> str:
    """Text from a file or another program, with no character that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def one_line(text: str, limit: int = 300) -> str:
    """The same, with its white space closed up, and cut to so many characters."""
    line = printable(" ".join(text[: 4 * limit].split()))
    return line if len(line) <= limit else line[: limit - 3] + "..."
