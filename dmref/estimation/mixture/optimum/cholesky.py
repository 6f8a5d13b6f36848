"""Cholesky's factorisation in whole numbers, where the error of each entry is plain to see.

A symmetric or triangular matrix is a list of the rows of its lower triangle.
"""

from math import isqrt
from operator import mul

Triangle = list[list[int]]


class NotPositive(Exception):
    """A matrix A is not positive definite, up to rounding: x' A x <= 0 for this `direction` x."""

    def __init__(self, direction: list[int]) -> None:
        self.direction = direction


def dot(first: list[int], second: list[int]) -> int:
    """The dot product, in which the longer vector is cut to the length of the shorter."""
    return sum(map(mul, first, second))


def factorise(diagonal: int, gram: Triangle) -> Triangle:
    """L with L L' nearly A = diagonal I - gram.

    Each entry of L is rounded down. So in A - L L' the diagonal is at least 0, and each other entry
    is from 0 to sqrt(diagonal), if the diagonal of `gram` is at least 0. For n rows, the least
    eigenvalue of A is therefore above -n sqrt(diagonal).

    >>> factorise(10, [[6], [-2, 0]])
    [[2], [1, 3]]
    """
    lower: Triangle = []
    for entries in gram:
        row = forward(lower, [-entry for entry in entries])
        pivot = diagonal - entries[-1] - dot(row, row)
        if pivot <= 0:
            scaled = [-diagonal * entry for entry in row]
            raise NotPositive([*backward(lower, scaled), diagonal])
        lower.append([*row, isqrt(pivot)])
    return lower


def forward(lower: Triangle, right: list[int]) -> list[int]:
    """x with L x = right, rounded down at each entry."""
    x: list[int] = []
    for row, entry in zip(lower, right, strict=False):
        x.append((entry - dot(row, x)) // row[-1])
    return x


def backward(lower: Triangle, right: list[int]) -> list[int]:
    """x with L' x = right, rounded down at each entry."""
    x = []
    for row in reversed(lower):
        last = right[-1] // row[-1]
        x.append(last)
        right = [entry - last * factor for entry, factor in zip(right[:-1], row, strict=False)]
    return x[::-1]


def squared_length(lower: Triangle, right: list[int]) -> int:
    """|x|^2, where L x = right. Zeros at the start of `right` cost nothing."""
    start = next((j for j, entry in enumerate(right) if entry), len(right))
    x = forward([row[start:] for row in lower[start:]], right[start:])
    return dot(x, x)
