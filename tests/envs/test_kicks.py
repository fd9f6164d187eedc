"""Kicks are macro actions that also come in a deft style."""

import numpy as np
import pytest
from users import Hand

import keepaway
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder, load_trace


class Styled(Hand):
    actions = "kicks"

    def __init__(self, deft):
        self.deft = np.array(deft)

    def act(self, obs, mask, rng):
        assert mask.all()
        choices = super().act(obs, mask, rng)
        return choices + 3 * self.deft[choices]


def test_the_first_kicks_are_the_macro_actions():
    env = keepaway_v0.parallel_env(actions="kicks")
    assert env.action_names == ("hold", "pass_1", "pass_2", "hold_close", "lead_1", "lead_2")
    assert (
        keepaway.run(keepers=Styled([0, 0, 0]), episodes=50).lengths == keepaway.run(episodes=50).lengths
    ).all()


def state_after(action):
    starts = {"ball": (-5, 0.7), "keeper_0": (-5, 0, 0), "keeper_1": (3, 0), "taker_0": (-9, 9)}
    quiet = {"ball_rand": 0, "kick_rand": 0, "player_rand": 0}
    env = keepaway_v0.parallel_env(
        task="2v1", actions="kicks", keepers=["agent", "hand"], vision="true", starts=starts, params=quiet
    )
    env.reset(seed=0)
    env.step({"keeper_0": action})
    return dict(zip(env.state_names, env.state() * env.state_scales, strict=True))


def test_a_close_hold_lays_the_ball_nearer():
    usual, close = (state_after(action) for action in (0, 2))
    assert usual["ball_x"] - usual["keeper_0_x"] == pytest.approx(0.385 + 0.7 * 0.7, abs=0.05)
    assert close["ball_x"] - close["keeper_0_x"] == pytest.approx(0.385 + 0.2 * 0.7, abs=0.05)


def test_each_style_changes_the_game_and_episodes_stay_independent():
    usual = keepaway.run(episodes=60).lengths
    for deft in ([1, 0, 0], [0, 1, 1]):
        one, many = (
            keepaway.run(keepers=Styled(deft), episodes=60, batch_size=size).lengths for size in (1, 64)
        )
        assert (one == many).all()
        assert np.mean(one == usual) < 0.5


def test_a_trace_has_the_kicks_that_an_agent_chose(tmp_path):
    env, given = Recorder(keepaway_v0.parallel_env(actions="kicks"), tmp_path / "kicks"), []
    env.reset(seed=0)
    while env.agents:
        given.append(3 + len(given) % 7 // 6)
        env.step(dict.fromkeys(env.agents, given[-1]))
    env.close()
    (episode,) = load_trace(tmp_path / "kicks")
    assert sum(episode.steps().actions.values()).tolist() == given
    assert sum(episode.steps(actions="macro").actions.values()).tolist() == [action - 3 for action in given]
    keepaway.run(episodes=1, record=tmp_path / "script")
    with pytest.raises(keepaway.InputError, match="was not an agent who chose kicks"):
        load_trace(tmp_path / "script").episodes[0].steps(actions="kicks")
