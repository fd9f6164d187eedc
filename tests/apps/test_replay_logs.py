"""Replays of the server's logs and a proxy's."""

import os
from pathlib import Path

import numpy as np
import pygame
import pytest
from windows import shown_by, tap

import keepaway
from keepaway.apps.reel import Reel
from keepaway.cli.commands import dispatch
from keepaway.observers import load_trace
from keepaway.render.painter import Painter
from keepaway.render.scene import NO_NUMBER, NO_SIDE, Scoreboard, View
from keepaway.sim.state import LEFT, RIGHT

pytestmark = pytest.mark.usefixtures("unseen_display")

SHARED = Path(os.environ.get("KEEPAWAY_REFERENCE_DATA", ""))
needs_shared = pytest.mark.skipif(not SHARED.name, reason="needs KEEPAWAY_REFERENCE_DATA")


def player(side, shirt, x, events="0x1", width=90):
    counts = "(c 0 0 0 0 0 0 0 0 0 0 0)"
    return f"(({side} {shirt}) 0 {events} {x} 5 0 0 30 -10 (v h {width}) (s 8000 1 1 130600) {counts})"


def show(time, ball_x, *players):
    return f"(show {time} ((b) {ball_x} 0 0 0) {' '.join(players or [player('l', 1, 0)])})"


def reel_of(path, *lines):
    path.write_text("\n".join(lines) + "\n")
    return Reel(load_trace(path))


@pytest.fixture
def game(tmp_path):
    """The left team scores in frame 60, and its number 7 is then sent off."""
    goalie, other = player("l", 1, -50, "0x9"), player("r", 11, 20, width=60)
    return reel_of(
        tmp_path / "game.rcg",
        *("ULG5", "(playmode 1 play_on)", "(team 1 Reds Blues 0 0)"),
        *(show(time, time - 8, goalie, player("l", 7, 10), other) for time in range(1, 61)),
        *("(playmode 61 goal_l)", "(team 61 Reds Blues 1 0)"),
        *(show(61, x, goalie, player("l", 7, 10, "0x80000"), other) for x in (53, 0)),
    )


def test_a_soccer_scene_has_the_score_and_those_who_are_on_the_pitch(game):
    before, after = game.scene(59), game.scene(60)
    assert (before.region, before.time, before.ball) == ((105, 68), 60, 52)
    assert before.scoreboard == Scoreboard(("Reds", "Blues"), (0, 0), "play_on")
    assert after.scoreboard == Scoreboard(("Reds", "Blues"), (1, 0), "goal_l")
    who = [(each.side, each.number, each.goalie) for each in before.players]
    assert who == [(LEFT, 0, True), (LEFT, 6, False), (RIGHT, 10, False)]
    assert after.players == before.players[::2]


def test_the_overlay_of_a_log_is_the_cone_of_whoever_is_there(game):
    assert (game.scene(59, 2).view, game.scene(60, 2).view) == (View(2, 60, None), View(1, 60, None))
    assert (game.scene(60, 1).view, game.scene(60, 1).note) == (None, "left_6 is not on the pitch")


def test_a_goal_is_a_chapter_and_the_trail_does_not_follow_the_ball_to_the_centre(game):
    assert list(game.chapters().frames) == [0, 10]
    assert (len(game.scene(60).trail), game.scene(61).trail) == (32, (0,))


@pytest.mark.parametrize("x", ["nan", "99999"])
def test_a_place_that_is_nowhere_does_not_stop_the_replay(tmp_path, x):
    lines = show(1, 0), show(2, x, player("l", 1, x)), show(3, 1), show(4, 2)
    reel = reel_of(tmp_path / "odd.rcg", "ULG5", *lines)
    pictures = [Painter().frame(reel.scene(frame, 0)) for frame in range(len(reel))]
    assert not np.array_equal(pictures[-2], pictures[-1])
    assert reel.scene(len(reel) - 1).trail[-2:] == (1, 2)


def test_a_log_of_more_than_50_000_frames_replays_to_its_end(tmp_path):
    path = tmp_path / "long.rcg"
    reel_of(path, "ULG5", *(show(time, time % 50) for time in range(1, 60_008)))
    script = {0: lambda: tap(pygame.K_END), 1: lambda: tap(pygame.K_LEFT), 2: lambda: tap(pygame.K_ESCAPE)}
    shown, scenes = shown_by(keepaway.replay, script, source=path)
    assert shown.frames == 60_007
    assert [(scene.time, scene.ball) for scene in scenes] == [(1, 1), (60_007, 7), (60_006, 6)]


def test_what_one_player_saw_is_set_around_it(tmp_path):
    """The right team's 5 stands at (10, 0) and faces the left goal."""
    marks = "((f c) 10 0) ((g l) 62.5 0) ((l l) 62.5 90)"
    others = '((p "Us" 3) 5 -30 0 0 90 120) ((p "Them") 20 0) ((p) 40 0)'
    reel = reel_of(
        tmp_path / "one.lsf",
        *("(init Us (version 9))", "(init r 5 play_on)", "(see 0 ((b) 1 0))"),
        *(f"(see 1 {marks} ((b) 4 30) {others})", "(see 2 ((b) 2 0))", f"(see 3 {marks} ((b) 1e20 0))"),
    )
    lost, full, kept, bare = map(reel.scene, range(4))
    assert (lost.players, lost.ball, bare.ball, len(bare.players)) == ((), None, None, 1)
    stranger, opponent, mate, me = full.players
    assert full.view == View(3, 90, None)
    assert [each[:2] for each in full.players] == [
        (NO_SIDE, NO_NUMBER),
        (LEFT, NO_NUMBER),
        (RIGHT, 2),
        (RIGHT, 4),
    ]
    places = [me.pos, full.ball, mate.pos, opponent.pos, stranger.pos, kept.ball]
    assert places == pytest.approx([10, 6.536 - 2j, 5.670 + 2.5j, -10, -30, 8], abs=0.01)
    assert (me.body % 360, mate.body % 360, mate.neck, opponent.facing_known) == (180, 270, 30, False)
    assert all("One player's view" in scene.note for scene in (lost, full, kept))
    assert ["last place" in scene.note for scene in (full, kept)] == [False, True]


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("game.kwy", "# Keepers: 3\n1 0 30 30 o\n", "game.rcg instead"),
        ("lone.rcl", "1,0\tRecv Reds_1: (dash 50)\n", "no positions: replay the game's .rcg"),
        ("game.rcg", "ULG5\n", "no frames"),
        ("odd.rcg", f"ULG5\n(server_param (ball_size big))\n{show(1, 0)}\n", "ball_size must be a number"),
    ],
)
def test_a_log_that_cannot_be_drawn_gets_one_line(tmp_path, capsys, name, text, advice):
    (tmp_path / "game.rcg").write_text("ULG5\n")
    (tmp_path / name).write_text(text)
    assert dispatch(["replay", str(tmp_path / name)]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert advice in message


@needs_shared
def test_a_keepaway_log_ends_each_episode_with_its_length():
    trace = load_trace(SHARED / "keepaway/logs/4v3_hand.rcg.gz")
    reel = Reel(trace)
    ends = [reel.scene(start - 1) for start in reel.chapters().frames[1:]]
    assert [scene.length or scene.time for scene in ends] == list(trace.lengths[: len(ends)])
    assert (ends[-1].region, ends[-1].mean_length) == ((25, 25), trace.lengths[: len(ends)].mean())


@needs_shared
def test_two_krislets_put_the_ball_in_the_same_place():
    def balls(name):
        reel = Reel(load_trace(SHARED / f"teacher-logs/krislet/{name}.lsf.gz"))
        scenes = map(reel.scene, range(1000))
        return {scene.time: scene.ball for scene in scenes if scene.ball is not None}

    left, right = balls("game-a_l5"), balls("game-a_r5")
    gaps = [abs(left[time] - right[time]) for time in left.keys() & right.keys()]
    assert len(gaps) > 100
    assert np.median(gaps) < 0.5
