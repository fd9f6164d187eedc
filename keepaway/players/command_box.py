"""A cycle's commands as a flat row in [-1, 1], for learners that take no mixed actions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel
from keepaway.lanes import nearest_whole, select
from keepaway.players.features import Row
from keepaway.players.model import Model
from keepaway.records import Rows
from keepaway.sim.commands import CATCH, DASH, KICK, TACKLE, TURN, Command
from keepaway.sim.geometry import clamp

# The largest of the first three picks the body's command. The neck turns beside any of them.
COMMAND_NAMES = (
    *("dash", "turn", "kick"),
    *("dash_power", "dash_direction", "turn_moment", "kick_power", "kick_direction", "neck_moment"),
)
(
    _DASH,
    _TURN,
    _KICK,
    _DASH_POWER,
    _DASH_DIRECTION,
    _TURN_MOMENT,
    _KICK_POWER,
    _KICK_DIRECTION,
    _NECK_MOMENT,
) = range(len(COMMAND_NAMES))


# Soccer's row goes on with two more commands to pick from.
SOCCER_COMMAND_NAMES = (*COMMAND_NAMES, "tackle", "catch", "tackle_direction", "catch_direction")
_TACKLE, _CATCH, _TACKLE_DIRECTION, _CATCH_DIRECTION = range(len(COMMAND_NAMES), len(SOCCER_COMMAND_NAMES))


def kind_columns(width: int) -> list[int]:
    """Those of a row that pick the command, in the order of the commands' names."""
    return [column for column, name in enumerate(SOCCER_COMMAND_NAMES[:width]) if "_" not in name]


def command_scales(model: Model, names: tuple[str, ...]) -> dict[str, float]:
    """The power or degrees that 1 stands for in each column."""
    units = {"power": model.power_scale, "direction": model.moment_scale, "moment": model.moment_scale}
    return {name: units.get(name.rpartition("_")[2], 1.0) for name in names}


@kernel
def _in_units(value: float, scale: float) -> float:
    """Rounded to a 64th, so that whole numbers survive the trip through single precision."""
    return nearest_whole(clamp(value, -1.0, 1.0) * (scale * 64.0)) * (1.0 / 64.0)


@kernel
def read_commands(model: Model, row: Row) -> tuple[Command, float]:
    power, degrees = model.power_scale, model.moment_scale
    # By arithmetic, since the processor could not guess a branch.
    dashes = row[_DASH] >= max(row[_TURN], row[_KICK])
    turns = (row[_TURN] >= row[_KICK]) > dashes
    kind = KICK + dashes * (DASH - KICK) + turns * (TURN - KICK)
    first = _KICK_POWER + dashes * (_DASH_POWER - _KICK_POWER) + turns * (_TURN_MOMENT - _KICK_POWER)
    amount, direction = (
        _in_units(row[first], select(turns, degrees, power)),
        _in_units(row[first + 1], degrees),
    )
    return Command(kind, amount, select(turns, 0.0, direction)), _in_units(row[_NECK_MOMENT], degrees)


@kernel
def read_soccer_commands(model: Model, row: Row) -> tuple[Command, float]:
    command, neck = read_commands(model, row)
    if max(row[_TACKLE], row[_CATCH]) > max(row[_DASH], row[_TURN], row[_KICK]):
        kind, column = (
            (TACKLE, _TACKLE_DIRECTION) if row[_TACKLE] >= row[_CATCH] else (CATCH, _CATCH_DIRECTION)
        )
        command = Command(kind, _in_units(row[column], model.moment_scale), 0.0)
    return command, neck


@kernel
def write_commands(model: Model, command: Command, neck: float, row: Row) -> None:
    power, degrees = model.power_scale, model.moment_scale
    for column in range(len(row)):
        row[column] = -1.0 if column <= _KICK or _TACKLE <= column <= _CATCH else 0.0
    if command.kind in (TACKLE, CATCH):
        column = _TACKLE if command.kind == TACKLE else _CATCH
        row[column], row[column + _TACKLE_DIRECTION - _TACKLE] = 1.0, command.first / degrees
    elif command.kind == TURN:
        row[_TURN], row[_TURN_MOMENT] = 1.0, command.first / degrees
    elif command.kind == KICK:
        row[_KICK], row[_KICK_POWER], row[_KICK_DIRECTION] = (
            1.0,
            command.first / power,
            command.second / degrees,
        )
    else:
        row[_DASH], row[_DASH_POWER], row[_DASH_DIRECTION] = (
            1.0,
            command.first / power,
            command.second / degrees,
        )
    row[_NECK_MOMENT] = clamp(neck / degrees, -1.0, 1.0)


def command_rows(
    models: Rows[Model], kinds: NDArray[Any], arguments: NDArray[Any], width: int
) -> NDArray[np.float32]:
    """`arguments` is (rows, 3): the command's two, and the neck's moment."""
    rows = np.zeros((len(kinds), width), np.float32)
    _write_rows(models, kinds.astype(np.int64), arguments.astype(np.float64, order="C"), rows)
    return rows.clip(-1.0, 1.0)


@entry
def _write_rows(models: Rows[Model], kinds: Rows[int], arguments: NDArray[np.float64], rows: Row) -> None:
    for at in range(len(rows)):
        command = Command(kinds[at], arguments[at, 0], arguments[at, 1])
        write_commands(models[0], command, arguments[at, 2], rows[at])
