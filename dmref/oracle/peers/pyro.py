"""pyro.distributions.DirichletMultinomial and BetaBinomial, on tensors of the dtype under test."""

import os
from typing import Any

import pyro
import torch
from pyro.distributions import BetaBinomial, DirichletMultinomial

from dmref.oracle.targets.protocol import DTYPE_VARIABLE

__version__ = f"{pyro.__version__} on torch {torch.__version__}"
DTYPE = getattr(torch, os.environ.get(DTYPE_VARIABLE, "float64"))


def _tensor(value: Any) -> Any:
    return torch.tensor(value, dtype=DTYPE)


def logpmf(x: list[int], alpha: list[float]) -> Any:
    return DirichletMultinomial(_tensor(alpha), sum(x)).log_prob(_tensor(x))


def mean(alpha: list[float], n: int) -> Any:
    return DirichletMultinomial(_tensor(alpha), n).mean


def var(alpha: list[float], n: int) -> Any:
    return DirichletMultinomial(_tensor(alpha), n).variance


def sample(alpha: list[float], n: int, size: int, seed: int) -> Any:
    pyro.set_rng_seed(seed)
    return DirichletMultinomial(_tensor(alpha), n).sample((size,))


def betabinom_logpmf(k: int, n: int, a: float, b: float) -> Any:
    return BetaBinomial(_tensor(a), _tensor(b), _tensor(n)).log_prob(_tensor(k))
