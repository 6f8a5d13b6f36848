"""Model files: the pair `model.lambda` and `model.alphas`, SAM's mixtures, and Easel's."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import ROUND_HALF_EVEN, Decimal
from fractions import Fraction
from typing import NamedTuple

from dmref.arithmetic import decimal_context, exact, natural
from dmref.distributions import DirichletMixture
from dmref.distributions.count_vectors import one_each
from dmref.errors import DmrefError, InvalidValueError, quote
from dmref.files import numerals
from dmref.files.atomic import write_together
from dmref.files.source import PathLike, Source, load, path_text

REPEATING_DIGITS = 40  # the fewest that a number such as 1/3 is given
NAMES_SUFFIX, NAMES_VERSION = ".categories.json", 1
SAM_SUM_TOLERANCE = Fraction(1, 100)


class Model(NamedTuple):
    mixture: DirichletMixture
    category_names: tuple[str, ...] | None = None


def read_mixture(path: PathLike) -> DirichletMixture:
    """The mixture in a SAM or Easel file, or in a pair named by its prefix or by either file."""
    return read_model(path).mixture


def read_model(path: PathLike) -> Model:
    """The same, with the names of the categories where the file has them."""
    path = path_text(path)
    prefix = re.sub(r"\.(lambda|alphas)(\.gz)?$", "", path)
    weights, alphas = (_or_gzipped(prefix + end, path) for end in (".lambda", ".alphas"))
    # The corpus `ap` and its model `ap.lambda` may share a name.
    if prefix != path or os.path.exists(weights) or os.path.exists(alphas):
        mixture = _read_pair(load(weights), load(alphas))
        return Model(mixture, _read_names(prefix + NAMES_SUFFIX, mixture.categories))
    if path != "-" and not os.path.exists(path):
        raise FileNotFoundError(f"there is no model {path}, nor {weights} and {alphas}")
    source = load(path)
    is_sam = re.search(r"^[ \t]*Alpha[ \t]*=", source.text, re.MULTILINE)
    return _read_sam(source) if is_sam else _read_easel(source)


def _or_gzipped(path: str, named: str) -> str:
    packed = path + ".gz"
    wanted = named.endswith(".gz") or not os.path.exists(path)
    return packed if wanted and os.path.exists(packed) else path


def _read_pair(lambdas: Source, alphas: Source) -> DirichletMixture:
    weights = [w for number, line in lambdas.lines() for w in _numbers(lambdas, number, line)]
    if not weights:
        raise lambdas.error("has no weights")
    why = f"one for each weight in {lambdas.name}"
    rows = [_numbers(alphas, number, line, len(weights), why) for number, line in alphas.lines()]
    if not rows:
        raise alphas.error("has no alphas")
    both = Source(f"{lambdas.name} and {alphas.name}", "")
    return _mixture(both, weights, list(zip(*rows, strict=True)))


def _read_names(path: str, categories: int) -> tuple[str, ...] | None:
    if not os.path.exists(path):
        return None
    source = load(path)
    with suppress(ValueError, RecursionError):
        match json.loads(source.text):
            case {"version": version, "categories": None} if version == NAMES_VERSION:
                return None
            case {"version": version, "categories": [*names]} if version == NAMES_VERSION:
                if len(names) == categories and all(isinstance(name, str) for name in names):
                    return tuple(names)
    raise source.error(f"does not name the model's {categories:,} categories; mend or delete it")


def _read_easel(source: Source) -> Model:
    lines = list(source.lines())
    if not lines or not (shape := re.fullmatch(r"([0-9]{1,9})\s+([0-9]{1,9})", lines[0][1])):
        raise source.error(
            "is not a model: expected the prefix of a .lambda and .alphas pair, "
            "a SAM file with Alpha= lines, or an Easel file that starts with K and M"
        )
    categories, components = map(int, shape.groups())
    why = f"a weight and {categories} alphas"
    rows = [_numbers(source, number, line, 1 + categories, why) for number, line in lines[1:]]
    if len(rows) != components:
        raise source.error(f"declares {components} components, but has {len(rows)}", lines[0][0])
    return Model(_mixture(source, [row[0] for row in rows], [row[1:] for row in rows]))


def _read_sam(source: Source) -> Model:
    weights, alphas, settings = [], [], {}
    for number, line in source.lines():
        key, _, value = (part.strip() for part in line.partition("="))
        value = value.partition("//")[0]
        if key == "Mixture":
            weights += _numbers(source, number, value, 1, "the component's weight")
        elif key == "Alpha":
            declared, *alpha = _numbers(source, number, value) or [Fraction(0)]
            if abs(sum(alpha) - declared) > SAM_SUM_TOLERANCE * declared:
                raise source.error("the first number of Alpha= must be the sum of the rest", number)
            alphas.append(alpha)
        else:
            settings[key] = value.split()
    if len(weights) != len(alphas):
        raise source.error(f"has {len(weights)} Mixture= lines, but {len(alphas)} Alpha= lines")
    mixture = _mixture(source, weights, alphas)
    for key, found in (("NumDistr", len(weights)), ("AlphaChar", mixture.categories)):
        if settings.get(key, [str(found)]) != [str(found)]:
            raise source.error(f"declares {key}= {quote(' '.join(settings[key]))}, but has {found}")
    order = settings.get("Order", [])
    return Model(mixture, tuple(order) if len(order) == mixture.categories else None)


def _numbers(
    source: Source, number: int, line: str, expected: int | None = None, why: str = ""
) -> list[Fraction]:
    values = numerals.Parsed(_parameter).each(line.split(), source, number)
    if expected not in (None, len(values)):
        raise source.error(f"has {len(values)} numbers, not {expected}: {why}", number)
    return values


def _parameter(word: str) -> Fraction:
    if not numerals.DECIMAL.fullmatch(word):
        raise InvalidValueError(f"{quote(word)} is not a number such as 0.25")
    if (value := exact(word, "a parameter")) < 0:
        raise InvalidValueError(f"{quote(word)} is negative")
    return value


def _mixture(
    source: Source, weights: list[Fraction], alphas: Sequence[Sequence[Fraction]]
) -> DirichletMixture:
    try:
        return DirichletMixture(weights, alphas)
    except DmrefError as error:
        raise source.error(error) from None


def write_mixture(
    mixture: DirichletMixture,
    prefix: PathLike,
    digits: int | None = None,
    *,
    names: Sequence[str] | None = None,
) -> None:
    """Replace `prefix.lambda` and `prefix.alphas` together, with the categories' names beside them.

    Numbers are rounded to `digits` significant digits. Without it, a decimal that ends is
    written in full, and any other to at least 40 digits.
    """
    if digits is not None and not (digits := natural(digits, "digits")):
        raise InvalidValueError("digits must be at least 1, not 0")
    table = [mixture.weights, *zip(*mixture.alphas, strict=True)]
    lines = [" ".join(_decimal_text(value, digits) for value in row) + "\n" for row in table]
    prefix = path_text(prefix)
    texts = {".lambda": lines[0], ".alphas": "".join(lines[1:])}
    if names is not None:
        names = list(map(str, one_each(names, mixture.categories, "names")))
    if names or os.path.exists(prefix + NAMES_SUFFIX):  # an older model's names must not linger
        texts[NAMES_SUFFIX] = json.dumps({"version": NAMES_VERSION, "categories": names}) + "\n"
    write_together({prefix + suffix: text.encode() for suffix, text in texts.items()})


def _decimal_text(value: Fraction, digits: int | None) -> str:
    top, bottom = value.as_integer_ratio()
    if digits is None:
        # The decimal ends if the denominator divides a power of ten, and then within `places`.
        places = bottom.bit_length()
        ends = pow(10, places, bottom) == 0
        digits = top.bit_length() + places if ends else max(REPEATING_DIGITS, places // 3 + 2)
    context = decimal_context(digits, ROUND_HALF_EVEN)
    rounded = context.divide(Decimal(top), Decimal(bottom)).normalize(context)
    return f"{rounded:f}" if -5 < rounded.adjusted() < 16 else f"{rounded:e}"
