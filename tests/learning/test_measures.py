import json

import numpy as np
import pytest

from keepaway.checks import InputError
from keepaway.learning.measures import Scores, folds


def test_scores_of_a_worked_case():
    true, predicted = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 1, 1, 0])
    report = json.loads(json.dumps(Scores(true, predicted, ["dash", "turn", "kick", "unseen"]).report()))
    assert report.pop("confusion") == [[2, 1, 0, 0], [0, 2, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert report.pop("per_class") == {
        "dash": pytest.approx({"precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3, "count": 3}),
        "turn": pytest.approx({"precision": 2 / 3, "recall": 1, "f1": 0.8, "count": 2}),
        "kick": {"precision": 0, "recall": 0, "f1": 0, "count": 1},
        "unseen": {"precision": 0, "recall": 0, "f1": 0, "count": 0},
    }
    mcc = (4 * 6 - 15) / np.sqrt((36 - 18) * (36 - 14))
    assert report == pytest.approx({"accuracy": 4 / 6, "macro_f1": (2 / 3 + 0.8) / 3, "mcc": mcc})


@pytest.mark.parametrize(("labels", "classes", "mcc"), [([0] * 3, 1, 0), ([1], 3, 0), (range(40), 40, 1)])
def test_odd_labels_give_no_warning_and_no_nan(labels, classes, mcc):
    scores = Scores(np.array(labels), np.array(labels), [*map(str, range(classes))])
    assert (scores.accuracy, scores.macro_f1, scores.mcc) == (1, 1, mcc)
    json.dumps(scores.report(), allow_nan=False)


def test_nothing_cannot_be_scored():
    with pytest.raises(InputError, match="no rows"):
        Scores(np.zeros(0, int), np.zeros(0, int), ["dash"])


def test_folds_hold_out_every_episode_once_and_whole():
    rng = np.random.default_rng(0)
    episodes = rng.choice(rng.integers(-(2**62), 2**62, 11), 400)
    splits = folds(episodes, 4, seed=1)
    assert sorted(np.concatenate([held for _, held in splits])) == [*range(400)]
    assert sorted(len(set(episodes[held])) for _, held in splits) == [2, 3, 3, 3]
    for fitted, held in splits:
        assert len(fitted) + len(held) == 400
        assert set(episodes[fitted]).isdisjoint(episodes[held])
    assert [np.array_equal(splits[0][1], folds(episodes, 4, seed)[0][1]) for seed in (1, 2)] == [True, False]


@pytest.mark.parametrize(
    ("count", "message"), [(3, "3 folds need at least 3 episodes.* has 2"), (1, "from 2")]
)
def test_too_few_episodes_or_folds_are_refused(count, message):
    with pytest.raises(InputError, match=message):
        folds(np.array([7, 7, -3]), count, 0)
