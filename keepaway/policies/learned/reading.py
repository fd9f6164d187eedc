"""From a file to a learned policy of any kind."""

from pathlib import Path
from typing import Any, cast

import numpy as np

from keepaway.checks import InputError
from keepaway.policies.interface import LEARNED, names_a_rule_file
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.setting import ROLE_NAMES, Setting
from keepaway.policies.learned.storage import from_bytes, read_bytes
from keepaway.policies.learned.trained.policy import Trained
from keepaway.sim.params import check_overrides, resolve
from keepaway.sim.task import KEEPAWAY, SIDES, check_region, team_sizes

_KINDS: dict[str, type[Learned[Any]]] = {each.kind: each for each in (Clone, Trained)}
_REACTIVE_KINDS = ("rules", "cases")
_SHIPPED = Path(__file__).with_name("learned.npz")


def read_policy(name: str) -> Learned[Any]:
    if names_a_rule_file(name):
        return cast(Learned[Any], _reactive().read_rule_file(name))
    content = read_bytes(_SHIPPED if name == LEARNED else Path(name).expanduser())
    try:
        policy = unpack_policy(from_bytes(content), name)
    except InputError as error:
        raise InputError(f"{name} is not a policy that can be used: {error}") from None
    policy.content = content
    return policy


def _reactive() -> Any:
    from keepaway.policies.learned.reactive import policy  # Other policies start sooner without it.

    return policy


def moved(
    policy: Learned[Any], game: str, options: dict[str, Any], side: int | None, seed: int | None
) -> Learned[Any]:
    """The policy for a user's `task` and `region`."""
    own = policy.setting
    own = own if game == own.game else Setting.usual(game)
    sizes, params = team_sizes(options.get("task", own.task), game), own.params
    if game == KEEPAWAY and ("region" in options or sizes != own.sizes):
        params = params | dict(zip(SIDES, check_region(options.get("region"), {}, sum(sizes)), strict=True))
    return policy.for_game(Setting(*sizes, side or own.side, params, game), seed)


def unpack_policy(shelf: Shelf, name: str) -> Learned[Any]:
    kind = _KINDS.get(shelf.choice("kind", [*_KINDS, *_REACTIVE_KINDS])) or _reactive().Reactive
    (game, side), params = (
        ROLE_NAMES[shelf.choice("role", ROLE_NAMES)],
        check_overrides(shelf.plain("params")),
    )
    setting = Setting.of(*team_sizes(shelf.plain("task"), game), side, resolve(params), game)
    shelf.require(setting.team_size, "task has nobody in this role")
    players = shelf.array("players", np.int32, (None,), 0, setting.team_size - 1).tolist()
    shelf.require(len(set(players)) == len(players), "players has one twice")
    # A game that named its players could have a file of Python run.
    origin = shelf.part("origin")
    origin.part("game")
    names = setting.sport.game_options
    origin.require(set(origin.value("game")) == set(names), f"game must have just {', '.join(names)}")
    policy = kind.unpack(shelf, setting, players, name)
    for pupil in policy.pupils:
        shelf.choice("observations", (pupil.observations,))
        shelf.choice("actions", (pupil.actions,))
    return policy
