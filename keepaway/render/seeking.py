"""A window in which one can go to any frame of a recording."""

import time
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Event, Rect, Surface

from keepaway.render.scene import CYCLES_PER_SECOND, Scene, cycles_for
from keepaway.render.timeline import Timeline
from keepaway.render.window import Hints, Window

_ARROWS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}
_SHIFT_STRIDE = 10
_HOLD_SECONDS = 0.3
# pygame's own key repeat would repeat Space and Tab too, in every window of the process.
_STILL_HELD, _HELD_MILLISECONDS = pygame.event.custom_type(), 25


class Chapters(NamedTuple):
    """The frames that the up and down keys go to, in order, and what each is."""

    name: str
    frames: NDArray[np.int64]


class _Hold(NamedTuple):
    key: int
    since: float
    origin: int
    stride: int

    def target(self) -> int:
        """A press goes one stride. Held, the key winds at twice real time, and then ever faster."""
        winding = max(0.0, time.monotonic() - self.since - _HOLD_SECONDS)
        return self.origin + self.stride * int(1 + 2 * CYCLES_PER_SECOND * (winding + winding**3))


class SeekingWindow:
    """It pauses on the last frame, from which Space starts again.

    Args:
        scene_at: gives a frame's scene. However many seeks come together, it is asked only for the last.
        keys: more keys to list.
        listener: is handed every event, and tells whether it has changed the scenes.
    """

    def __init__(
        self,
        scene_at: Callable[[int], Scene],
        frames: range,
        chapters: Chapters,
        keys: Hints,
        listener: Callable[[Event], bool],
    ) -> None:
        self._scene_at, self._frames, self._listener = scene_at, frames, listener
        marks = chapters.frames[(chapters.frames > frames[0]) & (chapters.frames <= frames[-1])]
        self._stops = np.concatenate([[frames[0]], marks])
        self._timeline = Timeline(frames, marks)
        self._frame = frames[0]
        self._hold: _Hold | None = None
        self._dragging = self._sought = False
        hints = [
            ("Left Right", "cycle, or hold"),
            ("Shift", f"{_SHIFT_STRIDE} cycles"),
            ("Up Down", chapters.name),
            ("Home End", "first, last"),
        ]
        self._window = Window(keys, [self._draw_timeline, hints], self._hear)

    def play(self, first: int) -> None:
        """Play from a frame, until the window is closed."""
        self._frame = first
        with closing(self._window):
            try:
                while self._show():
                    self._move_on()
            finally:
                self._let_go()

    def _show(self) -> bool:
        self._sought = False
        self._window.paused |= self._frame == self._frames[-1] and not self._dragging
        scene = self._scene_at(self._frame)
        return self._window.show(scene, cycles_for(scene))

    def _move_on(self) -> None:
        if self._sought or self._dragging:
            return
        if self._frame != self._frames[-1]:
            self._frame += 1
        elif not self._window.paused:
            self._frame = self._frames[0]

    def _seek(self, frame: int) -> None:
        self._frame, self._sought = min(max(frame, self._frames[0]), self._frames[-1]), True
        self._window.cut_short()

    def _hear(self, event: Event) -> None:
        if self._listener(event):
            self._seek(self._frame)
        elif event.type == pygame.KEYDOWN:
            self._press(event.key, bool(event.mod & pygame.KMOD_SHIFT))
        elif event.type == pygame.KEYUP and self._hold and event.key == self._hold.key:
            self._let_go()
        elif event.type == _STILL_HELD and self._hold:
            self._seek(self._hold.target())
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._dragging = self._timeline.strip.collidepoint(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and self._dragging:
            self._dragging = False
            self._seek(self._frame)
        if self._dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self._seek(self._timeline.frame_at(event.pos[0]))

    def _press(self, key: int, shifted: bool) -> None:
        if key in _ARROWS:
            stride = _ARROWS[key] * (_SHIFT_STRIDE if shifted else 1)
            self._hold, self._window.paused = _Hold(key, time.monotonic(), self._frame, stride), True
            self._seek(self._frame + stride)
            pygame.time.set_timer(_STILL_HELD, _HELD_MILLISECONDS)
        elif key in (pygame.K_UP, pygame.K_PAGEUP):
            # In play the frames run on between two presses, which must not keep leading to the same start.
            grace = 0 if self._window.paused else CYCLES_PER_SECOND * self._window.speed
            current = self._chapter()
            just_begun = self._frame - self._stops[current] <= grace
            self._seek(int(self._stops[max(0, current - just_begun)]))
        elif key in (pygame.K_DOWN, pygame.K_PAGEDOWN):
            following = self._stops[self._chapter() + 1 :]
            self._seek(int(following[0]) if len(following) else self._frames[-1])
        elif key in (pygame.K_HOME, pygame.K_END):
            self._seek(self._frames[0 if key == pygame.K_HOME else -1])

    def _chapter(self) -> int:
        return int(np.searchsorted(self._stops, self._frame, "right")) - 1

    def _let_go(self) -> None:
        if self._hold and pygame.display.get_init():
            pygame.time.set_timer(_STILL_HELD, 0)
        self._hold = None

    def _draw_timeline(self, screen: Surface, strip: Rect) -> None:
        self._timeline.draw(screen, strip, self._frame)
