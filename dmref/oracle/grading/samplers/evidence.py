"""Evidence against a sampler, with a bound on false alarms that holds at any number of draws.

If an event of chance p is seen in a share s of N independent trials, Chernoff's bound gives
P(N KL(s, p) > t) <= 2 exp(-t), where KL is the Kullback-Leibler divergence of two coins. The same
holds if the trials are negatively associated, or if each has a chance within known bounds whatever
came before it; p is then the bound nearer to s.
With t = log(2 events / delta), a right sampler fails on any event with a chance under delta.
"""

import math
from typing import NamedTuple

from dmref.oracle.grading.samplers.chances import Chance

FALSE_ALARMS = 1e-9  # for a whole run
MAX_CASES = 1_000  # in a run. Each has an equal part of the false alarms, and is judged alone


class Evidence(NamedTuple):
    event: str
    seen: int
    trials: int
    chance: Chance

    @property
    def divergence(self) -> float:
        """N KL(s, p)."""
        _, seen, trials, (low, high) = self
        if low * trials <= seen <= high * trials:
            return 0.0
        p = low if seen < low * trials else high
        sides = (seen, p), (trials - seen, 1 - p)
        return sum(count * math.log(count / (trials * chance)) for count, chance in sides if count)

    def __str__(self) -> str:
        event, seen, trials, (low, high) = self
        side, bound = ("least", low) if seen < low * trials else ("most", high)
        chance = f"{bound:.3g}"
        if f"{low:.3g}" != f"{high:.3g}":
            chance = f"at {side} {chance}"
        return f"{event} in {seen:,} of {trials:,} trials; its chance is {chance}"


def threshold(events: int) -> float:
    """The t above, for one case."""
    return math.log(2 * max(events, 1) * MAX_CASES / FALSE_ALARMS)
