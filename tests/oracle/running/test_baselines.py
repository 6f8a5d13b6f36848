"""Baselines, and the files that version 0.1.0 wrote."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import dmref
from tests.oracle.documented import careful
from tests.oracle.running.stored import usual

STORED = Path(__file__).parent / "stored"
FEW = {"regimes": "ordinary", "cases": 2}
AS_STORED = {"regimes": ["ordinary", "huge-alpha"], "baseline": STORED / "baseline.json"}


def off_by(error, least_n=5):
    return {"logpmf": lambda x, a: careful.logpmf(x, a) * (1 + error * (sum(x) >= least_n))}


@pytest.fixture
def recorded(tmp_path):
    """Write a baseline for one target, and return a function that checks another under it."""

    def record(target, **options):
        dmref.check(target, **FEW | options).write_baseline(tmp_path / "known.json")
        return lambda other, **more: dmref.check(other, baseline=tmp_path / "known.json", **more)

    return record


def test_only_what_gets_worse_fails(recorded):
    check = recorded(off_by(1e-6))
    assert check(off_by(1e-6)).ok and check(off_by(1e-7)).ok and check(careful).ok
    assert not check(off_by(1e-2)).ok and not check(off_by(1e-6, least_n=1)).ok


def test_a_fitter_that_goes_from_inaccurate_to_raising_fails_and_not_the_reverse(recorded):
    inaccurate, raising = {"fit": usual.fit}, {"fit": lambda rows: 1 / 0}
    check = recorded(inaccurate, quick=True)
    assert check(inaccurate).ok and not check(raising).ok
    assert recorded(raising, quick=True)(inaccurate).ok


def test_a_deleted_operation_fails_even_if_it_had_passed(recorded):
    check = recorded({"var": usual.var, **off_by(1e-6)})
    assert check(off_by(1e-6)).undefined == ["var"] and not check({"var": usual.var}).ok
    assert check(off_by(1e-6), operations="logpmf").ok


def test_fixed_entries_are_named_and_unasked_ones_are_not(recorded):
    check = recorded(off_by(1e-6))
    known, report = check(off_by(1e-6)), check(careful)
    assert [o.case.name for o in report.fixed] == [o.case.name for o in known.known] != []
    assert f"Fixed: {len(report.fixed)} of" in report.text() and not known.fixed
    assert not check(careful, regimes="empty").fixed
    assert not check(off_by(1e-6), tolerance=1e-3).fixed


def test_a_baseline_supplies_its_settings_and_refuses_others(recorded):
    options = {"seed": 5, "max_n": 30, "max_categories": 4, "min_alpha": 0.5, "tolerance": 1e-9}
    check = recorded(off_by(1e-6), **options)
    report = check(off_by(1e-6))
    assert report.ok and report.known and options.items() <= report.as_dict()["settings"].items()
    for name, value in {"seed": 1, "quick": True, "parameters": "rho", "max_n": 9}.items():
        with pytest.raises(dmref.InvalidValueError, match=f"written with {name} ="):
            check(careful, **{name: value})


def test_a_target_cannot_hide_its_failures_by_stating_a_limit(recorded):
    with pytest.raises(dmref.InvalidValueError, match="the target's max_n"):
        recorded(off_by(1e-6))({**off_by(1), "DMREF_LIMITS": {"max_n": 4}})


def test_under_an_old_baseline_an_unchanged_target_passes_and_new_failures_are_listed():
    report = dmref.check(usual, **AS_STORED)
    stored = json.loads(AS_STORED["baseline"].read_text())
    assert report.ok and {o.case.name for o in report.known} == set(stored["failures"])
    assert stored["settings"].items() <= report.as_dict()["settings"].items()
    assert report.new and f"newly found by the wider check: {len(report.new):,}" in report.text()


@pytest.mark.parametrize(
    "change",
    [
        {"logpmf": lambda x, alpha: usual.logpmf(x, alpha) * 1.001},
        {"logpmf": lambda x, alpha: usual.logpmf(x, alpha) if sum(alpha) < 1e14 else 1 / 0},
        {},
    ],
    ids=["inaccurate", "raises", "deleted"],
)
def test_under_an_old_baseline_a_target_that_got_worse_fails(change):
    assert not dmref.check(change, operations="logpmf", fail_fast=True, **AS_STORED).ok


def test_under_an_old_baseline_a_deleted_operation_fails():
    assert set(dmref.check({"var": usual.var}, **AS_STORED).undefined) == {
        "fit",
        "logpmf",
        "sample",
    }


def test_an_old_baseline_says_that_it_cannot_tell_what_a_fitter_did_before():
    options = AS_STORED | {"regimes": "huge-alpha", "operations": "fit"}
    assert "too old to tell" in dmref.check({"fit": lambda rows: 1 / 0}, **options).text()


def test_a_fault_that_only_the_wider_check_tests_for_is_newly_found():
    def logpmf(x, alpha):
        value = usual.logpmf(x, alpha)
        x.clear()
        return value

    report = dmref.check(logpmf, operations="logpmf", **AS_STORED)
    assert report.ok and {outcome.problem for outcome in report.new} == {"mutation"}


def test_the_command_that_accepts_new_failures_does(command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "a copy"))
    words = ["check", "usual.py", "--baseline", "baseline.json"]
    status, out, _ = command(*words, "--regime", "huge-alpha", "--operation", "logpmf")
    [line] = [line for line in out.splitlines() if line.startswith("To accept them: dmref ")]
    assert status == 0 and command(*shlex.split(line)[4:])[0] == 0
    report = json.loads(command(*words, "--json")[1])
    assert report["ok"] and report["known"] > 5 and not report["new"]


def fields(value):
    """Every path of keys in a JSON value."""
    if isinstance(value, list):
        return {path for item in value for path in fields(item)}
    if not isinstance(value, dict):
        return {()}
    inner = {key: {()} if key in ("arguments", "grades") else fields(v) for key, v in value.items()}
    return {(key, *path) for key, paths in inner.items() for path in paths}


def test_the_json_report_keeps_every_field_of_version_1():
    old = json.loads((STORED / "report.json").read_text())
    options = {**old["settings"], "regimes": "huge-alpha", "operations": "logpmf"}
    new = json.loads(dmref.check(usual, **options).to_json(), parse_constant=pytest.fail)
    assert fields(old) <= fields(new) and new["version"] == old["version"]
    arguments = {failure["name"]: failure["arguments"] for failure in new["failures"]}
    released = [failure for failure in old["failures"] if failure["operation"] == "logpmf"]
    assert released and all(arguments[each["name"]] == each["arguments"] for each in released)
