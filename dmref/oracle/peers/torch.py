"""torch.distributions.Dirichlet, on tensors of the dtype under test."""

import os
from typing import Any

import torch
from torch.distributions import Dirichlet

__version__ = torch.__version__
DTYPE = getattr(torch, os.environ.get("DMREF_DTYPE", "float64"))


def tensor(value: Any) -> Any:
    return torch.tensor(value, dtype=DTYPE)


def dirichlet_logpdf(p: Any, alpha: Any) -> Any:
    return Dirichlet(tensor(alpha)).log_prob(tensor(p))


def dirichlet_entropy(alpha: Any) -> Any:
    return Dirichlet(tensor(alpha)).entropy()


def dirichlet_sample(alpha: list[float], size: int, seed: int) -> Any:
    torch.manual_seed(seed)
    return Dirichlet(tensor(alpha)).sample((size,))


dirichlet_logpdf_batch = dirichlet_logpdf
dirichlet_entropy_batch = dirichlet_entropy
