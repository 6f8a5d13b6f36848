import numpy as np
import pytest

import dmref
from dmref.oracle.cases.settings import Settings
from dmref.oracle.operations import OPERATIONS, VALUE_OPERATIONS
from tests.oracle import honest
from tests.oracle.values.asking import cases_of, failures_of

THIN = Settings(cases=1)


def batched(function):
    return lambda *arguments: [function(*row) for row in zip(*arguments, strict=True)]


@pytest.mark.parametrize("name", ["pmf", "var", "betabinom_logpmf", "loglik", "responsibilities"])
def test_a_right_batch_passes_and_is_asked_all_the_single_cases(name):
    assert list(failures_of(f"{name}_batch", batched(getattr(honest, name)), THIN)) == []
    batches = cases_of(f"{name}_batch", THIN)
    rows = {repr(row.arguments) for batch in batches for row in batch.singles()}
    assert rows == {repr(case.arguments) for case in cases_of(name, THIN)}
    assert len({len(batch.singles()) for batch in batches}) > 8
    for batch in batches:  # each argument is a rectangular array
        assert all(np.array(value).ndim for value in batch.arguments.values())


def test_every_value_operation_has_a_batch():
    assert all(OPERATIONS[f"{name}_batch"].single is one for name, one in VALUE_OPERATIONS.items())


@pytest.mark.parametrize(
    "mean",
    [
        lambda alpha, n: np.array(alpha) / np.sum(alpha) * np.c_[n],
        lambda alpha, n: batched(honest.mean)(alpha, [max(n)] * len(n)),
        lambda alpha, n: np.transpose(batched(honest.mean)(alpha, n)),
        lambda alpha, n: batched(honest.mean)(
            (np.array(alpha) / np.max(alpha) + 1e-200).tolist(), n
        ),
    ],
)
def test_rows_that_affect_each_other_are_found(mean):
    assert next(failures_of("mean_batch", mean, THIN), None)


def test_the_outcome_names_the_wrong_row_and_entry():
    arguments = [[1.0, 1.0], [1.0, 3.0]], [2, 4]
    outcome = dmref.grade("mean_batch", arguments, [[1.0, 1.0], [1.0, 2.0]])
    record = OPERATIONS["mean_batch"]
    assert (outcome.grade, record.place(outcome.case, outcome.entry)) == ("wrong", "[1][1]")
    assert record.row_of(outcome).case.arguments == {"alpha": [1.0, 3.0], "n": 4}
    assert dmref.grade("mean_batch", arguments, [1.0, 1.0]).problem == "malformed"
