"""Key events from an X server, in a real window."""

import json
import os
import shutil
import subprocess
import sys
import time

import pygame
import pytest
import windows
from windows import DRILL, holder, shown_by

import keepaway
from keepaway.render.painter import Painter

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool"))), reason="needs Xvfb and xdotool"
)


@pytest.fixture(scope="module", autouse=True)
def _x_server():
    line = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with server, pytest.MonkeyPatch.context() as patch:
        try:
            pygame.quit()
            patch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            for name in ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY"):
                patch.delenv(name, raising=False)
            yield
        finally:
            pygame.quit()  # Xlib ends a process whose server goes away.
            server.terminate()


def xdotool(line):
    """With no window manager, input goes to the window under the pointer. It has been sent on return."""
    subprocess.run(["xdotool", "mousemove", "640", "512", *line.split()], check=True, timeout=60)


def test_a_tap_between_two_cycles_passes_and_escape_closes():
    script = {1: lambda: xdotool("key s"), 20: lambda: xdotool("key Escape")}
    result, scenes = shown_by(keepaway.play, script, **DRILL)
    assert (holder(scenes[1]), holder(scenes[-1]), scenes[-1].time, result.episodes) == (0, 2, 20, 0)


def test_three_people_steer_at_once():
    script = {1: lambda: xdotool("key m keydown d keydown i"), 4: lambda: xdotool("keyup d keyup i")}
    _, scenes = shown_by(keepaway.play, script, **DRILL | {"max_cycles": 6}, people=3, actions="commands")
    assert scenes[2].ball.real > 2.5
    assert [round(scene.players[1].body) for scene in scenes] == [90, 90, 105, 135, 165, 165, 165]
    assert scenes[-1].players[2].pos.imag < 6


def test_a_resized_window_is_drawn_at_its_new_size(monkeypatch):
    widths, paint = [], Painter.paint
    monkeypatch.setattr(Painter, "paint", lambda *given: widths.append(given[2][0]) or paint(*given))
    script = {1: lambda: xdotool("search --onlyvisible --class . windowsize --sync 1100 900")}
    shown_by(keepaway.run, script, watch=True, episodes=1, max_cycles=5)
    assert (widths[0], widths[-1]) == (800, 1100)


def test_the_command_plays_in_real_time_and_prints_only_its_result():
    line = [sys.executable, "-m", "keepaway", "play", "--json", "--actions", "commands", "--task", "1v1"]
    line += [
        "--starts",
        "ball=4.7,0 keeper_0=4,0,0",
        "--takers",
        f"{windows.__file__}:Idle",
        "--episodes",
        "1",
    ]
    line += ["--params", "drop_ball_time=0", "--max-cycles", "600"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYGAME")}
    with subprocess.Popen(line, stdout=subprocess.PIPE, env=environment) as process:
        try:
            while process.poll() is None:
                xdotool("key m")
                time.sleep(0.2)
            assert json.load(process.stdout)["ends"]["out"] == 1
        finally:
            process.kill()


def test_a_replay_seeks_by_keys_and_by_dragging(tmp_path):
    keepaway.run(episodes=4, max_cycles=20, record=tmp_path)
    timeline = "search --onlyvisible --class . mousemove --window %1 {} 615"
    lines = ["key Right", "key shift+Right", "key Down", f"{timeline.format(30)} mousedown 1"]
    lines += [f"{timeline.format(790)} mouseup 1", "key Escape"]
    script = {at: lambda line=line: xdotool(line) for at, line in enumerate(lines)}
    _, scenes = shown_by(keepaway.replay, script, source=tmp_path)
    assert [(scene.episode, scene.time) for scene in scenes] == [
        (0, 0),
        (0, 1),
        (0, 11),
        (1, 0),
        (0, 1),
        (3, 20),
    ]
