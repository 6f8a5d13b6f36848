"""One step of EM: the textbook's, or a longer one with the same fixed points.

With e_k the fresh draws of category k (see `Tally`) and E those of the totals, each of the four
textbook updates multiplies alpha_k by

    ratio_k = (e_k + pseudo_k) / (c alpha_k),   c = (E / A + rate) (1 + strength / sum_k e_k)

where pseudo_k is the prior's shape under `map`, beta_k under `smoothed`, and otherwise 0.
"""

from __future__ import annotations

import math
from fractions import Fraction
from operator import mul, truediv
from typing import NamedTuple

from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.factors import Data, Value, Values
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import Method, background
from dmref.estimation.mixture.em.numbers import FLOATS, Numbers

FEWEST_ROWS = Fraction(1, 10**3)  # a component that falls below so many rows is emptied
FEWEST_DRAWS = Fraction(1, 10**6)  # under `ml`, an alpha that falls below so many fresh draws is 0
LOO_FLOOR = Fraction(1, 10**8)
LOWEST, HIGHEST = Fraction(1, 10**8), 10**8  # the search's range for A; HIGHEST is per draw
PINNED = 1_000  # an A this many times outside that range stands for a limit, and is left there


class Step(NamedTuple):
    """A model, what is known of it, and where one step leads."""

    model: Model
    loglik: float  # without the multinomial coefficient
    objective: float  # with the log of the prior
    following: Model
    change: Value  # the largest relative change of a parameter
    annealed: bool = False


class EM:
    """A method on a data set, in one kind of number. Use it inside `numbers.context()`."""

    def __init__(self, data: Data, method: Method, numbers: Numbers = FLOATS) -> None:
        self.data, self.method, self.numbers = data, method, numbers
        of = numbers.of
        self.rate, self.strength = of(method.rate), of(method.strength)
        self.pseudo = [of(method.shape)] * data.categories
        if method.name == "smoothed":
            halves = background(data.rows, data.frequencies, data.categories)
            unit = of(method.strength / sum(halves))
            with numbers.context():
                self.pseudo = [unit * half for half in halves]
        self.floor = of(LOO_FLOOR) if method.name == "loo" else numbers.tiny
        self.lowest, self.highest = of(LOWEST), of(HIGHEST * data.longest)

    def step(self, model: Model, newton: bool = True) -> Step:
        loglik, masses = self.expect(model)
        following = self.maximise(model, masses, newton)
        pairs = zip(model.alphas, following.alphas, strict=True)
        ratios = [list(map(truediv, new, old)) for old, new in pairs]
        ratios.append([n / o for o, n in zip(model.weights, following.weights, strict=True) if o])
        change = max(max(map(max, ratios)) - 1, 1 - min(map(min, ratios)))
        return Step(model, loglik, loglik + self.log_prior(model), following, change)

    def expect(self, model: Model) -> tuple[float, list[Values]]:
        """The log-likelihood, and each component's row masses: frequency times responsibility."""
        return self.masses(kernel.joint(self.data, model, self.numbers))

    def masses(self, joint: list[Values]) -> tuple[float, list[Values]]:
        """The same from the joint probabilities, which the search sometimes adjusts."""
        numbers, frequencies = self.numbers, self.data.frequencies
        logs, rows = zip(*map(numbers.normalise, zip(*joint, strict=True)), strict=True)
        # Under `ml` an alpha of 0 is held at `tiny`, where its ratio is the test of its gradient.
        least = numbers.epsilon * (numbers.tiny if self.method.name == "ml" else 1)
        masses = [
            [r * f if r > least else numbers.zero for r, f in zip(column, frequencies, strict=True)]
            for column in zip(*rows, strict=True)
        ]
        return math.fsum(map(mul, logs, frequencies)), masses

    def maximise(self, model: Model, masses: list[Values], newton: bool = True) -> Model:
        sizes, alphas = [], []
        fewest = min(self.numbers.of(FEWEST_ROWS), max(map(sum, masses)))
        for weight, alpha, own in zip(*model, masses, strict=True):
            if (size := sum(own)) and size >= min(fewest, weight * self.data.size):
                sizes.append(size)
                alphas.append(self.update(alpha, own, newton))
            else:  # emptied: only a prior has anything to say of its alphas
                sizes.append(self.numbers.zero)
                alphas.append([p / self.rate for p in self.pseudo] if self.rate else alpha)
        whole = sum(sizes)
        return Model([size / whole for size in sizes], alphas)

    def update(self, alpha: Values, masses: Values, newton: bool = True) -> Values:
        """One component's next alphas."""
        count = kernel.leave_one_out if self.method.name == "loo" else kernel.tally
        total = sum(alpha)
        words = count(self.data.above, alpha, masses, self.numbers)
        (fresh,), (squares,) = count(self.data.below, [total], masses, self.numbers)
        c = (fresh / total + self.rate) * (1 + self.strength / sum(words.fresh))
        new = [(e + p) / c for e, p in zip(words.fresh, self.pseudo, strict=True)]
        if newton and self.lowest / PINNED < total < self.highest * PINNED:
            pull = squares / (fresh + self.rate * total)
            new = self._within_range(self._newton(alpha, self._floored(new), words, pull))
        if self.method.name != "ml":
            return self._floored(new)
        # An alpha with next to no fresh draws keeps its ratio however small it gets. So one that
        # falls goes straight to the floor, and one that rises comes straight back.
        least, floor = self.numbers.of(FEWEST_DRAWS) * min(1, sum(masses)) / c, self.floor
        pairs = zip(alpha, new, strict=True)
        return [b if b > least else least if b > a else floor for a, b in pairs]

    def _floored(self, alpha: Values) -> Values:
        return [max(a, self.floor) for a in alpha] if self.method.name == "loo" else alpha

    def _newton(self, alpha: Values, plain: Values, words: kernel.Tally, pull: Value) -> Values:
        """Newton's step on log ratio_k = 0, whose Jacobian in log alpha is diagonal plus rank one.

        Raising log alpha_k lowers its own log ratio at the rate 1 / gain_k, and raises all of
        them, through c, at the rate coupling_k. So the step is gain_k (log ratio_k + shift), with
        one shift for all. `pull` is minus the slope of log c in log A. 1 + g (x - 1) stands in for
        x^g: it needs no logs, and is more cautious.
        """
        # An alpha at its floor has no room to move, and so must not count as though it had.
        free, drawn = 2 * self.floor, sum(words.fresh)
        gains = [
            (e + p) / (q + p) if a > free and q else 1
            for a, e, q, p in zip(alpha, *words, self.pseudo, strict=True)
        ]
        unit, damping = pull / sum(alpha), self.strength / (self.strength + drawn) / drawn
        couplings = [
            (unit * a + damping * (e - q)) * gain
            for a, e, q, gain in zip(alpha, *words, gains, strict=True)
        ]
        ratios = list(map(truediv, plain, alpha))
        slope = sum(map(mul, couplings, ratios)) - (feedback := sum(couplings))
        if abs(slope) < 100 * self.numbers.epsilon:  # rounding noise, as where A has no effect
            shift = self.numbers.zero
        else:  # at most 1 in size, and uphill even where the curvature has the wrong sign
            shift = slope / max(1 - feedback, abs(slope))
        scale = 1 + shift if shift > 0 else 1 / (1 - shift)
        return [
            a * (1 + gain * (x - 1)) if (x := ratio * scale) > 1 else a * x / (x + gain * (1 - x))
            for a, ratio, gain in zip(alpha, ratios, gains, strict=True)
        ]

    def _within_range(self, alpha: Values) -> Values:
        """The same shares, with A in the range where floats can tell which way it should move."""
        total = sum(alpha)
        if self.rate or self.lowest <= total <= self.highest:
            return alpha
        scale = min(max(total, self.lowest), self.highest) / total
        return [a * scale for a in alpha]

    def log_prior(self, model: Model) -> float:
        """What `map` and `smoothed` add to the log-likelihood, up to a constant."""
        if not self.pseudo[0]:
            return 0.0
        pseudo, value = list(map(float, self.pseudo)), 0.0
        for alpha in model.alphas:
            total = sum(alpha)
            shares = [a / total for a in alpha] if self.strength else alpha
            value += sum(map(mul, pseudo, map(math.log2, shares))) * math.log(2)
            value -= float(self.rate * total)
        return value
