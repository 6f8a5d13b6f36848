"""Sorting rows into clusters quickly, to start EM or to split a component.

Near a given alpha, a row's log-likelihood varies as sum_k e_k log alpha_k, where e_k is the row's
expected count. So the rows are clustered as though their expected counts were multinomial
(Elkan 2006). Each row in turn joins the cluster that predicts it best from the other rows alone.
EM does not leave the row out, and so hardly ever moves one that has many rare categories.
"""

from collections.abc import Sequence
from math import log, log1p
from operator import mul

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.data import Data, picker

PASSES = 5
NEAREST = 4  # after two passes, a row chooses among only so many clusters
SMOOTHING = 0.5  # the clusters' pseudo-counts add up to this part of the rows' expected counts


class Point:
    """A row's categories and expected counts."""

    def __init__(self, categories: list[int], counts: list[float], frequency: int) -> None:
        self.categories, self.counts, self.frequency = categories, counts, frequency
        self.pick, self.total = picker(categories), sum(counts)


def as_points(data: Data, alpha: list[float]) -> list[Point]:
    """Each row's expected counts, a H(a, n), with an integral for the terms after the first."""
    expected = {
        (k, n): 1 + alpha[k] * log1p((n - 1) / (alpha[k] + 0.5)) for k, n in data.numerators.cells
    }
    return [
        Point(list(row), [expected[cell] for cell in row.items()], frequency)
        for row, frequency in zip(data.rows, data.frequencies, strict=True)
    ]


class Cluster:
    """The pseudo-counts plus the counts of the points that have joined."""

    def __init__(self, pseudo_counts: list[float]) -> None:
        self.counts, self.total = list(pseudo_counts), sum(pseudo_counts)
        self.logs = [log(count) if count else 0.0 for count in pseudo_counts]

    def add(self, point: Point, copies: int) -> None:
        for k, count in zip(point.categories, point.counts, strict=True):
            self.counts[k] += copies * count
            self.logs[k] = log(self.counts[k])
        self.total += copies * point.total

    def loglik(self, point: Point, is_member: bool) -> float:
        """The log-likelihood of the point's counts. A member is first taken out."""
        logs, total = point.pick(self.logs), self.total
        if is_member:
            pairs = zip(point.pick(self.counts), point.counts, strict=True)
            logs = [log(count - point.frequency * own) for count, own in pairs]
            total -= point.frequency * point.total
        return float(sum(map(mul, point.counts, logs))) - point.total * log(total)


def cluster_labels(
    points: Sequence[Point], categories: int, size: int, stream: Stream
) -> list[int]:
    """For each point, the number of its cluster, from 0 to size - 1."""
    pseudo_counts = [0.0] * categories
    for point in points:
        for k, count in zip(point.categories, point.counts, strict=True):
            pseudo_counts[k] += SMOOTHING / size * point.frequency * count
    clusters = [Cluster(pseudo_counts) for _ in range(size)]
    labels: dict[int, int] = {}
    order, choices = list(range(len(points))), [list(range(size))] * len(points)
    for done in range(PASSES):
        stream.shuffle(order)
        before = dict(labels)
        for i in order:
            point, old = points[i], labels.get(i)
            logliks = {m: clusters[m].loglik(point, is_member=m == old) for m in choices[i]}
            ranked = sorted(logliks, key=logliks.__getitem__, reverse=True)
            labels[i] = ranked[0]
            if done:
                choices[i] = ranked[:NEAREST]
            if labels[i] != old:
                clusters[labels[i]].add(point, point.frequency)
                if old is not None:
                    clusters[old].add(point, -point.frequency)
        if labels == before:
            break
    return [labels[i] for i in range(len(points))]
