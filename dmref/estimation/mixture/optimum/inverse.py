"""The inverse of minus the Hessian, for Newton's steps and standard errors. No proof uses it."""

import random
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import isqrt, sqrt
from operator import add, mul

from dmref.estimation.mixture.optimum import cholesky
from dmref.estimation.mixture.optimum.curvature import Curvature
from dmref.estimation.mixture.optimum.objective import Decimals

POWER_STEPS = 4


class Inverse:
    """The inverse, as a Cholesky factor. The constructor raises NotPositive if there is none."""

    def __init__(self, curvature: Curvature) -> None:
        self.curvature, self.bits = curvature, curvature.bits
        self.lower = curvature.factorise(Fraction(0))

    @cached_property
    def margin(self) -> Fraction:
        """An estimate of the margin, from above, by inverse iteration."""
        generator = random.Random(0)
        x = [generator.getrandbits(3 * self.bits) - 8**self.bits // 2 + 1 for _ in self.lower]
        for _ in range(POWER_STEPS):
            y = self._solve_gram([entry << 2 * self.bits for entry in x])
            ratio = Fraction(isqrt(cholesky.dot(x, x)), isqrt(cholesky.dot(y, y)))
            x = [entry * ratio.numerator // ratio.denominator for entry in y]
        return ratio

    def times(self, vector: Decimals) -> Decimals:
        """The product with a vector. With the gradient, that is Newton's step."""
        curvature = self.curvature
        with curvature.point.context():
            scaled = list(map(mul, vector, curvature.scales))
            unit = (max(map(abs, scaled)) or Decimal(1)) / 8**self.bits
            x = [int(entry / unit) for entry in scaled]
            if curvature.columns:  # by Woodbury's identity, I + W (I - W' W)^-1 W'
                parts = [x[block] for block in curvature.blocks]
                right = [sum(cholesky.dot(c[m], parts[m]) for m in c) for c in curvature.columns]
                x = list(map(add, x, in_coordinates(curvature, self._solve_gram(right))))
            else:
                x = self._solve_gram([entry << 2 * self.bits for entry in x])
            return [entry * unit * scale for entry, scale in zip(x, curvature.scales, strict=True)]

    def share_errors(self, m: int) -> tuple[float, ...]:
        """The standard errors of component m's shares, by the delta method.

        With C the covariance of the logs of the alphas, Var log p_k = C_kk - 2 (C p)_k + p' C p.
        """
        curvature, point = self.curvature, self.curvature.point
        block, free, p = curvature.blocks[m], point.objective.components[m].free, point.shares[m]
        vector = [Decimal(0)] * curvature.size
        vector[block.start + 1 : block.stop] = [p[k] for k in free]
        product = self.times(vector)
        with point.context():
            variances = [sum(map(mul, vector, product))] * len(p)
            for j, k in enumerate(free, block.start + 1):
                variances[k] += self._diagonal(m, j) - 2 * product[j]
            return tuple(float(s) * sqrt(max(0, v)) for s, v in zip(p, variances, strict=True))

    def _diagonal(self, m: int, j: int) -> Decimal:
        """C_jj, for a coordinate of component m."""
        curvature, one = self.curvature, 1 << 2 * self.bits
        if curvature.columns:
            place = j - curvature.blocks[m].start
            right = [c[m][place] * one if m in c else 0 for c in curvature.columns]
            squares = one**2 + cholesky.squared_length(self.lower, right)
        else:
            right = [0] * curvature.size
            right[j] = one << self.bits
            squares = cholesky.squared_length(self.lower, right)
        return curvature.scales[j] ** 2 * squares / one**2

    def _solve_gram(self, right: list[int]) -> list[int]:
        return cholesky.backward(self.lower, cholesky.forward(self.lower, right))


def in_coordinates(curvature: Curvature, x: list[int]) -> list[int]:
    """A vector over the first rows of the factorised matrix, as one over the scaled coordinates."""
    if not curvature.columns:
        return x + [0] * (curvature.size - len(x))
    result = [0] * curvature.size
    for column, factor in zip(curvature.columns, x, strict=False):
        for m, entries in column.items():
            block = curvature.blocks[m]
            result[block] = [a + factor * b for a, b in zip(result[block], entries, strict=True)]
    return result
