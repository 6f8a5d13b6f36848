"""`score`: how well a mixture predicts data that it was not fitted to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any

from dmref.arithmetic import Real, natural
from dmref.counts import Counts, as_counts, matched_by_name
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError
from dmref.estimation.mixture import by_row
from dmref.estimation.mixture.completion import Completion
from dmref.estimation.mixture.em.data import Row
from dmref.estimation.mixture.em.methods import checked_mixture
from dmref.estimation.mixture.evaluation import Evaluation, RowProgress

SMOOTHING_ADVICE = "Fit with the method smoothed or map, which leave no alpha at 0"
VOCABULARY_ADVICE = "Fit with a vocabulary that has it, or take such categories out of the data"


class NothingToPredict(InvalidValueError):
    """A perplexity of no draws."""


@dataclass(frozen=True, repr=False)
class Score:
    """A mixture on some rows. Each `Real` is exact for the mixture's parameters as they stand."""

    mixture: DirichletMixture
    counts: Counts
    progress: RowProgress | None = field(default=None, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        names = self.mixture.category_names or self.counts.category_names
        object.__setattr__(self, "mixture", self.mixture.named(names))

    def __repr__(self) -> str:
        return f"<Score: loglik={self.loglik:.10g}>"

    @property
    def loglik(self) -> Real:
        """The log-likelihood, with the multinomial coefficients."""
        return self.evaluation.loglik

    @property
    def sequence_loglik(self) -> Real:
        """The log-likelihood of the draws in one given order, so without those coefficients."""
        return self.evaluation.likelihood.log()

    @property
    def perplexity(self) -> Real:
        """exp(-sequence_loglik / draws)."""
        return _per_draw(self.evaluation.likelihood, total_draws(self.counts))

    @cached_property
    def responsibilities(self) -> Sequence[tuple[Real, ...]]:
        """For each row, the chance that it came from each component."""
        if self.impossible_rows:
            raise InvalidValueError(f"{self._name(self.impossible_rows[0])} has probability 0")
        return by_row.Responsibilities(self.evaluation.mixture, self.counts.rows)

    @cached_property
    def assignments(self) -> tuple[int | None, ...]:
        """Each row's likeliest component: the first of a tie, and None for an impossible row."""
        if len(self.mixture.weights) == 1 and not self.impossible_rows:
            return (0,) * len(self.counts)
        return tuple(by_row.assignments(self.evaluation))

    def posterior_shares(self, i: int) -> tuple[Real, ...]:
        """The shares of row i, shrunk towards those of its components: P(next is k | row i)."""
        return self.evaluation.mixture.predictive(self.counts.rows[i])

    def rounded_responsibilities(self, digits: int) -> Iterator[list[str] | None]:
        """Each row's responsibilities, quickly, as correctly rounded text; None if impossible."""
        return by_row.responsibility_texts(self.evaluation, digits)

    def rounded_posterior_shares(self, digits: int) -> Iterator[list[str] | None]:
        """The same for `posterior_shares`."""
        return by_row.share_texts(self.evaluation, digits)

    @cached_property
    def impossible_rows(self) -> tuple[int, ...]:
        zeros = list(compress(_zeros(self.evaluation.mixture), self.mixture.weights))
        if not all(zeros):  # a component with no alpha of 0 can draw any row
            return ()
        rows = enumerate(self.counts.rows)
        return tuple(i for i, row in rows if not any(own.isdisjoint(row) for own in zeros))

    def completion_perplexity(self, held: Any = None, *, seed: int = 0) -> Real:
        """The perplexity of each draw of held[i] under P(next is k | row i).

        Held draws do not update the model. Without `held`, a coin sends each draw of each row
        either to the part that is seen or to the part that is held.
        """
        evaluation, held = (self.evaluation, None) if held is None else self._paired(held)
        completion = Completion(evaluation, held, natural(seed, "the seed"))
        return _per_draw(completion.real(), completion.draws)

    def why_infinite(self, held: Any = None) -> str | None:
        """The cause of an infinite perplexity, or completion perplexity, and the remedy."""
        for i in self.impossible_rows:
            if self.counts.frequencies[i]:
                return self._cause(i, self.counts.rows[i], self.counts)
        if held is None:
            return None
        evaluation, held = self._paired(held)
        zeros = _zeros(evaluation.mixture)
        for i, joint in compress(enumerate(self.evaluation.joint()), held.frequencies):
            if lacking := set(held.rows[i]).intersection(*compress(zeros, joint)):
                return self._cause(i, {min(lacking): 1}, held)
        return None

    @cached_property
    def evaluation(self) -> Evaluation:
        return self._evaluation(self.counts)

    def _evaluation(self, counts: Counts) -> Evaluation:
        """The mixture on these counts, with an alpha of 0 for each category that it lacks."""
        mixture = self.mixture
        if counts.categories > mixture.categories:
            extra = [0] * (counts.categories - mixture.categories)
            mixture = DirichletMixture(mixture.weights, [[*a, *extra] for a in mixture.alphas])
        return Evaluation(mixture, counts, self.progress)

    def _paired(self, held: Any) -> tuple[Evaluation, Counts]:
        seen = self.counts
        held = matched_by_name(held, self.mixture.category_names)
        held = with_categories(held, seen.frequencies, seen.categories, len(seen))
        if held.categories == seen.categories:
            return self.evaluation, held
        return self._evaluation(as_counts(seen, categories=held.categories)), held

    def _cause(self, i: int, row: Row, source: Counts) -> str:
        model, names = self.mixture, source.category_names
        alphas = list(compress(model.alphas, model.weights))
        for k in sorted(row, reverse=True):
            word = f"category {names[k]!r}" if names else f"category {k + 1} (counting from 1)"
            where = f"{self._name(i)} has {word}"
            if k >= model.categories:
                size = f"{model.categories:,} categories"
                return f"{where}, but the model has only {size}. {VOCABULARY_ADVICE}"
            if not any(alpha[k] for alpha in alphas):
                return f"{where}, whose alpha is 0 in every component. {SMOOTHING_ADVICE}"
        cause = f"each component has an alpha of 0 for some category of {self._name(i)}"
        return f"{cause}. {SMOOTHING_ADVICE}"

    def _name(self, i: int) -> str:
        names = self.counts.sample_names
        return f"sample {names[i]!r}" if names else f"sample {i + 1}"


def score(
    mixture: DirichletMixture,
    rows: Any,
    frequencies: Iterable[int] | None = None,
    *,
    drop_new_categories: bool = False,
    progress: RowProgress | None = None,
) -> Score:
    """The log-likelihood, perplexities and responsibilities of rows under a mixture.

    Each is computed when it is first asked for, with calls of progress(stage, rows done, rows).
    Categories match by name where both sides have names.

    >>> result = score(DirichletMixture([0.5, 0.5], [[3, 1], [1, 3]]), [[2, 0]])
    >>> result.loglik.exp(), result.responsibilities
    (Real('7/20'), ((Real('6/7'), Real('1/7')),))
    >>> f"{result.completion_perplexity([[0, 1]]):.6f}"
    '4.666667'
    """
    rows = matched_by_name(rows, checked_mixture(mixture).category_names, drop_new_categories)
    counts = with_categories(rows, frequencies, mixture.categories)
    return Score(mixture, counts, progress=progress)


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


def _zeros(mixture: DirichletMixture) -> list[set[int]]:
    """The categories that each component cannot draw."""
    return [{k for k in range(len(alpha)) if not alpha.ratio(k)[0]} for alpha in mixture.alphas]


def _per_draw(probability: Real, draws: int) -> Real:
    if not draws:
        raise NothingToPredict("a perplexity needs at least one draw to predict")
    return (-probability.log() / draws).exp()


def total_draws(counts: Counts) -> int:
    return sum(n * f for n, f in zip(counts.totals, counts.frequencies, strict=True))
