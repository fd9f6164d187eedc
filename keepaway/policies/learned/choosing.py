"""From the chance of each class to one class."""

from typing import Any

import numpy as np

from keepaway.jit import entry, kernel
from keepaway.players.features import Row
from keepaway.policies.learned.parts import Indices, Table
from keepaway.records import Rows
from keepaway.sim.commands import DASH, KICK, TURN


@kernel
def pick(chances: Row, kinds: Rows[Any], classes: int) -> int:
    """The likeliest class of the likeliest kind. Otherwise a dash would beat a turn that has several aims."""
    dashes = turns = kicks = 0.0
    for label in range(classes):
        dashes += chances[label] * (kinds[label] == DASH)
        turns += chances[label] * (kinds[label] == TURN)
        kicks += chances[label] * (kinds[label] == KICK)
    kind = DASH if dashes >= max(turns, kicks) else TURN if turns >= kicks else KICK
    choice, best = 0, -1.0
    for label in range(classes):
        chance = chances[label] if kinds[label] == kind else -1.0
        choice, best = label if chance > best else choice, max(best, chance)
    return choice


def picks(chances: Table, kinds: Indices) -> Indices:
    choices = np.empty(len(chances), np.intp)
    _pick_rows(chances, kinds, choices)
    return choices


@entry
def _pick_rows(chances: Table, kinds: Indices, choices: Indices) -> None:
    for at in range(len(chances)):
        choices[at] = pick(chances[at], kinds, len(kinds))
