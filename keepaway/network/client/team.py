"""Our players of one side, who act together so that a policy is asked once for all."""

import math
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from keepaway.envs.games import Games
from keepaway.envs.options import Options
from keepaway.network.client import thinking
from keepaway.network.client.player import Player
from keepaway.sim.state import LEFT
from keepaway.sim.task import SOCCER

# Shares of a cycle in real time after which no picture is waited for: synchronous ones come at its start.
_LAST_PICTURE = {True: 0.2, False: 0.75}
_LONGEST_WAIT = 0.3  # Seconds, for a team-mate's `(think)`.


class Team:
    def __init__(
        self, options: Options, name: str, links: Sequence[Any], seed: int, is_synchronous: bool
    ) -> None:
        self._games, self._is_synchronous = Games(options, 1), is_synchronous
        kind, batch = _kind_of_player(options), self._games.batch
        first = 0 if links[0].side == LEFT else options.sizes[0]
        self.players = [kind(link, batch, first + link.shirt - 1, name, seed) for link in links]
        self._active = self.players  # Those who sensed the last cycle.
        cycle = batch.setup.model.params.simulator_step / 1000
        self._wait = _LONGEST_WAIT if is_synchronous else cycle * _LAST_PICTURE[options.vision == "cone_sync"]
        for player in self.players:
            player.link.listener = player.take
            for text in player.link.backlog:
                player.take(text)

    @property
    def due(self) -> float:
        """When it must act, by the monotonic clock."""
        began = [player.felt_at for player in self.players if player.felt_at is not None]
        return min(began, default=math.inf) + self._wait

    def is_ready(self) -> bool:
        """Whether nothing more is to come in this cycle."""
        if self._is_synchronous:
            return any(player.is_asked for player in self.players) and all(
                player.is_asked or not player.link.is_open for player in self._active
            )
        return self.due < math.inf and all(player.felt_at and player.has_seen for player in self._active)

    def act_if_due(self) -> None:
        if self.is_ready() or time.monotonic() >= self.due:
            self.act()

    def act(self) -> None:
        self._active = [player for player in self.players if player.felt_at is not None]
        for player in self._active:
            player.listen()
        if self._games.guests:
            thinking.ask_guests(self._games.batch.arrays)
            for guest in self._games.guests:
                guest.answer(self._games.batch, np.ones(1, bool))
        for player in self.players:
            player.act()


def _kind_of_player(options: Options) -> type[Player]:
    if options.game != SOCCER:
        return Player
    from keepaway.network.client.footballer import Footballer  # Keepaway starts sooner without it.

    return Footballer


class _Nowhere:
    """A link to no server."""

    shirt, mode, is_open = 1, "play_on", True
    backlog = (
        "(sense_body 0 (stamina 1 1) (speed 0 0) (head_angle 0) (kick 0))",
        '(hear 0 0 our 2 "000")',
        "(see 0 ((b) 1 0))",
    )

    def __init__(self, side: int) -> None:
        self.side = side

    def send(self, text: str) -> None:
        pass


def rehearse(options: Options, side: int) -> None:
    """Compile ahead of joining, since a server does not wait. No user's policy is asked."""
    team = Team(options, "", [_Nowhere(side)], 0, True)
    team.players[0].listen()
    if team._games.guests:
        thinking.ask_guests(team._games.batch.arrays)
    team.players[0].act()
