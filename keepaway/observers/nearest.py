"""The game of the simulator's that a trace is of, or that comes nearest to the one in a log."""

from typing import Any

from keepaway.envs.options import Options, check_options
from keepaway.observers.schema import Header, Member
from keepaway.policies.sports import Sizes, sport_of
from keepaway.records import DTYPES
from keepaway.sim.params import DEFAULTS, Params, Values
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY, SIDES


def game_of(header: Header) -> Options:
    """With the usual scripts to play, since a trace must not get a file of Python run."""
    given = header.options or options_of_log(header, "true")
    options = {name: given[name] for name in sport_of(header.game).game_options}
    return check_options(options | {"max_cycles": given["max_cycles"]}, agents=False)


def policies_in(header: Header) -> dict[str, str]:
    """Who played each player of a simulation."""
    teams = [header.options[team] for team in sport_of(header.game).teams.values()] if header.options else []
    return dict(zip(header.players, (name for team in teams for name in team), strict=False))


def options_of_log(header: Header, vision: str) -> dict[str, Any]:
    """The log's teams, region and parameters, with the scripts to play."""
    given: dict[str, Any] = {
        "game": header.game,
        "task": "{}v{}".format(*team_sizes_in(header)),
        "vision": vision,
    }
    if header.game == KEEPAWAY:
        given["region"] = [header.server_params.get(name, DEFAULTS[name]) for name in SIDES]
    usual = check_options(given, agents=False).server_values()
    # A trainer, with which a log may have been made, has no part in an environment.
    stated = acting_params(header) | {name: usual[name] for name in ("coach", "keepaway", *SIDES)}
    params = {name: value for name, value in stated.items() if value != usual[name]}
    return check_options(given | {"params": params}, agents=False).as_json()


def team_sizes_in(header: Header) -> Sizes:
    left = sum(Member.named(player).side == LEFT for player in header.players)
    return left, len(header.players) - left


def acting_params(header: Header) -> Values:
    """Those of the server's parameters that a trace states and that act in the simulation."""
    return {
        name: header.server_params[name]
        for name in DTYPES[Params].names or ()
        if name in header.server_params
    }
