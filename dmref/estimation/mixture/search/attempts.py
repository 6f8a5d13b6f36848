"""The search for a good optimum, in floats: several starts, then rounds of moves from the best.

Each attempt has a random stream of its own, and sees only what earlier rounds found. So the
result does not depend on how many attempts run at once, or where.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from itertools import islice
from operator import attrgetter

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.acceleration import accelerated_em
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.runs import Limits, Observer, Run, run_until, small_gain
from dmref.estimation.mixture.em.step import EM, Step
from dmref.estimation.mixture.search import starts
from dmref.estimation.mixture.search.moves import MOVES

BUDGET, MOST_STARTS = 2_500_000, 8
TABLE_COST, ROW_COST = 20, 50  # in look-ups: of working out a place, and of a row's own work


def effort(data: Data, components: int) -> tuple[int, int]:
    """The default numbers of starts and moves: many on small data, one start on large."""
    if components == 1:
        return 1, 0
    table = max(len(data.numerators.cells), data.categories)
    work = data.cells + TABLE_COST * table + ROW_COST * len(data.rows)
    attempts = min(14 + 2 * components, BUDGET // (work * math.ceil(components / 8)))
    fresh = max(1, min((attempts + 1) // 2, MOST_STARTS))
    return fresh, max(0, attempts - fresh)


def _is_like_text(data: Data) -> bool:
    """Whether rows have many categories with a few draws each, where only annealing does well."""
    return data.cells > 12 * len(data.rows) and sum(data.totals) < 5 * data.cells


class Search:
    """A `start` takes the place of the first fresh one."""

    def __init__(
        self, em: EM, components: int, seed: int, limits: Limits, start: Model | None = None
    ) -> None:
        self.em, self.components, self.seed = em, components, seed
        self.limits, self.start = limits, start
        # This also fills the data's caches, before an executor's thread comes to pickle them.
        self._centre = starts.pooled(em)

    def best(
        self,
        fresh: int,
        moves: int,
        executor: Executor | None,
        observer: Callable[[str], Observer],
    ) -> Run:
        """The best run. `observer(stage)` is shown each step taken here, and each run from afar."""
        total, width = fresh + moves, len(MOVES)
        rounds = [range(fresh)] + [range(n, total)[:width] for n in range(fresh, total, width)]
        best = None
        for numbers in rounds:
            # The first start always runs here, so that an interruption finds a model to keep.
            futures = {n: executor.submit(self.attempt, n, best) for n in numbers if executor and n}
            runs = []
            try:
                for n in numbers:
                    show = observer(f"attempt {n + 1} of {total}")
                    runs.append(
                        futures[n].result() if n in futures else self.attempt(n, best, show)
                    )
                    show(runs[-1])
            finally:
                for future in futures.values():
                    future.cancel()
            best = max([best, *runs] if best else runs, key=attrgetter("objective"))
        assert best is not None
        return best

    def attempt(self, number: int, best: Run | None, observer: Observer | None = None) -> Run:
        """A move from the best run, or a fresh start if there is none yet."""
        bar = best.objective if best else -math.inf
        return run_until(self.em, self._steps(number, best), small_gain(bar), self.limits, observer)

    def _steps(self, number: int, best: Run | None) -> Iterator[Step]:
        em, stream = self.em, Stream(self.seed, "attempt", number)
        if best:
            move = MOVES[number % len(MOVES)]
            return accelerated_em(em, move(em, self._centre, best.model, stream))
        if self.start and not number:
            return islice(accelerated_em(em, self.start), 1, None)
        if number % 4 < 3 and not _is_like_text(em.data):
            guess = starts.seeded if number % 2 else starts.clustered
            return accelerated_em(em, guess(em, self._centre, self.components, stream))
        return starts.annealed(em, self._centre, self.components, stream, self.limits.iterations)
