"""What every learner promises, and what sets each apart."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier
from toy_tasks import KINDS, assert_are_chances, choices, code_columns, number_columns, task

from keepaway.checks import MAX_SEED
from keepaway.learning.learners import LEARNERS
from keepaway.learning.learners.network import principal_axes
from keepaway.learning.learners.preparing import BINS, fit_coding, stratified_sample
from keepaway.policies.learned.classifiers import cases


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", LEARNERS)
class TestEveryLearner:
    def test_learns_a_simple_rule_but_not_shuffled_labels(self, name, kind):
        rows, labels, columns = task(kind, 600)
        fresh, truth, _ = task(kind, 500, seed=1)

        def accuracy(given):
            return np.mean(choices(LEARNERS[name](rows, given, 3, columns, 0), fresh) == truth)

        assert accuracy(labels) > (0.65 if (name, kind) == ("knn-hamming", "numbers") else 0.85)
        assert accuracy(np.random.default_rng(0).permutation(labels)) < 0.6

    def test_one_seed_gives_one_result(self, name, kind):
        rows, labels, columns = task(kind, 60, noise=0.3)
        first, second = (LEARNERS[name](rows, labels, 3, columns, MAX_SEED).chances(rows) for _ in range(2))
        np.testing.assert_array_equal(first, second)

    @pytest.mark.parametrize("constant", [False, True])
    @pytest.mark.parametrize("labels", [[4], [7] * 5, [9, 2], [3] * 30 + [59], [*range(0, 60, 2)]], ids=len)
    def test_degenerate_data_gives_chances_to_seen_classes_only(self, name, kind, labels, constant):
        rows, _, columns = task(kind, len(labels))
        rows = rows[[0] * len(rows)] if constant else rows
        chances = LEARNERS[name](rows, np.array(labels), 60, columns, 0).chances(task(kind, 20, seed=1)[0])
        assert_are_chances(chances, (20, 60))
        assert not np.delete(chances, labels, axis=1).any()

    def test_a_single_class_is_certain(self, name, kind):
        rows, labels, columns = task(kind, 10)
        assert (LEARNERS[name](rows, labels * 0, 1, columns, 0).chances(rows) == 1).all()


def test_only_the_neighbourhood_knows_which_codes_are_near():
    rows, labels = np.array([[2, 0]] * 3 + [[7, 1]] * 3, np.uint8), np.repeat([0, 1], 3)
    # The first case is 3 + 0 steps away, or 1 column; the second is 1 + 1 steps, or 2 columns.
    asked, columns = np.array([[8, 0]], np.uint8), code_columns(9, 2)
    assert choices(LEARNERS["knn-neighbourhood"](rows, labels, 2, columns, 0), asked) == [1]
    assert choices(LEARNERS["knn-hamming"](rows, labels, 2, columns, 0), asked) == [0]


def test_the_cases_are_bounded_by_number_and_by_memory(monkeypatch):
    rows, labels, columns = task("codes", 10_000)
    assert 8180 < len(LEARNERS["knn-hamming"](rows, labels, 3, columns, 0).cases) <= 8192
    monkeypatch.setattr(cases, "_MOST_TABLE_BYTES", 100 * len(columns.number_names))
    assert 90 < len(LEARNERS["knn-hamming"](rows, labels, 3, columns, 0).cases) <= 100


def exclusive_or(count, seed):
    """Of columns 1 and 3. Neither tells anything alone."""
    rows = np.random.default_rng(seed).integers(2, size=(count, 6), dtype=np.uint8)
    return rows, (rows[:, 1] ^ rows[:, 3]).astype(np.intp)


def test_clustering_selects_the_relations_that_matter_only_together():
    classifier = LEARNERS["bayes"](*exclusive_or(1000, 0), 2, code_columns(*[2] * 6), 0)
    assert [set(members) for members in classifier.members.tolist()] == [{1, 3}]
    rows, labels = exclusive_or(200, 1)
    assert (choices(classifier, rows) == labels).all()


def test_selection_drops_noise_and_copies():
    rng = np.random.default_rng(0)
    rows = rng.integers(30, size=(3000, 8), dtype=np.uint8)
    rows[:, 1] = rows[:, 0]
    labels = ((rows[:, 0] < 15) ^ (rng.random(3000) < 0.2)).astype(np.intp)
    assert LEARNERS["bayes"](rows, labels, 2, code_columns(*[30] * 8), 0).members.tolist() == [[0]]


def test_the_bayesian_network_finds_a_chain_of_dependences():
    rng = np.random.default_rng(0)
    labels, chain = rng.integers(2, size=3000), [2, 0, 3, 1]
    rows, bits = np.zeros((3000, 4), np.uint8), labels
    for column in chain:
        rows[:, column] = bits = bits ^ (rng.random(3000) < 0.15)
    members = LEARNERS["bayes-net"](rows, labels, 2, code_columns(2, 2, 2, 2), 0).members
    assert {frozenset(pair) for pair in members.tolist() if min(pair) >= 0} == {
        frozenset(chain[at : at + 2]) for at in range(3)
    }


def test_principal_axes_keep_the_directions_that_vary():
    rng = np.random.default_rng(0)
    plane = np.linalg.qr(rng.normal(size=(10, 2)))[0].T
    numbers = (rng.normal(size=(500, 2)) @ plane + rng.normal(5, 0.01, (500, 10))).astype(np.float32)
    centre, axes = principal_axes(numbers, rng)
    np.testing.assert_allclose(centre, 5, atol=0.2)
    np.testing.assert_allclose(axes @ axes.T, plane.T @ plane, atol=0.01)


def test_ctrl_c_stops_a_networks_training(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_backprop", interrupt)
    rows, labels, columns = task("numbers", 20)
    with pytest.raises(KeyboardInterrupt):
        LEARNERS["network"](rows, labels, 3, columns, 0)


def test_a_sample_keeps_shares_and_rare_classes():
    labels = np.repeat([0, 1, 3, 4], [15_000, 5000, 40, 1])
    chosen = stratified_sample(labels, 1000, np.random.default_rng(0))
    assert len(set(chosen)) == len(chosen) <= 1000
    assert np.bincount(labels[chosen]).tolist() == [735, 251, 0, 11, 1]


def test_bins_hold_equal_shares_and_part_rare_values():
    count = 100 * BINS
    ramp = np.arange(count)
    rows = np.column_stack([ramp**2, ramp == 0, ramp != 0, ramp * 0]).astype(np.float32)
    coding = fit_coding(rows, number_columns(4))
    assert coding.sizes.tolist() == [BINS, 2, 2, 1]
    np.testing.assert_array_equal(coding(rows), np.column_stack([ramp // 100, rows[:, 1:]]))
