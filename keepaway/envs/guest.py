"""A user's object at play in a batch: one call answers for all the worlds."""

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.batch import Batch, Party
from keepaway.policies.interface import MACRO, UserPolicy
from keepaway.policies.row_generator import RowGenerator
from keepaway.sim.chance import cycle_keys


class Guest:
    """Its rows are numbered by world, and within a world by player."""

    def __init__(self, policy: UserPolicy, party: Party) -> None:
        self.policy, self._party, self._rng = policy, party, RowGenerator()
        # Memory that is kept by position needs every row in its place, even one whose episode is over.
        self.needs_all_rows = policy.remembers and not policy.takes_rows and party.layout.level != MACRO

    def answer(self, batch: Batch, ready: NDArray[np.bool_]) -> None:
        """Act for each of its players who is asked in a world that is `ready`."""
        party, episodes = self._party, batch.episodes
        asked = episodes["asked"] * ready & party.bits
        if not asked.any():
            return
        if self.policy.remembers and len(new := self._rows(asked & ~episodes["met"])):
            self.policy.player.reset(new)
        rows = np.arange(len(asked) * len(party.slots)) if self.needs_all_rows else self._rows(asked)
        worlds, places = np.divmod(rows, len(party.slots))
        slots, layout = party.slots[places], party.layout
        shown = batch.observations[:, party.observations].reshape(len(asked), len(party.slots), -1)
        masks = party.masks[party.first_masks[places] + episodes["situations"][worlds, slots]]
        keys = cycle_keys(batch.minds["chance"]["counter"][worlds, slots], batch.worlds["time"][worlds])
        given = self.policy.act(shown[worlds, places], masks, self._rng.keyed(keys), rows)
        checked = layout.checked(
            f"the actions of {self.policy.name}", given, (len(slots), *layout.action_shape)
        )
        actions = batch.actions[:, party.actions].reshape(len(asked), len(party.slots), -1)
        actions[worlds, places] = checked.reshape(len(slots), -1)
        episodes["asked"] ^= asked
        episodes["met"] |= asked

    def _rows(self, bits: NDArray[np.int64]) -> NDArray[np.intp]:
        return np.flatnonzero(bits[:, None] >> self._party.slots & 1)
