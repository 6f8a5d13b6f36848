"""`dmref fit` keeps a model's settings, refuses before the work, and loses nothing after it."""

import json
import os
import tempfile
from pathlib import Path

import pytest

from dmref import DirichletMixture, TooLargeError, read_mixture, write_counts, write_mixture
from dmref.cli import fit as fit_command
from dmref.cli.report import data, tables

TRUTH = DirichletMixture([0.6, 0.4], [[9, 2, 1], [1, 3, 7]])
QUICK = "--jobs", 1, "--starts", 1, "--moves", 0


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_counts(TRUTH.sample(25, 20, seed=1).rows, "t.csv")


def resumed(command, first, second=""):
    """The settings of a fit and of its resumption, and what the second said on standard error."""
    before = json.loads(command("fit", "t.csv", "m", "--json", *first.split(), *QUICK)[1])
    _, out, err = command("fit", "t.csv", "m", "--start", "m", "--json", *second.split(), *QUICK)
    keys = "method", "prior", "strength"
    return [before[key] for key in keys], [json.loads(out)[key] for key in keys], err


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("-M 2 --method ml", ""),
        ("-M 2 --method loo", ""),
        ("-M 2 --prior 2,1/3", ""),
        ("-M 2 --prior 2,1/3", "--method map"),
        ("-M 2 --prior 2,0.5", "--prior 2,1/2"),
        ("-M 2 --strength 7.5", "--method smoothed"),
        ("-M 1 --prior 2,1/3", ""),
    ],
)
def test_a_resumed_model_keeps_its_settings(command, first, second):
    before, after, err = resumed(command, first, second)
    assert before == after and "this fit uses" not in err


@pytest.mark.parametrize(
    ("first", "second", "settings", "remark"),
    [
        ("--prior 2,3", "--method ml", ["ml", None, None], "prior 2,3; this fit uses ml"),
        ("--method ml", "--strength 4", ["smoothed", None, "4"], "by ml; this fit uses smoothed"),
        ("--strength 4", "--strength 5", ["smoothed", None, "5"], "of 4; this fit uses smoothed"),
    ],
)
def test_other_settings_are_used_and_said(command, first, second, settings, remark):
    _, after, err = resumed(command, f"-M 2 {first}", second)
    assert after == settings and remark in err


def test_a_model_with_no_record_says_so(command):
    write_mixture(TRUTH, "old")
    assert "does not record its method" in command("fit", "t.csv", "--start", "old", *QUICK)[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--shares s.csv", "--shares is limited"),
        ("-M 2 --shares s.csv", "--shares is limited"),
        ("-M 600 --composition c.csv", "--composition is limited"),
        ("--responsibilities r.csv", "limit of 10^12"),
        ("--draws 2000", "past the limit"),
        ("--draws 3", "at least 8 draws"),
        ("--draws 10 --seed -1", "seed"),
        ("-M 2 --draws 10", "for one distribution"),
    ],
)
def test_what_cannot_be_given_is_refused_before_the_fit(command, monkeypatch, words, message):
    Path("wide.dat").write_text(f"1:1 2000:{10**13}\n" * 501)
    monkeypatch.delattr(fit_command.single, "fit")
    monkeypatch.delattr(fit_command, "fit_mixture")
    status, out, err = command("fit", "wide.dat", *words.split())
    assert (status, out) == (2, "") and message in err


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("module", "name"),
    [(data, "posterior"), (data, "intervals"), (data, "overdispersion"), (tables, "write_shares")],
)
@pytest.mark.parametrize(("error", "code"), [(TooLargeError("why"), 2), (KeyboardInterrupt, 130)])
def test_a_late_failure_costs_only_its_own_part(command, monkeypatch, module, name, error, code):
    monkeypatch.setattr(module, name, raising(error))
    files = "--shares", "p.csv", "--summary", "s.csv"
    status, out, err = command("fit", "t.csv", "m", "--draws", 8, *files)
    assert status == code and "log-likelihood" in out and read_mixture("m").categories == 3
    assert code == 130 or ("failed: why" in err and Path("s.csv").exists())


def test_a_model_that_cannot_be_written_is_saved_elsewhere(command, monkeypatch, tmp_path):
    os.mkdir("gone")
    check = fit_command._check_requests
    monkeypatch.setattr(fit_command, "_check_requests", lambda *a: (check(*a), os.rmdir("gone")))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    status, out, err = command("fit", "t.csv", "gone/m")
    (saved,) = tmp_path.glob("dmref-*/model.alphas")
    assert status == 2 and "log-likelihood" in out and str(saved) in err
    assert read_mixture(saved.with_suffix("")).categories == 3


def test_a_wide_tables_text_works_out_only_what_it_shows(command, monkeypatch):
    write_counts(DirichletMixture([1], [[0.5] * 300]).sample(500, 6, seed=1).rows, "wide.csv")
    written, number = [], data.number
    monkeypatch.setattr(data, "number", lambda *a: written.append(a) or number(*a))
    out = command("fit", "wide.csv")[1]
    assert "The 20 largest of 300" in out and 20 < len(written) < 50
