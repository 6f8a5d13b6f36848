"""`em_step`: one step of the textbook's EM, on any kind of count data."""

from collections.abc import Iterable
from itertools import compress
from operator import mul
from typing import Any

from dmref.arithmetic import Number
from dmref.counts import Counts, as_counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError, TooLargeError
from dmref.estimation.mixture.em.methods import checked_method, checked_mixture
from dmref.estimation.prior import GammaPrior
from dmref.textbook import e_step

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
    dense, m_step = counts.dense(), settings.textbook_m_step(counts)
    for i, row in enumerate(counts.rows):
        if counts.frequencies[i] and not mixture.pmf(row):
            raise InvalidValueError(f"row {i} has probability 0 under every component")
    used, times = list(compress(dense, counts.frequencies)), list(filter(None, counts.frequencies))
    weights, alphas = [], []
    for alpha, r in zip(mixture.alphas, e_step(used, mixture.weights, mixture.alphas), strict=True):
        masses = list(map(mul, times, r))  # a row counts as often as it was seen
        weights.append(sum(masses) / sum(times))
        has_draws = any(map(any, compress(used, r)))
        alphas.append(m_step(used, masses, alpha) if has_draws or settings.prior else alpha)
    return DirichletMixture(weights, alphas)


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
