"""One step of EM as a textbook writes it, in exact rationals: the reference for the fast path."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from dmref.arithmetic import Number, Vector, harmonic
from dmref.counts import Counts, as_counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError, TooLargeError
from dmref.estimation.mixture.em.methods import Method, background, checked_method, checked_mixture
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
    if method == "smoothed" and strength is None:
        strength = counts.categories
    settings = checked_method(method, prior, strength)
    _check_size(mixture, counts)
    # E-step: r[m][i] is how many copies of row i component m is responsible for.
    r = list(zip(*(_responsibilities(mixture, counts, i) for i in range(len(counts))), strict=True))
    # M-step.
    weights = [sum(r_m) / sum(counts.frequencies) for r_m in r]
    alphas = [_update(a, r_m, counts, settings) for a, r_m in zip(mixture.alphas, r, strict=True)]
    return DirichletMixture(weights, alphas)


def _update(alpha: Vector, r: Iterable[Fraction], counts: Counts, method: Method) -> list[Fraction]:
    def h(a: Fraction, n: int) -> Fraction:
        return n / (n - 1 + a) if method.name == "loo" else harmonic(a, n).to_fraction()

    rows = [(r_i, x) for r_i, x in zip(r, counts.rows, strict=True) if r_i and x]
    e = [a * sum(r_i * h(a, x[k]) for r_i, x in rows if k in x) for k, a in enumerate(alpha)]
    c = Fraction(sum(r_i * h(alpha.total, sum(x.values())) for r_i, x in rows))
    if method.name == "map":
        return [(e_k + method.shape) / (c + method.rate) for e_k in e]
    if not rows:  # an empty component learns nothing
        return list(alpha)
    if method.name == "smoothed":
        g = background(counts.rows, counts.frequencies, counts.categories)
        unit, drawn = method.strength / sum(g), sum(e)
        shares = [(unit * g[k] + e_k) / (method.strength + drawn) for k, e_k in enumerate(e)]
        return [drawn / c * share for share in shares]
    return [e_k / c for e_k in e]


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
