import copy
import gc
import pickle

import numpy as np
import pytest

from keepaway import InputError, qsr, run
from keepaway.envs import keepaway_v0
from keepaway.observers import load_trace
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.relational.metric import Metric
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.policies.learned.setting import Setting
from keepaway.sim.state import LEFT, RIGHT

KEEPERS, TAKERS = (Setting(3, 2, side, {}) for side in (LEFT, RIGHT))
PLACES = {
    "ball": (-8.5, -9),
    "keeper_0": (-9, -9, 0),
    "keeper_1": (8.8, -9, 180),
    "keeper_2": (-9, 2, 0),
    "taker_0": (-3, -3, 180),
    "taker_1": (5, 10, 0),
}
EVERYONE = {"actions": "skills", "takers": "agent"}
ONE = np.zeros(1, np.intp)


def first_rows(observations="belief"):
    env = keepaway_v0.parallel_env(observations=observations, vision="true", starts=PLACES, **EVERYONE)
    return env, env.reset(seed=0)[0]


def watch(env, agent, steps=40):
    rows = [env.reset(seed=2)[0][agent]]
    while env.agents and len(rows) < steps:
        rows.append(env.step(env.scripted_actions())[0][agent])
    return np.array(rows)


@pytest.fixture(scope="module")
def beliefs():
    return watch(keepaway_v0.parallel_env(observations="belief", vision="cone", **EVERYONE), "keeper_1")


def in_words(setting, row):
    representation = Qualitative(setting)
    columns, (codes,) = representation.columns, representation.rows(row[None], ONE)
    return {
        name: values[code] for name, values, code in zip(columns.names, columns.values, codes, strict=True)
    }


def test_a_position_in_words():
    rows = first_rows()[1]
    expected = {
        "distance(self, ball)": "0.4 to 0.55",
        "distance(self, mate_1)": "10 to 14",
        "direction(self, mate_1)": "90 deg",
        "direction(mate_2, self)": "0 deg",
        "direction(opponent_1, self)": "45 deg",
        "direction(ball, self)": "unknown",
        "overlap(self, region)": "PP",
        "overlap(opponent_2, region)": "PO",
    }
    assert expected.items() <= in_words(KEEPERS, rows["keeper_0"]).items()
    expected = {"distance(ball, opponent_2)": "0.4 to 0.55", "overlap(mate_1, region)": "PO"}
    assert expected.items() <= in_words(TAKERS, rows["taker_0"]).items()
    assert set(in_words(KEEPERS, np.zeros(64, np.float32)).values()) == {"unknown"}


def test_the_metric_state_is_in_the_teams_frame():
    metric = Metric(TAKERS)
    state = dict(
        zip(metric.columns.names, metric.rows(first_rows()[1]["taker_0"][None], ONE)[0], strict=True)
    )
    expected = {"self_x": 3, "self_cos": 1, "ball_x": 8.5, "ball_y": 9, "mate_1_y": -10, "mate_1_cos": -1}
    assert {name: state[name] for name in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("collapsed", [False, True])
@pytest.mark.parametrize("kind", [Qualitative, Metric])
def test_play_gives_the_rows_of_learning_so_none_sees_ahead(kind, collapsed, beliefs):
    learning = kind(KEEPERS, history=3, collapsed=collapsed)
    playing = kind.unpack(Shelf(learning.pack()), KEEPERS)
    runs = np.stack([beliefs[:20], beliefs[20:]])
    expected = learning.rows(beliefs, np.repeat([0, 1], 20)).reshape(2, 20, -1)
    assert expected.shape[2] == len(set(playing.columns.names))
    late, early = np.array([[7], [10**15]])
    playing.rows(beliefs[-1:], late)
    playing.forget(late)
    for cycle in range(20):
        np.testing.assert_array_equal(playing.rows(runs[1, cycle, None], early)[0], expected[1, cycle])
        np.testing.assert_array_equal(playing.rows(runs[0, cycle, None], late)[0], expected[0, cycle])
    playing.forget()
    np.testing.assert_array_equal(playing.rows(runs[:, 0], np.array([7, 3])), expected[:, 0])


@pytest.mark.parametrize(
    ("task", "agent", "setting"), [("3v2", "keeper_1", KEEPERS), ("11v11", "taker_3", None)]
)
def test_the_observation_holds_the_same_codes(task, agent, setting):
    shown, believed = (
        keepaway_v0.parallel_env(observations=view, vision="cone", task=task, **EVERYONE)
        for view in ("qsr", "belief")
    )
    setting = setting or Setting(11, 11, RIGHT, {"keepaway_length": 62.5, "keepaway_width": 62.5})
    rows, representation = watch(shown, agent), Qualitative(setting)
    codes = representation.rows(watch(believed, agent), np.zeros(len(rows), np.intp))
    unknown = codes == [len(values) - 1 for values in representation.columns.values]
    assert 0 < unknown.mean() < 1
    np.testing.assert_array_equal(rows == -1, unknown)
    np.testing.assert_allclose((rows * shown.feature_scales)[~unknown], codes[~unknown], atol=1e-5)


def test_a_copied_environment_shows_relations_after_the_original_is_gone():
    env = first_rows("qsr")[0]
    expected, copies = watch(env, "keeper_0"), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert len({int(each._session.batch.seats["viewer"]["own"][0]) for each in (env, *copies)}) == 3
    del env
    gc.collect()
    for twin in copies:
        np.testing.assert_array_equal(watch(twin, "keeper_0"), expected)


def test_a_policy_is_shown_the_relations_that_its_trace_gives(tmp_path):
    class Chaser:
        observations, actions = "qsr", "skills"

        def act(self, obs, mask, rng):
            shown.extend(obs)
            return np.full(len(obs), 3)

    shown = []
    run(keepers=["hand", "hand", Chaser()], episodes=1, record=tmp_path)
    rebuilt = load_trace(tmp_path).episodes[0].steps("skills", "qsr").observations["keeper_2"]
    assert (rebuilt[1:-1] == shown[1:]).mean() > 0.999  # A trace keeps beliefs in single precision.


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"history": 10**9}, "history must be"),
        ({"collapsed": "yes"}, "collapsed is not true or false"),
        ({"calculi": 3}, "calculi is not a set of named parts"),
        ({"sectors": 256}, "sectors must be"),
        ({"sectors": np.zeros(3)}, "sectors must be"),
        ({"rings": np.arange(1.0, 99.0)}, "up to 32"),
        ({"rings": np.array([1.0, np.nan])}, "rings has values"),
        ({"qtc": ["B"]}, "unknown qtc"),
        ({"still": -1}, "still must be"),
        ({"sectors": 180, "history": 64}, "fewer sectors or rings, or a shorter history"),
    ],
)
def test_a_hostile_pack_is_refused(damage, cause):
    packed = Qualitative(KEEPERS, qsr.Calculi(qtc=None)).pack()
    assert Qualitative.unpack(Shelf(packed), KEEPERS).calculi == qsr.Calculi(qtc=None)
    with pytest.raises(InputError, match=cause):
        Qualitative.unpack(Shelf(packed | {"calculi": packed["calculi"] | damage} | damage), KEEPERS)


@pytest.mark.parametrize("kind", [Qualitative, Metric])
def test_rows_of_another_game_are_refused(kind, beliefs):
    owners = np.zeros(len(beliefs), np.intp)
    with pytest.raises(InputError, match=r"of shape \(rows, 86\)"):
        kind(Setting(4, 3, LEFT, {})).rows(beliefs, owners)
    with pytest.raises(InputError, match="need an owner each"):
        kind(KEEPERS, history=2).rows(beliefs, ONE)
    with pytest.raises(InputError, match="from -1 to 1"):
        kind(KEEPERS).rows(beliefs * np.nan, owners)
