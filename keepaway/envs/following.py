"""Worlds that follow a log: they take on its states, so that the players sense what its players could."""

from keepaway.jit import routine
from keepaway.players.features import Row
from keepaway.sim.endings import UNDER_WAY
from keepaway.sim.state import Players, World, set_body

BALL_STATE = ("x", "y", "vx", "vy")
PLAYER_STATE = (*BALL_STATE, "body", "neck", "stamina", "effort", "events")
_BALL_WIDTH, _PLAYER_WIDTH = len(BALL_STATE), len(PLAYER_STATE)


@routine
def follow(world: World, players: Players, row: Row, at: int) -> None:
    """From `at` on, `row` has the ball's state and then each player's. The log has ended its own episodes."""
    world.ball.pos, world.ball.vel = complex(row[at], row[at + 1]), complex(row[at + 2], row[at + 3])
    world.ending, world.taken_for = UNDER_WAY, 0
    at += _BALL_WIDTH
    for player in players:
        player.pos, player.vel = complex(row[at], row[at + 1]), complex(row[at + 2], row[at + 3])
        set_body(player, float(row[at + 4]))
        player.neck = player.next_neck = row[at + 5]
        player.stamina, player.effort, player.events = row[at + 6], row[at + 7], int(row[at + 8])
        at += _PLAYER_WIDTH
