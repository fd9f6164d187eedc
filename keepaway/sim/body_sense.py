"""What a player feels of its own body: the measured part of a `sense_body` message."""

from typing import NamedTuple

from keepaway.jit import kernel
from keepaway.lanes import toward_zero
from keepaway.sim.geometry import DEGREES, RADIANS, angle_of, length, quantise, wrap
from keepaway.sim.state import BALL_COLLIDE, PLAYER_COLLIDE, POST_COLLIDE, Player


class BodySense(NamedTuple):
    speed: float
    speed_direction: float  # From the face.
    neck: float
    stamina: float
    effort: float
    collisions: int  # Bits of `Player.events`.
    kicks: int


@kernel
def sense_body(player: Player) -> BodySense:
    """Angles are cut toward zero. The server's trip through radians can make a neck at 33 read 32."""
    return BodySense(
        quantise(length(player.vel), 0.01),
        toward_zero(wrap(angle_of(player.vel) - player.body - player.neck)),
        toward_zero(player.neck * RADIANS * DEGREES),
        player.stamina,
        player.effort,
        player.events & (BALL_COLLIDE | PLAYER_COLLIDE | POST_COLLIDE),
        player.counts.kick,
    )
