import csv
import json

import pytest

from tests.single.reference import SAXONY_FAMILIES


@pytest.fixture
def table(tmp_path):
    def write(*lines):
        path = tmp_path / "counts.csv"
        path.write_text("\n".join(lines))
        return path

    return write


def test_saxony_as_it_is_published(command, table, tmp_path):
    lines = (f"{boys},{12 - boys},{times}" for boys, times in enumerate(SAXONY_FAMILIES))
    words = ["fit", table("boys,girls,families", *lines), "--frequency", "families"]
    status, out, _ = command(*words, "--digits", 30, "--shares", tmp_path / "shares.csv")
    assert status == 0 and "34.1028576158015841710190617917  4.171" in out
    assert "p = 5.019e-20" in out
    first = next(csv.DictReader((tmp_path / "shares.csv").read_text().splitlines()))
    assert float(first["boys"]) == pytest.approx(34.1028576158 / (65.6810917708 + 12))
    posterior = json.loads(command(*words, "--draws", 1000, "--json")[1])["posterior"]
    assert (
        posterior["converged"]
        and posterior["alpha"][0]["low"] < 34.1 < posterior["alpha"][0]["high"]
    )
    assert "NOT converged" in command(*words, "--draws", 10)[1]


@pytest.mark.parametrize(
    ("rows", "boundary"),
    [
        (["5,5", "5,5"], "multinomial"),
        (["5,0", "0,3"], "vertices"),
        (["1,0", "0,1"], "unidentified"),
    ],
)
def test_a_boundary_is_named_and_no_alpha_is_shown(command, table, rows, boundary):
    path = table("a,b", *rows)
    status, out, _ = command("fit", path)
    assert status == 0 and f"{boundary}: " in out and "alpha" not in out
    report = json.loads(command("fit", path, "--json")[1])
    assert (report["boundary"], report["alpha"]) == (boundary, None)


def test_a_lower_peak_and_a_prior_are_reported(command, table):
    path = table("a,b", "5,0", "0,5", "28,32", "35,25")
    assert "A = 95.26" in command("fit", path)[1]
    assert "mode under Gamma(shape 2, rate 1/2)" in command("fit", path, "--prior", "2,0.5")[1]


def test_only_the_largest_of_many_categories_are_listed(command, table):
    names = ",".join(f"taxon{k}" for k in range(30))
    rows = (",".join(str(k**power) for k in range(30)) for power in (1, 2))
    out = command("fit", table(names, *rows))[1]
    assert "taxon29" in out and "taxon10" in out and "taxon9" not in out
