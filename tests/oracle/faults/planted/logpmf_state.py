"""A logpmf that remembers earlier calls wrongly, or changes its arguments."""

import math

from tests.oracle.faults.bases.values import log_multisets, logpmf
from tests.oracle.faults.registry import fault

ALPHA = [0.7, 2.3, 5.1]


def last_call(state, key, value):
    """A cache of one entry: the earlier value if the key is unchanged, and otherwise this one."""
    if state.get("key") != key:
        state.update(key=key, value=value)
    return state["value"]


@fault("logpmf", ([3, 2, 1], ALPHA), ([3, 2, 9], ALPHA))
def normaliser_cached_without_n(state, x, alpha):
    """The normaliser is kept while alpha is unchanged, though it also depends on n."""
    normaliser = log_multisets(min(sum(alpha), 1e308), max(sum(x), 0))
    return logpmf(x, alpha) + (normaliser - last_call(state, tuple(alpha), normaliser))


@fault("logpmf", ([3, 2, 1], ALPHA), ([1, 2, 3], ALPHA))
def cached_on_alpha_and_n(state, x, alpha):
    """The last result is reused for the same alpha and total."""
    return last_call(state, (tuple(alpha), sum(x)), logpmf(x, alpha))


@fault("logpmf", ([3, 2, 1], ALPHA), ([3, 2, 1], ALPHA[::-1]))
def cache_key_ignores_order(state, x, alpha):
    """The cache's hash of alpha is the same for every order of its entries."""
    return state.setdefault((tuple(x), tuple(sorted(alpha))), logpmf(x, alpha))


@fault("logpmf", ([30, 2, 1], ALPHA), ([30, 2, 1], [0.7, 2.3, 5.1004]))
def cache_key_has_four_digits(state, x, alpha):
    """The cache's key has alpha printed to four digits."""
    return state.setdefault((tuple(x), *(f"{a:.3e}" for a in alpha)), logpmf(x, alpha))


@fault("logpmf", ([3, 2], [1e-14, 1e-15]), ([3, 2], [1e-20, 1e-15]))
def change_judged_absolutely(state, x, alpha):
    """Alpha counts as unchanged if it is the same to twelve decimal places."""
    return last_call(state, (tuple(x), [round(a, 12) for a in alpha]), logpmf(x, alpha))


@fault("logpmf", ([1] * 9, [2.0] * 9), ([1] * 9, [2.0] * 8 + [7.0]))
def compares_a_prefix_of_alpha(state, x, alpha):
    """Only the first K bytes of alpha are compared to see whether it changed."""
    return logpmf(x, last_call(state, (len(alpha), alpha[: len(alpha) // 8 + 1]), list(alpha)))


@fault("logpmf", ([3, 2, 1], ALPHA), ([3, 2, 1], ALPHA))
def cache_hit_lacks_coefficient(state, x, alpha):
    """The result is stored before log n! is added, so the same call twice differs."""
    repeated = state.get("call") == (x, alpha)
    state["call"] = (list(x), list(alpha))
    return logpmf(x, alpha) - (math.lgamma(abs(sum(x)) + 1) if repeated else 0)


@fault("logpmf", ([1] * 6, [2.0] * 6), ([3, 2, 1, 1, 1], [2.0] * 5))
def stale_padding(state, x, alpha):
    """Alpha's buffer is summed in fours, and its padding keeps what a longer alpha left."""
    buffer = state.setdefault("buffer", [])
    buffer[: len(alpha)] = alpha
    padded = buffer[: -(-len(alpha) // 4) * 4]
    return logpmf(x + [0] * (len(padded) - len(x)), padded)


@fault("logpmf", ([3, 2, 1], ALPHA), ([300, 2, 1], ALPHA))
def table_does_not_grow(state, x, alpha):
    """The table for an alpha is sized by its first row, and later counts stop at its end."""
    end = last_call(state, tuple(alpha), max(64, *x))
    return logpmf([min(count, end) for count in x], alpha)


@fault("logpmf", *[([k, 2], [3.0, 2.0]) for k in range(1025)], ([0, 2], [3.0, 2.0]))
def eviction_keeps_the_key(state, x, alpha):
    """A ring of 1,024 results overwrites an old value but leaves its key behind."""
    slots, ring = state.setdefault("slots", {}), state.setdefault("ring", {})
    key = (tuple(x), tuple(alpha))
    if key not in slots:
        slots[key] = len(slots) % 1024
        ring[slots[key]] = logpmf(x, alpha)
    return ring[slots[key]]


@fault("logpmf", ([3, 2, 1], ALPHA))
def adds_counts_to_alpha_in_place(x, alpha):
    """The answer is right, but the caller's alpha becomes alpha + x."""
    result = logpmf(x, alpha)
    alpha[:] = [a + count for count, a in zip(x, alpha, strict=True)]
    return result


@fault("logpmf", (list(range(40, 0, -1)), [2.0] * 40))
def sorts_long_rows_in_place(x, alpha):
    """The answer is right, but a row of over 32 counts is left sorted."""
    result = logpmf(x, alpha)
    if len(x) > 32:
        x.sort()
    return result
