"""What a sampler is asked, regime by regime.

A case has few distinct alphas, so that each has many trials and its chances are cheap. They are
shuffled among the categories, so that a slip in an index shows.
"""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from dmref.oracle.cases.domain import Domain


class Plan(NamedTuple):
    name: str
    alphas: tuple[float | str, ...]  # a text is taken as it is, and a float varies with the seed
    categories: int | None  # None has each alpha once, in order
    n: int
    draws: int = 160  # over two seeds, at the default of --draws
    size: int | None = None  # of one call, where that is what is tested
    seed: int | None = None
    least_n: int = 0  # a lower limit on n leaves the case out; any other only lowers its n
    least_categories: int = 1  # likewise
    counts_only: bool = False
    sequence: bool = False  # the first of several calls that are nearly alike
    quick: bool = False

    def is_within(self, domain: Domain, counts: bool) -> bool:
        enough = self.least_n <= domain.largest_n or not counts
        return enough and self.least_categories <= domain.max_categories


def _around(*powers: int) -> list[int]:
    return [2**power + step for power in powers for step in (-1, 0, 1)]


def _of_n(name: str, alphas: tuple[float | str, ...], n: int, draws: int) -> Plan:
    return Plan(f"{name}{n}", alphas, None, n, draws, least_n=n, counts_only=True)


def _wide(categories: int, draws: int, quick: bool = False) -> Plan:
    alphas, n = (0.4, 1.0, 2.5, 6.0, 15.0), 30 * categories
    name = f"categories{categories}"
    return Plan(name, alphas, categories, n, draws, least_categories=categories, quick=quick)


_MIXED = (0.4, 1.5, 5.0)

_ORDINARY = [
    Plan("unequal", (0.15, 0.4, 0.8, 1.3, 2.5, 6.0, 15.0), 13, 60, 6_000, quick=True),
    Plan("two", (0.6, 2.0), None, 25, 10_000),
    Plan("equal", (0.5,), 16, 60, 4_000),
    Plan("ones", ("1",), 5, 30, 6_000),
    Plan("whole", ("1", "2", "3", "7"), 4, 40, 6_000),
    Plan("halves", ("0.5", "1.5", "2.5"), 3, 40, 6_000),
    Plan("shares", ("0.125", "0.375", "0.5"), None, 10, 4_000),
    Plan("tens", (15.0, 40.0, 80.0), 3, 60, 10_000),
    Plan("one-call", _MIXED, 12, 60, size=1, quick=True),
    Plan("long-call", (1.5, 3.0), None, 7, size=70_001),
    Plan("seed-0", _MIXED, 6, 40, 400, seed=0),
    Plan("seed-largest", _MIXED, 6, 40, 400, seed=2**31 - 2),
    Plan("sequence", (1.0, 2.0, 4.0, 8.0, 12.0), 9, 60, 600, sequence=True),
    *(Plan(f"categories{k}", _MIXED, k, 60, least_categories=k) for k in range(1, 21)),
    *(_of_n("n", (0.7, 3.0, 1.5), n, 3_000 if n < 4 else 500) for n in [*range(1, 34), 50]),
    *(
        Plan(f"size{s}", _MIXED, 12, 60, size=s)
        for s in [0, *range(2, 10), *_around(4, 5, 6, 7, 8)]
    ),
    *(Plan(f"size{s}", _MIXED, 12, 60, size=s) for s in [100, 1_000, 1_024, 1_025]),
]

# Gamma samplers change their method at a shape of 1, and may turn to a normal at a large one.
# Only a large n shows the shares finely.
_SHAPES = {
    "below-1": (0.2, 0.7),
    "near-1": ("0.97", "1", "1.03"),
    "above-1": (1.5, 4.0),
    "tens": (14.0, 40.0),
    "hundreds": (130.0,),
}
# Binomial samplers change theirs where n p is 10 to 30. Only a large alpha shows them finely.
_MEANS = {"3": (3, 6), "12": (12, 20), "35": (35, 32), "120": (120, 6)}
_LARGE_N = [*_around(15, 16, 24, 31, 32), 10**4, 10**5, 10**6, 10**9, 10**12, 2**53]


def _bands() -> Iterator[Plan]:
    """An alpha in every band of 2% from 0.01 to 10,000, where a method may change over."""
    alphas = (f"{0.01 * 1.018**step:.4g}" for step in count())
    for index in range(39):
        yield Plan(f"band{index}", tuple(islice(alphas, 20)), 20, 600)


_MODERATE = [
    *_bands(),
    *(Plan(f"categories{k}", _MIXED, k, 5 * k, least_categories=k) for k in range(21, 71)),
    *(
        _of_n("n", (3.0, 0.7, 1.5), n, 400)
        for n in [*_around(6, 7, 8, 9, 10), 100, 171, 500, 1_000]
    ),
    *(
        Plan(f"shape-{name}", alphas, 12, 20_000, 7_000, least_n=1_000)
        for name, alphas in _SHAPES.items()
    ),
]

_HUGE_N = [
    Plan("wide", _MIXED, 40, 10**7, 500, least_n=1_000, counts_only=True, quick=True),
    *(_of_n("n", (40.0, 1.5, 0.7), n, 300) for n in _LARGE_N),
    # Where the concentration is near n, both stages count. Far above n, the second is all.
    *(_of_n("both", (n / 8, n / 2, n / 4), n, 2_000) for n in (1_500, 10**5, 10**7, 10**10)),
    *(_of_n("second", (n * 30.0, n * 90.0), n, 4_000) for n in (3_000, 10**6, 10**10)),
    *(_of_n("rare", (0.5, 3.0, 20.0, float(n)), n, 4_000) for n in (10**4, 10**7, 10**10)),
    *(_of_n("first", (a, 2 * a), round(1_000 * a), 4_000) for a in (2e3, 2e5, 2e7, 2e9)),
    *(_of_n("vertices", (0.003, 0.02, 0.01), n, 2_000) for n in (10**4, 10**10)),
]

PLANS = {
    "ordinary": _ORDINARY,
    "tiny-alpha": [
        Plan("1e-3", ("0.001",) * 3, None, 20, 8_000, quick=True),
        Plan("0.02", (0.01, 0.02, 0.05), 6, 60, 6_000),
        Plan("3e-3", (0.002, 0.004), 2, 60, 4_000),
        Plan("many", (1e-4, 1e-3, 3e-3), 40, 30, 1_000),
        *(
            Plan(f"1e-{e}-mixed", (10.0**-e, 4 * 10.0**-e), 5, 9, 1_000)
            for e in (5, 8, 14, 25, 60, 200)
        ),
    ],
    "huge-alpha": [
        *(
            Plan(f"mean{name}", ("1e6",), k, mean * k, 8_000, least_n=mean * k, counts_only=True)
            for name, (mean, k) in _MEANS.items()
        ),
        *(
            Plan(f"1e{e}-mixed", (10.0**e, 4 * 10.0**e), 5, 50, 2_000, quick=e == 3)
            for e in (3, 5, 7, 10, 13, 18, 28, 60, 200)
        ),
    ],
    "huge-n": _HUGE_N,
    "moderate": _MODERATE,
    "sparse": [
        Plan("words", (0.003, 0.01, 0.03, 0.1, 0.3, 1.0), 300, 100, 500),
        Plan("few-draws", (0.02, 0.1, 0.5), 90, 3, 1_000, counts_only=True),
    ],
    "many-categories": [
        *(_wide(k, 120, quick=k == 257) for k in (100, 129, 257)),
        *(_wide(k, 60) for k in (512, 1_000, 1_025)),
        _wide(10_001, 20),
    ],
    "near-certain": [
        Plan("first", (50.0, 0.01, 0.03), None, 40, 6_000),
        Plan("last", (0.02, 0.3, 900.0), None, 60, 6_000),
        Plan("middle", (1e-9, 2.0, 1e-30), None, 60, 1_000),
        Plan("one-in-a-million", (1.0, 1e6), None, 60, 2_000),
    ],
    "mixed-scale": [
        Plan("rising", (1e-3, 0.03, 1.0, 30.0), None, 60, 6_000, quick=True),
        Plan("falling", (300.0, 10.0, 0.3, 0.01), None, 60, 6_000),
        Plan("far", (1e-25, 1e-6, 0.5, 3.0), 8, 30, 1_000),
        Plan("far-above", (1e-3, 1.0, 1e9, 3e9), 6, 30, 1_000),
    ],
    "empty": [Plan("no-balls", _MIXED, 20, 0, size=3, counts_only=True)],
    "zeros": [
        Plan("ends", ("0", 1.5, 0.4, "0"), None, 20, 2_000, quick=True),
        Plan("most", ("0", "0", 0.7), 12, 20, 1_000),
    ],
    "subnormal": [Plan("beside-1", ("1e-310", 1.0, 2.0), None, 20, 1_000)],
}
