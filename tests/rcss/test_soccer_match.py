"""What `Match` does in soccer that no recording shows."""

import pytest

from keepaway import InputError
from keepaway.rcss import Match

QUIET = {"player_rand": 0, "ball_rand": 0, "kick_rand": 0, "player::allow_mult_default_type": True}
PLAYERS = {"l1": {"goalie": True}, "l2": {}, "r1": {"goalie": True}, "r2": {}}
CHARGE = {
    "mode": "play_on",
    "ball": {"x": 1.15, "y": 0},
    "players": {"l2": {"x": 0, "y": 0, "body": 0}, "r2": {"x": 0.7, "y": 0.1, "body": 0}},
}


def match_at(state, seed=0, **params):
    match = Match(QUIET | params, PLAYERS, seed=seed)
    match.set_state(state)
    return match


def charge(match, foul="false", **outcomes):
    match.step({"r2": "(dash 10)", "l2": f"(tackle 0 {foul})"}, outcomes={"l2": True} | outcomes)
    return match.calls()


def test_without_a_referee_a_goal_goes_uncalled():
    shot = {"mode": "play_on", "ball": {"x": 52, "y": 0, "vx": 2}}
    calls = []
    for match in (match_at(shot), match_at(shot, coach=True)):
        match.step({})
        calls.append((match.calls(), match.state()["score"]))
    assert calls == [(["goal_l_1"], [1, 0]), ([], [0, 0])]


def test_half_of_all_charges_are_seen_unless_the_calls_are_given():
    seen = sum(charge(match_at(CHARGE, seed)) == ["foul_charge_l"] for seed in range(200))
    assert 75 < seen < 125
    for seed in range(8):
        assert charge(match_at(CHARGE, seed), referee=[]) == []
        assert charge(match_at(CHARGE, seed), referee=["foul_charge_l"]) == ["foul_charge_l"]


def test_a_player_who_is_sent_off_is_gone_until_a_state_brings_it_back():
    match = match_at(CHARGE, foul_detect_probability=1, red_card_probability=1)
    assert charge(match, "true") == ["foul_charge_l", "red_card_l_2"]
    assert "(foul (charged 4) (card none))" in " ".join(match.messages("r2"))
    match.step({"l2": "(dash (l 100) (r 100))"}, place={"r2": {"x": -6, "y": -30, "body": -90}})
    match.step({})
    seen = [text for text in match.messages("r2") if text.startswith("(see")]
    for _ in range(2):
        match.step({})
        seen += [text for text in match.messages("r2") if text.startswith("(see")]
    assert seen
    assert '"Left" 2' not in " ".join(seen)
    assert ("l2" in match.state()["players"], match.messages("l2")) == (False, [])
    match.set_state({"players": {"l2": {"flags": []}}})
    assert match.state()["players"]["l2"]["x"] == -6


def test_a_state_with_a_held_ball_lets_the_goalie_carry_it():
    goalie = {"x": -45, "y": 0, "body": 0}
    match = match_at(
        {"mode": "goalie_catch_ball_l", "ball": {"x": -44.615, "y": 0}, "players": {"l1": goalie}}
    )
    match.step({"l1": "(move -40 5)"})
    state = match.state()
    assert (state["mode"], state["ball"]["x"], state["ball"]["y"]) == ("goalie_catch_ball_l", -39.615, 5)


def test_a_state_late_in_the_second_half_runs_into_extra_time():
    match = match_at({"mode": "play_on", "time": 5999, "score": [2, 2]})
    match.step({})
    assert match.calls() == ["time_extended", "before_kick_off"]
    match.step({}, trainer=["(start)"])
    assert match.state()["mode"] == "kick_off_l"


@pytest.mark.parametrize(
    "params", [{"illegal_defense_number": 3}, {"half_time": 1.5}, {"pen_nr_kicks": -1}, {"back_passes": 7}]
)
def test_rules_that_cannot_be_played_are_refused(params):
    with pytest.raises(InputError, match=next(iter(params))):
        Match(params, PLAYERS)
