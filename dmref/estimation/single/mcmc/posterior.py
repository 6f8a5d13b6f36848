"""`sample_posterior`: seeded draws of alpha from its posterior under a Gamma prior."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dmref.arithmetic import natural
from dmref.counts import as_counts
from dmref.distributions.sampling.stream import Stream
from dmref.errors import InvalidValueError, TooLargeError
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.mcmc.diagnostics import Estimate, estimate
from dmref.estimation.single.mcmc.metropolis import Chain
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import FIRST_BITS
from dmref.estimation.single.search import find_peaks
from dmref.estimation.single.statistics import sufficient_statistics

MIN_DRAWS = 8
MAX_STORED = 10**7


@dataclass(frozen=True, repr=False)
class Posterior:
    """`draws[c][t]` is alpha at step t of chain c. All that is here is a Monte Carlo estimate."""

    draws: tuple[tuple[tuple[float, ...], ...], ...]
    prior: GammaPrior
    seed: int
    category_names: tuple[str, ...] | None

    @cached_property
    def alpha(self) -> tuple[Estimate, ...]:
        by_category = (zip(*chain, strict=True) for chain in self.draws)
        return tuple(map(estimate, zip(*by_category, strict=True)))

    @cached_property
    def concentration(self) -> Estimate:
        return estimate([list(map(math.fsum, chain)) for chain in self.draws])

    @property
    def r_hat(self) -> float:
        """The worst, over alpha and A."""
        return max(one.r_hat for one in (self.concentration, *self.alpha))

    @property
    def effective_size(self) -> float:
        """The least, over alpha and A."""
        return min(one.effective_size for one in (self.concentration, *self.alpha))

    @property
    def converged(self) -> bool:
        """Whether every R-hat is under 1.01 and every effective size is at least 400."""
        return all(one.converged for one in (self.concentration, *self.alpha))

    def __repr__(self) -> str:
        return (
            f"<Posterior: {len(self.draws)} x {len(self.draws[0]):,} draws, "
            f"r_hat={self.r_hat:.3f}, effective_size={self.effective_size:.0f}, "
            f"converged={self.converged}>"
        )


def check_draws(draws: int, chains: int, categories: int) -> tuple[int, int]:
    """The draws and the chains as ints, if the sampler can run and store so many."""
    draws, chains = natural(draws, "draws"), natural(chains, "chains")
    if draws < MIN_DRAWS or chains < 1:
        raise InvalidValueError(f"the sampler needs a chain of at least {MIN_DRAWS} draws")
    if draws * chains * categories > MAX_STORED:
        raise TooLargeError(
            f"draws x chains x categories is past the limit of {MAX_STORED:,}; ask for fewer "
            "draws, or use the mode and its standard errors"
        )
    return draws, chains


def sample_posterior(
    rows: Any,
    frequencies: Iterable[int] | None = None,
    *,
    prior: GammaPrior | None = None,
    draws: int = 2_000,
    chains: int = 4,
    seed: int | None = 0,
) -> Posterior:
    """`draws` draws of alpha from each chain, after a warm-up of a quarter as many.

    The prior is `GammaPrior()` unless one is given. If the posterior has several peaks, the
    chains start at each in turn, so that R-hat shows whether they pass from one to another.

    >>> sample_posterior([[3, 0], [2, 1], [0, 3]], prior=GammaPrior(2, 1)).converged
    True
    """
    counts, prior = as_counts(rows, frequencies), prior or GammaPrior()
    draws, chains = check_draws(draws, chains, counts.categories)
    statistics, columns = sufficient_statistics(counts)
    objective, seed = Objective.of(statistics, prior), Stream(seed).seed
    peaks = [peak.centre(FIRST_BITS).point for peak in find_peaks(objective).found]

    def run(number: int) -> tuple[tuple[float, ...], ...]:
        chain = Chain(peaks[number % len(peaks)], columns, Stream(seed, "chain", number))
        return tuple(chain.sweep() for _ in range(draws // 4 + draws))[-draws:]

    return Posterior(tuple(map(run, range(chains))), prior, seed, counts.category_names)
