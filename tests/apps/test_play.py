from itertools import pairwise

import pygame
import pytest
from windows import DRILL, holder, key_down, post, shown_by, tap

import keepaway
from keepaway.apps.people import CommandControls, MacroControls
from keepaway.envs.options import check_options
from keepaway.observers import load_trace
from keepaway.render.window import require_display

pytestmark = pytest.mark.usefixtures("unseen_display")


def drill(script, **changes):
    return shown_by(keepaway.play, script, **DRILL | changes)[1]


def steer(script, **changes):
    return drill(script, **{"actions": "commands", "max_cycles": 8} | changes)


def bodies(scenes, slot=0):
    return [round(scene.players[slot].body) for scene in scenes]


def push(pad, button):
    for kind in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
        post(kind, instance_id=pad, button=button)


def tilt(pad, axis, value):
    post(pygame.JOYAXISMOTION, instance_id=pad, axis=axis, value=value)


def test_with_no_key_pressed_a_person_plays_as_hold_does():
    played, _ = shown_by(keepaway.play, episodes=3, seed=2, keepers="random")
    assert list(played.lengths) == list(
        keepaway.run(episodes=3, seed=2, keepers=["hold", "random", "random"]).lengths
    )


@pytest.mark.parametrize(("key", "label", "mate"), [(pygame.K_a, "A", 1), (pygame.K_s, "S", 2)])
def test_a_tap_passes_to_the_team_mate_who_is_labelled_with_it(key, label, mate):
    scenes = drill({2: lambda: tap(key)})
    assert (scenes[2].players[mate].key, holder(scenes[2]), holder(scenes[-1])) == (label, 0, mate)


def test_a_recording_has_the_persons_choice_and_slot(tmp_path):
    scenes = drill({2: lambda: tap(pygame.K_s)}, record=tmp_path)
    trace = load_trace(tmp_path)
    (episode,) = trace.all_episodes
    assert (episode.ball @ [1, 1j]).tolist() == pytest.approx([scene.ball for scene in scenes], abs=1e-5)
    assert (episode["keeper_0_decision"][:2].tolist(), episode["keeper_0_decision"][2] > 0) == ([0, 0], True)
    assert trace.header.options["keepers"][0].startswith("<")


@pytest.mark.parametrize(("pressed_at", "passes"), [(8, True), (0, False)])
def test_a_pass_that_is_pressed_early_waits_a_second_for_the_ball(pressed_at, passes):
    scenes = drill({pressed_at: lambda: tap(pygame.K_s)}, starts=DRILL["starts"] | {"ball": (13, -2)})
    arrival = next(scene.time for scene in scenes if abs(scene.ball - scene.players[0].pos) < scene.reach)
    assert 10 < arrival < 18
    assert (abs(scenes[-1].ball - (13 - 2j)) > 5) == passes


def test_a_press_during_an_ending_does_not_reach_the_next_episode():
    scenes = drill({25: lambda: tap(pygame.K_a)}, episodes=2)
    assert {holder(scene) for scene in scenes} == {0}


def test_taps_turn_a_little_each_and_a_held_key_turns_faster():
    script = {
        0: lambda: tap(pygame.K_LEFT, pygame.K_LEFT),
        3: lambda: key_down(pygame.K_RIGHT),
        6: lambda: post(pygame.KEYUP, key=pygame.K_RIGHT),
    }
    assert bodies(steer(script)) == [0, -15, -30, -30, -15, 15, 45, 45, 45]


def test_a_turn_and_a_dash_held_together_both_happen():
    scenes = steer({0: lambda: [key_down(pygame.K_a), key_down(pygame.K_w)]}, people=2)
    first, last = scenes[0].players[1], scenes[-1].players[1]
    assert last.body < first.body - 45
    assert abs(last.pos - first.pos) > 2


def test_the_three_kicks_go_straight_ahead_each_harder_than_the_last():
    kicks = [
        steer({0: lambda key=key: tap(key)})[1].ball - 0.7 for key in (pygame.K_b, pygame.K_n, pygame.K_m)
    ]
    assert [kick.imag for kick in kicks] == [0, 0, 0]
    assert all(harder.real > softer.real + 0.3 for softer, harder in pairwise([0j, *kicks]))


def test_a_kick_held_out_of_reach_lets_the_keeper_run_up_to_the_ball():
    starts = DRILL["starts"] | {"ball": (3.5, 0)}
    scenes = steer({0: lambda: [key_down(pygame.K_m), key_down(pygame.K_UP)]}, starts=starts)
    assert scenes[-1].ball.real > 8


def test_gamepads_go_to_people_in_the_order_that_they_are_first_used():
    script = {
        0: lambda: [post(pygame.JOYDEVICEADDED, device_index=99), tilt(5, 0, 0.1), tilt(8, 0, 0.9)],
        1: lambda: [tilt(8, 0, 1.0), post(pygame.JOYHATMOTION, instance_id=5, hat=0, value=(-1, 0))],
        2: lambda: [post(pygame.JOYDEVICEREMOVED, instance_id=8), tilt(5, 4, 1.0)],
        3: lambda: tilt(9, 1, -1.0),
    }
    scenes = steer(script, people=2, max_cycles=4)
    assert (bodies(scenes), bodies(scenes, 1)) == ([0, 15, 45, 45, 45], [90, 90, 75, 45, 15])
    assert abs(scenes[4].players[0].pos) == pytest.approx(0.6)


def test_a_gamepads_buttons_pass_and_kick():
    assert holder(drill({1: lambda: push(3, 1)})[-1]) == 2
    assert steer({0: lambda: push(3, 2)})[1].ball == steer({0: lambda: tap(pygame.K_m)})[1].ball != 0.7


@pytest.mark.parametrize(
    ("game", "controls", "count"),
    [("keepaway", MacroControls, 30), ("keepaway", CommandControls, 18), ("soccer", MacroControls, 36)],
)
def test_three_people_share_a_keyboard_with_the_window(game, controls, count):
    require_display()
    options = check_options({"game": game, "task": "11v11"}, agents=False)
    keys = {key for slot in range(3) for key in controls(slot, slot, options).controller.keys}
    windows_own = {pygame.key.key_code(name) for name in ("space", "return", "tab", "escape", "-", "+", "=")}
    assert len(keys - windows_own) == count


def test_a_lone_keeper_can_play():
    assert shown_by(keepaway.play, {1: lambda: tap(pygame.K_a)}, task="1v1", episodes=1)[0].episodes == 1
