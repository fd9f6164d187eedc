"""How chance fell in a recorded step, as `Match.step` is told it."""

import re
from collections.abc import Mapping

from keepaway import checks
from keepaway.checks import InputError
from keepaway.rcss.game import Game, flag_names, mapping
from keepaway.sim.ball_play import BY_CHANCE, FAILS, SUCCEEDS

_SENT_OFF = re.compile(r"red_card_([lr])_(\d+)")


def read_outcomes(game: Game, outcomes: object) -> tuple[dict[int, int], list[str] | None]:
    """How each player's tackle or catch goes, and the referee's calls if they are given."""
    given = dict(mapping("outcomes", outcomes))
    if "state" in given:  # A whole recorded cycle.
        players = mapping("the players", mapping("the state", given["state"]).get("players", {}))
        given = {**players, "referee": given.get("referee", [])}
    calls = given.pop("referee", None)
    if calls is not None and not (isinstance(calls, list | tuple) and all(isinstance(c, str) for c in calls)):
        raise InputError(f"the referee's calls must be a list such as ['foul_charge_l'], not {calls!r}")
    # One who is sent off has no flags to tell that its tackle won the ball.
    given |= {"".join(found.groups()): True for found in map(_SENT_OFF.fullmatch, calls or ()) if found}
    settled = {game.index(name): _outcome(name, how) for name, how in given.items()}
    return settled, None if calls is None else [*calls]


def _outcome(name: str, how: object) -> int:
    if isinstance(checks.plain(how), bool):
        return SUCCEEDS if how else FAILS
    flags = flag_names(name, how.get("flags") if isinstance(how, Mapping) else how)
    if flags & {"tackle_fault", "catch_fault"}:
        return FAILS
    return SUCCEEDS if flags & {"tackle", "catch"} else BY_CHANCE
