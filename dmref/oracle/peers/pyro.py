"""pyro.distributions.DirichletMultinomial and BetaBinomial. Pyro's Dirichlet is PyTorch's."""

from typing import Any

import pyro
import torch
from pyro.distributions import BetaBinomial, DirichletMultinomial

from dmref.oracle.peers.torch import tensor

__version__ = f"{pyro.__version__} on torch {torch.__version__}"


def _log_prob(x: Any, alpha: Any) -> Any:
    return DirichletMultinomial(alpha, x.sum(-1)).log_prob(x)


def logpmf(x: Any, alpha: Any) -> Any:
    return _log_prob(tensor(x), tensor(alpha))


def score(x: list[int], alpha: list[float]) -> Any:
    variable = tensor(alpha).requires_grad_()
    return torch.autograd.grad(_log_prob(tensor(x), variable), variable)


def mean(alpha: Any, n: Any) -> Any:
    return DirichletMultinomial(tensor(alpha), tensor(n)).mean


def var(alpha: Any, n: Any) -> Any:
    return DirichletMultinomial(tensor(alpha), tensor(n)).variance


def sample(alpha: list[float], n: int, size: int, seed: int) -> Any:
    pyro.set_rng_seed(seed)
    return DirichletMultinomial(tensor(alpha), n).sample((size,))


def betabinom_logpmf(k: Any, n: Any, a: Any, b: Any) -> Any:
    return BetaBinomial(tensor(a), tensor(b), tensor(n)).log_prob(tensor(k))


logpmf_batch, mean_batch, var_batch = logpmf, mean, var
betabinom_logpmf_batch = betabinom_logpmf
