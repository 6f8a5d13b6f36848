import json
import shlex
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest

from dmref import DirichletMixture, DirichletMultinomial, read_counts, write_mixture
from dmref.cli import COMMANDS
from tests.reference import arb_decimal, arb_logpmf

MIXTURE = "--weights 0.5,0.5 --alphas '3,1;1,3'"


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("pmf --alpha 3,4,5 --x 1,2,3 --fraction", "75/884"),
        ("pmf --alpha 1,1,1,1 --x 3:1 --digits 4", "0.2500"),
        ("logpmf --alpha 1,1 --n 3 --x 1,1", "-inf"),
        ("cov --alpha 1,1 --n 2 --fraction", "2/3 -2/3\n-2/3 2/3"),
        ("support --alpha 1,1 --n 1", "0 1\n1 0"),
        ("marginal --alpha 3,4,5 --n 6 --k 0 --fraction", "n: 6\na: 3\nb: 9"),
        ("conditional --alpha 3,4,5 --n 6 --known 0:2 --fraction", "alpha: 4 5\nn: 4"),
        ("merge --alpha 3,4,5 --n 6 --groups '0,2;1' --fraction", "alpha: 8 4\nn: 6"),
        ("sequence-probability --alpha 1,1 --sequence 0,0,1 --fraction", "1/12"),
        ("kl --alpha 1,0 --n 1 --other 1,1 --digits 5", "0.69315"),
        ("kl --a 1 --b 0 --n 1 --other 1,1 --digits 5", "0.69315"),
        ("cdf --n 10 --a 3 --b 1 --k 8 --fraction", "15/26"),
        ("marginal --shares 1/4,3/4 --rho 1/9 --n 5 --k 0 --fraction", "n: 5\na: 2\nb: 6"),
        ("weights --shares 1/4,3/4 --concentration 8 --n 5 --fraction", "2 6"),
        ("pmf --share 1/2 --rho 1/3 --n 4 --k 1 --fraction", "1/5"),
        ("pmf --share 1/2 --concentration 2 --n 4 --k 1 --fraction", "1/5"),
        ("mode --family dirichlet --alpha 2,4 --fraction", "1/4 3/4"),
        ("kl --family dirichlet --alpha 2,1 --other 1,1 --digits 5", "0.19315"),  # log 2 - 1/2
        ("isf --n 100 --a 2 --b 100 --q 1e-15", "45"),
        ("pmf --p 1/2,1/2 --x 1,2 --fraction", "3/8"),
        ("pdf --family dirichlet --alpha 2,1 --p 0.75,0.25 --fraction", "3/2"),
        ("credible-interval --family dirichlet --alpha 1,1 --k 0 --digits 3", "0.0250 0.975"),
        (
            "bayes-factor --family dirichlet --alpha 1,1 --x 1,1 --against-prior 2,2 --fraction",
            "5/6",
        ),
        ("probability --family urn --alpha 1,1 --path 0,0,1 --fraction", "1/12"),
        (f"predictive {MIXTURE} --x 2,0 --fraction", "11/14 3/14"),
        (f"mean {MIXTURE} --n 4 --fraction", "2 2"),
        ("pmf --concentration 1 --sizes 2,1 --fraction", "1/2"),
        ("mean --a 0.1 --b 0.9 --n 1 --fraction", "1/10"),
        ("concentration --alpha 0.1 --n 1 --floats --fraction", str(Fraction(0.1))),
    ],
)
def test_values(command, line, output):
    assert command("eval", *shlex.split(line)) == (0, output + "\n", "")


def test_a_models_names_label_its_categories(command, tmp_path):
    model = tmp_path / "two.comp"
    model.write_text("AlphaChar= 2\nNumDistr= 1\nOrder= A C\nNumber= 0\nMixture= 1\nAlpha= 4 1 3\n")
    _, out, _ = command("eval", "predictive", "--model", model, "--x", "1,0", "--fraction")
    assert out == "0 'A': 2/5\n1 'C': 3/5\n"


def test_many_digits_as_json(command):
    _, out, _ = command(
        *["eval", "logpmf", "--alpha", "0.1,2", "--x", "7,900", "--digits", "500", "--json"]
    )
    truth = arb_decimal(lambda: arb_logpmf((7, 900), ("0.1", 2)), 500)
    assert Decimal(json.loads(out)["logpmf"]) == truth


def test_a_fraction_longer_than_python_prints(command):
    _, out, _ = command(
        *["eval", "pmf", "--alpha", "0.1,0.2", "--x", "300,400", "--floats", "--fraction"]
    )
    top, bottom = (int(Decimal(part)) for part in out.split("/"))
    assert len(out) > 9_000
    assert Fraction(top, bottom) == DirichletMultinomial([0.1, 0.2], 700).pmf([300, 400])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("eval pfm --alpha 1,2 --x 1,1", "pmf"),
        ("eval pmf --alpha 1,2 --n 2", "--x"),
        ("eval mean --alpha 1,2 --n 2 --q 0.5", "--q"),
        ("eval pmf --alpha 1,,2 --x 1,1,1", "''"),
        ("eval pmf --alpha 1,2 --x 0:1,0:1", "twice"),
        ("eval pmf --alpha 1e999999999,2 --x 1,1", "1e10000"),
        ("eval logpmf --alpha 1,2 --x 1,1 --fraction", "rational"),
        ("eval cdf --a 2.5 --b 3 --n 1e15 --k 4e14", "limit"),
        ("eval mean --share 0.5 --n 2", "--concentration"),
        ("eval mean --share 0.5 --n 2 --rho 0.1 --concentration 3", "no meaning"),
        ("sample --alpha 1,2", "--n"),
        ("sample --alpha 1,2 --n 3 --labels x", "mixtures"),
        ("sample --alpha 1,2 --n 3 --size 1000000000000 --seed 1", "limit"),
    ],
)
def test_mistakes_are_named(command, line, cause):
    status, out, err = command(*line.split())
    assert (status, out) == (2, "") and cause in err


@pytest.mark.parametrize("outputs", ["-o both --labels both", "-o model.alphas"])
def test_a_sample_replaces_no_other_file_of_its_own(command, tmp_path, monkeypatch, outputs):
    monkeypatch.chdir(tmp_path)
    write_mixture(DirichletMixture([1], [[3, 1]]), "model")
    status, _, err = command(*f"sample --model model --n 4 {outputs}".split())
    assert status == 2 and "would replace" in err
    assert (tmp_path / "model.alphas").read_text() == "3\n1\n"


def test_a_corpus_and_its_labels(command, tmp_path):
    corpus, labels = tmp_path / "corpus.csv", tmp_path / "labels.txt"
    words = shlex.split(f"sample {MIXTURE} --n 5 --longest 9 --size 60 --seed 3")
    assert command(*words, "-o", corpus, "--labels", labels)[0] == 0
    counts = read_counts(corpus)
    assert set(counts.totals) == {5, 6, 7, 8, 9}
    truth = DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]]).sample(counts.totals, seed=3)
    assert counts.dense() == truth.rows
    assert [int(label) - 1 for label in labels.read_text().split()] == truth.labels


@pytest.mark.parametrize(
    "source",
    [
        "--alpha 1,2,3 --n 50",
        "--a 1 --b 2 --n 1e15",
        "--p 0.5,0.5 --n 50",
        "--family dirichlet --alpha 1,2",
        "--family urn --alpha 1,2 --n 50",
        "--concentration 3 --n 50",
    ],
)
def test_the_reported_seed_repeats_the_draws(command, source):
    status, first, err = command("sample", *source.split(), "--size", 4)
    assert status == 0 and len(first.splitlines()) >= 4
    assert command("sample", *source.split(), "--size", 4, "--seed", err.split()[1])[1] == first


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(command, name):
    status, out, _ = command(name, "--help")
    assert status == 0 and f"  dmref {name} " in out.partition("example")[2]


def test_importing_dmref_loads_no_other_library():
    program = "import sys, dmref; [getattr(dmref, n) for n in dmref.__all__]; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "scipy", "flint", "rich", "hypothesis", "matplotlib"} & set(loaded)
