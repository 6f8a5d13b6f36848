"""Synthetic corpora for fitters, each drawn afresh from the run's seed."""

from collections.abc import Iterator
from typing import NamedTuple

from dmref.distributions import DirichletMixture
from dmref.distributions.sampling.stream import Stream
from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain, RandomInputs


class Recipe(NamedTuple):
    regime: str
    name: str
    rows: int
    totals: tuple[int, int]
    alphas: list[list[float]]
    weights: tuple[float, ...] = (1,)
    separated: bool = False  # so far apart that a fitter must find the components


_APART = [[6, 3, 0.25, 0.25, 0.25, 0.25], [0.25, 0.25, 6, 3, 0.25, 0.25], [0.25] * 4 + [6, 3]]

RECIPES = {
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
        Recipe("ordinary", "separated", 90, (30, 60), _APART, (0.5, 0.25, 0.25), separated=True),
        # Where components overlap, the weights sway the E-step, and leaving them out shows.
        Recipe("ordinary", "overlapping", 300, (8, 12), [[9, 3, 2], [2, 4, 6]], (0.875, 0.125)),
    ],
}


def fitter_cases(operation: str, regime: str, domain: Domain, seed: int) -> Iterator[Case]:
    for recipe in RECIPES[operation]:
        largest_alpha = max(map(max, recipe.alphas))
        fits = recipe.totals[0] <= domain.largest_n and largest_alpha <= domain.largest_alpha
        if recipe.regime != regime or not fits:
            continue
        random = RandomInputs(Stream(seed, operation, regime, recipe.name).below, domain)
        source = DirichletMixture(recipe.weights, recipe.alphas)
        totals = [random.total(*recipe.totals) for _ in range(recipe.rows)]
        rows = [list(row) for row in source.sample(totals, seed=random.below(2**64)).rows]
        arguments: Arguments = {"rows": rows}
        if len(recipe.weights) > 1:
            arguments |= {"components": len(recipe.weights), "seed": random.below(2**30)}
        label = f"seed{seed}-{recipe.name}"
        yield Case(operation, regime, label, arguments, source=source if recipe.separated else None)
