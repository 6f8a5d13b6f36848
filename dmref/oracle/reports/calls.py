"""One call and its answer, in words."""

import math
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.cases.domain import shortest
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.operations import OPERATIONS, value_record

SHOWN_ITEMS = 6


def call(outcome: Outcome, dtype: BinaryFormat) -> str:
    """The call, and the entry of its answer that is meant."""
    case, entry = outcome.case, outcome.entry
    place = "" if entry is None else OPERATIONS[case.operation].place(case, entry)
    return brief_call(case.operation, case.arguments, dtype) + place


def brief_call(operation: str, arguments: Arguments, dtype: BinaryFormat) -> str:
    return f"{operation}({', '.join(_brief(value, dtype) for value in arguments.values())})"


def result(outcome: Outcome, dtype: BinaryFormat) -> str:
    if outcome.got is None or outcome.truth is None:
        return outcome.detail
    operation = value_record(outcome.case.operation)
    if operation.family == "quantile":
        return f"gave {outcome.got:.17g}, true {outcome.truth}"
    digits = math.ceil(dtype.precision * math.log10(2)) + 1
    text = f"gave {_brief(outcome.got, dtype)}, true {outcome.truth:.{digits}g}"
    if math.isfinite(outcome.got) and outcome.truth.is_finite():
        kind = "absolute" if operation.is_log and outcome.truth > -1 else "relative"
        text += f": {kind} error {size(outcome.relative_error)}, {size(outcome.ulps)} ulps"
    return f"{text} (impossible)" if outcome.problem == "impossible" else text


def size(error: float | None) -> str:
    return "-" if error is None else f"{error:.2g}"


def _brief(value: Any, dtype: BinaryFormat) -> str:
    """An argument as short text. A float has the fewest digits that its format reads back."""
    if isinstance(value, list):
        most = SHOWN_ITEMS // 2 if isinstance(value[0], list) else SHOWN_ITEMS
        rest = [f"... {len(value):,} in all"] if len(value) > most else []
        return f"[{', '.join([*(_brief(item, dtype) for item in value[:most]), *rest])}]"
    if isinstance(value, int) or not math.isfinite(value):
        return str(value)
    text = shortest(value, dtype)
    return repr(float(text)) if abs(value) < 1e5 else text
