"""dirichlet_multinomial, betabinom and dirichlet, from scipy.stats."""

from typing import Any

import numpy
import scipy
from scipy.stats import betabinom, dirichlet, dirichlet_multinomial

__version__ = scipy.__version__
ARRAYS = "numpy"


def logpmf(x: Any, alpha: Any) -> Any:
    return dirichlet_multinomial.logpmf(x, alpha, numpy.sum(x, axis=-1))


def pmf(x: Any, alpha: Any) -> Any:
    return dirichlet_multinomial.pmf(x, alpha, numpy.sum(x, axis=-1))


def dirichlet_sample(alpha: Any, size: int, seed: int) -> Any:
    return dirichlet.rvs(alpha, size, numpy.random.default_rng(seed))


logpmf_batch = logpmf
mean = mean_batch = dirichlet_multinomial.mean
var = var_batch = dirichlet_multinomial.var
cov = dirichlet_multinomial.cov
betabinom_logpmf = betabinom_logpmf_batch = betabinom.logpmf
betabinom_pmf = betabinom.pmf
betabinom_cdf = betabinom.cdf
betabinom_sf = betabinom.sf
betabinom_logcdf = betabinom.logcdf
betabinom_logsf = betabinom.logsf
betabinom_ppf = betabinom.ppf
dirichlet_logpdf = dirichlet.logpdf
dirichlet_entropy = dirichlet.entropy
