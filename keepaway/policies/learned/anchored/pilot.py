"""A clone of trees as one compiled function, which the loop calls for each of its players."""

from collections.abc import Mapping
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, routine
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Track, Tracks
from keepaway.players.model import Model
from keepaway.plugs import Plug
from keepaway.policies.learned.actors import Decisions
from keepaway.policies.learned.anchored.features import MOST_FEATURES, describe
from keepaway.policies.learned.anchored.repertoire import Repertoire, carry_out
from keepaway.policies.learned.anchored.surroundings import (
    ON_BALL,
    OTHERS,
    SITUATIONS,
    Surroundings,
    look_around,
    make_surroundings,
    recall,
)
from keepaway.policies.learned.choosing import pick
from keepaway.policies.learned.classifiers.forest import (
    MOST_CLASSES,
    MOST_NODES,
    MOST_TREES,
    MOST_VALUES,
    Forest,
    Grove,
    Node,
    Numbers,
    Trees,
    leaf_values,
    vote,
)
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.performer import seat_plug
from keepaway.policies.learned.setting import Setting
from keepaway.records import DTYPES, Fixed, Record, Rows, zeros

ByClass = Annotated[Numbers, Fixed(MOST_CLASSES, np.int32)]


class _Panel(Record):
    """The trees of one situation."""

    grove: Grove
    roots: Annotated[Numbers, Fixed(MOST_TREES, np.int32)]
    labels: ByClass
    kinds: ByClass
    effect_roots: ByClass
    moves: Annotated[Numbers, Fixed(3 * MOST_CLASSES, np.int32)]


class _Program(Record):
    """It is mostly room that is never touched, and that takes no memory."""

    decides: bool  # Between holding and passing, and not between moves.
    choices: int
    first_pass: int
    around: Surroundings
    features: Annotated[Row, Fixed(MOST_FEATURES, np.float32)]
    chances: Annotated[Row, Fixed(MOST_CLASSES, np.float32)]
    walk: Annotated[NDArray[np.uint32], Fixed(MOST_TREES, np.uint32)]
    panels: Annotated[Rows[_Panel], Fixed(len(SITUATIONS), cast(type, DTYPES[_Panel]))]
    nodes: Annotated[Any, Fixed(MOST_NODES, cast(type, DTYPES[Node]))]
    values: Annotated[Row, Fixed(MOST_VALUES, np.float32)]


class Pilot:
    """It has room of its own to work in, so each thread needs its own.

    Args:
        forests: by situation, with the clone's class for each of the forest's.
    """

    def __init__(
        self,
        setting: Setting,
        forests: Mapping[int, tuple[Forest, Indices]],
        actor: Repertoire | Decisions,
    ) -> None:
        repertoire = actor if isinstance(actor, Repertoire) else None
        self._setting, self._programs, self._nodes, self._values = setting, zeros(_Program, 1), 0, 0
        program = self._programs[0]
        program.decides, program.around = (
            repertoire is None,
            make_surroundings(setting, actor.aims)[0],
        )
        program.choices, program.first_pass = setting.choices, setting.first_pass
        for situation, (forest, labels) in forests.items():
            panel, count = program.panels[situation], len(labels)
            panel.grove, panel.roots[: len(forest.trees.roots)] = forest.groves[0], self._plant(forest.trees)
            panel.labels[:count], panel.kinds[:count] = labels, actor.kinds[labels]
            if repertoire:
                panel.effect_roots[:count] = self._plant(repertoire.effects[situation])[labels]
                moves = np.column_stack([repertoire.forms, repertoire.anchors, repertoire.necks[situation]])
                panel.moves[: 3 * count] = moves[labels].ravel()

    @staticmethod
    def has_room(parts: list[Trees]) -> bool:
        nodes, values = sum(len(trees.children) for trees in parts), sum(trees.values.size for trees in parts)
        return nodes <= MOST_NODES and values <= MOST_VALUES

    def plug(self) -> Plug:
        return seat_plug(_steer_seat, self._programs[0], self._setting)

    def actions(self, beliefs: Table) -> NDArray[Any]:
        """For checked rows of "belief"."""
        decides, setting = self._programs[0].decides, self._setting
        actions = np.empty((len(beliefs), 1 if decides else setting.command_width), np.float32)
        _steer_rows(
            self._programs, setting.models, setting.minds(1), zeros(Track, setting.players), beliefs, actions
        )
        return actions[:, 0].astype(np.int64) if decides else actions.clip(-1.0, 1.0)

    def _plant(self, trees: Trees) -> Numbers:
        """Add them to the program's nodes, and tell where their roots now are."""
        program, (nodes, values), first_node, first_value = (
            self._programs[0],
            trees.compact,
            self._nodes,
            self._values,
        )
        self._nodes, self._values = first_node + len(nodes), first_value + len(values)
        program.values[first_value : self._values], planted = values, program.nodes[first_node : self._nodes]
        planted[:] = nodes
        planted["child"] += first_node
        planted["values"] += first_value
        return trees.roots + np.int32(first_node)


@routine
def _steer(program: _Program, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    around, features = program.around, program.features
    look_around(model, mind, tracks, around)
    situation = ON_BALL if program.decides else around.situation
    panel = program.panels[situation]
    describe(model, mind, tracks, around, situation, features)
    vote(panel.grove, program.nodes, program.values, panel.roots, program.walk, features, program.chances)
    choice = pick(program.chances, panel.kinds, panel.grove.classes)
    if program.decides:
        label = panel.labels[choice]
        action[0] = label if label < program.choices else program.first_pass + around.receiver - OTHERS
    else:
        effect = program.values[leaf_values(program.nodes, panel.effect_roots[choice], features) :]
        carry_out(model, around.stance, around.anchors, panel.moves[3 * choice :], effect, action)


@entry
def _steer_seat(program: _Program, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    _steer(program, model, mind, tracks, action)


@entry
def _steer_rows(
    programs: Rows[_Program],
    models: Rows[Model],
    minds: Rows[Mind],
    tracks: Tracks,
    beliefs: Table,
    actions: Table,
) -> None:
    for at in range(len(beliefs)):
        recall(models[0], beliefs[at], minds[0], tracks, programs[0].around)
        _steer(programs[0], models[0], minds[0], tracks, actions[at])
