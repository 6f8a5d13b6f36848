"""The oracle inside pytest."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

import dmref
from dmref.testing import assert_conforms, assert_result, conformance_tests
from tests.oracle.documented import careful, listing


def test_one_line_gives_an_item_for_each_operation_and_regime_that_has_cases(tmp_path):
    mean = "def mean(alpha, n): return [n * (a / sum(alpha)) for a in alpha]"
    (tmp_path / "impl.py").write_text(listing("checking.md", "my_impl.py") + mean)
    (tmp_path / "test_impl.py").write_text("""import impl, math
from dmref.testing import conformance_tests
regimes = ["sparse", "huge-alpha", "huge-n"]
test_impl = conformance_tests(impl, regimes=regimes, cases=1, xfail="logpmf-huge-n")
test_nothing = conformance_tests(math)
""")
    words = ["-m", "pytest", "-p", "no:hypothesispytest", "--junitxml=report.xml"]
    subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, check=False)
    items = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    assert {item.get("name"): [child.tag for child in item] for item in items} == {
        "test_impl[logpmf-huge-alpha]": ["failure"],
        "test_impl[logpmf-huge-n]": ["skipped"],
        "test_impl[logpmf-sparse]": [],
        "test_impl[mean-huge-alpha]": [],
        "test_impl[mean-huge-n]": [],
        "test_nothing[nothing-to-check]": ["failure"],
    }


def test_a_passing_test_warns_of_a_misspelt_operation():
    with pytest.warns(UserWarning, match="log_pmf_batch is no operation"):
        assert_conforms({"logpmf": careful.logpmf, "log_pmf_batch": sum}, cases=0)


def test_one_result_is_held_to_the_grade_that_is_asked_for():
    call = "mean", ([1.0, 2.0], 1), [0.33333333333, 2 / 3]
    assert assert_result(*call).grade == "close"
    assert assert_result(*call, require="rounded", dtype="float32").grade == "rounded"
    for options in {"require": "stable"}, {"tolerance": 1e-12}:
        with pytest.raises(AssertionError, match=r"mean\(\[1.0, 2.0\], 1\)\[0\] is "):
            assert_result(*call, **options)


def test_a_misspelt_item_or_option_is_refused():
    with pytest.raises(dmref.InvalidValueError, match="matches no item"):
        conformance_tests(careful, cases=0, xfail=["logpmf-huge"])
    with pytest.raises(dmref.InvalidTypeError, match="no option regime"):
        conformance_tests(careful, regime="ordinary")
