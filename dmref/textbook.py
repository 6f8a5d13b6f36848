"""The Dirichlet-multinomial distribution and its mixtures, as a textbook gives them.

This file needs only the standard library, and runs by itself: `python -m doctest textbook.py`.
Every result is an exact fraction, so it suits small inputs. The rest of dmref computes the same
values at any size, and is tested against this file.

Notation: `alpha` has K weights that sum to A, and `x` has K counts that sum to n. A mixture has
a weight lambda_m and a vector `alphas[m]` for each component m. `rows` is a list of count vectors.
"""

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import factorial, prod

Counts = Sequence[int]
Rows = Sequence[Counts]
Number = Fraction | float  # an int or a float is taken as the fraction that it equals
Numbers = Sequence[Number]
Vector = list[Fraction]
Mixture = tuple[Vector, list[Vector]]  # the weights and the alphas


def rising(a: Number, n: int) -> Fraction:
    """The rising factorial a^(n) = a (a+1) ... (a+n-1), which is Gamma(a+n) / Gamma(a).

    >>> print(rising(3, 4))
    360
    """
    return Fraction(prod(Fraction(a) + j for j in range(n)))


def harmonic(a: Number, n: int) -> Fraction:
    """H(a, n) = 1/a + 1/(a+1) + ... + 1/(a+n-1), which is the derivative of log a^(n) in a.

    >>> print(harmonic(1, 3))
    11/6
    """
    return total([1 / (Fraction(a) + j) for j in range(n)])


def total(numbers: Numbers) -> Fraction:
    """The exact sum, where the built-in `sum` would round floats."""
    return sum((Fraction(number) for number in numbers), Fraction(0))


def normalise(numbers: Numbers) -> Vector:
    """The numbers divided by their sum."""
    whole = total(numbers)
    return [Fraction(number) / whole for number in numbers]


# One distribution (Mosimann 1962)


def pmf(x: Counts, alpha: Numbers) -> Fraction:
    """P(x) = n! / prod x_k!  *  prod alpha_k^(x_k) / A^(n).

    The first factor counts the sequences with these counts. The second is the probability of each.

    >>> print(pmf([1, 2, 3], [3, 4, 5]))
    75/884
    """
    if min(x) < 0:
        return Fraction(0)
    sequences = factorial(sum(x)) // prod(map(factorial, x))
    return sequences * prod(map(rising, alpha, x)) / rising(total(alpha), sum(x))


def mean(alpha: Numbers, n: int) -> Vector:
    """E x_k = n p_k, where p_k = alpha_k / A.

    >>> print(*mean([3, 4, 5], 6))
    3/2 2 5/2
    """
    return [n * p for p in normalise(alpha)]


def var(alpha: Numbers, n: int) -> Vector:
    """Var x_k = n p_k (1 - p_k) (n + A) / (1 + A): the multinomial's, times the overdispersion.

    >>> print(*var([3, 4, 5], 6))
    81/52 24/13 105/52
    """
    overdispersion = (n + total(alpha)) / (1 + total(alpha))
    return [n * p * (1 - p) * overdispersion for p in normalise(alpha)]


def cov(alpha: Numbers, n: int) -> list[Vector]:
    """Cov = n (diag(p) - p p') (n + A) / (1 + A).

    >>> print(*cov([3, 4, 5], 6)[0])
    81/52 -9/13 -45/52
    """
    p, categories = normalise(alpha), range(len(alpha))
    overdispersion = (n + total(alpha)) / (1 + total(alpha))
    return [[n * p[i] * ((i == j) - p[j]) * overdispersion for j in categories] for i in categories]


def betabinom_pmf(k: int, n: int, a: Number, b: Number) -> Fraction:
    """The beta-binomial (Skellam 1948) is the case K = 2, with k successes and n - k failures.

    >>> print(betabinom_pmf(10, 10, 3, 1))
    3/13
    """
    return pmf([k, n - k], [a, b])


def betabinom_cdf(k: int, n: int, a: Number, b: Number) -> Fraction:
    """P(X <= k) = P(X = 0) + ... + P(X = k).

    >>> print(betabinom_cdf(8, 10, 3, 1))
    15/26
    """
    return total([betabinom_pmf(j, n, a, b) for j in range(k + 1)])


def sample(alpha: Numbers, n: int, size: int, seed: int) -> list[list[int]]:
    """`size` count vectors from Polya's urn (Eggenberger and Polya 1923).

    The urn starts with a weight alpha_k of colour k. Each ball that is drawn goes back with one
    more of its colour. The weights are floats here, as `random` requires.

    >>> [sum(x) for x in sample([3, 4, 5], 6, size=2, seed=1)]
    [6, 6]
    """
    generator, colours = random.Random(seed), range(len(alpha))
    samples = []
    for _ in range(size):
        urn, x = [float(a) for a in alpha], [0] * len(alpha)
        for _ in range(n):
            [k] = generator.choices(colours, weights=urn)
            urn[k] += 1
            x[k] += 1
        samples.append(x)
    return samples


def update(x: Counts, alpha: Numbers) -> Vector:
    """The conjugate update: after counts x, the prior Dirichlet(alpha) is Dirichlet(alpha + x).

    >>> print(*update([2, 0, 5], [1, 1, 1]))
    3 1 6
    """
    return [Fraction(a) + count for a, count in zip(alpha, x, strict=True)]


# Mixtures (Antoniak 1974; Sjolander and others 1996)


def joint(x: Counts, weights: Numbers, alphas: Sequence[Numbers]) -> Vector:
    """P(m, x) = lambda_m P(x | alpha_m), for each component m."""
    return [Fraction(w) * pmf(x, alpha) for w, alpha in zip(weights, alphas, strict=True)]


def mixture_pmf(x: Counts, weights: Numbers, alphas: Sequence[Numbers]) -> Fraction:
    """P(x) = sum_m lambda_m P(x | alpha_m).

    >>> print(mixture_pmf([2, 0], [0.5, 0.5], [[3, 1], [1, 3]]))
    7/20
    """
    return total(joint(x, weights, alphas))


def responsibilities(x: Counts, weights: Numbers, alphas: Sequence[Numbers]) -> Vector:
    """r_m = P(m | x) = P(m, x) / P(x), by Bayes's rule.

    >>> print(*responsibilities([2, 0], [0.5, 0.5], [[3, 1], [1, 3]]))
    6/7 1/7
    """
    return normalise(joint(x, weights, alphas))


def mixture_update(x: Counts, weights: Numbers, alphas: Sequence[Numbers]) -> Mixture:
    """The posterior is again a mixture, with weights r_m and parameters alpha_m + x.

    >>> weights, alphas = mixture_update([2, 0], [0.5, 0.5], [[3, 1], [1, 3]])
    >>> print(*weights, "and", *alphas[0], "and", *alphas[1])
    6/7 1/7 and 5 1 and 3 3
    """
    return responsibilities(x, weights, alphas), [update(x, alpha) for alpha in alphas]


def predictive(x: Counts, weights: Numbers, alphas: Sequence[Numbers]) -> Vector:
    """P(next is k | x) = sum_m r_m (alpha_mk + x_k) / (A_m + n): the posterior's mean shares.

    >>> print(*predictive([2, 0], [0.5, 0.5], [[3, 1], [1, 3]]))
    11/14 3/14
    """
    r, posteriors = mixture_update(x, weights, alphas)
    shares = [normalise(alpha) for alpha in posteriors]
    return [total([r[m] * shares[m][k] for m in range(len(r))]) for k in range(len(x))]


# EM (Dempster, Laird and Rubin 1977). An M-step gives one component's next alpha from `r`, its
# responsibility for each row. Row i has the counts n_ik and the total N_i.


def e_step(rows: Rows, weights: Numbers, alphas: Sequence[Numbers]) -> list[Vector]:
    """For each component, its responsibility for each row.

    >>> print(*e_step([[2, 0], [0, 2]], [0.5, 0.5], [[3, 1], [1, 3]])[0])
    6/7 1/7
    """
    by_row = [responsibilities(x, weights, alphas) for x in rows]
    return [[r[m] for r in by_row] for m in range(len(weights))]


def expected_counts(
    rows: Rows, r: Numbers, alpha: Numbers, h: Callable[[Number, int], Fraction] = harmonic
) -> tuple[Vector, Fraction]:
    """e_k = alpha_k sum_i r_i H(alpha_k, n_ik) for each k, and c = sum_i r_i H(A, N_i).

    e_k is the expected number of balls of colour k that were drawn from the urn's starting weight,
    and not from the balls added to it. The gradient in alpha_k is e_k / alpha_k - c.
    """

    def over_rows(a: Number, counts: Counts) -> Fraction:
        return total([Fraction(w) * h(a, n) for w, n in zip(r, counts, strict=True) if w and n])

    e = [Fraction(a) * over_rows(a, [x[k] for x in rows]) for k, a in enumerate(alpha)]
    return e, over_rows(total(alpha), [sum(x) for x in rows])


def m_step_ml(rows: Rows, r: Numbers, alpha: Numbers) -> Vector:
    """alpha_k = e_k / c: Minka's (2000) fixed point, which never lowers the likelihood.

    >>> print(*m_step_ml([[2, 0], [0, 1]], [1, 1], [1, 1]))
    9/8 3/4
    """
    e, c = expected_counts(rows, r, alpha)
    return [e_k / c for e_k in e]


def m_step_map(rows: Rows, r: Numbers, alpha: Numbers, shape: Number, rate: Number) -> Vector:
    """alpha_k = (e_k + shape) / (c + rate), under a Gamma prior (Holmes, Harris and Quince 2012).

    >>> print(*m_step_map([[2, 0], [0, 1]], [1, 1], [1, 1], shape=1, rate=1))
    15/14 6/7
    """
    e, c = expected_counts(rows, r, alpha)
    return [(e_k + Fraction(shape)) / (c + Fraction(rate)) for e_k in e]


def m_step_loo(rows: Rows, r: Numbers, alpha: Numbers) -> Vector:
    """Minka's (2000) leave-one-out step: `m_step_ml` with n / (n - 1 + a) in place of H(a, n).

    >>> print(*m_step_loo([[2, 0], [0, 1]], [1, 1], [1, 1]))
    6/7 6/7
    """
    e, c = expected_counts(rows, r, alpha, h=lambda a, n: n / (n - 1 + Fraction(a)))
    return [e_k / c for e_k in e]


def m_step_smoothed(rows: Rows, r: Numbers, alpha: Numbers, beta: Numbers) -> Vector:
    """A = sum_k e_k / c, with shares in proportion to e_k + beta_k, as in Mochihashi's `sdm`.

    >>> print(*m_step_smoothed([[2, 0], [0, 1]], [1, 1], [1, 1], beta=[1, 1]))
    25/24 5/6
    """
    e, c = expected_counts(rows, r, alpha)
    shares = normalise([e_k + Fraction(b) for e_k, b in zip(e, beta, strict=True)])
    return [total(e) / c * share for share in shares]


def em_step(
    rows: Rows,
    weights: Numbers,
    alphas: Sequence[Numbers],
    m_step: Callable[[Rows, Numbers, Numbers], Vector] = m_step_ml,
) -> Mixture:
    """One E-step and one M-step. Each new weight is the component's mean responsibility.

    >>> weights, alphas = em_step([[2, 0], [0, 2]], [0.5, 0.5], [[3, 1], [1, 3]])
    >>> print(*weights, "and", *alphas[0], "and", *alphas[1])
    1/2 1/2 and 10/3 10/21 and 10/21 10/3
    """
    r = e_step(rows, weights, alphas)
    new_weights = [total(r_m) / len(rows) for r_m in r]
    return new_weights, [m_step(rows, r_m, alpha) for r_m, alpha in zip(r, alphas, strict=True)]
