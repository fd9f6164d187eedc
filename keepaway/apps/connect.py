"""Play any of our policies as clients of a server."""

import logging
import math
import re
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from threading import Event
from typing import Any, cast

import numpy as np

from keepaway import __version__, checks
from keepaway.apps.estimates import estimate
from keepaway.checks import InputError
from keepaway.envs.base_options import VISIONS
from keepaway.envs.options import Options, check_options, game_in
from keepaway.network.client.link import Link
from keepaway.network.client.team import Team, rehearse
from keepaway.network.sockets import LOOPBACK, PATIENCE, SERVER_PORT, Address, Switchboard, address_of
from keepaway.observers.logs.settings import Settings
from keepaway.policies.sports import sport_of
from keepaway.rcss import sexp
from keepaway.rcss.post import LONGEST_NAME
from keepaway.records import DTYPES
from keepaway.sim.params import Params
from keepaway.sim.soccer.rules import RULE_NAMES
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY, SIDES

_OPTIONS = ("game", "task", "vision", "goalies", "max_cycles", "keepers", "takers", "left", "right")
_AFRESH = "A server remembers all who have come, so restart it"
_GLANCE = 0.1  # Seconds.


@dataclass(frozen=True)
class Visit:
    """The outcome of `connect`.

    Attributes:
        lengths: of the keepaway episodes that were played from their start.
        cut_off: how many of those went on past `max_cycles`, and count as that long.
        score: left, then right.
        players: each one's faults. See docs/server.md.
    """

    seed: int
    lengths: list[int]
    cut_off: int
    score: list[int]
    cycles: int
    players: dict[str, dict[str, int]]

    def report(self) -> dict[str, Any]:
        mean, ci95 = estimate(np.array(self.lengths)) if self.lengths else (None, None)
        own = {name: value for name, value in vars(self).items() if name != "lengths"}
        return (
            {"episodes": len(self.lengths), "mean_length": mean, "ci95": ci95}
            | own
            | {"version": __version__}
        )


def connect(
    *,
    host: str = LOOPBACK,
    port: int = SERVER_PORT,
    name: str | None = None,
    players: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    patience: float = PATIENCE,
    on_ready: Callable[[], object] | None = None,
    stop: Event | None = None,
    **options: Any,
) -> Visit:
    """Play until the game ends, the server goes, `stop` is set, or Ctrl-C is pressed.

    Args:
        name: the team's. By default it is "keepers", "takers", "left" or "right".
        players: how many of the team to play, if other clients are the rest.
        episodes: leave after so many keepaway episodes.
        patience: the seconds that the server has to answer.
        on_ready: is called once all have joined.
        options: `keepers`, `takers` or both, or in soccer `left`, `right` or both, name who plays. `game`,
            `task`, `vision` and `goalies` are as for `run`. After `max_cycles` of an episode, keepers stand
            still so that it ends. All else comes from the server.
    """
    for option in options:
        checks.choice("option", option, _OPTIONS)
    server, seed = address_of(host, port), checks.seed(seed)
    patience = checks.number("patience", patience, 0.1, 1e6)
    episodes = None if episodes is None else checks.whole_number("episodes", episodes, 1, 10**8)
    planned, team_names = check_options(options, agents=False), sport_of(game_in(options)).teams
    sides = [side for side, team in team_names.items() if team in options] or [LEFT]
    if planned.vision == "true":
        raise InputError("on a server players know only what they sense, so vision cannot be true")
    if len(sides) > 1 and (name, players) != (None, None):
        raise InputError("name and players are for one team, and two were given")
    if name is not None and not re.fullmatch(rf"[-\w]{{1,{LONGEST_NAME}}}", str(name), re.ASCII):
        raise InputError(f"name must be up to {LONGEST_NAME} letters, digits, - and _, not {name!r}")
    counts = {side: planned.sizes[side != LEFT] for side in sides}
    if players is not None:
        counts[sides[0]] = checks.whole_number("players", players, 1, counts[sides[0]])
    for side in sides:
        rehearse(planned, side)
    with ExitStack() as stack:
        switchboard = stack.enter_context(closing(Switchboard()))
        teams = []
        for side in sides:
            joining = _Joining(stack, switchboard, server, patience, name or team_names[side])
            teams.append(joining.team(planned, options, side, counts[side], seed))
        if on_ready:
            on_ready()
        with suppress(KeyboardInterrupt):
            _play(switchboard, teams, episodes, patience, stop or Event())
    first = teams[0].players[0]
    lengths = np.diff(first.ends)[:episodes]
    return Visit(
        seed=seed,
        lengths=np.minimum(lengths, planned.max_cycles).tolist(),
        cut_off=int((lengths > planned.max_cycles).sum()),
        score=[*first.standing.score],
        cycles=first.time,
        players={
            f"{each.team}_{each.link.shirt}": {**each.faults} for team in teams for each in team.players
        },
    )


@dataclass(frozen=True)
class _Joining:
    stack: ExitStack
    switchboard: Switchboard
    server: Address
    patience: float
    name: str

    def team(self, planned: Options, given: Mapping[str, Any], side: int, count: int, seed: int) -> Team:
        size, links = planned.sizes[side != LEFT], list[Link]()
        has_goalie = planned.game != KEEPAWAY and count == size and cast(Any, planned).has_goalie(side)
        for number in range(count):
            goalie = " (goalie)" * (has_goalie and not number)
            greeting = f"(init {self.name} (version {VISIONS[planned.vision][0]}){goalie})"
            links.append(
                self.stack.enter_context(
                    closing(Link(self.switchboard, self.server, greeting, self.patience))
                )
            )
            if (shirt := links[-1].shirt) > size:
                raise InputError(
                    f"{self.name} has had {shirt} players, too many for {planned.task}. {_AFRESH}"
                )
        values = self._parameters(links[0])
        if planned.game != KEEPAWAY and values.get(KEEPAWAY):
            raise InputError("this server plays keepaway, not soccer")
        if planned.game == KEEPAWAY and not any(map(values.get, (KEEPAWAY, "coach", "coach_w_referee"))):
            raise InputError("this server plays soccer: start it with server::keepaway=true, or play soccer")
        own = _as_seated(planned, given, side, links[0].side) | _told_by_server(planned.game, values)
        return Team(check_options(own, agents=False), self.name, links, seed, bool(values.get("synch_mode")))

    def _parameters(self, link: Link) -> dict[str, Any]:
        def told() -> list[str]:
            return [text for text in link.backlog if text.startswith("(server_param ")]

        self.switchboard.serve(time.monotonic() + self.patience, told)
        settings = Settings()
        try:
            settings.add_expression(next(sexp.parse(told()[0])))
        except (IndexError, ValueError):
            raise InputError("the server did not tell its parameters") from None
        return settings.server_params


def _as_seated(planned: Options, given: Mapping[str, Any], wanted: int, side: int) -> dict[str, Any]:
    """The options of one team's game, on the side that the server has given it."""
    teams, shared = planned.sport.teams, {name: given[name] for name in _OPTIONS[:5] if name in given}
    if side != wanted and planned.game == KEEPAWAY:
        raise InputError(
            f"the server has made the {teams[wanted]} its {'left' if side == LEFT else 'right'} team. "
            f"The first team to join keeps the ball, and the second takes it. {_AFRESH}"
        )
    task = "{}v{}".format(*planned.sizes[:: side * wanted])
    return shared | {"task": task, teams[side]: given.get(teams[wanted], planned.sport.scripts[0])}


def _told_by_server(game: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """A trainer may referee in its place, which the players need not know."""
    names = {*(DTYPES[Params].names or ()), *(() if game == KEEPAWAY else RULE_NAMES)} - {"coach", KEEPAWAY}
    return {
        "params": {
            name: values[name] for name in values.keys() & names if game == KEEPAWAY or name not in SIDES
        }
    }


def _play(
    switchboard: Switchboard, teams: list[Team], episodes: int | None, patience: float, stop: Event
) -> None:
    everyone, heard_at = [player for team in teams for player in team.players], time.monotonic()

    def calls_for_attention() -> bool:
        return any(team.is_ready() or team.due < deadline for team in teams)

    while not stop.is_set():
        deadline = min(time.monotonic() + _GLANCE, *(team.due for team in teams))
        switchboard.serve(deadline, calls_for_attention)
        heard_at = max(heard_at, *(player.felt_at or 0.0 for player in everyone))
        for team in teams:
            team.act_if_due()
        if any(player.mode == "time_over" for player in everyone) or len(everyone[0].ends) > (
            episodes or math.inf
        ):
            return
        if not any(player.link.is_open for player in everyone) or time.monotonic() > heard_at + patience:
            logging.getLogger("keepaway").warning("The server has closed, or fallen silent.")
            return
