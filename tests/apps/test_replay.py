"""Replays of recorded runs."""

import sys
from dataclasses import replace

import numpy as np
import pygame
import pytest
from pictures import difference, frames_of, interrupt_filming
from windows import shown_by, tap

import keepaway
from keepaway.apps.reel import Reel
from keepaway.cli.commands import dispatch
from keepaway.observers import load_trace
from keepaway.render.painter import Painter

pytestmark = pytest.mark.usefixtures("unseen_display")


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    """Six episodes of five frames."""
    folder = tmp_path_factory.mktemp("replay") / "short"
    keepaway.run(episodes=6, max_cycles=4, record=folder)
    return folder


def escape():
    tap(pygame.K_ESCAPE)


def apart(scene):
    """A scene's places and angles, which a trace rounds, and the rest."""
    ghosts = scene.view.ghosts if scene.view else ()
    numbers = [scene.ball, *scene.trail, *(ghost.pos for ghost in ghosts)]
    numbers += [value for player in scene.players for value in (player.pos, player.body, player.neck)]
    players = [player._replace(pos=0, body=0, neck=0) for player in scene.players]
    view = scene.view and scene.view._replace(ghosts=[ghost._replace(pos=0) for ghost in ghosts])
    return np.array(numbers), replace(scene, ball=0, trail=(), players=players, view=view)


@pytest.mark.parametrize(
    ("overlay", "game"),
    [
        (None, {"region": (24, 18), "params": {"kickable_margin": 0.9}}),
        ("keeper_1", {"vision": "cone"}),
        ("taker_1", {"vision": "cone_sync", "task": "4v3"}),
    ],
)
def test_a_replay_shows_what_was_watched(tmp_path, overlay, game):
    game |= {"episodes": 3, "max_cycles": 45, "seed": 2}
    _, watched = shown_by(keepaway.run, watch=True, overlay=overlay, **game)
    keepaway.run(record=tmp_path, **game)
    _, replayed = shown_by(keepaway.replay, {len(watched) - 1: escape}, source=tmp_path, overlay=overlay)
    for live, again in zip(map(apart, watched), map(apart, replayed), strict=True):
        assert live[1] == again[1]
        np.testing.assert_allclose(live[0], again[0], atol=1e-4)
    painter = Painter()
    for live, again in zip(watched[::10], replayed[::10], strict=True):
        assert difference(painter.frame(live), painter.frame(again)).max() <= 2


def test_a_video_is_the_one_that_the_run_made(tmp_path):
    keepaway.run(episodes=2, max_cycles=3, video=tmp_path / "run.gif", record=tmp_path / "trace")
    keepaway.replay(tmp_path / "trace", video=tmp_path / "replay.gif")
    assert np.array_equal(frames_of(tmp_path / "run.gif"), frames_of(tmp_path / "replay.gif"))


def test_an_unfinished_episode_is_shown_and_left_out_of_the_mean(tmp_path):
    shown_by(keepaway.run, {8: escape}, watch=True, max_cycles=5, record=tmp_path)
    reel = Reel(load_trace(tmp_path))
    last = reel.scene(len(reel) - 1)
    assert (last.episode, last.time, last.ending, last.mean_length) == (1, 2, None, 5)


@pytest.mark.parametrize(
    ("limits", "start", "first", "last"),
    [
        ({}, (0, 0), (0, 0), (5, 4)),
        ({"episode": 3, "cycle": 2}, (3, 2), (0, 0), (5, 4)),
        ({"episodes": slice(2, 4), "cycle": 1}, (2, 1), (2, 0), (3, 4)),
        ({"episodes": slice(4, 99)}, (4, 0), (4, 0), (5, 4)),
        ({"episodes": 2, "episode": 1}, (1, 0), (1, 0), (2, 4)),
        ({"frames": 4, "cycle": 3}, (0, 3), (0, 3), (1, 1)),
    ],
)
def test_the_window_starts_where_asked_and_spans_the_limits(short, limits, start, first, last):
    shown, (scene,) = shown_by(keepaway.replay, {0: escape}, source=short, **limits)
    assert ((scene.episode, scene.time), shown.first, shown.last) == (start, first, last)


def test_tab_changes_the_overlay_and_keeps_the_frame(short):
    script = {0: lambda: tap(pygame.K_TAB), 1: lambda: tap(pygame.K_TAB), 2: escape}
    _, scenes = shown_by(keepaway.replay, script, source=short, overlay="taker_0")
    assert [(scene.time, scene.view and scene.view.player) for scene in scenes] == [(0, 3), (0, 4), (0, None)]


def test_a_video_stops_after_a_whole_episode_and_says_what_it_left_out(short, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("keepaway.apps.replay.VIDEO_FRAMES", 7)
    line = ["replay", str(short), "--video", str(tmp_path / "a.gif")]
    assert dispatch(line) == 0
    told, advice = capsys.readouterr().out.splitlines()
    assert told.startswith("Filmed 10 of 30 frames")
    assert told.endswith("episode 0 cycle 0 to episode 1 cycle 4.")
    assert "--episodes all" in advice
    assert len(frames_of(tmp_path / "a.gif")) == 2 * (4 + 10)
    assert dispatch([*line, "--episodes", "all", "--overwrite"]) == 0
    assert "30 of 30" in capsys.readouterr().out
    assert len(frames_of(tmp_path / "a.gif")) == 6 * (4 + 10)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--video old.gif", "exists already"),
        ("--video new.avi", ".gif or .mp4"),
        ("--overwrite", "needs video"),
        ("--video old.gif --overwrite --episode 6", "from 0 to 5"),
        ("--episodes 1:3 --episode 4", "from 1 to 2"),
        ("--episode 2 --cycle 5", "in episode 2, must be a whole number from 0 to 4"),
        ("--episodes 3:3", "no episodes in 3:3"),
        ("--episodes 6:", "they go from 0 to 5"),
        ("--episodes 1-3", "such as 10:20"),
        ("--episodes 0", "from 1 to"),
        ("--frames 0", "from 1 to"),
        ("--overlay keeper_3", "choose from keeper_0"),
    ],
)
def test_bad_input_gets_one_line_and_touches_no_file(short, tmp_path, monkeypatch, capsys, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.gif").write_text("old")
    assert dispatch(["replay", str(short), *flags.split()]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_no_display_gets_a_line_that_names_the_video(short, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no such driver")
    assert dispatch(["replay", str(short)]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert f"keepaway replay {short} --video FILE" in message


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_leaves_a_video_that_plays(tmp_path):
    keepaway.run(episodes=30, record=tmp_path / "trace")
    line = [sys.executable, "-m", "keepaway", "replay", tmp_path / "trace", "--video", tmp_path / "a.gif"]
    assert interrupt_filming(line, tmp_path) == (b"", 130)
    assert len(frames_of(tmp_path / "a.gif")) > 2
