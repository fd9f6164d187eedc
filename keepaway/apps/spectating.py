"""A window on a served game."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np

from keepaway.checks import InputError
from keepaway.envs.seats import TRAIL_LENGTH
from keepaway.network.server.stadium import Stadium
from keepaway.players.model import make_model, model_of_pitch
from keepaway.render.scene import Scene, Scoreboard, scene_of, since_last_jump
from keepaway.render.window import Window, has_display
from keepaway.sim.modes import MODES


@contextmanager
def watching(stadium: Stadium) -> Iterator[Callable[[], bool]]:
    """Give a function that shows the present state, and tells whether the window is open.

    The window paces a synchronous game. One in real time keeps its own pace, unless it is paused.
    """
    if not has_display():
        raise InputError(
            "there is no display for a window; record the game, and film it with `keepaway replay`"
        )
    game, trail = stadium.game, deque[complex](maxlen=TRAIL_LENGTH)
    model = make_model(game.params) if game.params.keepaway else model_of_pitch(game.values)[0]

    def scene() -> Scene:
        trail.append(complex(game.world.ball.pos))
        finished, teams = len(stadium.episodes), (game.teams[1] or "Left", game.teams[-1] or "Right")
        plain = scene_of(
            *(model, game.world, game.players, None, None),
            trail=since_last_jump(np.array(trail), game.params),
            episode=finished,
            mean_length=stadium.episode_start / finished if finished else None,
            overlay=None,
            teams=teams if game.is_soccer else None,
        )
        if game.params.keepaway:
            return replace(plain, time=plain.time - stadium.episode_start)
        board = plain.scoreboard or Scoreboard(teams, (game.score[0], game.score[1]), MODES[game.world.mode])
        return replace(plain, scoreboard=board)

    with closing(Window()) as window:
        yield lambda: window.show(scene(), int(game.values["synch_mode"]))
