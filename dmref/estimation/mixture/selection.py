"""`select`: how many components the data call for, by four criteria."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from dmref.arithmetic import Real, as_list, gamma, natural, product, total
from dmref.counts import Counts, as_counts, matched_by_name
from dmref.distributions import DirichletMixture
from dmref.distributions.sampling.stream import Stream
from dmref.errors import InvalidValueError
from dmref.estimation.mixture.em.data import Data, distinct_rows
from dmref.estimation.mixture.em.methods import METHODS, default_method
from dmref.estimation.mixture.fitting import checked_effort, fit_mixture
from dmref.estimation.mixture.result import MixtureFit
from dmref.estimation.mixture.scoring import Score, score, with_categories
from dmref.estimation.mixture.search.attempts import ONE_RUN, Effort, usual_effort
from dmref.estimation.prior import GammaPrior

# The fit for the held-out rows needs less work, since their score varies more with the split.
HELD_OUT_EFFORT, HELD_OUT_DIGITS = Effort(starts=2, moves=1), 2


@dataclass(frozen=True)
class Candidate:
    """One number of components. Lower is better, but for `held_out`, which is a log-likelihood."""

    fit: MixtureFit
    held_out: Real | None

    @property
    def components(self) -> int:
        return len(self.fit.mixture.weights)

    @property
    def aic(self) -> Real:
        return 2 * parameters(self.fit) - 2 * self.fit.loglik

    @property
    def bic(self) -> Real:
        return parameters(self.fit) * Real(_samples(self.fit.counts)).log() - 2 * self.fit.loglik

    @property
    def nle(self) -> Real | None:
        """Minus the log of the likelihood times the prior, under `map`."""
        return -self.fit.objective if self.fit.prior else None

    @cached_property
    def laplace(self) -> Real | None:
        return laplace(self.fit, self.fit.prior) if self.fit.prior else None


def select(
    rows: Any, components: Iterable[int], method: str | None = None, **options: Any
) -> tuple[Candidate, ...]:
    """A fit for each number of components, all by one method. Options go to `fit_mixture`.

    `held_out` is the log-likelihood of the rows given as `test`. Without them, it is that of a
    random fifth of the rows, under a second fit that never saw them.

    >>> models = select([[9, 1], [8, 2], [9, 1], [1, 9], [0, 10]] * 4, [1, 2])
    >>> min(models, key=lambda model: model.bic).components
    2
    """
    sizes = [natural(m, "the number of components") for m in as_list(components, "components")]
    if not sizes:
        raise InvalidValueError("there are no numbers of components to compare")
    found = {c.components: c for c in candidates(rows, sorted(set(sizes)), method, **options)}
    return tuple(found[size] for size in sizes)


def candidates(
    rows: Any,
    sizes: Iterable[int],
    method: str | None = None,
    *,
    frequencies: Iterable[int] | None = None,
    test: Any = None,
    starts: int | None = None,
    moves: int | None = None,
    **options: Any,
) -> Iterator[Candidate]:
    """Those of `select`, one at a time, for sizes that increase.

    Each search also starts from the fit before, with empty components added, and so is no worse.
    """
    counts = as_counts(rows, frequencies)
    data = distinct_rows(counts)
    if method is None:
        method = default_method(counts, options.get("prior"), options.get("strength"))
    kept, test = _kept_and_held(counts, data, test, options.get("seed", 0))
    is_cut_short = options.get("iterations") is not None or options.get("epsilon") is not None
    fit = None
    for size in sizes:
        usual = ONE_RUN if is_cut_short else usual_effort(data, size)
        effort = checked_effort(starts, moves, usual)
        own: dict[str, Any] = effort._asdict()
        if fit:
            own |= {"start": _padded(fit.mixture, size), "starts": effort.starts + 1}
        fit = judged = fit_mixture(counts, size, method, **options | own)
        if kept and test:
            quick = checked_effort(starts, moves, Effort(*map(min, usual, HELD_OUT_EFFORT)))
            own = quick._asdict() | {"digits": HELD_OUT_DIGITS, "prove": False}
            judged = fit_mixture(kept, size, method, **options | own)
        yield Candidate(fit, score(judged.mixture, test).loglik if test else None)


def _kept_and_held(
    counts: Counts, data: Data, test: Any, seed: int
) -> tuple[Counts | None, Counts]:
    """The rows for a second fit, if one is needed, and the rows to score."""
    if test is not None:
        matched = matched_by_name(test, counts.category_names)
        return None, with_categories(matched, None, counts.categories)
    kept, held = (
        Counts(tuple(part.rows), part.categories, tuple(part.frequencies))
        for part in data.split(Stream(seed, "held out"))
    )
    return kept, held


def _padded(mixture: DirichletMixture, size: int) -> DirichletMixture:
    extra = size - len(mixture.weights)
    return DirichletMixture(
        [*mixture.weights, *[0] * extra], [*mixture.alphas, *[mixture.alphas[0]] * extra]
    )


def best(models: Sequence[Candidate]) -> dict[str, int]:
    """The best number of components by each criterion that is valid for the method.

    AIC and BIC count every alpha as free, so they need a maximum of the likelihood or posterior.
    """
    signs = (
        {"laplace": 1, "aic": 1, "bic": 1} if METHODS[models[0].fit.method].finds_maximum else {}
    )
    chosen = {}
    for name, sign in (signs | {"held_out": -1}).items():
        values = [(getattr(model, name), model.components) for model in models]
        ranked = sorted((sign * float(value), size) for value, size in values if value is not None)
        if ranked and math.isfinite(ranked[0][0]):
            chosen[name] = ranked[0][1]
    return chosen


def parameters(scored: Score) -> int:
    """P = M K + M - 1."""
    return len(scored.mixture.weights) * (scored.mixture.categories + 1) - 1


def laplace(scored: Score, prior: GammaPrior) -> Real | None:
    """Laplace's approximation to minus the log of the evidence (Holmes and others 2012).

    NLE + (sum_m log |det H_m| + sum_(m > 1) log(D / lambda_m) - P log(2 pi)) / 2, where H_m is
    component m's Hessian of NLE in log alpha. It is None if a weight is 0.
    """
    weights, alphas = scored.mixture.weights, scored.mixture.alphas
    if not all(weights):
        return None
    nle = -scored.loglik - total(map(prior.log_density, alphas))
    volume = product(abs(_determinant(scored, m, prior)) for m in range(len(weights)))
    volume *= product(_samples(scored.counts) / weight for weight in weights[1:])
    two_pi = 2 * gamma(Fraction(1, 2)) ** 2
    return nle + (volume.log() - parameters(scored) * two_pi.log()) / 2


def _determinant(scored: Score, m: int, prior: GammaPrior) -> Real:
    """Of diag(h) - Q p p', with the responsibilities held fixed: prod h (1 - Q sum p^2 / h).

    With e, q a category's expected counts and E, Q the totals', h = q - e + alpha (E / A + rate).
    """

    alpha = scored.mixture.alphas[m]
    expected, (of_totals, squares) = scored.evaluation.expected_counts(m)
    c = of_totals / alpha.total + prior.rate
    diagonal = [q - e + a * c for a, (e, q) in zip(alpha, expected, strict=True)]
    spread = total((a / alpha.total) ** 2 / h for a, h in zip(alpha, diagonal, strict=True))
    return product(diagonal) * (1 - squares * spread)


def _samples(counts: Counts) -> int:
    """D. An empty row says nothing, and so does not count."""
    return sum(f for row, f in zip(counts.rows, counts.frequencies, strict=True) if row)
