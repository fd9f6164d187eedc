"""The names of things in a `see` message."""

from functools import lru_cache
from typing import NamedTuple

from keepaway.players.percepts import MARKS
from keepaway.rcss import sexp
from keepaway.sim.state import MAX_TEAM_SIZE

# Marks are numbered from 0.
BALL_NAME, PLAYER_NAME, _UNNAMED = -1, -2, -3


class Name(NamedTuple):
    thing: int
    in_view: bool = True
    team: int = 0
    number: int = 0


@lru_cache(1024)
def read_name(text: str, own_team: str | None) -> Name:
    """Short and long names start with the same letter, which is a capital for what is only felt."""
    first, *rest = [str(word) for word in next(sexp.parse(text))] or ["?"]
    letter, in_view = first[0].lower(), first[0].islower()
    if letter == "b":
        return Name(BALL_NAME, in_view)
    if letter == "p":
        team = 0 if not rest or own_team is None else 1 if rest[0].strip('"') == own_team else -1
        shirts = [str(shirt) for shirt in range(MAX_TEAM_SIZE + 1)]
        return Name(
            PLAYER_NAME, in_view, team, shirts.index(rest[1]) if rest[1:2] and rest[1] in shirts else 0
        )
    mark = "_".join([letter, *rest])
    return Name(MARKS.index(mark) if mark in MARKS else _UNNAMED)
