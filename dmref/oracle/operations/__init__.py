"""Every operation that the oracle can check, each in one record."""

from dmref.oracle.cases.case import BATCH
from dmref.oracle.grading.batches import Batch
from dmref.oracle.grading.fitters import Fitter, MixtureFitter
from dmref.oracle.grading.operation import Operation
from dmref.oracle.grading.samplers import Sampler
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.operations import em_step, values

_VALUES = [*values.RECORDS, em_step.RECORD]
_RECORDS = [
    *_VALUES,
    *map(Batch.of, _VALUES),
    Sampler("sample", ("alpha", "n", "size", "seed"), cost=20, time_factor=6),
    Sampler("dirichlet_sample", ("alpha", "size", "seed"), cost=20, time_factor=6),
    Fitter("fit", ("rows",), cost=20, time_factor=6),
    MixtureFitter("fit_mixture", ("rows", "components", "seed"), cost=1_000, time_factor=6),
]

OPERATIONS: dict[str, Operation] = {record.name: record for record in _RECORDS}
VALUE_OPERATIONS = {r.name: r for r in _RECORDS if isinstance(r, ValueOperation)}
TIME_FACTORS = {record.name: record.time_factor for record in _RECORDS}


def value_record(name: str) -> ValueOperation:
    """The record of a value operation, from its own name or that of its batch."""
    return VALUE_OPERATIONS[name.removesuffix(BATCH)]
