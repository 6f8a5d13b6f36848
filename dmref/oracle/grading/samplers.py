"""Judging a sampler, with a bound on false alarms that holds at any number of draws.

If an event of chance p is seen in a share s of N independent trials, Chernoff's bound gives
P(N KL(s, p) > t) <= 2 exp(-t). With t = log(2 events / delta), a right sampler fails on any
of the run's events with a chance under delta.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.arguments import in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, RandomInputs
from dmref.oracle.grading.causes import MULTINOMIAL
from dmref.oracle.grading.events import Event, Row, statistics
from dmref.oracle.grading.grades import Grade
from dmref.oracle.grading.operation import Operation, one_by_one
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.settings import Settings
from dmref.oracle.targets.protocol import numbers
from dmref.oracle.targets.target import Target

FALSE_ALARMS = 1e-9
NO_OVERDISPERSION = 2.0**100

# regime, name, alpha, n, and a divisor of the number of draws, so that a slow urn can finish
_NAMED_CASES = [
    ("ordinary", "textbook", [3.0, 4.0, 5.0], 6, 1),
    ("ordinary", "below-1", [0.25, 0.5, 0.75], 4, 1),
    ("tiny-alpha", "1e-2", [0.01, 0.02, 0.03], 5, 5),
    ("tiny-alpha", "1e-4", [1e-4, 2e-4, 3e-4], 5, 1),
    ("tiny-alpha", "1e-20", [1e-20, 2e-20, 3e-20], 5, 5),
    ("tiny-alpha", "1e-300", [1e-300, 2e-300, 3e-300], 5, 5),
    ("huge-alpha", "1e3", [1e3, 2e3, 3e3], 5, 5),
    ("huge-alpha", "1e20", [1e20, 2e20, 3e20], 5, 5),
    ("huge-alpha", "1e299", [1e299, 2e299, 3e299], 5, 5),
    ("huge-n", "2000", [2.0, 3.0, 5.0], 2_000, 50),
    ("sparse", "30", [0.0625] * 30, 8, 10),
    ("near-certain", "1e-3", [1.0, 1e-3], 10, 5),
    ("near-certain", "1e-17", [1e-17, 1.0], 10, 5),
    ("mixed-scale", "1e3", [1e-3, 500.0, 1e3], 8, 5),
    ("empty", "nothing", [1.0, 2.0], 0, 50),
    ("zeros", "unused", [1.0, 0.0, 2.0], 5, 5),
    ("subnormal", "smallest", [5e-324, 1e-323], 5, 5),
]


class Sampler(Operation):
    def cases(self, regime: str, settings: Settings) -> Iterator[Case]:
        return sampler_cases(regime, settings.domain, settings.draws, settings.seed)

    def judge(self, cases: Iterable[Case], target: Target, settings: Settings) -> Iterator[Outcome]:
        planned = (case for regime in settings.regimes for case in self.cases(regime, settings))
        threshold = threshold_for(planned)
        return one_by_one(cases, lambda case: judge_sampler(case, target, threshold))


def sampler_cases(regime: str, domain: Domain, draws: int, seed: int) -> Iterator[Case]:
    random = RandomInputs(Stream(seed, "sample", regime).below, domain)
    drawn = ("ordinary", f"seed{seed}-0", random.alphas(4, -1, 1), random.total(2, 12), 5)
    for own_regime, label, alpha, n, divisor in [*_NAMED_CASES, drawn]:
        size = max(draws // divisor, 2)
        exact = in_format(alpha, domain.dtype)
        arguments = {"alpha": exact, "n": n, "size": size, "seed": random.below(2**31)}
        case = Case("sample", regime, label, arguments)
        if own_regime == regime and case.is_within(domain):
            yield case


def threshold_for(cases: Iterable[Case]) -> float:
    """The t above, for a run of these cases."""
    events = sum(len(s.events) for case in cases for s in statistics(tuple(case.alphas), case.n))
    return math.log(2 * max(events, 1) / FALSE_ALARMS)


class Evidence(NamedTuple):
    divergence: float  # N KL(s, p)
    event: Event
    seen: int
    trials: int


def judge_sampler(case: Case, target: Target, threshold: float) -> Outcome:
    categories = len(case.alphas)
    flat = numbers(target.call("sample", case.arguments), case.arguments["size"] * categories)
    rows = list(zip(*[iter(flat)] * categories, strict=True))
    for row in dict.fromkeys(rows):
        if not all(count.is_integer() and count >= 0 for count in row) or sum(row) != case.n:
            shown = ", ".join(f"{count:g}" for count in row)
            detail = f"drew [{shown}], which are not counts that sum to {case.n}"
            return Outcome(case, Grade.WRONG, "impossible", detail, _underflow(case))
    return _judge_chances(case, [tuple(map(int, row)) for row in rows], threshold)


def _judge_chances(case: Case, rows: list[Row], threshold: float) -> Outcome:
    # By Pinsker's inequality KL >= 2 (s - p)^2, so a share further than this from p is rejected.
    resolution = math.sqrt(threshold / (2 * len(rows)))
    divergence, event, seen, trials = _strongest(rows, case.alphas, case.n)
    if divergence <= threshold:
        return Outcome(case, Grade.PASSED, resolution=resolution)
    detail = (
        f"{event.description} in {seen:,} of {trials:,} trials; its chance is {event.chance:.3g}"
    )
    cause = _likely_cause(case, rows, threshold)
    return Outcome(case, Grade.WRONG, "biased", detail, cause, resolution=resolution)


def _strongest(rows: list[Row], alpha: list[float], n: int) -> Evidence:
    """The event that speaks most against these parameters."""
    found = []
    for observe, events in statistics(tuple(alpha), n):
        tally = observe(rows)
        trials = tally.total()
        for event in events:
            seen = sum(times for value, times in tally.items() if value in event.values)
            sides = (seen, event.chance), (trials - seen, 1 - event.chance)
            divergence = sum(c * (math.log(c / trials) - float(p.log())) for c, p in sides if c)
            found.append(Evidence(divergence, event, seen, trials))
    return max(found, key=lambda evidence: evidence.divergence)


def _likely_cause(case: Case, rows: list[Row], threshold: float) -> str:
    largest = max(case.alphas)
    limit = [alpha / largest * NO_OVERDISPERSION for alpha in case.alphas]
    if _strongest(rows, limit, case.n).divergence <= threshold:
        return MULTINOMIAL
    return _underflow(case)


def _underflow(case: Case) -> str:
    return "gamma variates underflow at tiny alpha" if max(case.alphas) < 0.05 else ""
