"""Mixtures as text: the pair `model.lambda` and `model.alphas`, SAM's format, and Easel's."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_EVEN, Decimal
from fractions import Fraction

from dmref.arithmetic import decimal_context, exact
from dmref.distributions import DirichletMixture
from dmref.errors import DmrefError, InvalidValueError, quote
from dmref.files import numerals
from dmref.files.source import Source

REPEATING_DIGITS = 40  # the fewest that a number such as 1/3 is given
SAM_SUM_TOLERANCE = Fraction(1, 100)
EASEL_ZERO = Fraction(1, 10**300)  # Easel refuses an alpha of 0


def read_pair(lambdas: Source, alphas: Source) -> DirichletMixture:
    weights = [w for number, line in lambdas.lines() for w in _numbers(lambdas, number, line)]
    if not weights:
        raise lambdas.error("has no weights")
    why = f"one for each weight in {lambdas.name}"
    rows = [_numbers(alphas, number, line, len(weights), why) for number, line in alphas.lines()]
    if not rows:
        raise alphas.error("has no alphas")
    both = Source(f"{lambdas.name} and {alphas.name}", "")
    return _mixture(both, weights, list(zip(*rows, strict=True)))


def read_single_file(source: Source) -> DirichletMixture:
    is_sam = re.search(r"^[ \t]*Alpha[ \t]*=", source.text, re.MULTILINE)
    return _read_sam(source) if is_sam else _read_easel(source)


def _read_easel(source: Source) -> DirichletMixture:
    """The mixture in Easel's format: K and M, then M times a weight and K alphas, on any lines."""
    lines = [(number, line.partition("#")[0]) for number, line in source.lines()]
    if not re.match(r"[0-9]{1,9}\s+[0-9]{1,9}\s", " ".join(line for _, line in lines)):
        raise source.error(
            "is not a model: expected the prefix of a .lambda and .alphas pair, "
            "a SAM file with Alpha= lines, or an Easel file that starts with K and M"
        )
    numbers = [value for number, line in lines for value in _numbers(source, number, line)]
    width, components = int(numbers[0]) + 1, int(numbers[1])
    if len(numbers) - 2 != width * components:
        raise source.error(
            f"declares {components} components, each a weight and {width - 1} alphas, "
            f"but has {len(numbers) - 2} numbers for them"
        )
    rows = [numbers[start : start + width] for start in range(2, len(numbers), width)]
    total = sum(row[0] for row in rows) or 1  # Easel divides the weights by their sum
    return _mixture(source, [row[0] / total for row in rows], [row[1:] for row in rows])


def _read_sam(source: Source) -> DirichletMixture:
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
    return mixture.named(order if len(order) == mixture.categories else None)


def _numbers(
    source: Source, number: int, line: str, expected: int | None = None, why: str = ""
) -> list[Fraction]:
    values = numerals.ParseCache(_parameter).each(line.split(), source, number)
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


def pair_texts(mixture: DirichletMixture, digits: int | None) -> list[str]:
    return [_lines([mixture.weights], digits), _lines(zip(*mixture.alphas, strict=True), digits)]


def easel_texts(mixture: DirichletMixture, digits: int | None) -> list[str]:
    components = zip(mixture.weights, mixture.alphas, strict=True)
    rows = [[weight, *(a or EASEL_ZERO for a in alpha)] for weight, alpha in components]
    return [f"{mixture.categories} {len(rows)}\n{_lines(rows, digits)}"]


def _lines(rows: Iterable[Iterable[Fraction]], digits: int | None) -> str:
    return "".join(" ".join(_decimal_text(x, digits) for x in row) + "\n" for row in rows)


def _decimal_text(value: Fraction, digits: int | None) -> str:
    numerator, denominator = value.as_integer_ratio()
    if digits is None:
        # The decimal ends if the denominator divides a power of ten, and then within `places`.
        places = denominator.bit_length()
        if pow(10, places, denominator) == 0:
            digits = numerator.bit_length() + places
        else:
            digits = max(REPEATING_DIGITS, places // 3 + 2)
    context = decimal_context(digits, ROUND_HALF_EVEN)
    rounded = context.divide(Decimal(numerator), Decimal(denominator)).normalize(context)
    return f"{rounded:f}" if -5 < rounded.adjusted() < 16 else f"{rounded:e}"
