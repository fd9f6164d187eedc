"""The line above the pitch."""

from pygame import Surface

from keepaway.render import sprites
from keepaway.render.colours import MUTED, TEAMS, WHITE
from keepaway.render.pitch import Pitch
from keepaway.render.scene import CYCLES_PER_SECOND, Scene, Scoreboard
from keepaway.render.text import figures, fitted, lettering, width_of, write
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import KEEPAWAY, ROLES

_INSET = 0.025  # Shares of the width.
_FLANK = 0.25  # The clock has this much on the left, and the play mode on the right.


def draw_header(canvas: Surface, pitch: Pitch, scene: Scene) -> None:
    header = _Header(canvas, pitch)
    if scene.scoreboard:
        header.soccer(scene.scoreboard, scene.time)
    else:
        header.keepaway(scene)


class _Header:
    def __init__(self, canvas: Surface, pitch: Pitch) -> None:
        self._canvas, self._pitch, self._width = canvas, pitch, pitch.header.width
        self._small, self._large = pitch.pixels(15), pitch.pixels(19)

    def keepaway(self, scene: Scene) -> None:
        mean = "-" if scene.mean_length is None else f"{scene.mean_length:.1f}"
        seconds = f"{scene.time / CYCLES_PER_SECOND:.1f} s"
        self._write(self._reading("Episode", scene.episode), _INSET * self._width)
        self._write(self._reading("Cycle", scene.time, seconds), 0.21 * self._width)
        self._write(self._reading("Mean length", mean), 0.46 * self._width)
        legend = []
        for side, role in ROLES[KEEPAWAY].items():
            dot = sprites.disc(TEAMS[side], self._pitch.pixels(6))
            legend += [dot, lettering(f" {role}s    ", self._small, MUTED)]
        self._write(legend, self._width - width_of(legend))

    def soccer(self, board: Scoreboard, time: int) -> None:
        minutes, seconds = divmod(time // CYCLES_PER_SECOND, 60)
        self._write(self._reading("Cycle", time, f"{minutes}:{seconds:02}"), _INSET * self._width)
        pairs = zip(board.score, board.penalties, strict=True)
        goals = [f"{own} ({kicks})" if any(board.penalties) else own for own, kicks in pairs]
        score = figures("  {} : {}   ".format(*goals), self._pitch.pixels(23), WHITE)
        start, end = (self._width - width_of(score)) / 2, (self._width + width_of(score)) / 2
        room = round(start - _FLANK * self._width)
        left, right = (
            fitted(name, self._large, TEAMS[side], room)
            for name, side in zip(board.teams, (LEFT, RIGHT), strict=True)
        )
        self._write([left, *score], start - left.get_width())
        self._write([right], end)
        room = round((_FLANK - _INSET) * self._width)
        mode = fitted(_in_words(board.mode), self._small, MUTED, room)
        self._write([mode], (1 - _INSET) * self._width - mode.get_width())

    def _reading(self, label: str, value: object, aside: str = "") -> list[Surface]:
        row = [lettering(f"{label}  ", self._small, MUTED), *figures(str(value), self._large, WHITE)]
        return row + figures(f"  {aside}", self._small, MUTED) if aside else row

    def _write(self, row: list[Surface], left: float) -> None:
        write(self._canvas, row, left, self._pitch.header.centery + 1)


def _in_words(mode: str) -> str:
    *words, last = mode.split("_")
    return " ".join([*words, {"l": "left", "r": "right"}.get(last, last)])
