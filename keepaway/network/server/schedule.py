"""What a served game does by itself: start the teams, kick off, and end."""

import os
import signal
import subprocess
import time
from contextlib import suppress

from keepaway.network.server.stadium import Stadium
from keepaway.sim.modes import BEFORE_KICK_OFF, TIME_OVER
from keepaway.sim.state import LEFT, RIGHT


class Schedule:
    """Args:
    sizes: the teams that `auto_mode` waits for.
    episodes: after so many the game ends. A soccer match is one.
    """

    def __init__(self, stadium: Stadium, sizes: tuple[int, int], episodes: int | None) -> None:
        self._stadium, self._sizes, self._episodes = stadium, sizes, episodes
        self._values, self._began = stadium.game.values, time.monotonic()
        self._waited = self._waited_for_players = self._since_end = 0
        self._teams: dict[str, subprocess.Popen[bytes]] = {}

    def keep(self) -> bool:
        """Call it before each cycle. Tell whether there is to be one."""
        stadium, values, mode = self._stadium, self._values, self._stadium.game.world.mode
        if mode == BEFORE_KICK_OFF:
            self._start_teams()
            is_overdue = values["keepaway"] and 0 <= values["keepaway_start"] < time.monotonic() - self._began
            if is_overdue or (values["auto_mode"] and self._is_time_to_start()):
                self._waited = 0
                stadium.start()
        if mode == TIME_OVER and (self._episodes or values["auto_mode"]):
            self._since_end += 1
            return bool(self._since_end <= values["game_over_wait"])
        return not self._episodes or len(stadium.episodes) < self._episodes

    def _is_time_to_start(self) -> bool:
        sides = [player.side for player in self._stadium.players.values()]
        are_here = sides.count(LEFT) >= self._sizes[0] and sides.count(RIGHT) >= self._sizes[1]
        if are_here or self._stadium.game.world.time:
            self._waited += 1
            return bool(self._waited >= self._values["kick_off_wait"])
        self._waited_for_players += 1
        return bool(self._waited_for_players >= self._values["connect_wait"])

    def _start_teams(self) -> None:
        """The right one waits for the left, since sides go by who comes first."""
        for letter in "lr" if self._stadium.game.teams[LEFT] else "l":
            if (command := self._values[f"team_{letter}_start"]) and letter not in self._teams:
                self._teams[letter] = subprocess.Popen(command, shell=True, start_new_session=True)

    def close(self) -> None:
        for team in self._teams.values():
            with suppress(ProcessLookupError):
                os.killpg(team.pid, signal.SIGTERM) if os.name == "posix" else team.terminate()
            with suppress(subprocess.TimeoutExpired):
                team.wait(1)
