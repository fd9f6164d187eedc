"""The classifiers as they play: from a pack, which may be hostile, and in batches of any size."""

import json
import subprocess
import sys
import tracemalloc
from functools import cache

import numpy as np
import pytest
from mutants import mutants
from toy_tasks import KINDS, assert_are_chances, choices, code_columns, number_columns, task

from keepaway.checks import InputError
from keepaway.learning.learners import LEARNERS
from keepaway.policies.learned.classifiers import cases, inputs, pack_classifier, unpack_classifier
from keepaway.policies.learned.packing import Shelf

CLASSES = 4

every_model = pytest.mark.parametrize(("name", "kind"), [(name, kind) for name in LEARNERS for kind in KINDS])


@cache
def fitted(name, kind):
    rows, labels, columns = task(kind, 300, noise=0.2)
    return LEARNERS[name](rows, labels, CLASSES, columns, 0), task(kind, 200, seed=1)[0], columns


@every_model
def test_a_pack_is_plain_data_and_plays_the_same(name, kind):
    classifier, rows, columns = fitted(name, kind)
    packed = pack_classifier(classifier)
    json.dumps(packed, default=np.ndarray.tolist, allow_nan=False)
    again = unpack_classifier(Shelf(packed), columns, CLASSES)
    np.testing.assert_array_equal(again.chances(rows), classifier.chances(rows))


@every_model
def test_a_pack_with_any_field_changed_is_refused_or_plays_safely(name, kind):
    classifier, rows, columns = fitted(name, kind)
    played = refused = 0
    for mutant in mutants(pack_classifier(classifier)):
        try:
            loaded = unpack_classifier(Shelf(mutant), columns, CLASSES)
        except InputError:
            refused += 1
        else:
            assert_are_chances(loaded.chances(rows[:8]), (8, CLASSES))
            played += 1
    assert refused > played > 0


@every_model
def test_a_pack_for_other_columns_is_refused(name, kind):
    other = code_columns(2) if kind == "codes" else number_columns(6)
    with pytest.raises(InputError):
        unpack_classifier(Shelf(pack_classifier(fitted(name, kind)[0])), other, CLASSES)


@every_model
def test_a_choice_does_not_depend_on_the_batch(name, kind, monkeypatch):
    classifier, rows, _ = fitted(name, kind)
    together = choices(classifier, rows)
    assert [choices(classifier, row[None])[0] for row in rows] == together.tolist()
    assert classifier.chances(rows[:0]).shape == (0, CLASSES)
    monkeypatch.setattr(inputs, "_CHUNK_VALUES", 1000)
    np.testing.assert_array_equal(choices(classifier, np.asfortranarray(rows)), together)


@every_model
def test_wild_rows_still_get_chances(name, kind):
    classifier, rows, _ = fitted(name, kind)
    values = [255] if kind == "codes" else [np.nan, np.inf, -3e38]
    wild = np.array([[value] * rows.shape[1] for value in values], rows.dtype)
    assert_are_chances(classifier.chances(wild), (len(wild), CLASSES))


@pytest.mark.parametrize("name", ["svm", "knn-neighbourhood", "network"])
def test_many_rows_take_little_memory(name):
    classifier, rows, _ = fitted(name, "codes")
    many = np.tile(rows, (1000, 1))
    classifier.chances(rows)
    tracemalloc.start()
    classifier.chances(many)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6


def test_too_many_cases_are_refused():
    classifier, _, columns = fitted("knn-hamming", "codes")
    packed, count = pack_classifier(classifier), cases.MOST_CASES + 1
    packed["cases"]["rows"], packed["labels"] = np.zeros((count, 5), np.uint8), np.zeros(count, np.int64)
    with pytest.raises(InputError, match="from 1 to 8,192 cases"):
        unpack_classifier(Shelf(packed), columns, CLASSES)


def test_playing_needs_no_learning_library():
    code = "import sys, keepaway.policies.learned.classifiers; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
