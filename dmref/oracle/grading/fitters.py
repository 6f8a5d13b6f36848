"""Judging a fitter by its claim and not its path: its parameters are scored again, exactly.

Each failure comes with a proof, which is a set of parameters with a higher likelihood.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from dmref.arithmetic import BinaryFormat
from dmref.distributions import DirichletMixture
from dmref.errors import DmrefError
from dmref.estimation.mixture import score
from dmref.estimation.single import fit
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.corpora import fitter_cases
from dmref.oracle.grading.grades import STABLE_MULTIPLE, Grade
from dmref.oracle.grading.operation import Operation, one_by_one
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.settings import Settings
from dmref.oracle.targets.protocol import NoAnswer, numbers
from dmref.oracle.targets.target import Target
from dmref.textbook import m_step_ml

Rows = Sequence[Sequence[int]]

GAP = 0.01  # nats; what it costs to miss the maximum by a seventh of a standard error
SEEDS = 10
RUNAWAY = 1e6


class Fitter(Operation):
    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        return fitter_cases(self.name, regime, settings.domain, settings.seed)

    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        return one_by_one(cases, lambda case: judge_fit(case, target, settings.domain.dtype))


class MixtureFitter(Fitter):
    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        return one_by_one(cases, lambda case: judge_mixture(case, target, settings.domain.dtype))


def judge_fit(case: Case, target: Target, dtype: BinaryFormat) -> Outcome | None:
    """None if the data has no maximum that every fitter can be expected to find."""
    rows = case.arguments["rows"]
    unused = not all(map(any, zip(*rows, strict=True)))
    if (unused and case.regime != "zeros") or (best := fit(rows)).boundary is not None:
        return None
    alpha = numbers(target.call("fit", case.arguments), len(rows[0]))
    maximum = float(best.loglik)
    gap = maximum - loglik(_model([1.0], [alpha]), rows)
    if gap <= _allowance(maximum, dtype):
        return Outcome(case, Grade.PASSED)
    detail = f"gave {_shown(alpha)}, {gap:.3g} nats below the maximum at {_shown(best.alpha)}"
    cause = "the concentration ran off towards the multinomial" if sum(alpha) > RUNAWAY else ""
    return Outcome(case, Grade.WRONG, "suboptimal", detail, cause)


def judge_mixture(case: Case, target: Target, dtype: BinaryFormat) -> Outcome:
    """Every answer must be stationary. On separated data, one must also match the source."""
    rows, logliks = case.arguments["rows"], []
    goal = loglik(case.source, rows) if case.source else -math.inf
    for attempt in range(SEEDS):
        seeded = replace(
            case, arguments={**case.arguments, "seed": case.arguments["seed"] + attempt}
        )
        model = _mixture(seeded, target)
        logliks.append(reached := loglik(model, rows))
        if reached == -math.inf:
            raise NoAnswer("impossible", "gave a model under which a row has probability 0")
        if (gain := loglik(_improved(model, rows), rows) - reached) > _allowance(reached, dtype):
            detail = f"is not at a stationary point: one more EM step gains {gain:.3g} nats"
            return Outcome(seeded, Grade.WRONG, "unconverged", detail)
        if reached >= goal - _allowance(reached, dtype):
            return Outcome(case, Grade.PASSED)
    gap = goal - max(logliks)
    detail = f"is at best {gap:.3g} nats below the parameters that made the data, on {SEEDS} seeds"
    return Outcome(case, Grade.WRONG, "suboptimal", detail)


def loglik(model: DirichletMixture, rows: Rows) -> float:
    return float(score(model, rows).loglik)


def _allowance(reached: float, dtype: BinaryFormat) -> float:
    """The gap, and what a narrow format cannot see of the log-likelihood."""
    return GAP + STABLE_MULTIPLE * float(dtype.unit_roundoff) * abs(reached)


def _mixture(case: Case, target: Target) -> DirichletMixture:
    components, categories = case.arguments["components"], len(case.arguments["rows"][0])
    flat = numbers(target.call("fit_mixture", case.arguments), components * (1 + categories))
    starts = range(components, len(flat), categories)
    return _model(flat[:components], [flat[start : start + categories] for start in starts])


def _model(weights: list[float], alphas: list[list[float]]) -> DirichletMixture:
    try:
        return DirichletMixture(weights, alphas)
    except DmrefError as error:
        raise NoAnswer("impossible", f"gave no valid model: {error}") from None


def _improved(model: DirichletMixture, rows: Rows) -> DirichletMixture:
    """After one step of EM. Its rounding does not matter, since it is scored exactly."""
    r = [list(map(float, r_m)) for r_m in zip(*score(model, rows).responsibilities, strict=True)]
    alphas = [
        list(map(float, m_step_ml(rows, r_m, alpha) if any(r_m) else alpha))
        for r_m, alpha in zip(r, model.alphas, strict=True)
    ]
    return DirichletMixture([math.fsum(r_m) / len(rows) for r_m in r], alphas)


def _shown(alpha: Sequence[Any]) -> str:
    return f"[{', '.join(format(a, '.4g') for a in alpha[:4])}{', ...' * (len(alpha) > 4)}]"
