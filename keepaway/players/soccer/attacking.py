"""Skills with the ball that only soccer has, and how safe each kick is."""

from keepaway.jit import kernel, routine
from keepaway.lanes import root
from keepaway.players.kicking import ARRIVAL_SPEED, kick_with, push_to_place
from keepaway.players.mind import (
    Track,
    Tracks,
    ball_after,
    is_known,
    nearest_opponent,
    own_kick_rate,
    pose_of,
)
from keepaway.players.model import Model, after_moving, drift, push_for
from keepaway.players.moving import turn_toward
from keepaway.players.soccer.mind import SoccerMind
from keepaway.sim.commands import DASH, Command
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH
from keepaway.sim.geometry import clamp, direction_of, length, seen_along, whole_unit, within

FREE = 10.0  # Metres of room or of safety, beyond which more is no better.
STRIKE_SPEED = 2.5
_REACTION = 1.2  # Cycles that an opponent takes to see a kick and turn.
_RUN = 5.0  # How far ahead a dribble looks.


@routine
def safety(model: Model, mind: SoccerMind, tracks: Tracks, target: complex, speed: float) -> float:
    """By how many metres the best placed opponent will miss a kick to a point. Below 0, it will not."""
    start, slowing = mind.ball.pos, 1.0 - model.params.ball_decay
    way, distance, least = direction_of(target - start), length(target - start), FREE
    for index in range(mind.team_size, len(tracks)):
        if not is_known(tracks[index]):
            continue
        offset = seen_along(way, tracks[index].pos - start)
        # Its best chance is a little down the ball's path from where it stands.
        along = clamp(offset.real + 0.6 * abs(offset.imag), min(speed, distance), distance)
        cycles = along / max(speed - 0.55 * slowing * along, 0.1)
        covered = max(0.0, cycles - _REACTION) * model.top_speed + 0.15 * tracks[index].age
        least = min(
            least, min(length(offset - along) - covered, _beside(offset, speed, distance)) - model.reach
        )
    return least


@kernel
def _beside(offset: complex, speed: float, distance: float) -> float:
    """How far from an opponent the ball passes, after its first step."""
    return length(offset - clamp(offset.real, min(speed, distance), distance))


@kernel
def room_at(mind: SoccerMind, tracks: Tracks, point: complex) -> float:
    return min(FREE, root(nearest_opponent(mind, tracks, point)[1]))


@kernel
def inside_by(mind: SoccerMind, point: complex) -> float:
    """How far a point is from going out of play."""
    if not mind.half_field:
        return min(HALF_LENGTH - abs(point.real), HALF_WIDTH - abs(point.imag))
    depth = HALF_LENGTH - point.real * (1.0 if mind.role.real >= 0.0 and not mind.is_goalie else -1.0)
    return min(depth, mind.half_field.real - depth, 0.5 * mind.half_field.imag - abs(point.imag))


@kernel
def lead_point(mind: SoccerMind, mate: Track) -> complex:
    return mate.pos + direction_of(mind.goal - mate.pos)


@kernel
def speed_of_pass(model: Model, distance: float) -> float:
    return min(ARRIVAL_SPEED + distance * (1.0 - model.params.ball_decay), STRIKE_SPEED)


@routine
def best_shot(model: Model, mind: SoccerMind, tracks: Tracks) -> tuple[complex, float]:
    """A point in the goal's mouth, and the safety of a shot at it."""
    # Noise takes a long shot farther off its line.
    half = max(0.0, 0.5 * model.params.goal_width - 0.6 - 0.05 * length(mind.goal - mind.ball.pos))
    best, most = mind.goal, -1e30
    for step in (0.0, -0.5, 0.5, -1.0, 1.0):
        target = mind.goal + 1.0j * half * step
        own = safety(model, mind, tracks, target, STRIKE_SPEED)
        best, most = target if own > most else best, max(own, most)
    return best, most


@routine
def best_run(mind: SoccerMind, tracks: Tracks) -> tuple[complex, float]:
    """A point to dribble toward, and the room there."""
    me = tracks[mind.me]
    forward = direction_of(mind.goal * (1.0 - 4.0 / HALF_LENGTH) - me.pos)
    best, best_room, most = me.pos + forward, 0.0, -1e30
    for angle in (0.0, -35.0, 35.0, -70.0, 70.0, -110.0, 110.0):
        way = forward * whole_unit(angle)
        point = me.pos + way * _RUN
        room = min(room_at(mind, tracks, point), 2.0 * inside_by(mind, point))
        merit = min(room, 7.0) + 4.0 * seen_along(forward, way).real + 1.5 * seen_along(me.heading, way).real
        if merit > most:
            best, best_room, most = point, room, merit
    return best, best_room


@kernel
def dribble(model: Model, mind: SoccerMind, tracks: Tracks) -> Command:
    """Turn to the best run, kick the ball a few strides ahead, and go after it."""
    me, ball, rate = pose_of(tracks[mind.me]), mind.ball, own_kick_rate(model, mind, tracks)
    point, room = best_run(mind, tracks)
    way, me_next = direction_of(point - me.pos), drift(model, me, 1)
    if seen_along(me.heading, way).real < 0.93:
        if within(ball_after(model, mind, 1) - me_next, 0.85 * model.reach):
            return turn_toward(model, me, point, 1)
        return kick_with(model, mind, tracks, rate, push_to_place(model, mind, rate, me_next, way, 0.4))
    dash = Command(DASH, model.params.max_dash_power, 0.0)
    soon = seen_along(me.heading, ball_after(model, mind, 1) - after_moving(model, me, mind.effort, dash).pos)
    rolling = seen_along(me.heading, ball.vel)
    if soon.real > 0.3 and rolling.real > 0.55 and abs(soon.imag + 3.0 * rolling.imag) < 0.7 * model.reach:
        return dash
    strides = int(clamp(room - 2.0, 2.0, 7.0))
    aside = 0.5 if seen_along(me.heading, ball.pos - me.pos).imag > 0.0 else -0.5
    ahead = complex(model.sprint[strides] * mind.effort + 0.6, aside)
    wanted = (drift(model, me, strides + 1) + me.heading * ahead - ball.pos) * (1.0 / model.roll[strides + 1])
    return kick_with(model, mind, tracks, rate, push_for(ball.vel, wanted, rate * model.params.maxpower))


@kernel
def strike(model: Model, mind: SoccerMind, tracks: Tracks, target: complex) -> Command:
    """Kick as hard as can be. If that is weak and there is time, lay the ball ready first."""
    me, ball, rate = pose_of(tracks[mind.me]), mind.ball, own_kick_rate(model, mind, tracks)
    wanted = direction_of(target - ball.pos) * model.params.ball_speed_max
    push = push_for(ball.vel, wanted, rate * model.params.maxpower)
    is_ready = rate > 0.9 * model.params.kick_power_rate and within(ball.vel, 0.5)
    if within(ball.vel + push, 0.8 * STRIKE_SPEED) and not is_ready and room_at(mind, tracks, ball.pos) > 2.5:
        push = push_to_place(model, mind, rate, drift(model, me, 1), me.heading, 0.2)
    return kick_with(model, mind, tracks, rate, push)


@routine
def best_clearance(model: Model, mind: SoccerMind, tracks: Tracks) -> complex:
    best, most = mind.goal, -1e30
    for angle in (-20.0, 20.0, -45.0, 45.0, 0.0, -70.0, 70.0):
        point = mind.ball.pos + direction_of(mind.goal - mind.ball.pos) * whole_unit(angle) * 20.0
        merit = min(safety(model, mind, tracks, point, STRIKE_SPEED), 3.0) - 0.015 * abs(angle)
        merit += 0.5 * min(inside_by(mind, point + 0.5 * (point - mind.ball.pos)), 0.0)
        best, most = point if merit > most else best, max(merit, most)
    return best
