"""A baseline: known failures, so that a check fails only when something gets worse."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from dmref.errors import InvalidValueError
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.settings import Settings
from dmref.oracle.targets.protocol import plain

FORMAT = {"format": "dmref baseline", "version": 1}
NOISE = 100  # a rounding error may grow by so much on another platform, with no change of code


@dataclass(frozen=True)
class Baseline:
    failures: dict[str, tuple[Grade, float]]  # each case's grade and relative error

    @classmethod
    def read(cls, path: str | os.PathLike[str], settings: Settings) -> Self:
        try:
            content = json.loads(Path(path).read_bytes())
            if {key: content[key] for key in FORMAT} != FORMAT:
                raise ValueError
            recorded = {name: content["settings"][name] for name in settings.as_dict()}
            failures = {
                name: (Grade(grade), float(error))
                for name, (grade, error) in content["failures"].items()
            }
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise InvalidValueError(
                f"{path} is not a baseline of version 1; make one with --write-baseline"
            ) from None
        for name, value in settings.as_dict().items():
            if recorded[name] != value:
                raise InvalidValueError(
                    f"{path} was written with {name} = {recorded[name]!r}, and this run has "
                    f"{value!r}; use the same options, or write it again with --write-baseline"
                )
        return cls(failures)

    def excuses(self, failure: Outcome) -> bool:
        if failure.case.name not in self.failures:
            return False
        grade, error = self.failures[failure.case.name]
        return failure.grade.rank <= grade.rank and failure.badness[1] <= NOISE * error


def baseline_text(failures: Iterable[Outcome], settings: Settings) -> str:
    """A failure a line, so that a diff shows what changed."""
    lines = []
    for failure in sorted(failures, key=lambda failure: failure.case.name):
        error = failure.badness[1]
        entry = [failure.grade.value, plain(float(f"{error:.2g}"))]
        lines.append(f"\n  {json.dumps(failure.case.name)}: {json.dumps(entry)}")
    head = json.dumps(FORMAT | {"settings": settings.as_dict()})
    return f'{head[:-1]}, "failures": {{{",".join(lines)}\n}}}}\n'
