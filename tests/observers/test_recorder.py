"""Recording environments and runs."""

import copy
import gc
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from logs import assert_same_frames
from pettingzoo.test import api_test, parallel_api_test
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize
from users import Chaser, Hand

import keepaway
from keepaway import InputError
from keepaway.envs import keepaway_v0, tape
from keepaway.envs.sb3 import make_vec_env
from keepaway.observers import Recorder, load_trace, recording
from keepaway.observers import trace as reading

ID = "keepaway/Keepaway-v0"


@pytest.fixture
def small_pieces(monkeypatch):
    """Episodes then cross many tapes, parts and pages."""
    monkeypatch.setattr(tape, "_TAPE_BYTES", 40_000)
    monkeypatch.setattr(recording, "_PART_BYTES", 200_000)
    monkeypatch.setattr(reading, "_PAGE_VALUES", 100_000)


def ran(folder, **arguments):
    result = keepaway.run(record=folder, **arguments)
    return result, load_trace(folder)


def limited():
    return gymnasium.make(ID, actions="skills", max_episode_steps=7)


def play(env, seed=None):
    env.reset(seed=seed)
    while env.agents:
        env.step(env.scripted_actions())


def test_recording_changes_nothing_and_keeps_every_cycle(tmp_path):
    result, trace = ran(tmp_path, episodes=30, seed=5, max_cycles=120, keepers=["hand", "random", "hand"])
    assert result.lengths.tolist() == trace.lengths.tolist()
    assert (
        result.lengths.tolist()
        == keepaway.run(episodes=30, seed=5, **result.options.as_json()).lengths.tolist()
    )
    assert (keepaway.info(trace)["ends"], trace.header.options) == (result.ends, result["options"])
    assert (trace.header.policy_hashes, trace.header.server_params["ball_decay"]) == (
        result["policy_hashes"],
        0.94,
    )
    for number, episode in enumerate(trace):
        assert (episode.seed, episode.number, episode.truncated) == (5, number, episode.length == 120)
        assert episode["cycle"].tolist() == [*range(episode.length + 1)]
        assert (episode.each("command") == "").all(axis=1).tolist() == episode["final"].tolist()
        assert (abs(episode.ball).max(axis=1) >= 10).tolist() == [False] * episode.length + [
            episode.ending == "out"
        ]


def test_a_frame_has_the_state_and_beliefs_that_its_command_came_from(tmp_path):
    frames = ran(tmp_path, episodes=20)[1].frames()
    live = ~frames["final"][:-1]
    necks = (frames.each("neck") + frames.each("turn_neck")).clip(-90, 90)
    np.testing.assert_allclose(necks[:-1][live], frames.each("neck")[1:][live], atol=1e-4)
    kicks, gaps = (
        frames.each("command") == "kick",
        np.linalg.norm(frames.positions - frames.ball[:, None], axis=-1),
    )
    assert (frames.each("obeyed")[kicks] == (gaps[kicks] <= 1.085)).all()
    assert not frames.each("obeyed")[kicks].all()

    decisions, skills = frames.each("decision"), frames.each("skill")
    assert (decisions[:, 3:] == -1).all()
    assert [set(skills[decisions == choice]) for choice in range(3)] == [{"hold"}, {"pass_1"}, {"pass_2"}]
    believed = np.hypot(
        *(frames.each(f"believes_ball_{part}") - frames.beliefs(part).diagonal(0, 1, 2) for part in "xy")
    )
    assert believed[decisions >= 0].max() <= 1.086 < gaps[decisions >= 0].max()

    errors = abs(frames.beliefs("x") - frames.each("x")[:, None])
    assert 0.01 < np.nanmedian(errors, axis=0).min() < np.nanmedian(errors, axis=0).max() < 0.5
    assert (frames.beliefs("age")[np.isnan(errors)] == 1000).all()
    assert np.isnan(errors[frames["cycle"] == 0]).any()


def test_true_vision_believes_the_truth_in_field_coordinates(tmp_path):
    frames = ran(tmp_path, episodes=3, task="2v3", vision="true")[1].frames()
    for part in ("x", "vy", "body"):
        assert abs((frames.beliefs(part) - frames.each(part)[:, None] + 180) % 360 - 180).max() < 1e-4
    assert (frames.each("believes_ball_vx") == frames["ball_vx"][:, None]).all()


def test_percepts_are_in_the_servers_units(tmp_path):
    options = {"episodes": 6, "vision": "cone_sync"}
    frames = ran(tmp_path / "a", percepts=True, **options)[1].frames()
    plain = ran(tmp_path / "b", **options)[1]
    assert_same_frames(frames, plain.frames(), plain.columns)
    fresh = frames.each("senses_self_picture_age") == 0
    for thing, place in (("ball", frames.ball[:, None]), ("f_c", 0), ("g_r", [52.5, 0])):
        offset, distance = (place - frames.positions) @ [1, 1j], frames.each(f"senses_{thing}_distance")
        angle = (np.angle(offset, deg=True) - frames.each("body") - frames.each("neck") + 180) % 360 - 180
        seen = fresh & ~np.isnan(distance)
        assert 0 < seen.sum() < fresh.sum()
        assert abs(frames.each(f"senses_{thing}_direction") - angle)[seen & (abs(angle) < 179)].max() < 0.51
        assert (abs(distance - abs(offset)) < 0.06 * abs(offset) + 0.06)[seen].all()
        assert (distance[seen] == distance[seen].astype(float).round(1).astype(np.float32)).all()
    with pytest.raises(InputError, match="percepts are recorded only on request"):
        plain.require("keeper_0_senses_ball_distance")


@pytest.mark.parametrize(
    "changes",
    [{"threads": 2, "batch_size": 3}, {"keepers": Hand()}, {"video": "film.gif"}],
    ids=" ".join,
)
def test_a_seed_gives_one_trace_however_it_is_run(changes, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    options = {"episodes": 9, "seed": 2, "max_cycles": 15 if "video" in changes else 150}
    whole = ran("whole", threads=1, **options)[1].frames()
    request.getfixturevalue("small_pieces")
    trace = ran("pieces", **options | changes)[1]
    assert_same_frames(trace.frames(), whole)
    assert_same_frames(trace.episodes[-2], load_trace("whole").episodes[7])


def test_a_trace_streams_in_whole_episodes(tmp_path, small_pieces, monkeypatch):
    monkeypatch.setattr(reading, "_PAGE_VALUES", 3_000)
    result, trace = ran(tmp_path, episodes=40, takers=Chaser(), max_cycles=200)
    batches = [*trace.batches(["cycle", "final"])]
    assert min(len(batches), len([*tmp_path.glob("*.parquet")])) > 5
    assert all(batch["cycle"][0] == 0 and batch["final"][-1] and len(batch.columns) == 2 for batch in batches)
    assert (
        np.concatenate([batch["cycle"][batch["final"]] for batch in batches]).tolist()
        == result.lengths.tolist()
    )
    assert set(trace.frames("taker_0_skill")["taker_0_skill"]) == {""}


@pytest.mark.parametrize("actions", ["macro", "skills", "commands"])
def test_an_environment_records_what_run_does(actions, tmp_path):
    with Recorder(keepaway_v0.parallel_env(actions=actions), tmp_path / "env") as env:
        play(env, 4)
        play(env)
    expected = ran(tmp_path / "run", episodes=2, seed=4)[1]
    columns = [
        name for name in expected.columns if actions != "commands" or not name.endswith(("skill", "decision"))
    ]
    assert_same_frames(load_trace(tmp_path / "env").frames(), expected.frames(), columns)


def test_a_seed_and_number_bring_an_episode_back(tmp_path):
    episode = ran(tmp_path / "run", episodes=8, seed=3)[1].episodes[7]
    with Recorder(keepaway_v0.parallel_env(), tmp_path / "env") as env:
        env.reset(seed=episode.seed, options={"episode": episode.number})
        while env.agents:
            env.step(env.scripted_actions())
    assert_same_frames(load_trace(tmp_path / "env").episodes[0], episode, episode.columns[1:])


def test_the_wrappers_keep_their_libraries_contracts(tmp_path):
    with Recorder(keepaway_v0.parallel_env(), tmp_path / "parallel") as env:
        parallel_api_test(env, 100)
    with Recorder(keepaway_v0.env(), tmp_path / "aec") as env:
        api_test(env, 100)
    with Recorder(gymnasium.make(ID), tmp_path / "gym") as env, pytest.warns(UserWarning, match="wrapper"):
        check_env(env, skip_render_check=True, skip_close_check=True)
    assert all(load_trace(folder).frame_count for folder in tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"autoreset_mode": "SameStep"},
        {"max_episode_steps": 12},
        {"vectorization_mode": "sync", "max_episode_steps": 12},
    ],
    ids=str,
)
def test_each_episode_of_a_vector_is_recorded_once(arguments, tmp_path, small_pieces):
    env, chance = Recorder(gymnasium.make_vec(ID, 4, **arguments), tmp_path), np.random.default_rng(0)
    env.reset(seed=10)
    returns, numbers, expected = np.zeros(4), [0] * 4, {}
    for _ in range(80):
        _, rewards, terminated, truncated, _ = env.step(chance.integers(3, size=4))
        returns += rewards
        for world in np.flatnonzero(terminated | truncated):
            expected[10 + world, numbers[world]] = returns[world], terminated[world]
            returns[world], numbers[world] = 0, numbers[world] + 1
    env.close()
    trace = load_trace(tmp_path)
    assert {(one.seed, one.number): (one.length, one.terminated) for one in trace} == expected
    assert len(expected) > 8
    assert [one.label for one in trace.all_episodes] == [*range(len(trace.all_episodes))]


@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make_vec(ID, 1, actions="skills", max_cycles=7, autoreset_mode="SameStep"),
        lambda: gymnasium.vector.SyncVectorEnv([limited], autoreset_mode="SameStep"),
        lambda: VecNormalize(DummyVecEnv([limited])),
    ],
    ids=["native", "sync", "dummy"],
)
def test_a_time_limit_with_a_reset_in_the_same_step_ends_one_episode(make, tmp_path):
    with Recorder(make(), tmp_path) as env:
        env.reset()
        for _ in range(23):
            env.step(np.zeros((1, 3), int))
    trace = load_trace(tmp_path)
    assert [(one.length, one.ending) for one in trace.all_episodes] == [(7, "cut_off")] * 3 + [(2, None)]


def test_stable_baselines_learns_through_it(tmp_path):
    with Recorder(VecNormalize(make_vec_env(4, seed=0)), tmp_path) as env:
        model = PPO("MlpPolicy", env, n_steps=32, batch_size=64, n_epochs=1).learn(128)
    assert sorted(load_trace(tmp_path).lengths) == sorted(info["r"] for info in model.ep_info_buffer) != []


def test_episodes_that_are_left_are_kept_apart(tmp_path):
    with Recorder(keepaway_v0.parallel_env(actions="skills"), tmp_path) as env:
        env.reset(seed=0)
        moments = []
        for _ in range(9):
            moments.append(env.get_state())
            env.step(env.scripted_actions())
        env.set_state(moments[4])
        env.step(env.scripted_actions())
        env.reset()
        play(env)
    trace = load_trace(tmp_path)
    assert [one["cycle"].tolist() for one in trace.unfinished] == [[*range(10)], [4, 5]]
    assert [one.number for one in trace] == [2]


def test_copies_play_on_unrecorded(tmp_path):
    with Recorder(keepaway_v0.parallel_env(), tmp_path) as env:
        env.reset(seed=0)
        for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), copy.copy(env.unwrapped)):
            play(twin)
            twin.close()
        play(env, 0)
    assert len(load_trace(tmp_path)) == 1


def test_a_recorder_that_is_never_closed_loses_nothing(tmp_path):
    play(Recorder(keepaway_v0.parallel_env(), tmp_path), 0)
    gc.collect()
    assert len(load_trace(tmp_path)) == 1


def test_mistakes_are_named_and_leave_no_folder(tmp_path):
    folder = tmp_path / "trace"
    attempts = {
        "takes an environment": lambda: Recorder("env", folder),
        "one of keepaway's environments": lambda: Recorder(gymnasium.make("CartPole-v1"), folder),
        "nothing is sensed": lambda: Recorder(keepaway_v0.env(vision="true"), folder, percepts=True),
        "name of a folder": lambda: keepaway.run(record=True),
        "they need record": lambda: keepaway.run(percepts=True),
        "unknown vision": lambda: keepaway.run(record=folder, vision="x"),
    }
    for message, attempt in attempts.items():
        with pytest.raises(InputError, match=message):
            attempt()
    with Recorder(keepaway_v0.env(), folder) as env, pytest.raises(InputError, match="recorded already"):
        Recorder(env, tmp_path / "other")
    assert not [*tmp_path.iterdir()]
