"""Which categories set a component apart: the one definition, for reports and plots."""

import math
from operator import mul

from dmref.arithmetic import Vector
from dmref.distributions import DirichletMixture

ALIKE = 1e-4  # numbers that agree to this relative tolerance count as the same
LEAST_DISTANCE = 0.005  # in total variation, from a component's shares to the whole mixture's


def telling(mixture: DirichletMixture) -> list[tuple[int, ...]]:
    """For each component, its categories by p log(p / q), largest first.

    p is the category's share in the component, and q its share in the whole mixture. A category
    whose p is not above its q is left out, and all are if the component hardly differs.

    >>> telling(DirichletMixture([0.5, 0.5], [[6, 3, 1], [1, 2, 7]]))
    [(0, 1), (2,)]
    """
    shares, weights = list(map(float_shares, mixture.alphas)), list(map(float, mixture.weights))
    overall = [sum(map(mul, weights, column)) for column in zip(*shares, strict=True)]
    ranked = []
    for own in shares:
        pairs = enumerate(zip(own, overall, strict=True))
        gains = {k: p * math.log(p / q) for k, (p, q) in pairs if q > 0 and p > q * (1 + ALIKE)}
        is_apart = sum(own[k] - overall[k] for k in gains) >= LEAST_DISTANCE
        ranked.append(tuple(sorted(gains, key=gains.__getitem__, reverse=True)) if is_apart else ())
    return ranked


def float_shares(alpha: Vector) -> list[float]:
    """alpha / A, which fits a float where alpha may not."""
    top, bottom = alpha.total.as_integer_ratio()
    return [p * bottom / (q * top) for p, q in map(alpha.ratio, range(len(alpha)))]
