"""Test vectors: cases with their truths and accept bounds, for use in any language.

Every step is exact or correctly rounded, so the files are the same on every platform.
"""

import json
import math
import struct
from collections.abc import Callable, Iterator
from decimal import Decimal
from importlib.resources import files
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.oracle.cases.arguments import flattened
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, binary_format
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.grading.grades import STABLE_MULTIPLE, TRUE_DIGITS, Bounds, Expected
from dmref.oracle.operations import VALUE_OPERATIONS
from dmref.oracle.settings import Settings

FORMAT = {"format": "dmref vectors", "version": 1}
SCHEMA = "vectors.schema.json"
SEED = 0
MAX_CATEGORIES = 100
# Random cases for each regime. Answers with many numbers get fewer, to keep the files small.
CASES = dict.fromkeys(VALUE_OPERATIONS, 15) | {
    "logpmf": 45,
    "score": 10,
    "cov": 8,
    "responsibilities": 10,
}

INPUT_COLUMNS = ("x", "alpha", "weights", "alphas", "q", "k", "n", "a", "b")
GRADES = ("rounded", "stable", "close")
COLUMNS = (
    *("name", "operation", "regime", *INPUT_COLUMNS, "entry", "truth"),
    *(f"{grade}_{end}" for grade in GRADES for end in ("low", "high")),
)

Vector = dict[str, Any]


def vector_files(dtype: str = "float64") -> dict[str, str]:
    """The text of each file, by its name."""
    records = list(vectors(binary_format(dtype)))
    stem = "vectors" if dtype == "float64" else f"vectors-{dtype}"
    head = json.dumps(FORMAT | {"dtype": dtype, "stable_multiple": STABLE_MULTIPLE})
    cases = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    rows = [COLUMNS, *(row for record in records for row in _flat(record))]
    return {
        f"{stem}.json": f'{head[:-1]}, "cases": [\n{cases}\n]}}\n',
        f"{stem}.tsv": "".join("\t".join(row) + "\n" for row in rows),
        SCHEMA: files(__package__).joinpath(SCHEMA).read_text("utf-8"),
    }


def vectors(dtype: BinaryFormat) -> Iterator[Vector]:
    domain = Domain(dtype, max_categories=MAX_CATEGORIES)
    for name, count in CASES.items():
        operation = VALUE_OPERATIONS[name]
        for regime in REGIMES:
            for case in operation.cases(regime, Settings(domain, cases=count, seed=SEED)):
                if expected := operation.expected(case, dtype):
                    yield _vector(case, expected)


def _vector(case: Case, expected: list[Expected]) -> Vector:
    reals = {k: v for k, v in case.arguments.items() if isinstance(flattened(v)[0], float)}
    return {
        "name": case.name,
        "operation": case.operation,
        "regime": case.regime,
        "default": REGIMES[case.regime].default,
        "bug": case.bug,
        "inputs": {name: _each(repr, value) for name, value in case.arguments.items()},
        "bits": {name: _each(_bits, value) for name, value in reals.items()},
        "results": [{"truth": _truth(each), "accept": _accepted(each)} for each in expected],
    }


def _each(write: Callable[[Any], str], value: Any) -> Any:
    return [_each(write, item) for item in value] if isinstance(value, list) else write(value)


def _bits(value: float) -> str:
    return struct.pack(">d", value).hex()


def _truth(expected: Expected) -> str:
    return format(expected.truth, f".{TRUE_DIGITS}g")


def _accepted(expected: Expected) -> dict[str, list[str]]:
    """For each grade, the least and the greatest double that does not fall short of it."""
    ranges = [(expected.rounded, expected.rounded)] * 3
    if expected.truth.is_finite():
        stable, close = expected.stable(), expected.close()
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
    for entry, result in enumerate(vector["results"]):
        bounds = flattened(list(result["accept"].values()))
        names = [vector["name"], vector["operation"], vector["regime"]]
        yield [*names, *inputs, str(entry), result["truth"], *bounds]


def _joined(value: Any) -> str:
    if isinstance(value, str):
        return value
    return ("," if isinstance(value[0], str) else ";").join(map(_joined, value))
