"""What every policy in an .npz has, however it was learned."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keepaway.checks import InputError
from keepaway.players.egocentric import IS_KEEPER
from keepaway.policies.base import Policy, seated_on
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.setting import Setting
from keepaway.policies.learned.storage import FORMAT, digest_of, to_bytes
from keepaway.sim.params import resolve
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY, SIDES

_USUAL = {"starts": "benchmark", "vision": "360", "preset": "v19", "params": {}}

Own = TypeVar("Own", bound=Performer, covariant=True)


class Learned(Policy, Generic[Own]):
    """Attributes:
    pupils: one for all players, or one for each of `players`.
    players: the numbers of those who have a pupil each. Empty if all share one.
    origin: the game that it was learned in, and how, in JSON's types.
    """

    kind: ClassVar[str]

    def __init__(
        self, pupils: Sequence[Own], players: Sequence[int], origin: dict[str, Any], name: str | None = None
    ) -> None:
        self.players, self.origin = players, origin
        self._take(pupils, "", None)
        self.name = name or f"<{self.kind.title()} {self.digest[:6]}>"

    def _take(self, pupils: Sequence[Own], name: str, seed: int | None) -> None:
        self.pupils, self.setting = pupils, pupils[0].setting
        self.observations, self.actions = pupils[0].observations, pupils[0].actions
        setting, options = self.setting, self.origin["game"]
        if setting.game == KEEPAWAY:
            changes = {each: options[each] for each, usual in _USUAL.items() if options[each] != usual}
            options = {"region": [resolve(setting.params)[side] for side in SIDES]} | changes
        super().__init__(
            name, seed, options | {"task": setting.task} | seated_on(setting.sport, setting.side)
        )

    def act(self, obs: NDArray[np.float32], mask: Any, rng: np.random.Generator, rows: Any = None) -> Any:
        """With a pupil for each player, a row's number modulo the team's size tells whose it is."""
        setting, owners = self.setting, np.arange(len(obs)) if rows is None else np.asarray(rows)
        if obs.shape[1] != setting.width_of(self.observations):
            raise self._misfit(obs)
        tells_side = self.observations == "belief" and setting.game == KEEPAWAY
        if tells_side and (obs[:, IS_KEEPER] == (setting.side != LEFT)).any():
            other = setting.sport.roles[-setting.side]
            raise InputError(f"{self.name} plays {setting.team}, and was shown a {other}'s beliefs")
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

    def pupil_of(self, number: int) -> Own:
        if self.players and number not in self.players:
            role = self.setting.role
            known = ", ".join(f"{role}_{player}" for player in self.players)
            raise InputError(f"{self.name} was learned for {known} only, and not for {role}_{number}")
        return self.pupils[self.players.index(number) if self.players else 0]

    def for_game(self, setting: Setting, seed: int | None = None) -> Self:
        """A copy that reads and acts by another game's region and physics, with no memory yet.

        In soccer it plays either side, if that has as many players and opponents.
        """
        own, changes_side = self.setting, setting.side != self.setting.side
        if setting.game != own.game:
            raise InputError(f"{self.name} was learned for {own.game}, and cannot play {setting.game}")
        if own.game == KEEPAWAY and setting.task == own.task and changes_side:
            raise InputError(f"{self.name} was learned for {own.team}, and cannot play a {setting.role}")
        if setting.sizes != own.sizes[:: -1 if changes_side else 1] or (
            own.game == KEEPAWAY and changes_side
        ):
            sides = ["" if each.game == KEEPAWAY else f"the {each.team} of " for each in (own, setting)]
            raise InputError(
                f"{self.name} was learned for {sides[0]}the task {own.task}, "
                f"and cannot play {sides[1]}{setting.task}"
            )
        twin = copy(self)
        twin._take([pupil.unpack(Shelf(pupil.pack()), setting) for pupil in self.pupils], self.name, seed)
        return twin

    @cached_property
    def content(self) -> bytes:
        """That of its file."""
        return to_bytes(self.pack())

    @property
    def digest(self) -> str:
        return digest_of(self.content)

    def report(self) -> dict[str, Any]:
        """What `keepaway info --json` prints."""
        facts = {"source": "policy", "kind": self.kind, "policy": self.name, "hash": self.digest}
        facts |= {"task": self.setting.task, "role": self.setting.role}
        facts |= {"observations": self.observations, "actions": self.actions}
        compiled = all(pupil.is_compiled for pupil in self.pupils)
        return self.origin | facts | {"format": FORMAT, "players": [*self.players], "compiled": compiled}

    def pack(self) -> Packed:
        setting = self.setting
        return {
            **{"kind": self.kind, "observations": self.observations, "actions": self.actions},
            **{"task": setting.task, "role": setting.role, "params": setting.params},
            **{"origin": self.origin, "players": np.array(self.players, np.int32)},
            "pupils": [pupil.pack() for pupil in self.pupils],
        }

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting, players: list[int], name: str) -> "Learned[Own]":
        """The parts that are its kind's own."""
        raise NotImplementedError
