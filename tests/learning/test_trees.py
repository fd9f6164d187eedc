"""Our arrays give what scikit-learn's trees give."""

import numpy as np
import pytest
from toy_tasks import task

from keepaway.learning.learners import LEARNERS, trees


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["forest", "boosted"])
def test_chances_are_the_librarys(name, classes, monkeypatch):
    models, fit = [], trees.fit_quietly
    monkeypatch.setattr(trees, "fit_quietly", lambda model, *data: (models.append(model), fit(model, *data)))
    rows, labels, columns = task("numbers", 800, noise=0.2)
    ours, asked = LEARNERS[name](rows, labels % classes, classes, columns, 0), task("numbers", 500, seed=1)[0]
    for each in (rows, asked):
        np.testing.assert_allclose(ours.chances(each), models[0].predict_proba(each), atol=1e-5)


def test_pruning_cuts_noise_and_keeps_the_rule(monkeypatch):
    (rows, labels, columns), (asked, truth, _) = (
        task("numbers", 3000, noise=0.15),
        task("numbers", 2000, seed=1),
    )
    pruned = trees.fit_tree(rows, labels, 3, columns, 0)
    monkeypatch.setattr(trees, "_pruned", lambda tree: None)
    whole = trees.fit_tree(rows, labels, 3, columns, 0)
    assert len(pruned.trees.children) < len(whole.trees.children) / 5
    assert (
        np.mean(pruned.chances(asked).argmax(axis=1) == truth)
        > 0.98
        > np.mean(whole.chances(asked).argmax(axis=1) == truth)
    )
