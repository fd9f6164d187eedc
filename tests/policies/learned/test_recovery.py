from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng

from keepaway import InputError, run
from keepaway.envs import keepaway_v0
from keepaway.learning.gathering import Gathering
from keepaway.learning.recovery import fit_recovery, recovery_error
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.relational.recovery import Recovery
from keepaway.policies.row_generator import RowGenerator
from keepaway.qsr import Calculi
from keepaway.sim.commands import DASH, KICK, TURN


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hand")
    run(episodes=24, seed=0, record=folder)
    return Gathering([folder]).examples


@pytest.fixture(scope="module")
def held_out(examples):
    return np.isin(examples.episodes, np.unique(examples.episodes)[:4])


@pytest.fixture(scope="module")
def recovery(examples, held_out):
    return fit_recovery(examples[~held_out], Calculi(), 0)


def belief_at(ball, me, mate):
    starts = {"ball": ball, "keeper_0": me, "keeper_1": mate, "keeper_2": (-9, 9)}
    starts |= {"taker_0": (8, 8), "taker_1": (9, 7)}
    env = keepaway_v0.parallel_env(observations="belief", actions="commands", vision="true", starts=starts)
    return env.reset(seed=0)[0]["keeper_0"][None]


def taught(examples, beliefs, kind, arguments):
    """Each row is a run of its own, so its future is that of the physics."""
    count = len(beliefs)
    made = {"beliefs": beliefs, "grounds": beliefs, "kinds": np.full(count, kind), "runs": np.arange(count)}
    return fit_recovery(replace(examples[:count], arguments=np.array(arguments, float), **made), Calculi(), 0)


def test_a_turn_to_the_ball_carries_over_to_an_angle_never_seen(examples):
    balls, turns = 5 * np.exp(1j * np.radians(np.arange(-100, 100, 20))), np.arange(-60, -10, 5)
    bodies = np.angle(balls, deg=True) - turns
    scenes = zip(balls.real, balls.imag, bodies, strict=True)
    beliefs = np.concatenate([belief_at((x, y), (0, 0, body), (9, -9)) for x, y, body in scenes])
    recovery = taught(examples, beliefs, TURN, [(turn, 0) for turn in turns])
    present = belief_at((0, -5), (0, 0, 150), (9, -9)).repeat(21, axis=0)
    moments = recovery.arguments(present, [TURN] * 21, default_rng(0))[:, 0]
    assert np.median(moments) == pytest.approx(120, abs=5)


def test_a_pass_carries_over_to_a_body_that_faces_elsewhere(examples):
    bodies = np.arange(-40, 40, 8)
    beliefs = np.concatenate([belief_at((0.5, 0), (0, 0, body), (9, 0)) for body in bodies])
    recovery = taught(examples, beliefs, KICK, [(60, -body) for body in bodies])
    present = belief_at((0.5, 0), (0, 0, 100), (9, 0)).repeat(21, axis=0)
    found = recovery.arguments(present, [KICK] * 21, default_rng(0))
    # With the ball at the player's side, it takes a power of 68 to give it the same speed.
    assert np.median(found, axis=0) == pytest.approx([68, -100], abs=5)
    with pytest.raises(InputError, match="the teacher was seen to send: kick"):
        recovery.arguments(beliefs[:1], [DASH], default_rng(0))


def test_most_of_a_teachers_arguments_are_recovered_and_shuffled_ones_are_not(recovery, examples, held_out):
    unseen = examples[held_out]
    report = recovery_error(recovery, unseen, 0)
    assert report["commands"] == len(unseen) == sum(kind["commands"] for kind in report["kinds"].values())
    assert report["error"] < 0.4
    kicks = unseen[unseen.kinds == KICK]
    shuffled = replace(kicks, arguments=default_rng(0).permutation(kicks.arguments))
    assert report["kinds"]["kick"]["error"] < 0.65 < 0.85 < recovery_error(recovery, shuffled, 0)["error"]


def test_an_unpacked_recovery_answers_alike_in_any_batch(recovery, examples):
    some, keys = examples[::97], np.arange(len(examples[::97]), dtype=np.uint64)
    expected = recovery.arguments(some.beliefs, some.kinds, RowGenerator().keyed(keys))
    unpacked = Recovery.unpack(Shelf(recovery.pack()), examples.setting)
    found = unpacked.arguments(some.beliefs[::-3], some.kinds[::-3], RowGenerator().keyed(keys[::-3]))
    np.testing.assert_array_equal(found, expected[::-3])
    assert (recovery.arguments(some.beliefs, some.kinds, RowGenerator().keyed(keys + 1)) != expected).any()


def test_a_player_who_knows_nothing_still_gets_arguments(recovery):
    found = recovery.arguments(np.zeros((3, 64), np.float32), [DASH, TURN, KICK], default_rng(0))
    assert (np.abs(found) <= 180).all()


def test_no_examples_are_refused(examples):
    with pytest.raises(InputError, match="no commands"):
        fit_recovery(examples[:0], Calculi(), 0)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("compared", lambda compared: compared + 1000, "compared has values"),
        ("compared", lambda compared: np.tile(compared, 2), "1 to 32 relations"),
        ("weights", lambda weights: weights * 2, "weights has values"),
        ("futures", lambda futures: futures + 20, "codes that its columns lack"),
        ("futures", lambda futures: futures[1:], "futures has the shape"),
        ("sent", lambda sent: sent * np.nan, "sent has values"),
        ("worths", lambda worths: worths[:, 1:], "worths has the shape"),
        ("cases", lambda cases: cases | {"rows": cases["rows"][:0]}, "from 1 to 8,192 cases"),
        ("cases", lambda cases: cases | {"rows": cases["rows"] + 100}, "codes that its columns lack"),
    ],
)
def test_a_hostile_pack_is_refused(name, damage, cause, recovery):
    packed = recovery.pack()
    packed["kick"][name] = damage(packed["kick"][name])
    with pytest.raises(InputError, match=cause):
        Recovery.unpack(Shelf(packed), recovery.setting)


def test_a_pack_of_another_task_or_without_cases_is_refused(recovery):
    with pytest.raises(InputError, match="dash"):
        Recovery.unpack(Shelf(recovery.pack()), replace(recovery.setting, keepers=4))
    with pytest.raises(InputError, match="all missing"):
        Recovery.unpack(Shelf({"calculi": recovery.pack()["calculi"]}), recovery.setting)
