"""What a soccer player knew of the match in a trace's frames. It follows from the mode, time and score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.options import Options
from keepaway.envs.soccer.options import SoccerOptions
from keepaway.jit import entry
from keepaway.observers.frames import Frames
from keepaway.players.soccer.mind import (
    OUR_RESTART,
    PLAY_ON,
    THEIR_RESTART,
    SoccerMind,
    Standing,
    hear_referee,
)
from keepaway.records import Rows, zeros
from keepaway.sim import modes
from keepaway.sim.state import LEFT, RIGHT


def soccer_minds(options: Options, frames: Frames, rows: NDArray[np.intp], player: str) -> Any:
    """One for each row, with no beliefs yet. `frames` are whole episodes."""
    assert isinstance(options, SoccerOptions)
    slot, minds = frames.players.index(player), zeros(SoccerMind, len(frames.players))
    options.prime(minds)
    own = minds[[slot]].repeat(len(rows))
    own["side"] = side = options.side_of(slot)
    own["me"], own["team_size"] = slot - (side != LEFT) * options.sizes[0], options.sizes[side != LEFT]
    _hear(own, np.ascontiguousarray(_standings(frames)[rows]))
    return own


def heard_by(side: int, frames: Frames, rows: NDArray[np.intp]) -> dict[str, Any]:
    """Those of the match's columns that a player has from the referee alone, by their names."""
    minds = zeros(SoccerMind, len(rows))
    minds["side"], minds["team_size"] = side, 1
    _hear(minds, np.ascontiguousarray(_standings(frames)[rows]))
    phases = {"play_on": PLAY_ON, "our_restart": OUR_RESTART, "their_restart": THEIR_RESTART}
    return {f"match_{name}": minds["phase"] == phase for name, phase in phases.items()} | {
        "match_lead": minds["lead"]
    }


def _standings(frames: Frames) -> NDArray[np.int64]:
    """(frames, the fields of `Standing`)."""
    names, places = np.unique(frames["mode"], return_inverse=True)
    # A log can have modes in which nothing is played, such as a pause.
    codes = np.array(
        [modes.MODES.index(name) if name in modes.MODES else modes.BEFORE_KICK_OFF for name in names]
    )
    mode, is_setup = codes[places], np.char.startswith(names, "penalty_setup")[places]
    begins = is_setup & (np.diff(mode, prepend=-1) != 0)
    _, firsts, episodes = np.unique(frames["episode"], return_index=True, return_inverse=True)
    begun = np.cumsum(begins)
    penalties = np.maximum(0, begun - (begun - begins)[firsts][episodes] - 1)
    # The spot is in the half of the goal that is used.
    balls = frames["ball_x"] if "ball_x" in frames else np.zeros(len(mode))
    spots = balls[np.maximum.accumulate(np.where(begins, np.arange(len(mode)), 0))]
    lead = frames["left_score"] - frames["right_score"]
    return np.column_stack([mode, frames["time"], lead, np.where(spots > 0, RIGHT, LEFT), penalties]).astype(
        np.int64
    )


@entry
def _hear(minds: Rows[SoccerMind], standings: NDArray[np.int64]) -> None:
    for at in range(len(minds)):
        own = standings[at]
        hear_referee(minds[at], Standing(own[0], own[1], own[2], own[3], own[4]))
