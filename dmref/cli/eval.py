"""Print a value of a distribution, with every digit right.

QUANTITY is a method of the library, such as pmf, logpmf, mean, cov, cdf, ppf, entropy, kl, score,
responsibilities or credible-interval. Give a wrong one to see them all. Categories count from 0,
and a sparse vector is written as category:count pairs.

examples:
  dmref eval logpmf --alpha 3,4,5 --x 1,2,3 --digits 50
  dmref eval cdf --n 10 --a 3 --b 1 --k 8 --fraction
  dmref eval sf --n 10 --share 0.3 --rho 0.1 --k 8
  dmref eval credible-interval --family dirichlet --alpha 8,3 --k 0
  dmref eval predictive --weights 0.5,0.5 --alphas '3,1;1,3' --x 2,0
"""

import argparse
import dataclasses
import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from dmref.arithmetic import Real
from dmref.cli import parameters
from dmref.cli.parameters import FAMILIES, Given
from dmref.cli.progress import Meter
from dmref.errors import InvalidValueError
from dmref.text import number

INPUTS = {
    "x": "a count vector, such as 1,2,3 or 0:1,7:2; it implies --n",
    "k": "a number of successes, or a category",
    "q": "a quantile's probability",
    "orders": "a mixed moment's order in each category",
    "order": "a beta-binomial moment's order",
    "t": "the point of the generating function",
    "sequence": "categories in the order drawn; it implies --n",
    "path": "the same, for the urn",
    "groups": "categories to merge, such as '0,1;2'",
    "known": "counts to condition on, such as 0:2",
    "other": "for kl: the other alpha, p, or a,b",
    "against": "for bayes-factor: the fixed shares to compare with",
    "against_prior": "for bayes-factor: another prior's alpha, in place of --against",
    "level": "a credible interval's probability (default 0.95)",
    "value": "the share at which to take share-cdf",
    "sizes": "the restaurant's table sizes; they imply --n",
    "tables": "a number of tables",
}
NOT_VALUES = {
    "sample",
    "draw",
    "run",
    "counts",
    "reinforcement",
    "joint",
    "named",
    "category_names",
}
LISTINGS = {"support", "modes", "paths"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False
    parser.add_argument("quantity", metavar="QUANTITY")
    parameters.add_options(parser)
    inputs = parser.add_argument_group("what the quantity takes")
    for name, meaning in INPUTS.items():
        inputs.add_argument(f"--{name.replace('_', '-')}", help=meaning)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--digits", type=int, default=20, help="significant digits (default 20)")
    form.add_argument("--fraction", action="store_true", help="print the exact fraction")
    parser.add_argument("--json", action="store_true", help="print JSON, with numbers as strings")


def run(arguments: argparse.Namespace) -> int:
    if arguments.digits < 1:
        raise InvalidValueError(f"--digits must be at least 1, not {arguments.digits}")
    name = arguments.quantity.replace("-", "_")
    digits = None if arguments.fraction else arguments.digits
    with Meter(f"working out {arguments.quantity}"):
        value = _evaluate(name, Given(arguments, [*parameters.PARAMETERS, *INPUTS]))
        if arguments.json:
            lines: Iterable[str] = [json.dumps({name: _texts(value, digits)})]
        elif name in LISTINGS:  # written as it is made
            lines = (line for item in value for line in _lines(_texts(item, digits)))
        else:
            lines = _lines(_texts(value, digits))
    for line in lines:
        print(line)
    return 0


def _evaluate(name: str, given: Given) -> Any:
    members = [m for m in dir(FAMILIES[given.family]) if not m.startswith(("_", "from_"))]
    quantities = [m for m in members if m not in NOT_VALUES]
    if name not in quantities:
        known = ", ".join(quantities).replace("_", "-")
        raise InvalidValueError(f"the {given.family} has no {name!r}; it has {known}")
    _imply_total(given)
    distribution = given.distribution()
    if name == "kl" and "other" in given.texts:
        given.values["other"] = _with_parameters(distribution, given.get("other"))
    if name == "bayes_factor" and "against_prior" in given.texts and "against" not in given.texts:
        given.values["against"] = type(distribution)(given.get("against_prior"))
    member = getattr(distribution, name)
    value = given.call(member, name) if callable(member) else member
    given.check_all_used()
    if given.category_names and name in ("predictive", "mean", "var"):
        labels = [f"{k} {text!r}" for k, text in enumerate(given.category_names)]
        return dict(zip(labels, value, strict=True))
    return value


def _imply_total(given: Given) -> None:
    for name in ("x", "sizes", "sequence"):
        if "n" not in given.texts and name in given.texts:
            vector = given.peek(name)
            counts = vector.values() if isinstance(vector, dict) else vector
            given.values["n"] = len(vector) if name == "sequence" else sum(counts)


def _with_parameters(distribution: Any, numbers: list[Fraction]) -> Any:
    """The distribution of the same family and n that has these parameters."""
    names = [field.name for field in dataclasses.fields(distribution) if field.name != "n"]
    values = [numbers] if len(names) == 1 else numbers
    if len(values) != len(names):
        raise InvalidValueError(f"--other must be {','.join(names)}")
    return dataclasses.replace(distribution, **dict(zip(names, values, strict=True)))


def _texts(value: Any, digits: int | None) -> Any:
    """The same structure, with each number written out."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {name: _texts(item, digits) for name, item in value.items()}
    if isinstance(value, Iterable):
        return [_texts(item, digits) for item in value]
    if not Real(value).is_finite() or (digits and not isinstance(value, int)):
        return number(value, digits or 1)
    # Decimal writes whole numbers of any length, where str() stops at 4,300 digits.
    numerator, denominator = map(Decimal, Real(value).to_fraction().as_integer_ratio())
    return f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"


def _lines(texts: Any) -> Iterator[str]:
    """A number or a vector on one line, and a matrix a row to a line."""
    if isinstance(texts, dict):
        yield from (f"{name}: {line}" for name, part in texts.items() for line in _lines(part))
    elif isinstance(texts, str):
        yield texts
    else:
        lines = [line for part in texts for line in _lines(part)]
        is_vector = not texts or isinstance(texts[-1], str)
        yield from [" ".join(lines)] if is_vector else lines
