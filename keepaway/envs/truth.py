"""The true state of a world as a row in [-1, 1], for centralised critics. No player is ever shown it."""

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry
from keepaway.overrides import overridable
from keepaway.players.egocentric import stamina_scale
from keepaway.players.features import ANGLE_SCALE
from keepaway.players.model import Model
from keepaway.records import Rows
from keepaway.sim.field import HALF_LENGTH, MARGIN
from keepaway.sim.geometry import clamp
from keepaway.sim.keepaway_referee import CYCLES_TO_TAKE
from keepaway.sim.state import Players, World
from keepaway.sim.task import SOCCER

_BALL = ("x", "y", "vx", "vy", "taken_for")
_PLAYER = ("x", "y", "vx", "vy", "cos", "sin", "neck", "stamina", "effort")
# Soccer's state ends with these. `restart` and `penalty` are the side whose turn it is, or 0.
STANDING = {
    "time": 10_000.0,
    "left_score": 50.0,
    "right_score": 50.0,
    "live": 1.0,
    "restart": 1.0,
    "penalty": 1.0,
}
STANDING_WIDTH = len(STANDING)


def state_scales(game: str, model: Model, names: tuple[str, ...]) -> dict[str, float]:
    """Name the columns, and give the metres, degrees or cycles that 1 stands for in each."""
    params = model.params
    units = dict.fromkeys(("x", "y"), HALF_LENGTH + MARGIN) | {
        "neck": ANGLE_SCALE,
        "taken_for": CYCLES_TO_TAKE,
    }
    units |= dict.fromkeys(("vx", "vy"), 2 * max(params.ball_speed_max, params.player_speed_max))
    units |= {"stamina": stamina_scale(model), "effort": params.effort_init}
    things = {"ball": _BALL} | dict.fromkeys(names, _PLAYER)
    scales = {f"{thing}_{part}": units.get(part, 1.0) for thing, parts in things.items() for part in parts}
    return scales | {f"match_{name}": unit for name, unit in STANDING.items() if game == SOCCER}


@overridable
def write_standing(world: World, row: NDArray[np.float32]) -> None:
    """Fill the columns of STANDING."""


@entry
def write_states(
    worlds: Rows[World], players: Rows[Players], scales: Rows[float], states: NDArray[np.float32]
) -> None:
    for at in range(len(worlds)):
        ball, row = worlds[at].ball, states[at]
        row[0], row[1], row[2], row[3] = ball.pos.real, ball.pos.imag, ball.vel.real, ball.vel.imag
        row[4] = worlds[at].taken_for
        for index in range(len(players[at])):
            player, own = players[at][index], row[len(_BALL) + index * len(_PLAYER) :]
            own[0], own[1], own[2], own[3] = (
                player.pos.real,
                player.pos.imag,
                player.vel.real,
                player.vel.imag,
            )
            own[4], own[5], own[6] = player.heading.real, player.heading.imag, player.neck
            own[7], own[8] = player.stamina, player.effort
        write_standing(worlds[at], row)
        for column in range(len(row)):
            row[column] = clamp(row[column] / scales[column], -1.0, 1.0)
