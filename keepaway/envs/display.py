"""An environment's `render_mode`. pygame is imported when the first picture is drawn."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.envs.games import Games

if TYPE_CHECKING:
    from keepaway.render.painter import Painter
    from keepaway.render.window import Window

RENDER_MODES = ("human", "rgb_array")


class Display:
    def __init__(self, mode: object, overlay: int | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise InputError(f"render_mode must be None, {' or '.join(RENDER_MODES)}, not {mode!r}")
        self.mode = None if mode is None else str(mode)
        self._overlay = overlay
        self._shown: object = None

    def __getstate__(self) -> dict[str, Any]:
        """A copy opens a window of its own."""
        return {"mode": self.mode, "_overlay": self._overlay, "_shown": None}

    @cached_property
    def _painter(self) -> "Painter":
        from keepaway.render.painter import Painter

        return Painter()

    @cached_property
    def _window(self) -> "Window":
        from keepaway.render.window import Window

        return Window()

    def frame(self, games: Games, world: int) -> NDArray[np.uint8]:
        return self._painter.frame(games.scene(world, self._overlay))

    def show_play(self, games: Games) -> None:
        """Play on a cycle at a time, and show each of the first world's."""
        games.advance(0)
        settled = False
        while True:
            episode = games.batch.episodes[0]
            moment = episode.seed, episode.number, games.batch.worlds[0].steps
            if moment != self._shown:
                self._shown = moment
                self._window.show(games.scene(0, self._overlay))
            if settled:
                return
            settled = games.advance(1)

    def close(self) -> None:
        if "_window" in vars(self):
            vars(self).pop("_window").close()
