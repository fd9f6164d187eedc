"""What a player sees: the content of a `see` message, as a list of sightings."""

from typing import NamedTuple

from keepaway.hints import rarely
from keepaway.jit import kernel, routine
from keepaway.lanes import select
from keepaway.records import Record, Rows
from keepaway.sim.chance import happens, normal
from keepaway.sim.distances import is_on_ladder, ladder_rung, rounded_distance
from keepaway.sim.field import (
    HALF_LENGTH,
    HALF_WIDTH,
    LANDMARK_COUNT,
    LINE_NORMALS,
    landmark_near,
    landmark_position,
)
from keepaway.sim.geometry import angle_of, length, quantise, seen_along, squared, unit, whole_unit, wrap
from keepaway.sim.params import Params
from keepaway.sim.state import Player, Players, World, is_playing
from keepaway.sim.survey import Chart, Measures, Survey, in_whole_degrees, measure, surveyed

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
    params: Params,
    world: World,
    players: Players,
    index: int,
    survey: Survey,
    landmarks_wanted: int,
    picture: Picture,
) -> int:
    """Fill `picture` with what a player sees, from its survey, and count the sightings.

    They come in the message's order: landmarks, ball, players, lines. With fewer landmarks wanted than
    there are, the nearest that are visible are given, and a lone line comes without its distance.
    `picture` needs room for them all.
    """
    me = players[index]
    eye = _eye_of(me, survey)
    count = _see_landmarks(params, world, me, eye, survey, index, landmarks_wanted, picture)

    kind = me.type
    optics = _Optics(
        params.quantize_step,
        kind.dist_noise_rate,
        kind.focus_dist_noise_rate,
        kind.ball_max_observation_length,
        kind.ball_vel_far_length,
        kind.ball_vel_too_far_length,
    )
    measures, rounded = surveyed(survey, len(players)), survey.rounded[len(players)]
    if _sight(params, world, me, eye, optics, world.ball.pos, measures, rounded, picture[count]):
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
        measures, rounded = surveyed(survey, other_index), survey.rounded[other_index]
        is_there = other_index != index and is_playing(world, other)
        if is_there and _sight(params, world, me, eye, optics, other.pos, measures, rounded, sighting):
            _describe_player(params, world, me, other, sighting)
            if sighting.detailed:
                sighting.body, sighting.head = survey.body[other_index], survey.head[other_index]
            count += 1
    return see_lines(params, me, eye.gaze, landmarks_wanted == LANDMARK_COUNT, picture, count)


@kernel
def read_chart(params: Params, me: Player, chart: Chart, which: int) -> tuple[bool, float, float]:
    """Whether a landmark is in view, and its distance and direction for eyes without a focus point."""
    distance, direction = chart.distance[which], chart.direction[which]
    usual = is_on_ladder(distance, params.quantize_step_l)
    reported = _field_distance(params, distance) if rarely(not usual) else chart.rounded[which]
    in_view = _is_in_view(me, distance, direction, me.type.flag_max_observation_length)
    return in_view, reported, in_whole_degrees(me, direction)


@kernel
def _is_in_view(me: Player, distance: float, direction: float, horizon: float) -> bool:
    return (abs(direction) < 0.5 * me.eyes.angle) & (distance < horizon)


@kernel
def _eye_of(me: Player, survey: Survey) -> _Eye:
    focused = me.eyes.focus_dist > 0.0 and me.version >= 18
    focus = unit(me.body + me.neck + me.eyes.focus_dir) * me.eyes.focus_dist if rarely(focused) else 0.0j
    return _Eye(survey.gaze, focus)


@kernel
def _see_landmarks(
    params: Params,
    world: World,
    me: Player,
    eye: _Eye,
    survey: Survey,
    lane: int,
    wanted: int,
    picture: Picture,
) -> int:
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
        if rank == 0 and wanted != LANDMARK_COUNT:
            which, pos, measures = survey.landmark, survey.landmark_pos, surveyed(survey, lane)
        else:
            which = rank if wanted == LANDMARK_COUNT else landmark_near(me.pos, rank)
            pos = landmark_position(which, params.goal_width)
            if _is_surely_unseen(params, me, seen_along(eye.gaze, pos - me.pos)):
                continue
            measures = measure(pos - me.pos, 0.0j - me.vel, eye.gaze)
        sighting, rounded = (
            picture[count],
            quantise(ladder_rung(measures.distance, params.quantize_step_l), 0.1),
        )
        if _sight(params, world, me, eye, optics, pos, measures, rounded, sighting):
            sighting.kind, sighting.which = LANDMARK, which
            count += 1
    return count


@kernel
def _is_surely_unseen(params: Params, me: Player, ahead: complex) -> bool:
    """A quick test of a point in the frame of the face, which spares measuring what is out of view."""
    edge = whole_unit(min(0.5 * me.eyes.angle + 2.0, 180.0))
    beyond_edge = abs(ahead.imag) * edge.real > ahead.real * edge.imag
    return beyond_edge & (edge.imag > 0.0) & (squared(ahead) > (params.visible_distance + 1.0) ** 2)


@kernel
def _sight(
    params: Params,
    world: World,
    me: Player,
    eye: _Eye,
    optics: _Optics,
    pos: complex,
    measures: Measures,
    reported: float,
    sighting: Sighting,
) -> bool:
    """Report an object, if it is in view or near enough to feel."""
    distance, direction, receding, dir_change = measures
    sighting.in_view = _is_in_view(me, distance, direction, optics.horizon)
    if not sighting.in_view and distance > params.visible_distance:
        return False
    if rarely(me.eyes.gaussian or eye.focus != 0.0j or not is_on_ladder(distance, optics.quantize_step)):
        reported = _unusual_distance(world, me, optics, distance, length(pos - me.pos - eye.focus))
    sighting.distance = reported
    sighting.direction = in_whole_degrees(me, direction)
    sighting.detailed = sighting.in_view and not _is_lost(world, reported, optics.far, optics.too_far)
    if sighting.detailed:
        sighting.dir_change = dir_change
        if me.eyes.gaussian:
            sighting.dist_change = quantise(receding * reported, 0.01)
        else:
            sighting.dist_change = quantise(receding, 0.02) * reported
    return True


@routine
def _unusual_distance(world: World, me: Player, optics: _Optics, distance: float, from_focus: float) -> float:
    if me.eyes.gaussian:
        deviation = distance * optics.noise_rate + from_focus * optics.focus_noise_rate
        return max(0.0, distance + normal(world.sensing, deviation))
    reported = rounded_distance(distance, optics.quantize_step)
    if from_focus != distance:
        focus_error = rounded_distance(from_focus, optics.quantize_step) - from_focus
        reported = max(0.0, 0.5 * (distance + reported + focus_error))
    return quantise(reported, 0.1)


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
    if sighting.pointing:
        blur = 1.25 + 178.75 * (length(other.pos - me.pos) / me.type.team_too_far_length) ** 4
        arm = angle_of(other.arm_target - other.pos) + normal(world.sensing, blur)
        sighting.arm = in_whole_degrees(me, wrap(arm - (me.body + me.neck)))


@kernel
def see_lines(params: Params, me: Player, gaze: complex, in_full: bool, picture: Picture, count: int) -> int:
    """Add the lines that the ray straight ahead of the face crosses, whatever the view's width."""
    # Distances along the ray are kept times `scale`, which saves dividing where they are only compared.
    along_x, along_y = abs(gaze.real) + 1e-100, abs(gaze.imag) + 1e-100
    enters_x, leaves_x = _crossings(me.pos.real, gaze.real, HALF_LENGTH, along_y)
    enters_y, leaves_y = _crossings(me.pos.imag, gaze.imag, HALF_WIDTH, along_x)
    scale = along_x * along_y
    enters, leaves = max(enters_x, enters_y), min(leaves_x, leaves_y)
    if rarely(leaves < max(enters, 0.0)):
        return count
    # Lines are numbered left, right, top, bottom, and listed in that order.
    end, side = int(gaze.real > 0.0), 2 + int(gaze.imag > 0.0)
    way_out = end if leaves_x <= leaves_y else side
    if rarely(enters > 0.0):
        way_in = (end if enters_x >= enters_y else side) ^ 1
        near, far = picture[count + (way_in > way_out)], picture[count + (way_out > way_in)]
        _sight_line(me, way_in, _field_distance(params, enters / scale), 180.0, near)
        _sight_line(me, way_out, _field_distance(params, leaves / scale), 0.0, far)
        return count + 2
    _sight_line(
        me, way_out, _field_distance(params, leaves / scale) if rarely(in_full) else 0.0, 0.0, picture[count]
    )
    return count + 1


@routine
def _field_distance(params: Params, distance: float) -> float:
    return quantise(rounded_distance(distance, params.quantize_step_l), 0.1)


@kernel
def _crossings(start: float, step: float, half_size: float, factor: float) -> tuple[float, float]:
    """How far a ray goes across the strip ±half_size until it enters and leaves it, times a factor."""
    start *= select(step > 0.0, 1.0, -1.0)
    return (-half_size - start) * factor, (half_size - start) * factor


@kernel
def _sight_line(me: Player, which: int, distance: float, flip: float, sighting: Sighting) -> None:
    """`flip` is 180 for a line seen from outside."""
    to_normal = wrap(LINE_NORMALS[which] + flip - me.body - me.neck)
    sighting.kind, sighting.which, sighting.in_view, sighting.detailed = LINE, which, True, False
    sighting.distance = distance
    sighting.direction = in_whole_degrees(me, to_normal + select(to_normal > 0.0, -90.0, 90.0))
