"""Inputs on which implementations have gone wrong, or are bound to. Names here never change."""

from typing import Any, NamedTuple


class Hard(NamedTuple):
    name: str
    regime: str
    bug: str
    values: tuple[Any, ...]
    released: bool = True  # in 0.1.0


# fmt: off
POINTS = [  # x, alpha
    Hard("textbook", "ordinary", "a mistake in the formula", ([1, 2, 3], [3.0, 4.0, 5.0])),
    Hard("one-draw", "ordinary", "a loop that starts at 1", ([0, 1], [0.5, 2.5])),
    Hard("uniform", "ordinary", "log(alpha - 1) at alpha = 1", ([4, 0, 3], [1.0, 1.0, 1.0])),
    Hard("past-factorials", "ordinary", "171! overflows", ([100, 80], [2.5, 1.5])),
    Hard("both-used", "tiny-alpha", "alpha + 1 - 1 is 0", ([2, 1], [1e-20, 1e-20])),
    Hard("1e-300", "tiny-alpha", "a product of alphas underflows", ([3, 2], [1e-300, 1e-300])),
    Hard("1e16", "huge-alpha", "alpha + 1 is alpha", ([1, 1], [1e16, 1e16])),
    Hard("1e15", "huge-alpha", "a positive log-probability", ([3, 2], [1e15, 1e15])),
    Hard("1e300", "huge-alpha", "a product of alphas overflows", ([3, 2], [1e300, 1e300])),
    Hard("past-int32", "huge-n", "n wraps around in 32 bits", ([2**31, 2**31], [2.0, 3.0])),
    Hard("1e15", "huge-n", "log n! swamps the answer", ([5 * 10**14] * 2, [1.0, 1.0])),
    Hard("1e-17", "near-certain", "the sum of alpha drops a term", ([10, 0], [1.0, 1e-17])),
    Hard("both-ends", "mixed-scale", "a ratio of alphas underflows", ([1, 1], [1e-200, 1e200])),
    Hard("underflow", "tail", "the log of a pmf that underflows", ([900, 0], [0.5, 900.0])),
    Hard("nothing", "empty", "n = 0 taken for an error", ([0, 0], [1.0, 2.0])),
    Hard("unused", "zeros", "infinity minus infinity", ([2, 0, 1], [1.0, 0.0, 2.0])),
    Hard("smallest", "subnormal", "an alpha flushed to 0", ([1, 1], [5e-324, 1.0])),
    Hard("1e308", "mixed-scale", "a subnormal ratio", ([1, 0], [1.0, 1e308]), released=False),
]

DISTRIBUTIONS = [  # alpha, n
    Hard("textbook", "ordinary", "the multinomial's moments", ([3.0, 4.0, 5.0], 6)),
    Hard("1e-200", "tiny-alpha", "the square of A underflows", ([1e-200, 3e-200], 10)),
    Hard("4e9", "huge-alpha", "the square of A wraps around in 64 bits", ([4e9, 4e9], 10)),
    Hard("1e200", "huge-alpha", "the square of A overflows", ([1e200, 3e200], 10)),
    Hard("4e9", "huge-n", "the square of n wraps around in 64 bits", ([2.0, 3.0], 4 * 10**9)),
    Hard("1e17", "near-certain", "1 - p is 0", ([1e17, 1.0], 10)),
]

SUCCESSES = [  # k, n, a, b
    Hard("small", "ordinary", "a log-beta with half its digits", (3, 10, 2.0, 3.0)),
    Hard("b-is-1", "ordinary", "a series with a pole at b = 1", (8, 10, 3.0, 1.0)),
    Hard("5e18", "huge-alpha", "a positive log-probability", (500, 1_000, 5e18, 5e18)),
    Hard("upper", "tail", "sf as 1 - cdf", (50, 100, 2.0, 100.0)),
    Hard("lower", "tail", "cdf as 1 - sf", (1, 100, 50.0, 2.0)),
    Hard("last", "tail", "mass beyond n", (10, 10, 2.5, 3.5)),
    Hard("1e308", "mixed-scale", "a subnormal ratio", (1, 1, 1.0, 1e308), released=False),
    Hard("underflow", "tail", "the log of a tail that underflows", (0, 1_000, 900.0, 0.5),
         released=False),
    Hard("upper-underflow", "tail", "the log of a tail that underflows",
         (2_000, 3_000, 2.0, 3_000.0), released=False),
]

LEVELS = [  # q, n, a, b
    Hard("tie", "ordinary", "q exactly on a step", (0.5, 9, 1.0, 1.0)),
    Hard("below-a-step", "ordinary", "a loose test for a step", (0.499999999, 9, 1.0, 1.0)),
    Hard("above-a-step", "ordinary", "a loose test for a step", (0.500000001, 9, 1.0, 1.0)),
    Hard("upper", "tail", "a cdf that never reaches q", (1 - 1e-13, 100, 2.0, 100.0)),
    Hard("lower", "tail", "an absolute tolerance on q", (1e-30, 100, 50.0, 2.0)),
]

MIXTURES = [  # x, weights, alphas
    Hard("unequal", "ordinary", "the weights are left out",
         ([2, 1], [0.25, 0.75], [[3.0, 1.0], [1.0, 2.0]])),
    Hard("underflow", "tail", "exp before the largest log is taken out",
         ([900, 0], [0.25, 0.75], [[0.5, 900.0], [0.75, 901.0]])),
    Hard("weightless", "zeros", "the log of a weight of 0",
         ([2, 1], [0.0, 1.0], [[3.0, 1.0], [1.0, 2.0]])),
]

TABLES = [  # rows, alpha
    Hard("textbook", "ordinary", "one total for all rows", ([[1, 2], [4, 0]], [3.0, 4.0])),
    Hard("repeated", "ordinary", "equal rows counted once", ([[1, 2], [1, 2], [0, 0]], [3.0, 4.0])),
    Hard("1e16", "huge-alpha", "alpha + 1 is alpha", ([[1, 1], [2, 0]], [1e16, 1e16])),
]

SHARES = [  # p, alpha
    Hard("textbook", "ordinary", "alpha in place of alpha - 1", ([0.25, 0.75], [3.0, 4.0])),
    Hard("corner", "mixed-scale", "0 times log 0", ([0.0, 1.0], [1.0, 3.0])),
    Hard("1e15", "huge-alpha", "log-gammas swamp the answer", ([0.5, 0.5], [1e15, 1e15])),
    Hard("1e-7", "moderate", "a floor on a share", ([2**-23, 1 - 2**-23], [0.001, 0.001])),
]

PRIORS = [  # alpha
    Hard("textbook", "ordinary", "a mistake in the formula", ([3.0, 4.0, 5.0],)),
    Hard("1e15", "huge-alpha", "log-gammas swamp the answer", ([1e15, 1e15],)),
]
# fmt: on
