"""The options of a check, from Python and from the command."""

import json
import math
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

import dmref
from tests.oracle.documented import careful, listing, textbook

FEW = {"regimes": "ordinary", "cases": 2}
BUG = ("logpmf", ([1, 1], [1e16, 1e16]))


def largest(report, measure):
    return max(measure(outcome.case) for outcome in report.outcomes)


def program(tmp_path, greeting):
    """It answers each request with the names of its arguments, as an error."""
    (path := tmp_path / "program.py").write_text(f"""import json, os, sys
print(json.dumps({{"protocol": 1, **{greeting}}}), flush=True)
for line in sys.stdin:
    names = [os.environ["DMREF_PARAMETERS"], *json.loads(line)]
    print(json.dumps({{"error": " ".join(names)}}), flush=True)
""")
    return shlex.join([sys.executable, "-S", str(path)])


@pytest.mark.parametrize(
    ("limits", "least", "most"),
    [
        ({}, 1_000, 1_000),
        ({"max_categories": 90}, 71, 90),
        ({"max_categories": 2_100}, 2_049, 2_100),
    ],
)
def test_a_program_gets_the_categories_that_it_states(tmp_path, limits, least, most):
    command = program(tmp_path, {"operations": ["mean"], "limits": limits})
    report = dmref.check(command=command, regimes="many-categories")
    assert least <= largest(report, lambda case: case.categories) <= most
    assert ("at most 1,000 categories" in report.text()) == (not limits)


def test_the_narrower_of_a_stated_limit_and_the_users_holds():
    limits = {"max_n": 9, "max_alpha": 50, "min_alpha": 0.5}
    target = {"logpmf": careful.logpmf, "DMREF_LIMITS": limits}
    report = dmref.check(target, cases=3, max_n=20, max_alpha=5, min_alpha=0.1, max_categories=3)
    assert largest(report, lambda case: case.n) == 9
    assert largest(report, lambda case: case.categories) == 3
    assert all(0.5 <= a <= 5 for outcome in report.outcomes for a in outcome.case.alphas)


def test_batches_and_other_parameters_go_through_the_protocol(tmp_path):
    command = program(tmp_path, {"operations": ["logpmf_batch"]})
    [finding] = dmref.check(command=command, parameters="rho", **FEW).findings
    assert finding.smallest.detail == "raised rho op x shares rho"
    assert len(finding.smallest.case.arguments["rho"]) == 1
    assert "rho op x shares rho" in subprocess.getoutput(finding.snippet)
    with pytest.raises(dmref.InvalidValueError, match="only a Python target"):
        dmref.check(command=command, arrays="numpy")


def test_a_tolerance_replaces_the_bound_of_close():
    target = {"logpmf": lambda x, alpha: careful.logpmf(x, alpha) - 1e-6}
    verdicts = [dmref.check(target, tolerance=t, **FEW).ok for t in (None, 1e-5, 1e-7)]
    assert verdicts == [False, True, False]


def test_own_inputs_are_asked_alone_unless_regimes_are_named():
    fine = ("logpmf", ([1, 2], [3, 4]))
    report = dmref.check(textbook, inputs=[fine, BUG])
    assert [o.case.name for o in report.failures] == ["logpmf/inputs/2"] and len(
        report.outcomes
    ) == 2
    assert len(dmref.check(textbook, inputs=[fine], **FEW).outcomes) > 2
    assert dmref.check(textbook, inputs=[fine, ("mean", ([1, 2], 3))]).undefined == ["mean"]
    assert not dmref.check(textbook, inputs=[]).ok


@pytest.mark.parametrize(
    "line", ["[1]", "{", '{"x": [1]}', '{"op": "logpmf", "x": [1]}', '{"op": "pdf"}', "\xff"]
)
def test_a_bad_line_of_inputs_is_named(tmp_path, line):
    good = json.dumps({"op": "logpmf", "x": [1, 1], "alpha": [1, 2]})
    (path := tmp_path / "inputs.jsonl").write_bytes(f"{good}\n\n{line}\n".encode("latin-1"))
    with pytest.raises(dmref.InvalidValueError, match=r"inputs.jsonl, line 3: "):
        dmref.check(careful, inputs=path)


def test_own_inputs_never_overrun_a_programs_arrays(tmp_path):
    wide = ("logpmf", ([1] * 1_001, [1.0] * 1_001))
    with pytest.raises(dmref.TooLargeError, match="1,001 categories"):
        dmref.check(command=program(tmp_path, {"operations": ["logpmf"]}), inputs=[wide])


def test_cases_come_from_the_rows_of_a_count_file(tmp_path):
    rows = [[9, 0, 1], [2, 7, 1], [0, 1, 12], [4, 4, 4]]
    (path := tmp_path / "counts.csv").write_text("a,b,c\n" + "\n".join(str(r)[1:-1] for r in rows))
    report = dmref.check(careful, data=path)
    assert report.ok and sorted(o.case.arguments["x"] for o in report.outcomes) == sorted(rows)


@pytest.mark.parametrize("kept", ["impl.py", "inputs.jsonl", "counts.csv"])
def test_a_baseline_is_never_written_over_an_input(command, tmp_path, monkeypatch, kept):
    monkeypatch.chdir(tmp_path)
    for name in "impl.py", "inputs.jsonl", "counts.csv":
        (tmp_path / name).write_text("kept")
    own = ["--inputs", "inputs.jsonl", "--data", "counts.csv", "--write-baseline", f"./{kept}"]
    for target in ["impl"], ["impl.py"], ["--exec", "python impl.py"]:
        status, _, err = command("check", *target, *own)
        assert status == 2 and "would replace" in err and (tmp_path / kept).read_text() == "kept"


def test_the_report_names_a_misspelt_operation_and_what_was_not_covered():
    text = dmref.check({"logpmf": careful.logpmf, "covariance": sum}, **FEW).text()
    assert "covariance is no operation. Did you mean cov?" in text
    assert "Checked: logpmf." in text and "Not covered: " in text


def test_a_cause_is_shown_once_with_the_other_operations_that_have_it():
    target = {"logpmf": textbook.logpmf, "loglik": lambda rows, a: textbook.logpmf(rows[0], a)}
    report = dmref.check(target, inputs=[BUG, ("loglik", ([[1, 1]], [1e16, 1e16]))])
    assert report.text().count("at large alpha") == 1 and "alpha (also loglik)" in report.text()


def test_fail_fast_stops_at_the_first_failure(tmp_path):
    report = dmref.check({"logpmf": lambda x, alpha: math.nan}, cases=1, fail_fast=True)
    assert len(report.outcomes) == len(report.findings) == 1 and not report.ok
    with pytest.raises(dmref.InvalidValueError, match="stopped"):
        report.write_baseline(tmp_path / "known.json")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "name", ["SIGTERM", "SIGHUP", pytest.param("SIGINT", marks=pytest.mark.slow)]
)
def test_a_signal_stops_the_target_and_gives_the_report_so_far(tmp_path, name):
    (tmp_path / "impl.py").write_text(
        listing("checking.md", "my_impl.py")
        + """
def var(alpha, n):
    import os, time
    with open("written", "w") as file: file.write(str(os.getpid()))
    os.rename("written", "pid")
    time.sleep(600)
"""
    )
    # A test runner may itself ignore the signal, and its children would inherit that.
    code = """import signal, sys; from dmref.cli import main
signal.signal(signal.SIGHUP, signal.SIG_DFL); signal.signal(2, signal.default_int_handler)
sys.exit(main("check impl.py --regime ordinary --cases 1 --timeout 600 --write-baseline b".split()))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, **pipes) as run:
        while not (tmp_path / "pid").exists():
            assert run.poll() is None
            time.sleep(0.02)
        if name == "SIGTERM":
            assert run.stderr.readline()  # a log gets a line of progress
        run.send_signal(getattr(signal, name))
        out = run.communicate(timeout=120)[0]
    assert run.returncode == 128 + getattr(signal, name) and not (tmp_path / "b").exists()
    assert f"stopped by {name}" in out and "STOPPED: 0 of" in out and "PASS" not in out
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
