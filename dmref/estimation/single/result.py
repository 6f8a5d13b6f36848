"""`Fit`: what `fit` found, and everything that follows from it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from dmref.arithmetic import Number, Real, Vector
from dmref.arithmetic.special.normal import normal_quantile, normal_tail
from dmref.distributions import DirichletMultinomial, Multinomial
from dmref.distributions.count_vectors import CountVector, observed_counts
from dmref.errors import InvalidValueError
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.boundaries import (
    Boundary,
    Vertices,
    limit_distribution,
    limit_likelihood,
    limit_shares,
    on_boundary,
)
from dmref.estimation.single.intervals import checked_level, interval_end
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import Peak
from dmref.estimation.single.statistics import Histogram, SufficientStatistics

Proof = Literal["global", "local"]

SHOWN_ENTRIES = 6


class OverdispersionTest(NamedTuple):
    statistic: Real  # twice the gain in log-likelihood over the multinomial
    p_value: Real  # the digits are those of the large-sample formula


@dataclass(frozen=True, repr=False)
class Fit:
    """One fitted distribution. Each `Real` is the value at the true maximum, to any digits.

    >>> from dmref import fit
    >>> result = fit([[3, 0], [2, 1], [1, 2], [0, 3]], frequencies=[4, 3, 2, 2])
    >>> result
    <Fit: alpha=[1.05701, 0.691788], loglik=-14.79199687>
    >>> f"{result.standard_errors[0]:.3f}"
    '0.977'
    """

    boundary: Boundary | None
    proof: Proof | None  # None for the boundary "multinomial", if a higher peak is not ruled out
    prior: GammaPrior | None
    category_names: tuple[str, ...] | None
    _statistics: SufficientStatistics
    _columns: tuple[Histogram, ...]
    _peaks: tuple[Peak, ...]  # highest first

    @cached_property
    def alpha(self) -> tuple[Real, ...]:
        """The estimate. Without a prior, it is exactly 0 for a category that never occurs."""
        peak = self._peak("alpha")
        return self._by_category(peak.alpha.__getitem__)

    @property
    def concentration(self) -> Real:
        """A, the sum of alpha: infinite for the multinomial, and 0 at the vertices."""
        if self.boundary in ("multinomial", "vertices"):
            return Real(0 if self.boundary == "vertices" else math.inf)
        return self._peak("concentration").concentration

    @property
    def rho(self) -> Real:
        """1 / (1 + A), the correlation of two draws in a row."""
        return 1 / (1 + self.concentration)

    @cached_property
    def shares(self) -> tuple[Real, ...]:
        """alpha / A, or its limit."""
        if self.boundary:
            return tuple(map(Real, self._limit_shares(self.boundary)))
        peak = self._peaks[0]
        return self._by_category(lambda k: peak.alpha[k] / peak.concentration)

    @cached_property
    def loglik(self) -> Real:
        """The log-likelihood, with the multinomial coefficients. On a boundary, its supremum."""
        return self._with_coefficients(self._likelihood)

    @property
    def sequence_loglik(self) -> Real:
        """The log-likelihood of the draws in one given order, so without those coefficients."""
        return self._likelihood.log()

    @property
    def objective(self) -> Real:
        """What is maximised: `loglik`, plus the prior's log density in log alpha."""
        if self.prior is None:
            return self.loglik
        constant = len(self._columns) * (self.prior.log_density([1]) + self.prior.rate)
        return self._with_coefficients(self._peaks[0].value("posterior")) + constant

    @property
    def peaks(self) -> tuple[tuple[Real, Real], ...]:
        """The concentration and log-likelihood of each local maximum, best first."""
        return tuple((p.concentration, self._with_coefficients(p.likelihood)) for p in self._peaks)

    @cached_property
    def standard_errors(self) -> tuple[Real, ...]:
        """Those of alpha, from the observed information. An alpha of exactly 0 gets 0."""
        return self._by_category(self._peak("standard error").standard_error)

    def standard_error(self, k: int) -> Real:
        """One of them, without the work of the others."""
        peak, group = self._peak("standard error"), self._groups.get(self._columns[k])
        return Real(0) if group is None else peak.standard_error(group)

    @property
    def concentration_error(self) -> Real:
        """The standard error of A."""
        return self._peak("standard error").concentration_error

    def concentration_interval(self, level: Number = "0.95") -> tuple[Real, Real]:
        """The least and greatest A that a likelihood-ratio test at this level does not reject.

        >>> from dmref import fit
        >>> result = fit([[3, 0], [2, 1], [1, 2], [0, 3]], frequencies=[4, 3, 2, 2])
        >>> [f"{end:.4g}" for end in result.concentration_interval()]
        ['0.3758', 'inf']
        """
        if self.prior:
            raise InvalidValueError("the interval is that of the likelihood; fit with no prior")
        level = checked_level(level)
        if level not in self._intervals:
            self._intervals[level] = self._interval(normal_quantile((1 - level) / 2))
        return self._intervals[level]

    def rho_interval(self, level: Number = "0.95") -> tuple[Real, Real]:
        """The same interval for rho = 1 / (1 + A)."""
        low, high = self.concentration_interval(level)
        return 1 / (1 + high), 1 / (1 + low)

    def distribution(
        self, n: Number, digits: int = 40
    ) -> DirichletMultinomial | Multinomial | Vertices:
        """The fitted model for rows of n draws, or its limit.

        A distribution's alpha is rational, so one that is not is rounded to `digits` digits.
        """
        if self.boundary:
            return limit_distribution(self.boundary, self._limit_shares(self.boundary), n)
        if self._peaks[0].rational:
            return DirichletMultinomial(self.alpha, n)
        return DirichletMultinomial([a.to_decimal(digits) for a in self.alpha], n)

    def posterior_shares(self, x: CountVector) -> tuple[Real, ...]:
        """The empirical-Bayes shares of a row: (alpha_k + x_k) / (A + n), or their limit.

        >>> from dmref import fit
        >>> fit([[2, 0], [1, 1], [0, 2]]).posterior_shares([3, 0])
        (Real('4/5'), Real('1/5'))
        """
        categories = range(len(self._columns))
        counts = observed_counts(x, len(categories))
        n = sum(counts.values())
        if n == 0 or self.boundary == "multinomial":
            return self.shares
        if self.boundary == "vertices":
            return tuple(Real(Fraction(counts.get(k, 0), n)) for k in categories)
        if self.boundary == "unidentified":
            if len(counts) == 1 and self.shares[min(counts)] == 1:
                return self.shares
            raise InvalidValueError("the row's shares depend on A, which the data do not determine")
        whole = self.concentration + n
        return tuple((a + counts.get(k, 0)) / whole for k, a in enumerate(self.alpha))

    def overdispersion_test(self) -> OverdispersionTest:
        """The likelihood-ratio test of the multinomial. A small p-value rejects it.

        The multinomial is on a boundary, so the statistic is 0 or chi-squared with one degree of
        freedom, with equal chances (Self and Liang 1987). That halves the usual p-value.
        """
        if self.prior:
            raise InvalidValueError("the test compares maxima of the likelihood; fit with no prior")
        if self.boundary in ("multinomial", "unidentified"):
            return OverdispersionTest(Real(0), Real(1))
        statistic = 2 * (self._likelihood / self._multinomial_likelihood).log()
        return OverdispersionTest(statistic, normal_tail(statistic.sqrt()))

    def __repr__(self) -> str:
        where = f"boundary={self.boundary!r}, " if self.boundary else ""
        if self._statistics.totals.counts or not self.boundary:
            name, values = ("shares", self.shares) if self.boundary else ("alpha", self.alpha)
            shown = [f"{value:.6g}" for value in values[:SHOWN_ENTRIES]]
            if len(values) > SHOWN_ENTRIES:
                shown.append(f"... {len(values):,} in all")
            where += f"{name}=[{', '.join(shown)}], "
        prior = f", prior={self.prior}" if self.prior else ""
        return f"<Fit: {where}loglik={self.loglik:.10g}{prior}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # The cached numbers are not pickled: each would carry its own copy of what they share.
        return Fit, tuple(getattr(self, field.name) for field in fields(self))

    def _peak(self, what: str) -> Peak:
        if self.boundary:
            raise on_boundary(self.boundary, what)
        return self._peaks[0]

    def _interval(self, z: Real) -> tuple[Real, Real]:
        low, high = Real(0), Real(math.inf)
        if self.boundary == "unidentified":
            return low, high
        objective = Objective.of(self._statistics, None)
        cutoff = self._likelihood * (-z * z / 2).exp()
        if self.boundary != "vertices":
            low = interval_end(objective, self._peaks, cutoff, z, side=-1)
        if self._multinomial_likelihood < cutoff:
            high = interval_end(objective, self._peaks, cutoff, z, side=1)
        return low, high

    def _with_coefficients(self, likelihood: Real) -> Real:
        return (self._statistics.coefficient * likelihood).log()

    def _limit_shares(self, boundary: Boundary) -> Vector:
        return limit_shares(self._statistics, self._columns, boundary)

    def _by_category(self, value: Callable[[int], Real]) -> tuple[Real, ...]:
        values, zero = {column: value(k) for column, k in self._groups.items()}, Real(0)
        return tuple(values.get(column, zero) for column in self._columns)

    @cached_property
    def _groups(self) -> dict[Histogram, int]:
        """The place of each distinct column among the peak's entries."""
        return {column: k for k, column in enumerate(self._peaks[0].objective.statistics.groups)}

    @cached_property
    def _likelihood(self) -> Real:
        if self.boundary:
            return limit_likelihood(self._statistics, self.boundary)
        return self._peaks[0].likelihood

    @cached_property
    def _multinomial_likelihood(self) -> Real:
        return limit_likelihood(self._statistics, "multinomial")

    @cached_property
    def _intervals(self) -> dict[Fraction, tuple[Real, Real]]:
        return {}
