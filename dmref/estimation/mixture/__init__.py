"""Mixtures of Dirichlet-multinomials, fitted by EM.

Read `dmref.textbook` first. `em` is the same step made fast, `search` looks for the best optimum in
floats, and `optimum` proves its digits. `scoring` judges a mixture on any rows.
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
