"""Python targets, live and in a process of their own."""

import itertools
import json
import math
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import dmref
from dmref import textbook
from dmref.oracle.targets import protocol, snippets
from dmref.oracle.targets.protocol import NoAnswer
from tests.conftest import ROOT
from tests.oracle import honest
from tests.oracle.targets.asking import answers_of, numbered, opened


def logpmf(x, alpha):
    return x[0]


def test_objects_of_every_form_are_targets():
    for form in sys.modules[__name__], logpmf, {"logpmf": logpmf}, SimpleNamespace(logpmf=logpmf):
        with opened(form) as target:
            assert target.operations == ["logpmf"]
            assert answers_of(target, numbered(700)) == list(range(700))


def test_a_file_may_print_and_import_its_neighbours(script):
    script("def first(x): return x[0]", "neighbour.py")
    code = "import neighbour\nfrom statistics import mean\nprint('loading')\n"
    path = script(code + "def logpmf(c, a):\n    print(c)\n    return neighbour.first(c)\n")
    with opened(path) as target:
        assert target.operations == ["logpmf"] and answers_of(target, numbered(3)) == [0, 1, 2]


def test_a_module_is_found_by_name(script, monkeypatch):
    monkeypatch.syspath_prepend(script("def logpmf(x, alpha): return 7", "by_name.py").parent)
    with opened("by_name") as target:
        assert answers_of(target, numbered(1)) == [7]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = (", r"SyntaxError.*\(impl.py, line 1\)"),
        ("\nimport no_such_module", r"No module named 'no_such_module' \(impl.py, line 2\)"),
    ],
)
def test_a_file_that_does_not_load_is_bad_input(script, code, message):
    with pytest.raises(dmref.InvalidValueError, match=message):
        dmref.check(script(code))


def test_a_segmentation_fault_in_a_file_is_survived(script):
    path = script("import ctypes\ndef logpmf(x, a): return ctypes.string_at(0) if x[0] == 1 else 0")
    with opened(path) as target:
        before, crash, after = target.answers(numbered(3))
    assert before == after == 0 and "signal 11" in crash.detail


def test_a_live_hang_or_exit_is_blamed_on_its_own_request_and_leaves_no_thread():
    def logpmf(x, alpha):
        while x[0] == 40:
            pass
        return sys.exit() if x[0] == 20 else x[0]

    before = set(threading.enumerate())
    with opened(logpmf, timeout=0.5) as target:
        found = answers_of(target, numbered(60))
    assert found == [{20: "crash", 40: "hang"}.get(number, number) for number in range(60)]
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_an_exception_has_the_last_line_of_the_users_own_code():
    def helper():
        return json.loads("")

    with opened({"logpmf": lambda x, alpha: helper()}) as target:
        [refusal] = target.answers(numbered(1))
    place = f"({Path(__file__).name}, line {helper.__code__.co_firstlineno + 1})"
    assert refusal.detail.startswith("raised JSONDecodeError") and refusal.detail.endswith(place)


@pytest.mark.parametrize("arrays", ["lists", "numpy"])
def test_a_function_that_changes_an_argument_fails_and_spoils_nothing(arrays):
    def mixture_logpmf(x, weights, alphas):
        alphas[1][0] += 1
        return 0.0

    arguments = {"x": [1, 2], "weights": [0.5, 0.5], "alphas": [[1.5, 1.0], [2.0, 3.0]]}
    with opened(mixture_logpmf, arrays=arrays) as target, pytest.raises(NoAnswer) as caught:
        target.call("mixture_logpmf", arguments)
    assert caught.value.detail == "changed its argument alphas"
    assert arguments["alphas"][1][0] == 2


def test_an_endless_result_is_refused(monkeypatch):
    monkeypatch.setattr(protocol, "MAX_ITEMS", 1_000)
    with opened({"logpmf": lambda x, alpha: itertools.count()}) as target:
        assert answers_of(target, numbered(1)) == ["exception"]


def test_a_live_object_sees_the_callers_context():
    with np.errstate(divide="raise"), opened({"logpmf": lambda x, alpha: np.log(0)}) as target:
        assert "FloatingPointError" in next(target.answers(numbered(1))).detail


@pytest.mark.parametrize(
    ("written", "meant"),
    [("log_pmf", "logpmf"), ("logpfm", "logpmf"), ("log_prob", "logpmf"), ("logPMF", "logpmf"),
     ("variance", "var"), ("responsibilites", "responsibilities"), ("maen", "mean"),
     ("beta_binomial_cdf", "betabinom_cdf"), ("fitmixture", "fit_mixture"), ("rvs", "sample"),
     ("batch_logpmf", "logpmf_batch"), ("scorre", "score"), ("betabinom_pdf", "betabinom_pmf")],
)  # fmt: skip
def test_a_misspelt_operation_is_named(written, meant):
    with opened(SimpleNamespace(**{written: logpmf})) as target:
        assert target.greeting.misspelt == {written: meant}
    with opened(SimpleNamespace(**{written: logpmf, meant: logpmf})) as target:
        assert target.greeting.misspelt == {}


def test_ordinary_helpers_are_not_taken_for_misspellings():
    names = ["e_step", "m_step", "main", "fix", "bar", "_logpmf", "log_beta", "store", "core"]
    for module in textbook, honest, math, SimpleNamespace(**dict.fromkeys(names, logpmf)):
        with opened(module) as target:
            assert target.greeting.misspelt == {}


def described(array):
    return [array.tolist(), str(array.dtype), array.flags.c_contiguous, array.flags.writeable]


def test_arrays_vary_in_type_and_layout_and_a_snippet_makes_the_same_ones():
    def logpmf(x, alpha):
        return [described(x), described(alpha)]

    requests = numbered(60) + [("logpmf", {"x": [2**31, k], "alpha": [3.0, 4e9]}) for k in range(9)]
    with opened(SimpleNamespace(logpmf=logpmf, ARRAYS="numpy")) as target:
        seen = list(target.answers(requests))
    for request, arrays in zip(requests, seen, strict=True):
        assert [array[0] for array in arrays] == list(request[1].values())
        assert eval(snippets.for_object([request], "float64"), {"np": np, **locals()}) == arrays
    layouts = [(True, True), (False, True), (True, False)]
    styles = {(integer, *layout) for integer in ("int32", "int64") for layout in layouts}
    assert {tuple(x[1:]) for x, _ in seen[:60]} == styles
    assert [alpha[1] for _, alpha in seen] == ["float64"] * 60 + ["int64"] * 9


ASK = """
from tests.oracle.targets.asking import answers_of, numbered, opened
assert logpmf([1, 1], None) == 1000  # this starts its threads
with opened(logpmf) as target:
    assert answers_of(target, numbered(5)) == [0, 1000, 2000, 3000, 4000]
"""
OPENMP = """double thousand_times(double x) {
    double sum = 0;
    #pragma omp parallel for reduction(+:sum) num_threads(2)
    for (int i = 0; i < 1000; i++) sum += x;
    return sum;
}"""


def run_python(*words):
    subprocess.run([sys.executable, *map(str, words)], check=True, cwd=ROOT, timeout=300)


@pytest.mark.skipif(not shutil.which("gcc") or sys.platform != "linux", reason="needs GNU OpenMP")
def test_an_openmp_function_that_has_run_before_still_answers(script):
    source = script(OPENMP, "parallel.c")
    library = source.with_suffix(".so")
    subprocess.run(["gcc", "-fopenmp", "-shared", "-fPIC", source, "-o", library], check=True)
    code = f"""from ctypes import CDLL, c_double
compiled = CDLL({str(library)!r}).thousand_times
compiled.restype = c_double
def logpmf(x, alpha): return compiled(c_double(x[0]))"""
    run_python("-c", code + ASK)


@pytest.mark.slow
def test_a_parallel_numba_function_that_has_run_before_still_answers():
    pytest.importorskip("numba")
    code = """import numba
@numba.njit(parallel=True)
def thousand_times(x):
    total = 0.0
    for i in numba.prange(1000):
        total += x
    return total
def logpmf(x, alpha): return thousand_times(x[0])"""
    run_python("-c", code + ASK)


def test_a_tracer_such_as_coverage_sees_a_live_objects_lines():
    traced = set()
    before = threading.gettrace()
    threading.settrace(lambda frame, event, argument: traced.add(frame.f_code))
    try:
        with opened(logpmf) as target:
            answers_of(target, numbered(1))
    finally:
        threading.settrace(before)
    assert logpmf.__code__ in traced
