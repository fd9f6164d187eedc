"""The soccer referee against recordings of the real server."""

import math
import re
from collections import Counter

import pytest
from recordings import replay

# Whether two things that just touch have collided is left to rounding.
COLLISIONS = {"ball_collide", "player_collide", "post_collide"}
# Two players who were put exactly on the centre circle, and a pile-up.
LEFT_TO_ROUNDING = {("match", 1446), ("match", 1987)}


def objects(state):
    return state["players"] | {"ball": state["ball"]}


def misplaced(step):
    """Clearing a player who is right beside the ball magnifies the recording's last digit."""
    ours, real = objects(step.match.state()), objects(step.recorded["state"])
    return [
        name
        for name in real
        if math.dist(*((each[name]["x"], each[name]["y"]) for each in (ours, real))) > 3e-4
    ]


def assert_same_rulings(step):
    ours, real = step.match.state(), step.recorded["state"]
    where = step.episode, real["time"]
    assert step.match.calls() == step.recorded.get("referee", []), where
    for part in ("mode", "time", "score"):
        assert ours[part] == real[part], where
    assert ours["players"].keys() == real["players"].keys(), where


def is_placed_by_chance(step):
    """Players in the wrong half go anywhere in their own, and a foul puts the ball right on the tackler."""
    calls = " ".join(step.recorded.get("referee", []))
    return step.recorded["state"]["mode"] == "before_kick_off" or "foul_charge" in calls


@pytest.mark.parametrize("name", ["referee", "referee_match"])
def test_every_call_and_placement_is_the_servers(name):
    steps = 0
    for step in replay(name):
        steps += 1
        assert_same_rulings(step)
        where = step.episode, step.recorded["state"]["time"]
        assert is_placed_by_chance(step) or where in LEFT_TO_ROUNDING or not misplaced(step), where
        for player, real in step.recorded["state"]["players"].items():
            assert set(step.match.state()["players"][player]["flags"]) ^ set(real["flags"]) <= COLLISIONS
    assert steps > 500


def test_the_scenes_also_play_out_alike_when_left_to_themselves():
    scenes = set()
    for step in replay("referee", open_loop=True):
        scenes.add(step.episode)
        assert_same_rulings(step)
    assert len(scenes) == 50


def test_players_hear_the_calls_and_the_servers_objections():
    kinds = Counter()
    for step in replay("referee"):
        for player in step.recorded["state"]["players"]:
            for kind in ("hear", "error", "warning"):
                assert step.our_messages(player, kind) == step.real_messages(player, kind), step.episode
                kinds[kind] += len(step.real_messages(player, kind))
    assert min(kinds.values()) > 0


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        (
            "referee_chaos",
            "goal kick_in corner_kick goal_kick offside catch_fault back_pass free_kick_fault foul_charge "
            "yellow_card indirect_free_kick",
        ),
        ("shoot_out", "time_extended penalty_onfield penalty_foul penalty_score penalty_miss penalty_winner"),
    ],
)
def test_random_play_gets_the_same_rulings(name, calls):
    heard, steps, off = set(), 0, 0
    for step in replay(name):
        assert_same_rulings(step)
        heard |= {re.sub(r"_[lr](_\d+)?$", "", call) for call in step.recorded.get("referee", [])}
        real = step.recorded["state"]["players"]
        apart = [
            name for name in misplaced(step) if not COLLISIONS & set(real.get(name, {}).get("flags", ()))
        ]
        steps, off = steps + 1, off + (bool(apart) and not is_placed_by_chance(step))
    assert heard >= set(calls.split())
    assert off < 0.01 * steps
