"""The teachers of Wai (2011), which go from the latest picture straight to a command.

Krislet is Langner's (1997). The picture is a row of the observation "see".
"""

from keepaway.jit import kernel, routine
from keepaway.lanes import nearest_whole
from keepaway.players.features import Row
from keepaway.players.model import Model
from keepaway.players.percepts import MARKS, read_ball, read_mark, read_player, room_for_players
from keepaway.policies.choices import KRISLET2, SPRINTER
from keepaway.sim.commands import DASH, KICK, TURN, Command
from keepaway.sim.geometry import whole_unit, within

_ATTACKED, _DEFENDED = MARKS.index("g_r"), MARKS.index("g_l")
_AT_HAND = 1.0  # Metres.
_SEARCH_TURN, _FAR_LEFT = 40.0, -23.0
_LEFT_TO_A_MATE = 30.0


@routine
def classic_command(model: Model, script: int, picture: Row) -> Command:
    if script == SPRINTER:
        return _sprint(picture)
    seen, distance, direction = read_ball(model, picture)
    if seen and distance > _AT_HAND:
        leaves_it = script == KRISLET2 and direction == 0.0 and _is_mate_near(model, picture, distance)
        return _search() if leaves_it else _approach(distance, direction)
    sees_goal, _, goal_direction = read_mark(_ATTACKED, picture)
    return Command(KICK, 100.0, goal_direction) if seen and sees_goal else _search()


@kernel
def _search() -> Command:
    return Command(TURN, _SEARCH_TURN, 0.0)


@kernel
def _approach(distance: float, direction: float) -> Command:
    """The power is not capped here. The server does that."""
    return Command(TURN, direction, 0.0) if direction else Command(DASH, nearest_whole(10.0 * distance), 0.0)


@kernel
def _is_mate_near(model: Model, picture: Row, ball_ahead: float) -> bool:
    """Only one whose number can be read counts."""
    for place in range(room_for_players(picture)):
        is_named_mate, distance, direction = read_player(model, picture, place)
        if is_named_mate and within(whole_unit(direction) * distance - ball_ahead, _LEFT_TO_A_MATE):
            return True
    return False


@kernel
def _sprint(picture: Row) -> Command:
    """Run to a goal, and there turn right until the other comes into view."""
    one, other = read_mark(_ATTACKED, picture), read_mark(_DEFENDED, picture)
    seen, distance, direction = one if one[1] > other[1] else other
    return (
        _approach(distance, direction)
        if seen and distance > _AT_HAND and direction > _FAR_LEFT
        else _search()
    )
