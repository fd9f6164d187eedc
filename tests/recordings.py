"""Replaying recordings of the real server through `Match`."""

import gzip
import json
import os
from pathlib import Path
from typing import NamedTuple

from keepaway.rcss import Match

_WHOLE = os.environ.get("KEEPAWAY_REFERENCE_DATA")
_OWN = Path(__file__).parent / "data"
FOLDER = Path(_WHOLE) / "rcssserver" if _WHOLE else _OWN


class Step(NamedTuple):
    run: dict
    episode: str
    recorded: dict
    match: Match

    def real_messages(self, player, kind):
        texts = [text for part in ("before", "after") for text in self.recorded.get(part, {}).get(player, [])]
        return [text for text in texts if text.startswith(f"({kind} ")]

    def our_messages(self, player, kind):
        return [text for text in self.match.messages(player) if text.startswith(f"({kind} ")]


def rows(name):
    path = FOLDER / f"{name}.jsonl.gz"
    with gzip.open(path if path.exists() else _OWN / path.name, "rt") as file:
        yield from map(json.loads, file)


def replay(name, open_loop=False):
    """Yield each step once it is made. Unless `open_loop`, each starts from the recorded state before it."""
    for row in rows(name):
        if row["kind"] == "run":
            run, match = row, Match(row["params"], row["players"], row["player_types"])
        elif row["kind"] == "episode":
            episode = row["name"]
            match.set_state(row["state"])
        else:
            match.step(row["commands"], place=row.get("place"), trainer=row.get("trainer", ()), outcomes=row)
            yield Step(run, episode, row, match)
            if not open_loop:
                match.set_state(row["state"], keep_timers=True)
