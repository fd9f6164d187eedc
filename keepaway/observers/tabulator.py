"""The words of a tape's frames as the named columns of a trace."""

from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa

from keepaway.envs.batch import Batch
from keepaway.envs.options import AGENT, Options
from keepaway.envs.tape import Words, frame_layout
from keepaway.observers.percepts import percept_columns
from keepaway.observers.schema import BELIEF_PARTS, BODY_COMMANDS, ENDINGS, as_labels, as_table, belief_column
from keepaway.players.percepts import percept_scales, with_marks_turned
from keepaway.players.skills import IDLE
from keepaway.policies.choices import CLASSICS
from keepaway.policies.interface import MACRO
from keepaway.sim.modes import MODES
from keepaway.sim.state import LEFT
from keepaway.sim.task import SOCCER

_WIDE = ("episode", "seed", "number")  # They take two words each, and come first.
_STANDING = ("time", "stoppage", "mode", "left_score", "right_score", "left_penalties", "right_penalties")


class Tabulator:
    def __init__(self, options: Options, batch: Batch, percepts: bool) -> None:
        self._names, self._seats, self._caller = options.names, batch.seats, batch.parties.get(AGENT)
        self._scales = percept_scales(batch.setup.model, len(self._names))
        # What the classic teams do cannot be learned from anything but their percepts.
        self._sensing = [percepts or player in CLASSICS for player in options.players]
        self.layout = frame_layout(len(self._names), batch.observations.shape[1], batch.actions.shape[1])
        # Takers pass and mark among as many as there are on either side.
        skills = options.sport.skills((max(options.sizes),) * 2) | {"idle": IDLE}
        self._is_soccer = options.game == SOCCER
        self._labels = {"ending": ENDINGS, "command": BODY_COMMANDS, "mode": dict(enumerate(MODES))}
        self._labels["skill"] = {skill: name for name, skill in skills.items()}

        # A frame in which each word holds its own place.
        frame = np.arange(self.layout.itemsize // 4, dtype=np.int32).view(self.layout)[0]
        self._observations, self._actions = (
            frame[name].view(np.int32) for name in ("observations", "actions")
        )
        left_out = _WIDE if self._is_soccer else _WIDE + _STANDING
        fields = {
            part: (frame["moment"], part) for part in frame["moment"].dtype.names if part not in left_out
        }
        for player, role in zip(self._names, frame["roles"], strict=True):
            fields |= {f"{player}_{part}": (role, part) for part in role.dtype.names}
        for player, beliefs in zip(self._names, frame["beliefs"], strict=True):
            for thing, belief in zip(("ball", *self._names), beliefs, strict=True):
                parts = (part for part in BELIEF_PARTS if (thing, part) != ("ball", "body"))
                fields |= {belief_column(player, thing, part): (belief, part) for part in parts}
        self._fields = [
            (name, part, int(record[part].view(np.int32)), record[part].dtype)
            for name, (record, part) in fields.items()
        ]

    def table(self, words: Words) -> pa.Table:
        """`words` is (words, frames). The table shares its memory."""
        columns: dict[str, Any] = {
            name: words[2 * at : 2 * at + 2].T.copy().view(np.int64)[:, 0] for at, name in enumerate(_WIDE)
        }
        for name, part, place, kind in self._fields:
            if part in self._labels:
                columns[name] = as_labels(words[place], self._labels[part])
            else:
                columns[name] = words[place] != 0 if part in ("final", "obeyed") else words[place].view(kind)
        for player, seat in compress(zip(self._names, self._seats, strict=True), self._sensing):
            rows = words[self._observations[seat.percepts_start : seat.percepts_end]].view(np.float32)
            is_turned = self._is_soccer and seat.new_player.side != LEFT
            columns |= percept_columns(player, self._scales, with_marks_turned(rows) if is_turned else rows)
        for player, seat in zip(self._names, self._seats, strict=True) if self._is_soccer else ():
            columns[f"{player}_type"] = np.full(words.shape[1], seat.new_player.type_id, np.int32)
        return as_table(columns | self._callers_view(words, columns))

    def _callers_view(self, words: Words, columns: dict[str, Any]) -> dict[str, Any]:
        """What an environment's agents were shown and answered, in the frames where they were."""
        view: dict[str, Any] = {}
        if not self._caller:
            return view
        layout, final = self._caller.layout, columns["final"]
        agents = {self._names[slot]: self._seats[slot] for slot in self._caller.slots}
        asked = {
            name: columns[f"{name}_decision"] >= 0 if layout.level == MACRO else ~final for name in agents
        }
        unshown = ~np.logical_or.reduce([final, *asked.values()])
        parts = [f"observes_{name}" for name in layout.feature_names]
        parts += ["action"] if layout.choices else [f"action_{name}" for name in layout.action_names]
        for agent, seat in agents.items():
            shown = words[self._observations[seat.observation_start : seat.observation_end]].view(np.float32)
            given = words[self._actions[seat.action_start : seat.action_end]].view(np.float32)
            shown[:, unshown], given[:, ~asked[agent]] = np.nan, np.nan
            view |= {f"{agent}_{part}": values for part, values in zip(parts, [*shown, *given], strict=True)}
        return view
