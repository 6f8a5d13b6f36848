"""The target for which dmref 0.1.0 wrote the other files here. They depend on it staying as it is.

dmref check usual.py --regime ordinary,huge-alpha --cases 2 --seed 3 --max-n 1e6 --draws 2000 \\
    --write-baseline baseline.json --json > report.json
"""

import random
from math import lgamma


def logpmf(x, alpha):
    n, total = sum(x), sum(alpha)
    terms = (lgamma(c + a) - lgamma(a) - lgamma(c + 1) for c, a in zip(x, alpha, strict=True))
    return lgamma(n + 1) + lgamma(total) - lgamma(n + total) + sum(terms)


def var(alpha, n):
    total = sum(alpha)
    return [n * a * (total - a) / (total * total) * (n + total) / (1 + total) for a in alpha]


def sample(alpha, n, size, seed):
    """Multinomial draws, which are right only where alpha is huge."""
    generator, colours = random.Random(seed), range(len(alpha))
    draws = (generator.choices(colours, alpha, k=n) for _ in range(size))
    return [[balls.count(k) for k in colours] for balls in draws]


def fit(rows):
    return [1.0] * len(rows[0])
