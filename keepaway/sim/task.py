"""A task: how many play, what they are called, and on how large a region."""

import re
from collections.abc import Sequence
from numbers import Real

from keepaway.checks import InputError, choice
from keepaway.sim.params import Values, check_as
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, RIGHT

SIDES = ("keepaway_length", "keepaway_width")
ROLES = {LEFT: "keeper", RIGHT: "taker"}


def team_sizes(task: object) -> tuple[int, int]:
    found = (
        re.fullmatch(r"([0-9]{1,9})v([0-9]{1,9})", task.strip().lower()) if isinstance(task, str) else None
    )
    if not found or not all(1 <= int(size) <= MAX_TEAM_SIZE for size in found.groups()):
        raise InputError(
            f"task must be KvT with 1 to {MAX_TEAM_SIZE} keepers and takers, such as 3v2, not {task!r}"
        )
    return int(found[1]), int(found[2])


def player_names(keepers: int, takers: int) -> tuple[str, ...]:
    return tuple(
        f"{ROLES[side]}_{n}" for side, size in ((LEFT, keepers), (RIGHT, takers)) for n in range(size)
    )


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
