import csv
import hashlib
import json
import math
import struct
from decimal import Decimal

import jsonschema
import pytest
from flint import arb

from dmref.oracle.cases.arguments import flattened
from dmref.oracle.operations import VALUE_OPERATIONS as OPERATIONS
from tests.conftest import ROOT
from tests.oracle import second_opinion
from tests.oracle.second_opinion import ball, nearest_float, precisely

FIXTURES = ROOT / "fixtures"


@pytest.fixture(scope="module")
def content():
    return json.loads((FIXTURES / "vectors.json").read_bytes())


def parsed(value, kind):
    return [parsed(item, kind) for item in value] if isinstance(value, list) else kind(value)


def arguments(case):
    return [parsed(v, float if name in case["bits"] else int) for name, v in case["inputs"].items()]


def test_the_command_regenerates_the_fixtures_byte_for_byte(command, tmp_path):
    assert command("vectors", tmp_path)[0] == 0
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(written) == 3
    assert [name for name in written if written[name] != (FIXTURES / name).read_bytes()] == []


def test_the_vectors_of_the_first_release_are_unchanged():
    lines = (FIXTURES / "vectors.json").read_bytes().splitlines()[1:2_193]
    digest = hashlib.sha256(b"".join(line.rstrip(b",") for line in lines)).hexdigest()
    assert digest.startswith("f2c0603a58977da1")


def test_the_vectors_follow_their_schema(content):
    schema = json.loads((FIXTURES / "vectors.schema.json").read_bytes())
    jsonschema.validate(content | {"cases": content["cases"][::7]}, schema)
    assert len({case["name"] for case in content["cases"]}) == len(content["cases"]) >= 2_000
    assert {case["operation"] for case in content["cases"]} == set(OPERATIONS)


def test_bit_patterns_are_the_decimal_inputs(content):
    for case in content["cases"]:
        for name, bits in case["bits"].items():
            doubles = parsed(bits, lambda text: struct.unpack(">d", bytes.fromhex(text))[0])
            assert doubles == parsed(case["inputs"][name], float)


def test_the_tsv_is_a_twin(content):
    with (FIXTURES / "vectors.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    entries = [(c, i, result) for c in content["cases"] for i, result in enumerate(c["results"])]
    for row, (case, entry, result) in zip(rows, entries, strict=True):
        assert (row["name"], row["entry"], row["truth"]) == (
            case["name"],
            str(entry),
            result["truth"],
        )
        for name, value in case["inputs"].items():
            assert row[name].replace(";", ",").split(",") == flattened(value)
        for grade, bounds in result["accept"].items():
            assert [row[f"{grade}_low"], row[f"{grade}_high"]] == bounds


def assert_confirmed(result, value, name):
    truth = Decimal(result["truth"])
    if not truth.is_finite():
        assert value == -math.inf and truth < 0, name
    elif truth == 0:
        assert abs(ball(value)) < arb("1e-400") and ball(value).contains(0), name
    else:
        half_a_unit = arb(f"0.50000001e{truth.adjusted() - 39}")
        assert abs(ball(value) - arb(result["truth"])) < half_a_unit, name
    rounded, stable, close = (parsed(bounds, float) for bounds in result["accept"].values())
    assert rounded == [nearest_float(value)] * 2, name
    assert close[0] <= stable[0] <= rounded[0] <= stable[1] <= close[1], name


@precisely
def confirm(cases):
    for case in cases:
        values = flattened(getattr(second_opinion, case["operation"])(*arguments(case)))
        for result, value in zip(case["results"], values, strict=True):
            assert_confirmed(result, value, case["name"])


def test_arb_or_exact_rationals_confirm_every_value(content):
    confirm(content["cases"])


@precisely
def confirm_stable_bound(case):
    x, alpha = arguments(case)
    truth, score = second_opinion.logpmf(x, alpha), second_opinion.score(x, alpha)
    cost = abs(truth) + sum(abs(a * slope) for a, slope in zip(alpha, score, strict=True))
    low = float(case["results"][0]["accept"]["stable"][0])
    assert math.isclose(
        low, nearest_float(truth - 16 * cost / 2**53), rel_tol=3e-16, abs_tol=1e-320
    )


def test_the_stable_bound_agrees_with_arbs_derivatives(content):
    for case in content["cases"][:1_000:3]:
        if case["operation"] == "logpmf" and case["default"]:
            confirm_stable_bound(case)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_other_formats_have_vectors_too(command, tmp_path, dtype):
    assert command("vectors", tmp_path, "--dtype", dtype)[0] == 0
    content = json.loads((tmp_path / f"vectors-{dtype}.json").read_bytes())
    jsonschema.validate(content, json.loads((tmp_path / "vectors.schema.json").read_bytes()))
    assert len(content["cases"]) >= 2_000
    for result in (result for case in content["cases"] for result in case["results"]):
        rounded, stable, close = (parsed(bounds, float) for bounds in result["accept"].values())
        assert close[0] <= stable[0] <= rounded[0] == rounded[1] <= stable[1] <= close[1]
