"""`check`: put cases to an implementation, grade its answers, and shrink what fails."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from dmref.arithmetic import Number, natural
from dmref.errors import DmrefError
from dmref.oracle import settings
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, binary_format
from dmref.oracle.cases.regimes import DEFAULT_REGIMES, chosen
from dmref.oracle.grading.causes import likely_cause
from dmref.oracle.grading.outcomes import Finding, Outcome
from dmref.oracle.grading.shrinking import complexity, shrink
from dmref.oracle.grading.values import ValueOperation
from dmref.oracle.operations import OPERATIONS, TIME_FACTORS
from dmref.oracle.reports.baselines import Baseline
from dmref.oracle.reports.report import Report
from dmref.oracle.settings import Settings
from dmref.oracle.targets.opening import TIMEOUT, open_target
from dmref.oracle.targets.target import Target

# Hangs and crashes are slow, so after these many the rest of the cases are left out.
PATIENCE_PER_REGIME = {"hang": 1, "crash": 3}
HANGS_PER_OPERATION = 3


def check(
    target: Any = None,
    *,
    command: str | None = None,
    dtype: str = "float64",
    require: str = "close",
    regimes: str | Iterable[str] = DEFAULT_REGIMES,
    operations: str | Iterable[str] | None = None,
    max_n: Number | None = None,
    max_alpha: Number | None = None,
    cases: int = settings.CASES,
    draws: int = settings.DRAWS,
    seed: int = 0,
    timeout: float = TIMEOUT,
    fail_fast: bool = False,
    baseline: str | os.PathLike[str] | None = None,
    progress: Callable[[str], object] = lambda step: None,
) -> Report:
    """Judge a built-in target, a Python file, a module or an object; or else a command.

    >>> def mean(alpha, n):
    ...     return [n * (a / sum(alpha)) for a in alpha]
    >>> check(mean, regimes="ordinary", require="stable").ok
    True
    """
    domain = Domain(
        binary_format(dtype),
        None if max_n is None else natural(max_n, "max_n"),
        None if max_alpha is None else settings.positive(max_alpha, "max_alpha"),
    )
    options = Settings(
        domain,
        settings.required_grade(require),
        settings.regime_names(regimes),
        None if operations is None else chosen(operations, OPERATIONS, "operation"),
        settings.count(cases, "cases", settings.MAX_CASES),
        settings.count(draws, "draws", settings.MAX_DRAWS),
        natural(seed, "the seed"),
    )
    known = Baseline({}) if baseline is None else Baseline.read(baseline, options)
    seconds = settings.positive(timeout, "timeout", settings.MAX_TIMEOUT)
    with open_target(target, command, dtype, TIME_FACTORS, seconds) as running:
        return _Run(running, options, progress, fail_fast).report(known)


class _Run:
    def __init__(
        self, target: Target, options: Settings, progress: Callable[[str], object], fail_fast: bool
    ) -> None:
        self.target, self.settings, self.progress = target, options, progress
        self.left_out, self.fail_fast, self.failed = 0, fail_fast, False

    def report(self, baseline: Baseline) -> Report:
        target = self.target
        asked = target.operations if self.settings.operations is None else self.settings.operations
        outcomes = [o for name in asked if name in target.operations for o in self.outcomes(name)]
        short = [outcome for outcome in outcomes if self.fails(outcome)]
        failures = [outcome for outcome in short if not baseline.excuses(outcome)]
        return Report(
            target=target.name,
            version=target.version,
            settings=self.settings,
            outcomes=outcomes,
            failures=failures,
            known=[outcome for outcome in short if baseline.excuses(outcome)],
            findings=[] if self.fail_fast else list(self.findings(failures)),
            undefined=[name for name in asked if name not in target.operations],
            left_out=self.left_out,
        )

    def outcomes(self, operation: str) -> Iterator[Outcome]:
        hangs = 0
        for regime in self.settings.regimes:
            if self.fail_fast and self.failed:
                return
            self.progress(f"{operation}, {regime}")
            seen: Counter[str] = Counter()
            cases = list(OPERATIONS[operation].cases(regime, self.settings))
            if hangs >= HANGS_PER_OPERATION:
                self.left_out += len(cases)
                continue
            for outcome in self.judge(operation, cases):
                seen[outcome.problem] += 1
                yield outcome
                self.failed |= self.fails(outcome)
                if self.fail_fast and self.failed:
                    return
                if any(seen[problem] >= most for problem, most in PATIENCE_PER_REGIME.items()):
                    self.left_out += len(cases) - seen.total()
                    break
            hangs += seen["hang"]

    def judge(self, name: str, cases: Iterable[Case]) -> Iterator[Outcome]:
        operation, dtype = OPERATIONS[name], self.settings.domain.dtype
        for outcome in operation.judge(cases, self.target, self.settings):
            explainable = outcome.got is not None and self.fails(outcome)
            if explainable and isinstance(operation, ValueOperation):
                outcome = replace(outcome, cause=likely_cause(operation, outcome, dtype))
            yield outcome

    def fails(self, outcome: Outcome) -> bool:
        return outcome.grade.falls_short_of(self.settings.require)

    def findings(self, failures: list[Outcome]) -> Iterator[Finding]:
        """The smallest failure of each kind."""
        kinds: defaultdict[tuple[str, str, str], list[Outcome]] = defaultdict(list)
        for failure in failures:
            kinds[failure.kind].append(failure)
        for (operation, *_), alike in kinds.items():
            domain = OPERATIONS[operation].domain(self.settings.domain)
            simplest = min(alike, key=lambda failure: complexity(failure.case, domain.dtype))
            self.progress(f"shrinking a failure of {operation}")
            smallest = shrink(simplest, domain, OPERATIONS[operation].cost, self.retry)
            yield Finding(
                smallest, alike, self.target.snippet([(operation, smallest.case.arguments)], "")
            )

    def retry(self, case: Case) -> Outcome | None:
        try:
            outcome = next(self.judge(case.operation, [case]), None)
        except DmrefError:  # shrinking has reached arguments that have no true value
            return None
        return outcome if outcome and self.fails(outcome) else None
