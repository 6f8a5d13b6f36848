"""Whole checks of targets that misbehave, and of the documented adapter."""

import shlex
import shutil
import subprocess
import sys
import threading

import pytest

import dmref
from tests.oracle.documented import listing

FEW = {"regimes": "ordinary", "cases": 2}


def test_a_target_gets_plain_values():
    def logpmf(x, alpha):
        assert {type(count) for count in x} == {int} and {type(a) for a in alpha} == {float}
        return dmref.DirichletMultinomial(alpha, sum(x)).logpmf(x)

    assert dmref.check(logpmf, require="rounded", **FEW).ok


@pytest.mark.parametrize("answer", [None, "text", [1.0, 2.0], {}, 10**400, 1j, object()])
def test_an_answer_that_is_no_number_is_wrong(answer):
    report = dmref.check({"logpmf": lambda x, alpha: answer}, regimes="empty", cases=0)
    assert len(report.failures) == 1 and report.failures[0].detail in report.text()


def test_a_crash_is_graded_and_the_run_goes_on(script):
    crash = "import os\ndef mean(alpha, n): os._exit(3)\n"
    path = script(listing("checking.md", "careful.py") + crash + "def var(alpha, n): return [0, 0]")
    report = dmref.check(path, regimes="ordinary", cases=0, max_n=6, max_alpha=5)
    problems = {failure.case.operation: failure.problem for failure in report.failures}
    assert problems == {"mean": "crash", "var": "malformed"} and "exit status 3" in report.text()


def test_a_hang_is_graded_and_stopped():
    def mean(alpha, n):
        while True:
            pass

    before = set(threading.enumerate())
    report = dmref.check(mean, timeout=0.05, cases=1)
    assert [failure.problem for failure in report.failures] == ["hang"] * 3 and report.left_out
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_a_snippet_survives_an_awkward_path(script):
    path = script(listing("checking.md", "my_impl.py"), "it's $HOME.py")
    finding = dmref.check(path, regimes="huge-alpha", cases=0).findings[0]
    line = finding.snippet.replace("python", shlex.quote(sys.executable), 1)
    assert float(subprocess.check_output(line, shell=True)) == finding.smallest.got


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_documented_c_adapter_is_judged_and_shrunk(script):
    source = script(listing("protocol.md", "adapter.c"), "adapter.c")
    built = str(source.with_suffix(""))
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", source, "-o", built, "-lm"], check=True)
    report = dmref.check(command=shlex.quote(built), quick=True)
    failing = {failure.case.regime for failure in report.failures}
    assert {"huge-alpha", "huge-n"} <= failing and not failing & {"ordinary", "sparse", "empty"}
    finding = report.findings[0]
    assert len(finding.smallest.case.alphas) == 2
    assert f"{finding.smallest.got:.17g}" in subprocess.getoutput(finding.snippet)
