"""Collisions between the ball and players. Only end positions count, so a fast ball passes through."""

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.overrides import overridable
from keepaway.sim.chance import any_direction
from keepaway.sim.geometry import direction_of, within
from keepaway.sim.modes import PLAY_ON
from keepaway.sim.params import Params
from keepaway.sim.state import BALL_COLLIDE, PLAYER_COLLIDE, Mover, Players, World, is_playing

REBOUND = -0.1
_ROUNDS = 10
_GAP = 1e-10


@overridable
def note_touch(params: Params, witness: World | None, players: Players, index: int) -> None:
    """Tell the referee that the ball has hit a player."""


@overridable
def can_hit_ball(world: World, players: Players, index: int) -> bool:
    return True


@kernel
def resolve_collisions(params: Params, world: World, players: Players, witness: World | None) -> None:
    """`witness` is the world, or None where the referee causes the collisions and so ignores them."""
    rounds = 0
    while rounds < _ROUNDS and _propose_positions(params, world, players, witness):
        rounds += 1
        _take_proposals(world.ball)
        for player in players:
            _take_proposals(player)
    if rounds:
        _rebound(world.ball)
        for player in players:
            _rebound(player)


@kernel
def _propose_positions(params: Params, world: World, players: Players, witness: World | None) -> bool:
    """Let each overlapping pair propose where its two members go. Tell whether there was one."""
    ball, found = world.ball, False
    for index in range(len(players)):
        player = players[index]
        contact = player.type.player_size + params.ball_size
        if rarely(within(player.pos - ball.pos, contact)) and can_hit_ball(world, players, index):
            found = True
            player.next_events |= BALL_COLLIDE
            note_touch(params, witness, players, index)
            if world.mode == PLAY_ON:
                _part(world, player, ball, contact)
            else:
                _propose(player, ball.pos + _away(world, player.pos - ball.pos) * (contact + _GAP))
                _propose(ball, ball.pos)
        for other_index in range(index):
            other = players[other_index]
            contact = player.type.player_size + other.type.player_size
            if not rarely(within(player.pos - other.pos, contact)):
                continue
            if is_playing(world, player) and is_playing(world, other):
                found = True
                player.next_events |= PLAYER_COLLIDE
                other.next_events |= PLAYER_COLLIDE
                _part(world, player, other, contact)
    return found


@kernel
def _away(world: World, offset: complex) -> complex:
    return any_direction(world.physics) if within(offset, _GAP) else direction_of(offset)


@kernel
def _part(world: World, one: Mover, other: Mover, contact: float) -> None:
    middle = (one.pos + other.pos) * 0.5
    half = _away(world, one.pos - other.pos) * (0.5 * contact + _GAP)
    _propose(one, middle + half)
    _propose(other, middle - half)


@kernel
def _propose(mover: Mover, pos: complex) -> None:
    mover.proposed += pos
    mover.proposals += 1


@kernel
def _take_proposals(mover: Mover) -> None:
    if mover.proposals:
        mover.pos = mover.proposed * (1.0 / mover.proposals)
        mover.proposed, mover.proposals, mover.collided = 0.0j, 0, True


@kernel
def _rebound(mover: Mover) -> None:
    if mover.collided:
        mover.vel *= REBOUND
        mover.collided = False
