"""From a file to a learned policy of any kind."""

from pathlib import Path
from typing import Any

import numpy as np

from keepaway.checks import InputError
from keepaway.policies.interface import LEARNED
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.policy import GAME_OPTIONS, Learned
from keepaway.policies.learned.setting import Setting
from keepaway.policies.learned.storage import from_bytes, read_bytes
from keepaway.policies.learned.trained.policy import Trained
from keepaway.sim.params import check_overrides, resolve
from keepaway.sim.task import ROLES, SIDES, check_region, team_sizes

_KINDS: dict[str, type[Learned[Any]]] = {each.kind: each for each in (Clone, Trained)}
_SIDES = {role: side for side, role in ROLES.items()}
_SHIPPED = Path(__file__).with_name("learned.npz")


def read_policy(name: str) -> Learned[Any]:
    content = read_bytes(_SHIPPED if name == LEARNED else Path(name).expanduser())
    try:
        policy = unpack_policy(from_bytes(content), name)
    except InputError as error:
        raise InputError(f"{name} is not a policy that can be used: {error}") from None
    policy.content = content
    return policy


def moved(policy: Learned[Any], options: dict[str, Any], side: int | None, seed: int | None) -> Learned[Any]:
    """The policy for a user's `task` and `region`."""
    own = policy.setting
    sizes, params = team_sizes(options.get("task", own.task)), own.params
    if "region" in options:
        params = params | dict(zip(SIDES, check_region(options["region"], {}, own.players), strict=True))
    return policy.for_game(Setting(*sizes, side or own.side, params), seed)


def unpack_policy(shelf: Shelf, name: str) -> Learned[Any]:
    kind = _KINDS[shelf.choice("kind", _KINDS)]
    side, params = _SIDES[shelf.choice("role", _SIDES)], check_overrides(shelf.plain("params"))
    setting = Setting.of(*team_sizes(shelf.plain("task")), side, resolve(params))
    players = shelf.array("players", np.int32, (None,), 0, setting.team_size - 1).tolist()
    shelf.require(len(set(players)) == len(players), "players has one twice")
    # A game that named its players could have a file of Python run.
    origin = shelf.part("origin")
    origin.part("game")
    origin.require(
        set(origin.value("game")) == set(GAME_OPTIONS), f"game must have just {', '.join(GAME_OPTIONS)}"
    )
    policy = kind.unpack(shelf, setting, players, name)
    for pupil in policy.pupils:
        shelf.choice("observations", (pupil.observations,))
        shelf.choice("actions", (pupil.actions,))
    return policy
