"""Every way in, and every way for a target to misbehave."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

import dmref
from tests.oracle.documented import careful, listing

FEW = {"regimes": "ordinary", "cases": 2}
GREETING = """print('{"protocol": 1, "operations": ["logpmf"]}', flush=True)\n"""


@pytest.fixture
def script(tmp_path):
    def write(code, name="impl.py"):
        (tmp_path / name).write_text(code)
        return tmp_path / name

    return write


@pytest.fixture
def program(script):
    return lambda code: shlex.join([sys.executable, str(script(code))])


def test_a_file_may_print_and_import_its_neighbours(script):
    script(listing("checking.md", "careful.py"), "neighbour.py")
    code = "import neighbour\nfrom statistics import mean\nprint('loading')\n"
    path = script(code + "def logpmf(c, a):\n    print(c)\n    return neighbour.logpmf(c, a)\n")
    report = dmref.check(path, **FEW)
    assert report.ok and {outcome.case.operation for outcome in report.outcomes} == {"logpmf"}


def test_a_module_is_found_by_name(script, monkeypatch):
    monkeypatch.syspath_prepend(script(listing("checking.md", "careful.py"), "by_name.py").parent)
    assert dmref.check("by_name", **FEW).ok


def test_objects_of_every_form_are_targets():
    function = careful.logpmf
    for target in careful, function, {"logpmf": function}, SimpleNamespace(logpmf=function):
        assert len(dmref.check(target, **FEW).outcomes) == 6


def test_a_target_gets_plain_values_and_may_spoil_them():
    def logpmf(x, alpha):
        assert {type(count) for count in x} == {int} and {type(a) for a in alpha} == {float}
        value = dmref.DirichletMultinomial(alpha, sum(x)).logpmf(x)
        x.clear()
        return value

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


def test_a_live_object_runs_in_this_process():
    process = os.getpid()
    target = {"logpmf": lambda x, alpha: careful.logpmf(x, alpha) * (os.getpid() == process)}
    assert dmref.check(target, **FEW).ok
    assert (
        dmref.check({"logpmf": lambda x, alpha: sys.exit()}, **FEW).failures[0].problem == "crash"
    )


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = (", r"SyntaxError.*line 1"),
        ("\nimport no_such_module", r"No module named 'no_such_module' \(line 2\)"),
    ],
)
def test_a_file_that_does_not_load_is_bad_input(script, code, message):
    with pytest.raises(dmref.InvalidValueError, match=message):
        dmref.check(script(code))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import sys; sys.exit('no licence')", "exit status 1: no licence"),
        ("print('hello')", "not a JSON object"),
        ("""print('{"protocol": 2, "operations": []}')""", '"protocol": 1'),
        ("""print('{"protocol": 1, "operations": ["logpdf"]}')""", "'logpdf', which is none of"),
    ],
)
def test_a_bad_greeting_is_bad_input(program, code, message):
    with pytest.raises(dmref.InvalidValueError, match=message):
        dmref.check(command=program(code))


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ('{"value": nan}', "malformed"),
        ('{"result": 0}', "malformed"),
        ('{"value": "-inf"}', "infinite"),
        ('{"error": "no\\u001b[2J"}', "exception"),
    ],
)
def test_a_bad_reply_is_wrong(program, reply, problem):
    code = f"{GREETING}import sys\nfor line in sys.stdin: print({reply!r}, flush=True)"
    report = dmref.check(command=program(code), regimes="empty", cases=0)
    assert report.failures[0].problem == problem and "\x1b" not in report.text()


def test_a_program_that_never_reads_is_a_hang(program):
    command = program(GREETING + "import time; time.sleep(600)")
    report = dmref.check(command=command, regimes="empty", cases=0, timeout=0.05)
    assert report.failures[0].problem == "hang"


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
    report = dmref.check(command=shlex.quote(built), cases=6)
    failing = {failure.case.regime for failure in report.failures}
    assert {"huge-alpha", "huge-n"} <= failing and not failing & {"ordinary", "sparse", "empty"}
    finding = report.findings[0]
    assert len(finding.smallest.case.alphas) == 2
    assert f"{finding.smallest.got:.17g}" in subprocess.getoutput(finding.snippet)
