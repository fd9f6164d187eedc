"""Physics and the keepaway referee, against recordings of the real server."""

from collections import defaultdict

import numpy as np
import pytest
from recordings import replay, rows
from scipy.stats import ks_2samp

from keepaway.rcss import Match
from keepaway.sim.params import resolve
from keepaway.sim.player_types import draw_types

MOTION = [
    "caps",
    "catch_move",
    "collision",
    "dash",
    "hetero",
    "kick",
    "post",
    "random",
    "stamina",
    "tackle",
    "turn",
]
TOLERANCES = dict.fromkeys(("x", "y", "vx", "vy"), 2e-4) | dict.fromkeys(("body", "neck", "focus_dir"), 2e-3)
TOLERANCES |= {
    "stamina": 1e-3,
    "effort": 2e-6,
    "recovery": 2e-6,
    "capacity": 1.01,
    "focus_dist": 2e-4,
    "type": 0,
}
# Chance or rounding decides these on the real server too.
UNREPEATABLE = ("coincident centres", "ball starts inside post")
PILE_UP = [("4v4, mixed types", 932), ("4v4, mixed types", 934)]
# Parted objects touch to within the recordings' precision, so these flags can be a toss-up.
COLLISION_FLAGS = {"ball_collide", "player_collide"}


def differences(ours, real, skip=()):
    pairs = {"ball": (ours["ball"], real["ball"])} | {
        p: (ours["players"][p], s) for p, s in real["players"].items()
    }
    for name, (mine, theirs) in pairs.items():
        for field in theirs.keys() - {"flags"} if name not in skip else ():
            error = mine[field] - theirs[field]
            if abs((error + 180) % 360 - 180 if field == "body" else error) > TOLERANCES[field]:
                yield name, field, mine[field], theirs[field]
        if (set(mine.get("flags", ())) ^ set(theirs.get("flags", ()))) - COLLISION_FLAGS:
            yield name, "flags", mine["flags"], theirs["flags"]


@pytest.mark.parametrize("name", MOTION)
def test_each_step_moves_as_recorded(name):
    compared = 0
    for step in replay(f"motion_{name}"):
        ours, real = step.match.state(), step.recorded["state"]
        if step.episode.startswith(UNREPEATABLE) or (step.episode, real["time"]) in PILE_UP:
            continue
        assert step.match.calls() == step.recorded.get("referee", [])
        assert (ours["time"], ours["mode"]) == (real["time"], real["mode"])
        assert not list(differences(ours, real)), (
            step.episode,
            real["time"],
            step.recorded["commands"],
        )
        compared += 1
    assert compared > 100


@pytest.mark.parametrize("name", ["dash", "hetero", "kick", "turn"])
def test_whole_episodes_move_as_recorded(name):
    for step in replay(f"motion_{name}", open_loop=True):
        assert not list(differences(step.match.state(), step.recorded["state"])), step.episode


def test_keepaway_calls_and_play_are_as_recorded():
    calls = set()
    for step in replay("keepaway"):
        ours, real = step.match.state(), step.recorded["state"]
        assert step.match.calls() == step.recorded.get("referee", []), (step.episode, real["time"])
        calls.update(step.match.calls())
        restarted = "trainer" in step.recorded or "training Keepaway 1" in step.match.calls()
        assert not list(differences(ours, real, real["players"] if restarted else ()))
    assert calls == {"play_on", "drop_ball", "training Keepaway 1"}


def assert_same_distribution(ours, real, what):
    scale = np.sqrt(len(ours) * len(real) / (len(ours) + len(real)))
    # The recordings' rounding must not count as a difference between two constants.
    statistic = ks_2samp(np.round(ours, 3), np.round(real, 3), method="asymp").statistic
    assert statistic * scale < 2.2, what


def test_keepaway_starts_are_spread_as_recorded():
    samples = defaultdict(list)
    for step in replay("keepaway"):
        if "training Keepaway 1" in step.match.calls():
            for player, real in step.recorded["state"]["players"].items():
                ours = step.match.state()["players"][player]
                for axis in "xy":
                    samples[step.episode, player, axis].append((ours[axis], real[axis]))
    assert len(samples) >= 20
    for what, pairs in samples.items():
        assert_same_distribution(*zip(*pairs, strict=True), what)


def test_noise_is_spread_as_recorded():
    """Each repeat is played once, by chance, and the final states are compared as samples."""
    finals = defaultdict(list)
    for row in rows("noise"):
        if row["kind"] == "run":
            match = Match(row["params"], row["players"], row["player_types"])
        elif row["kind"] == "episode":
            match.set_state(row["state"])
            repeats = finals[row["name"]]
            repeats.append(None)
        else:
            match.step(row["commands"])
            repeats[-1] = match.state(), row["state"]
    assert len(finals) == 12
    for name, repeats in finals.items():
        for field in ("x", "y", "vx", "vy", "body"):
            players = [
                [state["players"]["l1"][field] for state in side] for side in zip(*repeats, strict=True)
            ]
            assert_same_distribution(*players, (name, "player", field))
            balls = [[state["ball"].get(field, 0) for state in side] for side in zip(*repeats, strict=True)]
            assert_same_distribution(*balls, (name, "ball", field))


def test_types_are_drawn_as_the_server_draws_them():
    run = next(rows("motion_hetero"))
    drawn = draw_types(resolve(run["params"]), seed=99)
    assert len(drawn) == 18
    for ours, real in zip(drawn, run["player_types"], strict=True):
        assert ours == pytest.approx(real, rel=1e-5)
