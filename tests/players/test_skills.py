"""Hand-worked positions. The kernels run as plain Python here."""

import cmath
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keepaway.envs.batch import Batch
from keepaway.envs.options import check_options
from keepaway.players.features import Sheet, feature_scales, write_features
from keepaway.players.kicking import hold, pass_speed
from keepaway.players.mind import FORGOTTEN, NEVER, ball_after_kick, forget_everything
from keepaway.players.positioning import most_open_opponent, open_spot
from keepaway.players.skills import ON_BALL, perform, plan, size_up
from keepaway.policies.choices import HAND, OUTSIDE, choose
from keepaway.policies.roles import must_choose, scripted_skill
from keepaway.records import zeros
from keepaway.sim.commands import DASH, KICK, TURN


def beliefs(ball, mates, opponents, ball_vel=0j, taker=False):
    """What the first of `mates` believes, with everyone at rest and facing +x."""
    sizes = (len(opponents), len(mates)) if taker else (len(mates), len(opponents))
    batch = Batch(check_options({"task": "{}v{}".format(*sizes), "region": 20}, agents=True), 1)
    slot = sizes[0] if taker else 0
    mind, tracks = batch.seats[slot].new_mind, batch.tracks[0, slot]
    forget_everything(mind, tracks)
    for track, pos in zip([mind.ball, *tracks], [ball, *mates, *opponents], strict=True):
        track.pos, track.age, track.motion_age = pos, 0, 0
    mind.ball.vel, mind.has_news = ball_vel, True
    return batch.setup.model, mind, tracks


def play(model, mind, tracks, script, choice):
    situation = size_up(model, mind, tracks)
    plan(model, mind, tracks, situation)
    skill = scripted_skill(model, mind, tracks, situation, script, choice, zeros(Sheet))
    return perform(model, mind, tracks, situation, skill)


def keep(model, mind, tracks, choice):
    return play(model, mind, tracks, OUTSIDE, choice)


def take(model, mind, tracks):
    return play(model, mind, tracks, HAND, 0)


def features(model, mind, tracks):
    scales = feature_scales(model, mind.team_size, len(tracks) - mind.team_size)
    row = np.zeros(len(scales), np.float32)
    write_features(model, mind, tracks, zeros(Sheet), row)
    return row, dict(zip(scales, row * [*scales.values()], strict=True))


def test_features_are_the_benchmarks_13_in_its_order():
    _, named = features(*beliefs(3.5 + 4j, [3 + 4j, 3 - 8j, -5 + 4j], [6 + 8j, 3 + 1j]))
    expected = {"dist_K1_C": 5, "dist_K1_K2": 8, "dist_K1_K3": 12, "dist_K1_T1": 3, "dist_K1_T2": 5}
    expected |= {"dist_K2_C": 41**0.5, "dist_K3_C": 73**0.5, "dist_T1_C": 10**0.5, "dist_T2_C": 10}
    expected |= {"min_dist_K2_T": 73**0.5, "min_dist_K3_T": 9, "min_angle_K2_T": 90, "min_angle_K3_T": 0}
    assert list(named) == list(expected)
    assert named == pytest.approx(expected, abs=1e-5)


def test_every_feature_is_written_even_when_players_are_believed_to_coincide():
    model, mind, tracks = beliefs(0.5, [0j, 0j, 0j, 5], [5, 5])
    row = np.full(17, np.nan, np.float32)
    write_features(model, mind, tracks, zeros(Sheet), row)
    assert np.isfinite(row).all()


def test_features_are_unknown_until_everyone_has_been_placed():
    model, mind, tracks = beliefs(0.5, [0j, 5j], [5])
    tracks[2].age = NEVER
    assert set(features(model, mind, tracks)[0]) == {-1}


@pytest.mark.parametrize(
    ("takers", "choice"),
    [([5.1, 9], 0), ([5.0, 9], 1), ([4j, 1 + 4j], 2), ([3 + 3j, -3 + 3j, -3 - 3j], 0)],
    ids=["nobody near", "5 m is near", "one lane shut", "all lanes shut"],
)
def test_hand_passes_to_the_most_open_mate_once_pressed(takers, choice):
    model, mind, tracks = beliefs(0.5, [0j, -5 + 5j, -6 - 6j if choice != 1 else 9 + 1j], takers)
    assert choose(HAND, features(model, mind, tracks)[0], 3, 40.0, mind.chance) == choice


@pytest.mark.parametrize("distance", [0.5, 3, 10, 18, 27])
def test_pass_speed_is_the_benchmarks(distance):
    cycles = round(math.log(1 + distance * (1 / 0.94 - 1) / 1.2) / math.log(1 / 0.94))
    assert pass_speed(beliefs(0j, [0j], [9])[0], distance) == pytest.approx(1.2 / 0.94**cycles)


def test_a_pass_goes_straight_at_the_kth_nearest_mate():
    state = beliefs(0.5, [0j, 8.5 + 6j, 5], [-9])
    kick, _ = keep(*state, 2)
    pos, _ = ball_after_kick(*state, kick)
    assert pos - 0.5 == pytest.approx((0.8 + 0.6j) * pass_speed(state[0], 10))


def test_a_pass_that_needs_two_kicks_goes_on_without_a_new_choice():
    _, mind, tracks = state = beliefs(-0.9, [0j, 22], [-9])
    first, _ = keep(*state, 1)
    mind.ball.pos, mind.ball.vel = ball_after_kick(*state, first)
    assert mind.ball.pos == pytest.approx(0.385 + 0.16 * 0.7)
    mind.since_pass += 1
    assert not must_choose(mind, tracks, ON_BALL)
    second, _ = keep(*state, 0)
    assert ball_after_kick(*state, second)[0].real > 3


@pytest.mark.parametrize(("facing", "side"), [(170, 45), (-170, -45)])
def test_hold_lays_the_ball_away_from_the_taker_on_the_side_it_is_not_facing(facing, side):
    state = beliefs(0.5j, [0j, 9j], [3])
    state[2][2].heading = cmath.rect(1, math.radians(facing))
    pos, _ = ball_after_kick(*state, hold(*state, 0.7))
    assert pos == pytest.approx(cmath.rect(0.875, math.radians(180 + side)))


def test_the_keeper_in_the_balls_path_intercepts_although_another_is_nearer():
    here, there = 12 + 2j, -2 + 0j
    _, mind, _ = state = beliefs(0j, [here, there], [-9 - 9j], ball_vel=2)
    command, _ = keep(*state, 0)
    assert (mind.fastest, command.kind) == (0, TURN)
    assert 8 < mind.intercept_target.real < 12


def test_a_taker_dashes_at_a_ball_ahead_and_turns_to_one_beside():
    assert take(*beliefs(8, [0j], [9], taker=True))[0] == (DASH, 100, 0)
    assert take(*beliefs(8j, [0j], [9], taker=True))[0] == (TURN, 90, 0)
    assert take(*beliefs(0.9j, [0j], [9], taker=True))[0].kind == KICK


def test_a_lost_ball_is_sought_in_one_direction():
    _, mind, tracks = state = beliefs(-5j, [0j], [9])
    mind.ball.age, mind.neck = FORGOTTEN, 20.0
    for _ in range(5):
        command, neck = keep(*state, 0)
        assert (command.kind, command.first, neck) == (TURN, pytest.approx(-60), -20)
        tracks[0].heading *= cmath.rect(1, math.radians(-60))
        mind.since_search += 1


def test_the_third_taker_marks_an_unguarded_keeper():
    state = beliefs(-8, [8 - 8j, -5, -6], [-8.5, 8j, 8], taker=True)
    assert most_open_opponent(*state) == 4
    command, _ = take(*state)
    spot = -1 + 8j + 4 * (-7 - 8j) / abs(7 + 8j)
    assert command.first == pytest.approx(math.degrees(cmath.phase(spot - (8 - 8j))))


places = st.tuples(st.integers(-99, 99), st.integers(-99, 99)).map(
    lambda p: complex(*p) / 10 + 0.013 + 0.029j
)


@given(st.lists(places, min_size=6, max_size=6, unique=True))
def test_the_open_spot_is_the_least_crowded_unblocked_grid_point(spots):
    ball, me, *others = spots

    def blocked(spot):
        offsets = [(taker - ball) / (spot - ball) for taker in others[2:]]
        return any(abs(offset.imag) < 0.3 * offset.real and abs(offset) < 1 for offset in offsets)

    def crowding(spot):
        return sum(1 / abs(spot - other) for other in others)

    grid = [complex(x, y) for x in (-7, -3.5, 0, 3.5, 7) for y in (-7, -3.5, 0, 3.5, 7)]
    best = min((spot for spot in grid if not blocked(spot)), key=crowding, default=0j)
    chosen = open_spot(*beliefs(ball, [me, *others[:2]], others[2:]), ball)
    assert crowding(chosen) == pytest.approx(crowding(best), rel=1e-5)
