"""Findings as one picture. It is laid out in inches from the top left, and is as large as its text needs."""

import re
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from matplotlib import colormaps
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import Rectangle

from keepaway.checks import printable
from keepaway.learning.explaining.findings import Place, Portrait, Situation
from keepaway.learning.explaining.outline import Fork, Leaf, leaves_of
from keepaway.learning.explaining.text import (
    TOP_FEATURES,
    heading,
    key,
    leaf_figures,
    merit_sum,
    provenance,
    titled,
)
from keepaway.learning.explaining.wording import percent

_MARGIN, _ROW, _BAR_ROW, _GAP = 0.3, 0.44, 0.36, 0.45
_FORK_WIDTH, _FORK_LETTERS, _LEAF_WIDTH, _BARS_WIDTH = 1.9, 26, 3.3, 3.6
_FIELD_SIZE, _MOST_MOVES = 3.4, 10
_EMS_AN_INCH = 72  # At a size of one point.
_INK, _MUTED, _LINE, _BAR = "#1b242c", "#56636e", "#9aa5ae", "#56b4e9"
_DPI, _MOST_PIXELS = 120, 20_000


def draw(title: str, subtitle: str, portraits: Sequence[Portrait], region: Sequence[float]) -> Figure:
    """`region` is its length and width."""
    trees = [each.tree for portrait in portraits for each in portrait.situations if each.tree]
    shown = dict.fromkeys(leaf.move for tree in trees for leaf in leaves_of(tree.root))
    sheet = _Sheet(max([3, *(_depth(tree.root) for tree in trees)]), [*shown])
    sheet.paragraph(title, size=14, weight="bold")
    sheet.paragraph(subtitle, size=10, color=_MUTED)
    for portrait in portraits:
        for situation in portrait.situations:
            sheet.situation(portrait, situation)
        sheet.repertoire(portrait, region)
    sheet.footnote(key(portraits))
    return sheet.finished()


def _depth(node: Fork | Leaf) -> int:
    return 0 if isinstance(node, Leaf) else 1 + max(_depth(node.yes), _depth(node.no))


class _Sheet:
    """Each part is drawn below the last."""

    def __init__(self, levels: int, moves: list[str]) -> None:
        self._figure, self._top = Figure(), _MARGIN
        self._axes = self._figure.add_axes((0, 0, 1, 1))
        self._leaves_left = _MARGIN + levels * (_FORK_WIDTH + _GAP)
        self._bars_left = self._leaves_left + _LEAF_WIDTH + _GAP
        self._width = self._bars_left + _BARS_WIDTH + _MARGIN
        # The strong colours first, and then their pale twins.
        self._colours = {
            move: colormaps["tab20"](2 * at % 20 + at // 10 % 2) for at, move in enumerate(moves)
        }

    def finished(self) -> Figure:
        height = self._top + _MARGIN
        self._axes.set(xlim=(0, self._width), ylim=(height, 0))
        self._axes.set_axis_off()
        self._figure.set_size_inches(self._width, height)
        self._figure.set_dpi(min(_DPI, _MOST_PIXELS // height))
        return self._figure

    def paragraph(self, text: str, size: int, ems: float = 1.15, **style: Any) -> None:
        """`ems` is the room for a letter, by default for the widest."""
        # A file's name may have letters that the font lacks.
        letters = get_font(findfont(FontProperties(weight=style.get("weight", "normal")))).get_charmap()
        text = printable(text, lambda mark: ord(mark) in letters)
        text = fill(text, int((self._width - 2 * _MARGIN) * _EMS_AN_INCH / (size * ems)))
        self._text(_MARGIN, self._top, text, size=size, va="top", **style)
        self._top += (text.count("\n") + 1) * size / 56 + 0.05

    def footnote(self, text: str, colour: str = _MUTED) -> None:
        self._top += 0.15
        self.paragraph(text, size=8, ems=0.6, color=colour)

    def situation(self, portrait: Portrait, situation: Situation) -> None:
        self._section(heading(portrait, situation))
        if not situation.tree:
            return
        self._text(_MARGIN, self._top, " ".join(provenance(situation.tree)), color=_MUTED)
        bars = [(each.words, each.changed, _BAR) for each in situation.features[:TOP_FEATURES]]
        bottom = self._bars(self._bars_left, "Choices that change when a feature is shuffled", bars)
        self._top += 0.25
        self._node(situation.tree.root, _MARGIN)
        self._top = max(self._top, bottom)

    def repertoire(self, portrait: Portrait, region: Sequence[float]) -> None:
        self._section(titled(portrait, "moves and places" if portrait.places else "moves"))
        bars = [(move, share, self._colours.get(move, _LINE)) for move, share in portrait.moves.items()]
        caption = "How often it makes " + (
            f"the commonest {_MOST_MOVES} of its {len(bars)} moves"
            if len(bars) > _MOST_MOVES
            else "each move"
        )
        bottom = self._bars(_MARGIN, caption, bars[:_MOST_MOVES])
        if portrait.places:
            bottom = max(bottom, self._field(_MARGIN + _BARS_WIDTH + 2 * _GAP, portrait.places, region))
        self._top = bottom
        if portrait.taste:
            self.footnote(f"A mate's merit is {'  '.join(merit_sum(portrait.taste))}.", _INK)

    def _section(self, title: str) -> None:
        self._line([_MARGIN, self._width - _MARGIN], [self._top + 0.12] * 2, color="#d5dadf")
        self._text(_MARGIN, self._top + 0.35, title, size=12, weight="bold")
        self._top += 0.62

    def _node(self, node: Fork | Leaf, left: float) -> tuple[float, float]:
        """Leaves take a row each. Gives the point at which a branch meets the node."""
        if isinstance(node, Leaf):
            left = left if left == _MARGIN else self._leaves_left
            middle, colour = self._top + _ROW / 2, self._colours[node.move]
            self._box(left, middle, _LEAF_WIDTH, _ROW - 0.06, to_rgba(colour, 0.18))
            self._box(left, middle, 0.06, _ROW - 0.06, colour)
            self._text(left + 0.13, middle - 0.08, node.move)
            self._text(left + 0.13, middle + 0.09, leaf_figures(node), size=7.5, color=_MUTED)
            self._top += _ROW
            return left, middle
        right = left + _FORK_WIDTH
        ends = [self._node(child, right + _GAP) for child in (node.yes, node.no)]
        middle, elbow = (ends[0][1] + ends[1][1]) / 2, right + 0.1
        for answer, (x, y) in zip(("yes", "no"), ends, strict=True):
            self._line([right, elbow, elbow, x], [middle, middle, y, y], color=_LINE)
            self._text(elbow + 0.05, y - 0.08, answer, size=7.5, color=_MUTED)
        # A number stays on one line with its sign and its unit.
        question = re.sub(
            r"(?<=≤) |(?<=\d) (?=m\b|deg|cycles|power|back)", "\xa0", node.test.replace("<=", "≤")
        )
        text = fill(f"{question}?", _FORK_LETTERS)
        self._box(left, middle, _FORK_WIDTH, 0.14 * text.count("\n") + 0.28, "#f3f5f7", edgecolor=_LINE)
        self._text(left + _FORK_WIDTH / 2, middle, text, ha="center")
        return left, middle

    def _bars(self, left: float, caption: str, bars: Sequence[tuple[str, float, Any]]) -> float:
        """Gives where they end."""
        if bars:
            self._text(left, self._top, caption, color=_MUTED)
        for at, (words, share, colour) in enumerate(bars):
            y, length = self._top + 0.32 + at * _BAR_ROW, share * (_BARS_WIDTH - 0.45)
            self._text(left, y, words)
            self._box(left, y + 0.15, length, 0.11, colour)
            self._text(left + length + 0.05, y + 0.16, percent(share), size=7.5, color=_MUTED)
        return self._top + 0.25 + len(bars) * _BAR_ROW

    def _field(self, left: float, places: Sequence[Place], region: Sequence[float]) -> float:
        """Gives where it ends."""
        length, width = region
        self._text(
            left, self._top, f"On {length:g} x {width:g} m, with x to the right and y down", color=_MUTED
        )
        extent = max(length, width, *(2 * abs(part) for place in places for part in (place.x, place.y)))
        scale, top = _FIELD_SIZE / extent, self._top + 0.25
        x, y = left + _FIELD_SIZE / 2, top + _FIELD_SIZE / 2
        self._box(x - scale * length / 2, y, scale * length, scale * width, "#e3f0e6", edgecolor="#4a8465")
        self._line([x], [y], marker="+", color="#4a8465")
        for at, place in enumerate(places):
            spot = x + scale * place.x, y + scale * place.y
            self._line(
                [spot[0]], [spot[1]], marker="o", markersize=14, color="#246242", markeredgecolor="white"
            )
            self._text(*spot, str(at + 1), size=7.5, color="white", ha="center", va="center_baseline")
            words = f"{place.name} ({place.x:g}, {place.y:g}): {percent(place.share)} of moves"
            self._text(left + _FIELD_SIZE + 0.25, top + 0.1 + 0.24 * at, words)
        return top + _FIELD_SIZE + 0.1

    def _text(self, x: float, y: float, text: str, **style: Any) -> None:
        usual: dict[str, Any] = {"size": 8.5, "color": _INK, "va": "center"}
        self._axes.text(x, y, text, parse_math=False, usetex=False, **usual | style)

    def _line(self, xs: list[float], ys: list[float], **style: Any) -> None:
        self._axes.plot(xs, ys, linewidth=1, **style)

    def _box(
        self, left: float, middle: float, width: float, height: float, colour: Any, **style: Any
    ) -> None:
        self._axes.add_artist(
            Rectangle((left, middle - height / 2), width, height, facecolor=colour, **style)
        )
