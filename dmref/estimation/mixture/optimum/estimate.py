"""Without a proof: an estimate of how many digits are right, and of what the data leave open.

A small residual says little, since EM is slow where the likelihood is nearly flat. So every
parameter is moved a little, and EM converges again. Those that come back show the error, and those
that stay away are not determined.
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
from dmref.estimation.mixture.optimum.models import SPARE_DIGITS, Models
from dmref.estimation.mixture.optimum.parameters import Parameter, Parameters

NUDGE = 1e-4  # the most that a parameter is moved, relative to its size
AWAY = NUDGE / 1_000  # one that ends further than this from where it was has stayed away
ALONG = AWAY / 100  # and if any has, one that ends further than this has moved along with it
TOLERANCE, MOST_STEPS = 1e-13, 1_000
FEW_CELLS = 10_000  # a move can miss a flat direction by chance, so a small table gets three
FAR = 1e12  # an A so many times outside the search's range is as good as its limit, and stays
FLOAT_ERROR = 1e-15
SAFETY = 30  # an estimate of the error is multiplied by this


def estimated(
    parameters: Parameters,
    models: Models,
    model: Model,
    residual: Decimal,
    on_step: Callable[[], None],
) -> Parameters:
    """The parameters of a short model with that residual, and now with the estimate."""
    em, first = models.float_em, models.floats(model, FAR)
    changes: defaultdict[Parameter, float] = defaultdict(float)
    for trial in range(3 if models.data.cells * len(model.weights) < FEW_CELLS else 1):
        step = _converged(em, _nudged(first, Stream(trial, "nudge")), on_step)
        for parameter, change in _changes(parameters, first, step.model):
            changes[parameter] = max(changes[parameter], change)
    limit = AWAY if max(changes.values()) <= AWAY else ALONG
    away = tuple(parameter for parameter, change in changes.items() if change > limit)
    error = SAFETY * max([FLOAT_ERROR, *(change for change in changes.values() if change <= limit)])
    if away:  # what varies with them would vary more, had they been moved further
        digits = -math.log10(error / NUDGE)
    else:  # the error is in proportion to the residual, which may be far below that of floats
        below = math.log10(max(step.change, FLOAT_ERROR)) - residual.adjusted() - 2
        digits = -math.log10(error) + max(0, below if residual else models.digits)
    settled = max(0, min(int(digits), models.digits + SPARE_DIGITS - 2))
    return replace(parameters, settled_digits=settled, flat=away)


def _nudged(model: Model, stream: Stream) -> Model:
    """No two weights move alike, so that a pair of duplicates always shows."""
    size = len(model.weights)
    weights = [weight * (1 + NUDGE * m / size) for m, weight in enumerate(model.weights)]
    alphas = [[a * (1 + NUDGE * (2 * stream.uniform() - 1)) for a in v] for v in model.alphas]
    return Model([weight / sum(weights) for weight in weights], alphas)


def _converged(em: EM, model: Model, on_step: Callable[[], None]) -> Step:
    rule = stationary(em, TOLERANCE)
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
