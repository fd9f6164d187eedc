"""The `press` takers: one goes for the ball, and the others cut the passing lanes.

Each works out everyone's job from its own beliefs, so they need no words to agree.
"""

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks, is_known, nearest, rank_from_me
from keepaway.players.model import Model
from keepaway.players.positioning import lane_spot, next_pass
from keepaway.players.racing import first_to_ball
from keepaway.players.skills import CUT, INTERCEPT
from keepaway.sim.geometry import angle_of, length, seen_along, within
from keepaway.sim.state import NOBODY

_LATE_CYCLES = 2  # A taker contests a ball that it would reach no more than this after a keeper.
_JOINING_DISTANCE = 5.0
_METRES_PER_DEGREE = 0.05  # How much farther a taker goes for a lane that the presser leaves more open.


@kernel
def press(model: Model, mind: Mind, tracks: Tracks) -> int:
    passer, pass_from, cycles = next_pass(model, mind, tracks)
    presser, needed = first_to_ball(model, mind, tracks, 0, mind.team_size)
    if presser == NOBODY or needed > cycles + _LATE_CYCLES:
        presser = nearest(tracks, 0, mind.team_size, pass_from)[0]
    if presser in (mind.me, NOBODY) or within(tracks[mind.me].pos - pass_from, _JOINING_DISTANCE):
        return INTERCEPT
    busy = 1 << presser | (0 if passer == NOBODY else 1 << passer)
    while True:
        cutter, receiver = _best_pair(mind, tracks, pass_from, tracks[presser].pos, busy)
        if cutter == NOBODY:
            return INTERCEPT
        if cutter == mind.me:
            return CUT + rank_from_me(mind, tracks, receiver)
        busy |= 1 << cutter | 1 << receiver


@kernel
def _best_pair(
    mind: Mind, tracks: Tracks, pass_from: complex, presser: complex, busy: int
) -> tuple[int, int]:
    """The taker, and the keeper whose lane it should cut, among those whose bits are not `busy`."""
    cutter, receiver, least = NOBODY, NOBODY, 1e30
    for keeper in range(mind.team_size, len(tracks)):
        if busy >> keeper & 1 or not is_known(tracks[keeper]):
            continue
        target = tracks[keeper].pos
        opening = abs(angle_of(seen_along(target - pass_from, presser - pass_from)))
        for taker in range(mind.team_size):
            pos = tracks[taker].pos
            cost = length(lane_spot(pass_from, target, pos) - pos) - _METRES_PER_DEGREE * opening
            if cost < least and is_known(tracks[taker]) and not busy >> taker & 1:
                cutter, receiver, least = taker, keeper, cost
    return cutter, receiver
