"""Scripted input for games in a window."""

import pygame
import pytest

from keepaway.render.window import Window

NO_NOISE = {"player_rand": 0, "ball_rand": 0, "kick_rand": 0}


class Idle:
    observations, actions = "features", "commands"

    def act(self, obs, mask, rng):
        return [[0.0] * 9] * len(obs)


# keeper_0 has the ball in front of it, keeper_2 is its nearer team-mate, and the taker never comes.
DRILL = {
    "task": "3v1",
    "region": 30,
    "starts": {
        "ball": (0.7, 0),
        "keeper_0": (0, 0, 0),
        "keeper_1": (1, -11, 90),
        "keeper_2": (1, 8, -90),
        "taker_0": (-14, 0, 0),
    },
    "keepers": "hold",
    "takers": Idle,
    "vision": "true",
    "params": NO_NOISE,
    "episodes": 1,
    "max_cycles": 25,
}


def post(kind, **fields):
    pygame.event.post(pygame.Event(kind, **fields))


def key_down(key, mod=0):
    post(pygame.KEYDOWN, key=key, mod=mod)


def tap(*keys):
    for key in keys:
        key_down(key)
        post(pygame.KEYUP, key=key, mod=0)


def shown_by(command, script=None, **arguments):
    """Run a command without its waits, and give its result and the scenes that it showed.

    `script[n]` is called as scene n goes on show.
    """
    scenes, show = [], Window.show

    def hurried(window, scene, cycles=1):
        (script or {}).get(len(scenes), lambda: None)()
        scenes.append(scene)
        return show(window, scene, 0)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Window, "show", hurried)
        return command(**arguments), scenes


def holder(scene):
    """The number of the keeper who is nearest the ball."""
    return min(scene.players[:-1], key=lambda player: abs(player.pos - scene.ball)).number
