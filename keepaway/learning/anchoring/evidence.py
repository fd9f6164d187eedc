"""A teacher's commands beside the physics of their moments, to try moves against."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry
from keepaway.learning.examples import Examples
from keepaway.players.model import Model
from keepaway.policies.learned.anchored.aims import Aims
from keepaway.policies.learned.anchored.egocentric import Outlook, outlook_of
from keepaway.policies.learned.anchored.moves import command_for, effect_of, kind_of, miss, neck_for
from keepaway.policies.learned.anchored.surroundings import OTHERS, RECEIVER, Points, Stance
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.setting import Setting
from keepaway.records import Rows
from keepaway.sim.commands import TURN, Command

Reals = NDArray[np.float64]

NO_MATCH = 1e6  # The miss of a move of another kind.


class Move(NamedTuple):
    form: int
    anchor: int
    angle: float
    size: float


@dataclass(frozen=True, eq=False)
class Evidence:
    """`sent` is (rows, 4): each command's kind and arguments, and the neck's moment."""

    setting: Setting
    outlook: Outlook
    sent: Reals

    @classmethod
    def of(cls, examples: Examples, aims: Aims) -> Self:
        setting = examples.setting
        outlook = outlook_of(setting, aims, examples.grounds)
        if examples.beliefs is not examples.grounds:
            # Beliefs may have two players in the other order, and a move must name the one that they mean.
            others = slice(RECEIVER, OTHERS + setting.players - 1)
            outlook.anchors[:, others] = outlook_of(setting, aims, examples.beliefs).anchors[:, others]
        sent = np.column_stack([examples.kinds, examples.arguments, examples.necks])
        # Some teams ask for more than the server gives.
        limits = _limits(setting, examples.kinds)
        sent[:, 1] = sent[:, 1].clip(-limits, limits)
        return cls(setting, outlook, sent)

    def __len__(self) -> int:
        return len(self.sent)

    def __getitem__(self, rows: Any) -> "Evidence":
        return Evidence(self.setting, self.outlook.only(rows), self.sent[rows])

    @property
    def kinds(self) -> Indices:
        return self.sent[:, 0].astype(np.intp)

    @property
    def is_cut_short(self) -> NDArray[np.bool_]:
        """Where a command is at its limit, and so shows only part of the effect that was wanted."""
        return np.asarray(np.abs(self.sent[:, 1]) >= _limits(self.setting, self.kinds) - 1.0)

    def misses(self, moves: list[Move]) -> Table:
        """(rows, moves): how far each move's command is from the one sent."""
        misses = np.empty((len(self), len(moves)), np.float32)
        _try_moves(*self._arrays, np.array(moves, np.float64).reshape(-1, 4), misses)
        return misses

    def effects(self, form: int, anchor: int) -> Reals:
        """(rows, 2): those of the commands, taken as moves of one form at one anchor."""
        effects = np.empty((len(self), 2))
        _read_effects(*self._arrays, form, anchor, effects)
        return effects

    def neck_misses(self) -> Reals:
        """(rows, anchors): by how many degrees the neck turned otherwise than toward each."""
        misses = np.empty(self.outlook.anchors.shape)
        _try_necks(*self._arrays, misses)
        return misses

    @property
    def _arrays(self) -> tuple[Any, Any, Points, Reals]:
        return self.setting.models, self.outlook.stances, self.outlook.anchors, self.sent


def _limits(setting: Setting, kinds: Indices) -> Reals:
    params = setting.models[0].params
    return np.asarray(np.where(kinds == TURN, params.maxmoment, params.maxpower))


@entry
def _try_moves(
    models: Rows[Model], stances: Rows[Stance], anchors: Points, sent: Reals, moves: Reals, misses: Table
) -> None:
    for at in range(len(sent)):
        command = Command(int(sent[at, 0]), sent[at, 1], sent[at, 2])
        for move in range(len(moves)):
            form, anchor = int(moves[move, 0]), anchors[at, int(moves[move, 1])]
            misses[at, move] = NO_MATCH
            if kind_of(form) == command.kind:
                tried = command_for(models[0], stances[at], form, anchor, moves[move, 2], moves[move, 3])
                misses[at, move] = miss(models[0], stances[at], command, tried)


@entry
def _read_effects(
    models: Rows[Model],
    stances: Rows[Stance],
    anchors: Points,
    sent: Reals,
    form: int,
    anchor: int,
    effects: Reals,
) -> None:
    for at in range(len(sent)):
        command = Command(int(sent[at, 0]), sent[at, 1], sent[at, 2])
        effects[at, 0], effects[at, 1] = effect_of(models[0], stances[at], form, anchors[at, anchor], command)


@entry
def _try_necks(
    models: Rows[Model], stances: Rows[Stance], anchors: Points, sent: Reals, misses: Reals
) -> None:
    for at in range(len(sent)):
        command = Command(int(sent[at, 0]), sent[at, 1], sent[at, 2])
        for anchor in range(anchors.shape[1]):
            misses[at, anchor] = abs(
                neck_for(models[0], stances[at], command, anchors[at, anchor]) - sent[at, 3]
            )
