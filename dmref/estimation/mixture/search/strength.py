"""Choosing the strength of `smoothed` by cross-validation on the training rows.

The marginal likelihood of the fitted rows would choose too little smoothing, since those rows
have sorted themselves into the components that suit them.
"""

from fractions import Fraction
from functools import cache

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.data import FOLDS, Data
from dmref.estimation.mixture.em.kernel import likeliest
from dmref.estimation.mixture.em.methods import Smoothed, is_like_text
from dmref.estimation.mixture.em.runs import Limits
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.search.attempts import Effort, Search
from dmref.estimation.mixture.search.starts import from_labels

MANTISSAS = (10, 15, 22, 33, 47, 68)  # six strengths in each decade
GRID = [Fraction(m, 100) * 10**power for power in range(10) for m in MANTISSAS]
PILOT_EFFORT = Effort(starts=2, moves=1)
ENOUGH_CELLS = 10_000  # folds are held out until they have so many counts that are not 0
LEAST_GAIN = 0.01  # a smaller gain in the held-out log-likelihood is no reason to go on


class _Fold:
    """A pilot fit to the kept rows, which can be redone at another strength."""

    def __init__(self, kept: Data, held: Data, components: int, method: Smoothed) -> None:
        self.kept, self.judge = kept, EM(held, method)
        search = Search(kept, method, components, 0, Limits())
        if is_like_text(kept):  # clusters alone sort text well, and EM on it is slow
            self.pilot, self.labels = search.clustered(0, Stream(0, "pilot"))
        else:
            self.pilot = search.best(PILOT_EFFORT, lambda _: lambda _: None).model
            self.labels = likeliest(kept, self.pilot)

    def held_out_loglik(self, method: Smoothed) -> float:
        em, model = EM(self.kept, method), self.pilot
        for _ in range(2):
            model = from_labels(em, model.alphas, self.labels)
        return self.judge.e_step(model)[0]


def choose_strength(data: Data, components: int) -> Smoothed:
    """`smoothed`, at the strength with the best held-out likelihood. No seed plays a part.

    The pseudo-counts stand for the corpus, so they may not outnumber its counts that are not 0.
    Without that limit, components that are much alike would be smoothed until they are the same.
    """
    methods = [Smoothed(strength=b) for b in GRID if b <= data.size * data.cells / len(data.rows)]
    # The pilot has a pseudo-count for each category, unless that would swamp a component's own.
    guess = min(data.categories, Fraction(data.cells, components))
    place = min(range(len(methods)), key=lambda n: abs(GRID[n] - guess))
    folds: list[_Fold] = []
    for number in range(FOLDS):
        if sum(fold.judge.data.cells for fold in folds) < ENOUGH_CELLS:
            kept, held = data.split(Stream(0, "strength"), number)
            if kept.rows and held.rows:
                folds.append(_Fold(kept, held, components, methods[place]))

    @cache
    def loglik(n: int) -> float:
        return sum(fold.held_out_loglik(methods[n]) for fold in folds)

    for step in 2, -2, 1, -1:
        while (
            0 <= place + step < len(methods) and loglik(place + step) > loglik(place) + LEAST_GAIN
        ):
            place += step
    return methods[place]
