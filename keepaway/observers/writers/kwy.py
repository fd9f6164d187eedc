"""The list of keepaway episodes."""

from collections.abc import Iterator

import numpy as np

from keepaway.checks import InputError
from keepaway.observers.logs.kwy import LETTERS
from keepaway.observers.schema import ENDINGS, Member
from keepaway.observers.writers.clock import episode_ends
from keepaway.observers.writers.excerpt import UNFINISHED, Excerpt
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import KEEPAWAY, SIDES

_LETTERS = {ENDINGS[ending]: letter for letter, ending in LETTERS.items()}

_FIELDS = (
    "# Each episode's number, start, end and length in cycles, and its ending: o out, t taken, c cut off\n"
)


def episode_list(excerpt: Excerpt) -> Iterator[str]:
    header = excerpt.header
    if header.game != KEEPAWAY:
        raise InputError(f"a .kwy lists keepaway episodes, and this is {header.game}; write an .rcg")
    if unknown := int(np.count_nonzero(~np.isin(excerpt.endings, [*_LETTERS, UNFINISHED]))):
        raise InputError(
            f"a .kwy tells how each episode ended, and of {unknown:,} that is not known; use the game's .rcg"
        )
    if sides := [Member.named(player).side for player in header.players]:
        yield f"# Keepers: {sides.count(LEFT)}\n# Takers:  {sides.count(RIGHT)}\n"
    if all(name in header.server_params for name in SIDES):
        yield "# Region:  {:g} x {:g}\n".format(*(header.server_params[name] for name in SIDES))
    yield _FIELDS
    ends = episode_ends(excerpt)
    for number, place in enumerate(np.flatnonzero(excerpt.endings != UNFINISHED), 1):
        end, length, ending = ends[place], excerpt.lengths[place], str(excerpt.endings[place])
        yield f"{number}\t{end - length}\t{end}\t{length}\t{_LETTERS[ending]}\n"
