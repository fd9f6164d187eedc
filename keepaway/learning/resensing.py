"""Beliefs for a log, which has only true states: our players sense its states, and send its commands."""

from typing import Any

import numpy as np

from keepaway.envs.batch import Batch
from keepaway.envs.following import BALL_STATE, PLAYER_STATE
from keepaway.envs.options import AGENT, check_options
from keepaway.envs.seats import UNUSED
from keepaway.observers.frames import Frames
from keepaway.observers.rebuilding import sent_rows
from keepaway.policies.learned.parts import Table
from keepaway.sim.task import TEAMS

_SPACES = {"actions": "commands", "observations": "belief"}


def resensed_rows(frames: Frames, game: dict[str, Any], seed: int) -> Table:
    """(frames, players, width): rows of "belief". `frames` are whole episodes, played side by side."""
    numbers, firsts, lengths = np.unique(frames["episode"], return_index=True, return_counts=True)
    given = game | _SPACES | dict.fromkeys(TEAMS[frames.header.game].values(), AGENT)
    given |= {"max_cycles": len(frames) + 1, "params": game["params"] | {"half_time": -1}}
    batch = Batch(check_options(given, agents=True), len(firsts))
    models, everything = np.array([batch.setup.model]), np.arange(len(frames))
    commands = np.nan_to_num(
        np.hstack([sent_rows(models, frames, everything, player) for player in frames.players])
    )
    names = [f"ball_{part}" for part in BALL_STATE]
    names += [f"{player}_{part}" for player in frames.players for part in PLAYER_STATE]
    states = np.nan_to_num(frames.stack(names).astype(np.float32))

    followed = batch.follow_states(len(names))
    followed[:] = states[firsts]
    batch.start(seed, numbers)
    rows = np.zeros((len(frames), batch.observations.shape[1]), np.float32)
    for cycle in range(lengths.max()):
        while not batch.advance():
            pass
        going = np.flatnonzero(lengths > cycle)
        now = firsts[going] + cycle
        rows[now] = batch.observations[going]
        batch.actions[going, : commands.shape[1]] = commands[now]
        followed[going] = states[np.minimum(now + 1, len(states) - 1)]
        batch.episodes["asked"] = 0
        batch.episodes["stage"][lengths <= cycle + 1] = UNUSED
    return rows.reshape(len(frames), len(frames.players), -1)
