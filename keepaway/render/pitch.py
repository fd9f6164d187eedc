"""Where the pitch lies in a picture, and the part of the picture that never moves."""

import math

import pygame
from pygame import Rect, Surface

from keepaway.render.colours import CHALK, GRASS, INK, MOWN_GRASS, TEAMS, WHITE, Colour, mix
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH, MARGIN, PENALTY_X, PENALTY_Y
from keepaway.sim.params import DEFAULTS
from keepaway.sim.state import LEFT, RIGHT

SIZE = (800, 600)  # At which `zoom` is 1.

_HEADER = 48
_SURROUND = 2.5  # Metres shown beyond the region.
_SOCCER_SURROUND = MARGIN + 1.5  # Room for a player who stands as far out as it may.
_CENTRE_CIRCLE = 9.15
_GOAL_AREA_X, _GOAL_AREA_Y = 47.0, 9.16
_GOAL_DEPTH, _PENALTY_SPOT_X = 2.44, 41.5
_STRIPES = 8
_FRESH_CHALK = mix(CHALK, WHITE, 0.55)


class Pitch:
    """A region, fitted into a picture below its header. Points in the picture are complex, in pixels."""

    def __init__(
        self,
        size: tuple[int, int],
        region: tuple[float, float],
        soccer: bool = False,
        half_field: complex = 0j,
    ) -> None:
        self.size, self.region, self.soccer, self._half_field = size, region, soccer, half_field
        self.zoom = min(size[0] / SIZE[0], size[1] / SIZE[1])
        self.header = Rect(0, 0, size[0], self.pixels(_HEADER))
        self.area = Rect(0, self.header.bottom, size[0], max(1, size[1] - self.header.bottom))
        surround = _SOCCER_SURROUND if soccer else _SURROUND
        self.scale = min(
            room / (side + 2 * surround) for room, side in zip(self.area.size, region, strict=True)
        )
        self._centre = complex(*self.area.center)
        self.backdrop = self._draw()

    def pixels(self, usual: float) -> int:
        """A size in this picture, given what it is in one of the usual size."""
        return max(1, round(usual * self.zoom))

    def point(self, pos: complex) -> complex:
        return self._centre + pos * self.scale

    def pinned(self, pos: complex, margin: float) -> complex:
        """The point for a position, held some pixels inside the picture's edge."""
        point, area = self.point(pos), self.area
        x = min(max(point.real, area.left + margin), area.right - margin)
        return complex(x, min(max(point.imag, area.top + margin), area.bottom - margin))

    def _box(self, corner: complex, opposite: complex, line: int = 0) -> Rect:
        """A rectangle of the pitch, grown so that a line drawn inside it is centred on the true edge."""
        first, last = self.point(corner) - (1 + 1j) * line / 2, self.point(opposite) + (1 + 1j) * line / 2
        left, top = round(first.real), round(first.imag)
        return Rect(left, top, round(last.real) - left, round(last.imag) - top)

    def _draw(self) -> Surface:
        canvas = Surface(self.size, depth=32)
        canvas.fill(GRASS)
        corner, line = complex(*self.region) / 2, self.pixels(2)
        stripe = self.region[0] / _STRIPES
        pairs = math.ceil(self.size[0] / self.scale / stripe / 4)
        for pair in range(-pairs, pairs):
            box = self._box(2 * pair * stripe, (2 * pair + 1) * stripe)
            canvas.fill(MOWN_GRASS, Rect(box.left, 0, box.width, self.size[1]).clip(self.area))
        self._mark(canvas, _FRESH_CHALK if self.soccer else CHALK, line)
        inside = self._box(-corner, corner, line)
        if self._half_field:
            pygame.draw.rect(canvas, _FRESH_CHALK, inside, line)
            far_corner = complex(corner.real, self._half_field.imag / 2)
            inside = self._box(far_corner - self._half_field, far_corner, line)
        lit = canvas.subsurface(inside.clip(canvas.get_rect())).copy()
        canvas.fill((170, 170, 180), special_flags=pygame.BLEND_RGB_MULT)
        canvas.blit(lit, inside)
        if self.soccer:
            self._add_goals(canvas, line)
        pygame.draw.rect(canvas, WHITE, inside, line)
        canvas.fill(INK, self.header)
        return canvas

    def _mark(self, canvas: Surface, chalk: Colour, line: int) -> None:
        """Chalk the soccer pitch that the region is part of."""
        centre, corner = self.area.center, complex(HALF_LENGTH, HALF_WIDTH)
        pygame.draw.aacircle(canvas, chalk, centre, _CENTRE_CIRCLE * self.scale + line / 2, line)
        pygame.draw.aacircle(canvas, chalk, centre, 2 * line)
        boxes = [
            (complex(0, -HALF_WIDTH), corner),
            (complex(PENALTY_X, -PENALTY_Y), complex(HALF_LENGTH, PENALTY_Y)),
            (complex(_GOAL_AREA_X, -_GOAL_AREA_Y), complex(HALF_LENGTH, _GOAL_AREA_Y)),
        ]
        for first, last in boxes:
            for box in (self._box(first, last, line), self._box(-last, -first, line)):
                pygame.draw.rect(canvas, chalk, box, line)

    def _add_goals(self, canvas: Surface, line: int) -> None:
        """Each has the colour of the team that defends it."""
        corner = complex(_GOAL_DEPTH, DEFAULTS["goal_width"]) / 2
        for side, end in ((LEFT, -1), (RIGHT, 1)):
            middle = end * (HALF_LENGTH + _GOAL_DEPTH / 2)
            net = self._box(middle - corner, middle + corner, line)
            pygame.draw.rect(canvas, mix(TEAMS[side], INK, 0.45), net)
            pygame.draw.rect(canvas, WHITE, net, line)
            spot = self.point(end * _PENALTY_SPOT_X)
            pygame.draw.aacircle(canvas, _FRESH_CHALK, (spot.real, spot.imag), line)
