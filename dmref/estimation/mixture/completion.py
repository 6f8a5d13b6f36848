"""Document completion: predicting the held draws of each row from the part of it that is seen."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import compress, repeat
from operator import add, mul, sub, truediv

from dmref.arithmetic import Real, product
from dmref.counts import Counts
from dmref.distributions.sampling.stream import Stream
from dmref.distributions.sampling.two_stage import draw_multinomial
from dmref.estimation.mixture.em.data import Row
from dmref.estimation.mixture.evaluation import Joint, Quantity, joint_of
from dmref.estimation.mixture.rounding_error import Powers

FEW_COINS, MANY_COINS = 1_000, 10**7


def split_draws(rows: Iterable[Row], seed: int) -> Iterator[tuple[Row, Row]]:
    """Each row in two parts, by a fair coin for each draw."""
    stream = Stream(seed, "halves")
    bits = stream.bits
    for row in rows:
        categories = sorted(row)
        counts = list(map(row.__getitem__, categories))
        heads = [bits(n).bit_count() if n <= FEW_COINS else _heads(n, stream) for n in counts]
        tails = list(map(sub, counts, heads))
        yield _row(categories, heads), _row(categories, tails)


def _row(categories: list[int], counts: list[int]) -> Row:
    return dict(compress(zip(categories, counts, strict=True), counts))


def _heads(n: int, stream: Stream) -> int:
    """The heads among many coins: the bits of one long hash, or for very many a binomial draw."""
    if n > MANY_COINS:
        return draw_multinomial([Fraction(1, 2)] * 2, n, stream)[0]
    coins = hashlib.shake_128(stream.bits(128).to_bytes(16)).digest(-(-n // 8))
    return (int.from_bytes(coins) >> (-n % 8)).bit_count()


class Predictive:
    """P(next is k | x) = (sum_m c_m alpha_mk + x_k) c, in the current Decimal context.

    Here c c_m = r_m / (A_m + N), and the c_m sum to 1.
    """

    def __init__(self, alphas: list[list[Decimal]]) -> None:
        self.alphas, self.concentrations = alphas, list(map(sum, alphas))

    def __call__(
        self, row: Row, joint: Joint, categories: Iterable[int]
    ) -> tuple[Iterator[Decimal], Decimal]:
        """The first factor for each of these categories, and c. The row must be possible."""
        n = sum(row.values())
        parts = list(map(truediv, joint, map(add, self.concentrations, repeat(n))))
        whole = sum(parts, Decimal(0))
        factors: Iterator[Decimal] = map(row.get, categories, repeat(0))  # type: ignore[arg-type]
        for part, alpha in compress(zip(parts, self.alphas, strict=True), parts):
            terms = map(mul, map(alpha.__getitem__, categories), repeat(part / whole))
            factors = iter(list(map(add, terms, factors)))
        return factors, whole / sum(joint)


@dataclass(frozen=True)
class Completion(Quantity):
    """The probability of the held draws. Without `held`, the rows are split by the seed."""

    held: Counts | None
    seed: int

    @cached_property
    def draws(self) -> int:
        """How many are held. After a pass over the data, this is known without another."""
        pairs = zip(self._pairs(), self.evaluation.counts.frequencies, strict=True)
        return sum(f * sum(held.values()) for (_, held), f in pairs)

    @property
    def roundings(self) -> int:
        """Each held draw of a row brings a factor with twice a responsibility's roundings."""
        return (max((self.held or self.evaluation.counts).totals) + 1) * self.evaluation.roundings

    def powers(self, digits: int) -> Powers:
        model, draws = self.evaluation.model(digits), 0
        predictive, frequencies = Predictive(model.alphas), iter(self.evaluation.counts.frequencies)
        for block in self.evaluation.blocks(self._pairs(), "completing"):
            joints = joint_of([seen for seen, _ in block], model, digits)
            for (seen, held), joint, f in zip(block, joints, frequencies, strict=False):
                draws += f * sum(held.values())
                if f:
                    yield _probability(predictive, seen, joint, held), f
        vars(self)["draws"] = draws

    def definition(self) -> Real:
        self.evaluation.plain_rows()  # refuses a large table
        powers = []
        for (seen, held), f in zip(self._pairs(), self.evaluation.counts.frequencies, strict=True):
            if f:
                chances = self.evaluation.mixture.predictive(seen)
                powers += [chances[k] ** (f * n) for k, n in held.items()]
        return product(powers)

    def _pairs(self) -> Iterator[tuple[Row, Row]]:
        rows = self.evaluation.counts.rows
        if self.held is None:
            return split_draws(rows, self.seed)
        return zip(rows, self.held.rows, strict=True)


def _probability(predictive: Predictive, seen: Row, joint: Joint, held: Row) -> Decimal:
    if not any(joint):
        return Decimal(0)
    factors, scale = predictive(seen, joint, held)
    by_count = defaultdict(list)  # a power costs far more than a product
    for factor, n in zip(factors, held.values(), strict=True):
        by_count[n].append(factor)
    powers = [math.prod(same) ** n for n, same in by_count.items()]
    return math.prod(powers, start=scale ** sum(held.values()))
