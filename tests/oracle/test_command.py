import json
import math

import pytest

import dmref
from dmref.oracle import peers
from dmref.oracle.accuracy import accuracy_map
from dmref.testing import assert_conforms
from tests.oracle import honest
from tests.oracle.documented import careful, listing, textbook


@pytest.fixture
def usual(tmp_path):
    (path := tmp_path / "my_impl.py").write_text(listing("checking.md", "my_impl.py"))
    return path


def test_json_is_strict_and_has_both_values(command, usual):
    options = "--regime", "huge-alpha,subnormal", "--cases", 0, "--json"
    status, out, _ = command("check", usual, *options)
    report = json.loads(out, parse_constant=pytest.fail)
    failure = next(f for f in report["failures"] if f["name"] == "logpmf/huge-alpha/1e15")
    assert status == 1 and not report["ok"] and report["findings"][0]["snippet"]
    assert failure["truth"].startswith("-1.16315080980568186306816") and failure["ulps"] > 1e12


def test_require_raises_the_bar(command, usual):
    options = "check", usual, "--regime", "near-certain", "--cases", 0
    assert [command(*options, "--require", grade)[0] for grade in ("close", "stable")] == [0, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--regime", "huge-n", "--max-n", "10"], "nothing was checked"),
        (["--regime", "empty", "--operation", "logpmf,var"], "does not define var"),
    ],
)
def test_a_run_that_checked_less_than_was_asked_fails(command, usual, options, words):
    status, out, _ = command("check", usual, *options, "--cases", 1)
    assert status == 1 and words in out


def test_a_target_with_no_operations_fails():
    assert not dmref.check(math)
    with pytest.raises(AssertionError, match="nothing was checked"):
        assert_conforms(math)


@pytest.mark.parametrize(
    "options",
    [
        ["absent.py"],
        ["scpy"],
        ["scipy", "numpy"],
        ["scipy", "--exec", "true"],
        ["--exec", "./absent"],
        ["scipy", "--regime", "huge"],
        ["scipy", "--operation", "logpdf"],
        ["scipy", "--max-n", "-1"],
        ["scipy", "--max-alpha", "nan"],
        ["scipy", "--cases", "1e12"],
        ["scipy", "--timeout", "0"],
        ["scipy", "--baseline", "absent.json"],
        ["scipy", "--baseline", __file__],
        ["scipy", "--write-baseline", "absent/known.json"],
    ],
)
def test_bad_usage_is_one_line_and_status_2(command, options):
    status, out, err = command("check", *options)
    assert (status, out, len(err.splitlines())) == (2, "", 1)


def test_without_scipy_the_message_says_how_to_get_it(command, monkeypatch):
    monkeypatch.setattr(peers, "find_spec", lambda name: None)
    status, _, err = command("check")
    assert status == 2 and "pip install scipy" in err


def test_a_rewritten_baseline_keeps_its_known_failures(command, usual, tmp_path):
    path, options = tmp_path / "known.json", ("check", usual, "--regime", "huge-n", "--cases", 2)
    assert command(*options, "--write-baseline", path)[0] == 0
    first = path.read_text()
    assert command(*options, "--baseline", path, "--write-baseline", tmp_path / "new.json")[0] == 0
    assert (tmp_path / "new.json").read_text() == first and json.loads(first)["failures"]


def test_the_sampler_report_says_what_it_could_see():
    report = assert_conforms({"sample": honest.two_stage}, regimes="ordinary", draws=5_000, cases=0)
    resolution = min(filter(None, (outcome.resolution for outcome in report.outcomes)))
    assert 2 * math.exp(-2 * 5_000 * resolution**2) < 1e-9 / 50  # there are over 50 events
    assert f"off by {resolution:.2g} is rejected" in report.text()


def test_the_accuracy_map_shows_where_digits_are_lost():
    usual, better = accuracy_map(textbook), accuracy_map(careful)
    row, column = usual.concentrations.index, usual.totals.index
    assert usual.digits[row(1.0)][column(10)] > 13
    assert usual.digits[row(1e16)][column(10)] < 1 and usual.digits[row(1.0)][column(10**15)] < 3
    assert all(8 < digits <= better.most for row in better.digits for digits in row)


def test_the_accuracy_map_ends_at_a_hang():
    def logpmf(x, alpha):
        while sum(x) > 0:
            pass

    digits = accuracy_map(logpmf, "float16", timeout=0.05).digits
    assert digits[0][0] == 0 and math.isnan(digits[-1][-1])
