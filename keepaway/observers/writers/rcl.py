"""The command log that goes with a game log."""

from typing import Any

import numpy as np

from keepaway.observers.frames import Frames
from keepaway.observers.logs.standing import KEEPAWAY_CALL
from keepaway.observers.schema import Member
from keepaway.observers.trace import Trace
from keepaway.observers.writers.clock import Stretch
from keepaway.observers.writers.excerpt import UNFINISHED, Excerpt
from keepaway.observers.writers.pieces import Piece, joined, numbers, only, spelled
from keepaway.observers.writers.rcg import team_names
from keepaway.sim.task import KEEPAWAY

_EPISODE_OVER = f"{KEEPAWAY_CALL} 1"
_FROM_SIMULATION = ("command", "argument_1", "argument_2", "turn_neck")


def has_commands(trace: Trace) -> bool:
    return any(f"{player}_command" in trace for player in trace.players)


class CommandLogText:
    """It is used as a `GameLogText` is. A log's commands are written in the words in which they were sent."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt, header = excerpt, excerpt.header
        self._simulated, teams = header.source == "simulation", team_names(header)
        members = {player: Member.named(player) for player in header.players}
        self._senders = {name: f"{teams[each.side]}_{each.number + 1}" for name, each in members.items()}
        parts = _FROM_SIMULATION if self._simulated else ("sent",)
        self.columns = [f"{player}_{part}" for player in header.players for part in parts]
        self.columns += [name for name in ("stoppage", "referee") if name in excerpt.trace]
        self._mode = ""  # The last that was called.
        self._calls_modes = self._simulated and header.game != KEEPAWAY
        self.columns += ["mode", "left_score", "right_score"] * self._calls_modes

    def opening(self) -> str:
        return "0,0\t(referee play_on)\n" if self._simulated and not self._calls_modes else ""

    def lines(self, stretch: Stretch) -> Piece:
        frames = stretch.frames
        stoppage = numbers(frames["stoppage"]) if "stoppage" in frames else "0"
        stamp = joined(numbers(stretch.time), ",", stoppage, "\t")
        pieces = [only(stretch.resumes, stamp, f"(referee {_EPISODE_OVER})\n")]
        pieces += self._calls(frames, stamp) if "referee" in frames else []
        pieces += [self._changes_of_mode(frames, stamp)] if self._calls_modes else []
        for player, sender in self._senders.items():
            if self._simulated:
                pieces.append(
                    only(~frames["final"], stamp, f"Recv {sender}: ", *_commands(frames, player), "\n")
                )
            else:
                sent: Any = frames.table[f"{player}_sent"].combine_chunks().cast("string")
                pieces.append(
                    only(
                        sent.is_valid().to_numpy(zero_copy_only=False), stamp, f"Recv {sender}: ", sent, "\n"
                    )
                )
        # Nothing follows a last episode that was left unfinished, so the field is not reset.
        endings = self._excerpt.endings
        resets = stretch.closes & ((stretch.place < len(endings) - 1) | (endings[-1] != UNFINISHED))
        return joined(*pieces, only(resets, numbers(stretch.end), f",0\t(referee {_EPISODE_OVER})\n"))

    def closing(self) -> str:
        return ""

    def _changes_of_mode(self, frames: Frames, stamp: Piece) -> Piece:
        """A goal is called with the scorer's total."""
        modes = frames["mode"]
        is_new, self._mode = modes != np.append(self._mode, modes[:-1]), modes[-1]
        totals = (
            only(modes == f"goal_{side[0]}", "_", numbers(frames[f"{side}_score"]))
            for side in ("left", "right")
        )
        return only(is_new, stamp, "(referee ", spelled(modes, str), *totals, ")\n")

    def _calls(self, frames: Frames, stamp: Piece) -> list[Piece]:
        """An episode's end is called with its own last frame, since an excerpt may lack the next."""
        skipped = ("", _EPISODE_OVER) if self._excerpt.header.game == KEEPAWAY else ("",)
        texts, kinds = np.unique(frames["referee"], return_inverse=True)
        calls = [[call for call in text.split(",") if call not in skipped] for text in texts.tolist()]
        pieces = []
        for turn in range(max(map(len, calls))):
            made = np.array([each[turn] if turn < len(each) else "" for each in calls])[kinds]
            pieces.append(only(made != "", stamp, "(referee ", spelled(made, str), ")\n"))
        return pieces


def _commands(frames: Frames, player: str) -> list[Piece]:
    kind, first, second, neck = (frames[f"{player}_{part}"] for part in _FROM_SIMULATION)
    # A dash straight ahead is written as old clients send it, which more tools read.
    direction = only((kind == "kick") | (second != 0), " ", numbers(second))
    name: Any = frames.table[f"{player}_command"].combine_chunks().cast("string")
    return [
        only(kind != "", "(", name, " ", numbers(first), direction, ")"),
        "(turn_neck ",
        numbers(neck),
        ")",
    ]
