"""Cases from the rows of the user's count data, under the distribution that is fitted to it."""

import math
from collections.abc import Iterable, Iterator

from dmref.counts import Counts
from dmref.distributions.sampling.stream import Stream
from dmref.estimation.single import fit
from dmref.oracle.cases.arguments import flattened
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.parameters import rewritten
from dmref.oracle.cases.points.effort import Draft
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.batches import Batch, by_shape
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.operations import OPERATIONS

REGIME = "data"
# In the place of a concentration whose best value is infinite, 0, or not determined.
CONCENTRATIONS = {"multinomial": 1e4, "vertices": 1e-2, "unidentified": 1.0}
# Of a larger table, evenly spaced rows are asked about, with so many numbers in all.
MOST_ARGUMENTS, MOST_RESULTS = 2_000_000, 100_000
BATCH_SIZE = 64


def data_cases(counts: Counts, operations: Iterable[str], settings: Settings) -> list[Case]:
    """For those of the operations that have one true answer. Unused categories are left out."""
    result = fit(counts)
    concentration = CONCENTRATIONS.get(result.boundary or "") or float(result.concentration)
    used = sorted({k for row in counts.rows for k in row})
    shares = [float(result.shares[k]) for k in used]
    alpha = [concentration * share for share in shares]
    places = {k: place for place, k in enumerate(used)}
    rows = [{places[k]: count for k, count in row.items()} for row in counts.rows]
    cases: list[Case] = []
    for name in operations:
        record = OPERATIONS[name]
        if isinstance(record, ValueOperation):
            cases += _cases(record, rows, alpha, settings)
        elif isinstance(record, Batch):
            for group in by_shape(_cases(record.single, rows, alpha, settings)):
                chunks = (group[i : i + BATCH_SIZE] for i in range(0, len(group), BATCH_SIZE))
                cases += (record.stacked(chunk, REGIME, chunk[0].label) for chunk in chunks)
    return cases


def _cases(
    operation: ValueOperation, rows: list[dict[int, int]], alpha: list[float], settings: Settings
) -> Iterator[Case]:
    domain, signature = operation.domain(settings.domain), operation.signature
    random = RandomInputs(Stream(settings.seed, operation.name, REGIME).below, domain)
    size = min(len(alpha), operation.effort.most_categories, domain.max_categories)
    if size < signature.least_categories:
        return
    groups = _groups(alpha, size)
    merged = domain.clamped([math.fsum(alpha[k] for k in group) for group in groups])

    def counts_of(row: dict[int, int]) -> list[int]:
        return [sum(row.get(k, 0) for k in group) for group in groups]

    seen: set[str] = set()
    stride = 1
    for index, row in enumerate(rows):
        if index % stride:
            continue
        draft = Draft(counts_of(row), merged, central=True)
        arguments = signature.named(signature.from_draft(random, draft))
        if "rows" in arguments:  # one case has the whole table
            arguments["rows"] = list(map(counts_of, _table(rows, size, domain.largest_n)))
            stride = len(rows)
        arguments = rewritten(arguments, settings.parameters, domain.dtype)
        case = Case(operation.name, REGIME, f"row{index + 1}", arguments)
        if arguments.get("rows") == [] or not case.is_within(domain):
            continue
        if not seen:
            stride = max(stride, _stride(operation, case, len(rows)))
        if (key := repr(arguments)) not in seen:
            seen.add(key)
            yield case


def _table(rows: list[dict[int, int]], size: int, largest_n: int) -> list[dict[int, int]]:
    allowed = [row for row in rows if sum(row.values()) <= largest_n]
    return allowed[:: math.ceil(len(rows) * size / MOST_RESULTS)]


def _groups(alpha: list[float], size: int) -> list[list[int]]:
    """The categories, with the rarest merged into one if there are too many."""
    if size == len(alpha):
        return [[k] for k in range(size)]
    order = sorted(range(len(alpha)), key=alpha.__getitem__, reverse=True)
    return [*([k] for k in sorted(order[: size - 1])), order[size - 1 :]]


def _stride(operation: ValueOperation, case: Case, rows: int) -> int:
    results = len(flattened(operation.true_answer(case.arguments)))
    if operation.largest_n:  # its truth is a sum over the draws
        results *= 1 + case.n * (case.categories - 1) // 10
    return math.ceil(rows * max(case.categories / MOST_ARGUMENTS, results / MOST_RESULTS))
