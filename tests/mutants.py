"""Packed policies with one field changed, as a damaged or hostile file would have them."""

import io
import json

import numpy as np

from keepaway.policies.learned.classifiers import cases
from keepaway.policies.learned.storage import from_bytes

MISSING = object()
ODD_VALUES = [MISSING, None, True, -1, 0, 1e6, 1e300, float("nan"), 10**400, "x", [], [1], {}, np.zeros(3)]
OTHER_NAMES = [
    "svm",
    "bayes",
    "neighbours",
    "network",
    "trees",
    "qsr",
    "metric",
    "decisions",
    "taker",
    "11v11",
    "1v1",
    *cases.DISTANCES,
]


def odd_arrays(array):
    yield from (array.astype(np.float64), array.tolist(), array[None], array.T, array[::-1])
    yield np.zeros((10**12, 0), array.dtype)
    for axis in range(array.ndim):
        for length in (0, 1, array.shape[axis] + 1, 40):
            yield np.zeros((*array.shape[:axis], length, *array.shape[axis + 1 :]), array.dtype)
    if array.dtype.kind == "f":
        values = [np.nan, np.inf, 3e38, 9e11, -9e11, 1e6, -1e6, 1e-6, 1e-44, 0]
    else:
        values = [
            0,
            1,
            4,
            5,
            np.iinfo(array.dtype).max,
            *([-1, -2, np.iinfo(array.dtype).min] * (array.dtype.kind == "i")),
        ]
    for value in values:
        yield np.full_like(array, value)
        yield np.where(np.arange(array.size).reshape(array.shape) == 0, value, array).astype(array.dtype)


def mutants(packed):
    for name, value in packed.items():
        changes = [*ODD_VALUES, *(OTHER_NAMES if isinstance(value, str) else ())]
        changes += mutants(value) if isinstance(value, dict) else ()
        if isinstance(value, list) and value and isinstance(value[-1], dict):
            changes += [
                value[:-1],
                value + value[-1:],
                value[::-1],
                *([*value[:-1], last] for last in mutants(value[-1])),
            ]
        changes += odd_arrays(value) if isinstance(value, np.ndarray) else ()
        for change in changes:
            yield {key: part for key, part in (packed | {name: change}).items() if part is not MISSING}


def unpacked(content):
    shelf = from_bytes(content)
    return {name: shelf.value(name) for name in json.loads(np.load(io.BytesIO(content))["header"].tobytes())}
