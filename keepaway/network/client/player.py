"""One of our players on a server: its messages into its mind, and its commands out."""

import re
import time
from collections import Counter
from typing import Any

from keepaway.envs.batch import Batch
from keepaway.network.client import thinking
from keepaway.network.client.link import Link
from keepaway.network.client.reading import read_body, read_picture
from keepaway.network.client.words import read_words, words_for
from keepaway.observers.logs.standing import KEEPAWAY_CALL, Standing
from keepaway.observers.schema import BODY_COMMANDS
from keepaway.players.mind import Report
from keepaway.records import zeros
from keepaway.sim.commands import DASH, KICK, MOVE, NOTHING
from keepaway.sim.modes import MODES
from keepaway.sim.state import LEFT

_CALL = re.compile(r"\(hear (\d{1,9}) referee ([^()]*)\)")
_FROM_A_MATE = re.compile(r'\(hear \d+ -?\d+ our \d+ "(.*)"\)')


def command_text(kind: int, first: float, second: float, neck: float) -> str:
    has_two = kind in (KICK, MOVE) or (kind == DASH and second)
    body = f"({BODY_COMMANDS[kind]} {first:g}{f' {second:g}' * bool(has_two)})" if kind != NOTHING else ""
    return body + f"(turn_neck {neck:g})" * bool(neck)


class Player:
    """It plays keepaway.

    Attributes:
        felt_at: when the present cycle began, by the monotonic clock. None once it has acted in it.
        is_asked: whether a synchronous server waits for it.
        ends: the time at which play began, and then that of each episode's end.
        faults: `missed` cycles, `unread` messages, and the server's `errors`.
    """

    def __init__(self, link: Link, batch: Batch, index: int, team: str, seed: int) -> None:
        self.link, self.batch, self.index, self.team, self._seed = link, batch, index, team, seed
        self._arrays, self._reports = batch.arrays, zeros(Report, 1)
        self._max_cycles = int(batch.setup.max_cycles)
        self.mind: Any = batch.minds[0, index]
        own = int(batch.seats[index].new_mind.team_size)
        self._sizes, self._heard = (own, len(batch.seats) - own), list[str]()
        self.standing, self.mode, self.ends = Standing(link.mode), link.mode, list[int]()
        self.felt_at: float | None = None
        self.is_asked = self.has_seen = False
        self.time, self.faults = 0, Counter(missed=0, unread=0, errors=0)
        self.begin()

    def begin(self) -> None:
        thinking.begin(self._arrays, self.index, self._seed, max(0, len(self.ends) - 1))

    def take(self, text: str) -> None:
        try:
            self._take(text)
        except (ValueError, StopIteration):
            self.faults["unread"] += 1

    def _take(self, text: str) -> None:
        if text.startswith("(see "):
            thinking.see(
                self._arrays, self.index, *read_picture(text, self.team, self.link.side, self._sizes)
            )
            self.has_seen = True
        elif text.startswith("(sense_body "):
            self.time, sense, capacity = read_body(text)
            if self.felt_at is not None:
                self.faults["missed"] += self.mode == "play_on"
                self.mind.sent_kind, self.mind.sent_neck = NOTHING, 0.0
            self.follow_match(capacity)
            thinking.feel_body(self._arrays, self.index, sense)
            self.felt_at, self.has_seen, self._heard = time.monotonic(), False, []
        elif text == "(think)":
            self.is_asked = True
        elif report := _FROM_A_MATE.fullmatch(text):
            self._heard.append(report[1])
        elif call := _CALL.fullmatch(text):
            self.hear_call(int(call[1]), call[2])
            self.standing.hear([(0, call[2])])
            self.mode = str(self.standing.mode) if self.standing.mode in MODES else self.mode
        elif text.startswith("(error"):
            self.faults["errors"] += 1

    def hear_call(self, at: int, call: str) -> None:
        if call.startswith(KEEPAWAY_CALL) or (call == "play_on" and self.mode == "before_kick_off"):
            self.ends.append(at)
            self.begin()

    def follow_match(self, capacity: float) -> None:
        """Ahead of each cycle's senses."""

    def listen(self) -> None:
        """Words come ahead of the picture, and are weighed after it."""
        for words in self._heard:
            read_words(words, *self._sizes, self._reports[0])
            thinking.hear(self._arrays, self.index, self._reports)
        self._heard = []

    def act(self) -> None:
        text = self.commands() if self.felt_at is not None else ""
        if text:
            self.link.send(text)
        if self.is_asked:
            self.link.send("(done)")
        self.felt_at, self.is_asked = None, False

    def commands(self) -> str:
        gives_up = self.link.side == LEFT and self.ends and self.time - self.ends[-1] >= self._max_cycles
        if gives_up or self.mode in ("before_kick_off", "time_over"):
            self.mind.sent_kind, self.mind.sent_neck = NOTHING, 0.0
            return ""
        text, place = command_text(*thinking.act(self._arrays, self.index)), self.track.pos
        return f'{text}(say "{words_for(self.mind.report, place, self._sizes[0])}")'

    @property
    def track(self) -> Any:
        """What it believes of itself."""
        return self.batch.tracks[0, self.index, self.mind.me]
