"""Hand-worked cases for what the recordings do not show, and bad input."""

import math
import re

import pytest
from scenes import scene, sent

from keepaway import InputError
from keepaway.rcss import Match


def player(match, name="l1"):
    return match.state()["players"][name]


def test_a_new_player_stands_beside_the_pitch_before_kick_off():
    match = Match({}, {"r2": {}, "l1": {}})
    assert match.state()["mode"] == "before_kick_off"
    assert [(p["x"], p["y"]) for p in match.state()["players"].values()] == [(-3, -37), (6, -37)]


def test_seed_settles_the_noise():
    def outcome(seed):
        match = scene(params={"player_rand": 0.1}, seed=seed, l1=(0, 0))
        match.step({"l1": "(dash 100)"})
        return match.state()

    assert outcome(1) == outcome(1) != outcome(2)


def test_wind_pushes_in_proportion_to_speed_and_only_with_wind_rand():
    wind = {"wind_force": 100, "wind_dir": 90}
    calm, windy = (scene((0, 0, 2, 0), wind | {"wind_rand": rand}) for rand in (0, 1e-6))
    calm.step({})
    windy.step({})
    assert calm.state()["ball"]["y"] == 0
    assert windy.state()["ball"]["y"] == pytest.approx(2 * 100 / (10_000 * 0.2), abs=1e-6)


def test_slowness_holds_on_the_top_half_for_one_team():
    match = scene(params={"slowness_on_top_for_left_team": 2}, l1=(0, -5), l2=(0, 5), r1=(0, -9))
    match.step(dict.fromkeys(("l1", "l2", "r1"), "(dash 100)"))
    assert [player(match, name)["x"] for name in ("l1", "l2", "r1")] == pytest.approx([0.3, 0.6, 0.6])


def test_team_actuator_noise_scales_one_teams_noise():
    params = {"player_rand": 0.1, "team_actuator_noise": True, "prand_factor_l": 0}
    match = scene(params=params, l1=(0, 0), r1=(0, 9))
    match.step({"l1": "(turn 90)", "r1": "(turn 90)"})
    assert player(match)["body"] == 90 != player(match, "r1")["body"]


@pytest.mark.parametrize(("opponent_x", "frozen"), [(1.5, False), (5, True)])
def test_a_deliberate_foul_leaves_the_tackler_free_only_if_an_opponent_has_the_ball(opponent_x, frozen):
    match = scene((1, 0), l1=(0, 0), r1=(opponent_x, 0.5))
    match.step({"l1": "(tackle 0 true)"}, outcomes={"l1": True})
    match.step({"l1": "(turn 90)"})
    assert player(match)["body"] == (0 if frozen else 90)


@pytest.mark.parametrize(
    ("outcome", "speed"),
    [(True, 2.7), (False, 0), (["tackle"], 2.7), ({"flags": ["tackle", "tackle_fault"]}, 0)],
)
def test_outcomes_settle_a_tackle(outcome, speed):
    match = scene((1.8, 0), l1=(0, 0))
    match.step({"l1": "(tackle 0)"}, outcomes={"l1": outcome})
    assert match.state()["ball"]["x"] == pytest.approx(1.8 + speed)


@pytest.mark.parametrize(("keep_timers", "body"), [(False, 90), (True, 0)])
def test_set_state_clears_a_freeze_unless_timers_are_kept(keep_timers, body):
    match = scene(l1=(0, 0))
    match.step({"l1": "(tackle 0)"})
    match.set_state(match.state(), keep_timers=keep_timers)
    match.step({"l1": "(turn 90)"})
    assert player(match)["body"] == body


def test_a_message_carries_50_m_and_ten_characters():
    match = scene(l1=(0, 0), l2=(50, 0), l3=(-50.1, 0))
    match.step({"l1": "(say a(b)c)"})
    assert sent(match, "l2", "hear") == ['(hear 1 180 our 1 "a(b)c")']
    assert sent(match, "l3", "hear") == []
    match.step({"l1": '(say "12345678901")'})
    assert sent(match, "l2", "hear") == []


@pytest.mark.parametrize("capacity", [1, 2])
def test_hearing_capacity_limits_each_teams_messages(capacity):
    match = scene(params={"hear_max": capacity}, l1=(0, 0), l2=(5, 0), l3=(9, 0), l4=(7, 7), r1=(0, 5))
    match.step(dict.fromkeys(("l2", "l3", "l4", "r1"), '(say "x")'))
    heard = sent(match, "l1", "hear")
    assert (sum("our" in text for text in heard), sum("opp" in text for text in heard)) == (capacity, 1)


def test_an_arm_is_seen_pointing_where_it_was_told_to():
    match = scene(l1=(0, 0), l2=(5, 0, 0, 0, 30))
    match.step({"l1": "(change_view narrow)", "l2": "(pointto 10 20)"})
    arms = []
    for _ in range(19):
        arms.append(float(re.search(r'"Left" 2\)[^)]* (\S+)\)', sent(match, "l1", "see")[0])[1]))
        match.step({})
    assert sum(arms) / len(arms) == pytest.approx(50, abs=1)
    assert len(set(arms)) > 1
    assert '((p "Left" 2) 5 0 0 0 30 30)' in sent(match, "l1", "see")[0]


def test_the_trainer_moves_recovers_and_changes_types():
    match = Match({"coach": True, "player::random_seed": 1}, {"l1": {}, "r1": {}})
    match.step(
        {}, trainer=["(move (ball) 5 6)", "(move (player Right 1) 5.1 6 90)", "(change_player_type Left 1 3)"]
    )
    assert (match.state()["ball"]["x"], player(match, "r1")["body"], player(match)["type"]) == (5, 90, 3)
    assert player(match, "r1")["x"] == pytest.approx(5.385)
    match.set_state({"players": {"l1": {"stamina": 10}}})
    match.step({}, trainer=["(recover)"])
    assert player(match)["stamina"] == 8000


def test_start_kicks_off_refreshed_from_the_centre():
    match = scene((9, 9), mode="before_kick_off", l1=(-5, 0))
    match.set_state({"players": {"l1": {"stamina": 10}}})
    match.step({}, trainer=["(start)"])
    assert (player(match)["stamina"], match.state()["ball"]["x"], match.calls()) == (8000, 0, ["kick_off_l"])


def test_start_begins_the_first_keepaway_episode():
    match = Match({"keepaway": True}, {"l1": {}, "r1": {}})
    match.step({}, trainer=["(start)"])
    assert (match.calls(), match.state()["ball"]["x"]) == (["play_on"], -6)
    assert 7 <= player(match, "r1")["y"] <= 10


def test_commands_on_connecting_are_over_before_the_first_step():
    match = Match({"player_rand": 0}, {"l1": {"on_connect": ["(move -10 0)", '(say "hi")']}, "l2": {}})
    match.step({"l1": "(turn 30)"})
    assert (player(match)["x"], player(match)["body"], sent(match, "l2", "hear")) == (-10, 30, [])


def test_set_state_drops_a_pending_dash_and_keeps_angles_in_range():
    match = scene(mode="time_over", l1=(0, 0))
    match.step({"l1": "(dash 100)"})
    match.set_state({"mode": "play_on", "players": {"l1": {"body": 270, "neck": 200}}})
    match.step({})
    assert [player(match)[field] for field in ("x", "y", "body", "neck")] == [0, 0, -90, 90]


@pytest.mark.parametrize(("version", "capacity", "heard"), [(19, 1, "a"), (19, 2, "ab"), (7, 2, "ab")])
def test_one_speakers_messages_are_heard_as_far_as_capacity_goes(version, capacity, heard):
    match = scene(params={"hear_max": capacity}, specs={"l2": {"version": version}}, l1=(0, 0), l2=(5, 0))
    match.step({"l1": '(say "a")(say "b")'})
    assert "".join(text[-3] for text in sent(match, "l2", "hear")) == heard


def test_players_cleared_from_a_dropped_ball_stay_within_5_m_of_the_pitch():
    params = {
        "coach": False,
        "keepaway": True,
        "keepaway_length": 105,
        "keepaway_width": 68,
        "drop_ball_time": 1,
    }
    match = scene((0, 33), params, l1=(1, 36), r1=(-1, 36))
    match.step({})
    assert match.calls() == ["drop_ball", "play_on"]
    across = math.sqrt(9.45001**2 - 6**2)
    assert [player(match, p)[axis] for p in ("l1", "r1") for axis in "xy"] == pytest.approx(
        [across, 39, -across, 39]
    )


@pytest.mark.parametrize(
    "text",
    [
        "(dash nan)",
        "(turn inf)",
        "(kick 100)",
        "(jump 1)",
        "(dash 100",
        "dash 100",
        "()",
        '(say "é")',
        "(dash (l))",
    ],
)
def test_a_malformed_command_gets_the_servers_error_and_does_nothing(text):
    match = scene(l1=(0, 0))
    match.step({"l1": text})
    assert sent(match, "l1", "error") == ["(error illegal_command_form)"]
    assert (player(match)["x"], player(match)["body"]) == (0, 0)


def test_commands_ahead_of_a_malformed_one_count():
    match = scene(l1=(0, 0))
    match.step({"l1": "(dash 1e999)(turn_neck x)\0"})
    assert player(match)["x"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.step({"l1": "(dash 100)", "l2": "(dash 100)"}), "unknown player 'l2'; choose from l1"),
        (lambda m: m.step({"l1": 100}), "must be text"),
        (lambda m: m.step({}, place={"ball": {"x": 1}, "l1": {"x": math.nan}}), "l1's x must be a number"),
        (lambda m: m.step({}, trainer=["(change_mode time_over)", "(fly)"]), "change_player_type"),
        (lambda m: m.step({}, trainer=["(change_mode lunch)"]), "unknown mode 'lunch'"),
        (lambda m: m.step({}, outcomes={"l1": 3}), "flags must be a list"),
        (lambda m: m.set_state({"time": 7, "players": {"l1": {"x": 3, "type": 1}}}), "type must be"),
        (lambda m: m.set_state({"score": [1, 1], "ball": {"z": 1}}), "choose from x, y, vx, vy"),
        (lambda m: m.step({}, outcomes={"l1": ["tackle_fail"]}), "unknown flag"),
        (lambda m: m.messages("r1"), "unknown player"),
    ],
)
def test_bad_input_is_named_and_leaves_the_game_as_it_was(call, cause):
    match, twin = (scene(params={"player_rand": 0.1}, l1=(0, 0)) for _ in range(2))
    with pytest.raises(InputError, match=cause):
        call(match)
    for game in (match, twin):
        game.step({"l1": "(dash 50)"})
    assert (match.state(), match.messages("l1")) == (twin.state(), twin.messages("l1"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (({"ball_decy": 1}, {}), "did you mean ball_decay"),
        (({}, {"l12": {}}), "l1 to l11"),
        (({}, {"l1": {"version": 3}}), "from 5 to 19"),
        (({}, {}, [{"player_size": 0}]), "player_size must be"),
        (({}, {}, [{"height": 2}]), "unknown field 'height'"),
        (({}, {"l1": {"verison": 9}}), "choose from version"),
        (({}, {}, 5), "must be a list of types"),
        (({}, {}, None, -1), "seed must be"),
    ],
)
def test_bad_set_ups_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Match(*arguments)
