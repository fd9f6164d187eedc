"""The list of keepaway episodes."""

from collections.abc import Iterator

import numpy as np

from keepaway.checks import InputError
from keepaway.observers.logs.kwy import LETTERS
from keepaway.observers.schema import ENDINGS, Member
from keepaway.observers.writers.clock import episode_ends
from keepaway.observers.writers.excerpt import UNFINISHED, Excerpt
from keepaway.sim.params import Values
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import KEEPAWAY, SIDES

ENDING_LETTERS = {ENDINGS[ending]: letter for letter, ending in LETTERS.items()}

_FIELDS = (
    "# Each episode's number, start, end and length in cycles, and its ending: o out, t taken, c cut off\n"
)


def episode_list(excerpt: Excerpt) -> Iterator[str]:
    header = excerpt.header
    if header.game != KEEPAWAY:
        raise InputError(f"a .kwy lists keepaway episodes, and this is {header.game}; write an .rcg")
    if unknown := int(np.count_nonzero(~np.isin(excerpt.endings, [*ENDING_LETTERS, UNFINISHED]))):
        raise InputError(
            f"a .kwy tells how each episode ended, and of {unknown:,} that is not known; use the game's .rcg"
        )
    yield episode_list_opening([Member.named(player).side for player in header.players], header.server_params)
    ends = episode_ends(excerpt)
    for number, place in enumerate(np.flatnonzero(excerpt.endings != UNFINISHED), 1):
        end, length, ending = ends[place], excerpt.lengths[place], str(excerpt.endings[place])
        yield episode_line(number, end - length, end, ENDING_LETTERS[ending])


def episode_list_opening(sides: list[int], params: Values) -> str:
    """`sides` has one for each player."""
    teams = f"# Keepers: {sides.count(LEFT)}\n# Takers:  {sides.count(RIGHT)}\n" * bool(sides)
    has_region = all(name in params for name in SIDES)
    return (
        teams + ("# Region:  {:g} x {:g}\n".format(*map(params.get, SIDES)) if has_region else "") + _FIELDS
    )


def episode_line(number: int, start: int, end: int, letter: str) -> str:
    return f"{number}\t{start}\t{end}\t{end - start}\t{letter}\n"
