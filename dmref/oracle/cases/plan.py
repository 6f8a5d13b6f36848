"""The cases of a value operation: named ones, random ones of each regime, and then the plan.

The plan is every family of points, made into the operation's arguments and sorted by regime.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.arguments import Arguments, in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.classification import regime_of
from dmref.oracle.cases.domain import Domain, RandomInputs
from dmref.oracle.cases.parameters import rewritten
from dmref.oracle.cases.points import bands, edges, scattered, sequences
from dmref.oracle.cases.points.effort import QUICK_SIZES, Draft, Effort
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.cases.settings import CASES, Settings
from dmref.oracle.cases.signatures import Signature

Family = Callable[[RandomInputs, Effort], Iterator[Draft]]

ATTEMPTS = 20  # draws for one case, before the domain is taken to have no room for it
QUICK_THINNING = 100
QUICK_CASES = 5

SEQUENCE = "sequence"
# Each family's name, which is part of its cases' names, and the bug that it looks for.
FAMILIES: dict[str, tuple[Family, str]] = {
    SEQUENCE: (sequences.starts, "an answer that depends on earlier calls"),
    "count": (edges.counts, "the end of a table of factorials"),
    "categories": (edges.categories, "a fixed buffer, or the tail of a vector loop"),
    "parts": (edges.parts, "a fixed limit on the components or rows"),
    "round": (edges.round_alphas, "a special case for round alphas; integer overflow"),
    "pattern": (edges.patterns, "a special case for equal, sorted or zero entries"),
    "band": (bands.few_draws, "a gap where two series change over"),
    "long-band": (bands.many_draws, "a gap where two series change over, at large counts"),
    "sum-band": (bands.sums, "a gap where two series change over, in alpha + count"),
    "power": (edges.powers, "an integer that wraps around"),
    "ratio": (edges.subnormal_ratios, "a ratio of alphas that loses its digits"),
    "corner": (edges.corners, "overflow or underflow where two extremes meet"),
    "decade": (scattered.decades, "overflow or underflow along the way"),
    "data": (scattered.realistic, "a fault on data of a real shape"),
    "random": (scattered.independent, "a fault that needs two conditions at once"),
}


def value_cases(
    operation: str, signature: Signature, effort: Effort, regime: str, settings: Settings
) -> Iterator[Case]:
    """An operation's cases of one regime, in the target's terms."""
    if regime in signature.skips:
        return
    domain, terms = settings.domain, settings.parameters
    named = named_cases(signature, regime, domain)
    drawn = random_cases(operation, signature, regime, settings)
    for case in chain(named, drawn, planned_cases(signature, effort, regime, settings)):
        arguments = rewritten(case.arguments, terms, domain.dtype)
        case = Case(operation, regime, case.label, arguments, case.bug, released=case.released)
        if terms == "alpha" or case.is_within(domain):
            yield case


def is_asked(index: int, settings: Settings) -> bool:
    """Whether a sampler or fitter gets this one of its further cases, which are thinned alike."""
    if settings.quick or not settings.cases:
        return False
    return index % math.ceil(CASES / settings.cases) == 0


def named_cases(signature: Signature, regime: str, domain: Domain) -> Iterator[Case]:
    for hard in signature.hard_cases:
        arguments = signature.named(in_format(hard.values, domain.dtype))
        case = Case("", regime, hard.name, arguments, hard.bug, released=hard.released)
        ceiling = domain.max_alpha or domain.dtype.largest
        if hard.regime == regime and case.is_within(domain, ceiling):
            yield case


def random_cases(
    operation: str, signature: Signature, regime: str, settings: Settings
) -> Iterator[Case]:
    domain, seed = settings.domain, settings.seed
    count = min(settings.cases, QUICK_CASES) if settings.quick else settings.cases
    for index in range(count if REGIMES[regime].released else 0):
        random = RandomInputs(Stream(seed, operation, regime, index).below, domain)
        for _ in range(ATTEMPTS):
            arguments = signature.named(signature.draw(random, regime))
            label = f"seed{seed}-{index}"
            case = Case("", regime, label, arguments, REGIMES[regime].bug, released=True)
            if case.is_within(domain):
                if not settings.quick or _has_quick_shape(case):
                    yield case
                break


def _has_quick_shape(case: Case) -> bool:
    parts = case.arguments.get("weights") or case.arguments.get("rows")
    return case.categories in QUICK_SIZES and (not parts or len(parts) == 2)


def planned_cases(
    signature: Signature, effort: Effort, regime: str, settings: Settings
) -> list[Case]:
    """The plan's cases of one regime. A lower `--cases` thins it, and a higher one adds to it."""
    if not settings.cases:
        return []
    effort = replace(
        effort,
        scattered=effort.scattered + 5 * max(settings.cases - CASES, 0),
        thinning=QUICK_THINNING if settings.quick else math.ceil(CASES / settings.cases),
        quick=settings.quick,
    )
    return plan(signature, effort, settings.domain, settings.seed).get(regime, [])


@lru_cache(maxsize=2)
def plan(signature: Signature, effort: Effort, domain: Domain, seed: int) -> dict[str, list[Case]]:
    """The cases of each regime. They name no operation, since several share one plan."""
    effort = replace(
        effort,
        usual_n=min(effort.usual_n, domain.largest_n),
        most_categories=min(effort.most_categories, domain.most_categories),
    )
    # A name stands for one input, so that of a thinner plan is another name.
    suffix = f"-thin{effort.thinning}" if effort.thinning > 1 else ""
    if effort.quick:
        suffix = "-quick"
    cases = defaultdict(list)
    for name, (_, bug) in FAMILIES.items():
        random = RandomInputs(Stream(seed, *signature.parameters, name).below, domain)
        for index, arguments in enumerate(_arguments(name, signature, random, effort)):
            label = f"seed{seed}-{name}-{index}{suffix}"
            case = Case("", regime_of(arguments, domain), label, arguments, bug)
            if case.is_within(domain):
                cases[case.regime].append(case)
    for regime_cases in cases.values():
        regime_cases += sequences.repeats(regime_cases, effort)
    return dict(cases)


def _arguments(
    family: str, signature: Signature, random: RandomInputs, effort: Effort
) -> Iterator[Arguments]:
    dtype = random.domain.dtype
    for draft in FAMILIES[family][0](random, effort):
        alpha = random.domain.clamped(draft.alpha)
        if len(alpha) < signature.least_categories or _is_all_outside(draft.alpha, random.domain):
            continue
        draft = Draft(draft.x, alpha, draft.central, 2 if effort.quick else draft.parts)
        arguments = signature.named(signature.from_draft(random, draft))
        if family == SEQUENCE:
            for call in sequences.sequence(arguments, random):
                yield {name: in_format(value, dtype) for name, value in call.items()}
        else:
            yield arguments


def _is_all_outside(alpha: list[float], domain: Domain) -> bool:
    return max(alpha) < domain.smallest_alpha or min(alpha) > domain.largest_alpha
