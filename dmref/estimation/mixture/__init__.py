"""Mixtures of Dirichlet-multinomials, fitted by EM.

Read `textbook` first. `factors`, `numbers`, `kernel` and `em` are the same step made fast;
`climbing`, `search` and `finish` repeat it; `evaluation` proves the digits of what is reported.
"""

from dmref.estimation.mixture.em.methods import METHODS
from dmref.estimation.mixture.exact_step import em_step
from dmref.estimation.mixture.fitting import Interrupted, fit_mixture
from dmref.estimation.mixture.result import MixtureFit
from dmref.estimation.mixture.scoring import Score, score
from dmref.estimation.mixture.selection import Candidate, select

__all__ = [
    "METHODS",
    "Candidate",
    "Interrupted",
    "MixtureFit",
    "Score",
    "em_step",
    "fit_mixture",
    "score",
    "select",
]
