"""The game log, .rcg: the true state at each step."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from keepaway.observers.logs import rcg_json, settings
from keepaway.observers.logs.lines import CLOCK_GOES_BACK, Lines, LogFile
from keepaway.observers.logs.shows import Shows, read_shows
from keepaway.observers.logs.standing import Standing
from keepaway.rcss.sexp import FAULTS, Expression, code_of

_SHOW, _MESSAGE = code_of("show"), code_of("msg")
_HEADERS = ("ULG4", "ULG5", "ULG6", "JSON")
# Our own logs mark each episode's end in a message, which other tools pass over.
_EPISODE_OVER = re.compile(r'\(msg (\d{1,9}) \d+ "\(episode_over (\w+)\)"\)')


class GameLog:
    """
    Attributes:
        version: "4", "5", "6" or "JSON".
        penalties: scored and missed by the left, and by the right.
        marked_ends: the ending at each time, where the log is one of ours.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.settings, self.standing = path, settings.Settings(), Standing()
        self.teams: tuple[str | None, str | None] = (None, None)
        self.penalties: list[int] = []
        self.marked_ends: dict[int, str] = {}
        self.version, self._time = "", 0
        self._file, self._pieces, self._frames = LogFile(path), list[Shows](), 0
        for lines in self._file:
            lines = lines if self.version else self._after_header(lines)
            # Servers 17 and 18 put JSON after a line of their own.
            if not self._pieces and len(lines) and lines[0].startswith("["):
                self.version = "JSON"
            self._pieces.append((self._read_json if self.version == "JSON" else self._read_text)(lines))
            self._frames += len(self._pieces[-1].times)
        self.shows, self.notes = Shows.joined(self._pieces), self._file.notes

    def _after_header(self, lines: Lines) -> Lines:
        if lines[0].startswith("["):
            return lines
        if lines[0] not in _HEADERS:
            raise self._file.fault(lines, 0, "only the versions 4, 5, 6 and JSON can be read")
        self.version = lines[0].removeprefix("ULG")
        return lines.after(1)

    def _read_text(self, lines: Lines) -> Shows:
        file = self._file
        scan = file.scan(lines)
        roots = scan.firsts[:-1]
        heads = np.where(roots < scan.firsts[1:], scan.heads(roots), 0.0)
        alone = (scan.faults == 0) & (scan.nodes["after"][roots] == scan.firsts[1:])
        is_frame = alone & (heads == _SHOW)
        shows, sound = read_shows(scan, roots[is_frame])
        is_frame[is_frame] = sound
        frames = self._frames + np.cumsum(is_frame)
        for line in np.flatnonzero(~is_frame).tolist():
            try:
                if heads[line] == _MESSAGE:  # Its text may hold quotes and brackets of any kind.
                    if marked := _EPISODE_OVER.fullmatch(lines[line]):
                        self.marked_ends[int(marked[1])] = marked[2]
                elif not alone[line]:
                    raise ValueError(FAULTS.get(scan.faults[line], "there is more than one record"))
                elif not self._take(int(frames[line]), next(scan.expressions(line))):
                    file.drop(lines, [line], "of no known kind")
            except ValueError as error:
                file.drop_if_torn(lines, line, str(error))
        self._check_clock(shows, lines, np.flatnonzero(is_frame))
        return shows

    def _read_json(self, lines: Lines) -> Shows:
        shows: dict[int, Any] = {}
        for line in range(len(lines)):
            try:
                record = rcg_json.record_in(lines[line])
                if record[0] == "show":
                    shows[line] = rcg_json.show_values(record[1])
                elif record[0] in settings.RECORDS:
                    self.settings.add(*record)
                elif record[0]:
                    self._take(self._frames + len(shows), record)
            except ValueError as error:
                self._file.drop_if_torn(lines, line, str(error))
        frames = rcg_json.as_shows([*shows.values()])
        self._check_clock(frames, lines, [*shows])
        return frames

    def _check_clock(self, shows: Shows, lines: Lines, their_lines: Any) -> None:
        for frame in np.flatnonzero(np.diff(shows.times, prepend=self._time) < 0):
            raise self._file.fault(lines, their_lines[frame], CLOCK_GOES_BACK)
        self._time = shows.times.max(initial=self._time)

    def _take(self, frame: int, record: Expression) -> bool:
        """Tell whether a record is of a known kind."""
        match record:
            case [str(name), *_] if name in settings.RECORDS:
                self.settings.add_expression(record)
            case ["playmode", str(), str(mode)]:
                self.standing.set_mode(frame, mode)
            case ["team", str(), str(left), str(right), *goals] if len(goals) in (2, 6) and all(
                map(_is_count, goals)
            ):
                self.teams = (None if left == "null" else left, None if right == "null" else right)
                left_goals, right_goals, *self.penalties = (int(str(count)) for count in goals)
                self.standing.set_score(frame, left_goals, right_goals)
            case ["show" | "playmode" | "team" as name, *_]:
                raise ValueError(f"this {name} record is malformed")
            case _:
                return False
        return True


def _is_count(item: object) -> bool:
    return isinstance(item, str) and item.isascii() and item.isdigit() and len(item) < 10
