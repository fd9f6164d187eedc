"""The soccer referee of a `Match`: what a state, the trainer and recorded outcomes tell it."""

from collections.abc import Sequence
from typing import Any

from keepaway.sim import modes
from keepaway.sim.params import Params
from keepaway.sim.soccer.clock import end_of
from keepaway.sim.soccer.fouls import FAIR, FOUL, RED, YELLOW
from keepaway.sim.soccer.restarts import enter_mode
from keepaway.sim.soccer.shoot_out import wait_for
from keepaway.sim.soccer.state import SoccerWorld, new_world
from keepaway.sim.state import LEFT, NOBODY, RIGHT

_KEPT = ("offside", "restart", "touches", "shoot_out", "winner", "ending", "dashed")
_VERDICTS = {"yellow": YELLOW, "red_card": RED, "foul": FOUL}  # A second yellow comes with a red.


def start_afresh(params: Params, world: SoccerWorld) -> None:
    """Have the referee take the present state for the first of its mode."""
    rules, fresh = world.rules, new_world(world.rules)
    for name in _KEPT:
        setattr(world, name, getattr(fresh, name))
    halves = range(1, rules.nr_normal_halfs + rules.nr_extra_halfs) if rules.half_time > 0 else ()
    world.halves = sum(end_of(rules, count) <= world.time for count in halves)
    world.restart.side = RIGHT if world.halves % 2 else LEFT
    world.last_ball = world.offside.spot = world.ball.pos
    enter_mode(params, world, world.mode)
    join_shoot_out(world)


def join_shoot_out(world: SoccerWorld) -> None:
    """For a mode that the referee did not call itself. The goal in use is the one nearer the ball."""
    if modes.is_shoot_out(world.mode):
        own = world.shoot_out
        own.end = own.end or (RIGHT if world.ball.pos.real > 0 else LEFT)
        own.side, own.timer = modes.side_of(world.mode), wait_for(world, modes.kind_of(world.mode))


def catcher_of(world: SoccerWorld, players: Any, side: int) -> int:
    goalies = [index for index, player in enumerate(players) if player.side == side and player.goalie]
    return min(goalies, key=lambda index: abs(players[index].pos - world.ball.pos), default=NOBODY)


def renumber(world: SoccerWorld, places: Sequence[int]) -> None:
    """Players have come or gone, and each who was there now has this place, or NOBODY."""
    known_by_place = (
        *((world, "catcher"), (world.restart, "taker"), (world.restart, "indirect_taker")),
        *((world.touches, "passer"), (world.touches, "earlier_passer"), (world.shoot_out, "taker")),
    )
    for record, field in known_by_place:
        setattr(record, field, [*places, NOBODY][getattr(record, field)])
    world.offside.marked = world.dashed = 0


def follow_calls(world: SoccerWorld, calls: Sequence[str] | None) -> None:
    """Settle the referee's own chance in the next step, by the calls that it is known to make."""

    def side_in(kind: str) -> int:
        return sum(side for side, end in ((LEFT, "l"), (RIGHT, "r")) if f"{kind}_{end}" in (calls or ()))

    verdicts, said = world.verdicts, " ".join(calls or ())
    gravest = next((verdict for word, verdict in _VERDICTS.items() if word in said), FAIR)
    verdicts.foul = 0 if calls is None else gravest
    verdicts.end, verdicts.first_to_shoot = side_in("penalty_onfield"), side_in("penalty_setup")
    verdicts.toss = side_in("penalty_winner")
