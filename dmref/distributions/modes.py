"""The most probable count vectors.

One more count in category k multiplies the pmf by (alpha_k + x_k) / (x_k + 1), which is
1 + (alpha_k - 1) / (x_k + 1), apart from a factor that all categories share; for the multinomial
it is p_k / (x_k + 1). Where those ratios fall as x_k grows, a mode takes the n largest of them.
That is D'Hondt's rule for sharing n seats, with alpha_k - 1 or p_k as the votes.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from dmref.arithmetic import rational_total
from dmref.distributions.count_vectors import check_listable, compositions, dense


def apportionments(votes: Sequence[Fraction], n: int) -> Iterator[tuple[int, ...]]:
    """Every way to give n >= 1 seats to the n largest of the quotients votes_k / 1, 2, 3, ..."""
    last = _last_quotient(votes, n)
    certain = [max(0, math.ceil(v / last) - 1) for v in votes]
    tied = [k for k, v in enumerate(votes) if v == last * (certain[k] + 1)]
    check_listable(len(tied), n - sum(certain), "modes")
    return (
        tuple(seats + 1 if k in chosen else seats for k, seats in enumerate(certain))
        for chosen in map(set, combinations(tied, n - sum(certain)))
    )


def _last_quotient(votes: Sequence[Fraction], n: int) -> Fraction:
    """The n-th largest quotient. Shares of n - 1, rounded down, leave at most K seats to give."""
    quota = (n - 1) / rational_total(votes)
    seats = [math.floor(v * quota) for v in votes]
    quotients = [(-v / (seats[k] + 1), k) for k, v in enumerate(votes)]
    heapq.heapify(quotients)
    for _ in range(n - 1 - sum(seats)):
        k = quotients[0][1]
        seats[k] += 1
        heapq.heapreplace(quotients, (-votes[k] / (seats[k] + 1), k))
    return -quotients[0][0]


def dirichlet_multinomial_modes(alpha: Sequence[Fraction], n: int) -> Iterator[tuple[int, ...]]:
    """The modes for n >= 1. The largest alpha decides which of three shapes the pmf has."""
    largest = max(alpha)
    if largest > 1:
        return apportionments([max(a - 1, Fraction(0)) for a in alpha], n)
    leaders = [k for k, a in enumerate(alpha) if a == largest]
    if largest == 1:  # every ratio among the leaders is exactly 1, so all their vectors tie
        return compositions(n, leaders, len(alpha))
    return (dense({k: n}, len(alpha)) for k in leaders)  # ratios rise: one category takes all
