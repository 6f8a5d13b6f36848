"""The user's own cases: listed inputs, and the rows of a count file."""

import json
import os
from collections.abc import Iterator
from typing import Any

from dmref.counts import as_counts
from dmref.errors import DmrefError, InvalidTypeError, InvalidValueError, quote
from dmref.files import read_counts
from dmref.files.source import load
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.settings import Settings
from dmref.oracle.data import data_cases
from dmref.oracle.inputs import given_case


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def input_cases(inputs: Any, settings: Settings) -> list[Case]:
    """The cases for (operation, arguments) pairs, or for a file of the protocol's requests."""
    is_file = is_path(inputs)
    items = _lines(inputs) if is_file else enumerate(inputs, 1)
    cases = []
    for number, item in items:
        try:
            operation, arguments = _request(item) if is_file else _pair(item)
            cases.append(given_case(operation, arguments, settings, str(number)))
        except DmrefError as error:
            place = f"{inputs}, line {number}" if is_file else f"input {number}"
            raise type(error)(f"{place}: {error}") from None
    return cases


def _lines(path: Any) -> Iterator[tuple[int, str]]:
    numbered = enumerate(load(path).text.split("\n"), 1)
    return ((number, line) for number, line in numbered if line.strip())


def _request(line: str) -> tuple[str, Any]:
    try:
        arguments = json.loads(line)
        return arguments.pop("op"), arguments
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        example = '{"op": "logpmf", "x": [1, 2], "alpha": [0.5, 3]}'
        raise InvalidValueError(f"this is no request such as {example}") from None


def _pair(item: Any) -> tuple[str, Any]:
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise InvalidTypeError(f"{quote(item)} is no pair of an operation and its arguments")
    return item[0], item[1]


def cases_from_data(data: Any, operations: list[str], settings: Settings) -> list[Case]:
    """The cases for the rows of a count file, or for rows in memory."""
    counts = read_counts(data) if is_path(data) else as_counts(data)
    return list(data_cases(counts, operations, settings))
