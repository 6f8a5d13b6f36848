"""numpyro.distributions.DirichletMultinomial and BetaBinomial, in the dtype under test."""

import os
from typing import Any

import jax
import numpyro
from numpyro.distributions import BetaBinomial, DirichletMultinomial

from dmref.oracle.targets.protocol import DTYPE_VARIABLE

__version__ = f"{numpyro.__version__} on jax {jax.__version__}"
DTYPE = os.environ.get(DTYPE_VARIABLE, "float64")
numpyro.enable_x64(DTYPE == "float64")  # without this, JAX quietly works in float32


def _array(value: Any) -> Any:
    return jax.numpy.asarray(value, dtype=DTYPE)


def logpmf(x: list[int], alpha: list[float]) -> Any:
    return DirichletMultinomial(_array(alpha), sum(x)).log_prob(jax.numpy.asarray(x))


def mean(alpha: list[float], n: int) -> Any:
    return DirichletMultinomial(_array(alpha), n).mean


def var(alpha: list[float], n: int) -> Any:
    return DirichletMultinomial(_array(alpha), n).variance


def sample(alpha: list[float], n: int, size: int, seed: int) -> Any:
    return DirichletMultinomial(_array(alpha), n).sample(jax.random.key(seed), (size,))


def betabinom_logpmf(k: int, n: int, a: float, b: float) -> Any:
    return BetaBinomial(_array(a), _array(b), n).log_prob(k)
