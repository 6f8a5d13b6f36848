"""The likelihood row by row in Arb, which shares nothing with the fit, and data for the tests."""

from fractions import Fraction

from flint import arb, arb_mat
from hypothesis import settings
from hypothesis import strategies as st

from dmref.counts import as_counts
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.statistics import sufficient_statistics
from tests.reference import ball, precision

FEWER = settings(max_examples=settings().max_examples // 4)  # where an example is costly

SAXONY_ROWS = [[boys, 12 - boys] for boys in range(13)]
SAXONY_FAMILIES = [3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7]  # Geissler's


def tables(counts, most_categories=4):
    def of_width(width):
        return st.lists(st.lists(counts, min_size=width, max_size=width), min_size=2, max_size=6)

    return st.integers(2, most_categories).flatmap(of_width)


SMALL_COUNTS = st.integers(0, 3) | st.integers(0, 60)
ANY_COUNTS = SMALL_COUNTS | st.integers(0, 10**9) | st.integers(0, 10**15)


def objective_of(rows, prior=None):
    return Objective.of(sufficient_statistics(as_counts(rows))[0], prior)


def loglik(rows, alpha):
    def log_weight(a, n):
        return (a + n).lgamma() - a.lgamma() - arb(n + 1).lgamma() if n else 0

    return sum(sum(map(log_weight, alpha, row)) - log_weight(sum(alpha), sum(row)) for row in rows)


def sums(a, counts):
    """The sum of H(a, n) over the counts, and the same with squared terms."""
    first = sum((a + n).digamma() - a.digamma() for n in counts)
    return first, sum(arb(2).zeta(a) - arb(2).zeta(a + n) for n in counts)


def derivatives(rows, alpha, prior=None):
    """The gradient, and minus the Hessian as a full matrix."""
    shape, rate = (ball(prior.shape), ball(prior.rate)) if prior else (0, 0)
    shared, shared_curvature = sums(sum(alpha), [sum(row) for row in rows])
    gradient, information = [], arb_mat([[-shared_curvature] * len(alpha)] * len(alpha))
    for k, a in enumerate(alpha):
        own, curvature = sums(a, [row[k] for row in rows])
        gradient.append([own + shape / a - shared - rate])
        information[k, k] += curvature + shape / a**2
    return arb_mat(gradient), information


def best_at(rows, concentration, shape=0):
    """The best alpha with this sum, to 40 digits, with its common slope and its V."""
    columns = [column for column in zip(*rows, strict=True) if any(column) or shape != 0]
    alpha = [concentration / len(columns)] * len(columns)
    for _ in range(200):  # Newton's method on the reciprocal slopes, with a floor on each step
        pairs = zip(alpha, map(sums, alpha, columns), strict=True)
        own = [((h + shape / a).mid(), (d + shape / a**2).mid()) for a, (h, d) in pairs]
        inverse = concentration - sum(alpha) + sum(h / d for h, d in own)
        inverse /= sum(h * h / d for h, d in own)
        if all(abs(h * inverse - 1) < 1e-40 for h, _ in own):
            return alpha, 1 / inverse, sum(1 / d for _, d in own)
        steps = zip(alpha, own, strict=True)
        alpha = [max((a + (inverse * h - 1) * h / d).mid(), (a / 100).mid()) for a, (h, d) in steps]
    raise AssertionError("the reference did not converge")


def profile(rows, concentration):
    used = [column for column in zip(*rows, strict=True) if any(column)]
    return loglik(list(zip(*used, strict=True)), best_at(rows, concentration)[0])


def profile_slope(rows, concentration):
    return best_at(rows, concentration)[1] - sums(concentration, list(map(sum, rows)))[0]


def is_rounding_of(decimal, truth):
    return abs(ball(decimal) - truth) <= ball(Fraction(10) ** decimal.as_tuple().exponent) / 2


def assert_right_digits(rows, result, digits=30):
    """Polish alpha by Newton's method in Arb, and compare every group of number with that."""
    used = [k for k, a in enumerate(result.alpha) if a]
    rows = [[row[k] for k in used] for row in rows]
    with precision(500 + 3 * digits):
        alpha = [ball(result.alpha[k].to_decimal(digits + 40)) for k in used]
        for _ in range(2):
            gradient, information = derivatives(rows, alpha, result.prior)
            step = information.solve(gradient)
            alpha = [(a + step[i, 0]).mid() for i, a in enumerate(alpha)]
        covariance = information.inv()
        pairs = [
            (result.concentration, sum(alpha)),
            (result.concentration_error, sum(covariance.entries()).sqrt()),
        ]
        if result.loglik:
            pairs.append((result.loglik, loglik(rows, alpha)))
        for i, k in enumerate(used):
            pairs.append((result.alpha[k], alpha[i]))
            pairs.append((result.shares[k], alpha[i] / sum(alpha)))
            pairs.append((result.standard_errors[k], covariance[i, i].sqrt()))
        for value, truth in pairs:
            assert is_rounding_of(value.to_decimal(digits), truth), (value, truth)
