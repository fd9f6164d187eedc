"""A policy that was learned by watching."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from keepaway.checks import InputError
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.pupil import Pupil
from keepaway.policies.learned.setting import Setting
from keepaway.sim.state import MAX_TEAM_SIZE


class Clone(Learned[Pupil]):
    """`episodes` are the marks of those that it was learned from."""

    kind = "clone"

    def __init__(
        self,
        pupils: Sequence[Pupil],
        players: Sequence[int],
        origin: dict[str, Any],
        episodes: Indices,
        name: str | None = None,
    ) -> None:
        self.episodes = episodes
        super().__init__(pupils, players, origin, name)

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
        return super().report() | {"classes": [[*pupil.actor.names] for pupil in self.pupils]}

    def pack(self) -> Packed:
        return super().pack() | {"episodes": self.episodes}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting, players: list[int], name: str) -> "Clone":
        pupils = [Pupil.unpack(part, setting) for part in shelf.parts("pupils", len(players) or 1)]
        _check_origin(shelf.part("origin"))
        episodes = shelf.array("episodes", np.int64, (None,), 0, 2**63)
        return Clone(pupils, players, shelf.plain("origin"), episodes, name)


def _check_origin(shelf: Shelf) -> None:
    shelf.texts("data")
    shelf.require("team" not in shelf, "team is only for trained policies")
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
