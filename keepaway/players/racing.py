"""Who can reach the ball, and when.

A run is some turns and then a straight sprint. Motion is linear in the dashes, so a run's outcome is the
drift plus a sprint from rest, read from a table: nothing is simulated cycle by cycle.
"""

import math

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks, ball_after, is_known, pose_of
from keepaway.players.model import HORIZON, Model, Pose, drift
from keepaway.sim.geometry import length, seen_along, squared, whole_unit, within
from keepaway.sim.running import turn_share
from keepaway.sim.state import NOBODY

BACKING_DISTANCE = 2.5  # A player would rather dash backward than turn for a point this near.
_MOST_TURNS = 5


@kernel
def must_turn(ahead: complex, slack: float) -> bool:
    """Whether dashes alone will miss a point, given in the body's frame, by more than `slack`."""
    return abs(ahead.imag) > slack or (ahead.real < 0.0 and not within(ahead, BACKING_DISTANCE))


@kernel
def after_turn(model: Model, ahead: complex, speed: float) -> complex:
    """A point in the body's frame after the best turn toward it, mirrored to lie on the positive side."""
    widest = model.params.maxmoment * turn_share(model.params.inertia_moment, speed)
    turned = seen_along(whole_unit(min(widest, 180.0)), complex(ahead.real, abs(ahead.imag)))
    return turned if turned.imag > 0.0 else complex(length(ahead), 0.0)


@kernel
def line_up(model: Model, pose: Pose, point: complex, cycles: int) -> tuple[int, complex]:
    """The turns needed before a sprint to a point, and the point as seen from the drift after them."""
    ahead = seen_along(pose.heading, point - drift(model, pose, cycles))
    turns, speed = 0, length(pose.vel)
    while turns < _MOST_TURNS and must_turn(ahead, 0.9 * model.reach):
        ahead = after_turn(model, ahead, speed)
        turns, speed = turns + 1, speed * model.params.player_decay
    return turns, ahead


@kernel
def _cycles_to(model: Model, mind: Mind, tracks: Tracks, index: int, point: complex, soon: int) -> int:
    """Estimate the cycles in which a player gets a point within reach. `soon` is a first guess."""
    track = tracks[index]
    if within(point - track.pos, model.reach):
        return 0
    turns, ahead = line_up(model, pose_of(track), point, soon)
    gap, head_start = length(ahead) - model.reach, track.motion_age
    if index == mind.me:
        gap, head_start = abs(ahead.real) - math.sqrt(max(0.0, model.reach**2 - ahead.imag**2)), 0
    elif track.motion_age > 3:
        # With no recent sight of its motion, it is taken to be on its way already.
        turns, gap = 0, length(point - track.pos) - model.reach - 0.5
        head_start = min(track.age, 2) if index >= mind.team_size else 0
    dashes = int(min(max(gap, 0.0) / model.top_speed, 1e6))
    while dashes < HORIZON and model.sprint[dashes] < gap:
        dashes += 1
    return max(1, turns + dashes) - head_start


@kernel
def _quickest(
    model: Model, mind: Mind, tracks: Tracks, first: int, end: int, point: complex, cycle: int
) -> int:
    """Which of the players `first` to `end - 1` is soonest at a point. NOBODY if none is by `cycle`."""
    best, least = NOBODY, cycle
    for index in range(first, end):
        track = tracks[index]
        if within(point - track.pos, (cycle + 1) * model.params.player_speed_max) and is_known(track):
            needed = _cycles_to(model, mind, tracks, index, point, cycle)
            if needed <= least:
                best, least = index, needed
    return best


@kernel
def first_to_ball(model: Model, mind: Mind, tracks: Tracks, first: int, end: int) -> tuple[int, int]:
    """Which of the players `first` to `end - 1` meets the ball first, and when. NOBODY if none does."""
    for cycle in range(HORIZON + 1):
        winner = _quickest(model, mind, tracks, first, end, ball_after(model, mind, cycle), cycle)
        if winner != NOBODY:
            return winner, cycle
    return NOBODY, HORIZON


@kernel
def run_race(model: Model, mind: Mind, tracks: Tracks) -> None:
    """Settle which team-mate goes for the ball, and where it will get it."""
    if not mind.has_news:
        return
    mind.has_news = False
    for cycle in range(HORIZON + 1):
        point = ball_after(model, mind, cycle)
        mate = _quickest(model, mind, tracks, 0, mind.team_size, point, cycle)
        if mate != NOBODY:
            mind.fastest, mind.meeting_point = mate, point
            return
        if _quickest(model, mind, tracks, mind.team_size, len(tracks), point, cycle) != NOBODY:
            break
    # The ball will not roll past an opponent, so the race is to where that one gets it.
    least = 1 << 30
    for index in range(mind.team_size):
        if is_known(tracks[index]):
            needed = _cycles_to(model, mind, tracks, index, point, cycle)
            if needed <= least:
                mind.fastest, least = index, needed
    cycle = first_to_ball(model, mind, tracks, mind.fastest, mind.fastest + 1)[1]
    mind.meeting_point = ball_after(model, mind, cycle)


@kernel
def squared_miss(model: Model, pose: Pose, effort: float, point: complex, cycles: int) -> float:
    """The square of the distance left to a point after running for it. Rough where it is out of reach."""
    bound = model.sprint[cycles] * effort + model.reach
    if not within(point - drift(model, pose, cycles), bound):
        return model.reach**2
    turns, ahead = line_up(model, pose, point, cycles)
    if turns >= cycles:
        return squared(ahead)
    return float(max(0.0, abs(ahead.real) - model.sprint[cycles - turns] * effort) ** 2 + ahead.imag**2)
