"""Document completion: predicting the held draws of each row from the part of it that is seen."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, getcontext
from fractions import Fraction
from itertools import accumulate, compress, repeat
from operator import add, mul, sub, truediv
from typing import Any, NamedTuple

from dmref.arithmetic import Real, product
from dmref.counts import Counts
from dmref.distributions.sampling.stream import Stream
from dmref.distributions.sampling.two_stage import draw_multinomial
from dmref.estimation.mixture.em.data import Row, longest_total
from dmref.estimation.mixture.evaluation import Joint, Quantity, joint_of
from dmref.estimation.mixture.rounding_error import Powers

FEW_COINS, MANY_COINS = 1_000, 10**7


class Split(NamedTuple):
    """A row's categories, with the count of each that is seen and the count that is held."""

    categories: list[int]
    seen: list[int]
    held: list[int]

    def row(self, counts: list[int]) -> Row:
        return dict(compress(zip(self.categories, counts, strict=True), counts))


def split_draws(rows: Iterable[Row], seed: int) -> Iterator[Split]:
    """Each row in two parts, by a fair coin for each draw."""
    stream = Stream(seed, "halves")
    for row in rows:
        categories = sorted(row)
        counts = list(map(row.__getitem__, categories))
        ends = list(accumulate(counts, initial=0))
        if ends[-1] <= FEW_COINS:  # the same coins as below, all drawn at once
            coins = f"{stream.bits(ends[-1]):b}"[::-1]
            heads = list(map(coins.count, repeat("1"), ends, ends[1:]))
        else:
            heads = [_heads(n, stream) for n in counts]
        yield Split(categories, heads, list(map(sub, counts, heads)))


def _heads(n: int, stream: Stream) -> int:
    """The heads among n coins: from the stream's bits, one long hash or a binomial, as n grows."""
    if n <= FEW_COINS:
        return stream.bits(n).bit_count()
    if n > MANY_COINS:
        return draw_multinomial([Fraction(1, 2)] * 2, n, stream)[0]
    coins = hashlib.shake_128(stream.bits(128).to_bytes(16)).digest(-(-n // 8))
    return (int.from_bytes(coins) >> (-n % 8)).bit_count()


def _joined(seen: Row, held: Row) -> Split:
    categories = list({*seen, *held})
    return Split(
        categories, [seen.get(k, 0) for k in categories], [held.get(k, 0) for k in categories]
    )


class Predictive:
    """P(next is k | x) = (sum_m c_m alpha_mk + x_k) c, in the current Decimal context.

    For a row of N draws, c is the sum of the r_m / (A_m + N), and c_m is the share of component m
    in that sum. So sum_m c_m alpha_mk is at least the least alpha, and the terms whose c_m is
    negligible add up to less than one rounding of it.
    """

    def __init__(self, alphas: list[list[Decimal]]) -> None:
        self.alphas, self.concentrations = alphas, list(map(sum, alphas))
        spread = min(map(min, alphas)) / max(map(max, alphas))
        self.negligible = spread.scaleb(-getcontext().prec) / len(alphas)

    def __call__(
        self, joint: Joint, n: int, categories: list[int], counts: Iterable[int]
    ) -> tuple[list[Decimal], Decimal]:
        """For a possible row of n draws: the first factor at each of these x_k, and c."""
        parts = list(map(truediv, joint, map(add, self.concentrations, repeat(n))))
        whole = sum(parts, Decimal(0))
        factors: list[Any] = list(counts)  # Decimals after the loop, since some c_m is not small
        for part, alpha in zip(parts, self.alphas, strict=True):
            c_m = part / whole
            if c_m > self.negligible:
                terms = map(mul, map(alpha.__getitem__, categories), repeat(c_m))
                factors = list(map(add, terms, factors))
        return factors, whole / sum(joint)


@dataclass(frozen=True)
class Completion(Quantity):
    """The probability of the held draws. Without `held`, the rows are split by the seed."""

    held: Counts | None
    seed: int
    _draws: list[int] = field(default_factory=list, compare=False)  # counted in the first pass

    @property
    def draws(self) -> int:
        """The number of held draws."""
        if not self._draws:
            self._draws.append(sum(f * sum(split.held) for split, f in self._splits()))
        return self._draws[0]

    @property
    def roundings(self) -> int:
        """A bound for one row, each of whose held draws brings a factor like a responsibility."""
        longest = longest_total((self.held or self.evaluation.counts).totals)
        return 2 * (longest + 1) * self.evaluation.roundings

    def powers(self, digits: int) -> Powers:
        model, draws = self.evaluation.model(digits), 0
        predictive, splits = Predictive(model.alphas), self._splits()
        if len(model.alphas) == 1 and all(model.alphas[0]):
            yield from self._of_one_component(model.alphas[0])
            return
        for block in self.evaluation.blocks(splits, "completing"):
            joints = joint_of([split.row(split.seen) for split, _ in block], model, digits)
            for (split, f), joint in zip(block, joints, strict=True):
                draws += f * sum(split.held)
                if f:
                    yield _probability(predictive, split, joint), f
        self._draws[:] = [draws]

    def _of_one_component(self, alpha: list[Decimal]) -> Powers:
        """P(next is k | x) = (alpha_k + x_k) / (A + N), so equal counts need only be counted."""
        concentration, draws = sum(alpha, Decimal(0)), 0
        for block in self.evaluation.blocks(self._splits(), "completing"):
            cells: defaultdict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)  # by frequency
            for split, f in block:
                cells[f].update(compress(zip(*split, strict=True), split.held))
                held = sum(split.held)
                draws += f * held
                yield concentration + sum(split.seen), -f * held
            for f, counted in cells.items():
                yield from ((alpha[k] + x, f * n * times) for (k, x, n), times in counted.items())
        self._draws[:] = [draws]

    def definition(self) -> Real:
        self.evaluation.check_small()
        powers = []
        for split, f in self._splits():
            if f:
                chances = self.evaluation.mixture.predictive(split.row(split.seen))
                powers += [chances[k] ** (f * n) for k, n in split.row(split.held).items()]
        return product(powers)

    def _splits(self) -> Iterator[tuple[Split, int]]:
        """Each row's split, with the row's frequency."""
        rows, frequencies = self.evaluation.counts.rows, self.evaluation.counts.frequencies
        if self.held is None:
            return zip(split_draws(rows, self.seed), frequencies, strict=True)
        return zip(map(_joined, rows, self.held.rows), frequencies, strict=True)


def _probability(predictive: Predictive, split: Split, joint: Joint) -> Decimal:
    if not any(joint):
        return Decimal(0)
    categories, seen, held = split
    factors, scale = predictive(
        joint, sum(seen), list(compress(categories, held)), compress(seen, held)
    )
    by_count = defaultdict(list)  # a power costs far more than a product
    for factor, n in zip(factors, filter(None, held), strict=True):
        by_count[n].append(factor)
    powers = [math.prod(same) ** n for n, same in by_count.items()]
    return math.prod(powers, start=scale ** sum(held))
