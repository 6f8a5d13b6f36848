"""Synthetic corpora for fitters, each drawn afresh from the run's seed."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import NamedTuple

from dmref.distributions import DirichletMixture
from dmref.distributions.count_vectors import dense
from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, RandomInputs
from dmref.oracle.cases.plan import is_asked
from dmref.oracle.cases.settings import Settings

Rows = list[list[int]]


class Recipe(NamedTuple):
    regime: str
    name: str
    rows: int
    totals: tuple[int, int]
    alphas: list[list[float]]
    weights: tuple[float, ...] = (1,)
    separated: bool = False  # so far apart that a fitter must find the components
    edit: Callable[[Rows], Rows] | None = None

    def is_within(self, domain: Domain) -> bool:
        alphas = [a for alpha in self.alphas for a in alpha]
        return (
            self.totals[0] <= domain.largest_n
            and (domain.min_alpha or 0) <= min(alphas) <= max(alphas) <= domain.largest_alpha
            and len(self.alphas[0]) <= domain.max_categories
        )


def _zipf(categories: int, first: float) -> list[float]:
    """Alphas that follow Zipf's law, in an order that is not that of their sizes."""
    return [first / (1 + k * 7 % categories) for k in range(categories)]


def _used(rows: Rows) -> Rows:
    seen = list(map(any, zip(*rows, strict=True)))
    return [list(compress(row, seen)) for row in rows]


def _constant_first(rows: Rows) -> Rows:
    """The rows with a constant first share. A start from moments may divide by its variance."""
    return [[sum(row), *row] for row in rows]


def _constant_last(rows: Rows) -> Rows:
    return [[*row, sum(row)] for row in rows]


def _seen_once(rows: Rows) -> Rows:
    return [[*row, int(i == len(rows) - 1)] for i, row in enumerate(rows)]


def _one_long(rows: Rows) -> Rows:
    return [*rows[:-1], [40 * count for count in rows[-1]]]


def _repeated(rows: Rows) -> Rows:
    return [list(row) for _ in range(80) for row in rows]


def _identical(rows: Rows) -> Rows:
    return [[count + 1 for count in rows[0]] for _ in rows]


def _proportional(rows: Rows) -> Rows:
    return [[sum(row), 2 * sum(row)] for row in rows]


def _vertices(rows: Rows) -> Rows:
    """The rows with all their draws moved to their largest category."""
    moved = [list(dense({row.index(max(row)): sum(row)}, len(row))) for row in rows]
    return _used(moved)


def _empty_ends(rows: Rows) -> Rows:
    return [[0] * len(rows[0]), *rows, [0] * len(rows[0])]


_APART = [[6, 3, 0.25, 0.25, 0.25, 0.25], [0.25, 0.25, 6, 3, 0.25, 0.25], [0.25] * 4 + [6, 3]]
_TWO = [[8, 3, 0.5, 0.5], [0.5, 0.5, 3, 8]]
_TOPICS = [_zipf(150, 12), _zipf(150, 12)[::-1]]
_NINE = [[12 if k == m else 0.3 for k in range(11)] for m in range(9)]

# fmt: off
RELEASED = {
    "fit": [
        Recipe("ordinary", "equal-totals", 60, (20, 20), [[2, 3, 5]]),
        Recipe("ordinary", "unequal-totals", 80, (2, 200), [[0.5, 1.5, 4, 1]]),
        Recipe("tiny-alpha", "0.02", 150, (20, 60), [[0.02, 0.03, 0.05]]),
        Recipe("huge-alpha", "1000", 30, (1_500, 2_000), [[300, 500, 200]]),
        Recipe("huge-n", "1e6", 30, (10**5, 10**6), [[2, 3, 5]]),
        Recipe("sparse", "20", 100, (20, 60), [[0.1] * 20]),
        Recipe("mixed-scale", "0.1", 100, (60, 120), [[0.1, 2, 20]]),
        Recipe("empty", "some-rows", 120, (0, 12), [[1, 2]]),
        Recipe("zeros", "unused", 60, (20, 20), [[2, 0, 5]]),
    ],
    "fit_mixture": [
        Recipe("ordinary", "separated", 90, (30, 60), _APART, (0.5, 0.25, 0.25), True),
        # Where components overlap, the weights sway the E-step, and leaving them out shows.
        Recipe("ordinary", "overlapping", 300, (8, 12), [[9, 3, 2], [2, 4, 6]], (0.875, 0.125)),
    ],
}

RECIPES = {
    "fit": [
        Recipe("ordinary", "many-rows", 10_007, (2, 12), [[0.6, 1.5, 1]]),
        Recipe("ordinary", "sorted-rows", 1_300, (5, 40), [[3, 1, 0.5, 2]], edit=sorted),
        Recipe("ordinary", "repeated-rows", 500, (3, 4), [[1, 0.5]]),
        Recipe("ordinary", "two-rows", 2, (50, 60), [[1, 2, 1, 2, 1, 2, 1]], edit=_used),
        Recipe("ordinary", "seven-rows", 7, (30, 60), [[1, 2, 1]]),
        Recipe("ordinary", "square", 9, (40, 60), [_zipf(9, 6)], edit=_used),
        Recipe("ordinary", "equal-alphas", 33, (10, 60), [[1] * 17]),
        Recipe("moderate", "tens", 129, (50, 300), [[12, 40, 25]]),
        Recipe("moderate", "wide-totals", 65, (1, 4_000), [[2, 0.7, 4]]),
        Recipe("ordinary", "short-rows", 400, (1, 3), [[0.4, 0.8, 0.5]]),
        Recipe("moderate", "one-long-row", 40, (10, 20), [[2, 1, 3]], edit=_one_long),
        Recipe("ordinary", "constant-first", 50, (10, 30), [[0.5, 1, 0.5]], edit=_constant_first),
        Recipe("ordinary", "constant-last", 50, (10, 30), [[0.5, 1, 0.5]], edit=_constant_last),
        Recipe("tiny-alpha", "0.002", 800, (20, 60), [[0.001, 0.004, 0.002]]),
        Recipe("tiny-alpha", "vertices", 12, (2, 20), [[0.01, 0.02, 0.01]], edit=_vertices),
        Recipe("huge-alpha", "1e5", 24, (10**6, 3 * 10**6), [[30_000, 50_000, 20_000]]),
        Recipe("huge-alpha", "multinomial", 30, (8, 12), [[3e4, 5e4, 2e4]]),
        Recipe("huge-alpha", "identical-rows", 6, (7, 7), [[3e4, 5e4, 2e4]], edit=_identical),
        Recipe("huge-alpha", "proportional-rows", 8, (1, 6), [[3e4, 6e4]], edit=_proportional),
        Recipe("huge-n", "5e4", 40, (20_000, 90_000), [[0.3, 8, 2]]),
        Recipe("huge-n", "3e9-in-all", 40, (9 * 10**5, 10**6), [[6, 2]], edit=_repeated),
        Recipe("many-categories", "microbiome", 70, (200, 2_000), [_zipf(130, 5)], edit=_used),
        Recipe("many-categories", "words", 100, (40, 200), [_zipf(400, 12)], edit=_used),
        Recipe("many-categories", "more-words", 25, (300, 600), [_zipf(1_500, 100)], edit=_used),
        Recipe("near-certain", "99.5%", 200, (30, 60), [[0.05, 20, 0.05]]),
        Recipe("mixed-scale", "seen-once", 300, (20, 60), [[0.5, 1]], edit=_seen_once),
        Recipe("mixed-scale", "0.01", 120, (300, 1_000), [[60, 0.01, 1]]),
        Recipe("empty", "at-the-ends", 40, (5, 30), [[1, 2, 3]], edit=_empty_ends),
        Recipe("empty", "single-draws", 40, (0, 1), [[1, 2, 3]]),
        Recipe("empty", "one-category", 10, (0, 20), [[1]]),
        Recipe("zeros", "unused-ends", 60, (10, 30), [[0, 2, 0.5, 0]]),
    ],
    "fit_mixture": [
        Recipe("ordinary", "many-rows", 2_100, (6, 16), [[5, 1, 1], [1, 2, 5]], (0.7, 0.3),
               edit=sorted),
        Recipe("ordinary", "one-component", 60, (10, 40), [[1, 2, 0.5]], (1,), True),
        Recipe("ordinary", "nine-components", 181, (20, 40), _NINE, (0.2, *[0.1] * 8), True),
        Recipe("ordinary", "rare-component", 400, (20, 40), _TWO, (0.98, 0.02)),
        Recipe("ordinary", "two-categories", 150, (20, 60), [[9, 1.5], [1, 7]], (0.6, 0.4), True),
        Recipe("moderate", "wide-totals", 130, (1, 500), _TWO, (0.35, 0.65), True),
        Recipe("tiny-alpha", "0.02", 120, (20, 60), [[3, 2, 0.02, 0.02], [0.02, 0.02, 2, 3]],
               (0.6, 0.4)),
        Recipe("huge-n", "one-long-row", 40, (700, 1_200), _TWO, (0.6, 0.4), True, _one_long),
        Recipe("many-categories", "words", 60, (300, 600), _TOPICS, (0.6, 0.4), edit=_used),
        Recipe("mixed-scale", "concentrations", 120, (60, 120), [[40, 20, 4], [0.3, 0.6, 3]],
               (0.5, 0.5), True),
        Recipe("empty", "some-rows", 150, (0, 30), _TWO, (0.7, 0.3)),
        Recipe("zeros", "unused", 80, (20, 40), [[8, 0, 1, 1], [1, 0, 1, 8]], (0.6, 0.4)),
    ],
}
# fmt: on


def _random_recipes(settings: Settings) -> Iterator[Recipe]:
    """The numbers of rows and categories, the totals and the alphas vary independently."""
    for index in range(0 if settings.quick else settings.cases):
        random = RandomInputs(Stream(settings.seed, "recipe", index).below, settings.domain)
        alpha = random.alphas(random.total(2, 70), -1, random.between(-1, 0))
        rows, longest = random.total(12, 4_000 // len(alpha)), random.total(30, 300)
        totals = random.choice([1, 10, longest]), longest
        yield Recipe("moderate", f"random{index}", rows, totals, [alpha], edit=_used)


def fitter_cases(operation: str, regime: str, settings: Settings) -> Iterator[Case]:
    domain, seed = settings.domain, settings.seed
    drawn = _random_recipes(settings) if (operation, regime) == ("fit", "moderate") else ()
    further = [r for i, r in enumerate(RECIPES[operation]) if is_asked(i, settings)]
    for recipe in [*RELEASED[operation], *further, *drawn]:
        if recipe.regime != regime or not recipe.is_within(domain):
            continue
        random = RandomInputs(Stream(seed, operation, regime, recipe.name).below, domain)
        source = DirichletMixture(recipe.weights, recipe.alphas)
        totals = [random.total(*recipe.totals) for _ in range(recipe.rows)]
        rows = [list(row) for row in source.sample(totals, seed=random.below(2**64)).rows]
        arguments: Arguments = {"rows": recipe.edit(rows) if recipe.edit else rows}
        if operation == "fit_mixture":
            arguments |= {"components": len(recipe.weights), "seed": random.below(2**30)}
        case = Case(
            operation,
            regime,
            f"seed{seed}-{recipe.name}",
            arguments,
            source=source if recipe.separated else None,
            released=recipe in RELEASED[operation],
        )
        if case.n <= domain.largest_n:
            yield case
