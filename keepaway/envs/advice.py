"""What a script would do in the caller's place, as actions that the caller can give.

Scripts remember what they did, so advice is worked out on a copy of the mind. Only when the caller has
followed it does the copy's memory become the player's.
"""

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.acting import whole_commands
from keepaway.envs.seats import PLAYING, Desk, Episode, Seat, Setup, model_of
from keepaway.hints import overwrite
from keepaway.jit import entry, kernel
from keepaway.players.command_box import write_commands
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.players.skills import SKILL_COUNT, plan, size_up
from keepaway.policies.choices import RANDOM, SCRIPTS
from keepaway.policies.interface import COMMANDS, MACRO
from keepaway.policies.roles import must_choose, scripted_skill
from keepaway.records import Rows
from keepaway.sim.chance import uniform
from keepaway.sim.state import LEFT

_SCRIPT_COUNT = len(SCRIPTS)
_LATEST_BITS = 2 * _SCRIPT_COUNT


def script_bits(left: int, right: int) -> int:
    """From the number of each team's script."""
    return 1 << left | 1 << _SCRIPT_COUNT + right


@entry
def advise(
    setups: Rows[Setup],
    seats: Rows[Seat],
    episodes: Rows[Episode],
    minds: Rows[Rows[Mind]],
    tracks: Rows[Rows[Tracks]],
    actions: NDArray[np.float32],
    desks: Rows[Desk],
    slots: Rows[int],
    scripts: int,
    advice: NDArray[np.float32],
) -> None:
    """Fill a zeroed `advice`, (worlds, slots, columns), from the scripts whose `script_bits` are given.

    With no bits, review instead the actions just handed in against all the advice asked for since the last.
    """
    desk = desks[0]
    for at in range(len(episodes)):
        episode = episodes[at]
        asked_for = episode.advised
        episode.advised = (asked_for >> _LATEST_BITS | scripts) << _LATEST_BITS | scripts if scripts else 0
        for agent in range(len(slots)):
            index, row = slots[agent], advice[at, agent]
            seat, mind, own_tracks = seats[index], minds[at][index], tracks[at][index]
            if episode.stage != PLAYING or (seat.level == MACRO and agent != episode.decider):
                continue
            model = model_of(setups[0], seat)
            first_bit = 0 if mind.side == LEFT else _SCRIPT_COUNT
            candidates = scripts if scripts else asked_for * (seat.level == COMMANDS)
            chance, drew = mind.chance.counter, not scripts and _has_drawn(model, mind, own_tracks, asked_for)
            # Two scripts can give one command and mean different things. Then the last asked is believed.
            for bit in range(2 * _LATEST_BITS):
                script = bit % _LATEST_BITS - first_bit
                if candidates >> bit & 1 and 0 <= script < _SCRIPT_COUNT:
                    overwrite(desk.mind, mind)
                    _write_action(model, seat, script, desk, own_tracks, row)
                    if not scripts and _begins_with(actions[at, seat.action_start :], row):
                        overwrite(mind, desk.mind)
                        break
            mind.chance.counter = chance
            if drew:
                uniform(mind.chance)


@kernel
def _has_drawn(model: Model, mind: Mind, tracks: Tracks, asked_for: int) -> bool:
    """A random choice is spent whether it is followed or not."""
    was_asked = asked_for >> _LATEST_BITS + RANDOM & 1 != 0
    return was_asked and must_choose(mind, tracks, size_up(model, mind, tracks))


@kernel
def _write_action(model: Model, seat: Seat, script: int, desk: Desk, tracks: Tracks, row: Row) -> None:
    situation = size_up(model, desk.mind, tracks)
    plan(model, desk.mind, tracks, situation)
    skill = scripted_skill(model, desk.mind, tracks, situation, script, 0, desk.sheet)
    if seat.level == COMMANDS:
        command, neck = whole_commands(model, desk.mind, tracks, situation, skill)
        write_commands(model, command, neck, row)
    else:
        for action in range(SKILL_COUNT):
            if seat.skills[situation * SKILL_COUNT + action] == skill:
                row[0] = action


@kernel
def _begins_with(actions: Row, row: Row) -> bool:
    same = True
    for column in range(len(row)):
        same &= actions[column] == row[column]
    return same
