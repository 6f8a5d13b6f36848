"""Polya's urn: draw a ball, and put it back with one more of its colour."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from dmref.arithmetic import Number, Vector, as_list, natural
from dmref.distributions.count_vectors import MAX_LISTED, category, dense
from dmref.distributions.sampling.stream import Below, Stream, Tickets
from dmref.errors import TooLargeError, quote

MAX_DRAWS = 10**9


def check_draws(draws: int) -> None:
    if draws > MAX_DRAWS:
        raise TooLargeError(
            f"{quote(draws)} random steps are past the limit of {MAX_DRAWS:,}; draw fewer "
            "samples, or use the two-stage sampler for a large n"
        )


@dataclass(frozen=True, init=False)
class PolyaUrn:
    """An urn that starts with a weight alpha_k of colour k. A ball that is added weighs 1.

    The counts of n draws are Dirichlet-multinomial.
    """

    alpha: Vector

    def __init__(self, alpha: Iterable[Number]) -> None:
        object.__setattr__(self, "alpha", Vector(alpha))

    def probability(self, path: Iterable[int]) -> Fraction:
        """The chance of these colours in this order: at each draw, (alpha_k + seen) / (A + drawn).

        >>> PolyaUrn([1, 1]).probability([0, 0, 1])
        Fraction(1, 12)
        """
        chance = Fraction(1)
        seen: Counter[int] = Counter()
        for drawn, colour in enumerate(as_list(path, "the path")):
            k = category(colour, len(self.alpha))
            chance *= (self.alpha[k] + seen[k]) / (self.alpha.total + drawn)
            seen[k] += 1
        return chance

    def paths(self, n: int) -> Iterator[tuple[tuple[int, ...], Fraction]]:
        """Every possible sequence of n colours, with its probability.

        >>> [(path, str(chance)) for path, chance in PolyaUrn([1, 1]).paths(2)]
        [((0, 0), '1/3'), ((0, 1), '1/6'), ((1, 0), '1/6'), ((1, 1), '1/3')]
        """
        n = natural(n, "n")
        colours = [k for k, weight in enumerate(self.alpha) if weight]
        if max(n, len(colours) ** min(n, 64)) > MAX_LISTED:
            raise TooLargeError(f"the paths are past the limit of {MAX_LISTED:,}; sample instead")
        return ((path, self.probability(path)) for path in product(colours, repeat=n))

    def run(self, n: int, below: Below) -> list[int]:
        """The colours of n draws, given a source of uniform whole numbers.

        The urn's weight is cut into equal `Tickets`, of which one is drawn. The first stand for
        the starting weights, and the rest for the balls added since, each the colour of an
        earlier draw. No step rounds.
        """
        start = self._tickets
        colours: list[int] = []
        for drawn in range(n):
            ticket = below(start.count + drawn * start.per_unit)
            if ticket < start.count:
                colours.append(start.owner(ticket))
            else:
                colours.append(colours[(ticket - start.count) // start.per_unit])
        return colours

    def counts(self, n: int, stream: Stream) -> tuple[int, ...]:
        """How often each colour comes in n draws from a stream."""
        return dense(Counter(self.run(n, stream.below)), len(self.alpha))

    def draw(self, n: int, *, seed: int | None = None) -> list[int]:
        """The colours of n draws, in order.

        >>> len(set(PolyaUrn([1e-300, 1e-300]).draw(100, seed=1)))
        1
        """
        n = natural(n, "n")
        check_draws(n)
        return self.run(n, Stream(seed).below)

    def sample(self, n: int, size: int = 1, *, seed: int | None = None) -> list[tuple[int, ...]]:
        """The counts of n draws, from each of `size` fresh urns."""
        n, size, stream = natural(n, "n"), natural(size, "size"), Stream(seed)
        check_draws(size * (n + len(self.alpha)))
        return [self.counts(n, stream) for _ in range(size)]

    @cached_property
    def _tickets(self) -> Tickets:
        return Tickets(self.alpha)
