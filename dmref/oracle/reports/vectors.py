"""Test vectors: cases with their truths and accept bounds, for use in any language.

Every step is exact or correctly rounded, so the files are the same on every platform.
"""

import json
import math
import struct
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from importlib.resources import files
from itertools import chain, product
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.oracle.cases.arguments import flattened, mapped
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, binary_format
from dmref.oracle.cases.plan import named_cases, planned_cases, random_cases
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.expectations import Expected
from dmref.oracle.grading.grades import STABLE_MULTIPLE, TRUE_DIGITS, Bounds
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.operations import VALUE_OPERATIONS

FORMAT = {"format": "dmref vectors", "version": 1}
SCHEMA = "vectors.schema.json"
SEED = 0
MAX_CATEGORIES = 100
# Random cases for each regime. Answers with many numbers get fewer, to keep the files small.
CASES = {name: 15 if record.released else 2 for name, record in VALUE_OPERATIONS.items()} | {
    "logpmf": 45,
    "score": 10,
    "cov": 8,
    "responsibilities": 10,
}
# A case that 0.1.0 did not have is left out if it has more numbers than these.
MOST_INPUTS, MOST_RESULTS = 200, 16

INPUT_COLUMNS = ("x", "alpha", "weights", "alphas", "q", "k", "n", "a", "b")
LATER_COLUMNS = ("rows", "p")  # last, so that a reader which counts columns finds the others
GRADES = ("rounded", "stable", "close")
COLUMNS = (
    *("name", "operation", "regime", *INPUT_COLUMNS, "entry", "truth"),
    *(f"{grade}_{end}" for grade in GRADES for end in ("low", "high")),
    *LATER_COLUMNS,
)

Vector = dict[str, Any]


def vector_files(dtype: str = "float64") -> dict[str, str]:
    """The text of each file, by its name."""
    records = vectors(binary_format(dtype))
    stem = "vectors" if dtype == "float64" else f"vectors-{dtype}"
    head = json.dumps(FORMAT | {"dtype": dtype, "stable_multiple": STABLE_MULTIPLE})
    cases = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    rows = [COLUMNS, *(row for record in records for row in _flat(record))]
    return {
        f"{stem}.json": f'{head[:-1]}, "cases": [\n{cases}\n]}}\n',
        f"{stem}.tsv": "".join("\t".join(row) + "\n" for row in rows),
        SCHEMA: files(__package__).joinpath(SCHEMA).read_text("utf-8"),
    }


def vectors(dtype: BinaryFormat) -> list[Vector]:
    """Those of 0.1.0 come first."""
    settings = Settings(Domain(dtype, max_categories=MAX_CATEGORIES), seed=SEED)
    released: list[Vector] = []
    later: list[Vector] = []
    for operation, regime in product(VALUE_OPERATIONS.values(), REGIMES):
        for case in _cases(operation, regime, settings):
            if not (answer := operation.expected(case, settings)):
                continue
            if case.released and operation.released:
                released.append(_vector(case, answer.precisely(), is_released=True))
            elif len(answer) <= MOST_RESULTS:
                later.append(_vector(case, answer.precisely(), is_released=False))
    return released + later


def _cases(operation: ValueOperation, regime: str, settings: Settings) -> Iterator[Case]:
    """The named and the random cases, and a few that are evenly spaced in the thinnest plan."""
    if regime in operation.signature.skips:
        return
    signature, count = operation.signature, CASES[operation.name]
    settings = replace(settings, domain=operation.domain(settings.domain), cases=count)
    planned = [
        case
        for case in planned_cases(signature, operation.effort, regime, replace(settings, cases=1))
        if len(flattened(list(case.arguments.values()))) <= MOST_INPUTS
    ]
    stride = math.ceil(len(planned) / math.ceil(count / 8)) or 1
    for case in chain(
        named_cases(signature, regime, settings.domain),
        random_cases(operation.name, signature, regime, settings),
        planned[stride // 2 :: stride],
    ):
        yield replace(case, operation=operation.name)


def _vector(case: Case, expected: list[Expected], is_released: bool) -> Vector:
    reals = {k: v for k, v in case.arguments.items() if isinstance(flattened(v)[0], float)}
    return {
        "name": case.name,
        "operation": case.operation,
        "regime": case.regime,
        "default": REGIMES[case.regime].default,
        "bug": case.bug,
        "inputs": {name: mapped(repr, value) for name, value in case.arguments.items()},
        "bits": {name: mapped(_bits, value) for name, value in reals.items()},
        "results": [
            {"truth": _truth(each), "accept": _accepted(each, is_released)} for each in expected
        ],
    }


def _bits(value: float) -> str:
    return struct.pack(">d", value).hex()


def _truth(expected: Expected) -> str:
    return format(expected.truth, f".{TRUE_DIGITS}g")


def _accepted(expected: Expected, is_released: bool) -> dict[str, list[str]]:
    """For each grade, the least and the greatest double that does not fall short of it."""
    ranges = [(expected.rounded, expected.rounded)] * 3
    if expected.truth.is_finite():
        stable, close = expected.stable(), expected.close()
        if is_released:  # its bounds never change, and did not reach past a probability of 1
            close = Bounds(close.low, min(close.high, expected.standard.possible.high))
        # An ill-conditioned result is no failure, so `close` takes in the stable bound.
        either = Bounds(min(stable.low, close.low), max(stable.high, close.high))
        ranges[1:] = map(_inward, (stable, either))
    return {
        grade: [repr(low), repr(high)] for grade, (low, high) in zip(GRADES, ranges, strict=True)
    }


def _inward(bounds: Bounds) -> tuple[float, float]:
    low, high = float(bounds.low), float(bounds.high)
    return (
        math.nextafter(low, math.inf) if Decimal.from_float(low) < bounds.low else low,
        math.nextafter(high, -math.inf) if Decimal.from_float(high) > bounds.high else high,
    )


def _flat(vector: Vector) -> Iterator[list[str]]:
    """A row for each number of the answer. Commas part a list, and semicolons the components."""
    inputs = [_joined(vector["inputs"].get(name, "")) for name in INPUT_COLUMNS]
    later = [_joined(vector["inputs"].get(name, "")) for name in LATER_COLUMNS]
    for entry, result in enumerate(vector["results"]):
        bounds = flattened(list(result["accept"].values()))
        names = [vector["name"], vector["operation"], vector["regime"]]
        yield [*names, *inputs, str(entry), result["truth"], *bounds, *later]


def _joined(value: Any) -> str:
    if isinstance(value, str):
        return value
    return ("," if isinstance(value[0], str) else ";").join(map(_joined, value))
