"""A bar that shows where in a recording a frame lies."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from keepaway.render import sprites
from keepaway.render.colours import KEY, MUTED, WHITE
from keepaway.render.text import figures, width_of, write

_PIXELS_PER_MARK = 5  # Any closer, and marks would only fill the bar.


class Timeline:
    """Its place in the window is that of the last drawing.

    Args:
        frames: those that it spans.
        marks: frames to mark on it, in order.
    """

    def __init__(self, frames: range, marks: NDArray[np.int64]) -> None:
        self._frames, self._marks = frames, marks
        self.strip, self.bar = Rect(), Rect()

    def frame_at(self, x: float) -> int:
        """The nearest frame, even for a point beyond the bar's ends."""
        share = min(max((x - self.bar.left) / max(1, self.bar.width), 0), 1)
        return self._frames[round(share * (len(self._frames) - 1))]

    def draw(self, screen: Surface, strip: Rect, frame: int) -> None:
        size, margin, total = round(0.44 * strip.height), round(0.7 * strip.height), len(self._frames)
        widest = width_of(figures(f"{total:,} / {total:,}", size, MUTED))
        count = figures(f"{frame - self._frames.start + 1:,} / {total:,}", size, MUTED)
        write(screen, count, strip.right - margin - width_of(count), strip.centery)
        bar = Rect(0, 0, max(1, strip.width - widest - 3 * margin), max(2, strip.height // 5))
        self.strip, self.bar = strip, bar.move_to(left=strip.left + margin, centery=strip.centery)
        knob = self._x_of(frame)
        pygame.draw.rect(screen, KEY, self.bar, border_radius=bar.height // 2)
        played = Rect(self.bar.topleft, (knob - self.bar.left, bar.height))
        pygame.draw.rect(screen, MUTED, played, border_radius=bar.height // 2)
        if len(self._marks) * _PIXELS_PER_MARK <= bar.width:
            for mark in self._marks.tolist():
                screen.fill(MUTED, (self._x_of(mark), self.bar.top - bar.height // 2, 1, 2 * bar.height))
        sprites.stamp(screen, sprites.disc(WHITE, 0.23 * strip.height), complex(knob, strip.centery))

    def _x_of(self, frame: int) -> int:
        share = (frame - self._frames.start) / max(1, len(self._frames) - 1)
        return self.bar.left + round(share * self.bar.width)
