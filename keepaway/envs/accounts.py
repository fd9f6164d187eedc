"""The bookkeeping on either side of a caller's step. It is compiled, so one world is as quick as many."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.loop import end_episode
from keepaway.envs.seats import PLAYING, Episode, Setup
from keepaway.jit import entry
from keepaway.overrides import overridable
from keepaway.players.features import Row
from keepaway.players.skills import SITUATIONS
from keepaway.records import Rows
from keepaway.sim.endings import CUT_OFF, UNDER_WAY
from keepaway.sim.state import NOBODY, Players, World

# The columns of a world's account.
ACCOUNT_WIDTH = 4
(
    ENDING,
    DECIDES,  # The first agent whose action is needed, or NOBODY.
    LAST_TO_DECIDE,
    STEPS,
) = range(ACCOUNT_WIDTH)

_SITUATION_COUNT = len(SITUATIONS)


def end_flags(ending: Any) -> tuple[Any, Any]:
    """Whether an ending, or each of an array, terminates its episode, and whether it truncates it."""
    return (ending != UNDER_WAY) & (ending != CUT_OFF), ending == CUT_OFF


@entry
def hand_in(
    episodes: Rows[Episode],
    slots: Rows[int],
    start: int,
    macro: bool,
    given: Row,
    actions: NDArray[np.float32],
) -> None:
    """Copy the caller's actions to its columns, from `start` on. A macro action is the decider's."""
    width, everyone = len(given) // len(episodes), 0
    for slot in slots:
        everyone |= 1 << slot
    for at in range(len(episodes)):
        episode = episodes[at]
        episode.steps += 1
        episode.asked &= ~(1 << slots[episode.decider] if macro else everyone)
        row, source = actions[at, start + (episode.decider if macro else 0) :], given[at * width :]
        for column in range(width):
            row[column] = source[column]


@overridable
def pay(setup: Setup, episode: Episode, world: World, players: Players, slot: int) -> float:
    """A player's reward for the time since the last step. Takers pay for every cycle."""
    return float((world.steps - episode.paid) * players[slot].side)


@entry
def settle(
    setups: Rows[Setup],
    episodes: Rows[Episode],
    worlds: Rows[World],
    players: Rows[Players],
    slots: Rows[int],
    max_steps: int,
    mask_table: NDArray[np.int8],
    masks: NDArray[np.int8],
    accounts: NDArray[np.int64],
    rewards: NDArray[np.float64],
) -> None:
    """Fill the last three. Nothing is paid, and no ending is told, before an episode's first step.

    `rewards` has a column for each agent, and then one for the mean of the first agent's team.
    """
    for at in range(len(episodes)):
        episode, world, account = episodes[at], worlds[at], accounts[at]
        if episode.stage == PLAYING and episode.steps >= max_steps:
            end_episode(episode, world)
        total, mates = 0.0, 0
        for agent in range(len(slots)):
            reward = pay(setups[0], episode, world, players[at], slots[agent]) if episode.steps else 0.0
            is_mate = players[at][slots[agent]].side == players[at][slots[0]].side
            rewards[at, agent], total, mates = reward, total + reward * is_mate, mates + is_mate
        rewards[at, len(slots)], episode.paid = total / mates, world.steps if episode.steps else 0
        account[ENDING] = world.ending if episode.steps else UNDER_WAY
        account[DECIDES] = NOBODY
        for agent in range(len(slots) - 1, -1, -1):
            if episode.asked >> slots[agent] & 1:
                account[DECIDES] = episode.decider = agent
            mask, source = (
                masks[at, agent],
                mask_table[agent * _SITUATION_COUNT + episode.situations[slots[agent]]],
            )
            for action in range(len(mask)):
                mask[action] = source[action]
        account[LAST_TO_DECIDE], account[STEPS] = episode.decider, episode.steps
