"""Lettering, in the font that comes with pygame. Sizes are in pixels."""

import re
from functools import lru_cache

import pygame
from pygame import Surface

from keepaway.render.colours import Colour

_DEFAULT_FONT_SCALE = 0.6875  # pygame shrinks its own font by this much.
_FINE = 4  # Drawn this much larger and then shrunk, letters are evenly spaced and corners smooth.
_MOST_LETTERS = 200


@lru_cache(1024)
def lettering(text: str, size: int, colour: Colour) -> Surface:
    # No font is kept, since any other user of pygame in the process may close them all.
    pygame.font.init()
    large = pygame.Font(None, round(_FINE * max(size, 4) / _DEFAULT_FONT_SCALE)).render(text, True, colour)
    return pygame.transform.smoothscale_by(large, 1 / _FINE)


@lru_cache(64)
def fitted(text: str, size: int, colour: Colour, room: int) -> Surface:
    """Any text of a user's, cut short with an ellipsis where it is wider than the room."""
    printable = "".join(letter if letter.isprintable() else "?" for letter in text[:_MOST_LETTERS])
    shown = f"{printable} "  # pygame refuses text of no width.
    while printable and lettering(shown, size, colour).get_width() > room:
        printable = printable[: min(len(printable) - 1, 4 * room // size)]
        shown = f"{printable}… "
    return lettering(shown, size, colour)


def figures(text: str, size: int, colour: Colour) -> list[Surface]:
    """Text in pieces with each digit apart, so that a number which keeps changing needs no new lettering."""
    return [lettering(piece, size, colour) for piece in re.findall(r"\d|\D+", text)]


@lru_cache(256)
def badge(text: str, size: int, colour: Colour, ground: Colour) -> Surface:
    """Text on a rounded plate."""
    letters = lettering(text, size, colour)
    height = round(1.7 * size)
    width = max(height, letters.get_width() + size)
    plate = Surface((_FINE * width, _FINE * height), pygame.SRCALPHA)
    plate.fill((*ground, 0))
    pygame.draw.rect(plate, ground, plate.get_rect(), border_radius=_FINE * height // 4)
    plate = pygame.transform.smoothscale(plate, (width, height))
    plate.blit(letters, letters.get_rect(center=(width / 2, height / 2 + 1)))
    return plate


def width_of(row: list[Surface]) -> int:
    return sum(piece.get_width() for piece in row)


def write(canvas: Surface, row: list[Surface], left: float, middle: float) -> None:
    """Set pieces side by side."""
    for piece in row:
        canvas.blit(piece, (round(left), round(middle - piece.get_height() / 2)))
        left += piece.get_width()
