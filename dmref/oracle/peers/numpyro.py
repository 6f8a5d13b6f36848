"""DirichletMultinomial, BetaBinomial and Dirichlet, from numpyro.distributions."""

from typing import Any

import jax
import numpyro
from numpyro.distributions import BetaBinomial, Dirichlet, DirichletMultinomial

from dmref.oracle.peers.jax import BLOCK, array, compiled, in_blocks

__version__ = f"{numpyro.__version__} on jax {jax.__version__}"


def _log_prob(x: Any, alpha: Any) -> Any:
    return DirichletMultinomial(alpha, x.sum(-1)).log_prob(x)


logpmf = logpmf_batch = compiled(_log_prob)
score = compiled(jax.grad(_log_prob, argnums=1))
mean = mean_batch = compiled(lambda alpha, n: DirichletMultinomial(alpha, n).mean)
var = var_batch = compiled(lambda alpha, n: DirichletMultinomial(alpha, n).variance)
betabinom_logpmf = compiled(lambda k, n, a, b: BetaBinomial(a, b, n).log_prob(k))
betabinom_logpmf_batch = betabinom_logpmf
dirichlet_logpdf = compiled(lambda p, alpha: Dirichlet(alpha).log_prob(p))
dirichlet_entropy = compiled(lambda alpha: Dirichlet(alpha).entropy())


def sample(alpha: list[float], n: int, size: int, seed: int) -> Any:
    distribution = DirichletMultinomial(array(alpha), n)
    return in_blocks(lambda key: distribution.sample(key, (BLOCK,)), size, seed)


def dirichlet_sample(alpha: list[float], size: int, seed: int) -> Any:
    distribution = Dirichlet(array(alpha))
    return in_blocks(lambda key: distribution.sample(key, (BLOCK,)), size, seed)
