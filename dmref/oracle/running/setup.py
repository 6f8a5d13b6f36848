"""What a check is to do: the user's options, checked, and completed from the baseline."""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from dmref.errors import InvalidTypeError, InvalidValueError, TooLargeError
from dmref.estimation.mixture.em.methods import checked_method
from dmref.oracle import peers
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.regimes import chosen
from dmref.oracle.cases.settings import MAX_SECONDS, OPTIONS, Settings, positive
from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.operations import OPERATIONS, TIME_FACTORS
from dmref.oracle.reports.baselines import Baseline
from dmref.oracle.running.own_cases import cases_from_data, input_cases, is_path
from dmref.oracle.targets.opening import TIMEOUT, open_target

Pair = tuple[str, str]  # an operation and a regime
FLAGS = {"regimes": "--regime", "operations": "--operation"}  # the others are as their options


class Setup:
    """The options of one check. The constructor takes the keywords of `check`."""

    def __init__(
        self,
        target: Any = None,
        command: str | None = None,
        baseline: str | os.PathLike[str] | None = None,
        timeout: Any = None,
        fail_fast: bool = False,
        progress: Callable[[str], object] | None = None,
        **options: Any,
    ) -> None:
        if unknown := set(options) - {*OPTIONS, "inputs", "data"}:
            raise InvalidTypeError(f"a check has no option {', '.join(sorted(unknown))}")
        self.target, self.command, self.fail_fast = target, command, fail_fast
        self.progress = progress or (lambda step: None)
        self.timeout = TIMEOUT if timeout is None else positive(timeout, "timeout", MAX_SECONDS)
        self.baseline = Baseline() if baseline is None else Baseline.read(baseline)
        self.given = {name: value for name, value in options.items() if value is not None}
        peer = peers.named(target)
        self._claims = dict(peer.options) if peer else {}
        options = (self._claims if baseline is None else {}) | self.baseline.defaults() | self.given
        own = {name: options.pop(name, None) for name in ("inputs", "data")}
        if any(source is not None for source in own.values()):
            options.setdefault("regimes", [])  # the user's own cases alone
        self.settings = _checked(Settings.from_options(options))
        paths = {name: os.fspath(path) if is_path(path) else None for name, path in own.items()}
        self.options = self.settings.as_dict() | paths
        self.baseline.check_options(self.options)
        self.inputs = [] if own["inputs"] is None else input_cases(own["inputs"], self.settings)
        self.data = own["data"]
        self._data_cases: list[Case] | None = None

    @property
    def is_live(self) -> bool:
        return self.command is None and not is_path(self.target)

    @contextmanager
    def judge(self) -> Iterator[Judge]:
        """Start the target, and stop it when the block ends."""
        settings = self.settings
        self.progress("starting the target")
        with open_target(
            self.target,
            self.command,
            settings.domain.dtype.name,
            TIME_FACTORS,
            self.timeout,
            arrays=settings.arrays,
            parameters=settings.parameters,
        ) as target:
            if settings.arrays == "numpy" and target.greeting.arrays != "numpy":
                raise InvalidValueError("only a Python target can be given NumPy arrays")
            self.baseline.check_limits(target.greeting.limits)
            yield Judge(target, settings.within(target.greeting.limits), OPERATIONS, self.progress)

    def operations(self, judge: Judge) -> list[str]:
        """The operations that the target must have."""
        if self.settings.operations is not None:
            return list(self.settings.operations)
        listed = [case.operation for case in self.inputs]
        return list(dict.fromkeys([*judge.target.operations, *listed, *self.baseline.operations]))

    def pairs(self, judge: Judge) -> list[Pair]:
        regimes = ["inputs"] if self.inputs else []
        if self.data is not None:
            regimes.append("data")
        regimes += self.settings.regimes
        return [(operation, regime) for operation in self.operations(judge) for regime in regimes]

    def cases(self, judge: Judge, operation: str, regime: str) -> list[Case]:
        if regime in self.settings.regimes:
            return list(OPERATIONS[operation].cases(regime, judge.settings))
        if regime == "data" and self._data_cases is None:
            self.progress("fitting a model to the data")
            names = [name for name in self.operations(judge) if name in judge.target.operations]
            self._data_cases = cases_from_data(self.data, names, judge.settings)
        own = self.inputs if regime == "inputs" else self._data_cases or []
        cases = [case for case in own if case.operation == operation]
        most = judge.settings.domain.max_categories
        if (needed := max((case.categories for case in cases), default=0)) > most:
            raise TooLargeError(
                f"a case from your {regime} has {needed:,} categories, and the limit is {most:,}; "
                "a program can state a higher one in its greeting"
            )
        return cases

    def to_accept(self) -> str:
        """The command or call that writes the baseline again, with all that this check finds."""
        if self.is_live:
            return f"report.write_baseline({self.baseline.path!r})"
        return f"{self.command_line()} --write-baseline {shlex.quote(self.baseline.path)}"

    def command_line(self) -> str:
        """The command that asks the same cases again. A live object has none."""
        if self.is_live:
            return ""
        defaults = Settings.from_options(self._claims).as_dict()
        options = self.options | {"arrays": self.given.get("arrays")}
        unusual = {name: value for name, value in options.items() if value != defaults.get(name)}
        words = flags({"exec": self.command, **unusual})
        target = [] if self.command else [os.fspath(self.target)]
        return shlex.join(["dmref", "check", *target, *words])


def flags(options: Mapping[str, Any]) -> list[str]:
    """The words of the command that give these options.

    >>> flags({"regimes": ["tail", "empty"], "max_n": 60, "quick": True, "seed": None})
    ['--regime', 'tail,empty', '--max-n', '60', '--quick']
    """
    words = []
    for name, value in options.items():
        flag = FLAGS.get(name, f"--{name.replace('_', '-')}")
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-"))
        elif value is not None and value != []:
            words += [flag, ",".join(value) if isinstance(value, list) else str(value)]
    return words


def _checked(settings: Settings) -> Settings:
    """The settings, after the checks that involve several options or the list of operations."""
    checked_method(settings.method, settings.prior, None)
    domain = settings.domain
    if domain.min_alpha and domain.max_alpha and domain.min_alpha > domain.max_alpha:
        raise InvalidValueError("min_alpha must not be above max_alpha")
    if settings.operations is None:
        return settings
    return replace(settings, operations=chosen(settings.operations, OPERATIONS, "operation"))
