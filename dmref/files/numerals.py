"""Counts as files spell them: 3, 3.0, 1e3, 1,200 or 1.200,0."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from dmref.arithmetic import exact
from dmref.errors import DmrefError, InvalidValueError, TooLargeError, quote
from dmref.files import limits
from dmref.files.source import Source

DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")

# Loose on purpose: "12%" is then refused as a count, and not ignored as text.
NUMBER_LIKE = re.compile(r"[-+\u2212($€£]?[.,]?\d[\d.,'\u2019\s]*(?:[eE][-+]?\d+)?[%)$€£]?")
MISSING = re.compile(r"|n/?a|<na>|nan|null|none|nd|[-+]?inf(inity)?|[-\u2013?.*]+|#\S+[!?a]", re.I)

_SPACERS = "'\u2019 \u00a0\u2009\u202f"
# A number whose thousands are grouped by any of {0}, and whose decimal mark is {1}.
_GROUPED = r"[-+]?(?:[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+|\d+)(?:[{1}]\d*)?(?:[eE][-+]?\d+)?"
STYLES = {
    "point": re.compile(_GROUPED.format("," + _SPACERS, ".")),
    "comma": re.compile(_GROUPED.format("." + _SPACERS, ",")),
}


class ParseCache(dict[str, Any]):
    """A dict that parses each text at its first look-up. A large file has few distinct cells."""

    def __init__(self, parse: Callable[[str], Any]) -> None:
        self.parse = parse

    def __missing__(self, text: str) -> Any:
        self[text] = value = self.parse(text)
        return value

    def each(self, words: list[str], source: Source, line: int, start: int = 1) -> list[Any]:
        """The values of a line's words, or an error that points to the first bad one."""
        try:
            return list(map(self.__getitem__, words))
        except DmrefError as error:
            column = next(i for i, word in enumerate(words, start) if word not in self)
            raise source.error(error, line, column) from None


def is_number(cell: str) -> bool:
    return cell.isdigit() or bool(NUMBER_LIKE.fullmatch(cell))


def is_well_formed(cell: str) -> bool:
    return cell.isdigit() or any(style.fullmatch(cell) for style in STYLES.values())


def is_word(cell: str) -> bool:
    return not (is_number(cell) or MISSING.fullmatch(cell))


def count(plain: str, text: str = "") -> int:
    """The count that a plain decimal spells. An error quotes `text`, the file's own spelling."""
    text = text or plain
    if len(plain) <= limits.SAFE_DIGITS and plain.isascii() and plain.isdigit():
        return int(plain)
    if not DECIMAL.fullmatch(plain):
        raise InvalidValueError(f"{quote(text)} is not a count")
    value = exact(plain, "a count")
    if value < 0:
        raise InvalidValueError(f"{quote(text)} is negative, and a count is at least 0")
    if value.denominator != 1:
        raise InvalidValueError(
            f"{quote(text)} is not a whole number; "
            "the model needs raw counts, not relative abundances or other scaled values"
        )
    if value > limits.MAX_COUNT:
        raise TooLargeError(f"{quote(text)} is past the limit of {limits.MAX_COUNT:.0e} on a count")
    return value.numerator


def size(text: str, limit: int, what: str) -> int:
    """A number of samples or categories that a file declares, or implies by an id."""
    if (value := count(text)) > limit:
        raise TooLargeError(f"{value:,} is past the limit of {limit:,} {what}")
    return value


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark, if some of these cells make sense with only that one.

    >>> decimal_mark(["1,200", "3.0"]), decimal_mark(["3,0"]), decimal_mark(["1,200", "3"])
    ('point', 'comma', None)
    """
    marked = [cell for cell in cells if not cell.isdigit()]
    fits = {mark: set(filter(style.fullmatch, marked)) for mark, style in STYLES.items()}
    if fits["point"] - fits["comma"]:
        return "point"
    return "comma" if fits["comma"] - fits["point"] else None


def cell_count(cell: str, mark: str | None) -> int:
    """The count in a table's cell, where one mark is decimal and the other groups thousands.

    >>> cell_count("1,200", "point"), cell_count("1.200,0", "comma")
    (1200, 1200)
    """
    if not cell:
        raise InvalidValueError("the cell is empty; if that means 0, pass --empty zero")
    if cell.isdigit() or not STYLES[mark or "point"].fullmatch(cell):
        return count(cell)
    if mark is None and (found := re.search("[.,]", cell)):
        other, same = ("point", "comma") if found[0] == "," else ("comma", "point")
        raise InvalidValueError(
            f"the {same} in {quote(cell)} may group thousands (pass --decimal {other}) "
            f"or be the decimal mark (pass --decimal {same}; counts must be whole numbers)"
        )
    plain = cell.replace(".", "").replace(",", ".") if mark == "comma" else cell
    return count(re.sub(f"[,{_SPACERS}]", "", plain), cell)
