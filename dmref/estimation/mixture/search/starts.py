"""Starts for EM. Each sorts the rows into clusters, and fits a component to each."""

from collections.abc import Sequence
from operator import mul

from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import background
from dmref.estimation.mixture.em.step import EM

POOLED_STEPS, LLOYD_RUNS, LLOYD_STEPS = 5, 3, 10


def pooled(em: EM) -> list[float]:
    """Roughly the best single component, from which every start is made."""
    data, weights = em.data, background(em.data)
    unit = data.cells / len(data.rows) / sum(weights)
    alpha = [unit * weight for weight in weights]
    for _ in range(POOLED_STEPS):
        alpha = em.next_alpha(alpha, list(map(float, data.frequencies)))
    return alpha


def from_labels(em: EM, alphas: list[list[float]], labels: list[int]) -> Model:
    """An M-step with each row wholly in one component. One with no rows is kept, at half a row."""
    sizes, fitted = [], []
    for m, alpha in enumerate(alphas):
        pairs = zip(labels, em.data.frequencies, strict=True)
        masses = [float(frequency) if label == m else 0.0 for label, frequency in pairs]
        sizes.append(sum(masses) or 0.5)
        fitted.append(em.next_alpha(alpha, masses) if any(masses) else alpha)
    return Model([size / sum(sizes) for size in sizes], fitted)


def k_means_labels(data: Data, rows: Sequence[int], size: int, stream: Stream) -> list[int]:
    """The best of a few runs of k-means on these rows' shares, which large categories decide."""
    points = [{k: n / data.totals[i] for k, n in data.rows[i].items()} for i in rows]
    frequencies = [data.frequencies[i] for i in rows]
    runs = (_lloyd(points, frequencies, data.categories, size, stream) for _ in range(LLOYD_RUNS))
    return min(runs)[1]


def _lloyd(
    points: list[dict[int, float]],
    frequencies: list[int],
    categories: int,
    size: int,
    stream: Stream,
) -> tuple[float, list[int]]:
    """Lloyd's method from random labels: the sum of the distances, and the labels."""
    labels = [stream.below(size) for _ in points]
    for _ in range(LLOYD_STEPS):
        means, sizes = [[0.0] * categories for _ in range(size)], [0] * size
        for label, frequency in zip(labels, frequencies, strict=True):
            sizes[label] += frequency
        for point, label, frequency in zip(points, labels, frequencies, strict=True):
            for k, share in point.items():
                means[label][k] += share * frequency / sizes[label]
        distances = list(zip(*(_distances(points, mean) for mean in means), strict=True))
        before, labels = labels, [row.index(min(row)) for row in distances]
        if labels == before:
            break
    return sum(map(mul, map(min, distances), frequencies)), labels


def _distances(points: list[dict[int, float]], mean: list[float]) -> list[float]:
    """|point - mean|^2, less the |point|^2 that is the same for every mean."""
    square = sum(share * share for share in mean)
    return [square - 2 * sum([share * mean[k] for k, share in p.items()]) for p in points]
