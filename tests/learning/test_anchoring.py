"""Moves, places and receivers are found from commands alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs import FOLDER

from keepaway import imitate, run
from keepaway.learning.decisions import inferred_decisions
from keepaway.learning.gathering import Gathering
from keepaway.observers import load_trace
from keepaway.players.mind import Mind, Track, ball_after_kick
from keepaway.players.model import kick_rate
from keepaway.policies import load_policy
from keepaway.policies.learned.anchored.moves import DRAW_LEVEL, FACE, LAY, ROLL, command_for, effect_of
from keepaway.policies.learned.anchored.surroundings import Stance
from keepaway.policies.learned.setting import Setting
from keepaway.records import zeros
from keepaway.sim.state import LEFT

MODEL = Setting(3, 2, LEFT, {}).models[0]


def stance(ball=0.5 + 0.2j, ball_vel=0.1j, vel=0.1):
    own = zeros(Stance)
    own.ball, own.ball_vel, own.vel, own.effort, own.kick_rate = (
        ball,
        ball_vel,
        vel,
        1.0,
        kick_rate(MODEL, ball),
    )
    return own


def test_a_turn_allows_for_inertia_and_drift():
    # At 0.2 m a cycle the body turns by half the moment, and drifts 0.28 m in two cycles.
    assert command_for(MODEL, stance(vel=0.2), FACE, 1.28 + 1j, 0.0, 0.0).first == pytest.approx(90)


def test_kicks_leave_the_ball_where_the_move_says():
    own, mind, tracks = stance(), zeros(Mind), zeros(Track, 1)
    mind.ball.pos, mind.ball.vel, tracks[0].heading = own.ball, own.ball_vel, 1
    laid = ball_after_kick(MODEL, mind, tracks, command_for(MODEL, own, LAY, 3j, 90.0, 0.8))[0]
    assert laid - own.vel == pytest.approx(-0.8)
    pos, vel = ball_after_kick(MODEL, mind, tracks, command_for(MODEL, own, ROLL, 10.5 + 0.2j, 0.0, 1.2))
    while pos.real < 10.5:
        pos, vel = pos + vel, vel * 0.94
    assert vel == pytest.approx(1.2, abs=0.07)


@given(st.sampled_from([DRAW_LEVEL, FACE, LAY, ROLL]), st.floats(-100, 100), st.floats(0.1, 0.4))
def test_a_commands_effect_is_the_one_that_it_was_made_for(form, angle, size):
    effect = 0.0 if form == DRAW_LEVEL else angle, 0.0 if form == FACE else size
    command = command_for(MODEL, stance(), form, 0.25 + 2j, *effect)
    if abs(command.first) < (180 if form == FACE else 100):
        assert effect_of(MODEL, stance(), form, 0.25 + 2j, command) == pytest.approx(effect, abs=1e-4)


class Homing:
    """A taker that runs to (4, -6) of its own frame, and turns about there."""

    observations, actions = "belief", "commands"

    def act(self, obs, mask, rng):
        pos, heading, vel = (obs[:, at] + 1j * obs[:, at + 1] for at in (1, 3, 5))
        angle = np.angle((4 - 6j - 40 * pos) * heading.conj() - 1.4 * 3 * vel) / np.pi
        commands = np.zeros((len(obs), 9))
        commands[:, 1], commands[:, 3], commands[:, 5] = (
            np.abs(angle) > 0.01,
            0.3,
            angle * (1 + 15 * np.abs(vel)),
        )
        return commands


def test_a_place_is_found_where_a_teacher_has_one(tmp_path, hand_trace):
    run(takers=Homing(), episodes=10, max_cycles=60, record=tmp_path)
    assert imitate(tmp_path, team="takers").pupils[0].actor.aims.places == (4 - 6j,)
    assert imitate(hand_trace, team="takers").pupils[0].actor.aims.places == ()


def test_hands_corners_and_ways_with_the_ball_are_found(hand_clone):
    actor = load_policy(hand_clone).pupils[0].actor
    assert {7 + 7j, 7 - 7j, -7 + 7j, -7 - 7j} <= set(actor.aims.places)
    expected = {"dash 100", "turn to ball", "lay the ball 0.9 m off, ahead", "stop the ball"}
    assert expected <= set(actor.names)
    assert any(name.startswith("roll the ball to receiver") for name in actor.names)


def test_decisions_are_inferred_from_kicks(hand_trace):
    examples = Gathering([hand_trace]).examples
    true, inferred = examples.decisions, inferred_decisions(examples)
    assert np.mean(inferred[true == 0] == 0) > 0.94
    assert np.mean(inferred[true > 0] == true[true > 0]) > 0.8
    assert np.mean(inferred[true < 0] < 0) > 0.99


def test_rebuilt_beliefs_are_near_the_logged_states_and_have_our_senses_faults():
    gathering = Gathering([load_trace(FOLDER / "3v2.rcg.gz")])
    true, rebuilt = gathering.examples.beliefs, gathering.resensed(0).beliefs
    own_place, ball = (40 * np.hypot(*(rebuilt - true)[:, at : at + 2].T) for at in (1, 13))
    assert 0.005 < np.median(own_place) < 0.1 < np.median(ball) < 0.5
    assert np.mean(rebuilt[:, 19] > 0) == pytest.approx(
        1 / 3, abs=0.05
    )  # The ball's age: one cycle in three is blind.
    np.testing.assert_array_equal(rebuilt, gathering.resensed(0).beliefs)
