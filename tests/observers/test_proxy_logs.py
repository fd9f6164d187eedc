"""What the reader makes of an .lsf."""

import re

import numpy as np
import pytest
from logs import FOLDER, assert_same_frames, copies

import keepaway
from keepaway.observers import load_trace

SCENE = """(init Our_team (version 9))
(init r 7 before_kick_off)
(move -10 0)
(sense_body 5 (view_mode high normal) (stamina 7900 0.9) \
(speed 0.3 -20) (head_angle 15) (kick 0) (dash 2) (turn 0) (collision (ball)))
(hear 5 referee goal_l_1)
(hear 5 -30 our 2 "(see 9)")
(see 5 ((f c t) 14.7 7 0 -0) ((g l) 55.1 -19) ((G) 2 100) ((B) 0.9 120) ((p) 60.3 37) ((P) 2.5 -170) \
((p "Our_team" 1 goalie) 9 -35 -0.18 -1 10 20 k) ((p "Them") 30 17 45) ((l b) 49.9 76))
(kick 100 -19)
(turn 40)
(see 6 ((b) -12))
(see 7)
(turn_neck 3)(dash 30.0)
"""


def long_names(text):
    for short, word in zip(
        "fgbplFGBP", ["flag", "goal", "ball", "player", "line", "Flag", "Goal", "Ball", "Player"], strict=True
    ):
        text = re.sub(rb"\(\(%b\b" % short.encode(), b"((" + word.encode(), text)
    return re.sub(rb'(player )"(\w+)"', rb"\1\2", text)


def test_a_scene_worked_by_hand(tmp_path):
    (tmp_path / "scene.lsf").write_text(SCENE)
    trace = load_trace(tmp_path / "scene.lsf")
    assert (trace.players, trace.header.teams, trace.header.score) == (
        ("right_6",),
        ["Them", "Our_team"],
        (1, 0),
    )
    rows = [
        {
            name.removeprefix("right_6_").removeprefix("senses_"): value
            for name, value in row.items()
            if value == value
        }
        for row in trace.frames().table.to_pylist()
    ]
    expected = {"self_stamina": 7900, "self_speed_direction": -20, "self_neck": 15, "self_collided": 1}
    expected |= {"f_c_t_distance": 14.7, "g_l_direction": -19, "l_b_distance": 49.9, "ball_in_view": 0}
    expected |= {"player_1_distance": 2.5, "player_1_team": 0, "player_4_distance": 60.3, "mode": "goal_l"}
    expected |= {"player_2_team": 1, "player_2_number": 1, "player_2_dist_change": -0.18, "player_2_head": 20}
    expected |= {"player_3_team": -1, "command": "kick", "argument_2": -19, "sent": "(kick 100 -19)(turn 40)"}
    assert {name: rows[0][name] for name in expected} == pytest.approx(expected)
    assert not {"g_r_distance", "player_3_dist_change", "player_5_distance"} & rows[0].keys()
    assert rows[0]["received"].startswith('(hear 5 referee goal_l_1)(hear 5 -30 our 2 "(see 9)")(see 5 ')
    assert (rows[1]["ball_direction"], "ball_distance" in rows[1], rows[1]["command"]) == (-12, False, None)
    assert (rows[2]["command"], rows[2]["argument_1"], rows[2]["turn_neck"]) == ("dash", 30, 3)


def test_krislet_turns_to_the_ball_that_its_frame_shows():
    frames = load_trace(FOLDER / "krislet.lsf.gz").frames()
    direction, distance = frames["right_4_senses_ball_direction"], frames["right_4_senses_ball_distance"]
    command, amount = frames["right_4_command"], frames["right_4_argument_1"]
    turns, dashes = (command == "turn") & (distance > 1), command == "dash"
    assert min(turns.sum(), dashes.sum()) > 30
    assert np.mean(amount[turns] == direction[turns]) > 0.95
    assert np.mean(np.isclose(amount[dashes], 10 * distance[dashes])) > 0.95


def test_long_names_give_what_short_ones_do(tmp_path):
    path = copies(tmp_path, "krislet.lsf", change=long_names)
    assert b"((player Krislet " in path.read_bytes()
    long, short = load_trace(path), load_trace(FOLDER / "krislet.lsf.gz")
    assert_same_frames(
        long.frames(), short.frames(), [name for name in short.columns if "received" not in name]
    )
    assert long.header.teams == short.header.teams == ["Krislet", "Opponents"]


def test_percepts_have_the_columns_of_a_simulation(tmp_path):
    def percepts(trace):
        return [
            name.partition("_senses_")[2]
            for name in trace.columns
            if name.startswith(f"{trace.players[0]}_senses")
        ]

    keepaway.run(task="11v11", episodes=1, max_cycles=1, record=tmp_path, percepts=True)
    assert percepts(load_trace(tmp_path)) == percepts(load_trace(FOLDER / "krislet.lsf.gz"))


def test_a_command_after_a_lost_picture_is_in_no_frame(tmp_path):
    (tmp_path / "torn.lsf").write_text(
        "(see 1 ((b) 5 0))\n(see 2 ((b) 4\0\0\0\n(turn 9)\n(see 3)\n(dash 1)\n"
    )
    assert load_trace(tmp_path / "torn.lsf").frames()["left_0_command"].tolist() == ["", "dash"]


def test_the_referee_parts_keepaway_episodes(tmp_path):
    lines = [f"(see {time})" for time in range(0, 30, 3)]
    lines.insert(4, "(hear 11 referee training Keepaway 1)")
    (tmp_path / "keeper.lsf").write_text("\n".join(["(init keepers)", "(init l 2 play_on)", *lines]))
    trace = load_trace(tmp_path / "keeper.lsf")
    assert (trace.players, trace.lengths.tolist(), len(trace.unfinished[0])) == (("keeper_1",), [11], 6)
