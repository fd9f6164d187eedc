import json
import os
import subprocess
import sys

import pygame
import pytest
from pictures import difference, frames_of, interrupt_filming
from windows import key_down, shown_by, tap

import keepaway
from keepaway.cli.commands import dispatch
from keepaway.render.painter import Painter

pytestmark = pytest.mark.usefixtures("unseen_display")

COMMAND = [sys.executable, "-m", "keepaway"]


class Coin:
    observations, actions = "features", "macro"

    def act(self, obs, mask, rng):
        return rng.integers(0, 3, len(obs))


@pytest.mark.parametrize("keepers", ["random", [Coin, "hold", Coin]])
def test_watching_shows_every_cycle_of_the_headless_episodes(keepers):
    game = {"keepers": keepers, "episodes": 3, "seed": 5}
    headless = keepaway.run(**game)
    watched, scenes = shown_by(keepaway.run, watch=True, **game)
    assert (list(watched.lengths), watched.ends) == (list(headless.lengths), headless.ends)
    moments = [(number, time) for number, length in enumerate(headless.lengths) for time in range(length + 1)]
    assert [(scene.episode, scene.time) for scene in scenes] == moments
    assert (scenes[0].mean_length, scenes[-1].mean_length) == (None, pytest.approx(headless.mean_length))


def test_a_video_has_three_episodes_of_what_the_window_shows_and_lingers_on_endings(tmp_path):
    path = tmp_path / "a.gif"
    result, scenes = shown_by(keepaway.run, watch=True, video=path, overlay="taker_1", max_cycles=4)
    assert (result.episodes, scenes[0].view.player) == (3, 4)
    expected = [scene for scene in scenes for _ in range(10 if scene.ending else 1)]
    for frame, scene in zip(frames_of(path), expected, strict=True):
        assert difference(frame, Painter().frame(scene)).max() < 40


def test_closing_the_window_reports_the_episodes_finished():
    result, scenes = shown_by(keepaway.run, {14: lambda: tap(pygame.K_ESCAPE)}, watch=True, max_cycles=5)
    assert (list(result.lengths), len(scenes)) == ([5, 5], 15)


def test_closing_the_window_at_once_is_no_error(capsys):
    script = {0: lambda: tap(pygame.K_ESCAPE)}
    assert shown_by(dispatch, script, arguments=["run", "--watch"])[0] == 0
    assert "before an episode had ended" in capsys.readouterr().out
    shown_by(dispatch, script, arguments=["play", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["episodes"], report["mean_length"], report["ci95"]) == (0, None, None)


def test_tab_takes_the_overlay_round_the_players_and_shift_goes_back():
    script = dict.fromkeys(range(3), lambda: tap(pygame.K_TAB))
    script[3] = lambda: key_down(pygame.K_TAB, pygame.KMOD_LSHIFT)
    _, scenes = shown_by(keepaway.run, script, watch=True, task="1v1", episodes=1, max_cycles=4)
    assert [scene.view and scene.view.player for scene in scenes] == [None, 0, 1, None, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run --video old.avi", ".gif or .mp4"),
        ("run --video nowhere/a.gif", "no folder nowhere"),
        ("run --video old.gif --overlay keeper_3", "choose from keeper_0, keeper_1, keeper_2, taker_0"),
        ("run --video old.gif --episodes 0", "from 1 to"),
        ("run --overlay keeper_0", "needs watch or video"),
        ("play --people 4 --task 5v4", "from 1 to 3"),
        ("play --people 3 --task 2v1 --video old.gif", "from 1 to 2"),
        ("play --actions skills", "choose from macro, commands"),
    ],
)
def test_bad_input_gets_one_line_and_touches_no_file(tmp_path, monkeypatch, capsys, line, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.gif").write_text("old")
    assert dispatch(line.split()) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def without_display(**more):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT")
    return {name: value for name, value in os.environ.items() if name not in unset} | more


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(("line", "more"), [("run --watch", {}), ("play", {"DISPLAY": "nonsense"})])
def test_no_display_gets_one_line_ahead_of_compiling(line, more, tmp_path):
    environment = without_display(NUMBA_CACHE_DIR=str(tmp_path), **more)
    done = subprocess.run([*COMMAND, *line.split()], env=environment, capture_output=True, text=True)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, "--video" in message) == (2, "", True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_leaves_a_video_that_plays(tmp_path):
    line = [*COMMAND, "run", "--episodes", "9999", "--video", tmp_path / "a.gif"]
    assert interrupt_filming(line, tmp_path, without_display()) == (b"", 130)
    assert [path.name for path in tmp_path.iterdir()] == ["a.gif"]
    assert len(frames_of(tmp_path / "a.gif")) > 2


def test_a_headless_run_does_not_import_pygame():
    code = "import sys; from keepaway.cli.commands import dispatch; dispatch(['run', '--episodes', '1']); "
    assert subprocess.run([sys.executable, "-c", code + "sys.exit('pygame' in sys.modules)"]).returncode == 0
