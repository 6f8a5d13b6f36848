"""One step of EM: the textbook's, or one with Newton's method in its M-step."""

import math
from fractions import Fraction
from operator import mul, truediv
from typing import NamedTuple

from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.arithmetic import FLOATS, Arithmetic, Value, Values
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import ExpectedCounts, Model
from dmref.estimation.mixture.em.methods import Method

FEWEST_ROWS = Fraction(1, 10**3)  # a component that falls below so many rows is emptied
LEAST_COUNT = Fraction(1, 10**6)  # where 0 is allowed, an alpha with a smaller expected count is 0
LOWEST, HIGHEST = Fraction(1, 10**8), 10**8  # the search's range for A; HIGHEST is per draw
FAR_OUTSIDE = 1_000  # an A this many times outside that range stands for a limit, and stays there


class Step(NamedTuple):
    """A model, its log-likelihood, and the model that follows it."""

    model: Model
    loglik: float  # without the multinomial coefficients
    objective: float  # the log-likelihood plus the log of the prior
    following: Model
    change: Value  # the largest relative change of a parameter


class EM:
    """A method on a data set, in one arithmetic. Use it inside `arithmetic.context()`.

    The M-step skips responsibilities under `negligible`, or else those that rounding would lose.
    """

    def __init__(
        self, data: Data, method: Method, arithmetic: Arithmetic = FLOATS, negligible: float = 0
    ) -> None:
        self.data, self.method, self.arithmetic = data, method, arithmetic
        of = arithmetic.of
        self.pseudo_counts = list(map(of, method.pseudo_counts(data)))
        self.rate = of(method.prior.rate if method.prior else 0)
        self.strength = of(method.strength or 0)
        self.floor = of(method.floor) or arithmetic.tiny
        self.negligible = negligible or arithmetic.epsilon
        if method.allows_zero:  # such small responsibilities decide whether an alpha of 0 rises
            self.negligible *= arithmetic.tiny
        self.lowest, self.highest = of(LOWEST), of(HIGHEST * data.longest)

    def step(self, model: Model, newton: bool = True) -> Step:
        loglik, masses = self.e_step(model)
        following = self.m_step(model, masses, newton)
        pairs = zip(model.alphas, following.alphas, strict=True)
        ratios = [list(map(truediv, new, old)) for old, new in pairs]
        ratios.append([n / o for o, n in zip(model.weights, following.weights, strict=True) if o])
        change = max(max(map(max, ratios)) - 1, 1 - min(map(min, ratios)))
        return Step(model, loglik, loglik + self.log_prior(model), following, change)

    def e_step(self, model: Model) -> tuple[float, list[Values]]:
        """The log-likelihood, and each component's row masses: frequency times responsibility."""
        return self.masses(kernel.joint(self.data, model, self.arithmetic))

    def masses(self, joint: list[Values]) -> tuple[float, list[Values]]:
        """The same from the joint probabilities, which the search sometimes adjusts."""
        arithmetic, frequencies = self.arithmetic, self.data.frequencies
        logs, rows = zip(*map(arithmetic.normalise, zip(*joint, strict=True)), strict=True)
        least, zero = self.negligible, arithmetic.zero
        masses = [
            [r * f if r > least else zero for r, f in zip(column, frequencies, strict=True)]
            for column in zip(*rows, strict=True)
        ]
        return math.fsum(map(mul, logs, frequencies)), masses

    def m_step(self, model: Model, masses: list[Values], newton: bool = True) -> Model:
        sizes, alphas = [], []
        fewest = min(self.arithmetic.of(FEWEST_ROWS), max(map(sum, masses)))
        for weight, alpha, own in zip(*model, masses, strict=True):
            if (size := sum(own)) and size >= min(fewest, weight * self.data.size):
                sizes.append(size)
                alphas.append(self.next_alpha(alpha, own, newton))
            else:  # emptied: its alphas go to the prior's mode, if there is one
                sizes.append(self.arithmetic.zero)
                alphas.append([p / self.rate for p in self.pseudo_counts] if self.rate else alpha)
        whole = sum(sizes)
        return Model([size / whole for size in sizes], alphas)

    def next_alpha(
        self, alpha: Values, masses: Values, newton: bool = True, thresholds: bool = True
    ) -> Values:
        """One component's M-step, by the formula at the top of `methods`."""
        total, count = sum(alpha), self.method.expected_counts
        expected = count(self.data.numerators, alpha, masses, self.arithmetic)
        [e_total], [square] = count(self.data.denominators, [total], masses, self.arithmetic)
        c = (e_total / total + self.rate) * (1 + self.strength / (sum(expected.counts) or 1))
        new = [(e + p) / c for e, p in zip(expected.counts, self.pseudo_counts, strict=True)]
        if not thresholds:
            return new
        if newton and self.lowest / FAR_OUTSIDE < total < self.highest * FAR_OUTSIDE:
            elasticity = square / (e_total + self.rate * total)
            new = self._within_range(self._newton(alpha, self._floored(new), expected, elasticity))
        if self.method.allows_zero:
            least = self.arithmetic.of(LEAST_COUNT) * min(1, sum(masses)) / c
            return self._zeroed(alpha, new, least)
        return self._floored(new)

    def _floored(self, alpha: Values) -> Values:
        return [max(a, self.floor) for a in alpha] if self.method.floor else alpha

    def _zeroed(self, old: Values, new: Values, least: Value) -> Values:
        """Under `least`, an alpha that falls goes straight to 0, and one that rises comes back.

        A very small alpha changes by the same ratio at each step, so it would get there in the end.
        """
        pairs = zip(old, new, strict=True)
        return [self.floor if b <= least and b <= a else max(b, least) for a, b in pairs]

    def _newton(
        self, alpha: Values, textbook: Values, expected: ExpectedCounts, elasticity: Value
    ) -> Values:
        """Newton's step on log ratio_k = 0, where ratio_k is the textbook's next alpha_k / alpha_k.

        The Jacobian in log alpha is diagonal plus rank one (Minka 2000). Raising log alpha_k lowers
        its own log ratio at the rate 1 / gain_k, and raises all of them, through c, at the rate
        coupling_k. So the step is gain_k (log ratio_k + shift), with one shift for all.
        `elasticity` is minus the slope of log c in log A.
        """
        free, all_counts = 2 * self.floor, sum(expected.counts)  # an alpha at its floor is not free
        gains = [
            (e + p) / (q + p) if a > free and q else 1
            for a, e, q, p in zip(alpha, *expected, self.pseudo_counts, strict=True)
        ]
        unit = elasticity / sum(alpha)
        damping = self.strength / (self.strength + all_counts) / all_counts
        couplings = [
            (unit * a + damping * (e - q)) * gain
            for a, e, q, gain in zip(alpha, *expected, gains, strict=True)
        ]
        ratios = list(map(truediv, textbook, alpha))
        slope = sum(map(mul, couplings, ratios)) - (feedback := sum(couplings))
        if abs(slope) < 100 * self.arithmetic.epsilon:  # only rounding, as where A has no effect
            shift = self.arithmetic.zero
        else:  # at most 1 in size, and uphill even where the curvature has the wrong sign
            shift = slope / max(1 - feedback, abs(slope))
        scale = 1 + shift if shift > 0 else 1 / (1 - shift)
        # 1 + gain (x - 1) stands in for x^gain: it needs no logs, and is more cautious.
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
        """What the pseudo-counts and the rate add to the log-likelihood, up to a constant."""
        if not self.pseudo_counts[0]:
            return 0.0
        pseudo_counts, value = list(map(float, self.pseudo_counts)), 0.0
        for alpha in model.alphas:
            value += sum(map(mul, pseudo_counts, map(math.log2, alpha))) * math.log(2)
            value -= float(self.rate * sum(alpha)) + float(self.strength) * math.log(sum(alpha))
        return value
