"""The arguments of `em_step`: a mixture around a point, and rows for each of its components."""

import math

from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.hard_cases import Hard
from dmref.oracle.cases.points.effort import Draft
from dmref.oracle.cases.signatures import MIXTURE, POSSIBLE_POINT, Signature, Values

FEW_PARTS = 12  # up to so many, the components are as many as the rows
MOST_COMPONENTS = 70
CELLS = 4_000  # rows times categories, in a corpus that has many of both


def _from_draft(random: RandomInputs, draft: Draft) -> Values:
    components, size = _shape(random, draft)
    room = _most_draws(random, draft)
    components = min(components, max(room // max(sum(draft.x), 1), 2))
    x, weights, alphas = MIXTURE.from_draft(random, draft._replace(parts=components))
    rows, room = [x], room - sum(x) * components
    for index in range(size - 1):
        n = min(random.total(0, max(sum(x), 3)), room // components)
        if n < 0:
            break
        row = random.near_mean(alphas[index % components], n)
        rows.append(random.choice(rows[1:]) if index and random.one_in(6) else row)
        room -= max(sum(rows[-1]), 1) * components
    return random.shuffled(rows), weights, alphas


def _shape(random: RandomInputs, draft: Draft) -> tuple[int, int]:
    """The numbers of components and of rows."""
    if draft.parts in (1, 3) and random.one_in(2):
        return draft.parts, random.total(1, max(CELLS // len(draft.x), 2))
    if draft.parts <= FEW_PARTS:
        return draft.parts, draft.parts + 1
    if draft.parts <= MOST_COMPONENTS and random.one_in(4):
        return draft.parts, 3
    return random.between(2, 3), draft.parts


def _most_draws(random: RandomInputs, draft: Draft) -> int:
    """A limit on the draws, summed over all rows and components.

    A target with a low limit on n may work in fractions, which each draw makes longer.
    """
    exponent = max(abs(math.frexp(a)[1]) for a in draft.alpha)
    return random.domain.largest_n**2 // 15 // (1 + exponent // 50)


def _draw(random: RandomInputs, regime: str) -> Values:
    x, alpha = POSSIBLE_POINT.draw(random, regime)
    parts = random.between(1, 4)
    return _from_draft(random, Draft(x, alpha, central=random.one_in(2), parts=parts))


_TWO = [0.5, 0.5], [[3.0, 1.0], [1.0, 3.0]]
_NAMED = [
    Hard("textbook", "ordinary", "a mistake in the formula", ([[2, 0], [0, 2]], *_TWO)),
    Hard(
        "empty-row", "ordinary", "an empty row left out of the weights", ([[2, 1], [0, 0]], *_TWO)
    ),
    Hard("unused", "zeros", "a floor on a new alpha of 0", ([[2, 0], [3, 0]], *_TWO)),
]

STEP = Signature(
    ("rows", "weights", "alphas"), _NAMED, _draw, _from_draft, ("off-support", "empty")
)
