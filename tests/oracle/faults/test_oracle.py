"""The default check catches every planted fault, and blames no right implementation."""

import pytest

from tests.oracle.faults.__main__ import check_right, is_caught
from tests.oracle.faults.registry import FAULTS
from tests.oracle.faults.right import RIGHT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault.operation}-{fault.name}")
def test_a_fault_is_caught(fault):
    assert is_caught(fault, seed=0), fault.description


@pytest.mark.parametrize(
    ("right", "operation"),
    [
        pytest.param(right, operation, id=f"{operation}-{right.name}")
        for right in RIGHT
        for operation in right.functions
    ],
)
def test_a_right_implementation_passes(right, operation):
    report = check_right(right, operation, seed=0)
    assert report.ok, str(report)
