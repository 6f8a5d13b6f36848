"""Judging a sampler of counts or of shares. evidence.py has the bound on false alarms."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from statistics import median

from dmref.arithmetic import BinaryFormat
from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.parameters import in_alpha
from dmref.oracle.cases.samples import SEEDS, sampler_cases
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.operation import Operation, one_by_one
from dmref.oracle.grading.outcomes import Outcome, unanswered
from dmref.oracle.grading.samplers.evidence import FALSE_ALARMS
from dmref.oracle.grading.samplers.laws import CountLaw, Law, Row, ShareLaw
from dmref.oracle.grading.samplers.pace import Work, within_time
from dmref.oracle.grading.samplers.verdict import underflow, verdict
from dmref.oracle.targets.protocol import NoAnswer, numbers
from dmref.oracle.targets.target import Target

FEWEST_DRAWS = (
    160  # a case that asks for fewer is repeated with more seeds, unless it has many cells
)
ENOUGH_CELLS = 50_000
SLOW = "slow"  # the problem of a case that passed, but had to be made smaller


class Sampler(Operation):
    """The operation `sample` if it takes an n, and otherwise `dirichlet_sample`."""

    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        return sampler_cases(self.name, regime, settings)

    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        return one_by_one(cases, partial(_judge, target=target, dtype=settings.domain.dtype))

    def covered(self, outcomes: list[Outcome], settings: Settings) -> list[str]:
        whole = [outcome.case for outcome in outcomes if outcome.problem != SLOW]
        extent = f"up to {max((case.categories for case in whole), default=0):,} categories"
        if "n" in self.parameters:
            extent += f" and n = {max((case.n for case in whole), default=0):,}"
        lines = [f"{self.name}: {len(outcomes):,} cases, {extent}."]
        if resolutions := [o.resolution for o in outcomes if o.resolution is not None]:
            lines[0] += (
                f" A frequency that is off by {min(resolutions):.2g} is rejected "
                f"({median(resolutions):.2g} in a typical case); false alarms < {FALSE_ALARMS:g}."
            )
        if slow := len(outcomes) - len(whole):
            lines.append(
                f"Not covered: {self.name} was too slow for {slow:,} large cases, and got smaller "
                "ones. A longer --timeout allows more."
            )
        return lines


class _Failure(Exception):
    """A call that failed by itself, with the case that makes just that call."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def _judge(case: Case, target: Target, dtype: BinaryFormat) -> Outcome:
    if case.arguments["size"] == 0:
        return _judge_no_draws(case, target)
    seeds = _seeds(case)
    try:
        asked = case if case.released else _paced(case, len(seeds), target, dtype)
        law = _law(asked, dtype)
        rows = [row for seed in seeds for row in _rows(_with(asked, seed=seed), target, law)]
    except _Failure as failure:
        return failure.outcome
    outcome = verdict(asked, rows, law)
    slow = outcome.grade is Grade.PASSED and asked.arguments != case.arguments
    return replace(outcome, problem=SLOW) if slow else outcome


def _judge_no_draws(case: Case, target: Target) -> Outcome:
    """The outcome at a size of 0, which a sampler may refuse, but must not answer with draws."""
    try:
        numbers(target.call(case.operation, case.arguments), 0)
    except NoAnswer as refusal:
        if refusal.problem != "exception":
            raise
    return Outcome(case, Grade.PASSED)


def _seeds(case: Case) -> list[int]:
    """The seeds to ask with: the case's own, the next, one with a high bit flipped, and others."""
    seed, size = case.arguments["seed"], case.arguments["size"]
    if case.released:
        return [seed]
    draws = min(FEWEST_DRAWS, ENOUGH_CELLS // len(case.alphas))
    # Many generators cannot start from 0, and take it for 1.
    seeds = dict.fromkeys([seed, (seed or 1) + 1, seed ^ (SEEDS // 2)])
    calls, stream = max(math.ceil(draws / size), 2), Stream(seed, "seeds")
    while len(seeds) < calls:
        seeds[2 + stream.below(SEEDS - 2)] = None
    return list(seeds)[:calls]


def _paced(case: Case, calls: int, target: Target, dtype: BinaryFormat) -> Case:
    """The case, made smaller if the sampler is too slow for it."""

    def resized(work: Work) -> Case:
        return _with(case, size=work.size, **({"n": work.n} if "n" in case.arguments else {}))

    def ask(work: Work) -> None:
        _answer(resized(work), target)

    work = Work(case.arguments.get("n", 1), case.arguments["size"])
    return resized(within_time(work, len(case.alphas), calls, ask, target.seconds[case.operation]))


def _with(case: Case, **changes: int) -> Case:
    arguments = case.arguments | changes
    return case if arguments == case.arguments else replace(case, arguments=arguments)


def _law(case: Case, dtype: BinaryFormat) -> Law:
    alpha = in_alpha(case.arguments)["alpha"]
    return CountLaw(alpha, case.n, dtype) if "n" in case.arguments else ShareLaw(alpha, dtype)


def _answer(case: Case, target: Target) -> list[float]:
    try:
        answer = target.call(case.operation, case.arguments)
        return numbers(answer, case.arguments["size"] * len(case.alphas))
    except NoAnswer as refusal:
        raise _Failure(unanswered(case, refusal)) from None


def _rows(case: Case, target: Target, law: Law) -> list[Row]:
    """The draws of one call. An impossible one is a _Failure."""
    flat, width = _answer(case, target), len(law.alpha)
    rows = [tuple(flat[start : start + width]) for start in range(0, len(flat), width)]
    unused = [k for k, a in enumerate(law.alpha) if not a]
    for row in dict.fromkeys(rows):
        stray = unused and max(row[k] for k in unused) > law.dtype.smallest_normal
        if stray or not law.is_possible(row):
            shown = ", ".join(f"{number:.16g}" for number in row[:8])
            more = ", ..." if len(row) > 8 else ""
            detail = f"drew [{shown}{more}], which are not {law.description}"
            if unused:
                detail += ", with 0 where alpha is 0"
            raise _Failure(Outcome(case, Grade.WRONG, "impossible", detail, underflow(law)))
    return rows
