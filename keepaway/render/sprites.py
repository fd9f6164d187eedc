"""Small anti-aliased images of players and the ball. Sizes are in pixels, and each is made once.

A shape is given as every pixel's distance from its edge, negative inside, which gives smooth edges for free.
"""

import cmath
import math
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from keepaway.render.colours import INK, LIGHT, WHITE, Colour, mix
from keepaway.render.text import lettering

Field = NDArray[Any]
Layer = tuple[Colour, Field, float]  # A colour, a shape and its opacity.

_ANGLE_STEP = 4
_NOSE = 1.65  # How far a body's tip is from its centre, in radii.
_GAZE_HALF_ANGLE = 26.0


def stamp(canvas: Surface, sprite: Surface, centre: complex) -> None:
    width, height = sprite.get_size()
    canvas.blit(sprite, (round(centre.real - width / 2), round(centre.imag - height / 2)))


def coarse(angle: float) -> int:
    """Round an angle to one of those that sprites are made for."""
    return round(angle / _ANGLE_STEP) * _ANGLE_STEP % 360


@lru_cache(512)
def body(colour: Colour, radius: float, angle: int, hollow: bool) -> Surface:
    """A drop whose tip points where the body does."""
    points = _grid(_NOSE * radius + 2, angle)
    # In the frame of one straight flank, which runs from its tangent point to the tip.
    flank = (points.real + 1j * abs(points.imag)) * cmath.rect(1, -math.acos(1 / _NOSE))
    shape = np.where(flank.imag > 0, abs(points), flank.real) - radius
    core = [(INK, abs(points) - 0.8 * radius, 1.0)] if hollow else []
    return _paint((INK, shape - 1, 0.85), (colour, shape, 1.0), *core)


@lru_cache(256)
def gaze(radius: float, angle: int) -> Surface:
    """A short beam where the neck points."""
    points = _grid(radius, angle)
    flank = (points.real + 1j * abs(points.imag)) * cmath.rect(1, -math.radians(_GAZE_HALF_ANGLE))
    distance = abs(points)
    beam = np.maximum(flank.imag, distance - radius)
    return _paint((LIGHT, beam, 0.3), (LIGHT, np.maximum(beam, radius - 2 - distance), 0.9))


@lru_cache(64)
def kickable_area(colour: Colour, radius: float, in_reach: bool) -> Surface:
    disc = abs(_grid(radius + 1)) - radius
    fill, rim = (0.36, 1.0) if in_reach else (0.13, 0.5)
    return _paint((colour, disc, fill), (colour, abs(disc) - 0.6, rim))


@lru_cache(16)
def disc(colour: Colour, radius: float) -> Surface:
    shape = abs(_grid(radius + 2)) - radius
    return _paint((INK, shape - 1.2, 0.9), (colour, shape, 1.0))


@lru_cache(16)
def ring(radius: float) -> Surface:
    return _paint((LIGHT, abs(abs(_grid(radius + 2)) - radius) - 1, 1.0))


@lru_cache(512)
def ghost(colour: Colour, radius: float, text: str, opacity: float) -> Surface:
    """A dashed outline."""
    points = _grid(radius + 2)
    shape, pale = abs(points) - radius, mix(colour, WHITE, 0.45)
    dashes = max(4, round(radius * 0.7))
    gaps = (-np.cos(np.angle(points) * dashes) - 0.5) * radius / dashes
    sprite = _paint((INK, shape, 0.35), (pale, np.maximum(abs(shape) - 1, gaps), 1.0))
    if text:
        stamp(sprite, number(text, 0.8 * radius, pale), complex(*sprite.get_size()) / 2)
    sprite.fill((*WHITE, round(255 * opacity)), special_flags=pygame.BLEND_RGBA_MULT)
    return sprite


@lru_cache(256)
def number(text: str, radius: float, colour: Colour) -> Surface:
    """Digits that fit a circle, cut to their ink so that they can be centred."""
    digits = lettering(text, round(radius * (1.5 if len(text) == 1 else 1.25)), colour)
    return digits.subsurface(digits.get_bounding_rect())


def _grid(radius: float, angle: float = 0.0) -> Field:
    """The centres of a square's pixels, as (x, y) indexes them, in a frame turned to an angle."""
    steps = np.arange(-math.ceil(radius), math.ceil(radius), dtype=np.float32) + 0.5
    points: Field = steps[:, None] + 1j * steps
    return points * cmath.rect(1, -math.radians(angle))


def _paint(*layers: Layer) -> Surface:
    size = layers[0][1].shape
    sprite, coat = Surface(size, pygame.SRCALPHA), Surface(size, pygame.SRCALPHA)
    for colour, shape, opacity in layers:
        coat.fill(colour)
        pygame.surfarray.pixels_alpha(coat)[...] = np.clip(0.5 - shape, 0, 1) * (255 * opacity)
        sprite.blit(coat)
    return sprite
