"""The three public ports, at which clients ask to join. Each is then answered from a port of its own."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from socket import socket
from typing import TYPE_CHECKING

from keepaway.network.server import monitors
from keepaway.network.server.clients import ALLOWANCE, LEAST_COST, Client
from keepaway.network.server.coaches import OnlineCoach, TrainerClient
from keepaway.network.server.players import PlayerClient
from keepaway.network.sockets import LONGEST_DATAGRAM, Address, text_of
from keepaway.rcss.exchange import ILLEGAL_COMMAND, datagram, type_news
from keepaway.rcss.game import NAMES, SIDES
from keepaway.rcss.overviews import JSON
from keepaway.rcss.post import LONGEST_NAME
from keepaway.rcss.settings import LATEST, json_settings, setting_messages
from keepaway.sim.modes import MODES, PLAY_ON
from keepaway.sim.soccer.state import is_on_pitch, place_of
from keepaway.sim.state import BOTH, MAX_TEAM_SIZE

if TYPE_CHECKING:
    from keepaway.network.server.stadium import Stadium

VERSIONS = range(7, 20)

_MOST_MONITORS = 32
_NAME, _VERSION = r"[-+.\w]+", r"\(version (-?\d{1,4})(?:\.\d*)?\)\s*"
_PLAYER = re.compile(rf"\(init\s+({_NAME})\s*(?:{_VERSION}|(\(goalie\))\s*)*\)\s*", re.ASCII)
_RECONNECT = re.compile(rf"\(reconnect\s+({_NAME})\s+(\d\d?)\s*\)\s*", re.ASCII)
_MONITOR = re.compile(r"\(dispinit(?: version (-?\d{1,4})(?:\.\d*)?)?\s*\)\s*", re.ASCII)
_TRAINER = re.compile(rf"\(init\s*(?:{_VERSION})?\)\s*", re.ASCII)
_COACH = re.compile(rf"\(init\s+({_NAME})(?:\s+{_NAME})?\s*(?:{_VERSION})?\)\s*", re.ASCII)
_NO_PLACE, _OTHER_VERSION = "no_more_player_or_goalie_or_illegal_client_version", "illegal_client_version"


class _RefusalError(Exception):
    pass


def _require(condition: object, error: str) -> None:
    if not condition:
        raise _RefusalError(f"(error {error})")


def _matched(form: re.Pattern[str], text: str) -> re.Match[str]:
    if found := form.fullmatch(text):
        return found
    raise _RefusalError(ILLEGAL_COMMAND)


class Reception:
    """Attributes:
    ports: by the name of their parameter.
    """

    def __init__(self, stadium: "Stadium") -> None:
        self._stadium, self._game = stadium, stadium.game
        self._joined = dict.fromkeys(SIDES.values(), 0)
        self._sockets = dict[str, socket]()
        desks = {"port": self._admit, "coach_port": self._admit_trainer, "olcoach_port": self._admit_coach}
        for name, desk in desks.items():
            address = stadium.host, int(self._game.values[name])
            self._sockets[name] = stadium.switchboard.open(address, partial(self._read, name, desk))
        self.ports = {name: int(own.getsockname()[1]) for name, own in self._sockets.items()}
        self.allowance = ALLOWANCE

    def _read(self, name: str, desk: Callable[[str, Address], Client]) -> None:
        with suppress(OSError):  # Nothing that a stranger does may stop the game.
            data, address = self._sockets[name].recvfrom(LONGEST_DATAGRAM)
            known = self._stadium.clients.get(address)
            if known and known.version < 8 and not known.is_gone:
                known.take(data)
                return
            self.allowance -= LEAST_COST
            if self.allowance < 0:
                return
            try:
                _require(not known or known.is_gone, "only_init_allowed_on_init_port")
                self._stadium.see_off()
                client = desk(text_of(data), address)
                client.log(text_of(data))
            except _RefusalError as error:
                self._sockets[name].sendto(datagram(str(error)), address)

    def _admit(self, text: str, address: Address) -> Client:
        if text.startswith("(dispinit"):
            return self._admit_monitor(int(_matched(_MONITOR, text)[1] or 1), address)
        if text.startswith("(reconnect "):
            return self._readmit(*_matched(_RECONNECT, text).groups(), address=address)
        _require(text.startswith("(init "), "unknown_command")
        _require(re.match(rf"\(init\s+{_NAME}[\s()]", text, re.ASCII), "illegal_teamname")
        game, (team, version, goalie) = self._game, _matched(_PLAYER, text).groups()
        _require(len(team) <= LONGEST_NAME, "illegal_teamname_or_too_long_teamname")
        sides = [side for side, name in game.teams.items() if name in (team, "")]
        _require(sides, "no_more_team")
        side, first = sides[0], MAX_TEAM_SIZE * place_of(sides[0])
        has_goalie = game.posts[0].bench[first : first + self._joined[side]]["goalie"].any()
        has_place = self._joined[side] < MAX_TEAM_SIZE and not (goalie and has_goalie)
        _require(has_place and int(version or 0) in VERSIONS, _NO_PLACE)
        game.name_team(side, team)
        client = PlayerClient(self._stadium, address, first + self._joined[side], int(version))
        self._joined[side] += 1
        game.admit(client.name, client.version, bool(goalie))
        return self._welcome(
            client, client.side, f"(init {client.name[0]} {client.shirt} {MODES[game.world.mode]})"
        )

    def _readmit(self, team: str, shirt: str, *, address: Address) -> Client:
        game = self._game
        _require(game.world.mode != PLAY_ON, "cannot_reconnect_while_playon")
        sides = [
            side for side, name in game.teams.items() if name == team and 0 < int(shirt) <= self._joined[side]
        ]
        _require(sides, "no_such_team_or_player")
        slot = MAX_TEAM_SIZE * place_of(sides[0]) + int(shirt) - 1
        _require(slot not in self._stadium.players, "socket_open_failed")  # The shirt is in use.
        waiting = game.posts[0].bench[slot]
        _require(NAMES[slot] not in game.names and is_on_pitch(waiting), "red_carded_player")
        client = PlayerClient(self._stadium, address, slot, int(waiting.version))
        game.regroup([*game.names, client.name])
        return self._welcome(client, client.side, f"(reconnect {client.name[0]} {MODES[game.world.mode]})")

    def _admit_monitor(self, version: int, address: Address) -> Client:
        stadium, game = self._stadium, self._game
        _require(version in monitors.VERSIONS, _OTHER_VERSION)
        _require(len(stadium.monitors) < _MOST_MONITORS, "no_more_monitor")
        client = monitors.Monitor(stadium, address, "Monitor", version)
        stadium.seat(client)
        as_text = setting_messages(game.values, game.types, LATEST)
        client.tell(*json_settings(game.values, game.types) if version == JSON else as_text)
        return client

    def _admit_trainer(self, text: str, address: Address) -> Client:
        params = self._game.params
        _require(params.coach or params.coach_w_referee, "connected_offline_coach_without_coach_mode")
        _require(BOTH not in self._stadium.coaches, "already_have_offline_coach")
        version = int(_matched(_TRAINER, text)[1] or 0)
        _require(version in VERSIONS, _OTHER_VERSION)
        return self._welcome(TrainerClient(self._stadium, address, "Coach", version, BOTH), BOTH, "(init ok)")

    def _admit_coach(self, text: str, address: Address) -> Client:
        team, version = _matched(_COACH, text).groups()
        letters = [letter for letter, side in SIDES.items() if self._game.teams[side] == team]
        _require(letters, "no_such_team")
        _require(SIDES[letters[0]] not in self._stadium.coaches, "already_have_coach")
        _require(int(version or 0) in VERSIONS, _OTHER_VERSION)
        coach = OnlineCoach(self._stadium, address, f"{team}_Coach", int(version), SIDES[letters[0]])
        self._welcome(coach, coach.side, f"(init {letters[0]} ok)")
        for player in self._stadium.players.values():
            coach.hear_of_language(player)
        return coach

    def _welcome(self, client: Client, side: int, greeting: str) -> Client:
        game = self._game
        self._stadium.seat(client)
        client.tell(greeting, *setting_messages(game.values, game.types, client.version))
        changed = (index for index, player in enumerate(game.players) if player.type_id and side != BOTH)
        client.tell(*(type_news(game, index, side) for index in changed))
        if isinstance(client, PlayerClient) and client.version >= 18 and greeting.startswith("(init"):
            client.tell("(ok synch_see)")
        return client
