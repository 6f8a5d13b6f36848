"""One step of EM as a textbook writes it, in exact rationals: the reference for the fast path."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from dmref.arithmetic import Number
from dmref.counts import Counts, as_counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError, TooLargeError
from dmref.estimation.mixture.em.methods import checked_method, checked_mixture
from dmref.estimation.prior import GammaPrior

MAX_WORK = 10**13  # parameters times the square of their bits: some seconds of reducing fractions


def em_step(
    mixture: DirichletMixture,
    rows: Any,
    method: str = "ml",
    *,
    frequencies: Iterable[int] | None = None,
    prior: GammaPrior | None = None,
    strength: Number | None = None,
) -> DirichletMixture:
    """The mixture after one E-step and one M-step. Nothing is rounded, and nothing set to 0.

    >>> em_step(DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]]), [[2, 0], [0, 2]])
    DirichletMixture(weights=[0.5, 0.5], alphas=(['10/3', '10/21'], ['10/21', '10/3']))
    """
    counts = as_counts(rows, frequencies, checked_mixture(mixture).categories)
    settings = checked_method(method, prior, strength)
    _check_size(mixture, counts)
    # E-step: r[m][i] is how many copies of row i component m is responsible for.
    r = list(zip(*(_responsibilities(mixture, counts, i) for i in range(len(counts))), strict=True))
    # M-step.
    weights = [sum(r_m) / sum(counts.frequencies) for r_m in r]
    m_step, dense, alphas = settings.textbook_m_step(counts), counts.dense(), []
    for alpha, r_m in zip(mixture.alphas, r, strict=True):
        has_draws = any(r_i and row for r_i, row in zip(r_m, counts.rows, strict=True))
        alphas.append(m_step(dense, r_m, alpha) if has_draws or settings.prior else list(alpha))
    return DirichletMixture(weights, alphas)


def _responsibilities(mixture: DirichletMixture, counts: Counts, i: int) -> list[Fraction]:
    row, frequency = counts.rows[i], counts.frequencies[i]
    if not frequency:
        return [Fraction(0)] * len(mixture.weights)
    if not mixture.pmf(row):
        raise InvalidValueError(f"row {i} has probability 0 under every component")
    return [frequency * r.to_fraction() for r in mixture.responsibilities(row)]


def _check_size(mixture: DirichletMixture, counts: Counts) -> None:
    """Each draw of each row, under each component, adds a factor to the new denominators."""
    if not any(counts.frequencies):
        raise InvalidValueError("every row has a frequency of 0")
    longest = max(counts.totals)
    factors = ((a.total + longest) * max(v.denominator for v in a) for a in mixture.alphas)
    bits = sum(counts.totals) * sum(int(factor).bit_length() for factor in factors)
    if len(mixture.weights) * mixture.categories * bits**2 > MAX_WORK:
        raise TooLargeError(
            f"an exact step would give parameters of about {bits:,} bits each, which is past the "
            "limit of 10^13 on parameters times bits squared; use fit_mixture(rows, start=mixture)"
        )
