"""Choosing the strength of `smoothed` from the training rows alone, by holding a fifth of them out.

The marginal likelihood of the fitted rows would choose too little smoothing, since those rows
have sorted themselves into the components that suit them.
"""

from fractions import Fraction
from functools import cache

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.methods import Method, Smoothed
from dmref.estimation.mixture.em.runs import Limits, Observer
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.search.attempts import Search

MANTISSAS = (10, 15, 22, 33, 47, 68)  # six strengths to a factor of ten
GRID = [Fraction(m, 100) * 10**power for power in range(10) for m in MANTISSAS]
WORTHWHILE = 0.01  # a smaller gain in the held-out log-likelihood is no reason to go on


def choose_strength(
    data: Data, components: int, seed: int, limits: Limits, observer: Observer
) -> Method:
    """`smoothed`, at the strength that predicts the held-out rows best.

    One pilot fit sorts the other rows into components. Each strength then costs two M-steps.
    """
    # The pilot has a pseudo-count for each category, unless that would swamp a component's own.
    guess = min(data.categories, Fraction(data.cells, components))
    place = min(range(len(GRID)), key=lambda n: abs(GRID[n] - guess))
    kept, held = data.split(Stream(seed, "strength"))
    if not held.rows:
        return _smoothed(place)
    em, judge = EM(kept, _smoothed(place)), EM(held, _smoothed(place))
    pilot = Search(em, components, seed, limits).attempt(0, None, observer).model
    masses = em.e_step(pilot)[1]

    @cache
    def loglik(n: int) -> float:
        trial = EM(kept, _smoothed(n))
        return judge.e_step(trial.m_step(trial.m_step(pilot, masses), masses))[0]

    for stride in 2, -2, 1, -1:
        while (
            0 <= place + stride < len(GRID) and loglik(place + stride) > loglik(place) + WORTHWHILE
        ):
            place += stride
    return _smoothed(place)


def _smoothed(place: int) -> Method:
    return Smoothed(strength=GRID[place])
