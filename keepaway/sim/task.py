"""A task: how many play, what they are called, and on how large a region."""

import re
from collections.abc import Sequence
from numbers import Real

from keepaway.checks import InputError, choice
from keepaway.sim.params import Values, check_as
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, RIGHT

SIDES = ("keepaway_length", "keepaway_width")
KEEPAWAY, SOCCER = GAMES = "keepaway", "soccer"
ROLES = {KEEPAWAY: {LEFT: "keeper", RIGHT: "taker"}, SOCCER: {LEFT: "left", RIGHT: "right"}}
TEAMS = {KEEPAWAY: {LEFT: "keepers", RIGHT: "takers"}, SOCCER: ROLES[SOCCER]}  # As options name them.

USUAL_TASKS = {KEEPAWAY: "3v2", SOCCER: "11v11"}
_TASK_FORMS = {
    KEEPAWAY: f"KvT with 1 to {MAX_TEAM_SIZE} keepers and takers, such as 3v2",
    SOCCER: f"LvR with 1 to {MAX_TEAM_SIZE} players on the left and up to as many on the right, such as 5v5",
}


def sides_by_role(game: str) -> dict[str, int]:
    return {role: side for side, role in ROLES[game].items()}


def team_sizes(task: object, game: str = KEEPAWAY) -> tuple[int, int]:
    """Soccer can be played at an empty goal."""
    found = (
        re.fullmatch(r"([0-9]{1,9})v([0-9]{1,9})", task.strip().lower()) if isinstance(task, str) else None
    )
    if not (
        found and 1 <= int(found[1]) <= MAX_TEAM_SIZE and (game != SOCCER) <= int(found[2]) <= MAX_TEAM_SIZE
    ):
        raise InputError(f"task must be {_TASK_FORMS[game]}, not {task!r}")
    return int(found[1]), int(found[2])


def player_names(game: str, sizes: tuple[int, int]) -> tuple[str, ...]:
    teams = zip(ROLES[game].values(), sizes, strict=True)
    return tuple(f"{role}_{number}" for role, size in teams for number in range(size))


def slot_of(label: str, name: object, names: Sequence[str]) -> int | None:
    return None if name is None else names.index(choice(label, name, names))


def usual_side(players: int) -> float:
    return 7.5 + 2.5 * players


def check_region(region: object, params: Values, players: int) -> tuple[float, float]:
    if region is None:
        usual = usual_side(players)
        return params.get("keepaway_length", usual), params.get("keepaway_width", usual)
    sides = [region, region] if isinstance(region, Real) else region
    if not isinstance(sides, list | tuple) or len(sides) != 2:
        raise InputError(f"region must be one number of metres, or a length and a width, not {region!r}")
    length = check_as("the region's length", "keepaway_length", sides[0])
    width = check_as("the region's width", "keepaway_width", sides[1])
    for name, size in zip(SIDES, (length, width), strict=True):
        if params.get(name, size) != size:
            raise InputError(
                f"region gives {size:g} m and the parameter {name} {params[name]:g}; set only one"
            )
    return length, width
