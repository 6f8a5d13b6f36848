"""Putting a few chosen cases to a function, which is much quicker than a whole check."""

from dataclasses import replace
from fnmatch import fnmatch
from functools import cache

from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.cases.settings import Settings
from dmref.oracle.operations import OPERATIONS, TIME_FACTORS
from dmref.oracle.targets.opening import open_target


@cache
def _cases(operation, regime, settings):
    return list(OPERATIONS[operation].cases(regime, settings))


def cases(operation, pattern="*/*", **options):
    """Those whose regime/label matches the pattern."""
    settings, (regimes, labels) = Settings(**options), pattern.split("/")
    unused = {"method": "ml", "prior": None} | (
        {"parameters": "alpha"} if "fit" in operation else {}
    )
    for regime in REGIMES:
        if fnmatch(regime, regimes):
            found = _cases(operation, regime, replace(settings, **unused))
            yield from (case for case in found if fnmatch(case.label, labels))


def outcomes(operation, function, pattern="*/*", timeout=10, **options):
    settings, chosen = Settings(**options), cases(operation, pattern, **options)
    dtype = settings.domain.dtype.name
    with open_target({operation: function}, None, dtype, TIME_FACTORS, timeout) as target:
        found = list(OPERATIONS[operation].judge(chosen, target, settings))
    assert found
    return found


def failures(operation, function, pattern="*/*", **options):
    return [o for o in outcomes(operation, function, pattern, **options) if o.grade == "wrong"]
