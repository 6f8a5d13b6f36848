"""PyMC's DirichletMultinomial, BetaBinomial and Dirichlet, compiled with every input symbolic."""

from collections.abc import Callable
from typing import Any

import pymc
import pytensor
from pymc.pytensorf import find_rng_nodes, reseed_rngs
from pytensor import tensor

__version__ = f"{pymc.__version__} on pytensor {pytensor.__version__}"

# Symbols of full width: PyTensor would store a constant in the narrowest type that holds it.
_x, _alpha, _p = tensor.lvector(), tensor.dvector(), tensor.dvector()
_rows, _alphas = tensor.lmatrix(), tensor.dmatrix()
_k, _n, _size = tensor.lscalars(3)
_a, _b = tensor.dscalars(2)


def _log_prob(x: Any, alpha: Any) -> Any:
    return pymc.logp(pymc.DirichletMultinomial.dist(n=x.sum(-1), a=alpha), x)


def _sampler(inputs: list[Any], draws: Any) -> Callable[..., Any]:
    """What `pymc.draw` does, without compiling again for each call."""
    function, generators = pymc.compile(inputs, draws), find_rng_nodes([draws])

    def sample(*arguments: Any) -> Any:
        *parameters, seed = arguments
        reseed_rngs(generators, seed)
        return function(*parameters)

    return sample


_successes = pymc.BetaBinomial.dist(n=_n, alpha=_a, beta=_b)

logpmf = pymc.compile([_x, _alpha], _log_prob(_x, _alpha))
logpmf_batch = pymc.compile([_rows, _alphas], _log_prob(_rows, _alphas))
score = pymc.compile([_x, _alpha], pytensor.grad(_log_prob(_x, _alpha), _alpha))
betabinom_logpmf = pymc.compile([_k, _n, _a, _b], pymc.logp(_successes, _k))
betabinom_logcdf = pymc.compile([_k, _n, _a, _b], pymc.logcdf(_successes, _k))
betabinom_cdf = pymc.compile([_k, _n, _a, _b], tensor.exp(pymc.logcdf(_successes, _k)))
dirichlet_logpdf = pymc.compile([_p, _alpha], pymc.logp(pymc.Dirichlet.dist(_alpha), _p))
sample = _sampler([_alpha, _n, _size], pymc.DirichletMultinomial.dist(_n, _alpha, size=(_size,)))
dirichlet_sample = _sampler([_alpha, _size], pymc.Dirichlet.dist(_alpha, size=(_size,)))
