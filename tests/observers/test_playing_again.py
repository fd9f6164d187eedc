"""A trace's commands, under its seed, give the trace again."""

import numpy as np
import pytest
from logs import FOLDER, assert_same_frames, copies
from users import Chaser

import keepaway
from keepaway import InputError
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder, load_trace

# How a command came about, and the form in which it was sent, are not played again.
OF_COMMANDS = ("skill", "decision", "command", "argument_1", "argument_2", "turn_neck", "obeyed")


class Reckless:
    """Any skill, even one that is not possible, which sends nothing."""

    observations, actions = "belief", "skills"

    def act(self, obs, mask, rng):
        return rng.random(mask.shape).argmax(axis=1)


class Flailing:
    observations, actions = "see", "commands"

    def act(self, obs, mask, rng):
        return 3 * rng.random(mask.shape) - 1.5


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"task": "5v4", "vision": "cone", "keepers": "random", "takers": "press", "starts": "random_corner"},
        {"task": "4v3", "vision": "cone_sync", "preset": "v15", "params": {"wind_force": 5}},
        {"task": "11v11", "vision": "true", "max_cycles": 20},
        {"keepers": ["hand", Reckless(), Flailing()], "takers": Chaser()},
    ],
    ids=lambda options: " ".join(options) or "default",
)
def test_states_and_beliefs_come_back_to_the_last_bit(options, tmp_path):
    keepaway.run(episodes=6, seed=11, record=tmp_path / "first", **options)
    trace = load_trace(tmp_path / "first")
    everyone = {"keepers": "agent", "takers": "agent", "actions": "commands"}
    with Recorder(keepaway_v0.parallel_env(**trace.header.options | everyone), tmp_path / "again") as env:
        for episode in trace:
            commands = episode.steps(actions="commands", agents=episode.players).actions
            env.reset(seed=episode.seed, options={"episode": episode.number})
            for cycle in range(episode.length):
                env.step({player: commands[player][cycle] for player in env.agents})
    first, again = trace.frames(), load_trace(tmp_path / "again").frames()
    assert_same_frames(first, again, [name for name in trace.columns if not name.endswith(OF_COMMANDS)])


@pytest.mark.parametrize("task", ["3v2", "5v4"])
def test_recorded_beliefs_tell_whom_a_pass_was_for(task, tmp_path):
    """Many team-mates are seen equally far off, and the choice counts them by distance."""
    with Recorder(keepaway_v0.parallel_env(task=task), tmp_path) as env:
        for seed in range(25):
            env.reset(seed=seed)
            while env.agents:
                env.step(env.scripted_actions())
    frames, keepers = load_trace(tmp_path).frames(), int(task[0])
    rows = np.flatnonzero(frames["keeper_0_decision"] >= 0)
    believed = (frames.beliefs("x") + 1j * frames.beliefs("y"))[rows, 0, :keepers].astype(complex)
    distances = abs(believed[:, 1:] - believed[:, :1])
    from_centre = np.take_along_axis(abs(believed[:, 1:]), distances.argsort(), axis=1)
    shown = frames.stack([f"keeper_0_observes_dist_K{rank}_C" for rank in range(2, keepers + 1)])[rows]
    assert (np.diff(np.sort(distances)) < 1e-4).any(axis=1).mean() > 0.03
    np.testing.assert_allclose(from_centre, shown * env.feature_scales[0], atol=1e-3)


def test_an_episode_with_lost_commands_has_no_steps(tmp_path):
    copies(tmp_path, "3v2.rcl", change=lambda text: text[: text.index(b"\n100,0")])
    whole, cut, *_ = load_trace(copies(tmp_path, "3v2.rcg"))
    assert len(whole.steps()) == 89
    with pytest.raises(InputError, match="has lost some"):
        cut.steps()


def test_a_trace_of_format_1_opens_whole():
    trace = load_trace(FOLDER.parent / "format-1")
    episode = trace.episodes[0]
    assert (trace.header.format, trace.header.options["task"], len(trace.columns)) == (1, "2v1", 593)
    assert (episode.seed, episode.length, episode.ending, len(episode)) == (1, 12, "cut_off", 13)
    assert episode.ball[0].tolist() == [-3.5, -3.5]
    assert set(episode.each("command").ravel()) == {"", "dash", "turn", "kick"}
    assert np.nanmax(episode.each("senses_ball_distance")) > 5
    assert episode.steps().rewards["keeper_0"].sum() == 12
