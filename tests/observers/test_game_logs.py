"""What the readers make of an .rcg, its .rcl and its .kwy."""

import json
import re

import numpy as np
import pytest
from logs import FOLDER, assert_same_frames, copies, text_of

from keepaway import InputError, info
from keepaway.observers import load_trace

LENGTHS, ENDINGS = [89, 116, 37], ["out", "taken", "taken"]
GAME = ("3v2.rcg", "3v2.rcl", "3v2.kwy")


def test_a_frame_has_the_state_before_its_commands():
    trace = load_trace(FOLDER / "3v2.rcg.gz")
    assert trace.players == ("keeper_0", "keeper_1", "keeper_2", "taker_0", "taker_1")
    first, second = trace.episodes[0].table.slice(0, 2).to_pylist()
    expected = {"x": 7.3211, "y": -8.1784, "body": 83.609, "neck": 1, "capacity": 130600, "view_width": 360}
    expected |= {"command": "turn", "argument_1": 87, "turn_neck": -39, "obeyed": True, "count_turn": 17}
    assert {part: first[f"keeper_0_{part}"] for part in expected} == pytest.approx(expected)
    assert (first["stoppage"], first["referee"], first["mode"]) == (66, "play_on", "play_on")
    assert (second["keeper_0_body"], second["keeper_0_neck"]) == pytest.approx((169.104, -38))
    assert second["keeper_1_sent"] == '(dash 100)(turn_neck -2)(say "0GK")'
    assert second["taker_0_events"] == 0x801


def test_commands_explain_the_next_frame():
    frames = load_trace(FOLDER / "3v2.rcg.gz").frames()
    necks = (frames.each("neck") + frames.each("turn_neck")).clip(-90, 90)
    np.testing.assert_allclose(necks[:-1], frames.each("neck")[1:], atol=1e-3)
    kicks = frames.each("command")[:-1] == "kick"
    in_reach = np.linalg.norm(frames.positions - frames.ball[:, None], axis=-1)[:-1] <= 1.085
    assert kicks.sum() > 50
    assert (frames.each("obeyed")[:-1][kicks] == in_reach[kicks]).all()


@pytest.mark.parametrize(
    "names", [GAME, GAME[:2], GAME[::2], GAME[:1], GAME[1::-1], GAME[1:], GAME[2:]], ids=" ".join
)
def test_any_of_a_games_logs_give_its_episodes(names, tmp_path):
    trace = load_trace(copies(tmp_path, *names))
    assert (trace.lengths.tolist(), trace.endings.tolist()) == (LENGTHS, ENDINGS)
    assert any("judged" in note for note in trace.header.notes) == (GAME[2] not in names)
    if GAME[0] in names:
        assert [len(episode) for episode in trace.all_episodes] == [*LENGTHS, 9]
        assert all(episode.ball[0].tolist() == [-6, -6] for episode in trace.all_episodes)


def test_a_lone_rcl_does_not_guess_endings(tmp_path):
    trace = load_trace(copies(tmp_path, "3v2.rcl"))
    assert (trace.lengths.tolist(), set(trace.endings)) == (LENGTHS, {"unknown"})
    with pytest.raises(InputError, match="no true positions"):
        trace.require("ball_x")


def test_episodes_go_on_past_an_rcl_that_is_cut_off(tmp_path):
    copies(tmp_path, "3v2.rcl", change=lambda text: text[: text.index(b"\n100,0") + 20])
    report = info(copies(tmp_path, "3v2.rcg"))
    assert (report["episodes"], report["cycles"], report["commands"]["agreement"]) == (3, 242, 1)
    whole = info(FOLDER / "3v2.rcg.gz")["commands"]
    assert report["commands"]["lost"] == whole["carried_out"] - report["commands"]["carried_out"] > 700


@pytest.mark.parametrize("names", [GAME[::2], GAME[:1]], ids=" ".join)
@pytest.mark.parametrize("removed", [rb".*referee.*", rb"(\d\d?|1[0-4]\d),.*", rb"(8\d|9\d),.*"])
def test_an_rcl_that_lacks_calls_merges_no_episodes(names, removed, tmp_path):
    copies(tmp_path, "3v2.rcl", change=lambda text: re.sub(rb"(?m)^%b\n" % removed, b"", text))
    trace = load_trace(copies(tmp_path, *names))
    assert (trace.lengths.tolist(), trace.endings.tolist()) == (LENGTHS, ENDINGS)


def test_an_rcl_of_other_cycles_is_left_out(tmp_path):
    (tmp_path / "3v2.rcl").write_text("900,0\tRecv A_1: (dash 1)\n901,0\tRecv B_1: (dash 1)\n")
    assert "not of the same game" in load_trace(copies(tmp_path, "3v2.rcg")).header.why_no_commands


def test_keepaway_is_known_without_the_parameters(tmp_path):
    path = copies(tmp_path, *GAME, change=lambda text: re.sub(rb"\(server_param.*", b"", text))
    assert load_trace(path).lengths.tolist() == LENGTHS


def test_an_episode_whose_start_is_missing_is_not_counted(tmp_path):
    later = copies(tmp_path, "3v2.rcg", change=lambda text: re.sub(rb"(?m)^\(show [0-4]?\d .*\n", b"", text))
    assert load_trace(later).lengths.tolist() == LENGTHS[1:]


def test_commands_that_are_lost_or_ignored_are_counted(tmp_path):
    def change(text):
        doubled = re.sub(rb"(?m)^(2\d,0\tRecv takers_2: )\(done\)", rb"\1(dash 1)", text)
        return re.sub(rb"(?m)^1\d,0\tRecv takers_1: .*\n", b"", doubled)

    clean = info(FOLDER / "3v2.rcg.gz")["commands"]
    copies(tmp_path, "3v2.rcl", change=change)
    changed = info(copies(tmp_path, "3v2.rcg"))["commands"]
    assert (clean["lost"], changed["lost"]) == (0, 10)
    assert changed["not_carried_out"] == clean["not_carried_out"] + 10
    frames, whole = load_trace(tmp_path / "3v2.rcg").frames(), load_trace(FOLDER / "3v2.rcg.gz").frames()
    assert_same_frames(frames, whole, ["taker_0_command", "taker_0_obeyed", "taker_1_argument_1"])
    assert np.flatnonzero(np.isnan(frames["taker_0_argument_1"])).tolist() == [*range(10, 20)]


@pytest.mark.parametrize("shift", [-1, 1, 40])
def test_commands_that_do_not_fit_the_counters_are_left_out(shift, tmp_path, caplog):
    def shifted(text):
        return re.sub(rb"(?m)^([1-9]\d*),", lambda time: b"%d," % max(1, int(time[1]) + shift), text)

    copies(tmp_path, "3v2.rcl", change=shifted)
    trace = load_trace(copies(tmp_path, "3v2.rcg"))
    assert trace.lengths.tolist() == LENGTHS
    assert "not of the same game" in caplog.text
    with pytest.raises(InputError, match=r"3v2.rcl is not of the same game as 3v2.rcg: it has only \d+%"):
        trace.episodes[0]["keeper_0_command"]


def test_a_kwy_of_another_game_is_left_out(tmp_path):
    (tmp_path / "3v2.kwy").write_text("1\t0\t50\t50\tt\n2\t50\t120\t70\to\n")
    trace = load_trace(copies(tmp_path, "3v2.rcg"))
    assert trace.lengths.tolist() == LENGTHS
    assert "not of the same game" in trace.header.notes[0]


def test_a_missing_rcl_is_named_where_commands_are_needed(tmp_path):
    with pytest.raises(InputError, match=r"commands are in an \.rcl, and there is none beside 3v2\.rcg"):
        load_trace(copies(tmp_path, "3v2.rcg")).frames().each("command")


def test_the_stamps_of_old_servers_have_no_stoppage(tmp_path):
    def old(text):
        return re.sub(rb"(?m)^(\d+),\d+", rb"\1", text[text.index(b"0,66\t") :])

    copies(tmp_path, "3v2.rcl", change=old)
    frames, clean = (
        load_trace(copies(tmp_path, "3v2.rcg")).frames(),
        load_trace(FOLDER / "3v2.rcg.gz").frames(),
    )
    assert_same_frames(frames, clean, ["episode", "referee", "keeper_0_command", "taker_1_argument_1"])


@pytest.mark.parametrize("version", ["v4", "v5", "v6", "json"])
def test_every_version_of_one_scene(version):
    trace = load_trace(FOLDER / f"sample_{version}.rcg.gz")
    header, frames = trace.header, trace.frames()
    assert (header.game, [*header.teams], [*header.score]) == ("soccer", ["Left", "Right"], [1, 0])
    assert (header.server_params["ball_decay"], header.server_params["coach_w_referee"]) == (0.94, 1)
    assert (header.server_params["text_log_dir"][0] != '"', len(header.player_types)) == (True, 18)
    assert trace.players == ("left_0", "left_1", "right_0", "right_1")
    assert frames.positions[0, 0] == pytest.approx([45, 1.2346])
    assert (frames["left_0_view_width"][1], frames["left_0_attention"][1], frames["right_0_events"][0]) == (
        180,
        2,
        9,
    )
    assert np.isnan(frames["left_0_capacity"]).all() == (version == "v4")
    assert np.isnan(frames["right_1_focus_distance"]).all() == (version != "v6")
    after_goal = frames["mode"] == "goal_l"
    assert (frames["left_score"] == after_goal).all()
    assert frames["stoppage"][after_goal].tolist() == [*range(after_goal.sum())] != []


def test_commands_join_the_steps_of_a_stopped_clock():
    frames = load_trace(FOLDER / "sample_v6.rcg.gz", rcl=FOLDER / "sample.rcl.gz").frames()
    assert frames["left_1_command"].tolist() == ["", *["dash"] * 6, ""]
    assert frames["referee"].tolist() == ["play_on", "", "goal_l_1", *[""] * 5]
    assert (frames["right_0_command"][0], frames["right_0_obeyed"][0]) == ("catch", False)


@pytest.mark.parametrize("first_line", ["ULG6", "JSON"])
def test_the_json_of_servers_17_and_18(first_line, tmp_path):
    def older(record):
        ((kind, fields),) = record.items()
        if kind == "team":
            fields = {"teams": [fields[side] | {"side": side} for side in "lr"]}
        elif kind == "show":
            for player in fields["players"]:
                player["count"] = {name: player.pop(name) for name in ("kick", "dash", "turn", "move")}
        elif kind != "playmode":
            fields = {"params": fields}
        return json.dumps({"type": kind} | fields)

    records = json.loads(text_of("sample_json.rcg") + b"]")[2:]
    (tmp_path / "old.rcg").write_text(f"{first_line}\n[\n" + ",\n".join(map(older, records)) + "\n]\n")
    old, new = load_trace(tmp_path / "old.rcg"), load_trace(FOLDER / "sample_json.rcg.gz")
    assert_same_frames(old.frames(), new.frames())
    assert (old.header.server_params, old.header.score) == (new.header.server_params, new.header.score)


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ("(dash 50.5 -90)", ("dash", 50.5, -90, 0)),
        ("(dash (l 60 0) (r 20 0))", ("dash_legs", 60, 20, 0)),
        ('(say "(kick 1 2)")(tackle 30 on)(turn_neck 4)(turn_neck 9)', ("tackle", 30, 1, 4)),
        ("(turn 5)(dash 100)", ("turn", 5, 0, 0)),
        ("(turn_neck 3)\n(kick 1e2 -0)", ("kick", 100, 0, 3)),
        ("(turn 7)(say :-()", ("turn", 7, 0, 0)),
        ("(kick 100)(dash nan)(dash)", ("", 0, 0, 0)),
    ],
)
def test_forms_of_commands(sent, expected, tmp_path):
    lines = [
        "1,0\tRecv HELIOS_base_Coach: (dash 1)",
        f"1,0\tRecv HELIOS_base_11: {sent}",
        "2,0\t(referee half_time)",
        "",
    ]
    (tmp_path / "game.rcl").write_text("\n".join(lines))
    trace = load_trace(tmp_path / "game.rcl")
    assert (trace.players, trace.header.teams[0], trace.header.notes) == (("left_10",), "HELIOS_base", [])
    parts = ("command", "argument_1", "argument_2", "turn_neck")
    assert tuple(trace.frames()[f"left_10_{part}"][0] for part in parts) == expected


def test_a_log_of_over_fifty_thousand_frames(tmp_path):
    """A player who joins late, and one who leaves, cross the pieces that a log is read in."""
    player = "((%s 1) 0 0x1 %d 0 0 0 0 0 (v h 90) (s 8000 1 1) (c 0 0 0 0 0 0 0 0 0 0 0))"
    with (tmp_path / "long.rcg").open("w") as file:
        file.write("ULG4\n(team 1 HELIOS_base null 0 0)\n")
        for time in range(1, 51_001):
            file.write(f"(show {time} ((b) {time % 50} 0 0 0) {player % ('lr'[time > 30_000], time % 7)})\n")
    frames, times = load_trace(tmp_path / "long.rcg").frames(), np.arange(1, 51_001)
    assert (frames["ball_x"] == times % 50).all()
    np.testing.assert_array_equal(frames["left_0_x"], np.where(times > 30_000, np.nan, times % 7))
    np.testing.assert_array_equal(frames["right_0_x"], np.where(times > 30_000, times % 7, np.nan))
