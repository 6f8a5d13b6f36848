"""The search for worse errors: hill climbing from the worst cases of each operation and regime."""

import math
import random
import time
from collections.abc import Iterable
from dataclasses import replace

from dmref.oracle.cases.case import Case
from dmref.oracle.cases.classification import regime_of
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.diagnosis import editing
from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.grading.batches import Batch
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.grading.values import ValueOperation

LABEL = "search"
KEPT = 6  # the worst so many cases of an operation and regime are climbed from
STEPS = 16  # tried from one of them in a turn
LARGEST = 200  # numbers in a case; a larger one is too slow to climb from
SPREADS = (1e-3, 0.05, 0.3, 1, 3)  # of a step, in decades

Group = tuple[str, str]  # an operation and a regime


class Search:
    def __init__(self, judge: Judge, outcomes: Iterable[Outcome]) -> None:
        self.judge, self.random = judge, random.Random(judge.settings.seed)
        self.tried = 0
        self.worst: dict[Group, list[Outcome]] = {}
        for outcome in outcomes:
            if can_vary(judge, outcome) and editing.size_of(outcome.case) <= LARGEST:
                self._keep(outcome)

    def found(self) -> list[Outcome]:
        """For each operation and regime, the worst of the search's own cases that is still kept."""
        own = ([each for each in kept if is_searched(each.case)] for kept in self.worst.values())
        return [kept[0] for kept in own if kept]

    def worst_passes(self) -> list[Outcome]:
        """The largest error of each operation and regime that has no failure, largest first."""
        tops = [kept[0] for kept in self.worst.values() if not self.judge.fails(kept[0])]
        return sorted(tops, key=lambda outcome: outcome.error_size, reverse=True)

    def climb(self, deadline: float) -> None:
        while self.worst and time.monotonic() < deadline:
            # Tournament selection: of two random groups, take the one nearer to a first failure.
            kept = max(self.random.choices(list(self.worst.values()), k=2), key=self._priority)
            start = self.random.choice(kept).case
            self.judge.progress(f"searching: {self.tried:,} cases tried")
            for _ in range(STEPS):
                case = self._neighbour(start) if time.monotonic() < deadline else None
                if case and (outcome := self.judge.outcome(case)):
                    self._keep(outcome)
                    if kept[0] is outcome:
                        start = case

    def _priority(self, kept: list[Outcome]) -> tuple[bool, float]:
        return not self.judge.fails(kept[0]), kept[0].error_size

    def _keep(self, outcome: Outcome) -> None:
        if outcome.grade is Grade.ILL_CONDITIONED:
            return
        kept = self.worst.setdefault((outcome.case.operation, outcome.case.regime), [])
        kept.append(outcome)
        kept.sort(key=lambda each: (self.judge.fails(each), each.error_size), reverse=True)
        del kept[KEPT:]

    def _neighbour(self, start: Case) -> Case | None:
        """The case with one number, one argument, all counts or all parameters scaled."""
        numbers, domain = editing.numbers_of(start), self.judge.settings.domain
        chosen = self.random.choice(list(numbers))
        same_argument = [place for place in numbers if place[0] == chosen[0]]
        same_type = [place for place in numbers if type(numbers[place]) is type(numbers[chosen])]
        group = self.random.choice([[chosen], [chosen], same_argument, same_type])
        factor = 10 ** self.random.gauss(0, self.random.choice(SPREADS))
        changes = {place: self._scaled(numbers[place], factor) for place in group}
        if not all(map(math.isfinite, changes.values())):
            return None
        case = editing.with_numbers(start, changes, domain.dtype)
        if case.arguments == start.arguments or not case.is_within(domain):
            return None
        # The search stays within the regimes that were asked for, if it began in one.
        regime = regime_of(case.singles()[0].plain, domain)
        if start.regime not in REGIMES:
            regime = start.regime
        elif regime not in self.judge.settings.regimes:
            return None
        self.tried += 1
        return replace(case, regime=regime, label=f"{LABEL}-{self.tried}", bug="")

    def _scaled(self, number: float, factor: float) -> float:
        if type(number) is float:
            return number * factor
        return max(round(number * factor) + self.random.choice([-1, 0, 0, 1]), 0)


def can_vary(judge: Judge, outcome: Outcome) -> bool:
    """Whether the case has one true answer, and cases like it can be asked quickly."""
    has_truth = isinstance(judge.operations[outcome.case.operation], ValueOperation | Batch)
    return has_truth and outcome.problem not in ("hang", "crash")


def is_searched(case: Case) -> bool:
    return case.label.startswith(f"{LABEL}-")
