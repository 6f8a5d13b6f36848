"""`fit_mixture`: check the options, search for the best optimum, and finish it."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from fractions import Fraction
from typing import Any

from dmref.arithmetic import Number, exact, natural
from dmref.counts import Counts, as_counts, matched_by_name
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError, TooLargeError, quote
from dmref.estimation import single
from dmref.estimation.mixture.em.arithmetic import FLOATS
from dmref.estimation.mixture.em.data import Data, distinct_rows
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import (
    MaximumLikelihood,
    checked_method,
    checked_mixture,
    default_method,
)
from dmref.estimation.mixture.em.runs import Limits, Observer, Run
from dmref.estimation.mixture.em.step import HIGHEST, LOWEST
from dmref.estimation.mixture.finish import finished
from dmref.estimation.mixture.one_component import from_single
from dmref.estimation.mixture.result import MixtureFit
from dmref.estimation.mixture.search.attempts import ONE_RUN, Effort, Search, usual_effort
from dmref.estimation.mixture.search.strength import choose_strength
from dmref.estimation.mixture.telling import float_shares
from dmref.estimation.prior import GammaPrior

DEFAULT_DIGITS, MAX_DIGITS = 10, 1_000
MAX_COMPONENTS, MAX_CELLS = 1_000, 5 * 10**7  # the cells are components times categories and rows
MAX_ATTEMPTS = 10**5

# Is told the stage, the number of steps in the current run, and roughly its log-likelihood.
Progress = Callable[[str, int, float], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a fit. `fit` is the best model so far."""

    def __init__(self, fit: MixtureFit) -> None:
        super().__init__(fit)
        self.fit = fit


def fit_mixture(
    rows: Any,
    components: int | None = None,
    method: str | None = None,
    *,
    frequencies: Iterable[int] | None = None,
    prior: GammaPrior | None = None,
    strength: Number | None = None,
    start: DirichletMixture | MixtureFit | None = None,
    seed: int = 0,
    digits: int = DEFAULT_DIGITS,
    iterations: int | None = None,
    epsilon: Number | None = None,
    starts: int | None = None,
    moves: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    prove: bool = True,
) -> MixtureFit:
    """A mixture of so many components, fitted by EM to so many digits.

    The method is "ml", "map", "loo" or "smoothed". By default it is "ml" for one component, and
    for more it is "map", or "smoothed" for rows like text. `start` resumes from a model, or from a
    fit with its method and settings. `iterations` and `epsilon` cut each run short. Starts and
    moves go to the `executor`. `prove=False` spares the proof of the parameters' digits.

    >>> result = fit_mixture([[9, 1], [8, 2], [9, 1], [1, 9], [0, 10]], 2)
    >>> result.method, result.stopped, [f"{float(w):.2f}" for w in result.mixture.weights]
    ('map', 'converged', ['0.60', '0.40'])
    """
    if isinstance(start, MixtureFit):
        method, prior, strength = _inherited(start, method, prior, strength)
        start = start.mixture
    if start is not None:
        rows = matched_by_name(rows, checked_mixture(start).category_names)
    counts = as_counts(rows, frequencies, None if start is None else start.categories)
    components, seed = _components(components, start, counts), natural(seed, "the seed")
    if method is None:
        is_plain = components == 1 and prior is None and strength is None
        method = MaximumLikelihood.name if is_plain else default_method(counts, prior, strength)
    settings = checked_method(method, prior, strength)
    digits = _within(digits, "digits", 1, MAX_DIGITS)
    limits = _limits(iterations, epsilon, digits)
    effort = checked_effort(starts, moves, ONE_RUN)
    if components == 1 and settings.finds_maximum:
        return from_single(
            single.fit(counts, prior=settings.prior, progress=progress), counts, digits
        )
    data = distinct_rows(counts)
    if iterations is None and epsilon is None and start is None:
        effort = checked_effort(starts, moves, usual_effort(data, components))
    monitor, given = _Monitor(data, progress), _in_floats(start, data) if start else None
    try:
        if settings.setting == "strength" and strength is None:
            monitor.observer("choosing the strength")
            settings = choose_strength(data, components)
        search = Search(data, settings, components, seed, limits)
        run = search.best(effort, monitor.observer, executor, given)
        observer = monitor.observer("converging")
        return finished(counts, data, run, digits, limits, observer, monitor.offset, prove)
    except KeyboardInterrupt:
        if monitor.best is None:
            raise
        run = monitor.best._replace(stopped="interrupted")
        kept = finished(counts, data, run, digits, limits, lambda _: None, monitor.offset)
        raise Interrupted(kept) from None


def _inherited(
    start: MixtureFit, method: str | None, prior: GammaPrior | None, strength: Number | None
) -> tuple[str | None, GammaPrior | None, Number | None]:
    """The start's method and settings, unless the caller asks for others."""
    if prior is None and strength is None and method in (None, start.method):
        return start.method, start.prior, start.strength
    return method, prior, strength


def checked_effort(starts: int | None, moves: int | None, usual: Effort) -> Effort:
    return Effort(
        usual.starts if starts is None else _within(starts, "starts", 1, MAX_ATTEMPTS),
        usual.moves if moves is None else _within(moves, "moves", 0, MAX_ATTEMPTS),
    )


class _Monitor:
    """Passes progress on, and keeps the best run so far in case of an interruption."""

    def __init__(self, data: Data, progress: Progress | None) -> None:
        self.progress: Progress = progress or (lambda *_: None)
        self.best: Run | None = None
        # The log of the multinomial coefficients, which the search leaves out.
        self.offset = math.fsum(
            f * (math.lgamma(total + 1) - sum([math.lgamma(n + 1) for n in row.values() if n > 1]))
            for row, total, f in zip(data.rows, data.totals, data.frequencies, strict=True)
        )

    def observer(self, stage: str) -> Observer:
        """Report that a stage begins, and return the observer of its steps."""
        self.progress(stage, 0, math.nan)

        def see(run: Run) -> None:
            if not self.best or run.objective >= self.best.objective or stage == "converging":
                self.best = run
            self.progress(stage, len(run.trace), run.trace[-1] + self.offset)

        return see


def _in_floats(start: DirichletMixture, data: Data) -> Model:
    """The start in floats, with each A in the search's range and no alpha at 0."""
    totals = [
        float(min(max(a.total, LOWEST), Fraction(HIGHEST * data.longest))) for a in start.alphas
    ]
    alphas = [
        [max(total * share, FLOATS.tiny) for share in float_shares(alpha)]
        for alpha, total in zip(start.alphas, totals, strict=True)
    ]
    return Model(list(map(float, start.weights)), alphas)


def _components(components: int | None, start: DirichletMixture | None, counts: Counts) -> int:
    if start is not None and components is None:
        components = len(start.weights)
    components = _within(components, "the number of components", 1, MAX_COMPONENTS)
    if start is not None and components != len(start.weights):
        raise InvalidValueError(f"the start has {len(start.weights)} components, not {components}")
    if components * (counts.categories + len(counts)) > MAX_CELLS:
        raise TooLargeError(
            f"components times (categories + rows) is past the limit of {MAX_CELLS:,}; "
            "use fewer components, or merge rare categories"
        )
    return components


def _limits(iterations: int | None, epsilon: Number | None, digits: int) -> Limits:
    most = 2_000 + 20 * digits if iterations is None else iterations
    if epsilon is not None and not 0 <= exact(epsilon, "epsilon") <= 1:
        raise InvalidValueError(f"epsilon must be from 0 to 1, not {quote(epsilon)}")
    least = None if epsilon is None else float(exact(epsilon))
    return Limits(_within(most, "iterations", 1, 10**9), least)


def _within(value: object, name: str, low: int, high: int) -> int:
    if not low <= (number := natural(value, name)) <= high:
        raise InvalidValueError(f"{name} must be from {low} to {high:,}, not {quote(value)}")
    return number
