"""Between the action levels, by the built-in roles and skills, from rows of "belief"."""

from typing import Any

import numpy as np

from keepaway.envs.acting import whole_commands
from keepaway.jit import entry, kernel
from keepaway.players.command_box import COMMAND_NAMES, SOCCER_COMMAND_NAMES, kind_columns, write_commands
from keepaway.players.egocentric import read_beliefs
from keepaway.players.features import Row, Sheet
from keepaway.players.mind import Mind, Track, Tracks, drop_plans
from keepaway.players.model import Model
from keepaway.players.skills import IDLE, SITUATIONS, is_possible, plan, size_up, skills_by_name
from keepaway.policies.choices import OUTSIDE
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.setting import Setting
from keepaway.policies.roles import scripted_skill
from keepaway.records import Rows, zeros


def skills_for(setting: Setting, beliefs: Table, choices: Indices) -> Indices:
    """What keepers do whose macro actions these would be."""
    skills = np.empty(len(beliefs), np.int64)
    _find_skills(*_room(setting), zeros(Sheet, 1), beliefs, choices.astype(np.int64), skills)
    offered = _offered(setting)
    return np.searchsorted(offered, skills)


def commands_for(setting: Setting, beliefs: Table, actions: Indices) -> Table:
    sizes = setting.team_size, setting.players - setting.team_size
    table = [
        [skill if is_possible(skill, situation, *sizes) else IDLE for situation in SITUATIONS]
        for skill in _offered(setting)
    ]
    commands = np.empty((len(beliefs), len(COMMAND_NAMES)), np.float32)
    _find_commands(*_room(setting), beliefs, np.array(table, np.int64)[actions], commands)
    return commands.clip(-1.0, 1.0)


def nearest_skills(setting: Setting, beliefs: Table, commands: Table) -> Indices:
    """Of those whose commands are about as like these as any, the first."""
    wanted = _effects(commands)
    misses = np.array(
        [
            np.abs(_effects(commands_for(setting, beliefs, np.full(len(beliefs), action))) - wanted).sum(
                axis=1
            )
            for action in range(len(_offered(setting)))
        ]
    )
    return np.asarray((misses <= misses.min(axis=0) + 0.05).argmax(axis=0))


def used_columns(commands: Table) -> Any:
    """For each row and column, whether it has a say in what is sent, beside the choice of kind."""
    names, columns = np.array(SOCCER_COMMAND_NAMES[: commands.shape[1]]), kind_columns(commands.shape[1])
    kinds = names[columns][commands[:, columns].argmax(axis=1), None]
    owners = np.array([name.partition("_")[0] if "_" in name else "" for name in names])
    return (kinds == owners) | (owners == "neck")


def _effects(commands: Table) -> Any:
    used = used_columns(commands)[:, :-1]
    return np.hstack([used, used * commands[:, :-1]])


def _offered(setting: Setting) -> list[int]:
    """The skill of each action. They rise."""
    return [*skills_by_name(setting.keepers).values()]


def _room(setting: Setting) -> tuple[Any, Any, Any]:
    return setting.models, zeros(Mind, 1), zeros(Track, setting.players)


@kernel
def _take_in(model: Model, row: Row, mind: Mind, tracks: Tracks) -> int:
    read_beliefs(model, row, mind, tracks)
    drop_plans(mind)
    situation = size_up(model, mind, tracks)
    plan(model, mind, tracks, situation)
    return situation


@entry
def _find_skills(
    models: Rows[Model],
    minds: Rows[Mind],
    tracks: Tracks,
    sheets: Rows[Sheet],
    beliefs: Table,
    choices: Indices,
    skills: Indices,
) -> None:
    for at in range(len(beliefs)):
        situation = _take_in(models[0], beliefs[at], minds[0], tracks)
        skills[at] = scripted_skill(models[0], minds[0], tracks, situation, OUTSIDE, choices[at], sheets[0])


@entry
def _find_commands(
    models: Rows[Model], minds: Rows[Mind], tracks: Tracks, beliefs: Table, skills: Indices, commands: Table
) -> None:
    """`skills` has one for each situation."""
    for at in range(len(beliefs)):
        situation = _take_in(models[0], beliefs[at], minds[0], tracks)
        command, neck = whole_commands(models[0], minds[0], tracks, situation, skills[at, situation])
        write_commands(models[0], command, neck, commands[at])
