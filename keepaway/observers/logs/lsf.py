"""The proxy log, .lsf: one player's traffic with the server, both ways (Wai 2011, section 4.3)."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from keepaway.observers.logs import episodes, senses, settings
from keepaway.observers.logs.lines import CLOCK_GOES_BACK, Lines, LogFile
from keepaway.observers.logs.sent import Sent, read_sent
from keepaway.observers.logs.standing import KEEPAWAY_CALL, Standing
from keepaway.observers.logs.texts import cut_out, joined_by_frame
from keepaway.observers.schema import BODY_COMMANDS, Header, Member, as_table
from keepaway.observers.trace import Trace, trace_in_memory
from keepaway.rcss.sexp import FAULTS, LIST, NUMBER, Scan, code_of
from keepaway.sim.commands import MOVE
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import KEEPAWAY, SOCCER

_SEE, _SENSE_BODY, _HEAR, _INIT = map(code_of, ("see", "sense_body", "hear", "init"))
_SETTINGS = [*map(code_of, settings.RECORDS)]
_CLIENTS = [
    *map(
        code_of,
        ("dash", "turn", "kick", "tackle", "catch", "move", "turn_neck", "change_view", "change_focus"),
    ),
    *map(code_of, ("say", "pointto", "attentionto", "ear", "synch_see", "gaussian_see", "clang", "bye")),
]
_MOST_DELAY = 10  # Cycles by which a datagram may be overtaken.
_CALL = re.compile(r"\(hear\s+(\d{1,9})\s+referee\s+([^()]*?)\s*\)")
_WELCOME = re.compile(r"\(init\s+([lr])\s+(1[01]|[1-9])\s+(\w+)\s*\)")
_GREETING = re.compile(r'\(init\s+"?([^\s()"]+)')


class _ProxyLog:
    """A frame is a `see`. It has the messages heard since the one before, and the commands up to the next."""

    def __init__(self, path: Path) -> None:
        self._file, self.settings, self.standing = LogFile(path), settings.Settings(), Standing()
        self.team: str | None = None
        self.member: Member | None = None
        self.ends: list[int] = []
        self.frames = self._time = 0
        self._is_blind = True  # No picture yet, or the last could not be read.
        self.pieces = [self._read(lines) for lines in self._file]
        self.notes = self._file.notes

    def whole(self, name: str) -> Any:
        return np.concatenate([piece[name] for piece in self.pieces])

    def _read(self, lines: Lines) -> dict[str, Any]:
        scan = self._file.scan(lines)
        if len(messages := _apart(lines, scan)) > len(lines):
            lines, scan = messages, self._file.scan(messages)
        roots, sound = scan.firsts[:-1], scan.faults == 0
        heads, second = np.where(roots < scan.firsts[1:], scan.heads(roots), 0.0), scan.nodes[roots + 2]
        timed = (
            sound
            & (second["kind"] == NUMBER)
            & (second["depth"] == 1)
            & (second["value"] >= 0)
            & (second["value"] < 2**31)
        )
        times = np.where(timed, second["value"], 0).astype(np.int64)
        is_see, is_body, is_heard = timed & (heads == _SEE), timed & (heads == _SENSE_BODY), heads == _HEAR
        # Words that are said may hold brackets. A client's commands count up to its fault, as on the server.
        is_sent = np.isin(heads, _CLIENTS) & (sound | ~lines.torn)
        is_heard &= sound | ~lines.torn
        unread = ~(sound | is_heard | is_sent) | ((heads == _SEE) & ~is_see)
        for line in np.flatnonzero(unread & (heads == _SEE)).tolist():
            self._file.drop_if_torn(lines, line, FAULTS.get(scan.faults[line], "this see has no time"))
        self._file.drop(lines, unread & (heads != _SEE), "not a whole message")

        clock = np.maximum.accumulate(np.append(self._time, times * is_see))
        for line in np.flatnonzero(is_see & (times < clock[1:] - _MOST_DELAY)).tolist():
            raise self._file.fault(lines, line, CLOCK_GOES_BACK)
        self._time = clock[-1]

        seen = self.frames + np.cumsum(is_see)
        for line in np.flatnonzero(is_heard | (sound & np.isin(heads, [_INIT, *_SETTINGS]))).tolist():
            self._take(lines[line].rstrip(), scan, line, int(seen[line]))
        latest = np.maximum.accumulate(np.where(heads == _SEE, np.arange(len(lines)), -1))
        is_blind = np.append(~is_see, self._is_blind)[latest]
        sent, owners = read_sent(scan, is_sent)
        told = is_see | is_heard
        self.frames, self._is_blind = int(seen[-1]), is_blind[-1]
        return {
            "times": clock[1:][is_see],
            "pictures": senses.read_pictures(scan, np.flatnonzero(is_see), self.team),
            "bodies": senses.read_bodies(scan, np.flatnonzero(is_body)),
            "body_frames": seen[is_body],
            "sent": sent,
            "sent_frames": np.where(is_blind, -1, seen - 1)[owners],
            "received": cut_out(lines.text, lines.starts[told], lines.ends[told]),
            "received_frames": (seen - is_see)[told],
        }

    def _take(self, text: str, scan: Scan, line: int, frame: int) -> None:
        if call := _CALL.fullmatch(text):
            self.standing.hear([(frame, call[2])])
            self.ends += [int(call[1])] if call[2].startswith(KEEPAWAY_CALL) else []
        elif welcome := _WELCOME.fullmatch(text):
            self.member = Member(LEFT if welcome[1] == "l" else RIGHT, int(welcome[2]) - 1)
            self.standing.set_mode(frame, welcome[3])
        elif greeting := _GREETING.match(text):
            self.team = self.team or greeting[1]
        elif scan.heads(scan.firsts[line : line + 1])[0] in _SETTINGS:
            self.settings.add_expression(next(scan.expressions(line)))


def _apart(lines: Lines, scan: Scan) -> Lines:
    """Give each message of a line a line of its own. The last has whatever follows it."""
    lists = np.flatnonzero((scan.nodes["depth"] == 0) & (scan.nodes["kind"] == LIST))
    starts = np.union1d(lines.starts, scan.nodes["start"][lists]).astype(np.int64)
    owners = np.searchsorted(lines.starts, starts, "right") - 1
    ends = np.minimum(lines.ends[owners], np.append(starts[1:], len(lines.text)))
    return Lines(lines.text, starts, ends, lines.numbers[owners], lines.torn[owners])


def read_lsf(path: Path) -> Trace:
    log = _ProxyLog(path)
    notes, member = [*log.notes], log.member or Member(LEFT, 0)
    if not (log.member and log.team):
        notes.append(f"{path.name}: it lacks an init line, so the player's side, shirt or team is not known.")
    kind = KEEPAWAY if log.ends or log.settings.server_params.get("keepaway") else SOCCER
    name, times, frames = member.name(kind), log.whole("times"), log.frames
    if kind == KEEPAWAY:
        columns = episodes.split_at(times, episodes.with_endings(sorted({*log.ends}), None), latest_start=2)
    else:
        columns = episodes.whole_game(times, log.standing.mode == "time_over")
    columns |= log.standing.columns(frames)

    bodies = log.whole("bodies")
    latest = np.searchsorted(log.whole("body_frames"), np.arange(frames), "right") - 1
    felt = np.vstack([bodies, np.full(bodies.shape[1], np.nan, np.float32)])[latest]
    percepts = {f"self_{part}": felt[:, at] for at, part in enumerate(senses.BODY_PARTS)}
    percepts["self_picture_age"] = np.zeros(frames, np.float32)
    for part in log.pieces[0]["pictures"]:
        percepts[part] = np.concatenate([piece["pictures"][part] for piece in log.pieces])
    columns |= {f"{name}_senses_{part}": values for part, values in percepts.items()}
    received = pa.concat_arrays([piece["received"] for piece in log.pieces])
    columns[f"{name}_received"] = joined_by_frame(received, log.whole("received_frames"), frames)

    sent, sent_frames = Sent.joined([piece["sent"] for piece in log.pieces]), log.whole("sent_frames")
    which = np.flatnonzero(sent_frames >= 0)
    # A player that moves before the kick-off goes on to act on the same picture.
    commands, chosen = sent.columns(name, frames, which, sent_frames[which], sent.kinds[which] != MOVE)
    counts = episodes.span_of(times)
    counts |= _command_counts(sent.kinds, sent.kinds[which[chosen[chosen >= 0]]], bodies)
    teams = [log.team, _other_team(log.team, percepts, columns[f"{name}_received"])][:: member.side]
    header = Header(
        "lsf", kind, [name], teams, log.standing.score, **vars(log.settings), counts=counts, notes=notes
    )
    return trace_in_memory(header, as_table(columns | commands))


def _other_team(own: str | None, percepts: dict[str, Any], received: Any) -> str | None:
    """Its name is in any picture that shows one of its players clearly."""
    teams = [values for part, values in percepts.items() if part.endswith("_team")]
    for frame in np.flatnonzero((np.array(teams) == -1).any(axis=0))[:1]:
        seen = re.findall(r'\((?:p|player)\s+"?([^\s()"]+)', received[frame].as_py())
        return next((team for team in seen if team != own), None)
    return None


def _command_counts(kinds: Any, chosen: Any, bodies: Any) -> dict[str, Any]:
    def by_name(kinds: Any) -> dict[str, int]:
        counts = {
            name: int(np.count_nonzero(kinds == kind)) for kind, name in BODY_COMMANDS.items() if kind != MOVE
        }
        return {name: count for name, count in counts.items() if count}

    commands: dict[str, Any] = {"received": by_name(kinds)}
    counters = bodies[:, -len(senses.COUNTED) :]
    if len(counters := counters[~np.isnan(counters).any(axis=1)]):
        sent = np.array([commands["received"].get(name, 0) for name in senses.COUNTED])
        counted = (counters[-1] - counters[0]).clip(0, 2**31).astype(np.int64)
        both = np.minimum(sent, counted)
        fates = {"carried_out": both, "not_carried_out": sent - both, "lost": counted - both}
        commands |= {fate: int(counts.sum()) for fate, counts in fates.items()}
    return {"commands": commands, "scenes": by_name(chosen)}
