"""The faults, by family. Importing this package registers them all."""

from tests.oracle.faults.planted import (  # noqa: F401
    batches,
    betabinom,
    derivatives,
    dirichlet,
    fitters,
    logpmf_parameters,
    logpmf_series,
    logpmf_sizes,
    logpmf_state,
    mixtures,
    moments,
    samplers,
)
