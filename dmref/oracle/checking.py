"""`check`: ask an implementation its cases, grade its answers, and explain what fails."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from dmref.arithmetic import Number
from dmref.oracle.reports.report import Report
from dmref.oracle.running.run import run_check
from dmref.oracle.running.setup import Setup
from dmref.oracle.running.signals import Interrupted as Interrupted


def check(
    target: Any = None,
    *,
    command: str | None = None,
    dtype: str | None = None,
    require: str | None = None,
    tolerance: Number | None = None,
    norm: bool | None = None,
    regimes: str | Iterable[str] | None = None,
    operations: str | Iterable[str] | None = None,
    inputs: Any = None,
    data: Any = None,
    max_n: Number | None = None,
    max_categories: Number | None = None,
    min_alpha: Number | None = None,
    max_alpha: Number | None = None,
    quick: bool | None = None,
    search: Number | None = None,
    cases: int | None = None,
    draws: int | None = None,
    seed: int | None = None,
    parameters: str | None = None,
    arrays: str | None = None,
    method: str | None = None,
    prior: Any = None,
    timeout: Number | None = None,
    baseline: str | os.PathLike[str] | None = None,
    fail_fast: bool = False,
    progress: Callable[[str], object] | None = None,
) -> Report:
    """Judge a built-in target, a Python file, a module or an object; or else a command.

    An option that is None has the value that the baseline records, or else its default.
    The manual's page on checking describes each.

    >>> def mean(alpha, n):
    ...     return [n * (a / sum(alpha)) for a in alpha]
    >>> check(mean, regimes="ordinary", require="stable", quick=True).ok
    True
    """
    return run_check(Setup(**locals()))
