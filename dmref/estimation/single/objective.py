"""The function that a fit maximises, and its derivatives, exactly.

Up to a constant it is sum_k f_k(alpha_k) - g(A), where

    f_k(a) = sum_i log a^(n_ik) + shape log a        g(A) = sum_i log A^(N_i) + rate A

and shape = rate = 0 without a prior. Both rise and are concave. With the slopes h_k = f_k' and
h = g', and the curvatures d_k = -f_k'' and d = -g'', all of which fall as their argument grows,

    gradient_k = h_k - h                -Hessian = diag(d_k) - d 1 1'

That matrix is positive definite just when d V < 1, where V = sum_k 1 / d_k.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from dmref.arithmetic import Real, product, rational_total, total
from dmref.errors import InvalidTypeError, quote
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.statistics import SufficientStatistics

Alpha = Sequence[Fraction]  # one entry for each group of categories


@dataclass(frozen=True)
class Objective:
    """Each function of alpha here is monotone: it only rises, or only falls, in every alpha_k."""

    statistics: SufficientStatistics
    shape: Fraction
    rate: Fraction

    @staticmethod
    def of(statistics: SufficientStatistics, prior: GammaPrior | None) -> "Objective":
        if prior is None:  # a category that never occurs is best left at alpha = 0
            return Objective(statistics.seen(), Fraction(0), Fraction(0))
        if not isinstance(prior, GammaPrior):
            raise InvalidTypeError(f"the prior must be a GammaPrior or None, not {quote(prior)}")
        return Objective(statistics, prior.shape, prior.rate)

    def entry(self, alpha: Alpha, k: int) -> Real:
        return Real(alpha[k])

    def concentration(self, alpha: Alpha) -> Real:
        """A."""
        return Real(self._sum(alpha))

    def slope(self, alpha: Alpha, k: int) -> Real:
        """h_k."""
        return self.statistics.groups[k].harmonic(alpha[k]) + self.shape / alpha[k]

    def curvature(self, alpha: Alpha, k: int) -> Real:
        """d_k."""
        return self.statistics.groups[k].harmonic(alpha[k], 2) + self.shape / alpha[k] ** 2

    def shared_slope(self, alpha: Alpha) -> Real:
        """h."""
        return self.statistics.totals.harmonic(self._sum(alpha)) + self.rate

    def shared_curvature(self, alpha: Alpha) -> Real:
        """d."""
        return self.statistics.totals.harmonic(self._sum(alpha), 2)

    def inverse_curvature(self, alpha: Alpha) -> Real:
        """V."""
        return total(
            size / self.curvature(alpha, k) for k, size in enumerate(self.statistics.sizes)
        )

    def numerator(self, alpha: Alpha) -> Real:
        """prod_k prod_i alpha_k^(n_ik)."""
        factors = (group.rising(a) for group, a in zip(self.statistics.groups, alpha, strict=True))
        return product(factor**size for factor, size in self.statistics.with_sizes(factors))

    def denominator(self, alpha: Alpha) -> Real:
        """prod_i A^(N_i)."""
        return self.statistics.totals.rising(self._sum(alpha))

    def alpha_product(self, alpha: Alpha) -> Real:
        """prod_k alpha_k."""
        return product(Real(a) ** size for a, size in self.statistics.with_sizes(alpha))

    def _sum(self, alpha: Alpha) -> Fraction:
        return rational_total(a * size for a, size in self.statistics.with_sizes(alpha))
