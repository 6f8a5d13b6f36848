"""`NAME_batch`: a value operation with a leading axis on each argument and on the result.

Its batches are made of that operation's own cases, so it is asked all that the operation is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice, tee
from typing import Any, Self

from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.arguments import flattened
from dmref.oracle.cases.case import BATCH, Case
from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.plan import SEQUENCE
from dmref.oracle.cases.settings import CASES, Settings
from dmref.oracle.grading.expectations import Answer
from dmref.oracle.grading.operation import Operation
from dmref.oracle.grading.outcomes import Outcome, unanswered, worst
from dmref.oracle.grading.values import ValueOperation, results_in
from dmref.oracle.targets.protocol import NoAnswer
from dmref.oracle.targets.target import Target

SIZES = [*range(1, 34), 63, 64, 65, 127, 129, 257]
QUICK_SIZE = 4
LONGEST = 1_100
MIXED = "mixed-scale"  # the regime of batches whose rows come from all the regimes
MIXED_SIZE, MIXED_BATCHES, MIXED_CATEGORIES = 6, 12, 130


@dataclass(frozen=True, eq=False)
class Batch(Operation):
    single: ValueOperation

    @classmethod
    def of(cls, single: ValueOperation) -> Self:
        name, cost = single.name + BATCH, single.cost
        return cls(
            name, single.parameters, single, cost=cost, largest_n=single.largest_n, time_factor=6
        )

    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        random = RandomInputs(Stream(settings.seed, self.name, regime).below, settings.domain)
        batches = _batches(list(self.single.cases(regime, settings)), random, settings.quick)
        if regime == MIXED:
            everything = [c for name in settings.regimes for c in self.single.cases(name, settings)]
            batches = chain(batches, _mixed_batches(everything, random, settings))
        for index, rows in enumerate(batches):
            yield self.stacked(rows, regime, f"seed{settings.seed}-{index}")

    def stacked(self, rows: list[Case], regime: str, label: str) -> Case:
        arguments = {name: [row.arguments[name] for row in rows] for name in rows[0].arguments}
        return Case(self.name, regime, label, arguments, "rows that affect each other")

    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        fair = (pair for case in cases if (pair := self._fair_part(case, settings)))
        asked, waiting = tee(fair)
        replies = target.answers((self.name, case.arguments) for case, _ in asked)
        for reply, (case, expected) in zip(replies, waiting, strict=False):
            yield self.outcome(case, expected, reply, settings)

    def expected(self, case: Case, settings: Settings) -> list[Answer] | None:
        """The true answer for each row, or None if a row has no fair answer."""
        part = self._fair_part(case, settings)
        return part[1] if part and part[0] is case else None

    def outcome(
        self, case: Case, expected: list[Answer], reply: Any, settings: Settings
    ) -> Outcome:
        """The outcome of the worst row, where a failure is worse than an ill-conditioned row."""
        size = len(expected[0])
        results = results_in(reply, size * len(expected), settings.domain.dtype)
        if isinstance(results, NoAnswer):
            return unanswered(case, results)
        outcomes = [
            self.single.outcome(row, answer, results[i * size : (i + 1) * size], settings)
            for i, (row, answer) in enumerate(zip(case.singles(), expected, strict=True))
        ]
        failures = [o for o in outcomes if o.grade.falls_short_of(settings.require)]
        top = worst(failures or outcomes)
        row = next(i for i, outcome in enumerate(outcomes) if outcome is top)
        return replace(top, case=case, entry=row * size + (top.entry or 0))

    def row_of(self, outcome: Outcome) -> Outcome:
        """The same outcome, as that of its worst row asked alone."""
        row, entry = self._row_and_entry(outcome.case, outcome.entry or 0)
        return replace(outcome, case=outcome.case.singles()[row], entry=entry)

    def place(self, case: Case, entry: int) -> str:
        row, entry = self._row_and_entry(case, entry)
        return f"[{row}]{self.single.place(case.singles()[row], entry)}"

    def _row_and_entry(self, case: Case, entry: int) -> tuple[int, int]:
        return divmod(entry, len(flattened(self.single.true_answer(case.singles()[0].arguments))))

    def _fair_part(self, case: Case, settings: Settings) -> tuple[Case, list[Answer]] | None:
        """The batch without the rows that have no fair answer, and the answers of the rest."""
        rows = case.singles()
        fair = [(row, answer) for row in rows if (answer := self.single.expected(row, settings))]
        if not fair:
            return None
        if len(fair) < len(rows):
            case = self.stacked([row for row, _ in fair], case.regime, case.label)
        return case, [answer for _, answer in fair]


def by_shape(cases: Iterable[Case]) -> list[list[Case]]:
    """The groups of cases that can share a batch."""
    groups = defaultdict(list)
    for case in cases:
        lengths = [len(value) for value in case.arguments.values() if type(value) is list]
        groups[case.categories, *lengths].append(case)
    return list(groups.values())


def _batches(cases: list[Case], random: RandomInputs, quick: bool) -> Iterator[list[Case]]:
    # A sequence keeps its order, so that a batch has rows that differ in one argument alone.
    in_order = [case for case in cases if SEQUENCE in case.label]
    others = [case for case in cases if SEQUENCE not in case.label]
    sizes = cycle([QUICK_SIZE] if quick else random.shuffled(SIZES))
    for group in by_shape(in_order):
        for start in range(0, len(group), QUICK_SIZE):
            yield _filled(group[start : start + QUICK_SIZE], QUICK_SIZE)
    for group in by_shape(random.shuffled(others)):
        # As many rows as categories hides a mix-up of the axes from any test of shapes.
        rows, size = iter(group), next(sizes) if quick else group[0].categories
        while batch := list(islice(rows, size)):
            yield _filled(batch, size) if quick else batch
            size = next(sizes)


def _mixed_batches(
    cases: list[Case], random: RandomInputs, settings: Settings
) -> Iterator[list[Case]]:
    size = QUICK_SIZE if settings.quick else MIXED_SIZE
    groups = [g for g in by_shape(cases) if len(g) > 1 and g[0].categories <= MIXED_CATEGORIES]
    for group in groups:
        regimes = defaultdict(list)
        for case in group:
            regimes[case.regime].append(case)
        choices = list(regimes.values())
        for _ in range(min(len(group) // 20 + 1, MIXED_BATCHES)):
            yield [random.choice(random.choice(choices)) for _ in range(size)]
    if groups and not settings.quick and settings.cases >= CASES:
        commonest = max(groups, key=len)
        yield _filled(random.shuffled(commonest), LONGEST)


def _filled(rows: list[Case], size: int) -> list[Case]:
    return list(islice(cycle(rows), size))
