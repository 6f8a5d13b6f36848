"""`score`: how well a mixture predicts data that it was not fitted to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Any

from dmref.arithmetic import Real
from dmref.counts import Counts, as_counts
from dmref.distributions import DirichletMixture
from dmref.distributions.sampling.stream import Stream
from dmref.distributions.sampling.two_stage import draw_multinomial
from dmref.errors import InvalidValueError
from dmref.estimation.mixture.em.data import Row
from dmref.estimation.mixture.em.methods import checked_mixture
from dmref.estimation.mixture.evaluation import Evaluation, Rounded

MAX_COINS = 1_000  # a larger count is halved by one binomial draw
SMOOTH = "Fit with the method smoothed or map, which leave no alpha at 0"
WIDEN = "Fit with a vocabulary that has it, or take such categories out of the data"


@dataclass(frozen=True, repr=False)
class Score:
    """A mixture on some rows. Each `Real` is exact for the mixture's parameters as they stand."""

    mixture: DirichletMixture
    counts: Counts

    def __repr__(self) -> str:
        return f"<Score: loglik={self.loglik:.10g}>"

    @property
    def loglik(self) -> Real:
        """With the multinomial coefficients."""
        return self.evaluation.loglik

    @property
    def sequence_loglik(self) -> Real:
        """Without them: the log of the probability of the draws in one given order."""
        return self.evaluation.likelihood.log()

    @property
    def perplexity(self) -> Real:
        """exp(-sequence_loglik / draws)."""
        return _per_draw(self.evaluation.likelihood, self.counts)

    @cached_property
    def responsibilities(self) -> tuple[tuple[Real, ...], ...]:
        """For each row, the chance that it came from each component."""
        if self.impossible_rows:
            raise InvalidValueError(f"{self._name(self.impossible_rows[0])} has probability 0")
        return tuple(map(self.evaluation.mixture.responsibilities, self.counts.rows))

    @cached_property
    def impossible_rows(self) -> tuple[int, ...]:
        rows = range(len(self.counts))
        return tuple(i for i in rows if not self.evaluation.value(Rounded.probability, i))

    def completion_perplexity(self, held: Any = None, *, seed: int = 0) -> Real:
        """The perplexity of each draw of held[i] under P(next is k | row i).

        Held draws do not update the model. Without `held`, a coin sends each draw of each row
        either to the part that is seen or to the part that is held.
        """
        if held is None:
            seen, held = split_draws(self.counts, seed)
            return Score(self.mixture, seen).completion_perplexity(held)
        evaluation, held = self._paired(held)
        if any(held.frequencies[i] for i in self.impossible_rows):
            return Real(float("inf"))
        rows = enumerate(zip(held.rows, held.frequencies, strict=True))
        terms = tuple(((i, k), f * n) for i, (row, f) in rows if f for k, n in row.items())
        return _per_draw(evaluation.real(Rounded.predictive, terms), held)

    def why_infinite(self, held: Any = None) -> str | None:
        """The cause of an infinite perplexity, or completion perplexity, and the remedy."""
        for i in self.impossible_rows:
            if self.counts.frequencies[i]:
                return self._cause(i, self.counts.rows[i], self.counts)
        if held is not None:
            evaluation, held = self._paired(held)
            for i, (row, frequency) in enumerate(zip(held.rows, held.frequencies, strict=True)):
                for k in row:
                    if frequency and not evaluation.value(Rounded.predictive, i, k):
                        return self._cause(i, {k: 1}, held)
        return None

    @cached_property
    def evaluation(self) -> Evaluation:
        return _widened(self.mixture, self.counts)

    def _paired(self, held: Any) -> tuple[Evaluation, Counts]:
        seen = self.counts
        held = with_categories(held, seen.frequencies, seen.categories, len(seen))
        held = held.ordered_like(seen.category_names)
        if held.categories == self.counts.categories:
            return self.evaluation, held
        return _widened(self.mixture, as_counts(self.counts, categories=held.categories)), held

    def _cause(self, i: int, row: Row, source: Counts) -> str:
        model, names = self.mixture, source.category_names
        alphas = list(compress(model.alphas, model.weights))
        for k in sorted(row, reverse=True):
            word = f"category {names[k]!r}" if names else f"category {k + 1} (counting from 1)"
            where = f"{self._name(i)} has {word}"
            if k >= model.categories:
                return f"{where}, but the model has only {model.categories:,} categories. {WIDEN}"
            if not any(alpha[k] for alpha in alphas):
                return f"{where}, whose alpha is 0 in every component. {SMOOTH}"
        return f"each component has an alpha of 0 for some category of {self._name(i)}. {SMOOTH}"

    def _name(self, i: int) -> str:
        names = self.counts.sample_names
        return f"sample {names[i]!r}" if names else f"sample {i + 1}"


def score(mixture: DirichletMixture, rows: Any, frequencies: Iterable[int] | None = None) -> Score:
    """The log-likelihood, perplexities and responsibilities of rows under a mixture.

    >>> result = score(DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]]), [[2, 0]])
    >>> result.loglik.exp(), result.responsibilities
    (Real('7/20'), ((Real('6/7'), Real('1/7')),))
    >>> f"{result.completion_perplexity([[0, 1]]):.6f}"
    '4.666667'
    """
    return Score(mixture, with_categories(rows, frequencies, checked_mixture(mixture).categories))


def with_categories(
    rows: Any, frequencies: Iterable[int] | None, categories: int, length: int | None = None
) -> Counts:
    """Counts of so many categories; or more, since a corpus may hold words that a model lacks."""
    counts = as_counts(rows)
    if length not in (None, len(counts)):
        raise InvalidValueError(f"{length:,} rows are seen, but {len(counts):,} are held")
    if counts.categories > categories and not counts.category_names:
        return as_counts(counts, frequencies)
    return as_counts(rows, frequencies, categories)


def _widened(mixture: DirichletMixture, counts: Counts) -> Evaluation:
    """A category that the model lacks has an alpha of 0."""
    if extra := [0] * (counts.categories - mixture.categories):
        mixture = DirichletMixture(mixture.weights, [[*a, *extra] for a in mixture.alphas])
    return Evaluation(mixture, counts)


def _per_draw(probability: Real, counts: Counts) -> Real:
    if not (draws := total_draws(counts)):
        raise InvalidValueError("a perplexity needs at least one draw to predict")
    return (-probability.log() / draws).exp()


def total_draws(counts: Counts) -> int:
    return sum(n * f for n, f in zip(counts.totals, counts.frequencies, strict=True))


def split_draws(counts: Counts, seed: int) -> tuple[Counts, Counts]:
    """Each row in two parts, by a fair coin for each draw."""
    stream, fair = Stream(seed, "halves"), [Fraction(1, 2)] * 2

    def heads(n: int) -> int:
        return draw_multinomial(fair, n, stream)[0] if n > MAX_COINS else stream.bits(n).bit_count()

    seen, held = [], []
    for row in counts.rows:
        parts = [(k, n, heads(n)) for k, n in sorted(row.items())]
        seen.append({k: part for k, _, part in parts if part})
        held.append({k: n - part for k, n, part in parts if part < n})
    return replace(counts, rows=tuple(seen)), replace(counts, rows=tuple(held))
