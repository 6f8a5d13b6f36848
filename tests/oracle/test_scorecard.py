"""The scorecard, and the boxes in which it says that a target can be trusted."""

import json
import math
import random
from itertools import product
from pathlib import Path

import pytest

import dmref
from dmref.oracle.reports.regions import MARGIN, Size, region
from dmref.oracle.reports.scorecard import scorecard

STORED = Path(__file__).parent / "running" / "stored"


def mean(alpha, n):
    return [n * (a / math.fsum(alpha)) for a in alpha]


def with_fault(is_wrong):
    def faulty(alpha, n):
        return [math.nan] * len(alpha) if is_wrong(alpha, n) else mean(alpha, n)

    return dmref.check({"mean": faulty}, cases=2, max_categories=40).as_dict()


def test_a_box_stops_short_of_a_fault_on_each_side():
    report = with_fault(lambda alpha, n: min(alpha) < 1e-7 or sum(alpha) > 1e9 or n > 50_000)
    box = report["regions"]["together"]
    assert 1e-7 <= box["min_alpha"] < 1e-3 and 1e4 < box["max_concentration"] <= 1e9
    assert 1_000 < box["max_n"] <= 50_000 and box["max_categories"] > 10


def test_a_fault_on_everyday_inputs_leaves_no_box():
    report = with_fault(lambda alpha, n: 20 < n < 60)
    assert report["regions"] == {"operations": {"mean": None}, "together": None}
    assert "| no box |  |  |  | `mean` |" in scorecard([report], "")


def test_refusing_no_draws_or_one_category_leaves_the_box_whole():
    report = with_fault(lambda alpha, n: n == 0 or len(alpha) == 1)
    assert report["failures"] and report["regions"]["together"]["max_n"] > 1e12


@pytest.mark.parametrize("seed", range(8))
def test_the_box_is_the_best_of_all_boxes(seed):
    generator = random.Random(seed)

    def size():
        small, large, n, categories = (10 ** generator.uniform(0.01, 4) for _ in range(4))
        return Size(1 / small, large, math.ceil(n), math.ceil(categories))

    def within(sizes, small, large, n, categories, margin=1):
        return sum(
            s.min_alpha * margin >= 1 / small
            and s.max_concentration <= large * margin
            and s.max_n <= n * margin
            and s.max_categories <= categories
            for s in sizes
        )

    passes, failures = [size() for _ in range(200)], [size() for _ in range(6)]
    sides = ([10**e for e in range(least, 5)] for least in (1, 2, 2, 1))
    clear = [box for box in product(*sides) if not within(failures, *box, MARGIN)]
    found = region(passes, failures) or {"cases": 0}
    assert found["cases"] == max((within(passes, *box) for box in clear), default=0)


def test_stored_reports_give_the_same_page_as_a_run(command, tmp_path):
    options = (
        STORED / "usual.py",
        "--regime",
        "ordinary,huge-n",
        "--operation",
        "logpmf",
        "--quick",
    )
    (tmp_path / "usual.json").write_text(command("check", *options, "--json")[1])
    status, direct, _ = command("check", *options, "--scorecard")
    stored = command("check", tmp_path / "usual.json", "--scorecard")[1]
    assert status == 0 and direct.split("## Making")[0] == stored.split("## Making")[0]
    assert (
        "--regime ordinary,huge-n --operation logpmf --quick`" in stored and ", *quick* |" in stored
    )
    assert "cancellation in log-gamma at large n" in stored


def test_a_report_of_version_0_1_0_opens(command):
    status, page, _ = command("check", STORED / "report.json", "--scorecard")
    failed = len(json.loads((STORED / "report.json").read_text())["failures"])
    assert status == 0 and f"| usual.py | 27 | {failed} | not recorded |" in page


@pytest.mark.parametrize("text", ["", "[]", '{"format": "dmref report", "version": 1}'])
def test_a_file_that_is_no_report_is_refused(command, tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    status, _, error = command("check", tmp_path / "bad.json", "--scorecard")
    assert status == 2 and "bad.json is not a report" in error


def test_a_targets_own_words_stay_text():
    def mean(alpha, n):
        raise ValueError("<b>a | b</b>")

    page = scorecard([dmref.check(mean, cases=0).as_dict()], "")
    assert r"\<b\>a \| b\</b\>" in page
