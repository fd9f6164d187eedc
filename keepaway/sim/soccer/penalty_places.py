"""Places in the shoot-out: all but the taker and the goalies must be in the centre circle."""

from keepaway.jit import kernel, routine
from keepaway.sim import modes
from keepaway.sim.field import CENTRE_RADIUS, HALF_LENGTH, PENALTY_Y
from keepaway.sim.geometry import length
from keepaway.sim.params import Params
from keepaway.sim.soccer.areas import corner_toward, on_circle
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch, place_of
from keepaway.sim.state import NOBODY, Player, Players

_RUN_UP = 2.0
_SLACK = 1.5
_ON_THE_LINE = 1e-4  # For one who was put there, the server leaves it to rounding.
_WAITING_X, _WAITING_Y = HALF_LENGTH + 2.0, 25.0  # For the shooting team's goalie.


@kernel
def _has_shot(world: SoccerWorld, player: Player) -> bool:
    return bool(world.shoot_out.takers[place_of(player.side)] >> player.number & 1)


@kernel
def _circle_for(player: Player) -> float:
    return CENTRE_RADIUS - player.type.player_size


@routine
def is_in_place(params: Params, world: SoccerWorld, players: Players, side: int) -> bool:
    goalie, outsider, outsiders = NOBODY, NOBODY, 0
    for index in range(len(players)):
        player = players[index]
        if player.side != side or not is_on_pitch(player):
            continue
        if player.goalie:
            goalie = index
        elif length(player.pos) > _circle_for(player) + _ON_THE_LINE:
            outsider, outsiders = index, outsiders + 1
    if goalie == NOBODY:
        return False
    x, y, kind = abs(players[goalie].pos.real), abs(players[goalie].pos.imag), modes.kind_of(world.mode)
    if side != world.shoot_out.side:
        in_goal = x >= HALF_LENGTH - world.rules.pen_max_goalie_dist_x and y <= 0.5 * params.goal_width
        return not outsiders and (in_goal or kind == modes.PENALTY_TAKEN)
    if outsiders > 1 or (outsiders and (x < HALF_LENGTH - _SLACK or y < PENALTY_Y - _SLACK)):
        return False
    if kind != modes.PENALTY_SETUP:
        return True
    taker = players[outsider if outsiders else goalie]
    if length(taker.pos - world.ball.pos) > _RUN_UP + _ON_THE_LINE:
        return not outsiders
    return not _has_shot(world, taker)


@routine
def put_in_place(world: SoccerWorld, players: Players, side: int) -> None:
    own, is_taken = world.shoot_out, modes.kind_of(world.mode) == modes.PENALTY_TAKEN
    taker = NOBODY if side != own.side else _next_taker(world, players) if own.taker == NOBODY else own.taker
    goalies_line = HALF_LENGTH - world.rules.pen_max_goalie_dist_x
    for index in range(len(players)):
        player = players[index]
        if player.side != side or not is_on_pitch(player):
            continue
        if index == taker:
            if not is_taken:
                _draw_in(player, world.ball.pos, _RUN_UP)
        elif not player.goalie:
            _draw_in(player, 0.0j, _circle_for(player))
        elif side == own.side:
            _draw_in(player, corner_toward(-own.end * _WAITING_X, _WAITING_Y, player.pos), _RUN_UP)
        elif not is_taken and -own.end * player.pos.real < goalies_line:
            player.pos = complex(-own.end * (goalies_line + _SLACK), 0.0)


@kernel
def _draw_in(player: Player, centre: complex, radius: float) -> None:
    if length(player.pos - centre) > radius:
        player.pos = on_circle(centre, radius, player.pos)


@kernel
def _next_taker(world: SoccerWorld, players: Players) -> int:
    """The nearest of those who have not yet shot, with the goalie last."""
    taker, least = NOBODY, 1e30
    for index in range(len(players)):
        player = players[index]
        remoteness = length(player.pos - world.ball.pos) + 1e20 * player.goalie
        is_eligible = player.side == world.shoot_out.side and is_on_pitch(player)
        if is_eligible and not _has_shot(world, player) and remoteness < least:
            taker, least = index, remoteness
    return taker
