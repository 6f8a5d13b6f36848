"""A baseline: known failures, so that a check fails only when something gets worse.

A file of version 1 knows only the cases and the tests of dmref 0.1.0. What else fails is newly
found, which is neither known nor worse.
"""

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from dmref.errors import InvalidValueError
from dmref.oracle.cases.settings import OPTIONS
from dmref.oracle.diagnosis.search import is_searched
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.targets.protocol import plain

FORMAT, VERSION = "dmref baseline", 2
NOISE = 100  # a rounding error may grow by so much on another platform, with no change of code
# A run may change these options. The others decide what a case's name stands for.
ADJUSTABLE = ("require", "tolerance", "regimes", "operations", "search", "inputs", "data")
# A problem that is not here came with a finite answer, and is the least severe.
SEVERITIES = {"nan": 1, "infinite": 1, "mutation": 2, "malformed": 2, "exception": 2, "crash": 3,
              "hang": 3}  # fmt: skip
VERSION_1_PROBLEMS = {
    "inaccurate",
    "impossible",
    "biased",
    "suboptimal",
    "unconverged",
    *SEVERITIES,
}
VERSION_1_PROBLEMS.remove("mutation")


class Entry(NamedTuple):
    grade: Grade
    error: float
    problem: str | None = None  # version 1 did not record it

    def covers(self, failure: Outcome) -> bool:
        """Whether the failure is no worse than this."""
        if self.problem is not None:
            before, now = SEVERITIES.get(self.problem, 0), SEVERITIES.get(failure.problem, 0)
            if now != before:
                return now < before
        return failure.grade.rank <= self.grade.rank and failure.error_size <= NOISE * self.error


@dataclass(frozen=True)
class Baseline:
    path: str = ""
    version: int = VERSION
    options: dict[str, Any] = field(default_factory=dict)
    limits: dict[str, float] | None = None  # those that the target stated
    operations: list[str] = field(default_factory=list)  # those that were checked
    failures: dict[str, Entry] = field(default_factory=dict)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        try:
            content = json.loads(Path(path).read_bytes())
            if content["format"] != FORMAT or content["version"] not in (1, VERSION):
                raise ValueError
            options = {k: v for k, v in content["settings"].items() if k in (*OPTIONS, *ADJUSTABLE)}
            failures = {
                name: Entry(Grade(grade), float(error), *map(str, problem))
                for name, (grade, error, *problem) in content["failures"].items()
            }
            if content["version"] == 1:
                operations = list(dict.fromkeys(name.partition("/")[0] for name in failures))
                options["parameters"] = "alpha"
                return cls(str(path), 1, options, None, operations, failures)
            limits, operations = dict(content["limits"]), list(map(str, content["operations"]))
            return cls(str(path), VERSION, options, limits, operations, failures)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
            raise InvalidValueError(
                f"{path} is not a baseline of version 1 or 2; make one with --write-baseline"
            ) from None

    def defaults(self) -> dict[str, Any]:
        """The options for a run that gives none. Version 1 always passed lists."""
        return {"arrays": "lists", **self.options} if self.version == 1 else self.options

    def check_options(self, options: Mapping[str, Any]) -> None:
        for name, recorded in self.options.items():
            if name not in ADJUSTABLE:
                self._check(name, recorded, options[name])

    def check_limits(self, limits: Mapping[str, float]) -> None:
        if self.limits is None:
            return
        for name in sorted({*self.limits, *limits}):
            self._check(f"the target's {name}", self.limits.get(name), limits.get(name))

    def _check(self, name: str, recorded: Any, now: Any) -> None:
        if recorded != now:
            raise InvalidValueError(
                f"{self.path} was written with {name} = {recorded!r}, and this run has {now!r}; "
                "keep to that, or write the baseline again with --write-baseline"
            )

    def excuses(self, failure: Outcome) -> bool:
        if not is_searched(failure.case):
            entry = self.failures.get(failure.case.name)
            return entry is not None and entry.covers(failure)
        # A search finds other cases each time, and climbs to larger errors than any on record.
        region = f"{failure.case.operation}/{failure.case.regime}/"
        alike = (entry for name, entry in self.failures.items() if name.startswith(region))
        return any(entry._replace(error=math.inf).covers(failure) for entry in alike)

    def predates(self, failure: Outcome) -> bool:
        """Whether the check that wrote the file could not have found this failure."""
        is_own = failure.case.regime in ("inputs", "data")
        could_find = failure.case.released and failure.problem in VERSION_1_PROBLEMS
        return self.version == 1 and not is_own and not could_find

    def cannot_tell(self, known: Outcome) -> bool:
        """Whether a failure may be worse: version 1 recorded an exception as it did a NaN."""
        return self.version == 1 and SEVERITIES.get(known.problem, 0) >= SEVERITIES["exception"]

    def fixed(self, passes: Iterable[Outcome]) -> list[Outcome]:
        """Those of the passing outcomes that are better than their entries, in grade and error."""
        return [
            outcome
            for outcome in passes
            if (entry := self.failures.get(outcome.case.name))
            if outcome.grade.rank < entry.grade.rank
            if (outcome.relative_error or 0) <= 0.9 * entry.error  # an entry has two digits
        ]


def baseline_text(
    failures: Iterable[Outcome],
    options: Mapping[str, Any],
    limits: Mapping[str, float],
    operations: list[str],
) -> str:
    """A failure a line, so that a diff shows what changed."""
    lines = []
    for failure in sorted(failures, key=lambda failure: failure.case.name):
        error = plain(float(f"{failure.error_size:.2g}"))
        entry = json.dumps([failure.grade.value, error, failure.problem])
        lines.append(f"\n  {json.dumps(failure.case.name)}: {entry}")
    head = {"format": FORMAT, "version": VERSION, "settings": options, "limits": limits}
    head_text = json.dumps(head | {"operations": operations})
    return f'{head_text[:-1]}, "failures": {{{",".join(lines)}\n}}}}\n'
