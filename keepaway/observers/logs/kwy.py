"""The keepaway log, .kwy: a line for each episode."""

import re
from pathlib import Path

import numpy as np

from keepaway.observers.logs.lines import LogFile
from keepaway.observers.schema import ENDINGS, Header, as_labels, as_table
from keepaway.observers.trace import Trace, trace_in_memory
from keepaway.sim.endings import CUT_OFF, OUT, TAKEN
from keepaway.sim.state import MAX_TEAM_SIZE
from keepaway.sim.task import KEEPAWAY, SIDES, player_names

# The server has no time limit, and so no letter for it. To leave such episodes out would lower the mean.
LETTERS = {"o": OUT, "t": TAKEN, "c": CUT_OFF}
_ROW = re.compile(r"\d+\s+(\d{1,15})\s+(\d{1,15})\s+(\d{1,9})\s+([otc])", re.ASCII)
_SIZE = re.compile(r"#\s*(Keepers|Takers):\s*(\d{1,2})", re.ASCII)
_REGION = re.compile(r"#\s*Region:\s*(\d{1,9}(?:\.\d*)?) x (\d{1,9}(?:\.\d*)?)", re.ASCII)


class EpisodeLog:
    def __init__(self, path: Path) -> None:
        self.sizes, self.region, file, rows = {"Keepers": 0, "Takers": 0}, {}, LogFile(path), []
        for lines in file:
            for line in range(len(lines)):
                text = lines[line]
                if row := _ROW.fullmatch(text):
                    rows.append((int(row[1]), int(row[2]), LETTERS[row[4]]))
                    if int(row[2]) - int(row[1]) != int(row[3]):
                        raise file.fault(lines, line, "the duration is not the end less the start")
                elif size := _SIZE.fullmatch(text):
                    self.sizes[size[1]] = min(int(size[2]), MAX_TEAM_SIZE)
                elif region := _REGION.match(text):
                    self.region = dict(zip(SIDES, map(float, region.groups()), strict=True))
                elif not text.startswith("#"):
                    file.drop_if_torn(
                        lines, line, "an episode is its number, start, end, duration and o or t"
                    )
        self.starts, self.ends, self.endings = np.array(rows, np.int64).reshape(-1, 3).T
        self.notes = file.notes


def read_kwy(path: Path) -> Trace:
    log = EpisodeLog(path)
    lengths = (log.ends - log.starts).astype(np.int32)
    columns = {
        "episode": np.arange(len(lengths)),
        "cycle": lengths,
        "final": np.ones(len(lengths), bool),
        "ending": as_labels(log.endings, ENDINGS),
        "length": lengths,
        "time": log.ends,
    }
    span = {"first_cycle": int(log.starts[0]), "last_cycle": int(log.ends[-1])} if len(lengths) else {}
    keepers, takers = log.sizes.values()
    players = player_names(KEEPAWAY, (keepers, takers))
    header = Header("kwy", KEEPAWAY, players, server_params=log.region, counts=span, notes=log.notes)
    return trace_in_memory(header, as_table(columns))
