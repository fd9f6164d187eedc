"""`Match`: one game, driven by the server's own text."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from keepaway import checks
from keepaway.checks import InputError
from keepaway.rcss import officials
from keepaway.rcss.exchange import Datagram, Exchange, Onlooker
from keepaway.rcss.game import Game, mapping
from keepaway.rcss.outcomes import read_outcomes
from keepaway.rcss.post import SLOTS
from keepaway.rcss.trainer import Trainer
from keepaway.sim.ball_play import BY_CHANCE
from keepaway.sim.gaze import opportunities
from keepaway.sim.modes import BEFORE_KICK_OFF
from keepaway.sim.soccer.state import is_on_pitch
from keepaway.sim.state import LEFT, RIGHT


class _Minutes(Onlooker):
    """What was called and sent in a step."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.calls: list[str] = []
        self.sent: list[list[str]] = [[] for _ in range(SLOTS)]

    def hear_call(self, time: int, call: str) -> None:
        self.calls.append(call)

    def keep(self, slot: int, message: Datagram) -> None:
        self.sent[slot].append(str(message[:-1], "utf-8"))


class Match:
    """One game of up to 11 a side, in the terms of the recordings of the real server.

    Args:
        params: server parameters that differ from the defaults; `player::` marks a player parameter.
        players: for each of `l1` to `r11` that plays, its protocol `version` (5 to 19), whether it is the
            `goalie`, and the commands that it sends `on_connect`.
        player_types: the types as the server prints them. Left out, they are drawn as the server draws them.
        seed: settles all chance.

    A call that raises `InputError` leaves the game as it was. See docs/match.md.
    """

    def __init__(
        self,
        params: Mapping[str, Any] | None,
        players: Mapping[str, Mapping[str, Any]],
        player_types: Iterable[Mapping[str, Any]] | None = None,
        seed: int = 0,
    ) -> None:
        self._game = game = Game(params, players, player_types, checks.seed(seed))
        game.name_team(LEFT, "Left")
        game.name_team(RIGHT, "Right")
        self._minutes = _Minutes()
        self._exchange = exchange = Exchange(game, self._minutes)
        exchange.outlets = [partial(self._minutes.keep, slot) for slot in range(SLOTS)]
        self._trainer = Trainer(exchange)
        for slot, name in zip(game.slots, game.names, strict=True):
            for text in _texts(f"{name}'s on_connect", players[name].get("on_connect", ())):
                exchange.receive(slot, text)
        # As in the recordings: everyone joins during the second step, and play begins after the third.
        game.world.steps = 1
        self._play_cycle()
        self._minutes.clear()

    def state(self) -> dict[str, Any]:
        """The true state after the last step."""
        return self._game.state()

    def calls(self) -> list[str]:
        """The referee's calls during the last step."""
        return list(self._minutes.calls)

    def messages(self, player: str) -> list[str]:
        """The texts sent to a player during the last step, in order."""
        index = self._game.index(player)
        return (
            list(self._minutes.sent[self._game.slots[index]])
            if is_on_pitch(self._game.players[index])
            else []
        )

    def set_state(self, state: Mapping[str, Any], keep_timers: bool = False) -> None:
        """Start afresh from a state. Whatever it leaves out stays as it is.

        Tackle freezes, catch bans, pointing arms and the referee's counts are cleared unless `keep_timers`.
        """
        game = self._game
        mode = game.world.mode
        with self._undone_on_error():
            game.set_state(state)
        if game.is_soccer and (not keep_timers or game.world.mode != mode):
            officials.start_afresh(game.params, game.soccer)
        if not keep_timers:
            for field in ("frozen_for", "fouled_for", "acted", "catch_ban", "kick_shown_for", "next_events"):
                game.players[field] = 0
            game.players["arm_age"] = max(game.params.point_to_duration, game.params.point_to_ban)
            game.world.taken_for = game.world.stuck_for = 0
            if not game.is_soccer:
                game.world.stuck_at = game.world.ball.pos
            self._trainer.keepaway_started = False
        self._trainer.keepaway_started |= game.world.mode != BEFORE_KICK_OFF

    def step(
        self,
        commands: Mapping[str, str],
        *,
        place: Mapping[str, Mapping[str, float]] | None = None,
        trainer: Iterable[str] = (),
        outcomes: Mapping[str, Any] | None = None,
    ) -> None:
        """Play one cycle: the trainer's commands, then `place`, then the players' commands in their order.

        A malformed command of a player gets the server's answer, `(error illegal_command_form)`.
        `outcomes` settles each player's tackle or catch: true, false, or the `flags` recorded after the step.
        Under "referee", the calls recorded in the step settle fouls and the tosses of a shoot-out.
        """
        game = self._game
        texts = {
            game.index(name): _texts(f"{name}'s commands", text)
            for name, text in mapping("commands", commands).items()
        }
        settled, calls = read_outcomes(game, outcomes or {})
        with self._undone_on_error():
            self._minutes.clear()
            for text in _texts("trainer", trainer):
                self._trainer.obey(text)
            game.place(place or {})
        if game.is_soccer:
            officials.follow_calls(game.soccer, calls)
        for index, datagrams in texts.items():
            for text in datagrams if is_on_pitch(game.players[index]) else ():
                self._exchange.receive(game.slots[index], text, settled.get(index, BY_CHANCE))
        self._play_cycle()

    def _play_cycle(self) -> None:
        params, world = self._game.params, self._game.world
        self._exchange.send_pictures(opportunities(params, world.steps)[1], 0)
        self._exchange.step()
        self._exchange.send_pictures(opportunities(params, world.steps)[0], 1)

    @contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        game, trainer, minutes = self._game, copy(self._trainer), {**vars(self._minutes)}
        saved, score = [rows.tobytes() for rows in game.records], game.score
        try:
            yield
        except InputError:
            for rows, content in zip(game.records, saved, strict=True):
                rows[:] = np.frombuffer(content, rows.dtype)
            game.score, self._trainer = score, trainer
            vars(self._minutes).update(minutes)
            raise


def _texts(what: str, given: object) -> list[str]:
    texts: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{what} must be text such as '(dash 100)', not {given!r}")
    return texts
