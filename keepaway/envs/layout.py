"""What one player's observations and actions look like."""

from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.jit import entry, kernel
from keepaway.players.command_box import command_scales
from keepaway.players.features import Row
from keepaway.players.model import Model
from keepaway.players.skills import IDLE, ON_BALL, SITUATIONS, SKILL_COUNT, is_possible
from keepaway.policies.interface import (
    COMMANDS,
    LEVELS,
    MACRO,
    QSR,
    VIEWS,
)
from keepaway.policies.learned.relational.relations_view import relation_scales
from keepaway.policies.learned.setting import Setting
from keepaway.policies.sports import Sizes, Sport


class Layout:
    """It is the same for both teams, so that one network can play either."""

    def __init__(self, sport: Sport, model: Model, sizes: Sizes, observations: str, actions: str) -> None:
        self.view, self.level = VIEWS.index(observations), LEVELS[actions]
        self._sport, self._sizes, self.match_width = sport, sizes, len(sport.match_scales(model))
        if self.view == QSR:
            features = relation_scales(model, sum(sizes)) | sport.match_scales(model)
        else:
            features = sport.scales(observations, model, sizes)
        self.feature_names, self.feature_scales = tuple(features), np.array([*features.values()], np.float32)

        names = sport.action_names(actions, sizes)
        scales = command_scales(model, names) if self.level == COMMANDS else dict.fromkeys(names, 1.0)
        self.action_names, self.action_scales = tuple(scales), np.array([*scales.values()], np.float32)
        self.choices = 0 if self.level == COMMANDS else len(names)
        self.action_shape = () if self.choices else (len(scales),)
        self.action_width = 1 if self.choices else len(scales)

    @classmethod
    def of(cls, setting: Setting, observations: str, actions: str) -> Self:
        return cls(setting.sport, setting.models[0], setting.sizes, observations, actions)

    def observation_space(self, players: int = 1) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, (players * len(self.feature_names),), np.float32)

    def action_space(self, players: int = 1) -> spaces.Space[Any]:
        if not self.choices:
            return spaces.Box(-1.0, 1.0, (players * self.action_width,), np.float32)
        return (
            spaces.Discrete(self.choices) if players == 1 else spaces.MultiDiscrete([self.choices] * players)
        )

    def skills(self, slot: int) -> NDArray[np.int8]:
        """(situations, SKILL_COUNT): the skill that each action of a player stands for, or IDLE."""
        sizes = self._sizes if slot < self._sizes[0] else self._sizes[::-1]
        table = np.full((len(SITUATIONS), SKILL_COUNT), IDLE, np.int8)
        for situation in SITUATIONS:
            for action, skill in enumerate(self._sport.skills(self._sizes).values()):
                if is_possible(skill, situation, *sizes):
                    table[situation, action] = skill
        return table

    def masks(self, slot: int) -> NDArray[np.int8]:
        """(situations, actions): 1 for what a player believes that it can do."""
        if self.level == COMMANDS:
            possible = [
                [now == ON_BALL or "kick" not in name for name in self.action_names] for now in SITUATIONS
            ]
            return np.array(possible, np.int8)
        actions = np.arange(self.choices) % (
            self._sport.choices(self._sizes) if self.level == MACRO else self.choices
        )
        masks: NDArray[np.int8] = (self.skills(slot)[:, actions] != IDLE).astype(np.int8, order="C")
        masks[:, 0] |= self.level == MACRO  # A player with nothing to decide still has to give something.
        return masks

    def checked(self, label: str, actions: object, shape: tuple[int, ...]) -> Row:
        """Give back actions as one flat row, if they have this shape and can all be played."""
        try:
            given = np.asarray(actions)
        except (ValueError, TypeError):
            given = np.array(None)
        if given.shape == shape and given.dtype.kind in "iuf":
            # A huge number must not overflow on the way, nor infinity pass for a huge number.
            if given.dtype.kind == "f" and given.dtype.itemsize > 4:
                given = np.where(np.isinf(given), np.nan, given.clip(-1e30, 1e30))
            row = given.astype(np.float32, order="C", copy=not given.flags.writeable).reshape(-1)
            fault = _first_fault(row, self.choices)
            if fault < 0:
                return row
            place = list(map(int, np.unravel_index(fault, shape)))
            found = f"{np.asarray(actions).flat[fault]}" + (f" at {place}" if place else "")
        else:
            numeric = given.dtype.kind in "iuf"
            found = f"of shape {given.shape}" if numeric else " ".join(repr(actions).split())[:60]
        each = (
            f"whole number{'s' * bool(shape)} from 0 to {self.choices - 1}"
            if self.choices
            else "finite numbers"
        )
        raise InputError(f"{label} must be {f'of shape {shape}, with' if shape else 'a'} {each}, not {found}")


@entry
def _first_fault(actions: Row, choices: int) -> int:
    """Where the first value is that is not finite, or with `choices` not one of them. Otherwise -1."""
    # By the bits, since kernels are compiled on the promise that they meet no NaN.
    bits, infinite, faults = actions.view(np.int32), 0x7F800000, 0
    for at in range(len(actions)):
        faults += _is_fault(bits[at] & infinite == infinite, actions[at], choices)
    # Counting is vectorised and searching is not, so only a fault is searched for.
    for at in range(len(actions) if faults else 0):
        if _is_fault(bits[at] & infinite == infinite, actions[at], choices):
            return at
    return -1


@kernel
def _is_fault(not_finite: bool, action: float, choices: int) -> bool:
    return not_finite | (
        (choices > 0) & ((action < 0) | (action >= choices) | bool(action != np.floor(action)))
    )
