"""What a model's own format has no room for: its categories' names, and how it was fitted."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from dmref.files.source import load

NAMES, SETTINGS = ".categories.json", ".settings.json"
VERSION = 1


class FitSettings(NamedTuple):
    method: str
    prior: tuple[Fraction, Fraction] | None = None  # the Gamma prior's shape and rate
    strength: Fraction | None = None


def read_names(prefix: str, categories: int) -> tuple[str, ...] | None:
    if not os.path.exists(prefix + NAMES):
        return None
    source = load(prefix + NAMES)
    with suppress(ValueError, RecursionError):
        match json.loads(source.text):
            case {"version": 1, "categories": None}:
                return None
            case {"version": 1, "categories": [*names]} if len(names) == categories:
                if all(isinstance(name, str) for name in names):
                    return tuple(names)
    raise source.error(f"does not name the model's {categories:,} categories; mend or delete it")


def read_settings(prefix: str, model_texts: Iterable[str]) -> FitSettings | None:
    """The settings, unless they were written for other numbers than these."""
    if not os.path.exists(prefix + SETTINGS):
        return None
    source = load(prefix + SETTINGS)
    with suppress(ValueError, TypeError, ZeroDivisionError, RecursionError):
        match json.loads(source.text):
            case {"version": 1, "sha256": checksum} if checksum != _checksum(model_texts):
                return None
            case {"version": 1, "method": None}:
                return None
            case {"version": 1, "method": str(method), "prior": prior, "strength": strength}:
                if prior is not None:
                    shape, rate = map(Fraction, prior)
                    prior = shape, rate
                return FitSettings(method, prior, None if strength is None else Fraction(strength))
    raise source.error("does not say how the model was fitted; mend or delete it")


def texts(
    prefix: str,
    model_texts: Iterable[str],
    names: Sequence[str] | None,
    settings: FitSettings | None,
) -> dict[str, str]:
    """The side files to write. Those of an older model are overwritten, so that none lingers."""
    contents: dict[str, dict[str, object]] = {}
    if names or os.path.exists(prefix + NAMES):
        contents[NAMES] = {"categories": names}
    if settings:
        contents[SETTINGS] = settings._asdict() | {"sha256": _checksum(model_texts)}
    elif os.path.exists(prefix + SETTINGS):
        contents[SETTINGS] = {"method": None}
    return {
        prefix + suffix: json.dumps({"version": VERSION} | content, default=str) + "\n"
        for suffix, content in contents.items()
    }


def _checksum(model_texts: Iterable[str]) -> str:
    return hashlib.sha256("".join(model_texts).encode()).hexdigest()
