"""What a player sees: the content of a `see` message, as a list of sightings."""

from typing import NamedTuple

from keepaway.jit import kernel, rarely
from keepaway.records import Record, Rows
from keepaway.sim.chance import happens, normal
from keepaway.sim.distances import rounded_distance
from keepaway.sim.field import (
    HALF_LENGTH,
    HALF_WIDTH,
    LANDMARK_COUNT,
    LINE_NORMALS,
    landmark_near,
    landmark_position,
)
from keepaway.sim.geometry import (
    DEGREES,
    angle_of,
    length,
    nearest_whole,
    quantise,
    seen_along,
    squared,
    unit,
    wrap,
)
from keepaway.sim.params import Params
from keepaway.sim.state import Player, Players, World

LANDMARK, BALL, PLAYER, LINE = range(4)
MAX_LINES = 2


class Sighting(Record):
    """One object in a picture. It holds nothing that the server's message would not."""

    kind: int
    which: int  # A landmark's or line's index, or a player's number (0 if it cannot be told).
    side: int  # 0 if it cannot be told.
    in_view: bool  # If not, the object is only felt, near by.
    detailed: bool  # Whether the changes, and a player's body and head, are filled in.
    goalie: bool
    pointing: bool
    tackling: bool
    kicking: bool
    distance: float
    direction: float
    dist_change: float
    dir_change: float
    body: float
    head: float
    arm: float


Picture = Rows[Sighting]


class _Eye(NamedTuple):
    gaze: complex  # The face's unit vector.
    focus: complex  # From the player to its focus point.


class _Optics(NamedTuple):
    """How one kind of object is seen."""

    quantize_step: float
    noise_rate: float
    focus_noise_rate: float
    horizon: float
    # Detail is always there up to the first distance, and never from the second on.
    far: float
    too_far: float


@kernel
def look(
    params: Params, world: World, players: Players, index: int, landmarks_wanted: int, picture: Picture
) -> int:
    """Fill `picture` with what a player sees, and count the sightings.

    They come in the message's order: landmarks, ball, players, lines. With fewer landmarks wanted than
    there are, the nearest that are visible are given. `picture` needs room for them all.
    """
    me = players[index]
    eye = _eye_of(me)
    count = _see_landmarks(params, world, me, eye, landmarks_wanted, picture)

    kind = me.type
    optics = _Optics(
        params.quantize_step,
        kind.dist_noise_rate,
        kind.focus_dist_noise_rate,
        kind.ball_max_observation_length,
        kind.ball_vel_far_length,
        kind.ball_vel_too_far_length,
    )
    if _sight(params, world, me, eye, optics, world.ball.pos, world.ball.vel, picture[count]):
        picture[count].kind = BALL
        count += 1

    optics = _Optics(
        params.quantize_step,
        kind.dist_noise_rate,
        kind.focus_dist_noise_rate,
        kind.player_max_observation_length,
        kind.unum_far_length,
        kind.unum_too_far_length,
    )
    for other_index in range(len(players)):
        other, sighting = players[other_index], picture[count]
        if other_index != index and _sight(params, world, me, eye, optics, other.pos, other.vel, sighting):
            _describe_player(params, world, me, other, sighting)
            count += 1
    return _see_lines(params, me, eye.gaze, picture, count)


@kernel
def look_at_landmarks(params: Params, world: World, me: Player, picture: Picture) -> int:
    """Fill `picture` with all the landmarks of a player's last look. Later draws are not changed by it."""
    counter = world.sensing.counter
    count = _see_landmarks(params, world, me, _eye_of(me), LANDMARK_COUNT, picture)
    world.sensing.counter = counter
    return count


@kernel
def _eye_of(me: Player) -> _Eye:
    face = me.body + me.neck
    focused = me.eyes.focus_dist > 0.0 and me.version >= 18
    return _Eye(unit(face), unit(face + me.eyes.focus_dir) * me.eyes.focus_dist if rarely(focused) else 0.0j)


@kernel
def _see_landmarks(params: Params, world: World, me: Player, eye: _Eye, wanted: int, picture: Picture) -> int:
    optics = _Optics(
        params.quantize_step_l,
        me.type.land_dist_noise_rate,
        me.type.land_focus_dist_noise_rate,
        me.type.flag_max_observation_length,
        me.type.flag_chg_far_length,
        me.type.flag_chg_too_far_length,
    )
    count = 0
    for rank in range(LANDMARK_COUNT):
        if count == wanted:
            break
        which = rank if wanted == LANDMARK_COUNT else landmark_near(me.pos, rank)
        sighting = picture[count]
        if _sight(
            params, world, me, eye, optics, landmark_position(which, params.goal_width), 0.0j, sighting
        ):
            sighting.kind, sighting.which = LANDMARK, which
            count += 1
    return count


@kernel
def _sight(
    params: Params,
    world: World,
    me: Player,
    eye: _Eye,
    optics: _Optics,
    pos: complex,
    vel: complex,
    sighting: Sighting,
) -> bool:
    """Measure an object, if it is in view or near enough to feel."""
    offset = pos - me.pos
    distance = length(offset)
    direction = angle_of(seen_along(eye.gaze, offset))
    sighting.in_view = abs(direction) < 0.5 * me.eyes.angle and distance < optics.horizon
    if not sighting.in_view and distance > params.visible_distance:
        return False
    from_focus = length(offset - eye.focus) if rarely(squared(eye.focus) > 0.0) else distance
    if me.eyes.gaussian:
        deviation = distance * optics.noise_rate + from_focus * optics.focus_noise_rate
        reported = max(0.0, distance + normal(world.sensing, deviation))
    else:
        reported = rounded_distance(distance, optics.quantize_step)
        if rarely(from_focus != distance):
            focus_error = rounded_distance(from_focus, optics.quantize_step) - from_focus
            reported = max(0.0, 0.5 * (distance + reported + focus_error))
        reported = quantise(reported, 0.1)
    sighting.distance = reported
    sighting.direction = _in_whole_degrees(me, direction)
    sighting.detailed = sighting.in_view and not _is_lost(world, reported, optics.far, optics.too_far)
    if sighting.detailed:
        rates = seen_along(offset, vel - me.vel) * (1.0 / (distance * distance + 1e-300))
        sighting.dir_change = quantise(rates.imag * DEGREES, 0.1)
        if me.eyes.gaussian:
            sighting.dist_change = quantise(rates.real * reported, 0.01)
        else:
            sighting.dist_change = quantise(rates.real, 0.02) * reported
    return True


@kernel
def _in_whole_degrees(me: Player, angle: float) -> float:
    return nearest_whole(angle) if me.version >= 7 else float(int(angle))


@kernel
def _is_lost(world: World, distance: float, far: float, too_far: float) -> bool:
    return distance > far and (
        distance >= too_far or happens(world.sensing, (distance - far) / (too_far - far))
    )


@kernel
def _describe_player(params: Params, world: World, me: Player, other: Player, sighting: Sighting) -> None:
    far, too_far = (
        (me.type.team_far_length, me.type.team_too_far_length) if me.version >= 18 else (40.0, 60.0)
    )
    has_team = sighting.in_view and not _is_lost(world, sighting.distance, far, too_far)
    sighting.kind = PLAYER
    sighting.detailed = sighting.detailed and has_team
    sighting.side = other.side if has_team else 0
    sighting.which = other.number if sighting.detailed else 0
    sighting.goalie = other.goalie and sighting.detailed
    sighting.tackling = has_team and other.frozen_for > 0
    sighting.kicking = has_team and other.kick_shown_for > 0
    sighting.pointing = has_team and other.arm_age < params.point_to_duration
    face = me.body + me.neck
    if sighting.detailed:
        sighting.body = _in_whole_degrees(me, wrap(other.body - face))
        sighting.head = _in_whole_degrees(me, wrap(other.body + other.neck - face))
    if sighting.pointing:
        blur = 1.25 + 178.75 * (length(other.pos - me.pos) / me.type.team_too_far_length) ** 4
        arm = angle_of(other.arm_target - other.pos) + normal(world.sensing, blur)
        sighting.arm = _in_whole_degrees(me, wrap(arm - face))


@kernel
def _see_lines(params: Params, me: Player, gaze: complex, picture: Picture, count: int) -> int:
    """Add the lines that the ray straight ahead of the face crosses, whatever the view's width."""
    enters_x, leaves_x = _crossings(me.pos.real, gaze.real, HALF_LENGTH)
    enters_y, leaves_y = _crossings(me.pos.imag, gaze.imag, HALF_WIDTH)
    enters, leaves = max(enters_x, enters_y), min(leaves_x, leaves_y)
    if rarely(leaves < max(enters, 0.0)):
        return count
    # Lines are numbered left, right, top, bottom, and listed in that order.
    end, side = int(gaze.real > 0.0), 2 + int(gaze.imag > 0.0)
    way_out = end if leaves_x <= leaves_y else side
    if rarely(enters > 0.0):
        way_in = (end if enters_x >= enters_y else side) ^ 1
        _sight_line(params, me, way_in, enters, 180.0, picture[count + (way_in > way_out)])
        _sight_line(params, me, way_out, leaves, 0.0, picture[count + (way_out > way_in)])
        return count + 2
    _sight_line(params, me, way_out, leaves, 0.0, picture[count])
    return count + 1


@kernel
def _crossings(start: float, step: float, half_size: float) -> tuple[float, float]:
    """How far along a ray it enters and leaves the strip ±half_size."""
    per_step = 1.0 / (abs(step) + 1e-300)
    start = start if step > 0.0 else -start
    return (-half_size - start) * per_step, (half_size - start) * per_step


@kernel
def _sight_line(
    params: Params, me: Player, which: int, distance: float, flip: float, sighting: Sighting
) -> None:
    """`flip` is 180 for a line seen from outside."""
    to_normal = wrap(LINE_NORMALS[which] + flip - me.body - me.neck)
    sighting.kind, sighting.which, sighting.in_view, sighting.detailed = LINE, which, True, False
    sighting.distance = quantise(rounded_distance(distance, params.quantize_step_l), 0.1)
    sighting.direction = _in_whole_degrees(me, to_normal - 90.0 if to_normal > 0.0 else to_normal + 90.0)
