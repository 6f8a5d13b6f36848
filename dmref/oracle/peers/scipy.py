"""dirichlet_multinomial, betabinom and dirichlet, from scipy.stats.

Its Dirichlet sampler is NumPy's, which is a target of its own.
"""

from typing import Any

import numpy
import scipy
from scipy.stats import betabinom, dirichlet, dirichlet_multinomial

__version__ = scipy.__version__
ARRAYS = "numpy"


def logpmf(x: Any, alpha: Any) -> Any:
    return dirichlet_multinomial.logpmf(x, alpha, numpy.sum(x))


def pmf(x: Any, alpha: Any) -> Any:
    return dirichlet_multinomial.pmf(x, alpha, numpy.sum(x))


mean = dirichlet_multinomial.mean
var = dirichlet_multinomial.var
cov = dirichlet_multinomial.cov
betabinom_logpmf = betabinom.logpmf
betabinom_pmf = betabinom.pmf
betabinom_cdf = betabinom.cdf
betabinom_sf = betabinom.sf
betabinom_logcdf = betabinom.logcdf
betabinom_logsf = betabinom.logsf
betabinom_ppf = betabinom.ppf
dirichlet_logpdf = dirichlet.logpdf
dirichlet_entropy = dirichlet.entropy
