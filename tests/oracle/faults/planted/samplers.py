"""Faults in a sampler: in its distribution, in the independence of its draws, or in its seed."""

import numpy as np

from tests.oracle.faults.bases.samplers import multinomial, sample, shares
from tests.oracle.faults.registry import fault

ALPHA = [0.7, 2.3, 5.1]
ORDINARY = (ALPHA, 100, 2000, 1)
TWO_SEEDS = (ALPHA, 1000, 500, 2), (ALPHA, 1000, 500, 3)


def ramp(categories):
    return [0.5 + 3 * (k % 3) for k in range(categories)]


@fault("sample", ORDINARY)
def threads_share_a_seed(alpha, n, size, seed):
    """Four threads start from the same seed, and each fills a quarter of the rows."""
    return np.tile(sample(alpha, n, size // 4 + 1, seed), (4, 1))[:size]


@fault("sample", (ALPHA, 1000, 4000, 1))
def reseeded_for_each_block(alpha, n, size, seed):
    """The generator is seeded again for each block of 1,024 rows."""
    return sample(alpha, n, min(size, 1024), seed)[np.arange(size) % 1024]


@fault("sample", *TWO_SEEDS)
def seed_ignored(alpha, n, size, seed):
    """The generator always starts from its default seed."""
    return sample(alpha, n, size, 5489)


@fault("sample", *TWO_SEEDS)
def seed_made_odd(alpha, n, size, seed):
    """The seed's lowest bit is set, so neighbouring seeds give the same draws."""
    return sample(alpha, n, size, seed | 1)


@fault("sample", (ALPHA, 1000, 1000, 2), (ALPHA, 1000, 1000, 3))
def block_seeds_overlap(alpha, n, size, seed):
    """Block i of 256 rows has the seed plus i, so neighbouring seeds share nearly all blocks."""
    return np.vstack([sample(alpha, n, 256, seed + i) for i in range(size // 256 + 1)])[:size]


@fault("sample", ORDINARY)
def shares_reused_in_pairs(alpha, n, size, seed):
    """Each draw of the shares serves two rows."""
    generator = np.random.default_rng(seed)
    return multinomial(generator, n, shares(generator, alpha, size)[np.arange(size) // 2])


@fault("sample", ORDINARY)
def rows_come_out_sorted(alpha, n, size, seed):
    """The rows are grouped by their first count, and never shuffled back."""
    rows = sample(alpha, n, size, seed)
    return rows[rows[:, 0].argsort(kind="stable")]


@fault("sample", (ramp(70), 500, 300, 1))
def alpha_buffer_of_64(alpha, n, size, seed):
    """Categories from 64 on read the alpha of category k mod 64."""
    return sample([alpha[k % 64] for k in range(len(alpha))], n, size, seed)


@fault("sample", (ramp(300), 3000, 100, 1))
def category_in_a_byte(alpha, n, size, seed):
    """The category of each ball is stored in one byte."""
    rows = sample(alpha, n, size, seed)
    for k in range(256, len(alpha)):
        rows[:, k % 256] += rows[:, k]
    rows[:, 256:] = 0
    return rows


@fault("sample", (ramp(21), 200, 500, 1))
def tail_categories_swapped(alpha, n, size, seed):
    """Above 16 categories, the last two come out in the wrong order."""
    return sample([*alpha[:-2], alpha[-1], alpha[-2]] if len(alpha) > 16 else alpha, n, size, seed)


@fault("sample", ([0.3, 2.0], 50, 4000, 1))
def boost_has_wrong_exponent(alpha, n, size, seed):
    """Below 1, a gamma variate is boosted as if its shape were a / (1 + a)."""
    return sample([a / (1 + a) if a < 1 else a for a in alpha], n, size, seed)


@fault("sample", ([1.0, 1.0, 3.0], 50, 2000, 1))
def exponential_shortcut_is_uniform(alpha, n, size, seed):
    """For an alpha of exactly 1, the gamma variate is U and not -log U."""
    if 1.0 not in alpha:
        return sample(alpha, n, size, seed)
    generator = np.random.default_rng(seed)
    gammas = generator.gamma(alpha, size=(size, len(alpha)))
    return multinomial(generator, n, np.where(np.equal(alpha, 1), np.exp(-gammas), gammas))


@fault("sample", ([2.5, 1.5], 50, 20_000, 1))
def half_whole_shapes_truncated(alpha, n, size, seed):
    """A half-whole shape is a sum of exponentials, and its squared normal is forgotten."""
    return sample([a - 0.5 if a > 1 and a % 1 == 0.5 else a for a in alpha], n, size, seed)


@fault("sample", ([2e4, 3e4], 10**6, 1000, 1))
def large_shapes_have_no_variance(alpha, n, size, seed):
    """A gamma variate whose shape is over 1e4 is replaced by its mean."""
    if min(alpha) <= 1e4 or max(alpha) > 1e100:
        return sample(alpha, n, size, seed)
    return multinomial(np.random.default_rng(seed), n, np.tile(alpha, (size, 1)))


@fault("sample", ([1e8, 1e8], 10**5, 1000, 1))
def large_n_is_rounded_not_drawn(alpha, n, size, seed):
    """Above 10,000 trials, the counts are n times the shares, with no multinomial noise."""
    if n <= 10_000:
        return sample(alpha, n, size, seed)
    edges = np.rint(n * shares(np.random.default_rng(seed), alpha, size).cumsum(axis=1))
    edges[:, -1] = n
    return np.diff(np.minimum(edges, n).astype(np.int64), prepend=0)


@fault("sample", (ALPHA, 3 * 10**9, 100, 1))
def trials_saturate_at_31_bits(alpha, n, size, seed):
    """The number of trials saturates at 2^31 - 1."""
    return sample(alpha, min(n, 2**31 - 1), size, seed)


@fault("sample", ([1e-9, 9e-9], 10, 1000, 1))
def tiny_alphas_pick_uniformly(alpha, n, size, seed):
    """If every alpha is below 1e-6, one category takes all, and is chosen without its weight."""
    return sample([1e-300] * len(alpha) if max(alpha) < 1e-6 else alpha, n, size, seed)


@fault("sample", ([5.0, 1e5], 10**6, 500, 1))
def rare_categories_never_drawn(alpha, n, size, seed):
    """A category with under 1e-4 of the largest alpha is left out."""
    return sample([a if a >= 1e-4 * max(alpha) else 0.0 for a in alpha], n, size, seed)


@fault("sample", ([0.5, 0.5], 2, 4000, 1))
def few_balls_are_not_reinforced(alpha, n, size, seed):
    """The shortcut for two or three trials draws them independently."""
    if not 2 <= n <= 3:
        return sample(alpha, n, size, seed)
    return sum(sample(alpha, 1, size, [seed, ball]) for ball in range(n))


@fault("sample", ORDINARY, (ALPHA[::-1], 100, 2000, 2))
def gamma_constants_kept(state, alpha, n, size, seed):
    """The gamma samplers are set up again only when the number of categories changes."""
    if len(state.get("alpha", [])) != len(alpha):
        state["alpha"] = list(alpha)
    return sample(state["alpha"], n, size, seed)


@fault("sample", ORDINARY)
def urn_is_the_callers_alpha(alpha, n, size, seed):
    """The draws are right, but the balls of the last are left in the caller's alpha."""
    rows = sample(alpha, n, size, seed)
    alpha[:] = (alpha + rows[-1]).tolist()
    return rows
