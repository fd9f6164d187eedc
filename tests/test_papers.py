"""benchmarks/papers.py in its quick form. A script stands in for people, so none of this is human play."""

import json

import numpy as np
import papers
import pytest
from experiments import people
from matplotlib.image import imread

import keepaway
from keepaway.envs import keepaway_v0
from keepaway.learning.learners import LEARNERS
from keepaway.players.command_box import COMMAND_NAMES


class CommandControls:
    """A trace tells people by this name. It faces the ball, runs to it and kicks, with fixed parameters."""

    observations, actions = "belief", "commands"

    def __init__(self):
        self._names = keepaway_v0.parallel_env(observations="belief", actions="commands").feature_names

    def act(self, obs, mask, rng):
        angle, has_ball = (obs[:, self._names.index(name)] for name in ("ball_angle", "self_has_ball"))
        parts = {"dash": 0.5, "turn": np.abs(angle) > 0.1, "kick": 2 * (has_ball > 0) - 1}
        parts |= {"dash_power": 1.0, "turn_moment": np.sign(angle) / 6, "kick_power": 0.15}
        return np.column_stack([np.zeros(len(obs)) + parts.get(name, 0.0) for name in COMMAND_NAMES])


def test_the_quick_form_measures_every_experiment(tmp_path, capsys):
    out, trace = tmp_path / "out", tmp_path / "stand-in"
    game = {"takers": "press", "max_cycles": 30}
    recorded = keepaway.run(keepers=[CommandControls(), "hand", "hand"], episodes=26, record=trace, **game)
    papers.main([str(out), "--quick", "--people", str(trace)])

    def rows(name, table=None, **wanted):
        found = json.loads((out / f"{name}.json").read_text())["tables"][table or name]["rows"]
        return [row for row in found if wanted.items() <= row.items()]

    def mean(column, *where, **wanted):
        (row,) = rows(*where, **wanted)
        return row[column]["mean"]

    printed = capsys.readouterr().out
    for name in [*papers.EXPERIMENTS, "people"]:
        assert (out / f"{name}.md").read_text(encoding="utf-8") in printed
        assert name == "search" or imread(out / f"{name}.png").std() > 0.05

    assert {row["learner"] for row in rows("learners", input="metric")} == set(LEARNERS)
    floor = mean("accuracy", "learners", learner="majority class")
    for shown in ("qualitative", "metric", "egocentric"):
        # A tree that was scored on its own rows would be nearly perfect.
        assert floor < mean("accuracy", "learners", learner="tree", input=shown) < 0.9
    alone = mean("MCC", "time", learner="tree", input="metric", time="no history")
    assert alone == mean("MCC", "learners", learner="tree", input="metric")
    assert alone != mean("MCC", "time", learner="tree", input="metric", time="simulation time")
    few, many = (sum(row["MCC"]["mean"] for row in rows("curves", episodes=count)) for count in (1, 4))
    assert few < many
    assert [row["class"] for row in rows("search", "chosen")] == ["dash", "turn", "kick"]

    for name, preset in (("play", "v19"), ("play-v15", "v15")):
        teacher = keepaway.run(episodes=papers.QUICK.played, seed=papers.playing.UNSEEN_SEED, preset=preset)
        assert mean("mean length", name, "play", keepers="teacher") == teacher.mean_length
    whole_team = mean("mean length", "team", method="default", clones=3)
    assert whole_team == mean("mean length", "play", keepers="default")
    assert whole_team != mean("mean length", "team", method="default", clones=1)
    assert 0 < mean("error (%)", "play", "recovery", commands="all") < 100

    for data, first in (("all episodes", 0), ("without the first 20", people.PRACTICE)):
        own = mean("mean length", "people", "play", data=data, keepers="as recorded")
        assert own == pytest.approx(recorded.lengths[first:].mean())
        assert mean("accuracy", "people", "prediction", data=data, learner="tree", input="egocentric") > 0.9
    assert max(row["mean length"]["mean"] for row in rows("people", "play")) <= game["max_cycles"]


@pytest.mark.parametrize(
    ("keeper", "episodes", "complaint"), [("hand", 30, "no person played"), (CommandControls, 21, "needs 20")]
)
def test_a_trace_that_cannot_serve_is_refused_before_any_work(keeper, episodes, complaint, tmp_path, capsys):
    keepaway.run(keepers=[keeper, "hand", "hand"], episodes=episodes, max_cycles=5, record=tmp_path / "trace")
    with pytest.raises(SystemExit):
        papers.main([str(tmp_path / "out"), "--quick", "--people", str(tmp_path / "trace")])
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
