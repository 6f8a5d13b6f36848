"""What a fit says of its parameters, against an independent solution in mpmath."""

import math
import pickle
import random
from fractions import Fraction

import pytest

from dmref import DirichletMixture, GammaPrior, Real, TooLargeError, fit, fit_mixture
from dmref.counts import as_counts
from dmref.estimation.mixture.em.data import distinct_rows
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import MaximumLikelihood
from dmref.estimation.mixture.em.runs import Limits, Run
from dmref.estimation.mixture.finish import finished
from dmref.estimation.mixture.one_component import from_single
from dmref.estimation.mixture.optimum import curvature
from dmref.estimation.mixture.optimum.models import Models
from dmref.estimation.mixture.optimum.parameters import Parameter
from dmref.text import number
from tests.mixture.cases import ROWS, TWO_TOPICS
from tests.mixture.reference import Reference, fraction, gradient, hessian, mp

ONCE = {"starts": 1, "moves": 0}
SPREAD = [[0, 0, 9, 1], [0, 0, 2, 8], [0, 0, 5, 5], [0, 0, 10, 0], [0, 1, 3, 6]]
APART = DirichletMixture([0.5, 0.5], [[9, 4, 0.2, 0.1, 0.3], [0.1, 0.3, 5, 8, 2]])
CASES = {
    "map": (ROWS[:12], TWO_TOPICS, {"method": "map"}),
    "ml": (ROWS[:12], TWO_TOPICS, {"method": "ml"}),
    "few shared rows": (APART.sample(25, 6, seed=1).rows, APART, {"prior": GammaPrior(2, "0.5")}),
    "large counts": (TWO_TOPICS.sample(10**6, 6, seed=2).rows, TWO_TOPICS, {"method": "map"}),
    "multinomial and zeros": (
        [[5, 5, 0, 0]] * 4 + [[4, 5, 1, 0], [0, 1, 0, 0], *SPREAD],
        DirichletMixture([0.5, 0.5], [[50, 50, 1, 0], [0, 0.1, 1, 1]]),
        {"method": "ml"},
    ),
    "vertices": (
        [[6, 0, 0]] * 5
        + [[0, 7, 0]] * 3
        + [[3, 2, 1], [1, 1, 5], [4, 2, 1], [1, 4, 2], [2, 1, 5], [6, 1, 1], [1, 1, 9]],
        DirichletMixture([0.5, 0.5], [[0.01, 0.01, 0], [2, 2, 2]]),
        {"method": "ml"},
    ),
    "emptied": (
        ROWS[:12],
        DirichletMixture([0, 0.6, 0.4], [[1, 2, 3], *TWO_TOPICS.alphas]),
        {"method": "map"},
    ),
}


def texts(values, digits=40):
    return [f"{Real(value):.{digits}g}" for value in values]


@pytest.mark.parametrize("name", CASES)
def test_the_digits_and_errors_are_those_of_the_true_maximum(name):
    rows, start, options = CASES[name]
    result = fit_mixture(rows, start=start, **options)
    assert (result.proof, result.settled_digits, result.undetermined) == ("local", None, ())
    boundary = name.split()[0]
    assert boundary in result.boundaries or boundary not in ("multinomial", "vertices")
    reference = Reference(result)
    maximum = reference.maximum()
    weights, alphas = reference.model(maximum)
    assert texts(result.weights[m] for m in reference.live) == texts(map(fraction, weights))
    assert sum(result.weights) == 1 and sum(result.shares[0]) == 1
    covariance = (-hessian(reference.objective, maximum)) ** -1
    for place, (m, alpha) in enumerate(zip(reference.live, alphas, strict=True)):
        assert texts(result.shares[m]) == texts(fraction(a / sum(alpha)) for a in alpha)
        if not result.boundaries[m]:
            assert texts(result.alphas[m]) == texts(map(fraction, alpha))
            assert texts([result.concentrations[m]]) == texts([fraction(sum(alpha))])
        for k, error in enumerate(result.share_errors[m]):

            def share(x, place=place, k=k):
                alpha = reference.model(x)[1][place]
                return alpha[k] / sum(alpha)

            slope = gradient(share, maximum)
            assert error == pytest.approx(float(mp.sqrt((slope.T * covariance * slope)[0])), 1e-5)


def test_the_limits_are_given_as_limits():
    rows, start, options = CASES["multinomial and zeros"]
    result = fit_mixture(rows, start=start, **options)
    m = result.boundaries.index("multinomial")
    assert result.concentrations[m] == math.inf and result.alphas[m] == (math.inf,) * 3 + (0,)
    rows, start, options = CASES["emptied"]
    result = fit_mixture(rows, start=start, **options)
    assert (result.weights[2], result.alphas[2], result.share_errors[2]) == (0, (1, 1, 1), None)
    mean = sum(w * shares[1] for w, shares in zip(result.weights, result.shares, strict=True))
    assert texts([result.overall_shares[1]]) == texts([mean])


def test_the_model_is_the_maximum_rounded_and_more_digits_come_on_demand():
    short, long = (fit_mixture(ROWS[:20], start=TWO_TOPICS, digits=d) for d in (10, 250))
    assert texts(short.alphas[1], 240) == texts(long.mixture.alphas[1], 240)
    assert texts(short.alphas[1], 15) == texts(short.mixture.alphas[1], 15)
    copy = pickle.loads(pickle.dumps(short))
    assert texts(copy.weights, 260) == texts(long.weights, 260)
    with pytest.raises(TooLargeError, match="fit with more digits"):
        short.alphas[0][0].to_decimal(10_000)


@pytest.mark.parametrize("n", [60, 3_000])
def test_a_weight_that_is_all_but_a_tie_is_rounded(n):
    mixture = DirichletMixture([0.5, 0.5], [[40, 30, 1, 1], [1, 1, 30, 40]])
    first, second = mixture.components(n)
    rows = first.sample(14, seed=1) + second.sample(2, seed=2)
    result = fit_mixture(rows, start=mixture)
    assert abs(result.weights[1] - Fraction(1, 8)) < 1e-12
    lost = sum(r[1] for r in result.responsibilities[:14])
    gained = sum(r[0] for r in result.responsibilities[14:])
    assert texts(result.weights, 2) == (["0.88", "0.12"] if gained > lost else ["0.87", "0.13"])


def test_a_weight_too_near_a_tie_to_round_is_printed_with_one_more_digit():
    result = fit_mixture([[90_000, 100, 10_000]] * 7 + [[100, 90_000, 10_000]], 2, "ml", **ONCE)
    assert [number(weight, 2) for weight in result.weights] == ["0.875", "0.125"]


def test_categories_with_the_same_counts_are_known_to_be_equal():
    result = fit_mixture([[*row, 0, row[0], 0] for row in ROWS[:12]], 2, "map", **ONCE)
    shares = result.shares[1]
    assert shares[0] == shares[4] != shares[1] and shares[3] == shares[5] == min(shares)


@pytest.mark.parametrize(("alpha", "stays"), [([2, 0, 1], False), ([2, 1, 0], True)])
def test_an_alpha_is_held_at_zero_only_if_em_would_leave_it_there(alpha, stays):
    rows = [[5, 1, 0], [2, 2, 0], [4, 3, 0], [0, 0, 7], [1, 1, 6], [0, 1, 9], [6, 0, 0]]
    models = Models(distinct_rows(as_counts(rows)), MaximumLikelihood(), 10)
    mixture = DirichletMixture([0.5, 0.5], [alpha, [1, 1, 9]])
    model = Model.of(mixture, models.decimal_em.arithmetic)
    assert models.stays_on_boundaries(model, models.point(model).objective) == stays


def test_rows_that_are_wholly_apart_give_exact_weights_and_shares():
    result = fit_mixture([[5, 3, 0, 0]] * 7 + [[0, 0, 1, 3]], 2, "ml")
    assert result.weights == (Fraction(7, 8), Fraction(1, 8))
    assert result.shares[0] == (Fraction(5, 8), Fraction(3, 8), 0, 0)


@pytest.mark.parametrize("method", ["ml", "map"])
def test_a_saddle_is_left(method):
    twice = DirichletMixture([0.5, 0.5], [fit(ROWS).distribution(1).alpha] * 2)
    assert fit_mixture(ROWS, start=twice, method=method, prove=False).duplicates == ((0, 1),)
    left, best = (fit_mixture(ROWS, start=s, method=method) for s in (twice, TWO_TOPICS))
    assert left.proof == "local" and texts(left.weights, 20) == texts(best.weights, 20)


@pytest.mark.parametrize("concentration", [1e-30, 1e30])
def test_a_boundary_that_the_data_pull_away_from_is_not_proved(concentration):
    """The start is so far out that EM's own steps leave it there."""
    rows = [[6, 0, 0, 0], [0, 6, 0, 0], [5, 0, 0, 0], [4, 2, 0, 0], [1, 5, 0, 0], *SPREAD]
    model = Model([0.5, 0.5], [[concentration] * 2 + [1e-100] * 2, [1, 1, 1, 1]])
    counts, run = as_counts(rows), Run(MaximumLikelihood(), model, 0, (0,))
    result = finished(counts, distinct_rows(counts), run, 10, Limits(3_000), lambda _: None, 0)
    assert (result.proof, result.boundaries) == ("local", (None, None))


@pytest.mark.parametrize("seed", range(3))
def test_rows_of_three_draws_do_not_determine_two_beta_binomials(seed):
    rows, frequencies = [[0, 3], [1, 2], [2, 1], [3, 0]], [130, 60, 70, 140]
    result = fit_mixture(rows, 2, "ml", frequencies=frequencies, seed=seed, digits=30, **ONCE)
    assert result.converged and result.proof is None and result.share_errors is None
    assert {Parameter("weight", 0), Parameter("weight", 1)} <= set(result.undetermined)


def test_only_what_is_undetermined_is_named():
    start = DirichletMixture([0.3, 0.3, 0.4], [[5, 5, 0, 0], [5, 5, 0, 0], [0, 0, 1, 1]])
    result = fit_mixture([[5, 5, 0, 0]] * 6 + SPREAD[:4], start=start, method="ml")
    assert result.proof is None and result.duplicates == ((1, 2),)
    assert result.undetermined == (Parameter("weight", 1), Parameter("weight", 2))
    true = fit(SPREAD[:4]).concentration
    assert abs(result.concentrations[0] / true - 1) < 10**-result.settled_digits < 1e-3


def test_a_concentration_without_effect_is_named_beside_a_proof():
    result = fit_mixture([[7, 0, 0, 0], [3, 0, 0, 0], *SPREAD[:4]], 2, "ml")
    assert result.proof == "local" and result.undetermined == (Parameter("concentration", 1),)


@pytest.mark.parametrize("digits", [10, 25])
@pytest.mark.parametrize("seed", range(5))
def test_without_a_proof_the_estimated_digits_are_right(seed, digits, monkeypatch):
    generator = random.Random(seed)
    alphas = [[generator.uniform(1, 2 + 2 * seed) for _ in range(3)] for _ in range(2)]
    start = DirichletMixture([0.6, 0.4], alphas)
    rows = start.sample(12, 150, seed=seed).rows
    proved = fit_mixture(rows, start=start, method="map")
    monkeypatch.setattr(curvature, "MAX_WORK_OF_FEW", 0)
    rough = fit_mixture(rows, start=start, method="map", digits=digits)
    assert (proved.proof, rough.proof, rough.undetermined) == ("local", None, ())
    pairs = zip(sum(rough.alphas, rough.weights), sum(proved.alphas, proved.weights), strict=True)
    right = -math.log10(max(abs(float(a / b - 1)) for a, b in pairs))
    assert min(right, digits) - 5 < rough.settled_digits <= right


@pytest.mark.parametrize("method", ["loo", "smoothed"])
def test_a_method_without_a_maximum_gets_an_estimate(method):
    short, long = (fit_mixture(ROWS, start=TWO_TOPICS, method=method, digits=d) for d in (10, 30))
    assert short.proof is None and 7 <= short.settled_digits < 26 <= long.settled_digits
    for a, b in zip(sum(short.alphas, short.weights), sum(long.alphas, long.weights), strict=True):
        assert abs(a / b - 1) < 10**-short.settled_digits


def test_a_run_that_is_cut_short_or_not_examined_claims_no_digit():
    for options in {"iterations": 3}, {"epsilon": 1e-3}, {"prove": False}:
        result = fit_mixture(ROWS, start=TWO_TOPICS, **options)
        assert (result.proof, result.settled_digits) == (None, 0)
        assert result.weights == tuple(result.mixture.weights)


@pytest.mark.parametrize("prior", [None, GammaPrior(2, 1)])
@pytest.mark.parametrize(
    "rows", [ROWS, [[5, 5, 0]] * 3, [[4, 0], [0, 3], [2, 0]], [[1, 0], [0, 1]]]
)
def test_one_distribution_as_a_mixture_agrees_with_em(rows, prior):
    single = fit(rows, prior=prior)
    ours = from_single(single, as_counts(rows), 20)
    other = fit_mixture(
        rows, start=ours.mixture, method=ours.method, prior=prior, digits=20, **ONCE
    )
    assert (ours.proof, ours.settled_digits) == (single.proof, None)
    assert (ours.boundaries, ours.undetermined) == (other.boundaries, other.undetermined)
    assert texts(ours.shares[0] + ours.alphas[0]) == texts(other.shares[0] + other.alphas[0])
    assert ours.share_errors[0] == pytest.approx(other.share_errors[0], 1e-5)
    assert ours.assignments == (0,) * len(rows)


def test_a_component_like_the_whole_has_no_telling_category():
    assert fit_mixture(ROWS, start=TWO_TOPICS).telling(0) == (0,)
    alike = fit_mixture(ROWS, start=TWO_TOPICS, strength=10**7)
    assert alike.telling(0) == alike.telling(1) == ()


@pytest.mark.slow
def test_a_thousand_parameters_with_many_shared_rows_are_proved():
    generator = random.Random(0)
    common = [generator.uniform(0.2, 1) for _ in range(100)]
    alphas = [[a * generator.lognormvariate(0, 0.6) for a in common] for _ in range(10)]
    start = DirichletMixture([0.1] * 10, alphas)
    assert fit_mixture(start.sample(80, 1_500, seed=0).rows, start=start, method="map").proof
