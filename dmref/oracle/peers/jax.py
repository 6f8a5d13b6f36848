"""What the adapters on JAX share: arrays of the dtype under test, and compiling."""

import os
from collections.abc import Callable
from typing import Any

import jax
import numpy

BLOCK = 128  # draws
DTYPE = os.environ.get("DMREF_DTYPE", "float64")
jax.config.update("jax_enable_x64", DTYPE == "float64")  # or JAX quietly works in float32


def array(value: Any) -> Any:
    return numpy.asarray(value, jax.numpy.dtype(DTYPE))


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Under `jax.jit`, as models run. Counts become floats too, which hold them exactly."""
    fast = jax.jit(function)
    return lambda *arguments: fast(*map(array, arguments))


def in_blocks(draw_block: Callable[[Any], Any], size: int, seed: int) -> Any:
    """`draw_block` takes a key. Blocks of one size spare the seconds that each new shape costs."""
    key = jax.random.key(seed)
    blocks = [draw_block(jax.random.fold_in(key, start)) for start in range(0, size + 1, BLOCK)]
    return numpy.concatenate(blocks)[:size]
