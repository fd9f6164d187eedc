"""The records of a game log in JSON, as server 19 writes them and as servers 17 and 18 do."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.observers.logs.shows import PARTS, SLOTS, Shows, blank_players
from keepaway.observers.schema import BALL_PARTS, COUNTERS
from keepaway.rcss.sexp import FAULTS, TOO_DEEP
from keepaway.sim.state import MAX_TEAM_SIZE

_RENAMED = {
    "arm_x": "px",
    "arm_y": "py",
    "view_width": "vw",
    "focus_distance": "fdist",
    "focus_direction": "fdir",
}
_RENAMED |= {"events": "state"} | {f"count_{name}": name for name in COUNTERS}
_KEYS = [_RENAMED.get(part, part) for part in PARTS]
_NOBODY = blank_players(1)[0]
_DEFAULTS = _NOBODY[0].tolist()
_FIRST_SLOTS, _SIGNS = {"l": 0, "r": MAX_TEAM_SIZE}, {"l": 1, "r": -1}
_NEEDED = {"state", "x", "y", "vx", "vy", "body", "neck", "kick", "dash", "turn"}
_LARGEST = 2**31 - 1

ShowValues = tuple[int, NDArray[np.float64], NDArray[np.float64]]


def record_in(line: str) -> Any:
    """A record's kind and its fields, or a mode or the teams as the text's list. The kind may be None."""
    text = line.removeprefix("[").removesuffix("]").strip(", \t")
    try:
        record: Any = json.loads(text) if text else {"": None}
        kind = record.pop("type", None)
        kind, fields = (kind, record) if kind else next(iter(record.items()))
        if kind == "playmode":
            return [kind, "", str(fields["mode"])]
        if kind == "team":
            left, right = fields.get("teams") or (fields["l"], fields["r"])
            penalties = [
                team[key] for team in (left, right) for key in ("pen_score", "pen_miss") if key in team
            ]
            names = [team["name"] or "null" for team in (left, right)]
            return [kind, "", *map(str, [*names, left["score"], right["score"], *penalties])]
        if kind in ("show", "server_param", "player_param", "player_type"):
            nested = fields.pop("params", {})
            return kind, fields | nested
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not one whole record of JSON ({error.msg})") from None
    except RecursionError:
        raise ValueError(FAULTS[TOO_DEEP]) from None
    except (AttributeError, KeyError, TypeError, StopIteration):
        raise ValueError("this record is malformed") from None
    return None, None


def show_values(show: dict[str, Any]) -> ShowValues:
    try:
        ball, players = np.array([float(show["ball"][part]) for part in BALL_PARTS]), _NOBODY.copy()
        for player in show["players"]:
            if player["state"]:
                player |= player.get("count", {})
                player["view_low"] = player.get("vq") == "l"
                player["attention"] = _SIGNS.get(player.get("fside"), 0) * player.get("fnum", 0)
                if not (1 <= player["unum"] <= MAX_TEAM_SIZE and player.keys() >= _NEEDED):
                    raise KeyError
                players[_FIRST_SLOTS[player["side"]] + player["unum"] - 1] = [
                    *map(player.get, _KEYS, _DEFAULTS)
                ]
        stated = ~np.isnan(players) | np.isnan(_NOBODY)
        if (
            stated.all()
            and 0 <= show["time"] <= _LARGEST
            and not (abs(np.append(players, ball)) > _LARGEST).any()
        ):
            return int(show["time"]), ball, players
    except (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError):
        pass
    raise ValueError("this show record is malformed")


def as_shows(shows: list[ShowValues]) -> Shows:
    times, balls, players = (np.array([show[part] for show in shows]) for part in range(3))
    return Shows.of(times.astype(np.int64), balls.reshape(-1, 4), players.reshape(-1, SLOTS, len(PARTS)))
