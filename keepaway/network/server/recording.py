"""A served game as a trace: its logs, joined with what each player sensed."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry
from keepaway.network.server.records import Logs
from keepaway.network.server.stadium import Stadium
from keepaway.observers.logs.games import read_game
from keepaway.observers.percepts import percept_columns
from keepaway.observers.schema import Header, Member, as_column
from keepaway.observers.store import TraceWriter
from keepaway.observers.trace import trace_in_memory
from keepaway.observers.writers.excerpt import Excerpt
from keepaway.observers.writers.parquet import write_parts
from keepaway.players.model import Model, model_of_pitch
from keepaway.players.percepts import forget_picture, percept_scales, write_body, write_whole_picture
from keepaway.rcss.post import Post, slot_of
from keepaway.records import Rows
from keepaway.sim.body_sense import sense_body
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, RIGHT, Players


class Percepts:
    """Of the players who are there at the first frame. They wait in a file, a block for each frame."""

    def __init__(self, stadium: Stadium, path: Path) -> None:
        self._game, self._file = stadium.game, path.open("w+b")
        self._models = model_of_pitch(stadium.game.values)
        self._slots, self._rows = np.zeros(0, np.int64), np.zeros((0, 1), np.float32)
        self._scales, self._is_due = dict[str, float](), False
        _keep(
            self._models, self._game.players, self._game.posts, self._slots, self._rows, True
        )  # Compile now.

    def note_frame(self) -> None:
        self._is_due = True

    def keep(self) -> None:
        """Call it once the commands are in, to have what they were chosen from."""
        game, is_first = self._game, not self._scales
        if self._is_due:
            if is_first:
                self._scales, self._slots = (
                    percept_scales(self._models[0], len(game.slots)),
                    np.array(game.slots, np.int64),
                )
                self._rows = np.zeros((len(game.slots), len(self._scales)), np.float32)
            _keep(self._models, game.players, game.posts, self._slots, self._rows, is_first)
            self._file.write(self._rows.data)
            self._is_due = False

    def columns(self, game: str) -> Iterator[tuple[str, NDArray[np.float32]]]:
        self.keep()
        self._file.flush()
        blocks = (
            np.memmap(self._file, np.float32, "r").reshape(-1, *self._rows.shape) if self._rows.size else ()
        )
        for at, slot in enumerate(self._slots.tolist()):
            name = Member(LEFT if slot < MAX_TEAM_SIZE else RIGHT, slot % MAX_TEAM_SIZE).name(game)
            yield from percept_columns(
                name, self._scales, np.array(np.asarray(blocks)[:, at].T, order="C")
            ).items()

    def close(self) -> None:
        self._file.close()


@entry
def _keep(
    models: Rows[Model],
    players: Players,
    posts: Rows[Post],
    slots: Rows[int],
    rows: NDArray[np.float32],
    is_first: bool,
) -> None:
    for at in range(len(slots)):
        line, row = posts[0].lines[slots[at]], rows[at]
        if is_first:
            forget_picture(row)
        for player in players:
            if slot_of(player) == slots[at]:
                write_body(models[0], sense_body(player), row)
                if line.has_new_picture:
                    write_whole_picture(models[0], player.side, line.picture, line.sightings, row)
        line.has_new_picture = False


@contextmanager
def recording(stadium: Stadium, folder: Path, overwrite: bool) -> Iterator[Percepts]:
    """Until the block ends, the game is kept as logs in a hidden folder. If anything fails, those stay."""
    TraceWriter(folder, Header("rcg", "", ()), overwrite).close()  # Whatever is wrong with it is told now.
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob(".serving-*"):
        logging.getLogger("keepaway").warning(f"{old} has the logs of an earlier game that did not end well.")
    draft = Path(tempfile.mkdtemp(prefix=".serving-", dir=folder))
    settings = {
        "logging": True,
        "log_dir": draft,
        "log_fixed": True,
        "log_fixed_name": "game",
        "log_compression": 0,
    }
    own = {
        f"{kind}_{name}": value for kind in ("game", "text", "keepaway") for name, value in settings.items()
    }
    with closing(Percepts(stadium, draft / "percepts")) as percepts:
        with closing(Logs(stadium, stadium.game.values | own | {"game_log_version": 6})) as logs:
            stadium.logs.append(logs)
            stadium.on_frame = percepts.note_frame
            yield percepts
        if not logs.frames:
            logging.getLogger("keepaway").warning(f"Play never began, so nothing was written to {folder}.")
        else:
            trace = read_game(logs.paths["game"], logs.paths["text"])
            table = trace.frames().table
            for name, values in percepts.columns(trace.header.game):
                table = table.append_column(name, as_column(values[: len(table)]))
            write_parts(Excerpt(trace_in_memory(trace.header, table), None, None), folder, overwrite)
    shutil.rmtree(draft)
