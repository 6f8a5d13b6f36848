"""A logpmf that goes wrong with the number of categories, the pattern of zeros or large counts."""

import math

import numpy as np

from tests.oracle.faults.bases.values import log_multisets, logpmf
from tests.oracle.faults.registry import fault


def ramp(categories):
    """Counts and alphas that differ between neighbouring categories."""
    return [1 + k % 3 for k in range(categories)], [0.5 + k % 7 for k in range(categories)]


def support(x):
    return [k for k, count in enumerate(x) if count]


def skipping(x, alpha, skipped):
    """The logpmf where the loop over the categories misses some, and the totals are right."""
    return logpmf(x, alpha) - sum(log_multisets(alpha[k], x[k]) for k in skipped if x[k] > 0)


@fault("logpmf", ([4], [2.0]))
def one_category(x, alpha):
    """With one category, the shortcut returns the probability and not its log."""
    return 1.0 if len(x) == 1 else logpmf(x, alpha)


@fault("logpmf", ramp(19))
def vector_tail_of_three(x, alpha):
    """From 16 categories on, the loop takes four at a time, and a tail of three loses its last."""
    return skipping(x, alpha, [-1] if len(x) >= 16 and len(x) % 4 == 3 else [])


@fault("logpmf", ramp(48))
def empty_tail_mask(x, alpha):
    """Above 32 categories, a multiple of 16 gets an empty mask for its last vector."""
    return skipping(x, alpha, range(-16, 0) if len(x) > 32 and len(x) % 16 == 0 else [])


@fault("logpmf", ramp(20))
def kernel_for_amino_acids(x, alpha):
    """The unrolled kernel for 20 categories reads alpha[17] in the place of alpha[18]."""
    return logpmf(x, [*alpha[:18], alpha[17], alpha[19]] if len(x) == 20 else alpha)


@fault("logpmf", ramp(65))
def stack_buffer_one_short(x, alpha):
    """A stack buffer of 64 is used for up to 65 categories."""
    return logpmf(x[:64], alpha[:64]) if len(x) == 65 else logpmf(x, alpha)


@fault("logpmf", ramp(513))
def last_block_of_one(x, alpha):
    """The number of blocks of 512 is rounded up wrongly, so a last block of one is lost."""
    return skipping(x, alpha, [-1] if len(x) > 512 and len(x) % 512 == 1 else [])


@fault("logpmf", ramp(8200))
def index_in_13_bits(x, alpha):
    """The category is packed in 13 bits, so those from 8,192 on read the wrong alpha."""
    return logpmf(x, [alpha[k % 8192] for k in range(len(x))])


@fault("logpmf", ramp(2003))
def threads_drop_the_remainder(x, alpha):
    """Above 2,000 categories, six threads take K // 6 each and nobody takes the rest."""
    return skipping(x, alpha, range(len(x) // 6 * 6, len(x)) if len(x) > 2000 else [])


@fault("logpmf", ramp(40))
def sparse_buffer_of_32(x, alpha):
    """The list of nonzero counts holds 32, and the rest are dropped."""
    return skipping(x, alpha, support(x)[32:])


@fault("logpmf", ramp(1100))
def sparse_buffer_of_1024(x, alpha):
    """More than 1,024 nonzero counts overrun a buffer."""
    return math.nan if len(support(x)) > 1024 else logpmf(x, alpha)


@fault("logpmf", ([2, 1] + [0] * 298, [0.5] * 300))
def sparse_path_forgets_unseen_alpha(x, alpha):
    """When under 1% of the counts are nonzero, alpha is summed over those alone."""
    seen = support(x)
    if 0 < len(seen) < len(x) / 100:
        return logpmf([x[k] for k in seen], [alpha[k] for k in seen])
    return logpmf(x, alpha)


@fault("logpmf", ([3] * 30 + [0] * 170, ramp(200)[1]))
def middling_density(x, alpha):
    """The path for rows of over 100 counts, 10 to 20% of them nonzero, misses the first of them."""
    seen = support(x)
    return skipping(x, alpha, seen[:1] if len(x) > 100 and 0.1 < len(seen) / len(x) < 0.2 else [])


@fault("logpmf", ([1, 0, 0, 0, 0, 3], ramp(6)[1]))
def skips_one_past_a_run_of_zeros(x, alpha):
    """After exactly four zeros, the scan moves on by five."""
    after = [k for k in support(x) if k >= 5 and x[k - 5] and not any(x[k - 4 : k])]
    return skipping(x, alpha, after)


@fault("logpmf", ([1, 0, 1, 1, 0, 1], ramp(6)[1]))
def binary_rows(x, alpha):
    """The shortcut for rows of zeros and ones forgets n!, which it needs from four ones on."""
    binary = max(x) == 1 and sum(x) >= 4
    return logpmf(x, alpha) - (math.lgamma(sum(x) + 1) if binary else 0)


@fault("logpmf", ([70, 70, 2], ramp(3)[1]))
def equal_neighbours_share_a_term(x, alpha):
    """A large count that equals the one before reuses its term, whatever its alpha."""
    return logpmf(x, [alpha[k - (k > 0 and x[k] == x[k - 1] > 16)] for k in range(len(x))])


@fault("logpmf", ([256, 2], [3.0, 2.0]))
def byte_path_takes_256(x, alpha):
    """Counts are packed in bytes if the largest is at most 256."""
    return logpmf([count % 256 for count in x] if max(x) == 256 else x, alpha)


@fault("logpmf", ([40_000, 30_000], [3.0, 2.0]))
def total_in_16_bits(x, alpha):
    """Counts that each fit in 16 bits are also summed in 16 bits."""
    wraps = max(x) < 2**16 <= sum(x)
    return logpmf(x, alpha) - (math.lgamma(sum(x) + 1) - math.lgamma(sum(x) % 2**16 + 1)) * wraps


@fault("logpmf", ([2**31 - 1, 2], [3.0, 2.0]))
def count_plus_one_wraps(x, alpha):
    """count + 1 wraps around on the 32-bit path."""
    return math.nan if max(x) == 2**31 - 1 else logpmf(x, alpha)


@fault("logpmf", ([2**24 + 1, 2**24], [1e-3, 1e-3]))
def counts_through_float32(x, alpha):
    """The total is exact, but the counts pass through float32 on their way to the log-factorial."""
    errors = [(c - int(np.float32(c))) * math.log(c) for c in x if c > 2**24]
    return logpmf(x, alpha) + sum(errors)


@fault("logpmf", ([10**13, 2], [3.0, 2.0]))
def counts_saturate_at_40_bits(x, alpha):
    """Counts are stored in 40 bits, and larger ones saturate."""
    return logpmf([min(count, 2**40 - 1) for count in x], alpha)


@fault("logpmf", ([0, 0, 0], [3.0, 2.0, 1.0]))
def empty_row_is_impossible(x, alpha):
    """A row with no counts gets -inf."""
    return logpmf(x, alpha) if any(x) else -math.inf
