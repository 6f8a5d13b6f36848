"""Judging a fitter by its result and not its steps: its parameters are scored again, exactly.

Each failure comes with a witness: parameters with a higher objective, or the next step.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.em.methods import checked_method
from dmref.estimation.single import Fit, fit
from dmref.estimation.single.boundaries import MEANINGS
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.corpora import fitter_cases
from dmref.oracle.cases.regimes import DEFAULT_REGIMES
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.fitters.answers import model_in
from dmref.oracle.grading.fitters.claims import Claim
from dmref.oracle.grading.grades import STABLE_MULTIPLE, Grade
from dmref.oracle.grading.operation import Operation, one_by_one
from dmref.oracle.grading.outcomes import Outcome, unanswered
from dmref.oracle.targets.functions import PLACE
from dmref.oracle.targets.protocol import NoAnswer
from dmref.oracle.targets.target import Target

GAP = 0.01  # nats; what it costs to miss the maximum by a seventh of a standard error
RELATIVE_GAP = 1e-6  # fitters stop on a relative change, which is more nats on more data
SEEDS = 10
FEW_COMPONENTS = 3
HUGE_CONCENTRATION = 1e6
# Where there is no finite maximum, an error that says so is a right answer too.
REFUSAL = re.compile(
    r"no (finite )?maximum|boundary|(not|n't|no|to|non)[ -]?converge|dispers|identifi"
    r"|\bmultinomial\b",
    re.IGNORECASE,
)
# These are mistakes in the program, whatever their messages say.
BUG = re.compile(r"\b(Attribute|Index|Key|Name|Recursion|Type|UnboundLocal)Error\b")


class Fitter(Operation):
    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        return fitter_cases(self.name, regime, settings)

    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        return one_by_one(cases, partial(judge_fit, target=target, settings=settings))

    def covered(self, outcomes: list[Outcome], settings: Settings) -> list[str]:
        cases = [outcome.case for outcome in outcomes]
        rows = max(len(case.arguments["rows"]) for case in cases)
        return [
            f"{self.name}, as {settings.method}: {len(cases):,} corpora, up to {rows:,} rows, "
            f"{max(case.categories for case in cases):,} categories and "
            f"n = {max(case.n for case in cases):,}."
        ]


class MixtureFitter(Fitter):
    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        return one_by_one(cases, partial(judge_mixture, target=target, settings=settings))


def judge_fit(case: Case, target: Target, settings: Settings) -> Outcome | None:
    """The outcome of `fit`, or None if the data ask more than its method or the regime does."""
    if (claim := _claim(case, settings)) is None:
        return None
    best = fit(claim.counts, prior=claim.method.prior)
    if best.boundary:
        fair = claim.is_maximum and not case.released and _may_approach(settings, best)
        return _on_boundary(case, target, settings, claim, best) if fair else None
    model = model_in(target.call("fit", case.arguments), case, settings)
    if not claim.is_maximum:
        return _unconverged(case, model, claim, settings) or Outcome(case, Grade.PASSED)
    alpha = list(map(float, best.alpha))
    maximum = float(best.loglik) + claim.log_prior(alpha)
    if (gap := maximum - claim.objective(model)) <= _allowance(maximum, settings):
        return Outcome(case, Grade.PASSED)
    [given] = model.alphas
    detail = f"gave {_shown(given)}, {gap:.3g} nats below the maximum at {_shown(alpha)}"
    cause = (
        "the concentration ran off towards the multinomial"
        if given.total > HUGE_CONCENTRATION
        else ""
    )
    return Outcome(case, Grade.WRONG, "suboptimal", detail, cause, relative_error=gap)


def judge_mixture(case: Case, target: Target, settings: Settings) -> Outcome | None:
    """The outcome of `fit_mixture`.

    Every answer must be stationary. On separated data, one must also be as good as the source.
    """
    if (claim := _claim(case, settings)) is None:
        return None
    gaps = []
    for attempt in range(SEEDS):
        arguments = case.arguments | {"seed": case.arguments["seed"] + attempt}
        seeded = replace(case, arguments=arguments) if attempt else case
        try:
            model = model_in(target.call("fit_mixture", seeded.arguments), case, settings)
            if failure := _unconverged(seeded, model, claim, settings):
                return failure
        except NoAnswer as refusal:
            return unanswered(seeded, refusal)
        # A method that maximises nothing may join components that are far apart.
        if case.source is None or not claim.is_maximum:
            return Outcome(case, Grade.PASSED)
        goal = claim.objective(case.source)
        gaps.append(goal - claim.objective(model))
        if gaps[-1] <= _allowance(goal, settings) or _finds_most_components(
            model, case.source, claim
        ):
            return Outcome(case, Grade.PASSED)
    gap = min(gaps)
    detail = f"is at best {gap:.3g} nats below the parameters that made the data, on {SEEDS} seeds"
    return Outcome(case, Grade.WRONG, "suboptimal", detail, relative_error=gap)


def _finds_most_components(model: DirichletMixture, source: DirichletMixture, claim: Claim) -> bool:
    """Whether most of many components are found, and none is a copy or unused.

    That is enough, since among many components a local optimum may join some.
    """
    used = {alpha for weight, alpha in zip(model.weights, model.alphas, strict=True) if weight}
    many = FEW_COMPONENTS < len(used) == len(source.weights)
    return many and 2 * claim.components_found(model, source) > len(used)


def _claim(case: Case, settings: Settings) -> Claim | None:
    """The fitter's claim, or None if a category is never used and the regime does not ask that."""
    rows = case.arguments["rows"]
    if case.regime in DEFAULT_REGIMES and not all(map(any, zip(*rows, strict=True))):
        return None
    return Claim(rows, checked_method(settings.method, settings.prior, None))


def _may_approach(settings: Settings, best: Fit) -> bool:
    """Whether the user's limits on alpha let a fitter go towards this boundary."""
    limits = {"multinomial": settings.domain.max_alpha, "vertices": settings.domain.min_alpha}
    return limits.get(str(best.boundary)) is None


def _on_boundary(
    case: Case, target: Target, settings: Settings, claim: Claim, best: Fit
) -> Outcome:
    assert best.boundary
    supremum, cause = float(best.loglik), f"no finite maximum: {MEANINGS[best.boundary]}"
    try:
        model = model_in(target.call("fit", case.arguments), case, settings)
    except NoAnswer as refusal:
        if _names_the_boundary(refusal):
            return Outcome(case, Grade.PASSED)
        return replace(unanswered(case, refusal), cause=cause)
    if (gap := supremum - claim.objective(model)) <= _allowance(supremum, settings):
        return Outcome(case, Grade.PASSED)
    detail = f"gave {_shown(model.alphas[0])}, {gap:.3g} nats below the supremum"
    return Outcome(case, Grade.WRONG, "suboptimal", detail, cause, relative_error=gap)


def _names_the_boundary(refusal: NoAnswer) -> bool:
    message = PLACE.sub("", refusal.detail)
    is_deliberate = refusal.problem == "exception" and not BUG.search(message)
    return is_deliberate and bool(REFUSAL.search(message))


def _unconverged(
    case: Case, model: DirichletMixture, claim: Claim, settings: Settings
) -> Outcome | None:
    """The failure, if one more step of EM does too much."""
    if floor := claim.method.floor:  # the method itself may take a used category's alpha to 0
        model = DirichletMixture(model.weights, [[a or floor for a in v] for v in model.alphas])
    if (reached := claim.objective(model)) == -math.inf:
        raise NoAnswer("impossible", "gave a model under which the data have probability 0")
    if claim.is_maximum:
        gap = claim.objective(claim.step(model)) - reached
        detail = f"is not at a stationary point: one more EM step gains {gap:.3g} nats"
    else:
        gap = claim.distance_to_step(model)
        detail = f"is not at a fixed point: one more step moves it by {gap:.3g} nats"
    if gap <= _allowance(reached, settings):
        return None
    return Outcome(case, Grade.WRONG, "unconverged", detail, relative_error=gap)


def _allowance(objective: float, settings: Settings) -> float:
    """The nats by which a fitter may fall short, including what a narrow format cannot see."""
    unseen = STABLE_MULTIPLE * float(settings.domain.dtype.unit_roundoff)
    return GAP + (RELATIVE_GAP + unseen) * abs(objective)


def _shown(alpha: Sequence[Any]) -> str:
    shown = ", ".join(f"{float(a):.4g}" for a in alpha[:4])
    return f"[{shown}, ...]" if len(alpha) > 4 else f"[{shown}]"
