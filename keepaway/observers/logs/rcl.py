"""The command log, .rcl: what each client sent, and what the referee called."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from keepaway.hints import from_the_start
from keepaway.jit import entry, kernel
from keepaway.observers.logs.lines import CLOCK_GOES_BACK, Lines, LogFile
from keepaway.observers.logs.sent import Sent, read_sent
from keepaway.observers.logs.texts import cut_out, distinct
from keepaway.rcss.sexp import Places, read_digits
from keepaway.records import Rows
from keepaway.sim.state import MAX_TEAM_SIZE

# A step is its time, with the steps for which the clock has stood in these low bits.
STOPPAGE_BITS = 32
UNSTATED = 2**STOPPAGE_BITS - 1  # Old servers log no stoppage.

_CALL = re.compile(r"\(referee ([^()]*)\)")
_RECEIVED = np.frombuffer(b"Recv ", np.uint8)
_COMMA, _COLON, _SPACE, _OPEN, _CLOSE, _UNDERSCORE = b",: ()_"
_JUNK, _OTHER, _BRACKETED, _PLAYER, _CONTINUED = range(5)


class CommandLog:
    """
    Attributes:
        teams: in the order in which they joined.
        sent: every player's commands, with `steps`, `senders` (a place in `teams`) and `shirts` beside them.
        calls: the referee's, each with its step.
        span: the first step and the last, or None if there is no line.
        malformed: how many messages had a fault, after which the server reads no further.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._file = path, LogFile(path)
        self.teams: list[str] = []
        self.calls: list[tuple[int, str]] = []
        self.span: tuple[int, int] | None = None
        self.malformed = 0
        self._sender = (0, -1, 0)
        sent, *origins = zip(*map(self._read, self._file), strict=True)
        self.sent = Sent.joined(sent)
        self.steps, self.senders, self.shirts = map(np.concatenate, origins)
        self.notes = self._file.notes

    def _read(self, lines: Lines) -> tuple[Sent, Places, Places, Places]:
        found = np.zeros((6, len(lines)), np.int64)
        _read_prefixes(lines.text, lines.starts, lines.ends, found)
        kinds, steps, name_starts, name_ends, shirts, bodies = found
        stamped = (kinds != _JUNK) & (kinds != _CONTINUED)
        latest = np.maximum.accumulate(np.append(self.span[1] if self.span else 0, steps * ~lines.torn))
        goes_back = stamped & (steps < latest[:-1])
        for line in np.flatnonzero(goes_back & ~lines.torn).tolist():
            raise self._file.fault(lines, line, CLOCK_GOES_BACK)
        kinds[goes_back], stamped = _JUNK, stamped & ~goes_back  # Its stamp has lost its first digits.
        if (own := steps[stamped]).size:
            self.span = self.span[0] if self.span else int(own[0]), int(own[-1])
        senders, is_player = np.full(len(lines), -1), kinds == _PLAYER
        names, which = distinct(cut_out(lines.text, name_starts[is_player], name_ends[is_player]))
        self.teams += [name for name in names if name not in self.teams][: 3 - len(self.teams)]
        places = [self.teams.index(name) if name in self.teams else 2 for name in names]
        senders[is_player] = np.array(places, np.int64)[which]
        if len(self.teams) > 2:
            raise self._file.fault(
                lines, np.argmax(senders == 2), "a third team appears, so this is not one game"
            )

        # A message with a line break in it goes on without a stamp.
        last_stamped = np.maximum.accumulate(np.where(stamped, np.arange(len(lines)), -1))
        steps, senders, shirts = (
            np.append(values, before)[last_stamped]
            for values, before in zip((steps, senders, shirts), self._sender, strict=True)
        )
        self._sender = steps[-1], senders[-1], shirts[-1]
        is_player |= (kinds == _CONTINUED) & (senders >= 0) & ~lines.torn

        scan = self._file.scan(lines, np.where(is_player, bodies, lines.ends))
        is_partial = (scan.faults != 0) | (kinds == _CONTINUED) | (lines.text[lines.ends - 1] != _CLOSE)
        unread = (kinds == _JUNK) | (lines.torn & is_partial)
        for line in np.flatnonzero(kinds == _BRACKETED).tolist():
            if call := _CALL.fullmatch(lines[line], bodies[line] - lines.starts[line]):
                self.calls.append((int(steps[line]), call[1].strip()))
            else:
                unread[line] = lines.torn[line]
        self._file.drop(lines, unread, "not in the form of an .rcl")
        self.malformed += int(np.count_nonzero((scan.faults != 0) & ~unread))
        sent, owners = read_sent(scan, is_player & ~unread)
        return sent, steps[owners], senders[owners].astype(np.int8), shirts[owners].astype(np.int8)


@entry
def _read_prefixes(text: Any, starts: Rows[int], ends: Rows[int], found: Any) -> None:
    """For each line: its kind and step, the span of the team's name, the shirt, and where the rest starts."""
    text = from_the_start(text)
    for line in range(len(starts)):
        start, end, own = starts[line], ends[line], found[:, line]
        at, time, _ = read_digits(text, start, end, 0)
        stoppage = UNSTATED
        if start < at < end and text[at] == _COMMA:
            at, stoppage, _ = read_digits(text, at + 1, end, 0)
        if not start < at < end or text[at] > _SPACE or time >= 2**31 or stoppage > UNSTATED:
            own[0], own[5] = _CONTINUED if text[start] == _OPEN else _JUNK, start
            continue
        while text[at] <= _SPACE:
            at += 1
        own[0], own[1], own[5] = (
            _BRACKETED if text[at] == _OPEN else _OTHER,
            time << STOPPAGE_BITS | stoppage,
            at,
        )
        if _was_received(text, at, end):
            _read_sender(text, at + len(_RECEIVED), end, own)


@kernel
def _was_received(text: Any, at: int, end: int) -> bool:
    same = at + len(_RECEIVED) < end
    for place in range(len(_RECEIVED) if same else 0):
        same &= text[at + place] == _RECEIVED[place]
    return same


@kernel
def _read_sender(text: Any, start: int, end: int, own: Any) -> None:
    """A player is its team, an underscore and its shirt. Names may have underscores too."""
    colon, underscore = start, end
    while colon < end and text[colon] != _COLON:
        underscore = colon if text[colon] == _UNDERSCORE else underscore
        colon += 1
    at, shirt, _ = read_digits(text, underscore + 1, colon, 0)
    if at == colon < end and 1 <= shirt <= MAX_TEAM_SIZE:
        own[0], own[2], own[3], own[4], own[5] = _PLAYER, start, underscore, shirt, colon + 1
