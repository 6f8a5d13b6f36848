"""`dmref fit`, `select` and `score`."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from dmref import fit, read_mixture, score
from tests.mixture.cases import ROWS

QUICK = "--jobs", 1, "--starts", 2, "--moves", 2


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [f"=s{i}," + ",".join(map(str, row)) for i, row in enumerate(ROWS)]
    Path("t.csv").write_text("\n".join(["sample,[red]ant,bee,cat\x1b[2J", *lines]))


def report(command, *words):
    status, out, err = command(*words, "--json")
    assert status == 0, err
    return json.loads(out)


def test_the_model_written_is_the_model_scored(command):
    fitted = report(command, "fit", "-M", 2, "t.csv", "m", "--digits", 40, *QUICK)
    scored = report(command, "score", "m", "t.csv", "--digits", 40)
    assert fitted["converged"] and fitted["method"] == "map" and float(fitted["residual"]) <= 1e-40
    assert fitted["loglik"] == scored["loglik"] == f"{score(read_mixture('m'), ROWS).loglik:#.40g}"


def test_names_reach_every_result_as_text(command):
    files = "--responsibilities", "r.csv", "--summary", "s.json"
    _, out, _ = command("fit", "-M", 2, "t.csv", *files, *QUICK)
    assert "[red]ant" in out and "cat?[2J" in out and "\x1b" not in out
    header, first, *rest = csv.reader(Path("r.csv").read_text().splitlines())
    assert header == ["sample", "component 1", "component 2", "assigned"]
    assert len(rest) == len(ROWS) - 1
    assert first[0] == "'=s0" and float(first[1]) + float(first[2]) == pytest.approx(1)
    assert {c["telling"][0][:3] for c in json.loads(Path("s.json").read_text())} == {"[re", "cat"}


def test_jobs_do_not_change_the_model(command):
    for jobs in 1, 3:
        command("fit", "-M", 3, "t.csv", f"m{jobs}", "--jobs", jobs, "--moves", 4, "--seed", 7)
    assert Path("m1.alphas").read_text() == Path("m3.alphas").read_text()


def test_a_short_run_says_so_and_resumes(command):
    assert "NOT converged" in command("fit", "-M", 2, "-I", 2, "-E", "1e-9", "t.csv", "m")[1]
    assert report(command, "fit", "--start", "m", "t.csv", "m")["converged"]


def test_one_component_is_the_proved_fit(command):
    fitted = report(command, "fit", "t.csv", "m")
    assert fitted["alpha"] == [f"{a:#.12g}" for a in fit(ROWS).alpha]
    assert report(command, "score", "m", "t.csv")["loglik"] == fitted["loglik"]


@pytest.mark.parametrize("flags", [(), ("-M", 2, "--method", "ml", *QUICK)])
def test_an_infinite_concentration_is_written_as_a_finite_one(command, flags):
    Path("even.csv").write_text("a,b\n" + "5,5\n" * 6)
    _, out, err = command("fit", "even.csv", "m", *flags)
    assert "multinomial" in out and "finite A with the same likelihood" in out + err
    limit = fit([[5, 5]] * 6).loglik
    assert report(command, "score", "m", "even.csv")["loglik"] == f"{limit:#.12g}"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit -M 2 absent.csv nowhere/m", "cannot write nowhere/m.lambda"),
        ("fit -M 2 absent.csv --summary nowhere/s.csv", "cannot write nowhere/s.csv"),
        ("select absent.csv -o nowhere/m", "cannot write nowhere/m-1.lambda"),
        ("fit -M 2 t.csv --responsibilities t.csv", "would replace"),
        ("fit -M 2 t.csv ./", "needs a prefix"),
        ("fit -M 0 t.csv", "components must be from 1"),
        ("fit -M 2 t.csv --prior 1", "SHAPE,RATE"),
        ("fit t.csv --method ml --prior 1,1", "belongs to the method map"),
        ("fit -M 2 t.csv --jobs 0", "--jobs"),
        ("fit -M 2 t.csv --draws 10", "for one distribution"),
        ("fit t.csv --digits 0", "--digits"),
        ("select -M 3-1 t.csv", "-M takes"),
        ("score absent t.csv", "no model"),
    ],
)
def test_bad_usage_is_found_before_any_fit(command, words, message):
    status, out, err = command(*words.split())
    assert (status, out) == (2, "") and message in err


def test_select_compares_and_writes_each_model(command):
    result = report(command, "select", "-M", "1-2", "t.csv", "-o", "m", *QUICK)
    assert result["best"] == {"laplace": 2, "aic": 2, "bic": 2, "held_out": 2}
    assert result["best_is_last"] == list(result["best"])
    assert report(command, "score", "m-2", "t.csv")["loglik"] == result["models"][1]["loglik"]
    lines = command("select", "-M", "1,2", "t.csv", "--method", "ml", *QUICK)[1].splitlines()
    assert "Laplace" not in lines[0] and [line.count("*") for line in lines[1:3]] == [0, 3]
    assert "the last tried" in lines[-1]


def test_score_gives_the_cause_of_an_infinite_perplexity(command):
    Path("m.lambda").write_text("1\n")
    Path("m.alphas").write_text("1\n0\n1\n")
    status, out, _ = command("score", "m", "t.csv", "--responsibilities", "r.json")
    assert status == 0 and " inf\n" in out and "category 'bee', whose alpha is 0" in out
    given = [record["component 1"] for record in json.loads(Path("r.json").read_text())]
    assert given == [None if row[1] else "1.00000000000" for row in ROWS]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_the_best_model_so_far(jobs):
    words = f"-m dmref fit -M 3 t.csv m --json --moves 100000 --jobs {jobs}".split()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    def heed_ctrl_c():  # which a shell turns off for a job in the background
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with subprocess.Popen([sys.executable, *words], preexec_fn=heed_ctrl_c, **pipes) as process:
        next(line for line in process.stderr if line.startswith("move"))
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 130 and "Traceback" not in err
    result = json.loads(out)
    assert result["stopped"] == "interrupted"
    assert result["loglik"] == f"{score(read_mixture('m'), ROWS).loglik:#.12g}"
