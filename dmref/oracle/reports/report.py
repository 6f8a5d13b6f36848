"""The result of a check."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from typing import Any

from dmref.files import write_text
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Finding, Outcome, worst
from dmref.oracle.reports.baselines import baseline_text
from dmref.oracle.reports.text import describe
from dmref.oracle.settings import Settings
from dmref.oracle.targets.protocol import plain

FORMAT = {"format": "dmref report", "version": 1}


@dataclass(frozen=True, repr=False)
class Report:
    target: str
    version: str
    settings: Settings
    outcomes: list[Outcome]  # one for each case that was put
    failures: list[Outcome]  # those below the required grade, and not in the baseline
    known: list[Outcome]  # those that the baseline excuses
    findings: list[Finding]  # the smallest failure of each dtype
    undefined: list[str]  # operations that were asked for, and that the target lacks
    left_out: int  # cases that were not put, after hangs or crashes

    @property
    def is_complete(self) -> bool:
        """Whether something was checked, and so was every operation that was asked for."""
        decided = any(outcome.grade is not Grade.ILL_CONDITIONED for outcome in self.outcomes)
        return decided and not self.undefined

    @property
    def ok(self) -> bool:
        return self.is_complete and not self.failures

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<Report on {self.target}: {len(self.failures):,} of {len(self.outcomes):,} failed>"

    def __str__(self) -> str:
        return self.text()

    def text(self, verbose: bool = False) -> str:
        """About one screen, or with `verbose` every kind of failure and its snippet."""
        return describe(self, verbose)

    def as_dict(self) -> dict[str, Any]:
        return {
            **FORMAT,
            "target": self.target,
            "target_version": self.version,
            "settings": {"require": self.settings.require, **self.settings.as_dict()},
            "ok": self.ok,
            "checked": len(self.outcomes),
            "known": len(self.known),
            "left_out": self.left_out,
            "undefined": self.undefined,
            "results": [self._summary(outcomes) for outcomes in self.groups().values()],
            "findings": [finding.as_dict() for finding in self.findings],
            "failures": [failure.as_dict() for failure in self.failures],
        }

    def to_json(self) -> str:
        return json.dumps(self.as_dict())

    def write_baseline(self, path: str | os.PathLike[str]) -> None:
        write_text(path, baseline_text(self.failures + self.known, self.settings))

    def groups(self) -> dict[tuple[str, str], list[Outcome]]:
        """The outcomes of each operation and regime."""
        groups: dict[tuple[str, str], list[Outcome]] = {}
        for outcome in self.outcomes:
            groups.setdefault((outcome.case.operation, outcome.case.regime), []).append(outcome)
        return groups

    def _summary(self, outcomes: list[Outcome]) -> dict[str, Any]:
        top = worst(outcomes)
        return {
            "operation": top.case.operation,
            "regime": top.case.regime,
            "grades": Counter(outcome.grade.value for outcome in outcomes),
            "worst_grade": top.grade.value,
            "relative_error": plain(top.relative_error),
            "ulps": plain(top.ulps),
            "resolution": top.resolution,
        }
