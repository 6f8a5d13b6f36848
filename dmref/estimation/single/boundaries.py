"""The boundaries of the family, where no finite alpha above 0 fits best, and the models there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from dmref.arithmetic import Number, Real, Vector, natural, product
from dmref.distributions import Multinomial
from dmref.distributions.count_vectors import CountVector, dense, nonzero_counts
from dmref.errors import InvalidValueError
from dmref.estimation.single.statistics import Histogram, SufficientStatistics

Boundary = Literal["multinomial", "vertices", "unidentified"]

MEANINGS: dict[Boundary, str] = {
    "multinomial": "the rows vary no more than a multinomial's, so A is infinite",
    "vertices": "each row uses one category, so A is 0",
    "unidentified": "no row has two draws, or only one category occurs, so any A fits as well",
}


def boundary_from_pattern(statistics: SufficientStatistics) -> Boundary | None:
    """The boundary, if the pattern of the counts alone settles it.

    A row whose draws are all in category k has a chance of at most the share p_k, and attains
    it only at A = 0. So if every row uses one category, the maximum is at the vertices.
    """
    if statistics.totals.largest <= 1 or sum(statistics.seen.sizes) <= 1:
        return "unidentified"
    return "vertices" if statistics.cells == statistics.totals.rows else None


def on_boundary(boundary: Boundary, what: str) -> InvalidValueError:
    return InvalidValueError(
        f"there is no {what} on the boundary {boundary!r}: {MEANINGS[boundary]}. "
        "Use shares or distribution(n), or fit with a prior"
    )


def limit_shares(
    statistics: SufficientStatistics, columns: Sequence[Histogram], boundary: Boundary
) -> Vector:
    """The best shares at a boundary, in proportion to the observations of each category."""
    if not statistics.totals.counts:
        raise InvalidValueError("there are no shares, since every row is empty")
    whole = _observations(statistics.totals, boundary)
    return Vector([Fraction(_observations(column, boundary), whole) for column in columns])


def limit_likelihood(statistics: SufficientStatistics, boundary: Boundary) -> Real:
    """The likelihood at those shares, with no multinomial coefficients."""
    whole = _observations(statistics.totals, boundary)
    parts = statistics.with_sizes(_observations(group, boundary) for group in statistics.groups)
    powers = [
        Real(Fraction(part, whole)) ** (part * size) for part, size in parts if 0 < part < whole
    ]
    return product(powers)


def _observations(counts: Histogram, boundary: Boundary) -> int:
    """The number of draws, or at the vertices of rows, since there only a first draw is random."""
    return counts.rows if boundary == "vertices" else counts.draws


def limit_distribution(boundary: Boundary, shares: Vector, n: Number) -> "Multinomial | Vertices":
    n = natural(n, "n")
    if boundary == "unidentified" and n > 1 and max(shares) < 1:
        raise InvalidValueError(
            "no row has two draws, so the data determine distribution(n) only for n up to 1; "
            "fit with a prior"
        )
    return Vertices(n, shares) if boundary == "vertices" and n else Multinomial(n, shares)


@dataclass(frozen=True)
class Vertices:
    """The limit as A falls to 0: one draw picks category k with chance p_k, and all n follow it.

    >>> Vertices(5, Vector(["1/4", "3/4"])).pmf([0, 5])
    Real('3/4')
    """

    n: int
    p: Vector

    @property
    def shares(self) -> tuple[Fraction, ...]:
        return tuple(self.p)

    def pmf(self, x: CountVector) -> Real:
        counts = nonzero_counts(x, len(self.p))
        return Real(self.p[min(counts)] if list(counts.values()) == [self.n] else 0)

    def logpmf(self, x: CountVector) -> Real:
        return self.pmf(x).log()

    def support(self) -> Iterator[tuple[int, ...]]:
        used = [k for k, share in enumerate(self.p) if share]
        return (dense({k: self.n}, len(self.p)) for k in reversed(used))

    def mean(self) -> tuple[Fraction, ...]:
        return tuple(self.n * p for p in self.p)

    def var(self) -> tuple[Fraction, ...]:
        return tuple(self.n**2 * p * (1 - p) for p in self.p)

    def cov(self) -> tuple[tuple[Fraction, ...], ...]:
        return tuple(tuple(self.n**2 * c for c in row) for row in Multinomial(1, self.p).cov())

    def sample(self, size: int = 1, seed: int | None = None) -> list[tuple[int, ...]]:
        first_draws = Multinomial(1, self.p).sample(size, seed)
        return [tuple(self.n * x for x in draw) for draw in first_draws]
