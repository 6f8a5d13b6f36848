"""Scores and the criteria for choosing M, against the distribution's own formulas."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from dmref import DirichletMixture, InvalidValueError, Real, TooLargeError, score, select, textbook
from dmref.arithmetic import multinomial_coefficient, product, total
from dmref.counts import as_counts
from dmref.estimation.mixture import evaluation
from dmref.estimation.mixture.completion import split_draws
from dmref.text import number
from tests.mixture.cases import ROWS, TWO_TOPICS, problems


@given(problems(largest=30))
def test_a_score_is_correctly_rounded(problem):
    mixture, rows, frequencies = problem
    result, pairs = score(mixture, rows, frequencies), list(zip(rows, frequencies, strict=True))
    loglik = total(f * mixture.logpmf(x) for x, f in pairs)
    ordered = loglik - total(f * multinomial_coefficient(x).log() for x, f in pairs)
    perplexity = (-ordered / sum(f * sum(x) for x, f in pairs)).exp()
    assert float(result.loglik) == float(loglik)
    assert result.loglik.to_decimal(70) == loglik.to_decimal(70)
    assert result.perplexity.to_decimal(30) == perplexity.to_decimal(30)
    assert result.responsibilities[0] == mixture.responsibilities(rows[0])


@pytest.mark.parametrize("row", [[3, 0, 12], [0, 151, 152], [700, 1, 5_000], [10**12 - 1, 0, 1]])
@pytest.mark.parametrize("alpha", [["1/3", 2, "1/7"], [1e300, 1e-300, 1], [5e-324, 1, 1e-17]])
def test_an_enclosure_holds_the_true_value(row, alpha):
    mixture = DirichletMixture(["1/3", "2/3"], [alpha, [1, 1, "1/9"]])
    ours = score(mixture, [row]).evaluation.likelihood.enclosure(20)
    true = (mixture.pmf(row) / multinomial_coefficient(row)).enclosure(400)
    shift = ours.exponent - true.exponent
    assert ours.low << shift <= true.low <= true.high <= ours.high << shift


def test_exact_values_are_decided():
    assert score(DirichletMixture([1], [["1/3"]]), [[5], [0]]).loglik == 0
    halved = score(DirichletMixture([0.5, 0.5], [["1/3", 1], [1, "1/3"]]), [[2, 2]])
    assert halved.responsibilities == ((Fraction(1, 2), Fraction(1, 2)),)
    assert pickle.loads(pickle.dumps(halved.loglik)) == halved.loglik


def test_completion_scores_each_held_draw_without_updating():
    seen, held = ROWS[:4], [[2, 0, 1], [0, 0, 0], [0, 3, 0], [1, 1, 1]]
    chance = product(
        p**n
        for x, y in zip(seen, held, strict=True)
        for p, n in zip(TWO_TOPICS.predictive(x), y, strict=True)
    )
    ours = score(TWO_TOPICS, seen).completion_perplexity(held)
    assert ours.to_decimal(40) == (chance ** Fraction(-1, 9)).to_decimal(40)
    with pytest.raises(InvalidValueError, match="4 rows are seen, but 1 are held"):
        score(TWO_TOPICS, seen).completion_perplexity(held[:1])


def halves(counts, seed):
    splits = list(split_draws(counts.rows, seed))
    parts = [s.row(s.seen) for s in splits], [s.row(s.held) for s in splits]
    return [as_counts(rows, counts.frequencies, counts.categories) for rows in parts]


@pytest.mark.parametrize("large", [900, 1_001, 10**5 + 3, 10**9])
def test_halves_are_fair_and_add_up(large):
    counts = as_counts([[2, large]] * 400)
    seen, held = halves(counts, 0)
    assert (np.array(seen.dense()) + held.dense() == counts.dense()).all()
    pairs = np.bincount([row[0] for row in seen.dense()])
    assert stats.chisquare(pairs, [100, 200, 100]).pvalue > 1e-4
    z = [(row[1] - large / 2) / math.sqrt(large / 4) for row in seen.rows]
    assert stats.kstest(z, "norm").pvalue > 1e-4 and abs(np.mean(z)) < 0.2


def test_a_seed_gives_the_halves_that_it_always_has():
    seen, _ = halves(as_counts([[3, 0, 40, 7], [0, 0, 0, 0], [900, 800, 1, 5], [9, 9, 9, 9]]), 5)
    assert seen.dense() == [(0, 0, 21, 4), (0, 0, 0, 0), (420, 398, 1, 0), (3, 2, 3, 4)]


@given(problems(largest=2_000))
def test_completion_without_held_rows_predicts_the_other_half(problem):
    mixture, rows, frequencies = problem
    seen, held = halves(as_counts(rows, frequencies), 7)
    assume(any(held.rows))
    logs = total(
        f * n * mixture.predictive(x)[k].log()
        for x, y, f in zip(seen.rows, held.rows, frequencies, strict=True)
        for k, n in y.items()
    )
    expected = (-logs / int(np.dot(held.totals, frequencies))).exp()
    ours = score(mixture, rows, frequencies).completion_perplexity(seed=7)
    assert ours.to_decimal(45) == expected.to_decimal(45)


def test_the_size_of_a_block_plays_no_part(monkeypatch):
    def figures(progress):
        result = score(TWO_TOPICS, ROWS, range(len(ROWS)), progress=progress)
        values = result.loglik, result.completion_perplexity()
        return [value.to_decimal(20) for value in values], list(result.rounded_responsibilities(9))

    whole, calls = figures(None), []
    monkeypatch.setattr(evaluation, "BLOCK_CELLS", 50)
    assert figures(lambda *call: calls.append(call)) == whole
    done = [done for stage, done, rows in calls if (stage, rows) == ("completing", len(ROWS))]
    assert len(done) > 2 and done == sorted(done) and done[-1] == len(ROWS)


@given(problems(largest=300), st.sampled_from([1, 2, 12, 40]))
def test_the_quick_texts_are_those_of_the_exact_values(problem, digits):
    mixture, rows, _ = problem
    result = score(mixture, rows)
    for texts, exact in [
        (result.rounded_responsibilities(digits), mixture.responsibilities),
        (result.rounded_posterior_shares(digits), mixture.predictive),
    ]:
        assert list(texts) == [[number(value, digits) for value in exact(row)] for row in rows]
    for i, row in enumerate(rows):
        r = textbook.responsibilities(row, mixture.weights, mixture.alphas)
        assert result.assignments[i] == r.index(max(r))
    assert list(result.posterior_shares(0)) == textbook.predictive(
        rows[0], mixture.weights, mixture.alphas
    )


@pytest.mark.parametrize("others", [0, 4_000])
def test_a_rows_responsibilities_do_not_depend_on_the_other_rows(others):
    mirrored = DirichletMixture(["1/8", "1/8", "3/4"], [[1.1, 7, 0], [7, 1.1, 0], [0, 1, 1]])
    rows = [[50_000, 50_000, 0], [0, 0, 5], [9_000, 1, 0], *[[1, 2, 0]] * others]
    result = score(mirrored, rows)
    tied, certain, lopsided = result.responsibilities[:3]
    assert tied == (Fraction(1, 2), Fraction(1, 2), 0) and certain == (0, 0, 1)
    assert sum(lopsided) == 1 and max(lopsided) <= 1
    assert result.assignments[:3] == (0, 2, 1)
    alike = DirichletMixture(["1/8", "3/8", "1/2"], [[1.1, 7, 1]] * 3)
    assert next(score(alike, rows).rounded_responsibilities(2)) == ["0.12", "0.38", "0.50"]


def test_a_near_tie_is_assigned_exactly():
    nudge = Fraction(1, 10**60)
    mixture = DirichletMixture([0.5, 0.5], [[1, 1], [1 + nudge, 1]])
    assert score(mixture, [[3, 0], [0, 3], [0, 0]]).assignments == (1, 0, 0)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({3: 1}, "category 4 (counting from 1), whose alpha is 0 in every component"),
        ({0: 1, 2: 1}, "each component has an alpha of 0 for some category of sample 2"),
        ({8: 1}, "the model has only 4 categories"),
    ],
)
def test_an_impossible_word_is_never_skipped(row, cause):
    mixture = DirichletMixture([0.5, 0.5], [[1, 1, 0, 0], [0, 1, 1, 0]])
    result = score(mixture, [{1: 2}, row])
    assert (result.loglik, result.perplexity) == (-math.inf, math.inf)
    assert cause in result.why_infinite() and "Fit with" in result.why_infinite()
    with pytest.raises(InvalidValueError, match="sample 2 has probability 0"):
        _ = result.responsibilities
    assert result.assignments == (0, None)
    assert list(result.rounded_responsibilities(3)) == [["0.500", "0.500"], None]
    possible, held = score(mixture, [{1: 2}, {0: 1}]), [{1: 1}, row]
    assert possible.why_infinite() is None
    assert possible.completion_perplexity(held) == math.inf
    assert cause in possible.why_infinite(held)


@pytest.fixture(scope="module")
def candidates():
    return select(ROWS, [1, 2, 3], starts=2, moves=2)


def test_every_criterion_prefers_two_components_to_one(candidates):
    one, two, three = candidates
    assert two.laplace < one.laplace and two.aic < one.aic and two.held_out > one.held_out
    assert two.bic < min(one.bic, three.bic)
    assert float(two.aic + 2 * two.fit.loglik) == 14
    assert float(two.bic + 2 * two.fit.loglik) == float(7 * Real(60).log())


def test_laplace_has_the_determinant_of_the_distributions_own_hessian(candidates):
    fit = candidates[1].fit
    log_det = math.log(len(ROWS) / fit.mixture.weights[1])
    for m, component in enumerate(fit.mixture.components(20)):
        alpha = np.array(component.alpha, float)
        hessian = np.diag(0.1 * alpha)
        for x, r in zip(ROWS, fit.responsibilities, strict=True):
            gradient, second = np.array(component.score(x), float), component.hessian(x)
            in_logs = np.outer(alpha, alpha) * np.array(second, float) + np.diag(alpha * gradient)
            hessian -= float(r[m]) * in_logs
        log_det += np.linalg.slogdet(hessian)[1]
    expected = float(candidates[1].nle) + log_det / 2 - 7 / 2 * math.log(2 * math.pi)
    assert float(candidates[1].laplace) == pytest.approx(expected, abs=1e-9)


def test_test_rows_are_scored_under_the_fit_to_all_the_others():
    (only,) = select(ROWS[:40], [2], "ml", test=ROWS[40:], moves=0)
    assert only.laplace is None
    assert float(only.held_out) == float(total(map(only.fit.mixture.logpmf, ROWS[40:])))


def test_a_component_is_left_out_of_a_prediction_only_if_it_adds_nothing():
    mixture = DirichletMixture([1 - Fraction(1, 10**60), "1e-60"], [[1, "1e-70"], [1, 1]])
    [texts] = score(mixture, [[3, 0]]).rounded_posterior_shares(12)
    assert texts == [number(p, 12) for p in mixture.predictive([3, 0])]


def test_totals_past_the_limit_are_refused():
    one = DirichletMixture([1], [[1, 1]])
    with pytest.raises(TooLargeError, match="limit of 10"):
        _ = score(one, [[10**20, 1]]).loglik
    with pytest.raises(TooLargeError, match="limit of 10"):
        score(one, [[1, 1]]).completion_perplexity([[10**20, 1]])


def test_a_likelihood_past_the_range_of_decimals_is_right():
    mixture, row = DirichletMixture([0.5, 0.5], [["1e9999", 1], ["2e9999", 1]]), [0, 10**12]
    ours = score(mixture, [row] * 120).loglik
    assert ours.to_decimal(20) == (120 * mixture.logpmf(row)).to_decimal(20)
