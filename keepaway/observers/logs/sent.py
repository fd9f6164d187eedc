"""What players sent, as an .rcl or an .lsf has it, and the columns that come of it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from keepaway.observers.logs.texts import cut_out, joined_by_frame
from keepaway.observers.schema import BODY_COMMANDS, as_column, as_labels
from keepaway.rcss.parsing import LARGEST, NUMERIC_FORMS, read_commands
from keepaway.rcss.sexp import NUMBER, Places, Scan, code_of
from keepaway.sim.commands import DASH_LEFT_LEG, DASH_RIGHT_LEG, NOTHING, TURN_NECK, Command

_DONE = code_of("done")
_WITH_OTHER_FORMS = (code_of("dash"), code_of("tackle"))


class Sent(NamedTuple):
    """Commands in the order of arrival. The kind is NOTHING for those that move neither body nor neck."""

    kinds: NDArray[np.int8]
    arguments: NDArray[np.float32]  # (commands, 2)
    texts: Any

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        kinds, arguments, texts = zip(*pieces, strict=True)
        return cls(np.concatenate(kinds), np.concatenate(arguments), pa.concat_arrays(texts))

    @property
    def of_body(self) -> NDArray[np.bool_]:
        return np.isin(self.kinds, [*BODY_COMMANDS])

    def columns(
        self, player: str, frames: int, which: Places, own_frames: Places, preferred: NDArray[np.bool_]
    ) -> tuple[dict[str, Any], Places]:
        """One player's columns, from `which` commands and the frames that those are in.

        Of a frame's commands for the body, the first that is `preferred` is taken, or else the first. Also
        give each frame's choice among `which`, or -1.
        """
        kinds = self.kinds[which]
        body = np.isin(kinds, [*BODY_COMMANDS])
        chosen = _first_in_frame(frames, own_frames, body & preferred)
        chosen = np.where(chosen >= 0, chosen, _first_in_frame(frames, own_frames, body))
        neck = _first_in_frame(frames, own_frames, kinds == TURN_NECK)
        # The place -1 is that of a last row, which stands for no command.
        arguments = np.vstack([self.arguments[which], np.zeros((1, 2), np.float32)])
        columns = {
            "command": as_labels(np.append(kinds, NOTHING)[chosen], BODY_COMMANDS),
            "argument_1": arguments[chosen, 0],
            "argument_2": arguments[chosen, 1],
            "turn_neck": arguments[neck, 0],
            "sent": joined_by_frame(self.texts.take(as_column(which)), own_frames, frames),
        }
        return {f"{player}_{part}": values for part, values in columns.items()}, chosen


def _first_in_frame(frames: int, own_frames: Places, wanted: NDArray[np.bool_]) -> Places:
    candidates, chosen = np.flatnonzero(wanted), np.full(frames, -1)
    found, firsts = np.unique(own_frames[candidates], return_index=True)
    chosen[found] = candidates[firsts]
    return chosen


def read_sent(scan: Scan, spans: NDArray[np.bool_]) -> tuple[Sent, Places]:
    """The commands in some of a scan's spans, and the span of each. Those ahead of a fault count."""
    nodes = scan.nodes
    lists = np.flatnonzero((nodes["depth"] == 0) & (nodes["after"] > 0))
    owners, heads = scan.spans_of(lists), scan.heads(lists)
    kept = spans[owners] & (heads != _DONE)
    lists, owners, heads = lists[kept], owners[kept], heads[kept]
    own, parts = nodes.take(lists), nodes.take(lists[:, None] + [2, 3])
    counts = own["after"] - lists - 2
    given = counts[:, None] > [0, 1]
    numeric = ((parts["kind"] == NUMBER) | ~given).all(axis=1)
    kinds = np.full(len(lists), NOTHING, np.int8)
    for (name, count), kind in NUMERIC_FORMS.items():
        kinds[(heads == code_of(name)) & (counts == count) & numeric] = kind
    arguments = np.where(given, parts["value"], 0.0).clip(-LARGEST, LARGEST).astype(np.float32)
    for at in np.flatnonzero((kinds == NOTHING) & np.isin(heads, _WITH_OTHER_FORMS)):
        with suppress(ValueError):
            kinds[at], *arguments[at] = _as_one(read_commands(scan.source(lists[at])))
    return Sent(kinds, arguments, cut_out(scan.text, own["start"], own["end"])), owners


def _as_one(given: Any) -> Command:
    """A dash of separate legs is kept as the power of each."""
    commands: list[Command] = [*given]
    powers = {command.kind: command.first for command in reversed(commands)}
    if commands[0].kind in (DASH_LEFT_LEG, DASH_RIGHT_LEG):
        return Command(DASH_LEFT_LEG, powers.get(DASH_LEFT_LEG, 0.0), powers.get(DASH_RIGHT_LEG, 0.0))
    return commands[0]
