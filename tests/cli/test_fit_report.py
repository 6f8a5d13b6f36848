"""What `dmref fit` says is proved, which digits it prints, and the analyst's tables."""

import csv
import json
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from dmref import DirichletMixture, read_mixture, textbook, write_counts

TRUTH = DirichletMixture([0.6, 0.4], [[9, 2, 1, 1], [1, 3, 7, 1]])
ROWS = TRUTH.sample(25, 40, seed=1).rows
QUICK = "--jobs", 1, "--starts", 2, "--moves", 0
RELEASED_FOR_EM = """method prior strength loglik sequence_loglik nle converged stopped digits
    residual iterations components floored trace"""
RELEASED_FOR_ONE = """method boundary prior loglik categories shares alpha standard_errors
    concentration concentration_error rho peaks overdispersion trace"""


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("\n".join(["a,b,c,d", *(",".join(map(str, row)) for row in ROWS)]))


@pytest.fixture
def fit(command):
    def run(*words):
        status, out, err = command("fit", *words, *QUICK)
        assert status == 0, err
        return json.loads(out) if "--json" in words else out

    return run


def records(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def figures(text):
    return len(Decimal(text).as_tuple().digits)


@pytest.mark.parametrize(
    ("words", "proof"),
    [("-M 1", "global"), ("-M 2", "local"), ("-M 2 --method loo", None), ("-M 2 -I 2", None)],
)
def test_the_first_lines_say_what_is_proved(fit, words, proof):
    report = fit("t.csv", *words.split(), "--json")
    assert report["proof"] == proof and set(RELEASED_FOR_EM.split()) <= set(report)
    line = fit("t.csv", *words.split()).splitlines()[1]
    assert line.split()[:2] == ["proof", f"{proof or 'none'}:"]
    assert ("estimate" in line) == (proof is None and "-I" not in words)


def test_without_a_proof_only_the_settled_digits_are_printed_and_they_are_right(fit):
    words = "t.csv", "-M", 2, "--method", "loo", "--digits"
    report = fit(*words, 4, "--json", "--summary", "s.csv", "--composition", "c.csv")
    closer, settled = fit(*words, 40, "--json")["components"], report["settled_digits"]
    assert 0 < settled < 12
    for ours, line, better in zip(report["components"], records("s.csv"), closer, strict=True):
        for key in "weight", "concentration":
            assert ours[key] == line[key] and figures(ours[key]) == settled
            last_place = 10.0 ** Decimal(ours[key]).as_tuple().exponent
            assert abs(float(ours[key]) - float(better[key])) <= last_place
    assert {figures(record["share"]) for record in records("c.csv")} == {settled}
    assert {record["standard_error"] for record in records("c.csv")} == {""}


def test_a_run_cut_short_shows_its_model_and_claims_no_optimum(fit):
    report = fit("t.csv", "short", "-M", 2, "-I", 2, "--json")
    assert (report["proof"], report["settled_digits"], report["converged"]) == (None, 0, False)
    weights = [float(part["weight"]) for part in report["components"]]
    assert weights == pytest.approx(list(map(float, read_mixture("short").weights)), rel=1e-11)
    assert "where EM stopped, and are not an optimum's" in fit("t.csv", "-M", 2, "-I", 2)


def test_parameters_that_the_data_do_not_determine_are_named_first_and_not_printed(fit):
    """Rows of three draws from two categories have 3 free probabilities, against 5 parameters."""
    write_counts(
        DirichletMixture([0.5, 0.5], [[6, 1], [1, 4]]).sample(3, 400, seed=1).rows, "n.csv"
    )
    words = "n.csv", "-M", 2, "--method", "ml", "--no-trials"
    report = fit(*words, "--json")
    assert {"parameter": "weight", "component": 1, "category": None} in report["undetermined"]
    assert [part["weight"] for part in report["components"]] == [None, None]
    assert fit(*words).splitlines()[2].startswith("not determined  the weight")


def test_components_with_the_same_shares_have_no_telling_categories(fit):
    words = "t.csv", "-M", 2, "--strength", "1e7"
    assert [part["telling"] for part in fit(*words, "--json")["components"]] == [[], []]
    assert "most telling" not in fit(*words)


@pytest.mark.parametrize("words", ["-M 1 -I 3", "--method ml -E 0.1", "--start m"])
def test_one_component_has_one_report(fit, words):
    plain = fit("t.csv", "m", "--json")
    assert set(RELEASED_FOR_ONE.split()) <= set(plain)
    assert fit("t.csv", *words.split(), "--json") == plain
    assert fit("t.csv", *words.split()) == fit("t.csv")


@pytest.mark.parametrize("words", ["--method map", "--method loo", "--strength 5"])
def test_every_method_gives_one_component_the_same_keys(fit, words):
    plain, other = fit("t.csv", "--json"), fit("t.csv", *words.split(), "--json")
    assert other.keys() == plain.keys() and other["overdispersion"] == plain["overdispersion"]
    assert sum(map(float, other["shares"])) == pytest.approx(1)
    assert "overdispersion" in fit("t.csv", *words.split())


def test_the_interval_holds_the_estimate_and_rho_follows_from_it(fit):
    report = fit("t.csv", "--json")
    (low, high), rho = (list(map(float, ends)) for ends in report["intervals"].values())
    assert low < float(report["concentration"]) < high
    assert rho == pytest.approx([1 / (1 + high), 1 / (1 + low)], rel=1e-3)
    assert "95% profile interval {} to {}".format(*report["intervals"]["rho"]) in fit("t.csv")


def test_the_analysts_tables_agree_with_the_textbook(fit):
    files = "--responsibilities", "r.csv", "--shares", "p.csv", "--composition", "c.csv"
    report = fit("t.csv", "m", "-M", 2, "--json", *files)
    model = read_mixture("m")
    weights, alphas = list(model.weights), list(map(list, model.alphas))
    for row, line, shares in zip(ROWS, records("r.csv"), records("p.csv"), strict=True):
        chances = list(textbook.responsibilities(row, weights, alphas))
        assert int(line["assigned"]) == 1 + chances.index(max(chances))
        expected = list(map(float, textbook.predictive(row, weights, alphas)))
        assert [float(shares[name]) for name in "abcd"] == pytest.approx(expected, rel=1e-11)
    assigned = Counter(int(line["assigned"]) for line in records("r.csv"))
    assert {part["component"]: part["samples"] for part in report["components"]} == assigned

    shares = [[a / sum(alpha) for a in alpha] for alpha in alphas]
    for m in 0, 1:
        own = [record for record in records("c.csv") if record["component"] == str(m + 1)]
        sizes = [abs(Fraction(record["difference"])) for record in own]
        assert len(own) == 4 and sizes == sorted(sizes, reverse=True)
        for record in own:
            k = "abcd".index(record["category"])
            whole = weights[0] * shares[0][k] + weights[1] * shares[1][k]
            given = [float(record[key]) for key in ("share", "overall", "difference")]
            assert given == pytest.approx([shares[m][k], whole, shares[m][k] - whole], abs=1e-9)
            true_share = TRUTH.alphas[m][k] / TRUTH.alphas[m].total
            assert abs(given[0] - true_share) < 4 * float(record["standard_error"]) < 0.2


def test_assigned_samples_are_counted_with_their_frequencies(fit):
    Path("f.csv").write_text("a,b,times\n20,1,7\n19,2,5\n1,20,3\n")
    report = fit("f.csv", "--frequency", "times", "--no-trials", "-M", 2, "--json")
    assert [part["samples"] for part in report["components"]] == [12, 3]


def test_a_weight_halfway_between_two_roundings_is_printed(fit):
    """Far apart, 67 rows of 128 have a weight that is within 1e-1000 of 0.5234375."""
    first, second = [(9000, 1, 2), (8000, 3, 1)], [(2, 9000, 1), (1, 8000, 4)]
    write_counts((first * 34)[:67] + (second * 31)[:61], "w.csv")
    assert re.search(r"^1 +0\.52343(7|8|75) ", fit("w.csv", "-M", 2), re.MULTILINE)


def test_a_table_of_japanese_names_lines_up(fit):
    Path("j.csv").write_text("日本語,abcdefgh\n9,1\n2,8\n5,6\n", encoding="utf-8")
    *_, first, second = fit("j.csv").splitlines()
    assert first.startswith("日本語    0.") and second.startswith("abcdefgh  0.")
