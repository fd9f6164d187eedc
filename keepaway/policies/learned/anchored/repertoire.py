"""The moves that a clone chooses from, and how each becomes a command."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from keepaway.jit import entry, kernel
from keepaway.players.command_box import write_commands
from keepaway.players.features import Row
from keepaway.players.model import Model
from keepaway.policies.learned.anchored.aims import Aims
from keepaway.policies.learned.anchored.egocentric import Egocentric, outlook_of
from keepaway.policies.learned.anchored.moves import (
    DRAW_LEVEL,
    FACE,
    FORMS,
    LAY,
    ROLL,
    command_for,
    kind_of,
    neck_for,
)
from keepaway.policies.learned.anchored.surroundings import SITUATIONS, Points, Stance, anchor_names
from keepaway.policies.learned.classifiers.forest import MOST_CLASSES, Numbers, Trees
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.setting import Setting
from keepaway.records import Rows
from keepaway.sim.commands import DASH, KICK, TURN

STILL = -1  # In place of the neck's anchor.


@dataclass(frozen=True, eq=False)
class Repertoire:
    """Attributes:
    forms, anchors: (moves,).
    usual: (moves, 2), the commonest effect of each.
    effects: for each situation, a tree for each move that gives its effect from the situation's features.
    necks: (situations, moves), the anchor that the face is turned to.
    """

    kind: ClassVar[str] = "moves"

    setting: Setting
    aims: Aims
    forms: Numbers
    anchors: Numbers
    usual: Table
    effects: Sequence[Trees]
    necks: Numbers

    @cached_property
    def kinds(self) -> Indices:
        return np.array([*map(kind_of, self.forms.tolist())], np.intp)

    @cached_property
    def names(self) -> tuple[str, ...]:
        anchors = anchor_names(self.setting, self.aims)
        moves = zip(self.forms.tolist(), self.anchors, self.usual.tolist(), strict=True)
        return tuple(_in_words(form, anchors[anchor], *effect) for form, anchor, effect in moves)

    def actions(self, beliefs: Table, moves: Indices, rng: np.random.Generator) -> Table:
        outlook, effects = (
            outlook_of(self.setting, self.aims, beliefs),
            np.empty((len(moves), 2), np.float32),
        )
        for situation in np.unique(outlook.situations).tolist():
            rows = outlook.situations == situation
            features = Egocentric(self.setting, self.aims, situation).rows(beliefs[rows])
            effects[rows] = self.effects[situation].outputs(features, moves[rows])
        chosen = np.stack(
            [self.forms[moves], self.anchors[moves], self.necks[outlook.situations, moves]], axis=1
        )
        actions = np.empty((len(moves), self.setting.command_width), np.float32)
        _carry_out_rows(self.setting.models, outlook.stances, outlook.anchors, chosen, effects, actions)
        return actions.clip(-1.0, 1.0)

    def pack(self) -> Packed:
        arrays = {name: getattr(self, name) for name in ("forms", "anchors", "usual", "necks")}
        return self.aims.pack() | arrays | {"effects": [trees.pack() for trees in self.effects]}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        aims, forms = Aims.unpack(shelf), shelf.array("forms", np.int32, (None,), min(FORMS), max(FORMS))
        moves, last_anchor = len(forms), len(anchor_names(setting, aims)) - 1
        shelf.require(0 < moves <= MOST_CLASSES, f"forms must number from 1 to {MOST_CLASSES}")
        effects = [
            Trees.unpack(part, len(Egocentric(setting, aims, situation).columns.names), 2, moves)
            for situation, part in enumerate(shelf.parts("effects", len(SITUATIONS)))
        ]
        return cls(
            setting,
            aims,
            forms,
            shelf.array("anchors", np.int32, (moves,), 0, last_anchor),
            shelf.array("usual", np.float32, (moves, 2)),
            effects,
            shelf.array("necks", np.int32, (len(SITUATIONS), moves), STILL, last_anchor),
        )


def _in_words(form: int, anchor: str, angle: float, size: float) -> str:
    degrees, off = round(angle), abs(angle) >= 3
    aim = (
        f"{degrees:+} deg from {anchor}" if off else anchor if anchor in ("ahead", "east") else f"to {anchor}"
    )
    return {
        DASH: f"dash {size:.0f}" + f" at {degrees:+} deg" * off if size else "wait",
        TURN: f"turn {size:+.0f}",
        KICK: f"kick {size:.0f}" + f" at {degrees:+} deg" * off,
        DRAW_LEVEL: f"dash level with {anchor}" + f" {size:+.1f} m" * (abs(size) >= 0.05),
        FACE: f"turn {aim}",
        LAY: f"lay the ball {size:.1f} m off, {aim}",
        ROLL: f"roll the ball {aim}, arriving at {size:.1f} m/cycle"
        if abs(size) >= 0.15
        else "stop the ball",
    }[form]


@kernel
def carry_out(model: Model, stance: Stance, anchors: Points, move: Any, effect: Row, action: Row) -> None:
    """`move` is its form, its anchor and the neck's."""
    command = command_for(
        model, stance, int(move[0]), anchors[move[1]], np.float64(effect[0]), np.float64(effect[1])
    )
    neck = 0.0 if move[2] == STILL else neck_for(model, stance, command, anchors[move[2]])
    write_commands(model, command, neck, action)


@entry
def _carry_out_rows(
    models: Rows[Model],
    stances: Rows[Stance],
    anchors: Points,
    moves: Numbers,
    effects: Table,
    actions: Table,
) -> None:
    for at in range(len(actions)):
        carry_out(models[0], stances[at], anchors[at], moves[at], effects[at], actions[at])
