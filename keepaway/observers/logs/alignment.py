"""Joining an .rcl's commands to an .rcg's frames, and checking the join against the players' counters."""

from collections import Counter
from typing import Any

import numpy as np

from keepaway.observers.logs.rcg import GameLog
from keepaway.observers.logs.rcl import STOPPAGE_BITS, UNSTATED, CommandLog
from keepaway.observers.schema import BODY_COMMANDS, as_labels
from keepaway.rcss.sexp import Places
from keepaway.sim.commands import DASH, DASH_LEFT_LEG, NOTHING
from keepaway.sim.state import MAX_TEAM_SIZE, PRESENT

# Of the commands that counters show, a game's own .rcl has nearly all. One shifted by a frame has two thirds.
_LEAST_AGREEMENT = 0.9


def steps_of(times: Places, commands: CommandLog | None) -> Places:
    """Each frame's step, as an .rcl stamps it.

    Frames of one time count from 0. But of the wait for a kick-off only the last step is logged.
    """
    frames = np.arange(len(times))
    steps = times << STOPPAGE_BITS | frames - np.searchsorted(times, times)
    if commands:
        stamps = np.append(commands.steps, [step for step, _ in commands.calls]).astype(np.int64)
        stamps = stamps[stamps & UNSTATED != UNSTATED]
        waits = {0, *(step >> STOPPAGE_BITS for step, call in commands.calls if call == "before_kick_off")}
        for time in waits.intersection(times.tolist()):
            last = np.searchsorted(times, time, "right") - 1
            steps[last] = stamps[stamps >> STOPPAGE_BITS == time].max(initial=steps[last])
    return steps


def frames_at(steps: Places, stamps: Places) -> Places:
    """The frame of each stamp, or -1. With no stoppage stated, it is the last of its time."""
    frames = np.searchsorted(steps, stamps, "right") - 1
    found = np.append(steps, -1)[frames]
    return np.where((found == stamps) | (found | UNSTATED == stamps), frames, -1)


def slots_of(commands: CommandLog, teams: tuple[str | None, str | None]) -> Any:
    """The sender of each command. Where the names do not tell, the first team to join is the left."""
    swapped = commands.teams[:1] == [teams[1]] or commands.teams[1:] == [teams[0]]
    return (commands.senders.astype(np.int64) ^ swapped) * MAX_TEAM_SIZE + commands.shirts - 1


class Join:
    """
    Attributes:
        columns: each player's commands.
        counts: see docs/logs.md.
        mismatch: why the two logs cannot be of one game, or None.
    """

    def __init__(self, game: GameLog, commands: CommandLog, steps: Places, names: dict[int, str]) -> None:
        self.columns: dict[str, Any] = {}
        self._sent, self._tally = commands.sent, Counter[str]()
        # Counters tell of a frame only if the very next step is logged.
        gaps, next_is_first = np.diff(steps, append=-1), np.append(steps[1:], 1) & UNSTATED == 0
        self._checkable = (gaps == 1) | (next_is_first & (np.diff(steps >> STOPPAGE_BITS, append=-1) == 1))
        first, last = commands.span or (0, 0)
        self._covered = (steps | UNSTATED >= first) & (
            steps | (last & UNSTATED == UNSTATED) * UNSTATED < last
        )
        frames, slots = frames_at(steps, commands.steps), slots_of(commands, game.teams)
        for slot, name in names.items():
            which = np.flatnonzero((slots == slot) & (frames >= 0))
            self._add(name, game.shows.players[slot], which, frames[which])

        tally, received = self._tally, int(np.count_nonzero(commands.sent.of_body))
        tally["unchecked"] = received - tally["carried_out"] - tally["not_carried_out"]
        self.counts: dict[str, Any] = {
            name: tally[name] for name in ("carried_out", "not_carried_out", "unchecked", "lost", "idle")
        }
        shown = tally["lost_within"] + tally["carried_out"]
        # With no cycle in common, only a game in which nobody acted can agree.
        is_foreign = any(game.teams) and not {*game.teams} & {*commands.teams}
        agreement = tally["carried_out"] / shown if shown else float(not (tally["lost"] or is_foreign))
        self.counts["agreement"], self.mismatch = agreement, None
        if agreement < _LEAST_AGREEMENT:
            self.mismatch = (
                f"it has only {agreement:.0%} of the commands that the counters show, in the same cycles"
            )

    def _add(self, name: str, player: dict[str, Any], which: Places, own_frames: Places) -> None:
        kinds, frames, tally = self._sent.kinds[which], len(self._checkable), self._tally
        present = player["events"] & PRESENT != 0
        checkable = self._checkable & present & np.append(present[1:], False)
        rises = np.zeros((max(BODY_COMMANDS) + 1, frames), bool)
        for kind, counter in BODY_COMMANDS.items():
            if kind != DASH_LEFT_LEG:
                rises[kind] = checkable & (np.diff(player[f"count_{counter}"], append=0) > 0)
        of_body = np.isin(kinds, [*BODY_COMMANDS])
        counters = np.where(kinds == DASH_LEFT_LEG, DASH, kinds) * of_body
        counted = rises[counters, own_frames]
        columns, chosen = self._sent.columns(name, frames, which, own_frames, counted)
        obeyed = np.append(counted | ~checkable[own_frames], False)[chosen]
        # A command that only the counters show must not pass for a cycle of doing nothing.
        lost = (chosen < 0) & rises.any(axis=0)
        for part in ("argument_1", "argument_2", "turn_neck"):
            columns[f"{name}_{part}"][lost] = np.nan
        shown = np.where(lost, rises.argmax(axis=0), np.append(kinds, NOTHING)[chosen])
        self.columns |= columns | {
            f"{name}_command": as_labels(shown, BODY_COMMANDS),
            f"{name}_obeyed": obeyed | lost,
        }

        unexplained = rises.copy()
        unexplained[counters, own_frames] = False
        carried_out = int(rises.sum() - unexplained.sum())
        tally["carried_out"] += carried_out
        tally["not_carried_out"] += int(np.count_nonzero(of_body & checkable[own_frames])) - carried_out
        tally["lost"] += int(unexplained.sum())
        tally["lost_within"] += int(unexplained[:, self._covered].sum())
        tally["idle"] += int(np.count_nonzero(checkable & (chosen < 0) & ~lost))
