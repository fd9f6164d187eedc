"""A teacher that is asked, in a learner's place, for an action at the learner's level."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.advice import script_bits
from keepaway.envs.batch import Batch
from keepaway.envs.layout import Layout
from keepaway.envs.options import AGENT
from keepaway.jit import entry
from keepaway.learning.predicting import observed
from keepaway.learning.training.translating import commands_for, nearest_skills, skills_for
from keepaway.players.egocentric import write_beliefs, write_match
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.players.skills import size_up
from keepaway.policies import Policy
from keepaway.policies.base import Script
from keepaway.policies.built_in import FromFile
from keepaway.policies.choices import FORMATION, SOCCER_SCRIPTS
from keepaway.policies.interface import LEVELS, MACRO
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.setting import Setting
from keepaway.records import Rows
from keepaway.sim.state import LEFT


def is_formation(teacher: Policy | None) -> bool:
    return isinstance(teacher, Script) and teacher.name == SOCCER_SCRIPTS[FORMATION]


def can_tutor(teacher: Policy, level: str, setting: Setting) -> bool:
    """If not, a clone of it can. A keeper's passes are better told from several kicks than from each."""
    by_position = isinstance(teacher, FromFile) and teacher.user.remembers and not teacher.user.takes_rows
    is_lower = LEVELS[teacher.actions] > LEVELS[level]
    loses_style = (teacher.actions, level) == ("kicks", "commands")
    return not (
        teacher.observations == "see" or by_position or loses_style or (is_lower and setting.role == "keeper")
    )


class Tutor:
    """It follows the agents of one batch, and must be asked at each of their steps.

    Attributes:
        beliefs: of the rows that it was last asked about, as a VecEnv has them.
    """

    def __init__(self, teacher: Policy, setting: Setting, batch: Batch) -> None:
        self._teacher, self._setting, self._batch = teacher, setting, batch
        self._party = batch.parties[AGENT]
        self._layout = Layout.of(setting, teacher.observations, teacher.actions)
        self._masks = self._layout.masks(self._party.slots[0])

    def advise(self) -> NDArray[Any]:
        batch, setting, slots = self._batch, self._setting, self._party.slots
        worlds, level = np.arange(len(batch.episodes)), self._party.layout.level
        first_slot = 0 if setting.side == LEFT else setting.keepers
        beginning = worlds[batch.episodes["steps"] == 0, None]
        if len(beginning):
            self._teacher.reset((beginning * setting.team_size + slots - first_slot).ravel())
        if level == MACRO:
            slots = slots[batch.episodes["decider"]]
        else:
            worlds, slots = worlds.repeat(len(slots)), np.tile(slots, len(worlds))
        self.beliefs = beliefs = np.empty((len(worlds), setting.belief_width), np.float32)
        situations = np.empty(len(worlds), np.int64)
        _write_rows(setting.models, batch.minds, batch.tracks, worlds, slots, beliefs, situations)

        teacher, layout = self._teacher, self._layout
        if is_formation(teacher):  # It has more to go by in the players' minds than in those rows.
            advice = batch.advise(self._party, script_bits(FORMATION, FORMATION))
            own = advice[worlds, np.searchsorted(self._party.slots, slots)]
            return own[:, 0].astype(np.int64) if self._party.layout.choices else own.clip(-1.0, 1.0)
        shown, rows = (
            observed(teacher.observations, setting, beliefs),
            worlds * setting.team_size + slots - first_slot,
        )
        given, shape = teacher(shown, self._masks[situations], rows), (len(rows), *layout.action_shape)
        actions: Any = layout.checked(f"the actions of {teacher.name}", given, shape).reshape(shape)
        actions = actions.astype(np.int64) if layout.choices else actions.clip(-1.0, 1.0)
        if layout.level == MACRO and layout.action_names != self._party.layout.action_names:
            actions %= setting.keepers
        if layout.level > level:
            return nearest_skills(setting, beliefs, actions)
        for step_down in (skills_for, commands_for)[layout.level : level]:
            actions = step_down(setting, beliefs, actions)
        return np.asarray(actions)


@entry
def _write_rows(
    models: Rows[Model],
    minds: Rows[Rows[Mind]],
    tracks: Rows[Rows[Tracks]],
    worlds: Indices,
    slots: Indices,
    beliefs: Table,
    situations: Indices,
) -> None:
    for at in range(len(worlds)):
        mind, own = minds[worlds[at]][slots[at]], tracks[worlds[at]][slots[at]]
        write_beliefs(models[0], mind, own, beliefs[at])
        write_match(models[0], mind, own, beliefs[at])
        situations[at] = size_up(models[0], mind, own)
