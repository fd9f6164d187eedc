"""`Match`: one game, driven by the server's own text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Any

import numpy as np

from keepaway import checks
from keepaway.checks import InputError
from keepaway.rcss import compiled, messages, officials
from keepaway.rcss.game import Game, mapping
from keepaway.rcss.outcomes import read_outcomes
from keepaway.rcss.parsing import Request, Say, read_commands
from keepaway.rcss.trainer import Trainer
from keepaway.records import as_tuples, zeros
from keepaway.sim.ball_play import BY_CHANCE
from keepaway.sim.commands import MOVE, Command
from keepaway.sim.endings import UNDER_WAY
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.gaze import opportunities, pictures_due, set_view
from keepaway.sim.hearing import OPPONENTS, TEAM_MATES
from keepaway.sim.modes import BEFORE_KICK_OFF, CALLS, NEW_EPISODE, call_name
from keepaway.sim.soccer.state import is_on_pitch
from keepaway.sim.soccer.touches import has_move_left
from keepaway.sim.state import CALL_TIME_SHIFT, NOBODY
from keepaway.sim.survey import Scenery, Survey
from keepaway.sim.vision import MAX_LINES, Sighting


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
        self._survey = zeros(Scenery, 1), zeros(Survey, 1)
        self._picture = zeros(Sighting, LANDMARK_COUNT + len(game.names) + MAX_LINES)
        self._trainer = Trainer(game)
        self._forget_last_cycle()
        for index, name in enumerate(game.names):
            for text in _texts(f"{name}'s on_connect", players[name].get("on_connect", ())):
                self._receive(index, text, BY_CHANCE)
        # As in the recordings: everyone joins during the second step, and play begins after the third.
        game.world.steps = 1
        self._send_pictures(opportunities(game.params, 1)[1], 0)
        compiled.step(*game.records)
        self._send_pictures(opportunities(game.params, 2)[0], 1)
        game.players["ears"]["speakers"] = 0
        self._forget_last_cycle()

    def state(self) -> dict[str, Any]:
        """The true state after the last step."""
        return self._game.state()

    def calls(self) -> list[str]:
        """The referee's calls during the last step."""
        return list(self._calls)

    def messages(self, player: str) -> list[str]:
        """The texts sent to a player during the last step, in order."""
        index = self._game.index(player)
        return list(self._sent[index]) if is_on_pitch(self._game.players[index]) else []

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
            self._forget_last_cycle()
            for text in _texts("trainer", trainer):
                self._trainer.obey(text)
                self._pass_on_calls()
            game.place(place or {})
        if game.is_soccer:
            officials.follow_calls(game.soccer, calls)
        for index, datagrams in texts.items():
            for text in datagrams:
                self._receive(index, text, settled.get(index, BY_CHANCE))
        self._send_pictures(opportunities(game.params, game.world.steps)[1], 0)
        compiled.step(*game.records)
        self._pass_on_calls()
        if game.world.ending != UNDER_WAY and not game.is_soccer:
            self._call(CALLS[NEW_EPISODE], game.world.time)
            compiled.start_episode(*game.records)
        for index in range(len(game.names)):
            self._send_body(index)
            if game.players[index].version >= 8:
                self._send_own_words(index)
                self._send_others_words(index)
        self._send_pictures(opportunities(game.params, game.world.steps)[0], 1)

    @contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        game, attributes = self._game, {**vars(self), "_trainer": copy(self._trainer)}
        saved, score = [rows.tobytes() for rows in game.records], game.score
        try:
            yield
        except InputError:
            for rows, content in zip(game.records, saved, strict=True):
                rows[:] = np.frombuffer(content, rows.dtype)
            game.score = score
            vars(self).update(attributes)
            raise

    def _forget_last_cycle(self) -> None:
        self._calls: list[str] = []
        self._sent: list[list[str]] = [[] for _ in self._game.names]
        self._said: list[list[str]] = [[] for _ in self._game.names]

    def _receive(self, index: int, text: str, outcome: int) -> None:
        try:
            for command in read_commands(text) if is_on_pitch(self._game.players[index]) else ():
                match command:
                    case Command():
                        if command.kind == MOVE:
                            self._sent[index] += self._objections_to_move(index, command.first)
                        compiled.obey(*self._game.records, index, *command, outcome)
                        self._pass_on_calls()
                    case Say(words):
                        self._say(index, words)
                    case Request(name):
                        self._answer(index, name)
        except ValueError:
            self._sent[index].append(messages.ILLEGAL_COMMAND)

    def _objections_to_move(self, index: int, x: float) -> list[str]:
        game, player = self._game, self._game.players[index]
        if player.acted:
            return []
        if game.world.mode == BEFORE_KICK_OFF and game.values["forbid_kick_off_offside"]:
            return [messages.WRONG_HALF] * bool(x >= -player.type.player_size)
        is_spent = game.is_soccer and game.soccer.catcher == index and not has_move_left(game.soccer)
        return [messages.TOO_MANY_MOVES] * bool(is_spent)

    def _answer(self, index: int, request: str) -> None:
        eyes = self._game.players[index].eyes
        if request == "sense_body":
            self._send_body(index)
        elif request == "synch_see":
            eyes.synchronous = True
            set_view(self._game.params, eyes, eyes.width, False)
            self._sent[index].append("(ok synch_see)")
        elif request == "gaussian_see":
            eyes.gaussian = True
            self._sent[index].append("(ok gaussian_see)")

    def _say(self, index: int, words: str) -> None:
        game = self._game
        if not compiled.say(game.records[0], game.players, index, len(words)):
            return
        self._said[index].append(words)
        for listener, player in enumerate(game.players):
            if player.version < 8 and listener == index:
                self._sent[index].append(messages.hear(game.world.time, player, player, words))
            elif player.version < 8:
                self._send_others_words(listener)

    def _send_own_words(self, index: int) -> None:
        player = self._game.players[index]
        self._sent[index] += [
            messages.hear(self._game.world.time, player, player, words) for words in self._said[index]
        ]

    def _send_others_words(self, index: int) -> None:
        game, listener = self._game, self._game.players[index]
        taken: Counter[int] = Counter()
        for team in (TEAM_MATES, OPPONENTS) if listener.ears.speakers else ():
            while (speaker := compiled.next_heard(*game.records, index, team)) != NOBODY:
                # Old versions hear each message as it is said, so only the last is new to them.
                waiting = self._said[speaker][taken[speaker] if listener.version >= 8 else -1 :]
                self._sent[index].append(
                    messages.hear(game.world.time, listener, game.players[speaker], waiting[0])
                )
                taken[speaker] += 1
                listener.ears.speakers |= (len(waiting) > 1) << speaker

    def _send_body(self, index: int) -> None:
        game = self._game
        sense = compiled.sense_body(game.players, index)
        self._sent[index].append(
            messages.sense_body(game.params, game.world.time, game.players[index], sense)
        )

    def _send_pictures(self, free_running: int, synchronous: int) -> None:
        game = self._game
        for index, player in enumerate(game.players):
            for _ in range(pictures_due(player.eyes, free_running, synchronous)):
                count = compiled.look(*game.records, index, *self._survey, self._picture)
                self._sent[index].append(
                    messages.see(game.world.time, player, as_tuples(self._picture[:count]))
                )

    def _pass_on_calls(self) -> None:
        world = self._game.world
        for stamped in world.calls[: world.call_count].tolist():
            time, call = divmod(stamped, 1 << CALL_TIME_SHIFT)
            self._call(call_name(call), time)
        world.call_count = 0

    def _call(self, call: str, time: int) -> None:
        self._calls.append(call)
        for sent in self._sent:
            sent.append(messages.hear_referee(time, call))


def _texts(what: str, given: object) -> list[str]:
    texts: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{what} must be text such as '(dash 100)', not {given!r}")
    return texts
