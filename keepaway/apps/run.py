"""Play episodes: headless on as many threads as wanted, or to be seen."""

import json
import logging
import os
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Any, cast

import numba
import numpy as np

from keepaway import checks
from keepaway.apps.recording import Taping, recording
from keepaway.apps.result import Progress, Result, Tally
from keepaway.checks import InputError
from keepaway.envs.games import Games
from keepaway.envs.options import Options, check_options
from keepaway.envs.seats import OVER, UNUSED
from keepaway.policies.choices import BUILT_IN
from keepaway.sim.endings import FULL_TIME

# The episodes that are played unless a number is given: headless, recorded, and filmed.
_USUAL_EPISODES, _USUAL_MATCHES = (1_000, 1_000, 3), (100, 5, 1)
MAX_EPISODES = 100_000_000
MAX_THREADS = 1_024
MAX_BATCH_SIZE = 16_384
_COMPILED_BATCH_SIZE, _PYTHON_BATCH_SIZE = 64, 512


def run(
    *,
    episodes: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    batch_size: int | None = None,
    watch: bool = False,
    video: str | os.PathLike[str] | None = None,
    overlay: str | None = None,
    record: str | os.PathLike[str] | None = None,
    percepts: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Play episodes 0 to `episodes - 1` of a seed, and measure their lengths, or in soccer their goals.

    Args:
        episodes: 1,000 if left out, or 3 for a video. Of whole matches 100, or 5 to record and 1 to film.
        threads: all cores if left out. With a policy written in Python there is one, since it holds the GIL.
        batch_size: the episodes that a thread plays side by side.
        watch: show the episodes in a window. Closing it gives those finished so far.
        video: a .gif or .mp4 file to film them into.
        overlay: a player, such as "keeper_0", whose view and beliefs the window or video shows.
        record: a folder to record every cycle to, as a trace (docs/traces.md).
        percepts: record the players' raw senses too.
        overwrite: replace a trace that is in that folder.
        progress: called with the episodes done and their total, once as play begins and then as it goes on.
        options: those of the environments (docs/options.md), with a script in place of "agent".
    """
    checked = check_headless(options)
    episodes, seed = check_episodes(episodes, checked, record, video), checks.seed(seed)
    threads = check_threads(threads)
    games = Games(checked, 0)
    # More threads than processors gain nothing, and each would delay Ctrl-C by its last call.
    threads = 1 if games.guests else min(threads, os.cpu_count() or 1)
    if batch_size is None:
        batch_size = _PYTHON_BATCH_SIZE if games.guests else _COMPILED_BATCH_SIZE
    batch_size = checks.whole_number("batch_size", batch_size, 1, MAX_BATCH_SIZE)
    batch_size = 1 if games.out_of_step else batch_size
    if checks.switch("watch", watch) or video is not None:
        from keepaway.apps.showing import Show

        show = Show(checked, watch, video, overlay)
        with recording(checked, record, percepts, overwrite) as taping:
            return show.play(seed, episodes, progress, taping)
    if overlay is not None:
        raise InputError("an overlay is drawn in a window or a video, so it needs watch or video")
    with recording(checked, record, percepts, overwrite) as taping:
        games.advance()  # Compile or load ahead of the clock.
        job = _Job(checked, seed, episodes, min(batch_size, -(-episodes // threads)), taping)
        began = time.perf_counter()
        job.play(min(threads, episodes), progress or (lambda done, total: None))
        return job.tally.result(seed, threads, time.perf_counter() - began)


def check_episodes(
    episodes: object, options: Options | None = None, record: object = None, video: object = None
) -> int:
    counts = _USUAL_MATCHES if options and FULL_TIME in options.endings else _USUAL_EPISODES
    usual = counts[2 if video is not None else record is not None]
    return checks.whole_number("episodes", usual if episodes is None else episodes, 1, MAX_EPISODES)


def check_threads(threads: object) -> int:
    cores = min(numba.config.NUMBA_NUM_THREADS, MAX_THREADS)  # type: ignore[attr-defined]
    return checks.whole_number("threads", cores if threads is None else threads, 1, MAX_THREADS)


def check_headless(options: dict[str, Any]) -> Options:
    """Check the options of a game that no caller plays in."""
    return check_options(options, agents=False)


def load_config(path: Path, changes: dict[str, Any]) -> dict[str, Any]:
    """Read the arguments of `run` from the JSON of an earlier result, and make changes to them."""
    try:
        report = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    match report:
        case {"options": dict(options), "seed": seed, "episodes": episodes}:
            checked = check_headless(options)
            _note_changed_files(path, checked, report.get("policy_hashes"))
            return checked.changed({"seed": seed, "episodes": episodes} | changes)
    raise InputError(
        f"{path} is not the output of `keepaway run --json`: it needs options, seed and episodes"
    )


def _note_changed_files(path: Path, options: Options, hashes: object) -> None:
    for name, digest in options.policy_hashes().items() if isinstance(hashes, dict) else ():
        if name not in BUILT_IN and cast(dict[str, Any], hashes).get(name, digest) != digest:
            logging.getLogger("keepaway").warning(f"{name} has changed since {path} was written.")


class _Job:
    """Episodes that threads take on, each as one of its worlds falls free."""

    def __init__(self, options: Options, seed: int, episodes: int, batch_size: int, taping: Taping) -> None:
        self.tally, self._episodes = Tally(options, episodes), episodes
        self._options, self._seed, self._batch_size, self._taping = options, seed, batch_size, taping
        self._numbers = iter(range(episodes))
        self._stop = Event()

    def play(self, threads: int, progress: Progress) -> None:
        """The caller's thread is one of them, so a user's policy runs where it was made."""
        total, done = self._episodes, [0] * threads
        progress(0, total)
        with ThreadPoolExecutor(threads) as pool:
            try:
                helpers = [pool.submit(deque, self._work(done, thread), 0) for thread in range(1, threads)]
                told = time.perf_counter()
                with closing(self._work(done, 0)) as moments:
                    for _ in moments:
                        if time.perf_counter() - told > 0.1:
                            progress(sum(done), total)
                            told = time.perf_counter()
                while wait(helpers, timeout=0.1).not_done:
                    progress(sum(done), total)
                for helper in helpers:
                    helper.result()
                progress(total, total)
            finally:
                self._stop.set()

    def _work(self, done: list[int], thread: int) -> Generator[None]:
        """Play until no episode is left, and yield after every moment. If one thread fails, all stop."""
        games = Games(self._options, self._batch_size)
        try:
            with self._taping(games.batch):
                yield from self._moments(games, done, thread)
        except Exception:
            self._stop.set()
            raise

    def _moments(self, games: Games, done: list[int], thread: int) -> Iterator[None]:
        batch, free, playing = games.batch, np.arange(self._batch_size), 0
        episodes, worlds = batch.episodes, batch.worlds
        while not self._stop.is_set():
            if len(free):
                numbers = list(islice(self._numbers, len(free)))
                episodes["stage"][free] = UNUSED
                batch.start(self._seed, numbers, free[: len(numbers)])
                playing += len(numbers)
            if not playing:
                return
            games.advance()
            free = np.flatnonzero(episodes["stage"] == OVER)
            if len(free):
                self.tally.enter(episodes["number"][free], worlds, free)
                playing -= len(free)
                done[thread] += len(free)
            yield
