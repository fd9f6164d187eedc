"""What a script would do in the caller's place, as actions that the caller can give."""

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.acting import whole_commands
from keepaway.envs.seats import PLAYING, Desk, Episode, Seat, Setup
from keepaway.jit import entry
from keepaway.players.command_box import write_commands
from keepaway.players.mind import Mind, Tracks
from keepaway.players.skills import SKILL_COUNT, plan, size_up
from keepaway.policies.choices import OUTSIDE
from keepaway.policies.interface import COMMANDS, MACRO
from keepaway.policies.roles import scripted_skill
from keepaway.records import Rows
from keepaway.sim.state import LEFT, World


@entry
def advise(
    setups: Rows[Setup],
    seats: Rows[Seat],
    episodes: Rows[Episode],
    worlds: Rows[World],
    minds: Rows[Rows[Mind]],
    tracks: Rows[Rows[Tracks]],
    desks: Rows[Desk],
    slots: Rows[int],
    keeper_script: int,
    taker_script: int,
    advice: NDArray[np.float32],
) -> None:
    """Fill `advice`, (worlds, slots, columns). It is worked out once a cycle, since scripts remember it."""
    model = setups[0].model
    for at in range(len(episodes)):
        episode = episodes[at]
        occasion = ((worlds[at].time + 1) * OUTSIDE + keeper_script) * OUTSIDE + taker_script
        if episode.advised == occasion:
            continue
        episode.advised = occasion
        for agent in range(len(slots)):
            index, row = slots[agent], advice[at, agent]
            seat, mind, own_tracks = seats[index], minds[at][index], tracks[at][index]
            row[0] = 0.0
            if episode.stage != PLAYING or (seat.level == MACRO and not episode.asked >> index & 1):
                continue
            situation = size_up(model, mind, own_tracks)
            plan(model, mind, own_tracks, situation)
            script = keeper_script if mind.side == LEFT else taker_script
            skill = scripted_skill(model, mind, own_tracks, situation, script, 0, desks[0].sheet)
            if seat.level == COMMANDS:
                command, neck = whole_commands(model, mind, own_tracks, situation, skill)
                write_commands(model, command, neck, row)
            else:
                for action in range(SKILL_COUNT):
                    if seat.skills[situation * SKILL_COUNT + action] == skill:
                        row[0] = action
