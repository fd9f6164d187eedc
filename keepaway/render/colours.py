"""The colours. The teams' are Okabe and Ito's sky blue and orange, which colour-blind eyes tell apart."""

from keepaway.render.scene import NO_SIDE
from keepaway.sim.state import LEFT, RIGHT

Colour = tuple[int, int, int]

TEAMS: dict[int, Colour] = {LEFT: (86, 180, 233), RIGHT: (230, 159, 0), NO_SIDE: (176, 182, 188)}
WHITE: Colour = (255, 255, 255)
INK: Colour = (15, 23, 30)
MUTED: Colour = (148, 163, 174)
KEY: Colour = (52, 66, 78)
GRASS: Colour = (36, 98, 66)
MOWN_GRASS: Colour = (39, 104, 70)
CHALK: Colour = (74, 132, 101)
LIGHT: Colour = (255, 250, 205)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """The colour that lies a share of the way from the first to the second."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
