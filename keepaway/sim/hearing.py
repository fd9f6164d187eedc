"""Who hears whom. The words stay with the speaker: the simulation never reads them."""

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.sim.chance import pick
from keepaway.sim.geometry import squared, within
from keepaway.sim.params import Params
from keepaway.sim.state import NOBODY, Player, Players, World

TEAM_MATES, OPPONENTS = range(2)


@kernel
def speak(params: Params, speaker: Player, characters: int) -> bool:
    """Tell whether a message is short enough to be said. If so, `carry_voices` takes it further."""
    said = characters <= params.say_msg_size
    speaker.counts.say += said
    return said


@kernel
def carry_voices(params: Params, players: Players, speakers: int) -> None:
    """Let the messages of the players whose bits are set wait at every ear in range."""
    all_in_range = True
    for player in players:
        all_in_range &= within(player.pos, 0.49 * params.audio_cut_dist)
    for index in range(len(players)):
        listener, audible = players[index], speakers & ~(1 << index)
        if rarely(not all_in_range):
            for other in range(len(players)):
                audible &= ~((squared(listener.pos - players[other].pos) > params.audio_cut_dist**2) << other)
        listener.ears.speakers |= audible


@kernel
def next_heard(params: Params, world: World, players: Players, listener: Player, team: int) -> int:
    """Take in one waiting message of a team, at random, and give its speaker.

    When the listener can take in no more the rest are dropped, and the answer is NOBODY.
    """
    ears = listener.ears
    waiting = ears.speakers & (ears.team if team == TEAM_MATES else ~ears.team)
    if not waiting or ears.capacity[team] < params.hear_decay:
        ears.speakers &= ~waiting
        return NOBODY
    count, rest = 0, waiting
    while rest:
        count, rest = count + 1, rest & (rest - 1)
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
