"""Split and merge (Ueda and others 2000), on rows that each belong wholly to one group.

EM cannot mend a model in which two components share one true cluster, while another component
covers two. With whole rows, the gain of a split and the cost of a merge each take only a fit or
two of a single component, so all of them can be compared before EM runs again.
"""

import math
from array import array
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from dmref.arithmetic.special.floats import LN2
from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.arithmetic import FLOATS
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import is_like_text
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.search.clustering import Point, cluster_labels
from dmref.estimation.mixture.search.starts import k_means_labels

MOST_STEPS = 8  # in the fit of one group
FEWEST_OUTLIERS = 2
LEAST_GAIN = 1  # in the objective, for a split and merge to be worth making

Rows = frozenset[int]


class Group(NamedTuple):
    """Some rows, and one component fitted to them."""

    rows: Rows
    weight: float
    alpha: list[float]
    logs: Sequence[float]  # log2 P(row | alpha), for every row of the data
    objective: float  # its own rows' part of the objective


class Change(NamedTuple):
    old: Sequence[Group]
    new: Sequence[Group]

    @property
    def gain(self) -> float:
        return sum(g.objective for g in self.new) - sum(g.objective for g in self.old)

    def applied_to(self, groups: Sequence[Group]) -> list[Group]:
        return [group for group in groups if group not in self.old] + list(self.new)


class SplitMerge:
    """Fits, splits and merges groups, and remembers the results."""

    def __init__(self, em: EM, pooled: list[float], points: list[Point], stream: Stream) -> None:
        self.em, self.pooled, self.points, self.stream = em, pooled, points, stream
        self._pooled_logs = self._logs(pooled)
        self._is_like_text = is_like_text(em.data)
        self._fits: dict[Rows, Group] = {}
        self._splits: dict[Rows, list[Change]] = {}

    def improved(self, model: Model) -> Model | None:
        """A model that promises to be better, or None. Components with no rows are used first."""
        groups = self._groups_of(model)
        if (better := self._regrouped(groups, len(model.weights))) == groups:
            return None
        unused = len(model.weights) - len(better)
        weights, alphas = [g.weight for g in better], [g.alpha for g in better]
        return Model(weights + [0.0] * unused, alphas + [self.pooled] * unused)

    def _groups_of(self, model: Model) -> list[Group]:
        """Each row goes to its likeliest component."""
        labels = kernel.likeliest(self.em.data, model)
        return [
            self._fit([i for i, label in enumerate(labels) if label == m], model.alphas[m])
            for m in sorted(set(labels))
        ]

    def _regrouped(self, groups: list[Group], components: int) -> list[Group]:
        """Split until there are enough groups, then split one and merge two while that gains."""
        for _ in range(3 * components):  # with huge counts, rounding could pass for a gain for ever
            if not (splits := [change for group in groups for change in self._splits_of(group)]):
                break
            split = max(splits, key=attrgetter("gain"))
            more = split.applied_to(groups)
            if len(more) > components:
                merge = max((self._merge(group, more) for group in more), key=attrgetter("gain"))
                if split.gain + merge.gain < LEAST_GAIN:
                    break
                more = merge.applied_to(more)
            groups = more
        return groups

    def _splits_of(self, group: Group) -> list[Change]:
        """Ways to split a group: into two clusters, and into its outliers and the rest."""
        if group.rows not in self._splits:
            self._splits[group.rows] = [
                Change(
                    [group], [self._fit(rows, group.alpha) for rows in (part, group.rows - part)]
                )
                for part in (*self._clusters(group), self._outliers(group))
                if 0 < len(part) < len(group.rows)
            ]
        return self._splits[group.rows]

    def _merge(self, group: Group, groups: list[Group]) -> Change:
        """The merge of a group with the other one that explains its rows best."""
        others = [other for other in groups if other is not group]
        nearest = max(others, key=lambda other: sum([other.logs[i] for i in group.rows]))
        return Change([group, nearest], [self._fit(group.rows | nearest.rows, nearest.alpha)])

    def _fit(self, rows: Iterable[int], alpha: list[float]) -> Group:
        """The group of these rows, fitted from alpha until its concentration is roughly steady."""
        if (rows := frozenset(rows)) not in self._fits:
            masses = self._masses(rows)
            for step in range(MOST_STEPS):
                before, alpha = sum(alpha), self.em.next_alpha(alpha, masses)
                if step and abs(sum(alpha) / before - 1) < 0.05:
                    break
            weight, logs = sum(masses) / self.em.data.size, self._logs(alpha)
            loglik = sum([masses[i] * (logs[i] * LN2 + math.log(weight)) for i in rows])
            objective = loglik + self.em.log_prior(Model([1.0], [alpha]))
            self._fits[rows] = Group(rows, weight, alpha, logs, objective)
        return self._fits[rows]

    def _clusters(self, group: Group) -> list[Rows]:
        """One of two clusters of the group's rows, by each kind of start that suits the data."""
        rows, data = sorted(group.rows), self.em.data
        labels = [cluster_labels([self.points[i] for i in rows], data.categories, 2, self.stream)]
        if not self._is_like_text:
            labels.append(k_means_labels(data, rows, 2, self.stream))
        return [frozenset(compress(rows, own)) for own in labels]

    def _outliers(self, group: Group) -> Rows:
        """The rows that the group explains worst, next to the pooled fit, and others like them."""
        margins = {i: group.logs[i] - self._pooled_logs[i] for i in sorted(group.rows)}
        ranked = sorted(margins, key=lambda i: margins[i] / self.points[i].total)
        worst = frozenset(ranked[: max(FEWEST_OUTLIERS, sum(m < 0 for m in margins.values()))])
        own = self.em.next_alpha(self.pooled, self._masses(worst), newton=False)
        part = 1 / (len(worst) + 1)  # the pooled fit counts as one more row
        logs = self._logs([a + part * (p - a) for a, p in zip(own, self.pooled, strict=True)])
        return frozenset(i for i in group.rows if logs[i] > group.logs[i]) or worst

    def _masses(self, rows: Rows) -> list[float]:
        return [float(f) if i in rows else 0.0 for i, f in enumerate(self.em.data.frequencies)]

    def _logs(self, alpha: list[float]) -> Sequence[float]:
        """As an array, which takes a quarter of a list's memory."""
        return array("d", kernel.joint(self.em.data, Model([1.0], [alpha]), FLOATS)[0])
