"""The server's logs of a game under way: .rcg, .rcl and .kwy."""

import gzip
import itertools
import logging
import re
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from keepaway.checks import InputError
from keepaway.observers.writers.kwy import ENDING_LETTERS, episode_line, episode_list_opening
from keepaway.rcss.settings import LATEST, setting_messages
from keepaway.sim.endings import ENDING_NAMES
from keepaway.sim.modes import BEFORE_KICK_OFF, MODES, TIME_OVER
from keepaway.sim.params import Values
from keepaway.sim.state import LEFT

if TYPE_CHECKING:
    from keepaway.network.server.stadium import Stadium

_SUFFIXES = {"game": "rcg", "text": "rcl", "keepaway": "kwy"}
_UNPRINTABLE = re.compile(r"[^ -~]")


class Logs:
    """Those that `values` ask for. Unless its name is fixed, each is named for the result when it is closed.

    Attributes:
        paths: by kind: game, text or keepaway.
    """

    def __init__(self, stadium: "Stadium", values: Values) -> None:
        self._stadium, self._values, self._version = stadium, values, int(values["game_log_version"])
        kinds = [
            kind for kind in _SUFFIXES if values[f"{kind}_logging"] and (kind != "keepaway" or values[kind])
        ]
        if "game" in kinds and self._version not in (4, 5, 6):
            raise InputError(f"game_log_version must be 4, 5 or 6, not {self._version}")
        self._date, self._told = re.sub(r"[/\\]", "-", time.strftime(values["log_date_format"])), ["", ""]
        self.paths = {kind: self._path(kind, "incomplete") for kind in kinds}
        with ExitStack() as stack:
            self._files = {kind: stack.enter_context(self._open(kind)) for kind in kinds}
            stack.pop_all()
        self.frames = self._episodes = 0
        self._has_ended = False

    def _path(self, kind: str, stem: str) -> Path:
        """One that is free, unless it is fixed."""
        values = self._values
        folder = Path(values[f"{kind}_log_dir"]).expanduser()
        suffix = _SUFFIXES[kind] + ".gz" * (values.get(f"{kind}_log_compression", 0) > 0)
        if values[f"{kind}_log_fixed"]:
            return folder / f"{values[f'{kind}_log_fixed_name']}.{suffix}"
        paths = (folder / f"{stem}{f'-{count}' * (count > 1)}.{suffix}" for count in itertools.count(1))
        return next(path for path in paths if not path.exists())

    def _open(self, kind: str) -> TextIO:
        path = self.paths[kind]
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{kind}_log_dir cannot be {path.parent}: {error.strerror}") from None
        if path.suffix == ".gz":
            return gzip.open(path, "wt", min(9, int(self._values[f"{kind}_log_compression"])), "ascii")
        return path.open("w", 1 if kind == "keepaway" else -1, encoding="ascii", newline="\n")

    def _write(self, kind: str, text: str) -> None:
        try:
            if kind in self._files:
                self._files[kind].write(text)
        except OSError as error:
            self._shut(kind, error)

    def _shut(self, kind: str, fault: OSError | None = None) -> None:
        """A log that fails does not take the game with it."""
        try:
            self._files.pop(kind).close()
        except OSError as error:
            fault = fault or error
        if fault:
            logging.getLogger("keepaway").warning(f"{self.paths[kind]} is cut short: {fault.strerror}.")

    def write_text(self, stamp: str, text: str) -> None:
        if "text" in self._files:
            self._write("text", f"{stamp}\t{_UNPRINTABLE.sub(' ', text)}\n")

    def write_episode(self, start: int, end: int, ending: int) -> None:
        if "keepaway" in self._files:
            game = self._stadium.game
            if not self._episodes:
                self._write("keepaway", episode_list_opening(game.players["side"].tolist(), game.values))
            self._episodes += 1
            self._write(
                "keepaway", episode_line(self._episodes, start, end, ENDING_LETTERS[ENDING_NAMES[ending]])
            )

    def write_state(self) -> bool:
        """Tell whether the step has a frame. Those before a kick-off or after the end have none."""
        stadium, mode = self._stadium, self._stadium.game.world.mode
        if "game" not in self._files or mode == BEFORE_KICK_OFF or (mode == TIME_OVER and self._has_ended):
            return False
        now, self._has_ended = stadium.game.world.time, mode == TIME_OVER
        if not self.frames:
            self._write("game", self._opening())
        self.frames += 1
        news = [MODES[mode], stadium.standing]
        for record, before, text in zip(("playmode", "team"), self._told, news, strict=True):
            self._write("game", f"({record} {now} {text})\n" * (text != before))
        self._told = news
        self._write("game", f"(show {now} {stadium.exchange.show(self._version)})\n")
        return True

    def _opening(self) -> str:
        game = self._stadium.game
        return "\n".join([f"ULG{self._version}", *setting_messages(game.values, game.types, LATEST), ""])

    def close(self) -> None:
        game = self._stadium.game
        teams = zip(game.teams.values(), game.score, strict=True)
        result = "-vs-".join(
            f"{re.sub('[^A-Za-z0-9]', '_', name)}_{goals}" if name else "null" for name, goals in teams
        )
        if self.frames:
            self._write(
                "game", f'(msg {game.world.time} 1 "(result {time.strftime("%Y%m%d%H%M")} {result})")\n'
            )
        for kind in [*self._files]:
            self._shut(kind)
        for kind, path in [*self.paths.items()]:
            if self._values[f"{kind}_log_fixed"]:
                continue
            if game.teams[LEFT]:
                self.paths[kind] = path.rename(
                    self._path(kind, self._date * bool(self._values[f"{kind}_log_dated"]) + result)
                )
            else:  # Nobody came.
                self.paths.pop(kind).unlink()
