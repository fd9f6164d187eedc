"""A resizable window that shows scenes in real time."""

import logging
import os
import sys
import time
from collections.abc import Callable, Sequence
from weakref import WeakSet

import pygame
from pygame import Event, Rect, Surface

from keepaway.checks import InputError
from keepaway.render.colours import INK, KEY, MUTED, WHITE
from keepaway.render.painter import Painter
from keepaway.render.pitch import SIZE
from keepaway.render.scene import CYCLES_PER_SECOND, Scene
from keepaway.render.text import badge, lettering, width_of, write

Hints = Sequence[tuple[str, str]]  # Keys, and what each does.
Strip = Callable[[Surface, Rect], None]  # Draws a line of its own below the picture.
Listener = Callable[[Event], Scene | None]

SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16)

_SPEED_KEYS = dict.fromkeys((pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS), 1) | dict.fromkeys(
    (pygame.K_MINUS, pygame.K_KP_MINUS), -1
)
_SMALLEST = (400, 300)
_ROW_HEIGHT = 30
_POLL_SECONDS = 0.01

# SDL has one queue of events for all windows, so whichever is shown hands the others theirs.
_open_windows: WeakSet["Window"] = WeakSet()


def has_display() -> bool:
    """Start SDL's video. Where it finds no display it falls back to none, which counts only if asked for."""
    chosen = os.environ.get("SDL_VIDEODRIVER")
    # Left to search, SDL would try Wayland, which prints errors of its own.
    x11_only = sys.platform == "linux" and not chosen and not os.environ.get("WAYLAND_DISPLAY")
    if x11_only:
        os.environ["SDL_VIDEODRIVER"] = "x11"
    try:
        pygame.display.init()
    except pygame.error:
        return False
    finally:
        if x11_only:
            del os.environ["SDL_VIDEODRIVER"]
    return bool(chosen) or pygame.display.get_driver() not in ("offscreen", "dummy")


def require_display(command: str = "run") -> None:
    if not has_display():
        raise InputError(f"there is no display for a window; `keepaway {command} --video FILE` needs none")


def _close_all() -> None:
    """Any user of pygame may shut it down, as Gymnasium's own environments do, and every window with it."""
    for window in list(_open_windows):
        window.close()


class Window:
    """Without a display it is closed from the start.

    Args:
        keys: more keys to list with the window's own.
        rows: more lines, to go above those.
        listener: is handed every event. It may return a scene, to replace the one on show.
    """

    def __init__(
        self, keys: Hints = (), rows: Sequence[Hints | Strip] = (), listener: Listener | None = None
    ) -> None:
        self.paused, self.speed = False, 1.0
        self._keys, self._rows, self._listener = keys, rows, listener
        self._painter = Painter()
        self._inbox: list[Event] = []
        self._steps = 0
        self._cut_short = False
        self._due = 0.0
        self._window: pygame.Window | None = None
        if has_display():
            size = SIZE[0], SIZE[1] + _ROW_HEIGHT * (len(rows) + 1)
            self._window = pygame.Window("keepaway", size, resizable=True)
            self._window.minimum_size = _SMALLEST
            _open_windows.add(self)
            pygame.register_quit(_close_all)
        else:
            logging.getLogger("keepaway").warning("There is no display, so no window is shown.")

    def show(self, scene: Scene, cycles: int = 1) -> bool:
        """Show a scene for as long as some cycles last, or while paused. Tell whether the window is open."""
        self._scene = scene
        now, period = time.monotonic(), 1 / (CYCLES_PER_SECOND * self.speed)
        # Keep to the beat, but do not hurry to make up for a long delay.
        began = self._due if now - self._due < period else now
        stale, self._cut_short = True, False
        while self._is_open():
            if stale:
                self._draw()
            stale = self._take_events()
            now = time.monotonic()
            self._due = now if self.paused else began + cycles / (CYCLES_PER_SECOND * self.speed)
            if self._cut_short:
                self._due = now
                break
            if self._steps:
                self._steps -= 1
                break
            if not self.paused and now >= self._due:
                break
            time.sleep(_POLL_SECONDS if self.paused else min(_POLL_SECONDS, self._due - now))
        return self._is_open()

    def cut_short(self) -> None:
        """Have `show` return at once, paused or not. It is for a listener to call."""
        self._cut_short = True

    def close(self) -> None:
        window, self._window = self._window, None
        _open_windows.discard(self)
        if window and pygame.display.get_init():
            window.destroy()

    def _is_open(self) -> bool:
        if not pygame.display.get_init():
            self.close()
        return self._window is not None

    def _take_events(self) -> bool:
        """Tell whether there were any, after which the picture may be out of date."""
        for event in pygame.event.get():
            target = getattr(event, "window", None)
            for window in _open_windows:
                if target is None or target is window._window:
                    window._inbox.append(event)
        events, self._inbox = self._inbox, []
        for event in events:
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.close()
            elif event.type == pygame.KEYDOWN:
                self._press(event.key)
            if self._listener:
                self._scene = self._listener(event) or self._scene
        return any(event.type != pygame.MOUSEMOTION for event in events)

    def _press(self, key: int) -> None:
        if key == pygame.K_ESCAPE:
            self.close()
        elif key == pygame.K_SPACE:
            self.paused, self._steps = not self.paused, 0
        elif key == pygame.K_RETURN:
            self.paused, self._steps = True, self._steps + self.paused
        elif key in _SPEED_KEYS:
            self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + _SPEED_KEYS[key], 0), len(SPEEDS) - 1)]

    def _draw(self) -> None:
        assert self._window
        screen = self._window.get_surface()
        width, height = screen.get_size()
        own = [
            ("Space", "resume" if self.paused else "pause"),
            ("Enter", "step"),
            ("- +", f"speed {self.speed:g}x"),
        ]
        rows: list[Hints | Strip] = [*self._rows, [*own, *self._keys, ("Esc", "close")]]
        row_height = round(_ROW_HEIGHT * min(width / SIZE[0], height / (SIZE[1] + _ROW_HEIGHT * len(rows))))
        top = height - row_height * len(rows)
        screen.blit(self._painter.paint(self._scene, (width, top)))
        for at, row in enumerate(rows):
            strip = Rect(0, top + at * row_height, width, row_height)
            screen.fill(INK, strip)
            if callable(row):
                row(screen, strip)
            else:
                _list_keys(screen, row, strip)
        self._window.flip()


def _list_keys(screen: Surface, hints: Hints, strip: Rect) -> None:
    """Centre a line of hints in a strip, in the largest letters that fit."""
    row: list[Surface] = []
    for size in range(max(6, round(0.44 * strip.height)), 5, -1):
        row = []
        for key, meaning in hints:
            row += [badge(key, size, WHITE, KEY)] if key else []
            row.append(lettering(f"  {meaning}     ", size, MUTED))
        if width_of(row) <= strip.width:
            break
    write(screen, row, strip.centerx - width_of(row) / 2, strip.centery)
