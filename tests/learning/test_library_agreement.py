"""What plays from plain arrays chooses as the library's own model does."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from toy_tasks import KINDS, choices, code_columns, task

from keepaway.learning.learners import LEARNERS, network
from keepaway.learning.learners.counting import PRIOR_ROWS, Tally, smoothed


def as_numbers(columns, rows):
    return columns.as_numbers if columns.values else StandardScaler().fit(rows).transform


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("names", [[1, 3, 3], [0, 2, 4]], ids=["two", "three"])
def test_svm(kind, names):
    rows, labels, columns = task(kind, 400, noise=0.4)
    labels, fresh, numbers = np.take(names, labels), task(kind, 1000, seed=1)[0], as_numbers(columns, rows)
    gamma = 1 / float(numbers(rows).var(axis=0).sum())
    library = SVC(C=1, kernel="rbf", gamma=gamma, break_ties=True).fit(numbers(rows), labels)
    ours = LEARNERS["svm"](rows, labels, 5, columns, 0)
    # libsvm stops at a tolerance, so the order of the rows moves the border a little.
    assert np.mean(choices(ours, fresh) == library.predict(numbers(fresh))) > 0.995
    if len(library.classes_) == 2:
        margins = library.decision_function(numbers(fresh))
        assert np.corrcoef(ours.chances(fresh)[margins > 0.1, 3], margins[margins > 0.1])[0, 1] > 0.9


def test_euclidean_neighbours():
    rows, labels, columns = task("numbers", 700, noise=0.6)
    fresh, numbers = task("numbers", 500, seed=1)[0], as_numbers(columns, rows)
    library = KNeighborsClassifier(3).fit(numbers(rows), labels)
    ours = LEARNERS["knn-euclidean"](rows, labels, 3, columns, 0)
    np.testing.assert_allclose(ours.chances(fresh), library.predict_proba(numbers(fresh)), atol=1e-6)


@pytest.mark.parametrize("distance", ["neighbourhood", "hamming", "euclidean"])
def test_neighbours_among_codes(distance):
    rng, width = np.random.default_rng(0), 263  # More than are added in one go.
    rows, fresh = rng.integers(8, size=(2, 300, width), dtype=np.uint8)
    labels, columns = rng.integers(3, size=300), code_columns(*[8] * width)
    apart = {
        "neighbourhood": lambda: columns.steps[0][fresh[:, None], rows].sum(axis=2, dtype=float),
        "hamming": lambda: cdist(fresh, rows, "hamming"),
        "euclidean": lambda: cdist(columns.as_numbers(fresh), columns.as_numbers(rows)),
    }[distance]()
    library = KNeighborsClassifier(3, metric="precomputed").fit(np.zeros((300, 300)), labels)
    untied = np.diff(np.sort(apart)[:, 2:4])[:, 0] > 1e-9
    assert untied.sum() > 100
    ours = LEARNERS[f"knn-{distance}"](rows, labels, 3, columns, 0)
    np.testing.assert_allclose(ours.chances(fresh)[untied], library.predict_proba(apart)[untied], atol=1e-6)


def test_bayes_is_naive_bayes_over_joint_codes():
    """Where all joint codes are equally common, our smoothing is Lidstone's."""
    rows = np.tile(np.indices((2, 6, 3)).reshape(3, -1).T, (10, 1)).astype(np.uint8)
    labels = (rows.sum(axis=1) + np.random.default_rng(0).integers(4, size=len(rows))).astype(np.intp) // 4
    tally, groups = Tally.of(rows, labels, 3, code_columns(2, 6, 3)), [(2, 0), (1,)]
    ours = tally.classifier(groups, [smoothed(tally.counts(group)) for group in groups])
    joint = np.column_stack([rows[:, 0] * 3 + rows[:, 2], rows[:, 1]])
    library = CategoricalNB(alpha=PRIOR_ROWS / 6).fit(joint, labels)
    np.testing.assert_allclose(ours.chances(rows), library.predict_proba(joint), atol=1e-5)


def test_a_bayesian_network_of_two_columns_gives_the_shares_in_each_cell():
    rng = np.random.default_rng(0)
    shares, rows = rng.uniform(0.1, 0.9, (2, 3)), rng.integers([2, 3], size=(60_000, 2)).astype(np.uint8)
    labels = (rng.random(len(rows)) < shares[*rows.T]).astype(np.intp)
    ours = LEARNERS["bayes-net"](rows, labels, 2, code_columns(2, 3), 0)
    np.testing.assert_allclose(ours.chances(rows)[:, 1], shares[*rows.T], atol=0.02)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("names", [[1, 3, 3], [0, 2, 4]], ids=["two", "three"])
@pytest.mark.parametrize("pca", [False, True])
def test_networks(kind, names, pca, monkeypatch):
    trained, train = [], network.train

    def watched(given, labels, convert, rng):
        trained.append((train(given, labels, convert, rng), convert(given)))
        return trained[0][0]

    monkeypatch.setattr(network, "train", watched)
    rows, labels, columns = task(kind, 200, noise=0.3)
    ours = network.fit_network(rows, np.take(names, labels), 5, columns, 0, pca=pca)
    [(library, inputs)] = trained
    assert (inputs.shape[1] < len(columns.number_names)) == pca
    np.testing.assert_allclose(
        ours.chances(rows)[:, library.classes_], library.predict_proba(inputs), atol=1e-4
    )
