"""A user's object at play in a batch: one call answers for all the worlds."""

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.batch import Batch, Party
from keepaway.policies.interface import MACRO, UserPolicy
from keepaway.policies.row_generator import RowGenerator
from keepaway.sim.chance import cycle_keys

Indices = NDArray[np.intp]


class Guest:
    """Its rows are numbered by world, and within a world by player.

    Attributes:
        by_position: it keeps memory and is not told its rows' numbers, so every call must hold them all,
            even those whose episode is over. Under macro actions a row is then a world.
    """

    def __init__(self, policy: UserPolicy, party: Party) -> None:
        self.policy, self._party, self._rng = policy, party, RowGenerator()
        self.each_cycle = party.layout.level != MACRO
        self.by_position = policy.remembers and not policy.takes_rows

    def answer(self, batch: Batch, ready: NDArray[np.bool_]) -> None:
        """Act for its players who are asked in a world that is `ready`."""
        party, episodes = self._party, batch.episodes
        asked = episodes["asked"] * ready & party.bits
        if not asked.any():
            return
        by_world = self.by_position and not self.each_cycle
        if by_world:
            asked &= -asked  # The first to be asked in each world.
            rows = worlds = np.arange(len(asked))
            places = self._flags(asked).argmax(axis=1)
        else:
            flags = self._flags(asked)
            rows = np.arange(flags.size) if self.by_position else np.flatnonzero(flags)
            worlds, places = np.divmod(rows, len(party.slots))
        if self.policy.remembers:
            met = episodes["met"]
            new = (asked != 0) & (met & party.bits == 0) if by_world else self._flags(asked & ~met)
            if new.any():
                self.policy.reset(np.flatnonzero(new))
        self._act(batch, rows, worlds, places)
        episodes["asked"] ^= asked
        episodes["met"] |= asked

    def _flags(self, bits: NDArray[np.int64]) -> NDArray[np.int64]:
        """(worlds, its players)"""
        flags: NDArray[np.int64] = bits[:, None] >> self._party.slots & 1
        return flags

    def _act(self, batch: Batch, rows: Indices, worlds: Indices, places: Indices) -> None:
        party, layout, slots = self._party, self._party.layout, self._party.slots[places]
        by_player = len(batch.episodes), len(party.slots), -1
        shown = batch.observations[:, party.observations].reshape(by_player)[worlds, places]
        masks = party.masks[party.first_masks[places] + batch.episodes["situations"][worlds, slots]]
        keys = cycle_keys(batch.minds["chance"]["counter"][worlds, slots], batch.worlds["steps"][worlds])
        given = self.policy.act(shown, masks, self._rng.keyed(keys), rows)
        checked = layout.checked(
            f"the actions of {self.policy.name}", given, (len(rows), *layout.action_shape)
        )
        batch.actions[:, party.actions].reshape(by_player)[worlds, places] = checked.reshape(len(rows), -1)
