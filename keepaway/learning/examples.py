"""What a teacher believed in each cycle, and what it then did."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.setting import Setting
from keepaway.sim.commands import DASH
from keepaway.sim.task import SOCCER

NOT_RECORDED = -2


@dataclass(frozen=True, eq=False)
class Examples:
    """A row for each cycle of each watched player. The rows of a run follow each other, in order of time.

    Attributes:
        beliefs: rows of the observation "belief", from before the command.
        grounds: the rows against which a command's effect is measured. They are `beliefs`, unless those
            were rebuilt from a log: then the true state is nearer to what the teacher believed.
        kinds: DASH, TURN or KICK, of `sim.commands`.
        arguments: (rows, 2), as sent.
        necks: the neck's moment.
        decisions: the macro action, and -1 where there was none to choose.
            NOT_RECORDED in a log, and for a player who gave commands itself.
        episodes: a number that marks the episode, wherever it is met. No fold splits one.
        runs: numbered from 0. A run is one player's part in one episode.
        players: the number in the team, from 0.
        cycles: since the episode began. A cycle with no command has no row, unless in soccer it is a wait.
    """

    setting: Setting
    beliefs: Table
    grounds: Table
    kinds: NDArray[np.int64]
    arguments: NDArray[np.float64]
    necks: NDArray[np.float64]
    decisions: NDArray[np.int64]
    episodes: Indices
    runs: Indices
    players: Indices
    cycles: Indices

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def waits(self) -> NDArray[np.bool_]:
        return np.asarray((self.kinds == DASH) & (self.arguments[:, 0] == 0) & (self.setting.game == SOCCER))

    def __getitem__(self, rows: Any) -> Self:
        columns = {field.name: getattr(self, field.name)[rows] for field in fields(self)[1:]}
        return replace(
            self, **columns | ({"grounds": columns["beliefs"]} if self.grounds is self.beliefs else {})
        )


def joined(pieces: Sequence[Examples]) -> Examples:
    """Runs are numbered anew, so that those of different pieces stay apart."""
    names = [field.name for field in fields(Examples)[1:] if field.name not in ("grounds", "runs")]
    columns = {name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in names}
    shared = all(piece.grounds is piece.beliefs for piece in pieces)
    grounds = columns["beliefs"] if shared else np.concatenate([piece.grounds for piece in pieces])
    begins = np.concatenate([np.diff(piece.runs, prepend=-1) != 0 for piece in pieces])
    return Examples(pieces[0].setting, grounds=grounds, runs=np.cumsum(begins) - 1, **columns)
