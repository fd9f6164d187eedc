"""Play episodes a cycle at a time, into a window, a video or both."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path

import pygame

from keepaway.apps.files import check_writable
from keepaway.apps.recording import Taping
from keepaway.apps.result import Progress, Result, Tally
from keepaway.checks import InputError
from keepaway.envs.games import Games
from keepaway.envs.options import Options
from keepaway.render.scene import Scene, cycles_for
from keepaway.render.video import encoder_for, filming
from keepaway.render.window import Hints, Window, require_display
from keepaway.sim.task import slot_of


class Overlay:
    """Whose view is drawn. Tab takes it round the players."""

    KEYS: Hints = (("Tab", "overlay"),)

    def __init__(self, names: Sequence[str], name: object) -> None:
        self._choices = [None, *range(len(names))]
        self.slot = slot_of("overlay", name, names)

    def hear(self, event: pygame.Event) -> bool:
        """Tell whether the event moved it."""
        if event.type != pygame.KEYDOWN or event.key != pygame.K_TAB or event.mod & pygame.KMOD_ALT:
            return False
        step = -1 if event.mod & pygame.KMOD_SHIFT else 1
        self.slot = self._choices[(self._choices.index(self.slot) + step) % len(self._choices)]
        return True


class Show:
    """Making one checks its arguments, so that mistakes are told ahead of any wait for the compiler."""

    def __init__(
        self, options: Options, watch: bool, video: str | PathLike[str] | None, overlay: str | None
    ) -> None:
        self._overlay = Overlay(options.names, overlay)
        self.options, self._watch, self._video = (
            options,
            watch,
            None if video is None else video_path(video),
        )
        if watch:
            require_display()
        self._games = Games(options, 1)

    def play(self, seed: int, episodes: int, progress: Progress | None, taping: Taping) -> Result:
        """If the window is closed early, the result is that of the episodes finished by then."""
        self._games.advance(0)  # Compile or load before a window opens.
        report = progress or (lambda done, total: None)
        report(0, episodes)
        tally, finished = Tally(self.options, episodes), 0
        began = time.perf_counter()
        with ExitStack() as outlets:
            outlets.enter_context(taping(self._games.batch))
            film = outlets.enter_context(filming(self._video)) if self._video else None
            window = outlets.enter_context(closing(self._window())) if self._watch else None
            for scene in self._scenes(seed, episodes):
                if scene.ending:
                    tally.enter(finished, self._games.batch.worlds, 0)
                    finished += 1
                    report(finished, episodes)
                cycles = self._cycles_for(scene)
                if film:
                    film(scene, cycles)
                if window and not window.show(scene, cycles):
                    break
        return tally.result(seed, 1, time.perf_counter() - began, finished)

    def _scenes(self, seed: int, episodes: int) -> Iterator[Scene]:
        for number in range(episodes):
            self._start(seed, number)
            while not (scene := self._scene()).ending:
                yield scene
                self._step()
            yield scene

    def _start(self, seed: int, number: int) -> None:
        self._games.batch.start(seed, number)
        self._games.advance(0)

    def _step(self) -> None:
        self._games.advance(1)

    def _scene(self) -> Scene:
        return self._games.scene(0, self._overlay.slot)

    def _cycles_for(self, scene: Scene) -> int:
        return cycles_for(scene)

    def _window(self, *rows: Hints) -> Window:
        return Window(Overlay.KEYS, rows, self._hear)

    def _hear(self, event: pygame.Event) -> Scene | None:
        return self._scene() if self._overlay.hear(event) else None


def video_path(given: object) -> Path:
    if not isinstance(given, str | PathLike):
        raise InputError(f"video must be the name of a .gif or .mp4 file, not {given!r}")
    path = Path(given).expanduser()
    encoder_for(path)
    check_writable(path)
    return path
