"""Which of a Python target's functions are operations, and which look like misspelt ones."""

import re
import sys
from collections.abc import Callable, Collection, Mapping
from difflib import SequenceMatcher
from typing import Any

# `from numpy import mean` or `from jax import hessian` defines no operation.
LIBRARIES = ("numpy", "random", "statistics", "scipy.stats", "torch", "torch.func", "jax",
             "jax.numpy", "autograd", "torch.autograd.functional")  # fmt: skip

# Other spellings of the same things, as patterns on a name without underscores.
SYNONYMS = {
    "logprob|logp$|lpmf|lpdf|logpdf": "logpmf",
    "pdf": "pmf",
    "^covar(iance)?": "cov",
    "^variance": "var",
    "rvs": "sample",
    "betabinomial": "betabinom",
    "batched$": "batch",
    "^batch(?:ed)?(.+)": r"\1batch",
    r"(.)\1": r"\1",
}
NOT_MISSPELT = ("e_step", "m_step")  # the two halves of an EM step
SHORT = 5  # a change of one letter in such a name makes another word, as in score and store


def operations_of(target: Any, names: Collection[str]) -> dict[str, Callable[..., Any]]:
    """The operations of a module, an object, a mapping, or one function with such a name."""
    if callable(target) and getattr(target, "__name__", None) in names:
        return {target.__name__: target}
    if isinstance(target, Mapping):
        return {name: target[name] for name in names if name in target}
    found = {name: getattr(target, name, None) for name in names}
    return {name: f for name, f in found.items() if callable(f) and not _is_imported(name, f)}


def _is_imported(name: str, function: object) -> bool:
    loaded = (vars(sys.modules[library]) for library in LIBRARIES if sys.modules.get(library))
    return any(namespace.get(name) is function for namespace in loaded)


def misspellings(target: Any, names: Collection[str]) -> dict[str, str]:
    """Each function whose name is nearly that of an operation that the target lacks.

    >>> misspellings({"log_pmf": sum, "variance": sum, "bar": sum}, ["logpmf", "var"])
    {'log_pmf': 'logpmf', 'variance': 'var'}
    """
    defined = operations_of(target, names)
    spellings = {name: _spelling(name) for name in names}
    found = {}
    for name in _public_functions(target):
        if name in names or name in NOT_MISSPELT:
            continue
        written = _spelling(name)
        exact = [known for known in names if spellings[known] == written]
        near = exact or [known for known in names if _is_typo(written, known)]
        if near and not any(known in defined for known in near):
            found[name] = near[0]
    return found


def _public_functions(target: Any) -> list[str]:
    if isinstance(target, Mapping):
        return [name for name in target if isinstance(name, str)]
    if hasattr(target, "__code__"):
        return [target.__name__]
    # Reading the dictionaries runs none of the target's code, as a property would.
    members = {
        name: member
        for owner in (*type(target).__mro__, target)
        for name, member in getattr(owner, "__dict__", {}).items()
    }
    return [
        name
        for name, member in members.items()
        if callable(member) and not isinstance(member, type) and not name.startswith("_")
        if not _is_imported(name, member)
    ]


def _spelling(name: str) -> str:
    letters = name.lower().replace("_", "")
    for pattern, word in SYNONYMS.items():
        letters = re.sub(pattern, word, letters)
    return letters


def _is_typo(written: str, operation: str) -> bool:
    """Whether two letters changed places, or one was added, dropped or replaced."""
    meant = _spelling(operation)
    if abs(len(written) - len(meant)) > 1:
        return False
    swaps = (meant[:i] + meant[i + 1] + meant[i] + meant[i + 2 :] for i in range(len(meant) - 1))
    if written in swaps:
        return True
    steps = SequenceMatcher(None, written, meant).get_opcodes()
    edits = sum(max(i2 - i1, j2 - j1) for step, i1, i2, j1, j2 in steps if step != "equal")
    return len(meant) > SHORT and edits == 1
