"""Faults in the likelihood and its derivatives: pmf, loglik, score and hessian."""

import math

import numpy as np

from tests.oracle.faults.bases.values import hessian, loglik, pmf, score
from tests.oracle.faults.registry import fault

ALPHA = [0.7, 2.3, 5.1]


@fault("pmf", ([150, 0], [1.0, 1e3]))
def pmf_flushed_below_1e_100(x, alpha):
    """A probability below 1e-100 is returned as 0."""
    result = pmf(x, alpha)
    return 0.0 if result < 1e-100 else result


@fault("pmf", ([100, 71], [3.0, 2.0]))
def factorial_of_171(x, alpha):
    """The direct formula is used up to n = 171, whose factorial overflows."""
    return math.inf if sum(x) == 171 else pmf(x, alpha)


@fault("pmf", ([10] * 7, [50.0] * 7))
def coefficient_wraps(x, alpha):
    """For n up to 100 the multinomial coefficient is a 64-bit integer, which wraps."""
    if min(x) < 0 or sum(x) > 100:
        return pmf(x, alpha)
    coefficient = math.factorial(sum(x)) // math.prod(map(math.factorial, x))
    return pmf(x, alpha) * (coefficient % 2**64 / coefficient)


@fault("loglik", ([[3, 2, 1], [0, 1, 4], [3, 2, 1]], ALPHA))
def repeated_rows_count_once(rows, alpha):
    """Equal rows are merged, and how often each occurs is forgotten."""
    return loglik(set(map(tuple, rows)), alpha)


@fault("loglik", ([[k % 5, 2, 1] for k in range(70)], ALPHA))
def last_chunk_of_rows_lost(rows, alpha):
    """Rows are taken 64 at a time, and a last chunk that is not full is lost."""
    return loglik(rows[: len(rows) // 64 * 64] or rows, alpha)


@fault("loglik", ([[3, 2, 1], [0, 0, 0], [1, 1, 4]], ALPHA))
def stops_at_an_empty_row(rows, alpha):
    """An empty row ends the loop where it should be skipped."""
    end = next((i for i, x in enumerate(rows) if not any(x)), len(rows))
    return loglik(rows[:end], alpha)


@fault("loglik", ([[3, 0, 1], [1, 0, 4]], ALPHA))
def unseen_column_dropped(rows, alpha):
    """A category that no row has is dropped together with its alpha."""
    seen = [k for k in range(len(alpha)) if any(x[k] for x in rows)] or [0]
    return loglik([[x[k] for k in seen] for x in rows], [alpha[k] for k in seen])


def with_digamma_error(x, alpha, error):
    """The score where each digamma(z) of one category is off by error(z)."""
    triples = zip(score(x, alpha), x, alpha, strict=True)
    return [entry + (error(a + count) - error(a)) for entry, count, a in triples]


@fault("score", ([3, 2], [5.995, 2.0]))
def digamma_band_below_six(x, alpha):
    """From 5.988 to 6, digamma is neither shifted nor given its term in 1/z^2."""
    return with_digamma_error(x, alpha, lambda z: 1 / (12 * z * z) if 5.988 <= z < 6 else 0)


@fault("score", ([3, 2], [0.0851, 2.0]))
def digamma_band_near_its_pole(x, alpha):
    """From 0.085 to 0.08518, digamma is -1/z without Euler's constant."""
    return with_digamma_error(x, alpha, lambda z: 0.5772 * (0.085 <= z < 0.08518))


@fault("score", ([3000, 2000], [301.0, 250.0]))
def digamma_band_at_large_argument(x, alpha):
    """From 3,300 to 3,307, digamma is log z without -1/(2z)."""
    return with_digamma_error(x, alpha, lambda z: 1 / (2 * z) if 3300.1 <= z < 3307 else 0)


@fault("score", ([3, 2], [8.6, 2.0]))
def digamma_coefficient_has_wrong_sign(x, alpha):
    """The term 1/(120 z^4) of digamma's series, used from 8.5 on, has the wrong sign."""
    return with_digamma_error(x, alpha, lambda z: -(z**-4) / 60 if z >= 8.5 else 0)


@fault("score", ([50, 2], [3.0, 2.0]))
def harmonic_sum_one_short(x, alpha):
    """Counts up to 50 are summed term by term, in a loop that ends after 49 terms."""
    triples = zip(score(x, alpha), x, alpha, strict=True)
    return [entry - (count == 50) / (a + 49) for entry, count, a in triples]


@fault("score", ([3] + [0] * 199, [0.5] * 200))
def sparse_score_leaves_zeros(x, alpha):
    """Above 128 categories, the entries for zero counts are left at 0."""
    pairs = zip(score(x, alpha), x, strict=True)
    return [entry if count or len(x) <= 128 else 0.0 for entry, count in pairs]


@fault("score", ([3, 2], [1e-40, 2.0]))
def gradient_clipped(x, alpha):
    """The gradient is clipped at 1e30."""
    return np.clip(score(x, alpha), -1e30, 1e30)


@fault("score", ([1] * 39, [0.5 + k for k in range(39)]))
def score_tail_repeats(x, alpha):
    """Above 32 categories, the seventh entry of a tail is a copy of the sixth."""
    result = score(x, alpha)
    if len(x) > 32 and len(x) % 8 == 7:
        result[-1] = result[-2]
    return result


@fault("score", ([3, 2, 1], ALPHA), ([1, 2, 9], ALPHA))
def gradient_accumulates(state, x, alpha):
    """The gradient's buffer is cleared only when alpha changes."""
    earlier = state["gradient"] if state.get("alpha") == alpha else 0.0
    state.update(alpha=list(alpha), gradient=np.add(earlier, score(x, alpha)))
    return state["gradient"].tolist()


@fault("hessian", ([3, 0, 1], ALPHA))
def hessian_diagonal_unset_at_zero_counts(x, alpha):
    """The diagonal is written only for nonzero counts."""
    matrix = np.array(hessian(x, alpha))
    np.fill_diagonal(matrix, np.where(x, matrix.diagonal(), 0.0))
    return matrix


@fault("hessian", ([3, 2], [30.3, 20.0]))
def trigamma_band(x, alpha):
    """For an alpha from 30 to 30.6, trigamma lacks its term 1/(6 z^3)."""
    errors = [1 / (6 * a**3) if c and 30 < a < 30.61 else 0 for c, a in zip(x, alpha, strict=True)]
    return hessian(x, alpha) + np.diag(errors)


@fault("hessian", ([3, 2], [3e4, 2e4]))
def ridge_left_in(x, alpha):
    """The ridge of 1e-12 that Newton's method uses is part of the result."""
    return hessian(x, alpha) - 1e-12 * np.eye(len(x))


@fault("hessian", ([1] * 17, [2.0] * 17))
def lower_blocks_not_mirrored(x, alpha):
    """The matrix is built in blocks of 16, and those below the diagonal stay 0."""
    block = np.arange(len(x)) // 16
    return np.where(block[:, None] > block, 0.0, hessian(x, alpha))
