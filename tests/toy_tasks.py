"""Small classification tasks with known answers."""

import numpy as np

from keepaway.policies.learned.parts import Columns

KINDS = ("numbers", "codes")


def number_columns(width):
    return Columns(tuple(f"x{n}" for n in range(width)))


def code_columns(*sizes):
    """Each column's neighbourhood is a circle."""
    gaps = [np.abs(np.arange(size)[:, None] - np.arange(size)) for size in sizes]
    steps = tuple(np.minimum(gap, len(gap) - gap).astype(np.uint8) for gap in gaps)
    return Columns(number_columns(len(sizes)).names, tuple(tuple(map(str, range(n))) for n in sizes), steps)


def task(kind, count, seed=0, noise=0.0):
    """Rows, labels and columns. The first two columns decide among 3 classes, and the last is constant."""
    rng = np.random.default_rng(seed)
    points = rng.random((count, 5)) * [1, 1, 1, 1, 0]
    labels = np.where(points[:, 0] < 0.5, 0, np.where(points[:, 1] < 0.5, 1, 2))
    labels = np.where(rng.random(count) < noise, rng.integers(3, size=count), labels)
    if kind == "numbers":
        return (points * [0.01, 50, 1000, 1, 1] + 3).astype(np.float32), labels, number_columns(5)
    return (points * [6, 4, 3, 5, 2]).astype(np.uint8), labels, code_columns(6, 4, 3, 5, 2)


def choices(classifier, rows):
    return classifier.chances(rows).argmax(axis=1)


def assert_are_chances(chances, shape):
    assert chances.shape == shape
    assert ((chances >= 0) & (chances <= 1)).all()
    np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-5)
