"""The boundaries of the family, where no finite alpha above 0 fits best, and the models there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from dmref.arithmetic import Number, Real, Vector, natural, product
from dmref.distributions import Multinomial
from dmref.distributions.count_vectors import CountVector, dense, nonzero_counts
from dmref.errors import InvalidValueError
from dmref.estimation.single.tally import Histogram, Tally

Boundary = Literal["multinomial", "vertices", "unidentified"]

MEANINGS: dict[Boundary, str] = {
    "multinomial": "the rows vary no more than a multinomial's, so A is infinite",
    "vertices": "each row uses one category, so A is 0",
    "unidentified": "no row has two draws, or only one category occurs, so any A fits as well",
}


def plain_boundary(tally: Tally) -> Boundary | None:
    """The boundary, if the pattern of the counts alone settles it.

    A row of N draws, all in category k, has chance at most p_k, and reaches that only at A = 0.
    """
    if tally.totals.largest <= 1 or tally.categories_seen <= 1:
        return "unidentified"
    return "vertices" if tally.cells == tally.totals.rows else None


def on_boundary(boundary: Boundary, what: str) -> InvalidValueError:
    return InvalidValueError(
        f"there is no {what} on the boundary {boundary!r}: {MEANINGS[boundary]}. "
        "Use shares or distribution(n), or fit with a prior"
    )


def limit_shares(tally: Tally, columns: Sequence[Histogram], boundary: Boundary) -> Vector:
    """The best shares at a boundary, where a vertex counts each row once and not each draw."""
    if not tally.totals.pairs:
        raise InvalidValueError("there are no shares, since every row is empty")
    whole = _evidence(tally.totals, boundary)
    return Vector([Fraction(_evidence(column, boundary), whole) for column in columns])


def limit_likelihood(tally: Tally, boundary: Boundary) -> Real:
    """The likelihood at those shares, the multinomial coefficients included."""
    whole = _evidence(tally.totals, boundary)
    parts = tally.over_kinds(_evidence(kind, boundary) for kind in tally.kinds)
    powers = [
        Real(Fraction(part, whole)) ** (part * size) for part, size in parts if 0 < part < whole
    ]
    return tally.coefficient() * product(powers)


def _evidence(counts: Histogram, boundary: Boundary) -> int:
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
        return tuple(self.n * mean for mean in self._first_draw.mean())

    def var(self) -> tuple[Fraction, ...]:
        return tuple(self.n**2 * variance for variance in self._first_draw.var())

    def cov(self) -> tuple[tuple[Fraction, ...], ...]:
        return tuple(tuple(self.n**2 * c for c in row) for row in self._first_draw.cov())

    def sample(self, size: int = 1, seed: int | None = None) -> list[tuple[int, ...]]:
        return [tuple(self.n * x for x in draw) for draw in self._first_draw.sample(size, seed)]

    @property
    def _first_draw(self) -> Multinomial:
        return Multinomial(1, self.p)
