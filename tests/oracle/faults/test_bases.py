"""The bases and the right implementations agree with the textbook, and with each other."""

import math
import random
from itertools import product

import numpy as np
import pytest
from scipy import stats

from dmref import textbook
from tests.oracle.faults.bases import base, fitters, samplers, values
from tests.oracle.faults.right import RIGHT
from tests.oracle.faults.test_witnesses import flat

X, ALPHA = [4, 0, 35], [0.7, 2.3, 5.1]
MIXTURE = [0.25, 0.75], [ALPHA, [1e-30, 1e30, 2.0]]


def assert_close(found, true, tolerance=1e-14):
    np.testing.assert_allclose(flat(found), flat(true), rtol=tolerance)


@pytest.mark.parametrize(
    ("operations", "arguments"),
    [
        (["pmf", "update"], (X, ALPHA)),
        (["mean", "var", "cov"], ([1e-100, 1e100, 3.0], 2**53)),
        (["betabinom_pmf", "betabinom_cdf"], (30, 40, 1e9, 0.5)),
        (["mixture_pmf", "responsibilities", "mixture_update", "predictive"], (X, *MIXTURE)),
        (["em_step"], ([[1, 2, 0], [0, 0, 0], [0, 3, 1]], *MIXTURE)),
    ],
)
def test_rational_operations_match_the_textbook(operations, arguments):
    for operation in operations:
        assert_close(base(operation)(*arguments), getattr(textbook, operation)(*arguments))


def test_derivatives_match_their_sums():
    def squares(a, count):
        return math.fsum((a + j) ** -2 for j in range(count))

    own = np.array([textbook.harmonic(a, count) for a, count in zip(ALPHA, X, strict=True)])
    assert_close(values.score(X, ALPHA), own - textbook.harmonic(textbook.total(ALPHA), sum(X)))
    true = squares(sum(ALPHA), sum(X)) - np.diag(list(map(squares, ALPHA, X)))
    assert_close(values.hessian(X, ALPHA), true)


def test_entropy_matches_enumeration():
    masses = [textbook.pmf(x, ALPHA) for x in product(range(6), repeat=3) if sum(x) == 5]
    assert_close(values.entropy(ALPHA, 5), -math.fsum(p * math.log(p) for p in masses))


def test_tails_and_the_dirichlet_match_scipy_where_it_is_accurate():
    peer, p = stats.betabinom(12, 0.7, 2.3), [0.25, 0.25, 0.5]
    for name, point in [("sf", 3), ("sf", 9), ("logcdf", 3), ("logsf", 3), ("ppf", 0.8)]:
        found = base(f"betabinom_{name}")(point, 12, 0.7, 2.3)
        assert_close(found, getattr(peer, name)(point), 1e-11)
    assert_close(values.dirichlet_logpdf(p, ALPHA), stats.dirichlet.logpdf(p, ALPHA), 1e-11)
    assert_close(values.dirichlet_entropy(ALPHA), stats.dirichlet.entropy(ALPHA), 1e-11)


@pytest.mark.parametrize(
    "right", [right for right in RIGHT[1:] if "logpmf" in right.functions], ids=lambda r: r.name
)
def test_each_logpmf_matches_arb_up_to_its_limits(right):
    generator, most = random.Random(0), right.settings.get("max_n", 2**53)
    tolerance = 1e-7 if "dtype" in right.settings else 1e-9
    for _ in range(20):
        categories, span = generator.choice([1, 2, 3, 9]), generator.choice([2, 20, 300])
        alpha = [10 ** generator.uniform(-span, span) for _ in range(categories)]
        x = [int((most / categories) ** generator.uniform(-0.3, 1)) for _ in alpha]
        true = pytest.approx(values.logpmf(x, alpha), rel=tolerance, abs=tolerance)
        assert float(right.functions["logpmf"](x, alpha)) == true


@pytest.mark.parametrize("n", [5, 2**53])
def test_draws_have_the_textbook_moments(n):
    draws = samplers.sample(ALPHA, n, 20_000, seed=0)
    assert (draws.sum(axis=1) == n).all()
    assert_close(draws.astype(float).mean(axis=0), textbook.mean(ALPHA, n), 0.05)
    assert_close(draws.astype(float).var(axis=0), textbook.var(ALPHA, n), 0.1)


@pytest.mark.parametrize("step", [fitters.newton_step, fitters.fixed_point_step])
def test_the_gradient_vanishes_at_a_fit(step):
    rows = samplers.sample(ALPHA, 20, 30, seed=0).tolist()
    alpha = fitters.fit(rows, step).tolist()
    assert abs(np.sum([values.score(x, alpha) for x in rows], axis=0)).max() < 1e-4
