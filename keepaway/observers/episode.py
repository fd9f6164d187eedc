"""One episode of a trace."""

from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa

from keepaway.observers.frames import Frames
from keepaway.observers.schema import Header
from keepaway.observers.steps import Stepper, Steps


class Episode(Frames):
    """Its frames are read when they are first needed. A simulated one has a last frame with the final state.

    Attributes:
        label: its value in the column `episode`.
        seed, number: what settles its chance, in a simulation. Otherwise None.
        length: in cycles.
        ending: such as "out", "taken" or "time_over", or "unknown" where a log does not tell.
            None if it was left unfinished.
    """

    def __init__(self, header: Header, entry: Any, fetch: Callable[[], pa.Table]) -> None:
        self._table: pa.Table | None = None
        super().__init__(header, int(entry["rows"]), fetch)
        simulated = header.source == "simulation"
        self.label, self.length = int(entry["episode"]), int(entry["length"])
        self.seed = int(entry["seed"]) if simulated else None
        self.number = int(entry["number"]) if simulated else None
        self.ending = str(entry["ending"]) or None

    def __repr__(self) -> str:
        return f"<Episode {self.label}: {self.length:,} cycles, {self.ending or 'unfinished'}>"

    @property
    def table(self) -> pa.Table:
        if self._table is None:
            self._table = super().table
        return self._table

    @property
    def terminated(self) -> bool:
        """Whether the rules ended it."""
        return self.ending not in (None, "cut_off")

    @property
    def truncated(self) -> bool:
        """Whether a time limit, or the end of the recording, did."""
        return not self.terminated

    def steps(
        self,
        actions: str | None = None,
        observations: str | None = None,
        agents: Sequence[str] | str | None = None,
    ) -> Steps:
        """As an environment's steps. The defaults are the recorded spaces, and its agents or the keepers."""
        stepper = Stepper(self.header, actions, observations, agents)
        return stepper.steps(self, self.length, self.ending, self.terminated)
