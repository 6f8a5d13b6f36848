"""Failures that depend on earlier calls, in live objects and in processes."""

import functools
import itertools
import shlex
import subprocess
import sys
from types import ModuleType

import numpy as np
import pytest

import dmref
from dmref.oracle.diagnosis.findings import EARLIER_CALLS, NOT_REPEATABLE
from dmref.oracle.targets.state import State
from tests.oracle.documented import careful, listing

FEW = {"regimes": "ordinary", "cases": 3}
CACHED = """
right, cache = logpmf, {}
def logpmf(x, alpha):
    return cache.setdefault(tuple(alpha), right(x, alpha))
"""


def in_a_module():
    module = ModuleType("cached")
    exec(listing("checking.md", "careful.py") + CACHED, vars(module))
    return module


def in_the_last_call():
    last = None

    def logpmf(x, alpha):
        nonlocal last
        if last is None or last[0] != x:
            last = x, careful.logpmf(x, alpha)
        return last[1]

    return logpmf


def in_a_functools_cache():
    @functools.cache
    def memo(categories):
        return []

    def logpmf(x, alpha):
        memo(len(x)).append(careful.logpmf(x, alpha))
        return memo(len(x))[0]

    return logpmf


def in_an_objects_array():
    class Model:
        def __init__(self):
            self.counts = np.zeros(1_000, int)

        def logpmf(self, x, alpha):
            self.counts[: len(x)] = x  # and the rest is never cleared
            return careful.logpmf(x, alpha) - (self.counts.sum() - sum(x))

    return Model()


def in_a_class():
    class Model:
        def logpmf(self, x, alpha):
            Model.first = getattr(Model, "first", careful.logpmf(x, alpha))
            return Model.first

    return Model()


@pytest.mark.parametrize(
    "make", [in_a_module, in_the_last_call, in_a_functools_cache, in_an_objects_array, in_a_class]
)
def test_a_live_objects_stale_state_is_shown_by_two_calls(make):
    report = dmref.check(make(), **FEW)
    [finding] = report.findings
    assert finding.smallest.cause == EARLIER_CALLS and len(finding.earlier) == 1
    assert "    after logpmf(" in report.text() and len(finding.alike) == len(report.failures)
    first, last = finding.snippet.split("; ")
    names = {"logpmf": getattr(fresh := make(), "logpmf", fresh)}
    eval(first, names)
    assert eval(last, names) == finding.smallest.got


def test_the_snippet_of_a_cached_file_shows_the_failure(tmp_path):
    (path := tmp_path / "cached.py").write_text(listing("checking.md", "careful.py") + CACHED)
    [finding] = dmref.check(path, **FEW).findings
    assert len(finding.earlier) == 1
    assert finding.earlier[0][1]["alpha"] == finding.smallest.case.arguments["alpha"]
    line = finding.snippet.replace("python", shlex.quote(sys.executable), 1)
    assert float(subprocess.check_output(line, shell=True)) == finding.smallest.got


def test_a_program_that_crashes_after_so_many_calls_gets_that_many(tmp_path):
    (path := tmp_path / "leaks.py").write_text(
        listing("checking.md", "careful.py")
        + """import json, sys
print('{"protocol": 1, "operations": ["logpmf"]}', flush=True)
for _, line in zip(range(7), sys.stdin):
    print(json.dumps({"value": logpmf(*list(json.loads(line).values())[1:])}), flush=True)
"""
    )
    report = dmref.check(command=shlex.join([sys.executable, "-S", str(path)]), **FEW)
    assert [len(finding.earlier) for finding in report.findings] == [7]
    assert "after 7 earlier calls" in report.text()


def test_a_failure_that_does_not_recur_is_still_a_failure():
    calls = itertools.count()  # its state is out of reach, as that of compiled code is
    report = dmref.check({"logpmf": lambda x, a: careful.logpmf(x, a) - (next(calls) == 3)}, **FEW)
    assert [finding.smallest.cause for finding in report.findings] == [NOT_REPEATABLE]
    assert not report.ok


def test_a_live_object_is_left_as_its_calls_made_it():
    seen = []

    def logpmf(x, alpha):
        seen.append(x)
        return 1.0

    report = dmref.check(logpmf, **FEW)
    assert not report.findings[0].earlier and len(seen) > len(report.outcomes)


@pytest.mark.parametrize(
    ("folder", "is_put_back"), [("site-packages", False), ("dist-packages", False), ("mine", True)]
)
def test_a_library_keeps_its_state_wherever_it_is_installed(tmp_path, folder, is_put_back):
    names = {}
    source = "calls = []\ndef call(): calls.append(1)"
    exec(compile(source, str(tmp_path / folder / "library.py"), "exec"), names)
    state = State([names["call"]])
    names["call"]()
    state.restore()
    assert names["calls"] == ([] if is_put_back else [1])
