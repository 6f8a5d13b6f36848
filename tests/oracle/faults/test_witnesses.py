"""Each planted fault differs from its base on its witness, by far more than the oracle allows."""

from copy import deepcopy

import numpy as np
import pytest

from tests.oracle.faults import planted  # noqa: F401
from tests.oracle.faults.bases import base
from tests.oracle.faults.bases.fitters import mixture_loglik
from tests.oracle.faults.registry import FAULTS, Fault
from tests.oracle.faults.right import RIGHT


def flat(result):
    parts = result if isinstance(result, tuple) else [result]
    return np.concatenate([np.ravel(part) for part in parts]).astype(float)


def values_differ(fault, results):
    """The last answer is off by 1e-6, which is 67 times the bound of `close`."""
    found, true = flat(results[-1]), flat(base(fault.operation)(*fault.witness[-1]))
    assert np.isfinite(true).all()
    least = 1 if "log" in fault.operation else 1e-300
    return not (abs(found - true) <= 1e-6 * np.maximum(abs(true), least)).all()


def fits_differ(fault, results):
    """The last fit's log-likelihood is short by a half."""
    found, best = results[-1], base(fault.operation)(*fault.witness[-1])
    if fault.operation == "fit":
        found, best = ([1.0], [found]), ([1.0], [best])
    rows = fault.witness[-1][0]
    return not mixture_loglik(rows, *found) > mixture_loglik(rows, *best) - 0.5


def features(draws, centre):
    """For each draw: its entries, their spread and smallness, and its tie to the draw before."""
    offsets = draws - centre
    repeated = np.ones(len(draws))
    repeated[np.unique(draws, axis=0, return_index=True)[1]] = 0
    lagged = offsets * np.roll(offsets, 1, axis=0)
    return np.column_stack([draws, offsets**2, draws < 1e-50, draws == 0, lagged, repeated])


def draws_differ(fault, results):
    """The mean of some feature is seven standard errors from that of the base's draws."""
    found = np.vstack(results).astype(float)
    true = np.vstack([base(fault.operation)(*call[:-1], call[-1] + 99) for call in fault.witness])
    ours, theirs = (features(draws, true.mean(axis=0)) for draws in (found, true))
    error = np.sqrt((ours.var(axis=0) + theirs.var(axis=0)) / len(true))
    return (abs(ours.mean(axis=0) - theirs.mean(axis=0)) > 7 * error).any()


def is_shown(fault):
    function, calls = fault.fresh(), [deepcopy(call) for call in fault.witness]
    results = [function(*call) for call in calls]
    if tuple(calls) != fault.witness:
        return True
    if fault.operation.endswith("sample"):
        return draws_differ(fault, results)
    return (fits_differ if fault.operation.startswith("fit") else values_differ)(fault, results)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_the_witness_shows_the_fault(fault):
    assert is_shown(fault)


@pytest.mark.parametrize(
    "fault", [fault for fault in FAULTS if "sample" in fault.operation], ids=lambda f: f.name
)
def test_the_witness_shows_nothing_in_a_right_sampler(fault):
    assert not is_shown(fault._replace(function=base(fault.operation)))


@pytest.mark.parametrize(
    "right", [right for right in RIGHT if "sample" in right.functions], ids=lambda r: r.name
)
@pytest.mark.parametrize("alpha", [[0.7, 2.3, 5.1], [1e-300, 3e-300], [1e299, 3e299, 1.0], [2.0]])
def test_the_right_samplers_agree(right, alpha):
    assert not is_shown(Fault("sample", right.functions["sample"], ((alpha, 6, 1000, 1),)))


def test_each_fault_has_its_own_name_and_a_description():
    assert len({fault.name for fault in FAULTS}) == len(FAULTS) >= 150
    assert all(fault.description and "\n" not in fault.description for fault in FAULTS)


def test_each_base_is_checked_as_a_right_implementation():
    checked = {operation for right in RIGHT if not right.settings for operation in right.functions}
    assert {fault.operation for fault in FAULTS} <= checked
