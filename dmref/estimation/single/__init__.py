"""Estimation for one Dirichlet-multinomial distribution."""

from dmref.estimation.single.fitting import fit
from dmref.estimation.single.mcmc.posterior import Posterior, sample_posterior
from dmref.estimation.single.moments import MomentFit, fit_moments
from dmref.estimation.single.result import Fit

__all__ = ["Fit", "MomentFit", "Posterior", "fit", "fit_moments", "sample_posterior"]
