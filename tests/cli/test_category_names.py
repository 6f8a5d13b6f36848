"""Columns in another order must give the same result, never a silently different one."""

import json

import pandas as pd
import pytest

from dmref import (
    DirichletMixture,
    InvalidValueError,
    fit_mixture,
    read_mixture,
    score,
    write_mixture,
)
from dmref.files.models import read_model

MIXTURE = DirichletMixture([0.5, 0.5], [[9, 2, 1], [1, 3, 7]])
ROWS = MIXTURE.sample(30, 40, seed=1).rows

each_command = pytest.mark.parametrize(
    "line",
    [
        "score model {} --json",
        "score model same.csv --held {} --json",
        "fit --start model -I 2 --jobs 1 {} --json",
        "select -M 1 --jobs 1 same.csv --test {} --json",
    ],
)


def table(path, header, order=(0, 1, 2)):
    lines = [header, *(",".join(str(row[k]) for k in order) for row in ROWS)]
    path.write_text("\n".join(lines))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(tmp_path / "same.csv", "oak,ash,elm")
    table(tmp_path / "turned.csv", "elm,oak,ash", (2, 0, 1))
    write_mixture(MIXTURE, "model", names=["oak", "ash", "elm"])
    return tmp_path


@each_command
def test_columns_match_by_name(command, folder, line):
    same, turned = (command(*line.format(name).split()) for name in ("same.csv", "turned.csv"))
    assert same[0] == turned[0] == 0
    ours, theirs = json.loads(same[1]), json.loads(turned[1])
    assert ours == theirs


@each_command
def test_an_absent_category_is_0_and_a_new_one_is_named(command, folder, line):
    (folder / "zeros.csv").write_text("oak,ash,elm\n" + "".join(f"{a},0,{c}\n" for a, _, c in ROWS))
    table(folder / "other.csv", "elm,yew,oak", (2, 1, 0))
    status, _, err = command(*line.format("other.csv").split())
    assert status == 2 and "lack 'yew'; pass --drop-new-categories" in err
    status, out, err = command(*line.format("other.csv").split(), "--drop-new-categories")
    assert "absent: 'ash'" in err and "new: 'yew'" in err
    assert json.loads(out) == json.loads(command(*line.format("zeros.csv").split())[1])


def test_python_matches_names_too(folder):
    frame = pd.DataFrame(ROWS, columns=["oak", "ash", "elm"])
    for mixture in (read_mixture("model"), fit_mixture(frame, 1).mixture):
        expected = score(mixture, [(a, 0, c) for a, _, c in ROWS]).loglik
        assert score(mixture, frame[["elm", "oak"]].assign(unseen=0)).loglik == expected
        other = frame.rename(columns={"ash": "yew"})
        assert score(mixture, other, drop_new_categories=True).loglik == expected
        with pytest.raises(InvalidValueError, match="'yew'"):
            score(mixture, other)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("x1,x2,x3", ""),
        ("a,b,c", "no name in common"),
        ("oak,elm,oak", "two are named 'oak'"),
        ("oak,Ash.,elm", "'Ash.' is their 'ash'"),
    ],
)
def test_only_numbered_columns_match_by_position(command, folder, header, message):
    table(folder / "other.csv", header)
    status, _, err = command("score", "model", "other.csv")
    assert status == (2 if message else 0) and message in err


def test_an_older_models_names_do_not_linger(folder):
    mixture = read_mixture("model")
    assert mixture.category_names == ("oak", "ash", "elm")
    write_mixture(mixture.named(None), "model")
    assert read_model("model").category_names is None


@pytest.mark.parametrize("text", ["{", "[]", '{"version": 1, "categories": ["oak"]}'])
def test_a_bad_file_of_names_is_named(folder, text):
    (folder / "model.categories.json").write_text(text)
    with pytest.raises(InvalidValueError, match=r"model\.categories\.json"):
        read_model("model")
