"""Columns in another order must give the same result, never a silently different one."""

import json

import pytest

from dmref import DirichletMixture, InvalidValueError, write_mixture
from dmref.files.models import read_model

ROWS = DirichletMixture([0.5, 0.5], [[9, 2, 1], [1, 3, 7]]).sample(30, 40, seed=1).rows


def table(path, header, order=(0, 1, 2)):
    lines = [header, *(",".join(str(row[k]) for k in order) for row in ROWS)]
    path.write_text("\n".join(lines))


@pytest.fixture
def folder(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(tmp_path / "same.csv", "oak,ash,elm")
    table(tmp_path / "turned.csv", "elm,oak,ash", (2, 0, 1))
    assert command("fit", "-M", 2, "--jobs", 1, "same.csv", "model")[0] == 0
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "score model {} --json",
        "score model same.csv --held {} --json",
        "fit --start model --jobs 1 {} --json",
        "select -M 1 --jobs 1 same.csv --test {} --json",
    ],
)
def test_columns_match_by_name(command, folder, line):
    same, turned = (command(*line.format(name).split()) for name in ("same.csv", "turned.csv"))
    assert same[0] == turned[0] == 0
    ours, theirs = json.loads(same[1]), json.loads(turned[1])
    assert ours == theirs


def test_names_that_disagree_are_refused(command, folder):
    table(folder / "other.csv", "ash,elm,yew")
    status, _, err = command("score", "model", "other.csv")
    assert status == 2 and "'ash' is category 1 here, but 2" in err


def test_an_older_models_names_do_not_linger(folder):
    mixture, names = read_model("model")
    assert names == ("oak", "ash", "elm")
    write_mixture(mixture, "model")
    assert read_model("model") == (mixture, None)


@pytest.mark.parametrize("text", ["{", "[]", '{"version": 1, "categories": ["oak"]}'])
def test_a_bad_file_of_names_is_named(folder, text):
    (folder / "model.categories.json").write_text(text)
    with pytest.raises(InvalidValueError, match=r"model\.categories\.json"):
        read_model("model")
