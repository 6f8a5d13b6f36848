"""pymc.DirichletMultinomial and pymc.BetaBinomial, compiled once with every input symbolic."""

from typing import Any

import pymc
import pytensor
from pytensor import tensor

__version__ = f"{pymc.__version__} on pytensor {pytensor.__version__}"

# Symbols of full width: PyTensor would store a constant in the narrowest type that holds it.
_x, _alpha = tensor.lvector(), tensor.dvector()
_k, _n, _a, _b = tensor.lscalar(), tensor.lscalar(), tensor.dscalar(), tensor.dscalar()
_vectors = pymc.DirichletMultinomial.dist(n=_n, a=_alpha)
_successes = pymc.BetaBinomial.dist(n=_n, alpha=_a, beta=_b)

_logpmf = pytensor.function([_x, _alpha, _n], pymc.logp(_vectors, _x))
betabinom_logpmf = pytensor.function([_k, _n, _a, _b], pymc.logp(_successes, _k))
betabinom_cdf = pytensor.function([_k, _n, _a, _b], tensor.exp(pymc.logcdf(_successes, _k)))


def logpmf(x: list[int], alpha: list[float]) -> Any:
    return _logpmf(x, alpha, sum(x))


def sample(alpha: list[float], n: int, size: int, seed: int) -> Any:
    weights = tensor.constant(alpha, dtype="float64")
    draws = pymc.DirichletMultinomial.dist(
        n=tensor.constant(n, dtype="int64"), a=weights, size=size
    )
    return pymc.draw(draws, random_seed=seed)
