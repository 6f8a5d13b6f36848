"""Without a proof: an estimate of how many digits are right, and of what the data leave open.

A small residual says little, since EM is slow where the likelihood is nearly flat. So every
parameter is perturbed, and EM converges again. The parameters that return show the size of the
error, and those that do not are not determined by the data.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.acceleration import accelerated_em
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.runs import stationary
from dmref.estimation.mixture.em.step import EM, Step
from dmref.estimation.mixture.optimum.models import GUARD_DIGITS, Models
from dmref.estimation.mixture.optimum.parameters import Parameter, Parameters

PERTURBATION = 1e-4  # the most that a parameter is moved, relative to its size
UNDETERMINED_CHANGE = PERTURBATION / 1_000  # one that ends further off than this has not returned
COUPLED_CHANGE = UNDETERMINED_CHANGE / 100  # if any has not, nor has one that is off by this much
TOLERANCE, MOST_STEPS = 1e-13, 1_000
ROUGH_TOLERANCE = 1e-10  # enough on a large table, if every parameter has returned by then
FEW_CELLS = 10_000  # a perturbation can miss a flat direction, so a small table gets three
BOUNDARY_FACTOR = 1e12  # an A so many times outside the search's range stays on its boundary
FLOAT_ERROR = 1e-15
SAFETY = 30  # an estimate of the error is multiplied by this


def estimated(
    parameters: Parameters,
    models: Models,
    model: Model,
    residual: Decimal,
    on_step: Callable[[], None],
) -> Parameters:
    """The parameters with `settled_digits` and `flat` filled in, for a rounded model."""
    em, first = models.float_em, models.floats(model, BOUNDARY_FACTOR)
    changes: defaultdict[Parameter, float] = defaultdict(float)
    is_small = models.data.cells * len(model.weights) < FEW_CELLS
    for trial in range(3 if is_small else 1):
        start = _perturbed(first, Stream(trial, "nudge"))
        step = _converged(em, start, TOLERANCE if is_small else ROUGH_TOLERANCE, on_step)
        largest = max(change for _, change in _changes(parameters, first, step.model))
        if not is_small and largest > UNDETERMINED_CHANGE / 10:
            step = _converged(em, step.model, TOLERANCE, on_step)
        for parameter, change in _changes(parameters, first, step.model):
            changes[parameter] = max(changes[parameter], change)
    limit = UNDETERMINED_CHANGE if max(changes.values()) <= UNDETERMINED_CHANGE else COUPLED_CHANGE
    flat = tuple(parameter for parameter, change in changes.items() if change > limit)
    error = SAFETY * max([FLOAT_ERROR, *(change for change in changes.values() if change <= limit)])
    if flat:  # the others vary with the flat ones, in proportion to the perturbation
        digits = -math.log10(error / PERTURBATION)
    else:  # the error is in proportion to the residual, which may be far below that of floats
        below = math.log10(max(step.change, FLOAT_ERROR)) - residual.adjusted() - 2
        digits = -math.log10(error) + max(0, below if residual else models.digits)
    settled = max(0, min(int(digits), models.digits + GUARD_DIGITS - 2))
    return replace(parameters, settled_digits=settled, flat=flat)


def _perturbed(model: Model, stream: Stream) -> Model:
    """The model moved a little. No two weights move alike, so that duplicates always show."""
    size = len(model.weights)
    weights = [weight * (1 + PERTURBATION * m / size) for m, weight in enumerate(model.weights)]
    alphas = [
        [a * (1 + PERTURBATION * (2 * stream.uniform() - 1)) for a in v] for v in model.alphas
    ]
    return Model([weight / sum(weights) for weight in weights], alphas)


def _converged(em: EM, model: Model, tolerance: float, on_step: Callable[[], None]) -> Step:
    rule = stationary(em, tolerance)
    for step in islice(accelerated_em(em, model), MOST_STEPS):
        on_step()
        if rule(step):
            break
    return step


def _changes(
    parameters: Parameters, first: Model, second: Model
) -> Iterator[tuple[Parameter, float]]:
    """The relative change in each parameter that is not held on a boundary."""
    for m, (weight, alpha) in enumerate(zip(*first, strict=True)):
        if weight:
            growth = sum(second.alphas[m]) / sum(alpha)
            yield Parameter("weight", m), abs(second.weights[m] / weight - 1)
            if not parameters.boundaries[m]:
                yield Parameter("concentration", m), abs(growth - 1)
            for k, exact in enumerate(parameters.mixture.alphas[m]):
                if exact:
                    yield Parameter("share", m, k), abs(second.alphas[m][k] / alpha[k] / growth - 1)
