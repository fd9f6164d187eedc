"""A command as plain data, and the one place where it is carried out."""

from typing import NamedTuple

from keepaway.jit import kernel
from keepaway.overrides import overridable
from keepaway.sim.ball_play import UNNOTICED, catch, kick, tackle
from keepaway.sim.gaze import change_focus, change_view, change_view_and_quality, point_to
from keepaway.sim.params import Params
from keepaway.sim.running import dash, dash_leg, move, turn, turn_neck
from keepaway.sim.state import Players, World

(
    NOTHING,
    DASH,  # power, direction
    TURN,  # moment
    KICK,  # power, direction
    TURN_NECK,  # moment
    DASH_LEFT_LEG,  # power, direction
    DASH_RIGHT_LEG,  # power, direction
    TACKLE,  # direction (power before protocol 12), 1 for a foul
    CATCH,  # direction
    MOVE,  # x, y
    CHANGE_VIEW,  # width
    CHANGE_VIEW_AND_QUALITY,  # width, 1 for low quality
    CHANGE_FOCUS,  # change of distance, change of direction
    POINT_TO,  # distance, direction
    STOP_POINTING,
) = range(15)


class Command(NamedTuple):
    kind: int
    first: float
    second: float


@overridable
def note_play(params: Params, world: World, players: Players, index: int, play: int, push: complex) -> None:
    """Tell the referee what came of a kick, tackle or catch, and what it added to the ball's acceleration."""


@kernel
def obey(params: Params, world: World, players: Players, index: int, command: Command, outcome: int) -> None:
    """Carry out a player's command. `outcome` settles a tackle or a catch: see `ball_play.BY_CHANCE`."""
    player = players[index]
    kind, first, second = command
    play, accel = UNNOTICED, world.ball.accel
    if kind == DASH:
        dash(params, player, first, second)
    elif kind == TURN:
        turn(params, world, player, first)
    elif kind == KICK:
        play = kick(params, world, player, first, second)
    elif kind == TURN_NECK:
        turn_neck(params, player, first)
    elif kind in (DASH_LEFT_LEG, DASH_RIGHT_LEG):
        dash_leg(
            params, player, player.left_leg if kind == DASH_LEFT_LEG else player.right_leg, first, second
        )
    elif kind == TACKLE:
        play = tackle(params, world, players, player, first, second != 0.0, outcome)
    elif kind == CATCH:
        play = catch(params, world, players, player, first, outcome)
    elif kind == MOVE:
        move(params, world, players, index, complex(first, second))
    elif kind == CHANGE_VIEW:
        change_view(params, player, int(first))
    elif kind == CHANGE_VIEW_AND_QUALITY:
        change_view_and_quality(params, player, int(first), second != 0.0)
    elif kind == CHANGE_FOCUS:
        change_focus(player, first, second)
    elif kind in (POINT_TO, STOP_POINTING):
        point_to(params, player, kind == POINT_TO, first, second)
    if play != UNNOTICED:
        note_play(params, world, players, index, play, world.ball.accel - accel)
