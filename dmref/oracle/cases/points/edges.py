"""Points where tables end, vector loops have tails, integers wrap and special cases begin."""

import math
from collections.abc import Iterator
from itertools import product

from dmref.oracle.cases.arguments import on_simplex
from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.points.effort import Draft, Effort

EVERY_SIZE = 70  # each number of categories, components or rows is asked, up to this one
SHORT_ALPHAS = 20  # with more categories, alphas of few digits keep the truth cheap
GAPS = [(1e-8, 1e-7), (1e-7, 1e-6), (1e-6, 1e-5), (1e-5, 1e-3)]  # that `isclose` may overlook
EVEN_SPLITS = 175  # past where the middle binomial coefficient wraps, and where n! overflows
OTHER_COUNTS = 7  # beside the count that is swept, so that it does not cancel against the total


def counts(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Every count and every total, under alphas that make them likely."""
    largest = min(effort.every_count, random.domain.largest_n)
    for count in effort.thinned(range(1, largest + 1)):
        others = min(OTHER_COUNTS, random.domain.largest_n - count)
        x = [count, *random.split(others, max(effort.size(random.between(2, 3)) - 1, 1))]
        yield _likely(random, x)
        if effort.is_fine or count <= EVEN_SPLITS:
            yield _likely(random, [count // 2, count - count // 2])
    for pair in effort.thinned(list(product(range(min(largest, 4) + 1), repeat=2))):
        yield _likely(random, list(pair))


def powers(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Each power of two or ten and its neighbours, as a count and as a total."""
    if not effort.every_count:
        return
    largest = random.domain.largest_n
    tens = [10**e + gap for e in range(2, 16 if effort.is_fine else 7) for gap in (-1, 0, 1)]
    numbers = [n for n in _near_powers_of_two(largest) + tens if effort.every_count < n <= largest]
    for number in effort.thinned(numbers):
        x = [number, random.total(1, number) if 2 * number <= largest else largest - number]
        yield _likely(random, x[::-1] if random.one_in(2) else x)
        yield _likely(random, random.split(number, effort.size(random.between(2, 3))))


def categories(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Each K, with every category used, and with only a few. The first and last always are."""
    sizes = sorted(
        set(map(effort.size, [*_edge_sizes(effort.powers_up_to), effort.most_categories]))
    )
    for size in sizes if effort.quick else effort.thinned(sizes):
        if effort.is_fine or size <= SHORT_ALPHAS:
            alpha = random.magnitudes(size, 0.1, 10)
        else:
            alpha = [random.between(2, 80) / 16 for _ in range(size)]
        yield Draft(_counts_using(random, size, size, effort), alpha)
        if effort.every_count and (3 < size <= SHORT_ALPHAS or size % 16 in (1, 7)):
            yield Draft(_counts_using(random, size, random.between(2, 12), effort), alpha[::-1])


def parts(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Each number of components or rows."""
    if effort.quick or not effort.most_parts:
        return
    for number in effort.thinned(_edge_sizes(effort.most_parts)):
        alpha = random.magnitudes(effort.size(random.between(2, 4)), 0.3, 30)
        n = random.total(1, 7 if number <= EVERY_SIZE else 2)  # exact fractions grow with both
        yield Draft(random.near_mean(alpha, n), alpha, True, number)


def round_alphas(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Whole and half-whole alphas, and powers of two and ten with the numbers next to them."""
    domain, size = random.domain, effort.size(3)
    wholes = [float(a) for a in range(1, 521 if effort.is_fine else 181)]
    twos = [math.ldexp(1, e) for e in range(-64, 65)]
    tens = [float(f"1e{e}") for e in range(-20, 21)]
    u = float(domain.dtype.unit_roundoff)
    neighbours = [
        a * (1 + gap) for a in (0.5, 1, 2, 8, 10, 16, 100) for gap in (-2 * u, 2 * u, 1e-9)
    ]
    for values in wholes, [a - 0.5 for a in wholes], twos, tens, neighbours:
        for start in effort.thinned(range(0, len(values), size)):
            alpha = random.shuffled([values[(start + k) % len(values)] for k in range(size)])
            count = random.total(1, max(min(effort.usual_n // size, 400), 1))
            yield Draft([1 + random.below(count) for _ in alpha], alpha)
    for bits in effort.thinned([*range(2, domain.dtype.precision)] * 2):  # where integers wrap
        size = effort.size(random.between(2, 5))
        alpha = [float(random.between(2**bits // 4, 2**bits - 1)) for _ in range(size)]
        n = random.total(1, min(effort.usual_n, 2**bits if random.one_in(3) else 60))
        yield Draft(random.near_mean(alpha, n), alpha)


def patterns(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Alphas that are equal or have a round total, or nearly so; sorted entries; runs of zeros."""
    for _ in effort.thinned(range(min(effort.scattered // 30, 50))):
        size = effort.size(random.total(2, min(effort.usual_categories, 24)))
        scale, n = random.magnitude(1e-3, 1e4), random.total(1, min(effort.usual_n, 300))
        alpha, x = random.magnitudes(size, scale, 5 * scale), random.split(n, size)
        shares = on_simplex(alpha, random.domain.dtype)
        yield Draft(x, [scale] * size)
        yield Draft(x, [random.choice([0.5, 1.0, 1.0, 2.0, 1 / size])] * size)
        yield Draft([-(-n // size)] * size, random.choice([alpha, [scale] * size]))
        yield Draft(x, [random.choice(alpha[:2]) for _ in alpha])
        yield Draft(x, [random.choice([a, 1.0, 2.0]) for a in alpha])
        yield Draft(x, shares)
        yield Draft(x, [share * size for share in shares])
        yield Draft(sorted(x), sorted(alpha, reverse=random.one_in(2)))
        yield Draft(x, [float(count or 1) for count in x])
        gaps = [random.choice([-gap, gap]) for gap in random.magnitudes(size, *random.choice(GAPS))]
        yield Draft(x, [scale * (1 + gap) for gap in gaps])
        yield Draft(x, [random.choice([1, 1, 2, math.ceil(scale)]) * (1 + gap) for gap in gaps])
        yield Draft(x, [share * (1 + gaps[0]) for share in shares])
        start = random.choice([0, size // 2, random.below(size)])
        run = range(start, start + random.between(size // 2, size - 1))
        x = [0 if k in run else count + 1 for k, count in enumerate(x)]
        yield Draft(x, alpha)
        yield Draft(x, [0.0 if k in run else a for k, a in enumerate(alpha)])


def corners(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """The ends of the range of one alpha, of the other alphas and of n, in every combination."""
    domain = random.domain
    low, high = domain.smallest_alpha, domain.largest_alpha
    ends = [(low, 2 * low), (0.5, 2), (high / 2, high)]
    totals = [1, min(200, effort.usual_n), effort.usual_n] if effort.every_count else [1]
    for own, others, n, gathered in effort.thinned([*product(ends, ends, totals, [False, True])]):
        size = effort.size(random.between(2, 4))
        alpha = [random.magnitude(*own), *random.magnitudes(size - 1, *others)]
        yield Draft(random.near_mean(alpha, n) if gathered else random.split(n, size), alpha)


def subnormal_ratios(random: RandomInputs, effort: Effort) -> Iterator[Draft]:
    """Two normal alphas whose ratio is subnormal, or nearly so."""
    domain, dtype = random.domain, random.domain.dtype
    for shift in effort.thinned(range(-4, dtype.precision + 4)):
        large = random.magnitude(math.sqrt(domain.largest_alpha), domain.largest_alpha)
        small = math.ldexp(large * (1 + random.uniform()), -dtype.max_exponent - shift)
        x = random.choice([[1, 0], [1, 1], [0, 1], [2, 3]])
        order = random.choice([1, -1])
        yield Draft(x[::order], [small, large][::order])


def _near_powers_of_two(largest: int) -> list[int]:
    near = [2**e + gap for e in range(6, largest.bit_length() + 1) for gap in (-1, 0, 1)]
    return [number for number in near if number <= largest]


def _edge_sizes(largest: int) -> list[int]:
    """Every small size, and then each power of two up to the largest with its neighbours."""
    return sorted({*range(1, EVERY_SIZE + 1), *_near_powers_of_two(largest)})


def _likely(random: RandomInputs, x: list[int]) -> Draft:
    """Alphas nearly in proportion to the counts. The first count is a little above its mean."""
    unit = random.magnitude(0.5, 200) / (sum(x) + 1)
    alpha = [max(unit * count, 0.3) * (1 + random.uniform() / 4) for count in x]
    alpha[0] /= 1.25
    if random.one_in(4):
        alpha = [float(math.ceil(a)) for a in alpha]
    return Draft(x, alpha, central=True)


def _counts_using(random: RandomInputs, size: int, used: int, effort: Effort) -> list[int]:
    """Small counts in about `used` of the categories, among them the last and the first."""
    used = min(used, size, effort.usual_n)
    inner = range(1, size - 1)
    places = [
        size - 1,
        0,
        *(inner if used == size else (random.choice(inner or [0]) for _ in range(used))),
    ]
    largest, x = min(effort.usual_n // max(used, 1), 4), [0] * size
    for place in places[:used]:
        x[place] = random.between(1, largest)
    return x
