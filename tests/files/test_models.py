import csv
import gzip
import os
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmref import DirichletMixture, DmrefError, Real, read_mixture, write_mixture
from dmref.files import check_writable, write_table, write_text
from dmref.files.models import FitSettings, main_files, read_model

MIXTURE = DirichletMixture(["0.25", "0.75"], [["1.5", 0, 1200], ["2e-30", 4, "0.5"]])
OTHER = DirichletMixture([1], [[1, 2]])
SAM = """Name= two
AlphaChar= 3
NumDistr= 2
Order= A C D
Mixture= 0.25
Alpha= 1201.5 1.5 0 1200
Comment= Alpha= 3 // words
Mixture= 0.75
Alpha= 4.5 2e-30 4 0.5
"""
EASEL = "# two components\n3 2\n0.25 1.5 0 1200\n0.75 2e-30 4 0.5\n"

POSITIVE = st.floats(5e-324, 1e308)
ALPHAS = st.integers(1, 4).flatmap(
    lambda k: st.lists(st.tuples(POSITIVE, *[POSITIVE | st.just(0.0)] * k), min_size=2, max_size=2)
)


@given(alphas=ALPHAS, eighths=st.integers(0, 8))
def test_every_model_format_gives_back_exactly_what_was_written(save, alphas, eighths):
    mixture = DirichletMixture([eighths / 8, 1 - eighths / 8], alphas)
    write_mixture(mixture, prefix := save("", "exact"))
    assert read_mixture(prefix) == mixture

    weights = prefix.with_suffix(".lambda").read_text().split()
    lines = prefix.with_suffix(".alphas").read_text().splitlines()
    columns = [" ".join(column) for column in zip(*map(str.split, lines), strict=True)]
    easel, sam = f"{len(lines)} 2\n", ""
    for weight, column, alpha in zip(weights, columns, mixture.alphas, strict=True):
        easel += f"{weight} {column}\n"
        sam += f"Mixture= {weight}\nAlpha= {Real(alpha.total):.5e} {column}\n"
    assert read_mixture(save(easel, "easel")) == read_mixture(save(sam, "sam")) == mixture


def test_sam_and_easel(save):
    mixture = read_mixture(save(SAM, "sam"))
    assert (mixture, mixture.category_names) == (MIXTURE, ("A", "C", "D"))
    assert read_mixture(save(gzip.compress(EASEL.encode()), "easel")) == MIXTURE


@pytest.mark.parametrize(
    "text",
    [
        "3 2 # K Q\n0.25 1.5 0 1200 # first\n0.75 2e-30 4 0.5#last",
        "3\n2\n0.25\n1.5 0\n\t1200 0.75 2e-30\n\n4 0.5\n",
        "3 2 0.1 1.5 0 1200 0.3 2e-30 4 0.5",
    ],
)
def test_easel_is_a_list_of_numbers_with_weights_of_any_sum(save, text):
    assert read_mixture(save(text, "easel")) == MIXTURE


def test_easel_is_written_with_no_alpha_at_0(tmp_path):
    write_mixture(MIXTURE, path := tmp_path / "m.mixdchlet", names=["a", "b", "c"])
    assert path.read_text() == "3 2\n0.25 1.5 1e-300 1200\n0.75 2e-30 4 0.5\n"
    assert read_mixture(path).category_names == ("a", "b", "c")


@pytest.mark.parametrize(("name", "names"), [("plain", None), ("named", ("oak", "ash", "elm"))])
def test_models_of_the_first_release(name, names):
    model = read_model(Path(__file__).with_name("written_by_0.1.0") / name)
    assert (model.mixture, model.category_names, model.settings) == (MIXTURE, names, None)


@pytest.mark.parametrize("name", ["m", "m.mixdchlet"])
@pytest.mark.parametrize(
    "settings",
    [
        FitSettings("map", (Fraction(1, 3), Fraction(2))),
        FitSettings("smoothed", None, Fraction(0.1)),
    ],
)
def test_settings_belong_only_to_the_numbers_they_were_written_with(tmp_path, name, settings):
    write_mixture(OTHER, prefix := tmp_path / name, settings=settings)
    assert read_model(prefix).settings == settings
    numbers = Path(main_files(str(prefix))[-1])
    numbers.write_text(numbers.read_text().removesuffix("2\n") + "3\n")
    assert read_model(prefix).settings is None
    write_mixture(OTHER, prefix)
    assert read_model(prefix).settings is None


def test_a_pair_by_its_prefix_or_either_file(save):
    save("\ufeff2.5000000e-01   7.5000000e-01\r\n", "dm.lambda")
    alphas = save(gzip.compress(b"% by hand\n1.5 2e-30\n0.0000000e+00\t4\n1200 .5"), "dm.alphas.gz")
    for name in ("dm", "dm.lambda", "dm.alphas.gz"):
        assert read_mixture(alphas.with_name(name)) == MIXTURE


def test_digits(tmp_path):
    mixture = DirichletMixture(["1/3", "2/3"], [["0.125", 1999], ["1e-320", "1e20"]])
    write_mixture(mixture, tmp_path / "m", digits=2)
    assert (tmp_path / "m.lambda").read_text() == "0.33 0.67\n"
    assert (tmp_path / "m.alphas").read_text() == "0.12 1e-320\n2000 1e+20\n"
    write_mixture(mixture, tmp_path / "m")
    assert abs(read_mixture(tmp_path / "m").weights[0] - Fraction(1, 3)) < Fraction(1, 10**40)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAM.replace("1201.5 ", ""), "line 6: the first number of Alpha= must be the sum"),
        (SAM[: SAM.index("Mixture= 0.75")].replace("0.25", "1"), "declares NumDistr= '2'"),
        (SAM.replace("Mixture= 0.75\n", ""), "1 Mixture= lines, but 2 Alpha="),
        (EASEL.replace(" 1200", ""), "declares 2 components.* has 7 numbers"),
        (EASEL.replace("3 2", "3 3"), "declares 3 components.* has 8 numbers"),
        (SAM.replace("0.75", "0.5"), "must sum to 1"),
        (EASEL.replace("1.5", "1,5"), "line 3, column 2: '1,5' is not a number"),
        (EASEL.replace("1.5", "nan"), "line 3, column 2: 'nan' is not a number"),
        (EASEL.replace("1.5", "-1.5"), "line 3, column 2: '-1.5' is negative"),
        (EASEL.replace("1.5", "1e999999999"), "line 3, column 2: .* 1e10000"),
        ("a,b\n3,4\n", "is not a model"),
    ],
)
def test_refusals(save, text, message):
    with pytest.raises(DmrefError, match=f"faulty.*{message}"):
        read_mixture(save(text, "faulty"))


def test_a_pair_that_does_not_match(save):
    save("0.5 0.5\n", "odd.lambda")
    with pytest.raises(DmrefError, match=r"odd\.alphas, line 1: has 3 numbers, not 2"):
        read_mixture(save("1 2 3\n4 5 6\n", "odd.alphas"))


LOADED = [[0.1, 0.0, 5e-324, 1e300], [1 / 3, 2.0, 1e-20, 12345678.9]]


def test_numpy_loads_the_very_floats(tmp_path):
    write_mixture(DirichletMixture([0.25, 0.75], LOADED), tmp_path / "m")
    assert np.loadtxt(tmp_path / "m.alphas").T.tolist() == LOADED
    assert np.loadtxt(tmp_path / "m.lambda").tolist() == [0.25, 0.75]


@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
def test_octave_loads_the_very_floats(tmp_path):
    write_mixture(DirichletMixture([0.25, 0.75], LOADED), tmp_path / "m")
    script = "printf('%.17g ', [load('m.lambda'); load('m.alphas')])"
    done = subprocess.run(["octave", "-qfH", "--eval", script], cwd=tmp_path, capture_output=True)
    assert list(map(float, done.stdout.split())) == [0.25, *LOADED[0], 0.75, *LOADED[1]]


@pytest.mark.parametrize("existing", [True, False])
@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize(
    ("function", "call"), [("fsync", 1), ("fsync", 2), *(("replace", n) for n in (1, 2, 3, 4))]
)
def test_a_failed_write_changes_nothing(tmp_path, monkeypatch, existing, failure, function, call):
    if existing:
        write_mixture(OTHER, tmp_path / "m")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    real, calls = getattr(os, function), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == (call if existing else min(call, 2)):
            raise failure
        real(*arguments)

    monkeypatch.setattr(os, function, failing)
    with pytest.raises(failure):
        write_mixture(MIXTURE, tmp_path / "m")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_path_that_cannot_be_written_is_found_beforehand(tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "m.lambda"):
        with pytest.raises(OSError, match="cannot write"):
            check_writable(path)
    check_writable(tmp_path / "m.lambda")
    assert not list(tmp_path.iterdir())


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (target := tmp_path / "target").touch(0o600)
    (link := tmp_path / "link").symlink_to(target)
    write_text(link, "new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_names_in_a_table_are_not_formulas(tmp_path):
    write_table(path := tmp_path / "t.csv", ["=A1", "@x"], [["\t+cmd", "-2.5"], ["-a,b", -3]])
    cells = list(csv.reader(path.read_text().splitlines()))
    assert cells == [["'=A1", "'@x"], ["'\t+cmd", "-2.5"], ["'-a,b", "-3"]]
