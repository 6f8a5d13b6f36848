"""What each picture shows, read back from its artists."""

import json
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.image import imread

from dmref import (
    BetaBinomial,
    DirichletMixture,
    DirichletMultinomial,
    DmrefError,
    Multinomial,
    plots,
    select,
    write_counts,
    write_mixture,
)
from dmref.counts import as_counts

MIXTURE = DirichletMixture([0.25, 0.75], [[8, 1, 0], [2, 3, 6]])
FAMILIES = [3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7]  # Geissler's, in Saxony
SAXONY = as_counts([(boys, 12 - boys) for boys in range(13)], FAMILIES)
MODELS = [
    {"components": 2, "laplace": None, "aic": "7", "bic": 9, "held_out": "-inf"},
    {"components": 1, "laplace": None, "aic": "8", "bic": 8.5, "held_out": -5},
    {"components": 3, "laplace": None, "aic": "7.5", "bic": 11, "held_out": -4},
]


def histogram(figure):
    axes = figure.axes[0]
    return [bar.get_height() for bar in axes.patches], *(line.get_ydata() for line in axes.lines)


def test_simplex_puts_each_probability_at_its_count_vector():
    urn = DirichletMultinomial([1, 2, 7], 4)
    (cells,) = plots.plot_simplex(urn).axes[0].collections
    assert len(cells.get_paths()) == 15
    for path, shown in zip(cells.get_paths(), cells.get_array(), strict=True):
        x, y = path.vertices[:6].mean(axis=0)
        third = round(y / 0.866)
        second = round(x - third / 2)
        assert shown == float(urn.pmf([4 - second - third, second, third]))


def test_fitted_saxony():
    observed, fitted, multinomial = histogram(plots.plot_fitted(SAXONY))
    beta_binomial = BetaBinomial(12, "34.10285761580158", "31.57823415504207")
    binomial = Multinomial(12, ["38100/73380", "35280/73380"])
    assert observed == FAMILIES
    assert fitted == pytest.approx([6115 * float(beta_binomial.pmf(k)) for k in range(13)])
    assert multinomial == pytest.approx(
        [6115 * float(binomial.pmf([k, 12 - k])) for k in range(13)]
    )


def test_fitted_mixture_with_unequal_totals():
    rows = [(0, 1, 1), (1, 1, 0), (0, 0, 3), (0, 0, 0)]
    observed, fitted, _ = histogram(plots.plot_fitted(rows, MIXTURE, category=2))

    def chance(x, n):
        return sum(float(MIXTURE.pmf([first, n - x - first, x])) for first in range(n - x + 1))

    assert [bar for bar in observed if bar] == [1, 1, 1]
    shares = [2 * chance(0, 2) + chance(0, 3), chance(1, 3), 2 * chance(1, 2), chance(2, 3)]
    assert fitted[fitted > 0] == pytest.approx([*shares, 2 * chance(2, 2) + chance(3, 3)])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(1, 1)] * 4, [1, 2, 1]),
        ([(2, 0), (0, 2), (0, 2)], [2, 0, 1]),
        ([(1, 0), (0, 1), (1, 0)], [1, 2]),
        ([(2, 0)] * 3, [0, 0, 3]),
    ],
    ids=["multinomial", "vertices", "single draws", "one category"],
)
def test_fitted_on_a_boundary(rows, expected):
    assert histogram(plots.plot_fitted(rows))[1] == pytest.approx(expected)


def test_trace_tells_a_fall_from_a_rise():
    level, change = plots.plot_trace(SimpleNamespace(trace=(-9, -5, -4, -4.5, -4.5))).axes
    assert list(level.lines[0].get_ydata()) == [-9, -5, -4, -4.5, -4.5]
    marks = {line.get_label(): line.get_xydata().tolist() for line in change.lines}
    assert marks == {"rise": [[2, 4], [3, 1]], "fall": [[4, 0.5]]}


def test_selection_marks_the_best_by_each_criterion():
    panels = plots.plot_selection(MODELS).axes
    best = {axes.get_title().split(":")[0]: axes.lines[1].get_xdata()[0] for axes in panels}
    assert best == {"AIC": 2, "BIC": 1, "held-out log-likelihood": 3}


def test_selection_leaves_out_the_criteria_that_the_method_makes_invalid():
    rows = MIXTURE.sample(20, 15, seed=1).rows
    for figure in (
        plots.plot_selection(select(rows, [1, 2], strength=3, starts=1, moves=0)),
        plots.plot_selection(MODELS, criteria={"held_out": 3}),
    ):
        assert [axes.get_title()[:8] for axes in figure.axes] == ["held-out"]


def test_accuracy_rounds_digits_down_and_leaves_out_cells_not_run():
    digits = [[15.9, 7.99], [0.4, np.nan]]
    given = {"concentrations": [0.1, 1.0], "totals": [1, 10], "digits": digits, "most": 15.95}
    axes = plots.plot_accuracy(SimpleNamespace(name="mine", dtype="float64", **given)).axes[0]
    shown = {text.get_position(): text.get_text() for text in axes.texts}
    assert shown == {(-1, 0): "15", (-1, 1): "7", (0, 0): "0"}


def test_names_are_not_read_as_mathematics(tmp_path):
    names = (r"$\nonsense{$", "two\nlines", r"\$_^$$")  # as mathtext, these would not parse
    counts = replace(as_counts([(3, 1, 0), (0, 2, 2)]), category_names=names)
    for figure in (
        plots.plot_simplex(MIXTURE, n=2, names=names),
        plots.plot_alphas(MIXTURE, names),
        plots.plot_alphas(MIXTURE, names, surface=True),
        plots.plot_fitted(counts, MIXTURE, category=names[0]),
        plots.plot_heatmap(counts, MIXTURE),
    ):
        plots.save(figure, tmp_path / "names.svg")
        assert names[0] in (tmp_path / "names.svg").read_text()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.plot_simplex(DirichletMultinomial([1, 2], 4)), "3 categories"),
        (lambda: plots.plot_simplex(DirichletMultinomial([1, 2, 3], 10**9)), "limit"),
        (lambda: plots.plot_simplex(MIXTURE), "needs the total"),
        (lambda: plots.plot_fitted([(10**12, 1), (5, 5)]), "limit"),
        (lambda: plots.plot_fitted([(0, 0)]), "nothing to draw"),
        (lambda: plots.plot_fitted(SAXONY, category="boys"), "no category is named"),
        (lambda: plots.plot_alphas(MIXTURE, ["a"]), "1 names for 3"),
        (lambda: plots.plot_trace([]), "no steps"),
        (lambda: plots.plot_trace(["high"]), "not a number"),
        (lambda: plots.plot_selection([3]), "components"),
    ],
)
def test_refusals(draw, message):
    with pytest.raises(DmrefError, match=message):
        draw()


@pytest.mark.parametrize(
    "words",
    [
        "simplex --alpha 1,2,1/3 --model model --n 3 --names a,b,c",
        "fitted counts.csv --model model --category 2",
        "alphas model --data counts.csv",
        "alphas model --view alphas",
        "heatmap counts.csv --model model --top 2",
        "trace report.json",
        "selection report.json",
        "accuracy mine.py --dtype float16",
    ],
)
def test_the_command_draws_each_kind_and_spares_older_pictures(
    command, tmp_path, monkeypatch, words
):
    monkeypatch.chdir(tmp_path)
    write_mixture(MIXTURE, "model")
    write_counts([(3, 1, 0), (0, 2, 2)], "counts.csv")
    (tmp_path / "report.json").write_text(json.dumps({"trace": [-3, -2], "models": MODELS}))
    (tmp_path / "mine.py").write_text("def logpmf(x, alpha):\n    return -1.0\n")
    kind = words.split()[0]
    (older := tmp_path / f"{kind}.png").write_text("older")
    assert command("plot", *words.split(), "--dpi", 30)[0] == 0
    assert imread(f"{kind}-2.png").std() > 0
    assert older.read_text() == "older"


def test_the_command_refuses_what_it_cannot_use(command, tmp_path):
    (report := tmp_path / "report.json").write_text("[1, 2]")
    for output, message in (("a.png", 'is not JSON with "trace"'), ("a.doc", "end in a format")):
        status, _, errors = command("plot", "trace", report, "-o", tmp_path / output)
        assert (status, message in errors) == (2, True)


def test_without_matplotlib_the_message_says_how_to_get_it():
    script = "import sys; sys.modules['matplotlib'] = None; from dmref.cli import main; "
    script += "sys.exit(main(['plot', 'simplex', '--alpha', '1,2,3', '--n', '2']))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "pip install matplotlib" in done.stderr
