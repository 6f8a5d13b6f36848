"""DirichletMultinomial, BetaBinomial and Dirichlet, from TensorFlow Probability on JAX."""

from functools import partial
from typing import Any

import jax
import tensorflow_probability
from tensorflow_probability.substrates.jax.distributions import (
    BetaBinomial,
    Dirichlet,
    DirichletMultinomial,
)

from dmref.oracle.peers.jax import BLOCK, array, compiled, in_blocks

__version__ = f"{tensorflow_probability.__version__} on jax {jax.__version__}"


def _log_prob(x: Any, alpha: Any) -> Any:
    return DirichletMultinomial(x.sum(-1), alpha).log_prob(x)


logpmf = logpmf_batch = compiled(_log_prob)
score = compiled(jax.grad(_log_prob, argnums=1))
mean = mean_batch = compiled(lambda alpha, n: DirichletMultinomial(n, alpha).mean())
var = var_batch = compiled(lambda alpha, n: DirichletMultinomial(n, alpha).variance())
cov = compiled(lambda alpha, n: DirichletMultinomial(n, alpha).covariance())
betabinom_logpmf = compiled(lambda k, n, a, b: BetaBinomial(n, a, b).log_prob(k))
betabinom_logpmf_batch = betabinom_logpmf
dirichlet_logpdf = compiled(lambda p, alpha: Dirichlet(alpha).log_prob(p))
dirichlet_entropy = compiled(lambda alpha: Dirichlet(alpha).entropy())

_counts = jax.jit(lambda alpha, n, key: DirichletMultinomial(n, alpha).sample(BLOCK, seed=key))
_shares = jax.jit(lambda alpha, key: Dirichlet(alpha).sample(BLOCK, seed=key))


def sample(alpha: list[float], n: int, size: int, seed: int) -> Any:
    return in_blocks(partial(_counts, array(alpha), array(n)), size, seed)


def dirichlet_sample(alpha: list[float], size: int, seed: int) -> Any:
    return in_blocks(partial(_shares, array(alpha)), size, seed)
