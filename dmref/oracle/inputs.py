"""The user's own inputs: a checked case from one call, and the grade of one answer."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dmref.arithmetic import Number, Vector, as_list, exact, natural, whole
from dmref.distributions.count_vectors import normalised, one_each
from dmref.errors import InvalidValueError, TooLargeError, quote
from dmref.estimation.mixture.em.methods import checked_method
from dmref.estimation.prior import GammaPrior
from dmref.oracle.cases.arguments import Arguments, alpha_vectors, count_vectors, flattened
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.parameters import in_alpha, renamed
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.batches import Batch, by_shape
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.operations import OPERATIONS, VALUE_OPERATIONS
from dmref.oracle.targets.protocol import plain

COUNTS = ("x", "rows", "k", "n")
VECTORS = ("x", "alpha", "log_alpha", "weights", "p", "shares", "concentrations", "rhos")
TABLES = ("rows", "alphas", "log_alphas")
LARGEST_LOG = 10_000


def grade(
    operation: str,
    arguments: Any,
    result: Any,
    dtype: str = "float64",
    *,
    tolerance: Number | None = None,
    norm: bool = False,
    parameters: str = "alpha",
    method: str = "ml",
    prior: GammaPrior | None = None,
) -> Outcome:
    """The outcome of one answer. `arguments` is a tuple, as `strategies.arguments` gives.

    >>> outcome = grade("pmf", ([1, 1], [1.0, 1.0]), 0.333333333333)
    >>> print(outcome.grade, f"{outcome.relative_error:.0e}")
    close 1e-12
    """
    options = {"tolerance": tolerance, "norm": norm, "method": method, "prior": prior}
    settings = Settings.from_options({"dtype": dtype, "parameters": parameters, **options})
    checked_method(settings.method, settings.prior, None)
    case, record = given_case(operation, arguments, settings), _record(operation)
    expected: Any = record.expected(case, settings)
    if expected is None:
        detail = "has no fair answer: it is undefined, or too large for the format"
        return Outcome(case, Grade.ILL_CONDITIONED, "unanswerable", detail)
    reply = result
    with suppress(TypeError, ValueError, RecursionError):  # it is then graded as malformed
        reply = plain(result)
    return record.outcome(case, expected, reply, settings)


def given_case(operation: str, arguments: Any, settings: Settings, label: str = "1") -> Case:
    """A checked case from a tuple, or a mapping by name. Reals are rounded to the format."""
    record = _record(operation)
    names = renamed(record.parameters, settings.parameters)
    if isinstance(arguments, Mapping):
        if set(arguments) != set(names):
            raise InvalidValueError(
                f"{operation} takes {', '.join(names)}, not {quote(list(arguments))}"
            )
        arguments = [arguments[name] for name in names]
    values = one_each(arguments, len(names), f"the arguments of {operation}({', '.join(names)})")
    given = {}
    for name, value in zip(names, values, strict=True):
        depth = _depth(name, names) + 1 if isinstance(record, Batch) else _depth(name, names)
        given[name] = _converted(value, name, depth, settings.domain)
    case = Case(operation, "inputs", label, given)
    if case.is_batch and len({len(value) for value in given.values()}) > 1:
        raise InvalidValueError(f"the arguments of {operation} must have one number of rows")
    for single in case.singles():
        _check(single.arguments)
    if len(by_shape(case.singles())) > 1:
        raise InvalidValueError(f"the rows of {operation} must have one shape")
    return case


def _depth(name: str, names: tuple[str, ...]) -> int:
    """How many levels of lists an argument has. A mixture has shares for each component."""
    if name in TABLES or (name == "shares" and "weights" in names):
        return 2
    return 1 if name in VECTORS else 0


def _record(operation: str) -> ValueOperation | Batch:
    record = OPERATIONS.get(operation) if isinstance(operation, str) else None
    if isinstance(record, ValueOperation | Batch):
        return record
    known = ", ".join(VALUE_OPERATIONS)
    raise InvalidValueError(
        f"{quote(operation)} is no operation with one true answer; choose from {known}"
    )


def _converted(value: Any, name: str, depth: int, domain: Domain) -> Any:
    if depth:
        if not (items := as_list(value, name)):
            raise InvalidValueError(f"{name} must not be empty")
        return [_converted(item, name, depth - 1, domain) for item in items]
    if name in COUNTS:
        return natural(value, name) if name == "n" else whole(value, name)
    if name.startswith("log_"):
        if value == -math.inf:
            return -math.inf
        if abs(exact(value, name)) > LARGEST_LOG:
            raise TooLargeError(f"{name} is past the limit of {LARGEST_LOG:,}: {quote(value)}")
    if math.isinf(number := domain.dtype.round(exact(value, name))):
        raise InvalidValueError(f"{name} is too large for {domain.dtype.name}: {quote(value)}")
    return number


def _check(arguments: Arguments) -> None:
    """Raise InvalidValueError unless these are the parameters of a distribution."""
    for name, value in arguments.items():
        if name in ("q", "rho", "rhos") and not all(0 < v < 1 for v in flattened(value)):
            raise InvalidValueError(f"{name} must be strictly between 0 and 1, not {quote(value)}")
        if name in ("concentrations", "rhos", "alphas", "log_alphas"):
            one_each(value, len(arguments["weights"]), name)
        if name in ("weights", "p", "shares"):
            for shares in value if isinstance(value[0], list) else [value]:
                normalised(shares, name)
    given = in_alpha(arguments)
    alphas = [Vector(alpha) for alpha in alpha_vectors(given)]
    if "weights" in given:
        one_each(alphas, len(given["weights"]), "the components")
    for vector in *alphas[1:], *count_vectors(given), given.get("p", alphas[0]):
        if len(vector) != len(alphas[0]):
            lengths = f"{len(vector):,} and {len(alphas[0]):,}"
            raise InvalidValueError(
                f"every vector must have an entry for each category, not {lengths}"
            )
    if "n" not in given and any(sum(x) < 0 for x in count_vectors(given)):
        raise InvalidValueError("the counts must have a total of at least 0")
