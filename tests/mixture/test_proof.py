"""Each condition of the proof of a local maximum, with an input that it must refuse."""

import random
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import chain, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmref import GammaPrior, Real, fit, fit_mixture
from dmref.counts import as_counts
from dmref.estimation.mixture.em.data import distinct_rows
from dmref.estimation.mixture.optimum import cholesky, proof
from dmref.estimation.mixture.optimum.cholesky import NotPositive
from dmref.estimation.mixture.optimum.curvature import Curvature
from dmref.estimation.mixture.optimum.inverse import Inverse
from dmref.estimation.mixture.optimum.maximum import Mass, Maximum, _Value
from dmref.estimation.mixture.optimum.objective import Component, NoProof, Objective, Point
from tests.mixture.cases import ROWS, TWO_TOPICS
from tests.mixture.reference import fraction, gradient, hessian, log_posterior, mp, number

PRIOR = GammaPrior("0.5", "0.25")
TABLES = {"outer": ROWS[:14], "inner": ROWS[:4]}  # more columns than coordinates, and fewer
TINY = Fraction(1, 10**12)


def objective_of(rows, prior=PRIOR, frequencies=None):
    data = distinct_rows(as_counts(rows, frequencies))
    return Objective(data, prior, (Component(None, (0, 1, 2), None),) * 2)


@cache
def peak(table="outer"):
    result = fit_mixture(TABLES[table], start=TWO_TOPICS, prior=PRIOR, digits=70)
    blocks = zip(result.mixture.weights, result.mixture.alphas, strict=True)
    values = [Real(v).to_decimal(75) for weight, alpha in blocks for v in (weight, *alpha)]
    return Point(objective_of(TABLES[table]), values, 95)


@cache
def saddle():
    """Two copies of the best single distribution, where the gradient is 0."""
    values = [Decimal("0.5"), *(a.to_decimal(75) for a in fit(ROWS).alpha)] * 2
    return Point(objective_of(ROWS, None), values, 95)


def off(point, size, coordinate=1):
    step = [Decimal(0)] * len(point.values)
    step[coordinate] = Real(size).to_decimal(20)
    return point.moved(step, point.digits)


def true_function(point):
    """F, and the point's coordinates."""
    data, prior = point.objective.data, point.objective.prior
    rows = list(zip(data.rows, data.frequencies, strict=True))

    def function(x):
        w, a = [mp.exp(x[0]), mp.exp(x[4])], [list(map(mp.exp, part)) for part in (x[1:4], x[5:])]
        return log_posterior(rows, w, a, prior, [None, None]) - data.size * sum(w)

    return function, [mp.log(number(value)) for value in point.values]


@cache
def least_eigenvalues(point):
    """Of minus the Hessian, and of the same in the scaled coordinates: the margin."""
    matrix = -hessian(*true_function(point))
    scales = mp.diag([1 / mp.sqrt(number(d)) for d in point.diagonal])
    return [
        fraction(min(mp.eigsy(m, eigvals_only=True))) for m in (matrix, scales * matrix * scales)
    ]


def proved(point, shift=Fraction(1, 100), bits=60, allowance=TINY):
    return proof.prove(Curvature(point, bits, allowance), shift)


@pytest.mark.parametrize("table", TABLES)
def test_the_gradient_and_the_hessian_are_those_of_the_objective(table):
    values = [v * (1 + Decimal(j % 3) / 20) for j, v in enumerate(peak(table).values)]
    objective = objective_of(TABLES[table], frequencies=[1, 2] * (len(TABLES[table]) // 2))
    point = Point(objective, values, 60)
    function, x = true_function(point)
    slope = gradient(function, x)
    assert mp.norm(mp.matrix(list(map(number, point.gradient))) - slope) < 1e-50
    assert proof.gradient_bound(point) >= fraction(mp.norm(slope))
    other = off(point, "0.1")
    gain = function(true_function(other)[1]) - function(x)
    assert float(
        Fraction(other.objective_value) - Fraction(point.objective_value)
    ) == pytest.approx(float(gain))
    curvature = Curvature(point, 90, TINY**2)
    assert bool(curvature.columns) == (table == "inner")
    step = mp.matrix(list(map(number, Inverse(curvature).times(point.gradient))))
    assert mp.norm(hessian(function, x) * step + slope) < 1e-20


@pytest.mark.parametrize("table", TABLES)
def test_a_shift_is_accepted_just_under_the_margin_and_refused_just_over(table):
    least, margin = least_eigenvalues(peak(table))
    result = proved(peak(table), margin - 100 * TINY)
    assert 0 < result.concavity <= least
    assert float(result.concavity) == pytest.approx(
        float(margin) * float(min(peak(table).diagonal))
    )
    assert result.radius == result.concavity / (2 * proof.third_derivative_bound(peak(table)))
    with pytest.raises(NoProof):
        proved(peak(table), margin + 100 * TINY)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("bits", [5, 8, 12, 40])
@pytest.mark.parametrize("allowance", [TINY, *(Fraction(1, 2**j) for j in range(0, 14, 2))])
def test_rounding_and_columns_left_out_never_hide_more_than_the_error(table, bits, allowance):
    curvature = Curvature(peak(table), bits, allowance)
    with pytest.raises(NotPositive):
        curvature.factorise(least_eigenvalues(peak(table))[1] + curvature.error)


def test_the_error_counts_every_source():
    curvature = Curvature(peak("inner"), 20, TINY**3)
    assert (curvature.entries, len(curvature.gram)) == (2 * 4 + 4 * 8, 6)
    assert curvature.error == TINY**3 + Fraction(3 * 7 + 1 + 6, 2**20)


def lopsided(rows, frequency, size):
    """A point where each of these rows has a small part in a second component."""
    data = distinct_rows(as_counts(rows, [frequency] * len(rows)))
    component = Component(None, tuple(range(data.categories)), None)
    alpha = [Decimal(size)] * data.categories
    values = [Decimal(1), *alpha, Decimal("1e-6"), *alpha]
    return Point(Objective(data, None, (component, component)), values, 40)


@pytest.mark.parametrize(
    "point",
    [
        peak,
        lambda: lopsided([{k: 1} for k in range(40)], 1, 1),
        lambda: lopsided([[900, 100], [100, 900]], 10**6, 10**9),
    ],
)
def test_the_columns_left_out_are_within_the_allowance(point):
    def squares(allowance):
        gram = Curvature(point, 60, allowance).gram
        return Fraction(sum(row[-1] for row in gram), 4**60)

    point = point()
    whole = squares(TINY**3)
    for allowance in (Fraction(3) ** j for j in range(-9, 9)):
        assert whole - squares(allowance) <= allowance * Fraction(55, 100)


@pytest.mark.parametrize("rows", [[[1, 0]], [[900, 100], [100, 900]]])
def test_a_row_is_passed_over_only_if_its_crude_bound_is_under_its_part(rows):
    curvature = Curvature(point := lopsided([*rows, [0, sum(rows[0])]], 7, 50), 30, TINY)
    crude = 2 * 7 * (2 * sum(rows[0]) + 1) ** 2 * Fraction(max(curvature.scales)) ** 2
    half = crude * Fraction(point.responsibilities[0][1]) * (len(rows) + 1) * 2**2
    assert curvature._shared_rows(Real(half * Fraction(99, 100)).to_decimal(9))
    assert not curvature._shared_rows(Real(half * Fraction(101, 100)).to_decimal(9))


@pytest.mark.parametrize("shift", [Fraction(1, 100), TINY, Fraction(0), Fraction(-1000)])
@pytest.mark.parametrize("allowance", [TINY**2, Fraction(1000)])
def test_a_saddle_is_refused_whatever_is_left_out(shift, allowance):
    assert least_eigenvalues(saddle())[0] < 0 and proof.gradient_bound(saddle()) < TINY**5
    with pytest.raises(NoProof):
        proved(saddle(), shift, 90, allowance)


@pytest.mark.parametrize("distance", [0, "0.01"])
def test_a_shift_within_the_error_is_refused(distance):
    with pytest.raises(NoProof):
        proved(off(peak(), distance), bits=10)


def test_a_point_is_refused_as_soon_as_its_gradient_is_too_long():
    s = proved(peak()).concavity
    most = s**2 / (4 * proof.third_derivative_bound(peak()))
    size = most * TINY / proof.gradient_bound(off(peak(), TINY))
    assert proved(off(peak(), size * Fraction(9, 10))).concavity > 0
    with pytest.raises(NoProof):
        proved(off(peak(), size * Fraction(11, 10)))


def test_a_point_whose_diagonal_is_not_positive_is_refused():
    values = [Decimal(v) for v in ("0.5", "3", "900", "900") * 2]
    with pytest.raises(NoProof):
        Curvature(Point(objective_of(ROWS), values, 40), 30, TINY)


def test_a_point_where_a_row_is_impossible_is_refused():
    objective = Objective(peak().objective.data, None, (Component(None, (0, 1), None),))
    with pytest.raises(NoProof):
        Point(objective, [Decimal(1)] * 3, 40)


def test_too_few_digits_are_refused_even_if_the_gradient_is_computed_as_zero():
    point = Point(peak().objective, peak().values, 21)
    point.gradient = [Decimal(0)] * len(point.values)
    with pytest.raises(NoProof):
        proved(point)


def test_rounding_lowers_the_concavity_that_is_claimed():
    coarse = Point(peak().objective, peak().values, 40)
    curvature = Curvature(coarse, 60, TINY)
    unrounded = (Fraction(1, 100) - curvature.error) / Fraction(max(curvature.scales)) ** 2
    assert proved(coarse).concavity == unrounded - proof.rounding_bound(coarse)


@pytest.mark.parametrize("scale", [1, 1_000, 10**9])
@pytest.mark.parametrize("digits", [19, 38])
def test_the_bound_on_rounding_holds(scale, digits):
    objective = objective_of([[n * scale for n in row] for row in ROWS[:5]])
    coarse, fine = (Point(objective, peak().values, d) for d in (digits, 120))
    pairs = zip(coarse.gradient + coarse.diagonal, fine.gradient + fine.diagonal, strict=True)
    assert 0 < sum(abs(Fraction(a) - Fraction(b)) for a, b in pairs) < proof.rounding_bound(coarse)
    unit = Fraction(10) ** (1 - digits)
    count = 8 * (20 * scale + 4) * (3 + 2 + 6) + 2**2 * 5
    assert proof.roundings(objective) == count
    assert proof.rounding_bound(coarse) == 8 * 20 * count * unit * proof.third_derivative_bound(
        coarse
    )
    pairs = zip(*(chain(*p.responsibilities) for p in (coarse, fine)), strict=True)
    assert (
        max(abs(Fraction(a) / Fraction(b) - 1) for a, b in pairs)
        < proof.roundings(objective) * unit
    )


@pytest.mark.parametrize("prior", [None, GammaPrior(1, 10**9)])
def test_the_bound_on_the_third_derivative_holds(prior):
    """Two sharp components meet at one row, whose responsibilities then turn very fast."""
    values = [Decimal(v) for v in ("0.2", "1e6", "1e9", "1", "0.8", "1e6", "1e9", "1")]
    point = Point(objective_of([[25, 0, 0]], prior, [3]), values, 40)
    (function, x), bound = true_function(point), proof.third_derivative_bound(point)
    generator = random.Random(0)
    directions = [[0, 1, -1, 0, 0, -1, 1, 0], [0, 0, 1, 0, 0, 0, 0, 0]]
    directions += [[generator.gauss(0, 1) for _ in x] for _ in range(3)]
    thirds = []
    for direction in directions:
        unit = mp.matrix(direction) / mp.norm(mp.matrix(direction))
        thirds += [
            abs(mp.diff(lambda t, u=unit: function(mp.matrix(x) + t * u), t, 3)) for t in (0, 1)
        ]
    assert bound / 1_000 < fraction(max(thirds)) < bound
    penalties = 3 * (3 + 10**9 * 2 * 1_001_000_001) + 1 if prior else 9
    assert bound == 7 * 3 * 51**3 + penalties


@pytest.mark.parametrize("coordinate", range(8))
def test_the_distance_that_is_claimed_is_no_less_than_the_true_one(coordinate):
    margin = least_eigenvalues(peak())[1]
    result, near = proved(peak(), margin * Fraction(99, 100)), off(peak(), TINY**2, coordinate)
    assert TINY**2 <= result.distance(near) == 2 * proof.gradient_bound(near) / result.concavity


def test_a_point_out_of_reach_is_refused_even_if_it_is_another_maximum():
    result, values = proved(peak()), peak().values
    swapped = Point(peak().objective, values[4:] + values[:4], 95)
    assert proof.gradient_bound(swapped) < TINY**5
    for point in swapped, off(peak(), result.radius / 7), off(peak(), -result.radius / 7):
        with pytest.raises(NoProof):
            result.distance(point)
    assert result.distance(off(peak(), result.radius / 9)) > 0


@pytest.mark.parametrize("coordinate", range(8))
def test_an_enclosure_from_a_point_that_is_off_holds_the_maximum(coordinate):
    near = off(peak(), TINY**3, coordinate)
    inverse, rows = (
        Inverse(Curvature(near, 60, TINY)),
        dict(enumerate(near.objective.data.frequencies)),
    )
    maximum = Maximum(proved(peak()), near, inverse, 0)
    low, high = maximum.value(coordinate).enclosure(8).bounds()
    assert low < Fraction(peak().values[coordinate]) < high
    for bits in 90, 140:
        low, high = maximum.value(coordinate).enclosure(bits).bounds()
        assert low < Fraction(peak().values[coordinate]) < high
        low, high = Mass(maximum, 1, rows)(bits).bounds()
        assert low < 14 * Fraction(peak().values[4]) < high


def test_an_enclosure_holds_the_values_at_every_point_within_the_distance():
    near = off(peak(), TINY**3)
    maximum = Maximum(proved(peak()), near, Inverse(Curvature(near, 60, TINY)), 0)
    bits = int(1 / (distance := maximum.proof.distance(near))).bit_length() - 2
    value = _Value(maximum, 2)(bits).bounds()
    mass = Mass(maximum, 1, dict.fromkeys(range(len(near.responsibilities)), 1))(bits - 16).bounds()
    assert maximum.within(0)[0] is near
    for coordinate, size in product(range(8), (distance, -distance)):
        point = off(near, size, coordinate)
        assert value[0] < Fraction(point.values[2]) < value[1]
        assert mass[0] < sum(Fraction(r[1]) for r in point.responsibilities) < mass[1]


def test_a_singular_matrix_has_no_factor():
    with pytest.raises(NotPositive):
        cholesky.factorise(8, [[4], [4, 4]])


@given(
    st.lists(st.lists(st.integers(-999, 999), min_size=5, max_size=5), min_size=1, max_size=6),
    st.integers(1, 4 * 10**6),
)
def test_a_factor_is_within_its_bound_and_a_failure_shows_a_direction(vectors, diagonal):
    size = len(vectors)
    gram = [[cholesky.dot(a, b) for b in vectors[: i + 1]] for i, a in enumerate(vectors)]

    def entry(i, j):
        return diagonal * (i == j) - gram[max(i, j)][min(i, j)]

    try:
        lower = cholesky.factorise(diagonal, gram)
    except NotPositive as failure:
        x = list(enumerate(failure.direction))
        form = sum(a * b * entry(i, j) for i, a in x for j, b in x)
        assert form <= 3 * size * diagonal**0.5 * sum(a * a for _, a in x)
        return
    for i in range(size):
        assert lower[i][i] > 0 and entry(i, i) >= cholesky.dot(lower[i], lower[i])
        for j in range(i):
            assert 0 <= entry(i, j) - cholesky.dot(lower[i], lower[j]) <= diagonal**0.5
