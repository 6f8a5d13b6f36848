"""The cases of a sampler. The named ones are fixed, and the others come from the run's seed."""

from collections.abc import Iterator

from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.arguments import Arguments, in_format
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, RandomInputs
from dmref.oracle.cases.parameters import rewritten
from dmref.oracle.cases.plan import is_asked
from dmref.oracle.cases.samples.plans import PLANS, Plan
from dmref.oracle.cases.settings import DRAWS, Settings

SEEDS = 2**31  # R takes no larger seed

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


def sampler_cases(operation: str, regime: str, settings: Settings) -> Iterator[Case]:
    domain, draws_counts = settings.domain, operation == "sample"
    named = _named(regime, settings) if draws_counts else ()
    for released, found in (True, named), (False, _drawn(regime, draws_counts, settings)):
        for label, arguments in found:
            arguments["alpha"] = in_format(arguments["alpha"], domain.dtype)
            if not Case(operation, regime, label, arguments).is_within(domain):
                continue
            own = rewritten(arguments, settings.parameters, domain.dtype)
            if (case := Case(operation, regime, label, own, released=released)).is_within(domain):
                yield case


def _named(regime: str, settings: Settings) -> Iterator[tuple[str, Arguments]]:
    random = RandomInputs(Stream(settings.seed, "sample", regime).below, settings.domain)
    drawn = ("ordinary", f"seed{settings.seed}-0", random.alphas(4, -1, 1), random.total(2, 12), 5)
    for own_regime, label, alpha, n, divisor in [*_NAMED_CASES, drawn]:
        size, seed = max(settings.draws // divisor, 2), random.below(SEEDS)
        if own_regime == regime:
            yield label, {"alpha": alpha, "n": n, "size": size, "seed": seed}


def _drawn(regime: str, draws_counts: bool, settings: Settings) -> Iterator[tuple[str, Arguments]]:
    """The labels and arguments of the planned cases, for a sampler of counts or else of shares."""
    for index, plan in enumerate(PLANS.get(regime, ())):
        wanted = plan.quick or is_asked(index, settings)
        if (
            wanted
            and (draws_counts or not plan.counts_only)
            and plan.is_within(settings.domain, draws_counts)
        ):
            stream = Stream(settings.seed, "sampler", regime, plan.name)
            arguments = _arguments(plan, stream, draws_counts, settings)
            label = f"seed{settings.seed}-{plan.name}"
            if plan.sequence:
                yield from ((f"{label}-{i}", each) for i, each in enumerate(_sequence(arguments)))
            else:
                yield label, arguments


def _arguments(plan: Plan, stream: Stream, draws_counts: bool, settings: Settings) -> Arguments:
    domain = settings.domain
    values = [_alpha(value, stream, domain) for value in plan.alphas]
    categories = min(plan.categories or len(values), domain.max_categories)
    alpha = [values[k % len(values)] for k in range(categories)]
    if plan.categories:
        stream.shuffle(alpha)
    seed = 2 + stream.below(SEEDS - 3) if plan.seed is None else plan.seed
    n = {"n": min(plan.n, domain.largest_n)} if draws_counts else {}
    # A share takes several times as long as a count to write and read.
    draws = plan.draws * settings.draws // DRAWS // (1 if draws_counts else 2)
    size = max(draws // 2, min(plan.draws // 2, 80)) if plan.size is None else plan.size
    return {"alpha": alpha, **n, "size": size, "seed": seed}


def _alpha(value: float | str, stream: Stream, domain: Domain) -> float:
    """The alpha for a plan's value: a text as it is, and for a float a random one within 20%."""
    alpha = float(value) if isinstance(value, str) else value * (800 + stream.below(401)) / 1_000
    if 0.01 <= alpha <= 1_000:  # the user's limits should not cost the cases about other things
        alpha = min(max(alpha, domain.min_alpha or 0), domain.largest_alpha)
    return alpha if isinstance(value, str) else float(f"{alpha:.3g}")


def _sequence(first: Arguments) -> Iterator[Arguments]:
    """Calls that each differ from the last in one thing, which a cache's key may leave out."""
    arguments = first
    alpha, middle = first["alpha"], len(first["alpha"]) // 2
    changes = [
        {},
        *([{"n": first["n"] // 3}, {"n": first["n"]}] if "n" in first else []),
        {"alpha": [*alpha[:middle], min(alpha) / 4, *alpha[middle + 1 :]]},
        {"alpha": alpha},
        {"alpha": sorted(alpha)},
        {"alpha": sorted(alpha, reverse=True)},
        {"alpha": [a / 8 for a in sorted(alpha, reverse=True)]},
        {"size": first["size"] + 37},
        {"size": first["size"] // 2},
    ]
    for change in changes:
        arguments = arguments | change
        yield dict(arguments)
