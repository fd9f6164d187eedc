"""The classes by which choices are told apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.players.command_box import command_scales
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.reactive.choices import KIND_NAMES, PASS
from keepaway.policies.learned.reactive.vocabulary import DIRECTIONS, DISTANCES
from keepaway.policies.learned.setting import Setting
from keepaway.sim.commands import DASH, KICK, TURN

CLASSES = ("kinds", "qualitative")
_POWERS = (10.0, 50.0, 300.0)
_FAR_SIDE = 23.0

Numbers = NDArray[np.float64]


def class_names(kinds: Indices, numbers: Numbers, qualitative: bool) -> NDArray[np.str_]:
    """The qualitative ones are those of Wai (2011), Figures 41 and 42."""
    directions, powers = np.array(DIRECTIONS), np.array(DISTANCES)

    def direction(angles: Any) -> Any:
        return 2 + np.sign(angles).astype(np.intp) * (1 + (np.abs(angles) >= _FAR_SIDE))

    power = np.searchsorted(_POWERS, numbers[:, 0], "right")
    parts = [kinds, (kinds == PASS) * numbers[:, 0].astype(np.intp)]
    parts += [
        np.select([kinds == TURN, kinds == KICK], [*direction(numbers).T], -1) * 1
        if qualitative
        else 0 * kinds - 1
    ]
    parts += [np.where(np.isin(kinds, (DASH, KICK)) & qualitative, power, -1)]
    distinct, places = np.unique(np.column_stack(parts), axis=0, return_inverse=True)
    names = [
        "_".join(
            [
                KIND_NAMES[kind],
                *[str(mate)] * (kind == PASS),
                *[directions[way]] * (way >= 0),
                *[powers[force]] * (force >= 0),
            ]
        )
        for kind, mate, way, force in distinct.tolist()
    ]
    return np.array(names, str)[places]


def in_order(names: Any) -> list[str]:
    """Each once: by kind, from left to right, and from weak to strong."""
    words = {word: at for at, word in enumerate((*KIND_NAMES[1:], "wait", *DIRECTIONS, *DISTANCES))}
    return sorted(
        np.unique(names).tolist(), key=lambda name: [int(words.get(word, word)) for word in name.split("_")]
    )


def numbers_of(choices: Any) -> Numbers:
    return np.column_stack([choices["first"], choices["second"]]).clip(-1e6, 1e6).round(6)


def commands_in(setting: Setting, actions: Table) -> tuple[Indices, Numbers]:
    """The kinds and numbers of rows of the action "commands"."""
    scales = command_scales(setting.models[0], setting.sport.command_names)
    values = dict(zip(scales, (actions * [*scales.values()]).round(3).T, strict=True))
    names = [name for name in scales if "_" not in name]
    chosen, numbers = np.argmax([values[name] for name in names], axis=0), np.zeros((len(actions), 2))
    for at, name in enumerate(names):
        for place, own in enumerate(each for each in scales if each.startswith(f"{name}_")):
            numbers[chosen == at, place] = values[own][chosen == at]
    return np.array([*map(KIND_NAMES.index, names)])[chosen], numbers
