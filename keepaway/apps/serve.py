"""Stand in for rcssserver, so that real clients play here."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from keepaway import __version__, checks
from keepaway.apps.estimates import estimate
from keepaway.checks import InputError
from keepaway.envs.base_options import check_fixed
from keepaway.envs.options import check_options
from keepaway.network.server.records import Logs
from keepaway.network.server.rehearsal import rehearse
from keepaway.network.server.schedule import Schedule
from keepaway.network.server.stadium import Stadium
from keepaway.network.server.timers import RealTime, Synchronous
from keepaway.network.sockets import LOOPBACK, Switchboard, address_of
from keepaway.rcss.configuration import read_file, read_options, usual_files
from keepaway.rcss.game import Game
from keepaway.sim.endings import ENDING_NAMES, OUT, TAKEN
from keepaway.sim.params import DEFAULTS, Values, check_overrides, setting
from keepaway.sim.state import MAX_TEAM_SIZE
from keepaway.sim.task import KEEPAWAY, SOCCER

_PORTS = ("port", "coach_port", "olcoach_port")
_NEVER = 10**9


@dataclass(frozen=True)
class Served:
    """The outcome of `serve`.

    Attributes:
        lengths, endings: of each keepaway episode.
        clients: each one's faults. See docs/server.md.
        missed_cycles: in real time, the steps that came over half a cycle late.
        cpu_seconds: of the thread that served.
    """

    game: str
    seed: int
    teams: list[str]
    score: list[int]
    lengths: list[int]
    endings: list[str]
    cycles: int
    missed_cycles: int
    seconds: float
    cpu_seconds: float
    clients: dict[str, dict[str, int]]
    logs: list[str]

    def report(self) -> dict[str, Any]:
        mean, ci95 = estimate(np.array(self.lengths)) if self.lengths else (None, None)
        ends = {ENDING_NAMES[OUT]: 0, ENDING_NAMES[TAKEN]: 0} | Counter(self.endings)
        own = {name: value for name, value in vars(self).items() if name not in ("lengths", "endings")}
        figures = {"episodes": len(self.lengths), "mean_length": mean, "ci95": ci95, "ends": ends}
        return figures | own | {"version": __version__}


def serve(
    *options: str,
    game: str | None = None,
    task: str | None = None,
    params: Mapping[str, Any] | None = None,
    host: str = LOOPBACK,
    port: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    record: str | PathLike[str] | None = None,
    overwrite: bool = False,
    watch: bool = False,
    on_ready: Callable[[dict[str, int]], object] | None = None,
    stop: Event | None = None,
) -> Served:
    """Serve one game over UDP, until it ends, `stop` is set, or Ctrl-C is pressed.

    Args:
        options, params: the server's parameters, as in "server::synch_mode=true" or by name.
        game, task: set the server up as `run` would, and start once the task's players have joined.
        port: the players'. The trainer and the coaches get the next two. With 0, all are any that are free.
        episodes: end after so many keepaway episodes. In soccer, end with the match.
        record: a folder for a trace, with each player's percepts.
        on_ready: is given the three ports, by their parameters' names, once they are open.
    """
    values, sizes = _preset(game, task)
    changes = read_options(options) | check_overrides(params)
    if game or task:
        check_fixed(game or KEEPAWAY, changes, {KEEPAWAY: values[KEEPAWAY]})
    values |= changes
    if port is not None:
        first = checks.whole_number("port", port, 0, 65535 - 2)
        values |= {name: first and first + offset for offset, name in enumerate(_PORTS)}
    for name in _PORTS:
        values[name] = checks.whole_number(name, int((DEFAULTS | values)[name]), 0, 65535)
    if len(chosen := [values[name] for name in _PORTS if values[name]]) > len(set(chosen)):
        raise InputError("port, coach_port and olcoach_port must all differ; --port sets the three")
    episodes = None if episodes is None else checks.whole_number("episodes", episodes, 1, 10**8)
    if checks.switch("overwrite", overwrite) and record is None:
        raise InputError("overwrite is about a recording, so it needs record")
    host, seed = address_of(host, 1)[0], checks.seed(seed)
    with ExitStack() as stack:
        switchboard = stack.enter_context(closing(Switchboard()))
        stadium = Stadium(Game(values, {}, None, seed), switchboard, host)
        rehearse(stadium.game)
        show = stack.enter_context(_watching(stadium)) if checks.switch("watch", watch) else lambda: True
        stadium.logs.append(logs := stack.enter_context(closing(Logs(stadium, stadium.game.values))))
        after_commands = _record(stack, stadium, record, overwrite)
        schedule = stack.enter_context(closing(Schedule(stadium, sizes, episodes)))
        if on_ready:
            on_ready(stadium.reception.ports)
        if game or task:
            logging.getLogger("keepaway").info("It starts when {} and {} players have joined.".format(*sizes))
        timer = (Synchronous if stadium.game.values["synch_mode"] else RealTime)(stadium, after_commands)
        began, worked, stop = time.monotonic(), time.thread_time(), stop or Event()
        with suppress(KeyboardInterrupt):
            while not stop.is_set() and schedule.keep() and show():
                timer.play_cycle()
        seconds, cpu_seconds = time.monotonic() - began, time.thread_time() - worked
    return Served(
        game=KEEPAWAY if stadium.game.params.keepaway else SOCCER,
        seed=seed,
        teams=[*stadium.game.teams.values()],
        score=stadium.game.score,
        lengths=[length for length, _ in stadium.episodes],
        endings=[ENDING_NAMES[ending] for _, ending in stadium.episodes],
        cycles=int(stadium.game.world.steps),
        missed_cycles=timer.missed,
        seconds=seconds,
        cpu_seconds=cpu_seconds,
        clients=stadium.faults(),
        logs=[*map(str, logs.paths.values())],
    )


def _preset(game: str | None, task: str | None) -> tuple[Values, tuple[int, int]]:
    """With neither, it is the server's own files that count."""
    values: Values = {}
    if game is None and task is None:
        for path in usual_files():
            changed = {name: value for name, value in read_file(path).items() if value != DEFAULTS[name]}
            if changed:
                listed = ", ".join(setting(name, value) for name, value in changed.items())
                logging.getLogger("keepaway").warning(f"From {path}: {listed}")
            values |= changed
        return values, (MAX_TEAM_SIZE, MAX_TEAM_SIZE)
    options = check_options(
        {"game": game or KEEPAWAY} | ({} if task is None else {"task": task}), agents=False
    )
    values = {"auto_mode": True, "connect_wait": _NEVER, "game_over_wait": 5, "kick_off_wait": 30}
    if options.game == KEEPAWAY:
        values |= {"kick_off_wait": 5, "game_logging": False, "text_logging": False}
    return options.server_values() | values, options.sizes


def _watching(stadium: Stadium) -> Any:
    from keepaway.apps.spectating import watching  # It imports pygame.

    return watching(stadium)


def _record(stack: ExitStack, stadium: Stadium, folder: object, overwrite: bool) -> Callable[[], None]:
    """Give what is to be called once each cycle's commands are in."""
    if folder is None:
        return lambda: None
    if not isinstance(folder, str | PathLike) or not str(folder):
        raise InputError(f"a recording needs the name of a folder, not {folder!r}")
    from keepaway.network.server.recording import recording

    return stack.enter_context(recording(stadium, Path(folder).expanduser(), overwrite)).keep
