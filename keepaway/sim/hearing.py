"""Who hears whom. The words stay with the speaker: the simulation never reads them."""

from keepaway.jit import kernel
from keepaway.sim.chance import pick
from keepaway.sim.geometry import squared
from keepaway.sim.params import Params
from keepaway.sim.state import NOBODY, Player, Players, World

TEAM_MATES, OPPONENTS = range(2)


@kernel
def say(params: Params, players: Players, index: int, characters: int) -> bool:
    """Let a message wait at every ear in range. Tell whether it was short enough to be said."""
    if characters > params.say_msg_size:
        return False
    speaker = players[index]
    speaker.counts.say += 1
    for listener in players:
        if squared(listener.pos - speaker.pos) <= params.audio_cut_dist**2:
            listener.ears.speakers |= 1 << index
    speaker.ears.speakers &= ~(1 << index)
    return True


@kernel
def next_heard(params: Params, world: World, players: Players, listener: Player, team: int) -> int:
    """Take in one waiting message of a team, at random, and give its speaker.

    When the listener can take in no more the rest are dropped, and the answer is NOBODY.
    """
    ears = listener.ears
    if not ears.speakers:
        return NOBODY
    side = listener.side if team == TEAM_MATES else -listener.side
    waiting, count = 0, 0
    for index in range(len(players)):
        speaks = (ears.speakers >> index) & (players[index].side == side)
        waiting, count = waiting | speaks << index, count + speaks
    if count == 0 or ears.capacity[team] < params.hear_decay:
        ears.speakers &= ~waiting
        return NOBODY
    speaker, to_skip = 0, pick(world.sensing, count)
    for index in range(len(players)):
        to_skip -= (waiting >> index) & 1
        speaker += to_skip >= 0
    ears.speakers &= ~(1 << speaker)
    ears.capacity[team] -= params.hear_decay
    return speaker


@kernel
def rest_ears(params: Params, player: Player) -> None:
    for team in (TEAM_MATES, OPPONENTS):
        player.ears.capacity[team] = min(params.hear_max, player.ears.capacity[team] + params.hear_inc)
