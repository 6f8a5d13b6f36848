"""`select`: how many components the data call for, by four criteria."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from dmref.arithmetic import Number, Real, as_list, gamma, product, total
from dmref.counts import Counts, as_counts, matched_by_name
from dmref.distributions.sampling.stream import Stream
from dmref.errors import InvalidValueError
from dmref.estimation.mixture.em.data import distinct_rows
from dmref.estimation.mixture.em.methods import default_method
from dmref.estimation.mixture.fitting import fit_mixture
from dmref.estimation.mixture.result import MixtureFit
from dmref.estimation.mixture.scoring import Score, score, with_categories
from dmref.estimation.prior import GammaPrior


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
    rows: Any,
    components: Iterable[int],
    method: str | None = None,
    *,
    frequencies: Iterable[int] | None = None,
    test: Any = None,
    prior: GammaPrior | None = None,
    strength: Number | None = None,
    seed: int = 0,
    **options: Any,
) -> tuple[Candidate, ...]:
    """A fit for each number of components, all by one method. Options go to `fit_mixture`.

    `held_out` is the log-likelihood of the `test` rows. Without them, it is that of a random
    fifth of the rows, under a second fit that never saw them.

    >>> models = select([[9, 1], [8, 2], [9, 1], [1, 9], [0, 10]] * 4, [1, 2])
    >>> min(models, key=lambda model: model.bic).components
    2
    """
    counts = as_counts(rows, frequencies)
    if not (sizes := as_list(components, "the numbers of components")):
        raise InvalidValueError("there are no numbers of components to compare")
    method = default_method(distinct_rows(counts), prior, strength) if method is None else method
    options |= {"prior": prior, "strength": strength, "seed": seed}
    kept = None
    if test is None:
        kept, test = (
            Counts(tuple(part.rows), part.categories, tuple(part.frequencies))
            for part in distinct_rows(counts).split(Stream(seed, "held out"))
        )
    else:
        test = with_categories(
            matched_by_name(test, counts.category_names), None, counts.categories
        )
    candidates = []
    for size in sizes:
        fit = judged = fit_mixture(counts, size, method, **options)
        if kept and test:
            judged = fit_mixture(kept, size, method, **options)
        candidates.append(Candidate(fit, score(judged.mixture, test).loglik if test else None))
    return tuple(candidates)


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

    With e, q a category's tally and E, Q that of the totals, h = q - e + alpha (E / A + rate).
    """

    alpha = scored.mixture.alphas[m]
    tallies, (fresh, squares) = scored.evaluation.expected_counts(m)
    c = fresh / alpha.total + prior.rate
    diagonal = [q - e + a * c for a, (e, q) in zip(alpha, tallies, strict=True)]
    spread = total((a / alpha.total) ** 2 / h for a, h in zip(alpha, diagonal, strict=True))
    return product(diagonal) * (1 - squares * spread)


def _samples(counts: Counts) -> int:
    """D. An empty row says nothing, and so does not count."""
    return sum(f for row, f in zip(counts.rows, counts.frequencies, strict=True) if row)
