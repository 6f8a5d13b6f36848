"""The Dirichlet distribution: the conjugate prior for a multinomial's shares."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from dmref.arithmetic import (
    FORMATS,
    Number,
    Real,
    Vector,
    exact,
    gamma,
    harmonic,
    natural,
    normalise,
    probability,
    product,
    rising,
    rising_product,
    total,
)
from dmref.distributions import sampler_choice
from dmref.distributions.beta import Beta
from dmref.distributions.count_vectors import (
    CountVector,
    category,
    matrix_side,
    observed_counts,
    one_each,
)
from dmref.distributions.dirichlet_multinomial import DirichletMultinomial
from dmref.distributions.multinomial import Multinomial
from dmref.distributions.sampling.stream import Stream
from dmref.distributions.sampling.two_stage import draw_shares
from dmref.distributions.urn import check_draws
from dmref.errors import InvalidTypeError, InvalidValueError, quote

# How far the sum of a point's shares may be from 1. The first is SciPy's tolerance.
SUM_TOLERANCE, FLOAT32_SUM_TOLERANCE = 1e-9, 1e-6


@dataclass(frozen=True, init=False)
class Dirichlet:
    """Random shares p that sum to 1.

    >>> Dirichlet([1, 1, 1]).update([2, 0, 5])
    Dirichlet(alpha=[3, 1, 6])
    """

    alpha: Vector

    def __init__(self, alpha: Iterable[Number]) -> None:
        object.__setattr__(self, "alpha", Vector(alpha))

    def pdf(self, p: Iterable[Number]) -> Real:
        """prod p_k^(alpha_k - 1) / B(alpha), where B(alpha) = prod Gamma(alpha_k) / Gamma(A).

        >>> Dirichlet([2, 1]).pdf([0.75, 0.25])
        Real('3/2')
        """
        return self.logpdf(p).exp()

    def logpdf(self, p: Iterable[Number]) -> Real:
        """sum (alpha_k - 1) log p_k - log B(alpha), where every alpha_k is positive."""
        pairs = zip(_simplex_point(p, len(self.alpha)), self._positive_alpha(), strict=True)
        terms = [(a - 1) * share.log() for share, a in pairs if a != 1]
        if len({term.sign() for term in terms if not term.is_finite()}) > 1:
            raise InvalidValueError(f"the density has no limit at {quote(p)}")
        return total(terms) - self._beta_function().log()

    def mean(self) -> tuple[Fraction, ...]:
        """m_k = E p_k = alpha_k / A, which is also the chance that the next draw is k."""
        return tuple(a / self.alpha.total for a in self.alpha)

    def var(self) -> tuple[Fraction, ...]:
        """Var p_k = m_k (1 - m_k) / (1 + A)."""
        return tuple(m * (1 - m) / (1 + self.alpha.total) for m in self.mean())

    def cov(self) -> tuple[tuple[Fraction, ...], ...]:
        """Cov = (diag(m) - m m') / (1 + A)."""
        side, m, scale = matrix_side(len(self.alpha)), self.mean(), 1 + self.alpha.total
        return tuple(tuple(m[i] * ((i == j) - m[j]) / scale for j in side) for i in side)

    def mode(self) -> tuple[Fraction, ...]:
        """(alpha_k - 1) / (A - K), where every alpha_k is at least 1 and one is above 1.

        >>> Dirichlet([8, 3]).mode()
        (Fraction(7, 9), Fraction(2, 9))
        """
        if len(self.alpha) == 1:
            return (Fraction(1),)
        if min(self.alpha) < 1 or max(self.alpha) == 1:
            raise InvalidValueError(f"{self} has no mode: its density is unbounded or flat")
        return tuple((a - 1) / (self.alpha.total - len(self.alpha)) for a in self.alpha)

    def moment(self, orders: CountVector) -> Fraction:
        """E prod_k p_k^r_k = prod alpha_k^(r_k) / A^(sum r).

        >>> Dirichlet([1, 1]).moment([2, 0])
        Fraction(1, 3)
        """
        powers = observed_counts(orders, len(self.alpha), "the orders")
        order = sum(powers.values())
        return (rising_product(self.alpha, powers) / rising(self.alpha.total, order)).to_fraction()

    def entropy(self) -> Real:
        """log B(alpha) - sum (alpha_k - 1) E log p_k, in nats."""
        return self._cross_entropy(self)

    def kl(self, other: Dirichlet) -> Real:
        """E log(P(p) / Q(p)) in nats, where Q is another Dirichlet with the same categories.

        >>> Dirichlet([2, 1]).kl(Dirichlet([1, 1])) == Real(2).log() - 0.5
        True
        """
        if not isinstance(other, Dirichlet):
            raise InvalidTypeError(f"kl needs another Dirichlet, not {quote(other)}")
        one_each(other.alpha, len(self.alpha), "the other alpha")
        return self._cross_entropy(other) - self.entropy()

    def update(self, x: CountVector) -> Dirichlet:
        """The posterior after counts x: Dirichlet(alpha + x)."""
        counts = observed_counts(x, len(self.alpha))
        if impossible := [k for k in counts if self.alpha[k] == 0]:
            raise InvalidValueError(f"category {impossible[0]} has alpha 0, so it cannot be seen")
        return Dirichlet([a + counts.get(k, 0) for k, a in enumerate(self.alpha)])

    def predictive(self, n: Number) -> DirichletMultinomial:
        """The distribution of the next n counts. After `update`, the posterior predictive."""
        return DirichletMultinomial(self.alpha, n)

    def evidence(self, x: CountVector) -> Real:
        """P(x) with the shares integrated out, the multinomial coefficient included.

        >>> Dirichlet([1, 1]).evidence([7, 2])
        Real('1/10')
        """
        counts = observed_counts(x, len(self.alpha))
        return self.predictive(sum(counts.values())).pmf(counts)

    def bayes_factor(self, x: CountVector, against: Dirichlet | Iterable[Number]) -> Real:
        """The evidence under this prior, over that under another prior or under fixed shares.

        >>> Dirichlet([1, 1]).bayes_factor([9, 0], [0.5, 0.5])
        Real('256/5')
        """
        counts = observed_counts(x, len(self.alpha))
        n = sum(counts.values())
        other = against.predictive(n) if isinstance(against, Dirichlet) else Multinomial(n, against)
        one_each(other.weights, len(self.alpha), "the alternative")
        mine, theirs = self.evidence(counts), other.pmf(counts)
        if not (mine or theirs):
            raise InvalidValueError(f"{quote(x)} has probability 0 under both hypotheses")
        return mine / theirs if theirs else Real(float("inf"))

    def share_cdf(self, k: int, value: Number) -> Real:
        """P(p_k <= value), where p_k ~ Beta(alpha_k, A - alpha_k)."""
        (a, b), x = self._marginal(k), probability(value, "the share")
        if a == 0 or b == 0:  # the share is certain to be 0, or to be 1
            return Real(1 if a == 0 or x == 1 else 0)
        return Beta(a, b).cdf(x)

    def share_quantile(self, k: int, q: Number) -> Real:
        """The value that p_k stays under with probability q."""
        (a, b), level = self._marginal(k), probability(q, "q")
        if a == 0 or b == 0:
            return Real(0 if a == 0 else 1)
        return Beta(a, b).quantile(level)

    def credible_interval(self, k: int, level: Number = "0.95") -> tuple[Real, Real]:
        """The interval that holds p_k with that probability, and leaves equal tails out.

        >>> [f"{end:.6f}" for end in Dirichlet([8, 3]).credible_interval(0)]
        ['0.443905', '0.933260']
        """
        tail = (1 - probability(level, "the level")) / 2
        return self.share_quantile(k, tail), self.share_quantile(k, 1 - tail)

    def sample(self, size: int = 1, seed: int | None = None) -> list[tuple[Decimal, ...]]:
        """`size` vectors of shares, as Decimals, which underflow only below 10^(-10^18)."""
        size, stream = natural(size, "size"), Stream(seed)
        check_draws(size * len(self.alpha) * sampler_choice.STEPS_PER_CATEGORY)
        return [draw_shares(self.alpha, stream) for _ in range(size)]

    def _cross_entropy(self, other: Dirichlet) -> Real:
        """-E log Q(p), where -E log p_k = digamma(A) - digamma(alpha_k)."""
        pairs = Counter(zip(self._positive_alpha(), other._positive_alpha(), strict=True)).items()
        gaps = total(times * (b - 1) * harmonic(a, self.alpha.total - a) for (a, b), times in pairs)
        return other._beta_function().log() + gaps

    def _beta_function(self) -> Real:
        return product(map(gamma, self._positive_alpha())) / gamma(self.alpha.total)

    def _positive_alpha(self) -> Vector:
        if 0 in self.alpha:
            raise InvalidValueError(f"{self} has an alpha of 0, and so no density")
        return self.alpha

    def _marginal(self, k: int) -> tuple[Fraction, Fraction]:
        a = self.alpha[category(k, len(self.alpha))]
        return a, self.alpha.total - a


def _simplex_point(p: Iterable[Number], categories: int) -> tuple[Real, ...]:
    """The shares divided by their sum, which may differ from 1 only by rounding."""
    values = one_each(p, categories, "p")
    if all(type(v) is float and 0 <= v <= 1 for v in values) and math.fsum([*values, -1]) == 0:
        return tuple(map(Real, values))
    shares = [_share(value) for value in values]
    if any(share.sign() < 0 for share in shares):
        raise InvalidValueError(f"each of p must be at least 0, but p is {quote(p)}")
    gap = abs(total(shares) - 1)
    if gap > SUM_TOLERANCE:
        is_float32 = all(share == share.to_float(FORMATS["float32"]) for share in shares)
        if not is_float32 or gap > FLOAT32_SUM_TOLERANCE:
            raise InvalidValueError(f"p must sum to 1, but {quote(p)} is off by {gap:.2g}")
    return normalise(shares)


def _share(value: Number) -> Real:
    """The share as a Real. A Decimal's exponent is kept apart, as a draw's can be -10^18."""
    if isinstance(value, Decimal) and value.is_finite():
        sign, digits, exponent = value.as_tuple()
        return Real(Decimal((sign, digits, 0))) * Real(10) ** exponent
    return Real(exact(value, "each of p"))
