"""Judging a sampler of counts or of shares. evidence.py has the bound on false alarms."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from dmref.arithmetic import BinaryFormat
from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.parameters import in_alpha
from dmref.oracle.cases.samples import SEEDS, sampler_cases
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.operation import Operation, one_by_one
from dmref.oracle.grading.outcomes import MULTINOMIAL, Outcome, unanswered
from dmref.oracle.grading.samplers.events import Draws, events
from dmref.oracle.grading.samplers.evidence import FALSE_ALARMS, Evidence, threshold
from dmref.oracle.grading.samplers.independence import (
    at_lags,
    between_categories,
    between_draws,
    flags_of,
)
from dmref.oracle.grading.samplers.laws import CountLaw, Law, Row, ShareLaw
from dmref.oracle.grading.samplers.pace import Work, affordable
from dmref.oracle.settings import Settings
from dmref.oracle.targets.protocol import NoAnswer, numbers
from dmref.oracle.targets.target import Target

FEWEST_DRAWS = 160  # a case that asks for fewer is put with more seeds, unless it has many cells
ENOUGH_CELLS = 50_000
NO_OVERDISPERSION = 2**100
SLOW = "slow"  # the problem of a case that passed, but had to be made smaller


class Sampler(Operation):
    """`sample` if it has an n, and otherwise `dirichlet_sample`."""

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
                f" It could see an error of {min(resolutions):.2g} in a probability "
                f"({max(resolutions):.2g} where it draws least); false alarms < {FALSE_ALARMS:g}."
            )
        if slow := len(outcomes) - len(whole):
            lines.append(
                f"Not covered: {self.name} was too slow for {slow:,} large cases, and got smaller "
                "ones. A longer --timeout allows more."
            )
        return lines


class _Failure(Exception):
    """A call that failed by itself, with the case that makes just that call."""


def _judge(case: Case, target: Target, dtype: BinaryFormat) -> Outcome | None:
    if case.arguments["size"] == 0:
        return _judge_no_draws(case, target)
    seeds = _seeds(case)
    try:
        asked = case if case.released else _paced(case, len(seeds), target, dtype)
        law = _law(asked, dtype)
        rows = [row for seed in seeds for row in _rows(_with(asked, seed=seed), target, law)]
    except _Failure as failure:
        outcome: Outcome = failure.args[0]
        return outcome
    outcome = _judge_draws(asked, rows, law)
    slow = outcome.grade is Grade.PASSED and asked.arguments != case.arguments
    return replace(outcome, problem=SLOW) if slow else outcome


def _judge_no_draws(case: Case, target: Target) -> Outcome:
    """A sampler may refuse a size of 0, but not draw."""
    try:
        numbers(target.call(case.operation, case.arguments), 0)
    except NoAnswer as refusal:
        if refusal.problem != "exception":
            raise
    return Outcome(case, Grade.PASSED)


def _seeds(case: Case) -> list[int]:
    """The case's own, its neighbour, one that differs only in a high bit, and random ones."""
    seed, size = case.arguments["seed"], case.arguments["size"]
    if case.released:
        return [seed]
    draws = min(FEWEST_DRAWS, ENOUGH_CELLS // len(case.alphas))
    # Many generators cannot start from 0, and take it for 1.
    seeds = dict.fromkeys([seed, (seed or 1) + 1, seed ^ SEEDS // 2])
    calls, stream = max(math.ceil(draws / size), 2), Stream(seed, "seeds")
    while len(seeds) < calls:
        seeds[2 + stream.below(SEEDS - 2)] = None
    return list(seeds)[:calls]


def _paced(case: Case, calls: int, target: Target, dtype: BinaryFormat) -> Case:
    def resized(work: Work) -> Case:
        return _with(case, size=work.size, **({"n": work.n} if "n" in case.arguments else {}))

    def ask(work: Work) -> None:
        _answer(resized(work), target)

    work = Work(case.arguments.get("n", 1), case.arguments["size"])
    return resized(affordable(work, len(case.alphas), calls, ask, target.seconds[case.operation]))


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
    rows = list(zip(*[iter(_answer(case, target))] * len(law.alpha), strict=True))
    unused = [k for k, a in enumerate(law.alpha) if not a]
    for row in dict.fromkeys(rows):
        if not law.is_possible(row) or (
            unused and any(row[k] > law.dtype.smallest_normal for k in unused)
        ):
            shown = ", ".join(f"{number:.16g}" for number in row[:8]) + ", ..." * (len(row) > 8)
            detail = f"drew [{shown}], which are not {law.description}"
            detail += ", with 0 where alpha is 0" * bool(unused)
            raise _Failure(Outcome(case, Grade.WRONG, "impossible", detail, _underflow(law)))
    return rows


def _judge_draws(case: Case, rows: list[Row], law: Law) -> Outcome:
    last = len(law.alpha) - 1
    # A baseline of version 0.1.0 stays true: its cases get only the tests that it made.
    watched = sorted({0, min(1, last), last}) if case.released else range(last + 1)
    draws = Draws(rows, law, watched)
    single = list(events(draws))
    dependent: list[Evidence] = []
    if case.released:
        for flags in flags_of(draws, [0]).values():
            dependent += at_lags(flags, [1])
    else:
        single += between_categories(draws)
        dependent += between_draws(draws, case.arguments["size"])
    limit = threshold(len(single) + len(dependent))
    # By Pinsker's inequality KL >= 2 (s - p)^2, so a share further than this from p is rejected.
    resolution = min(math.sqrt(limit / (2 * len(rows))), 1.0)
    if found := _strongest(single, limit) or _strongest(dependent, limit):
        cause = "draws share their random numbers" if found in dependent else _cause(draws, limit)
        return Outcome(case, Grade.WRONG, "biased", str(found), cause, resolution=resolution)
    return Outcome(case, Grade.PASSED, resolution=resolution)


def _strongest(evidence: Iterable[Evidence], limit: float) -> Evidence | None:
    """The evidence that is furthest past the limit, if any is."""
    past = (each for each in evidence if each.divergence > limit)
    return max(past, key=lambda each: each.divergence, default=None)


def _cause(draws: Draws, limit: float) -> str:
    law = draws.law
    if isinstance(law, CountLaw):
        alpha = [a / law.alpha.total * NO_OVERDISPERSION for a in law.alpha]
        multinomial = Draws(draws.rows, CountLaw(alpha, law.n, law.dtype), draws.watched)
        if not _strongest(events(multinomial), limit):
            return MULTINOMIAL
    return _underflow(law)


def _underflow(law: Law) -> str:
    return "gamma variates underflow at tiny alpha" if max(law.alpha) < 0.05 else ""
