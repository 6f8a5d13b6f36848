"""The steps of a check: ask, search, explain, and report."""

import time
from collections.abc import Callable
from contextlib import nullcontext

from dmref.oracle.cases.case import Case
from dmref.oracle.diagnosis.causes import Causes
from dmref.oracle.diagnosis.findings import findings, unshrunk_findings
from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.diagnosis.search import Search, can_vary
from dmref.oracle.diagnosis.thresholds import Threshold, thresholds
from dmref.oracle.grading.outcomes import Finding, Outcome
from dmref.oracle.reports.report import Report
from dmref.oracle.running.asking import Asker
from dmref.oracle.running.setup import Pair, Setup
from dmref.oracle.running.signals import Interrupted, interrupted_by_signals

HILL_CLIMBING_SHARE = 0.7  # of a search's time; the rest is for thresholds


def run_check(setup: Setup, only: Pair | None = None) -> Report:
    """The whole check, or the part of it for one operation and regime."""
    # Signals are caught so as to stop the target's process. A live object has none, and if it
    # were stuck in compiled code it would keep the handler from running.
    signals = nullcontext() if setup.is_live else interrupted_by_signals()
    with signals, setup.judge() as judge:
        run = _Run(setup, judge, [only] if only else setup.pairs(judge))
        try:
            run.ask()
            if run.asker.has_ended:
                return run.report(None, "at its first failure")
            return run.report(run.explain())
        except KeyboardInterrupt as stop:
            signal = (stop if isinstance(stop, Interrupted) else Interrupted()).signal
    raise Interrupted(signal, run.report(None, f"by {signal.name}"))


class _Run:
    def __init__(self, setup: Setup, judge: Judge, pairs: list[Pair]) -> None:
        self.setup, self.judge, self.baseline = setup, judge, setup.baseline
        self.pairs = [pair for pair in pairs if pair[0] in judge.target.operations]
        self.undefined = list(dict.fromkeys(pair[0] for pair in pairs if pair not in self.pairs))
        self.asker = Asker(judge, lambda each: setup.fail_fast and self.verdict(each) == "failed")
        self.outcomes = self.asker.outcomes
        self.causes = Causes(judge, self.outcomes)
        self.thresholds: list[Threshold] = []
        self.searched = self.unanswerable = 0

    def verdict(self, outcome: Outcome) -> str:
        if not self.judge.fails(outcome):
            return "passed"
        if self.baseline.excuses(outcome):
            return "known"
        return "new" if self.baseline.predates(outcome) else "failed"

    def ask(self) -> None:
        # Under an old baseline its own cases go first, so that new ones cannot disturb them.
        if self.baseline.version == 1:
            self._ask(lambda case: case.released)
            if not self.asker.has_ended:
                self._ask(lambda case: not case.released)
        else:
            self._ask(lambda case: True)

    def _ask(self, is_wanted: Callable[[Case], bool]) -> None:
        for operation, regime in self.pairs:
            cases = list(filter(is_wanted, self.setup.cases(self.judge, operation, regime)))
            before = len(self.outcomes) + self.asker.left_out
            self.asker.ask(operation, regime, cases)
            if self.asker.has_ended:
                return
            if regime == "inputs":
                done = len(self.outcomes) + self.asker.left_out - before
                self.unanswerable += len(cases) - done

    def explain(self) -> list[Finding]:
        """Search, if that was asked for, and find the smallest failures and their causes."""
        if not (seconds := self.judge.settings.search):
            return self.findings()
        search = Search(self.judge, self.outcomes)
        try:
            search.climb(time.monotonic() + HILL_CLIMBING_SHARE * seconds)
        finally:
            self.searched = search.tried
            self.outcomes += search.found()
        found = self.findings()
        starts = [f.smallest for f in found if can_vary(self.judge, f.smallest) and not f.earlier]
        deadline = time.monotonic() + (1 - HILL_CLIMBING_SHARE) * seconds
        self.thresholds = thresholds(self.judge, starts + search.worst_passes(), deadline)
        return found

    def findings(self) -> list[Finding]:
        """The findings among the failures or, if there are none, among the newly found failures."""
        self.judge.progress("looking for likely causes")
        failures = self.with_verdict("failed") or self.with_verdict("new")
        return findings(self.causes, list(map(self.causes.explained, failures)))

    def with_verdict(self, verdict: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if self.verdict(outcome) == verdict]

    def report(self, found: list[Finding] | None, stopped: str = "") -> Report:
        """The report. If `found` is None, its findings are the simplest failures, unshrunk."""
        if found is None:
            found = unshrunk_findings(self.causes, self.with_verdict("failed"))
        revised = {id(failure.case): failure for finding in found for failure in finding.alike}
        self.outcomes[:] = [revised.get(id(outcome.case), outcome) for outcome in self.outcomes]
        return Report(
            target=self.judge.target.name,
            greeting=self.judge.target.greeting,
            options=self.setup.options,
            settings=self.judge.settings,
            outcomes=self.outcomes,
            failures=self.with_verdict("failed"),
            known=self.with_verdict("known"),
            new=self.with_verdict("new"),
            fixed=self.baseline.fixed(self.with_verdict("passed")),
            maybe_worse=sum(map(self.baseline.cannot_tell, self.with_verdict("known"))),
            findings=found,
            thresholds=self.thresholds,
            undefined=self.undefined,
            left_out=self.asker.left_out,
            unanswerable=self.unanswerable,
            searched=self.searched,
            stopped=stopped,
            command_line=self.setup.command_line(),
            to_accept=self.setup.to_accept(),
        )
