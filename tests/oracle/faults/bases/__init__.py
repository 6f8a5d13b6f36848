"""Accurate implementations, in which the faults are planted."""

from tests.oracle.faults.bases import fitters, samplers, values


def base(operation):
    """The accurate implementation of an operation, by its name in the oracle."""
    if operation.endswith("_batch"):
        return values.batched(base(operation.removesuffix("_batch")))
    if operation.endswith("sample"):
        return getattr(samplers, operation)
    return getattr(fitters if operation.startswith("fit") else values, operation)
