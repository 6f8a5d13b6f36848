"""The meter, with its pauses shortened. A test waits for what it expects, however long it takes."""

import math
import os
import time

import pytest

from dmref.cli import progress
from dmref.cli.progress import ERASE_LINE, Meter


@pytest.fixture
def wait_for(capfd, monkeypatch):
    for pause in "QUIET", "REDRAW", "LEAST_GAP":
        monkeypatch.setattr(progress, pause, 0.001)

    def wait(words):
        seen = ""
        for _ in range(6_000):
            if words in (seen := seen + capfd.readouterr().err):
                return seen
            time.sleep(0.01)
        pytest.fail(f"{words!r} never came, only {seen!r}")

    return wait


def test_a_log_gets_whole_lines_even_from_a_stage_that_reports_nothing(wait_for):
    with Meter("reading \x1b[2J") as meter:
        assert "\x1b" not in wait_for("reading ?[2J (")
        meter.label = "M = 3: "
        meter("converging", 7, -12.5)
        wait_for("M = 3: converging, step 7: log-likelihood about -12.5 (")
        meter("searching", 2, math.nan)
        wait_for("searching, step 2 (")
        meter.rows("scoring", 1_000, 2_000)
        assert "\r" not in wait_for("scoring, row 1,000 of 2,000 (")


def test_a_terminal_gets_one_line_that_fits_and_is_erased(wait_for, capfd, monkeypatch):
    monkeypatch.setattr(os, "isatty", lambda _: True)
    monkeypatch.setenv("COLUMNS", "11")
    with Meter("abcdefghijklmnop"):
        seen = wait_for(ERASE_LINE + "abcdefghij")
    seen += capfd.readouterr().err
    assert "\n" not in seen and "k" not in seen and seen.endswith(ERASE_LINE)


def test_quick_work_shows_nothing(capfd, monkeypatch):
    monkeypatch.setattr(progress, "LEAST_GAP", 600)
    with Meter("quick"):
        pass
    assert capfd.readouterr() == ("", "")
