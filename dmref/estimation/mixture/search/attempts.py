"""The search for a good optimum, in floats: several starts, then moves from the best of them.

Each attempt has a random stream of its own, and sees only what earlier rounds found. So the
result does not depend on how many attempts run at once, or where.
"""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.acceleration import accelerated_em
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import Method, Smoothed, is_like_text
from dmref.estimation.mixture.em.runs import Limits, Observer, Run, run_until, small_gain
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.search.clustering import as_points, cluster_labels
from dmref.estimation.mixture.search.reassignment import annealed, moved_singly
from dmref.estimation.mixture.search.split_merge import LEAST_GAIN, SplitMerge
from dmref.estimation.mixture.search.starts import from_labels, k_means_labels, pooled

ROUND = 4  # the moves that start from the same model, and so can run at once
MOST_STARTS = 6
BUDGET = 1_000_000  # for all the attempts, in look-ups by one component in one step
TABLE_COST, ROW_COST = 20, 50  # in look-ups: of a place in the table, and of a row's own work
NEGLIGIBLE = 1e-3  # a smaller responsibility does not change which optimum is best
# A run stops when three steps gain less than these: to rank it, and once it is the best.
ROUGH_GAIN, ROUGH_GAIN_PER_ROW, LAST_GAIN = 1, 0.003, 0.02

Stages = Callable[[str], Observer]  # is told that a stage begins, and then shown its steps
_objective = attrgetter("objective")


class Effort(NamedTuple):
    starts: int
    moves: int  # the first is split and merge, and each of the others is annealing


ONE_RUN = Effort(1, 0)


def usual_effort(data: Data, components: int) -> Effort:
    """Many attempts on small data. On large data, one start and then split and merge."""
    if components == 1:
        return ONE_RUN
    table = max(len(data.numerators.cells), data.categories)
    work = data.cells + TABLE_COST * table + ROW_COST * len(data.rows)
    attempts = BUDGET // (work * math.ceil(components / 8))
    starts = max(1, min((attempts + 1) // 2, 2 * components, MOST_STARTS))
    return Effort(starts, max(1, min(attempts - starts, components + 2)))


class Search:
    """The search on one data set. It pickles, so that attempts can run in other processes."""

    def __init__(
        self, data: Data, method: Method, components: int, seed: int, limits: Limits
    ) -> None:
        self.components, self.seed, self.limits = components, seed, limits
        self.em = self._guide = EM(data, method, negligible=NEGLIGIBLE)
        # Starts and moves need pseudo-counts, since an alpha of 0 keeps rows out of a component.
        if not self.em.pseudo_counts[0]:
            self._guide = EM(data, Smoothed(strength=Fraction(data.categories, 100)))
        self._pooled = pooled(self._guide)
        self._points = as_points(data, self._pooled)

    def best(
        self,
        effort: Effort,
        stages: Stages,
        executor: Executor | None = None,
        start: Model | None = None,
    ) -> Run:
        """The best run. A given `start` counts as one of the starts.

        Rows are moved from the best new start if there is one, so that adding a `start` to a
        search can only improve its result.
        """
        moves = effort.moves if self.components > 1 else 0
        given = start and self._resumed(start, stages("resuming"))
        runs = [given] if given else []
        if starts := effort.starts - len(runs):
            begin = partial(self._start, is_annealed=moves > 1)
            runs.append(_best_of(begin, range(starts), f"start {{}} of {starts}", stages, executor))
        if moves:
            runs = [self._split_and_merged(run, stages) for run in runs]
        best = runs.pop()
        if moves > 1:
            best = self._with_rows_moved(best, stages)
        for first in range(1, moves, ROUND):
            move, numbers = partial(self._move, best), range(first, moves)[:ROUND]
            run = _best_of(move, numbers, f"move {{}} of {moves}", stages, executor)
            best = max(best, self._with_rows_moved(run, stages), key=_objective)
        best = max([*runs, best], key=_objective)
        if best.stopped or best is given:
            return best
        return self._resumed(best.model, stages("converging"), best.trace)

    def clustered(self, number: int, stream: Stream) -> tuple[Model, list[int]]:
        """The start of that number: a model fitted to clusters, and each row's cluster."""
        data = self.em.data
        if number % 3 and not is_like_text(data):
            labels = k_means_labels(data, range(len(data.rows)), self.components, stream)
        else:
            labels = cluster_labels(self._points, data.categories, self.components, stream)
        return from_labels(self._guide, [self._pooled] * self.components, labels), labels

    def _start(self, number: int, observer: Observer | None = None, *, is_annealed: bool) -> Run:
        stream = Stream(self.seed, "start", number)
        model, labels = self.clustered(number, stream)
        if is_annealed:
            model = annealed(self._guide, self._points, model, labels, stream)
        return self._run(model, observer)

    def _move(self, best: Run, number: int, observer: Observer | None = None) -> Run:
        """Anneal from the best model, with half of the rows put in components at random."""
        stream, labels = (
            Stream(self.seed, "move", number),
            kernel.likeliest(self.em.data, best.model),
        )
        labels = [stream.below(self.components) if stream.bits(1) else m for m in labels]
        model = annealed(self._guide, self._points, best.model, labels, stream)
        return self._run(model, observer, best)

    def _split_and_merged(self, best: Run, stages: Stages) -> Run:
        """The run, or a better one from splits and merges, repeated for as long as they gain."""
        moves = SplitMerge(self._guide, self._pooled, self._points, Stream(self.seed, "splits"))
        for _ in range(self.components):
            observer = stages("splitting and merging")
            if not (model := moves.improved(best.model)):
                return best
            run = self._run(model, observer, best)
            if run.objective < best.objective + LEAST_GAIN:
                return max(best, run, key=_objective)
            best = run
        return best

    def _with_rows_moved(self, run: Run, stages: Stages) -> Run:
        observer = stages("moving single rows")
        model = moved_singly(self._guide, self._points, run.model)
        return max(run, self._run(model, observer, run, LAST_GAIN), key=_objective)

    def _run(
        self, model: Model, observer: Observer | None, rival: Run | None = None, least: float = 0
    ) -> Run:
        """EM, for long enough to rank the model."""
        rough = min(ROUGH_GAIN, ROUGH_GAIN_PER_ROW * len(self.em.data.rows))
        rule = small_gain(least or rough, rival)
        return run_until(self.em, accelerated_em(self.em, model), rule, self.limits, observer)

    def _resumed(self, model: Model, observer: Observer, trace: tuple[float, ...] = ()) -> Run:
        """EM onward from the model, with no responsibility skipped."""
        em = EM(self.em.data, self.em.method)
        steps = islice(accelerated_em(em, model), 1, None)
        return run_until(em, steps, small_gain(LAST_GAIN), self.limits, observer, trace)


def _best_of(
    attempt: Callable[..., Run],
    numbers: range,
    stage: str,
    stages: Stages,
    executor: Executor | None,
) -> Run:
    """The first attempt always runs here, so that an interruption finds a model to keep."""
    futures = {n: executor.submit(attempt, n) for n in numbers[1:] if executor}
    runs = []
    try:
        for n in numbers:
            observer = stages(stage.format(n + 1))
            runs.append(futures[n].result() if n in futures else attempt(n, observer))
            observer(runs[-1])
    finally:
        for future in futures.values():
            future.cancel()
    return max(runs, key=_objective)
