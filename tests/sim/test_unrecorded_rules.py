"""Hand-worked cases for the rules that no recording of the real server shows."""

import re

import numpy as np
import pytest
from scenes import QUIET, scene, sent

from keepaway.rcss import Match

WHOLE_PITCH = {"coach": False, "keepaway": True, "keepaway_length": 105, "keepaway_width": 68}


def repeat(match, commands, times=1000, **arguments):
    """Play one cycle from the same state many times, and give the states after it."""
    start, states = match.state(), []
    for _ in range(times):
        match.set_state(start)
        match.step(commands, **arguments)
        states.append(match.state())
    return states


def success_rate(states, fault):
    return np.mean([fault not in state["players"]["l1"]["flags"] for state in states])


@pytest.mark.parametrize(("distance", "chance"), [(0.8, 1), (1.02, 0.75), (1.38, 0.25), (1.6, 0)])
def test_a_catchs_chance_falls_across_the_stretch_zone(distance, chance):
    match = Match(QUIET, {"l1": {"goalie": True}}, [{"catchable_area_l_stretch": 1.3}])
    match.set_state({"mode": "play_on", "ball": {"x": distance}, "players": {"l1": {"x": 0, "y": 0}}})
    assert success_rate(repeat(match, {"l1": "(catch 0)"}), "catch_fault") == pytest.approx(chance, abs=0.05)


@pytest.mark.parametrize(("foul", "exponent"), [("false", 6), ("true", 10)])
def test_a_deliberate_foul_reaches_farther(foul, exponent):
    states = repeat(scene((1.8, 0), l1=(0, 0), r1=(2.5, 0)), {"l1": f"(tackle 0 {foul})"})
    assert success_rate(states, "tackle_fault") == pytest.approx(1 - 0.9**exponent, abs=0.05)


def test_an_old_tackles_noise_is_in_proportion_to_its_power():
    match = scene((1, 0), {"kick_rand": 0.1}, {"l1": {"version": 9}}, l1=(0, 0))
    states = repeat(match, {"l1": "(tackle 25)"}, outcomes={"l1": True})
    noise = [abs(complex(state["ball"]["x"], state["ball"]["y"]) - 1 - 25 * 0.027) for state in states]
    assert max(noise) == pytest.approx(2 * 0.1 * 0.25 * (1 - 0.5**6 / 2 + 0.5), rel=0.02)


@pytest.mark.parametrize(("kicker", "noisy"), [("l1", False), ("r1", True)])
def test_team_actuator_noise_scales_one_teams_kicks(kicker, noisy):
    params = {"kick_rand": 0.1, "team_actuator_noise": True, "kick_rand_factor_l": 0}
    match = scene((0.5, 0), params, **{kicker: (0, 0)})
    match.step({kicker: "(kick 100 0)"})
    assert (match.state()["ball"]["y"] != 0) == noisy


@pytest.mark.parametrize(("speed", "step"), [(0, 2.0), (1, 2.1)], ids=["acceleration", "speed"])
def test_slowness_multiplies_the_caps(speed, step):
    match = scene(params={"slowness_on_top_for_left_team": 2, "dash_power_rate": 1}, l1=(0, -5, speed, 0))
    match.step({"l1": "(dash 100)"})
    assert match.state()["players"]["l1"]["x"] == pytest.approx(step)


def test_a_random_wind_is_drawn_from_the_seed_unless_there_is_none():
    def drift(seed, **params):
        match = scene((0, 0, 1, 0), {"wind_random": True} | params, seed=seed)
        match.step({})
        return abs(complex(match.state()["ball"]["x"], match.state()["ball"]["y"]) - 1)

    assert max(map(drift, range(60))) == pytest.approx(100 / (10_000 * 0.2), rel=0.1)
    assert drift(0, wind_none=True) == 0


def test_an_arm_cannot_be_moved_for_five_cycles():
    match, counts = scene(l1=(0, 0)), []
    for _ in range(6):
        match.step({"l1": "(pointto 10 0)"})
        counts.append(int(re.search(r"target 10 0\) \(count (\d)", sent(match, "l1", "sense_body")[0])[1]))
    assert counts == [1, 1, 1, 1, 1, 2]


def test_an_arm_blurs_with_distance():
    match = scene(params={"point_to_duration": 1000}, l1=(-30, 0), l2=(30, 0))
    match.step({"l1": "(change_view narrow)", "l2": "(pointto 10 0)"})
    arms = []
    for _ in range(500):
        match.step({})
        arms.append(float(re.search(r'"Left"\) \S+ 0 (\S+)\)', sent(match, "l1", "see")[0])[1]))
    assert np.std(arms) == pytest.approx(1.25 + 178.75 * (60 / 125.096) ** 4, rel=0.1)


def test_nothing_moves_when_time_is_over():
    match = scene((0, 9, 1, 0), mode="time_over", l1=(0, 0, 0.3, 0))
    before = match.state()
    match.step({"l1": "(turn 90)"})
    assert match.state() == before


@pytest.mark.parametrize(("capacity", "stamina"), [(-1, 145), (10, 110)])
def test_a_negative_stamina_capacity_is_no_limit(capacity, stamina):
    match = scene(params={"stamina_capacity": capacity}, l1=(0, 0))
    match.set_state({"players": {"l1": {"stamina": 100, "recovery": 1}}})
    match.step({})
    assert match.state()["players"]["l1"]["stamina"] == pytest.approx(stamina, abs=0.1)


def test_a_ball_stuck_in_a_penalty_area_is_dropped_at_its_corner():
    match = scene((45, -3), WHOLE_PITCH | {"drop_ball_time": 1}, l1=(0, 0))
    match.step({})
    assert match.state()["ball"] == {"x": 36, "y": -20.16, "vx": 0, "vy": 0}


def test_the_referee_holds_players_within_5_m_of_the_pitch():
    match = scene((0, 0), WHOLE_PITCH, l1=(57.4, -38.9, 1, -1))
    match.step({})
    assert [match.state()["players"]["l1"][axis] for axis in "xy"] == [57.5, -39]
