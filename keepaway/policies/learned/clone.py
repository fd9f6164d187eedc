"""A policy that was learned by watching, as a whole: its pupils, its game and its origin."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keepaway.checks import InputError
from keepaway.players.egocentric import IS_KEEPER
from keepaway.policies.base import AS_TAKERS, Policy
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.pupil import Pupil
from keepaway.policies.learned.setting import Setting
from keepaway.policies.learned.storage import FORMAT, from_bytes, read_bytes, to_bytes
from keepaway.sim.params import check_overrides, resolve
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE
from keepaway.sim.task import ROLES, SIDES, check_region, team_sizes

GAME_OPTIONS = ("task", "region", "starts", "vision", "preset", "params")
_SIDES = {role: side for side, role in ROLES.items()}


class Clone(Policy):
    """Attributes:
    pupils: one for all players, or one for each of `players`.
    players: the numbers of those who have a pupil each. Empty if all share one.
    origin: the game, the data and the recipe that it was learned from, in JSON's types.
    episodes: the marks of the episodes that it was learned from.
    """

    observations = "belief"

    def __init__(
        self,
        pupils: Sequence[Pupil],
        players: Sequence[int],
        origin: dict[str, Any],
        episodes: Indices,
        name: str | None = None,
        seed: int | None = None,
    ) -> None:
        self.pupils, self.players, self.origin, self.episodes = pupils, players, origin, episodes
        self.setting = setting = pupils[0].setting
        self.actions, values = pupils[0].actions, resolve(setting.params)
        options = {"task": setting.task, "region": [values[side] for side in SIDES]}
        options |= {
            name: origin["game"][name]
            for name, usual in (("starts", "benchmark"), ("vision", "360"), ("preset", "v19"), ("params", {}))
            if origin["game"][name] != usual
        }
        super().__init__(name or "", seed, options | ({} if setting.side == LEFT else AS_TAKERS))
        self.name = name or f"<Clone {self.digest[:6]}>"

    def act(self, obs: NDArray[np.float32], mask: Any, rng: np.random.Generator, rows: Any = None) -> Any:
        """With a pupil for each player, a row's number modulo the team's size tells whose it is."""
        setting, owners = self.setting, np.arange(len(obs)) if rows is None else np.asarray(rows)
        if obs.shape[1] != setting.belief_width:
            raise self._misfit(obs)
        if (obs[:, IS_KEEPER] == (setting.side != LEFT)).any():
            raise InputError(
                f"{self.name} plays {ROLES[setting.side]}s, and was shown a {ROLES[-setting.side]}'s beliefs"
            )
        if owners.shape != (len(obs),) or owners.dtype.kind not in "iu":
            raise InputError(f"rows must be a whole number for each of the {len(obs):,} observations")
        if not self.players:
            return self.pupils[0].act(obs, mask, rng, owners)
        numbers = owners % setting.team_size
        own = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
        parts = [self.pupil_of(numbers[each[0]]).act(obs[each], None, rng, owners[each]) for each in own]
        return np.concatenate(parts)[np.argsort(np.concatenate(own))]

    def reset(self, rows: ArrayLike) -> None:
        for pupil in self.pupils:
            pupil.reset(np.array(rows, ndmin=1))

    def __call__(self, obs: ArrayLike, mask: ArrayLike | None = None, rows: ArrayLike | None = None) -> Any:
        if rows is None and len(self.players) == 1:
            rows = np.arange(len(np.array(obs, ndmin=2))) * self.setting.team_size + self.players[0]
        if rows is None and self.players:
            raise InputError(
                f"{self.name} plays each player in its own way, and must be told whose turn it is: "
                "give the player's number as rows"
            )
        return super().__call__(obs, mask, rows)

    def _act_for(self, obs: NDArray[np.float32], mask: Any, rows: NDArray[Any]) -> Any:
        return self.act(obs, mask, self._rng, rows)

    def pupil_of(self, number: int) -> Pupil:
        if self.players and number not in self.players:
            role = ROLES[self.setting.side]
            known = ", ".join(f"{role}_{player}" for player in self.players)
            raise InputError(f"{self.name} has a clone of {known} only, and none of {role}_{number}")
        return self.pupils[self.players.index(number) if self.players else 0]

    def for_game(self, setting: Setting, seed: int | None = None) -> "Clone":
        """A copy that reads and acts by another game's region and physics, with no memory yet."""
        own = self.setting
        if setting.task != own.task:
            raise InputError(
                f"{self.name} was learned for the task {own.task}, and cannot play {setting.task}"
            )
        if setting.side != own.side:
            raise InputError(
                f"{self.name} was learned from {ROLES[own.side]}s, and cannot play a {ROLES[setting.side]}"
            )
        pupils = [Pupil.unpack(Shelf(pupil.pack()), setting) for pupil in self.pupils]
        return Clone(pupils, self.players, self.origin, self.episodes, self.name, seed)

    @cached_property
    def content(self) -> bytes:
        """That of its file."""
        return to_bytes(self._pack())

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:16]

    @property
    def watched(self) -> list[int] | None:
        """The players that it was learned from, unless they were the whole team."""
        numbers: list[int] = self.origin["watched"]
        return numbers if len(numbers) < self.setting.team_size else None

    def refit(self, *data: Any, **options: Any) -> "Clone":
        raise InputError(
            f"{self.name} has no examples, as no file has: give imitate the old data and the new"
        )

    def report(self) -> dict[str, Any]:
        """What `keepaway info --json` prints."""
        facts = {"source": "policy", "policy": self.name, "hash": self.digest, "format": FORMAT}
        facts |= {"task": self.setting.task, "role": ROLES[self.setting.side], "players": [*self.players]}
        facts |= {"observations": self.observations, "actions": self.actions}
        facts |= {"classes": [[*pupil.actor.names] for pupil in self.pupils]}
        return self.origin | facts | {"compiled": all(pupil.is_compiled for pupil in self.pupils)}

    def _pack(self) -> Packed:
        setting = self.setting
        return {
            "kind": "clone",
            **{"observations": self.observations, "actions": self.actions},
            **{"task": setting.task, "role": ROLES[setting.side], "params": setting.params},
            **{"origin": self.origin, "episodes": self.episodes, "players": np.array(self.players, np.int32)},
            "pupils": [pupil.pack() for pupil in self.pupils],
        }


def read_clone(name: str) -> Clone:
    content = read_bytes(Path(name).expanduser())
    try:
        clone = unpack_clone(from_bytes(content), name)
    except InputError as error:
        raise InputError(f"{name} is not a policy that can be used: {error}") from None
    clone.content = content
    return clone


def moved(clone: Clone, options: dict[str, Any], side: int | None, seed: int | None) -> Clone:
    """The clone for a user's `task` and `region`."""
    own = clone.setting
    sizes = team_sizes(options.get("task", own.task))
    region = (
        dict(zip(SIDES, check_region(options["region"], {}, own.players), strict=True))
        if "region" in options
        else {}
    )
    copy = clone.for_game(Setting(*sizes, side or own.side, own.params | region), seed)
    copy.content = clone.content
    return copy


def unpack_clone(shelf: Shelf, name: str) -> Clone:
    shelf.choice("kind", ("clone",))
    side, params = _SIDES[shelf.choice("role", _SIDES)], check_overrides(shelf.plain("params"))
    setting = Setting.of(*team_sizes(shelf.plain("task")), side, resolve(params))
    players = shelf.array("players", np.int32, (None,), 0, setting.team_size - 1).tolist()
    shelf.require(len(set(players)) == len(players), "players has one twice")
    pupils = [Pupil.unpack(part, setting) for part in shelf.parts("pupils", len(players) or 1)]
    shelf.choice("observations", {pupil.observations for pupil in pupils})
    for pupil in pupils:
        shelf.choice("actions", (pupil.actions,))
    _check_origin(shelf.part("origin"))
    episodes = shelf.array("episodes", np.int64, (None,), 0, 2**63)
    return Clone(pupils, players, shelf.plain("origin"), episodes, name)


def _check_origin(shelf: Shelf) -> None:
    """A game that named its players could have a file of Python run."""
    shelf.part("game")
    shelf.require(
        set(shelf.value("game")) == set(GAME_OPTIONS), f"game must have just {', '.join(GAME_OPTIONS)}"
    )
    shelf.texts("data")
    shelf.choice("beliefs", ("recorded", "logged", "rebuilt"))
    watched = shelf.value("watched")
    is_list = isinstance(watched, list) and all(number in range(MAX_TEAM_SIZE) for number in watched)
    shelf.require(is_list and watched, "watched is not a list of players")
    for name in ("episodes", "examples"):
        shelf.whole_number(name, 0, 10**12)
    for name in ("method", "level", "representation", "parameters", "history", "time"):
        shelf.part("recipe").value(name)
    trials = shelf.part("trials")
    for name in shelf.value("trials"):
        trials.number(name)
