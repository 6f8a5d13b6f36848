"""The results of a check as text, as JSON and as a baseline."""

import json
import os
from collections import Counter
from typing import Any

from dmref.errors import InvalidValueError
from dmref.files import write_text
from dmref.oracle.diagnosis.search import is_searched
from dmref.oracle.grading.outcomes import Outcome, worst
from dmref.oracle.reports.baselines import baseline_text
from dmref.oracle.reports.regions import regions
from dmref.oracle.reports.results import Results
from dmref.oracle.reports.text import describe
from dmref.oracle.targets.protocol import plain

FORMAT = {"format": "dmref report", "version": 1}


class Report(Results):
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
            "command": self.command_line,
            "settings": self.options,
            "ok": self.ok,
            "checked": len(self.outcomes),
            "known": len(self.known),
            "left_out": self.left_out,
            "undefined": self.undefined,
            "results": [self._summary(outcomes) for outcomes in self.groups().values()],
            "findings": [finding.as_dict() for finding in self.findings],
            "failures": [failure.as_dict() for failure in self.failures],
            "new": [failure.as_dict() for failure in self.new],
            "fixed": [outcome.case.name for outcome in self.fixed],
            "thresholds": [threshold.as_dict() for threshold in self.thresholds],
            "coverage": self.coverage.as_dict(),
            "regions": regions(self),
            "limits": self.greeting.limits,
            "arrays": self.greeting.arrays,
            "misspelt": self.greeting.misspelt,
            "unanswerable": self.unanswerable,
            "searched": self.searched,
            "stopped": self.stopped,
        }

    def to_json(self) -> str:
        return json.dumps(self.as_dict())

    def write_baseline(self, path: str | os.PathLike[str]) -> None:
        """Record every failure, but for those of a search, which differ from run to run."""
        if self.stopped:
            raise InvalidValueError(f"the check was stopped {self.stopped}, so it is no baseline")
        failures = [o for o in self.failures + self.known + self.new if not is_searched(o.case)]
        operations = list(dict.fromkeys(operation for operation, _ in self.groups()))
        write_text(path, baseline_text(failures, self.options, self.greeting.limits, operations))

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
