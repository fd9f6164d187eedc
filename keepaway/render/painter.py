"""Draws scenes. No display is needed."""

import cmath
import math
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Rect, Surface

from keepaway.render import sprites
from keepaway.render.colours import GRASS, INK, KEY, LIGHT, TEAMS, WHITE, Colour, mix
from keepaway.render.header import draw_header
from keepaway.render.pitch import SIZE, Pitch
from keepaway.render.scene import NO_NUMBER, Figure, Ghost, Scene, View
from keepaway.render.sprites import stamp
from keepaway.render.text import badge, width_of, write

_ENDINGS = {"out": "Ball out", "taken": "Ball taken", "cut_off": "Cut off", "time_over": "Time over"}
_ENDINGS |= {"goal": "Goal", "untouched": "Left untouched"}
_VIEW_GLOW = (26, 26, 16)
_FADE_PER_CYCLE = 0.06


class Painter:
    """Keeps what can be reused from one picture to the next."""

    def __init__(self) -> None:
        self._pitch: Pitch | None = None
        self._layout: tuple[object, ...] = ()

    def frame(self, scene: Scene) -> NDArray[np.uint8]:
        """A new array of (height, width, 3)."""
        pixels = np.empty((SIZE[1], SIZE[0], 3), np.uint8)
        pygame.image.frombuffer(pixels.data, SIZE, "RGB").blit(self.paint(scene, SIZE))
        return pixels

    def paint(self, scene: Scene, size: tuple[int, int]) -> Surface:
        """A picture of any size, which the next call draws over."""
        board = scene.scoreboard
        layout = size, scene.region, board is not None, board.half_field if board else 0j
        if not self._pitch or self._layout != layout:
            self._pitch, self._layout = Pitch(*layout), layout
            self._canvas, self._glow = self._pitch.backdrop.copy(), self._pitch.backdrop.copy()
        _Drawing(self._canvas, self._glow, self._pitch, scene).draw()
        return self._canvas


class _Drawing:
    """One scene on its way onto a canvas. `glow` is scratch space of the same size."""

    def __init__(self, canvas: Surface, glow: Surface, pitch: Pitch, scene: Scene) -> None:
        self._canvas, self._glow, self._pitch, self._scene = canvas, glow, pitch, scene
        # The kickable area is to scale. Bodies and the ball are enlarged, or nobody could read them.
        self._reach = min(scene.reach * pitch.scale, pitch.area.height / 2)
        smallest = pitch.pixels(9 if pitch.soccer else 6.5)
        self._radius = min(max(0.46 * self._reach, smallest), pitch.pixels(17))
        self._ball_radius = max(0.42 * self._radius, pitch.pixels(3.5))
        self._beam = max(self._reach, 2.1 * self._radius)

    def draw(self) -> None:
        canvas, scene, view = self._canvas, self._scene, self._scene.view
        canvas.set_clip(None)
        canvas.blit(self._pitch.backdrop)
        draw_header(canvas, self._pitch, scene)
        canvas.set_clip(self._pitch.area)
        self._trail()
        if view and view.angle < 360:
            self._cone(scene.players[view.player], view.angle)
        for player in scene.players:
            self._surroundings(player)
            self._tags(player)
        if view:
            self._beliefs(view)
        for player in scene.players:
            self._player(player)
        if scene.ball is not None:
            stamp(canvas, sprites.disc(WHITE, self._ball_radius), self._place(scene.ball))
        self._captions()

    def _line(self, colour: Colour, start: complex, end: complex, width: float) -> None:
        ends = FRect(self._pitch.area).inflate(16, 16).clipline(start.real, start.imag, end.real, end.imag)
        if ends:
            pygame.draw.aaline(self._canvas, colour, *ends, self._pitch.pixels(width))

    def _trail(self) -> None:
        points = [self._pitch.point(pos) for pos in self._scene.trail]
        for order, (start, end) in enumerate(pairwise(points), 1):
            freshness = order / (len(points) - 1)
            self._line(mix(GRASS, WHITE, 0.08 + 0.7 * freshness**2), start, end, 1.5 + 2 * freshness)

    def _cone(self, player: Figure, angle: float) -> None:
        area, eye = self._pitch.area, self._pitch.point(player.pos)
        far = 2 * (abs(eye) + area.right + area.bottom)
        face = player.body + player.neck
        rim = [eye + cmath.rect(far, math.radians(face + angle * step / 4)) for step in range(-2, 3)]
        self._glow.fill(0)
        lit = pygame.draw.polygon(self._glow, _VIEW_GLOW, [(at.real, at.imag) for at in (eye, *rim)])
        self._canvas.blit(self._glow, lit, lit, pygame.BLEND_RGB_ADD)
        for end in (rim[0], rim[-1]):
            self._line(mix(GRASS, LIGHT, 0.5), eye, end, 1)

    def _surroundings(self, player: Figure) -> None:
        point, ball = self._pitch.point(player.pos), self._scene.ball
        in_reach = ball is not None and abs(player.pos - ball) <= self._scene.reach
        stamp(self._canvas, sprites.kickable_area(TEAMS[player.side], self._reach, in_reach), point)
        if player.facing_known:
            stamp(self._canvas, sprites.gaze(self._beam, sprites.coarse(player.body + player.neck)), point)

    def _player(self, player: Figure) -> None:
        """One who has left the picture is a dim dot at its edge."""
        colour, point = TEAMS[player.side], self._place(player.pos)
        ink = INK
        if point != self._pitch.point(player.pos):
            sprite = sprites.disc(mix(colour, INK, 0.35), self._radius)
        elif player.facing_known:
            sprite = sprites.body(colour, self._radius, sprites.coarse(player.body), player.goalie)
            ink = WHITE if player.goalie else INK
        else:
            sprite = sprites.disc(colour, self._radius)
        stamp(self._canvas, sprite, point)
        stamp(self._canvas, sprites.number(self._number(player), self._radius, ink), point)

    def _number(self, player: Figure) -> str:
        """Soccer players wear their shirts' numbers, which start at 1."""
        return "?" if player.number == NO_NUMBER else str(player.number + self._pitch.soccer)

    def _place(self, pos: complex) -> complex:
        return self._pitch.pinned(pos, self._radius)

    def _beliefs(self, view: View) -> None:
        halo = self._beam + self._pitch.pixels(3)
        stamp(self._canvas, sprites.ring(halo), self._place(self._scene.players[view.player].pos))
        for ghost in view.ghosts or ():
            self._ghost(ghost)

    def _ghost(self, ghost: Ghost) -> None:
        if ghost.player is None:
            truth, colour, radius, text = self._scene.ball, WHITE, self._ball_radius, ""
        else:
            player = self._scene.players[ghost.player]
            truth, colour, radius, text = player.pos, TEAMS[player.side], self._radius, self._number(player)
        # A little larger than the real thing, so that a belief which is right still shows.
        radius += self._pitch.pixels(3.5)
        opacity = max(0.2, 1 - _FADE_PER_CYCLE * ghost.age)
        point = self._place(ghost.pos)
        error = 0 if truth is None else self._place(truth) - point
        if abs(error) > radius:
            self._line(mix(GRASS, colour, opacity), point + error * radius / abs(error), point + error, 1)
        stamp(
            self._canvas, sprites.ghost(colour, radius, text if abs(error) > radius else "", opacity), point
        )

    def _tags(self, player: Figure) -> None:
        pitch = self._pitch
        tags = (player.label, INK, WHITE), (player.key, WHITE, KEY)
        row = [badge(text, pitch.pixels(14), colour, ground) for text, colour, ground in tags if text]
        if row:
            above = self._place(player.pos) - 1j * (self._beam + pitch.pixels(15))
            box = Rect(0, 0, width_of(row), row[0].get_height()).move_to(center=(above.real, above.imag))
            write(self._canvas, row, *box.clamp(pitch.area).midleft)

    def _captions(self) -> None:
        pitch, scene = self._pitch, self._scene
        if text := scene.note or ("" if scene.ending else _about_view(scene)):
            plate = badge(text, pitch.pixels(13), LIGHT, INK)
            stamp(self._canvas, plate, complex(pitch.area.centerx, pitch.area.top + pitch.pixels(18)))
        if scene.ending:
            length = scene.time if scene.length is None else scene.length
            text = f"{_ENDINGS.get(scene.ending, 'Ended')} after {length:,} cycle{'s' * (length != 1)}"
            plate = badge(text, pitch.pixels(19), INK, WHITE)
            # Away from the ball, which it must not hide.
            inset = pitch.pixels(22)
            above = scene.ball is not None and scene.ball.imag > 0 and not scene.note
            y = pitch.area.top + inset if above else pitch.area.bottom - inset
            stamp(self._canvas, plate, complex(pitch.area.centerx, y))


def _about_view(scene: Scene) -> str:
    if not scene.view:
        return ""
    text = f"{scene.describe(scene.players[scene.view.player])} sees {min(scene.view.angle, 360):g}°"
    return text if scene.view.ghosts is None else f"{text}.  Dashed: what it believes"
