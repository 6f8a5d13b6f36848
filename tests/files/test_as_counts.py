import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from dmref import DmrefError
from dmref.counts import as_counts

ROWS = [(2, 0, 1), (0, 4, 0), (0, 0, 0)]


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        [{0: 2, 2: "1"}, {1: 4.0}, {}],
        np.array(ROWS),
        np.array(ROWS, np.float32),
        list(np.array(ROWS, np.uint8)),
        scipy.sparse.csr_matrix(ROWS),
        scipy.sparse.csc_array(np.array(ROWS, float)),
        scipy.sparse.dok_array(np.array(ROWS)),
        scipy.sparse.coo_array(([1, 1, 1, 4, 0], ([0, 0, 0, 1, 2], [0, 0, 2, 1, 2]))),
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS, dtype="Int64"),
        pd.DataFrame(ROWS, dtype=object),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_table_gives_the_same_counts(data):
    counts = as_counts(data)
    assert (counts.rows, counts.categories) == (({0: 2, 2: 1}, {1: 4}, {}), 3)
    assert {type(n) for row in counts.rows for pair in row.items() for n in pair} == {int}
    assert counts.sample_names is counts.category_names is None


def test_a_frame_keeps_its_names_and_its_large_integers():
    counts = as_counts(pd.DataFrame({"oak": [2**60 + 1], 7: [3.0]}, index=["north"]), [5])
    assert (counts.dense(), counts.frequencies) == ([(2**60 + 1, 3)], (5,))
    assert (counts.sample_names, counts.category_names) == (("north",), ("oak", "7"))
    assert as_counts(counts, [2]).category_names == ("oak", "7")


COLUMNS = {"oak": [2**60 + 1, 0, 5], "ash": [3.0, 4.0, 0.0], "elm": [0, 1, 2]}


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).to_records(index=False),
        lambda columns: pytest.importorskip("polars").DataFrame(columns),
        lambda columns: pytest.importorskip("pyarrow").table(columns),
    ],
    ids=["pandas", "records", "polars", "arrow"],
)
def test_a_square_frame_is_taken_by_its_named_columns(make):
    counts = as_counts(make(COLUMNS))
    assert counts.dense() == list(zip(*COLUMNS.values(), strict=True))
    assert counts.category_names == tuple(COLUMNS)


class Iterable:
    def __iter__(self):
        return iter(ROWS)


def test_only_counts_without_names_widen_to_a_model():
    assert as_counts(as_counts([[1, 2]], [4]), categories=3) == as_counts([[1, 2, 0]], [4])
    for counts, categories in ((as_counts([[1, 2]]), 1), (pd.DataFrame({"a": [1]}), 2)):
        with pytest.raises(DmrefError, match="but the model has"):
            as_counts(counts, categories=categories)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no rows"),
        ([[], []], "no categories"),
        ([1, 2, 3], "each row must be a sequence"),
        ([[1, 2], [3]], "row 1 must have 2 entries"),
        ([[1, 2], [3, -1]], "row 1 must be at least 0, not -1"),
        ([[1, None]], "None"),
        (np.array([[0.5, 0.5]]), "whole number, not 0.5"),
        (np.array([[1, np.inf]]), "finite number, not inf"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), "None"),
        (scipy.sparse.csr_array([[0, 0.5]]), "whole number, not 0.5"),
        (pd.DataFrame({"a": [1, None]}, index=["p", "q"]), "row 'q' .* not nan"),
        (pd.DataFrame({"site": ["p"], "a": [1]}), "column 'site' .* index"),
        (COLUMNS, "a dict does not say whether"),
        (Iterable(), "does not say whether it lists samples or categories"),
        ("counts.csv", "read_counts"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(DmrefError, match=message):
        as_counts(data)
