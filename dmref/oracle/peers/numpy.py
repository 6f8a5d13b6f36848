"""NumPy's Generator: shares from `dirichlet`, then counts from `multinomial`."""

from typing import Any

import numpy

__version__ = numpy.__version__


def sample(alpha: list[float], n: int, size: int, seed: int) -> Any:
    generator = numpy.random.default_rng(seed)
    return generator.multinomial(n, generator.dirichlet(alpha, size))


def dirichlet_sample(alpha: list[float], size: int, seed: int) -> Any:
    return numpy.random.default_rng(seed).dirichlet(alpha, size)
