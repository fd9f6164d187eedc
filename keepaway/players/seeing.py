"""Beliefs from a picture: where I am, where the others are, and what is not where I thought."""

from keepaway.jit import kernel, routine
from keepaway.lanes import select
from keepaway.overrides import overridable
from keepaway.players.mind import FORGOTTEN, NEVER, Mind, Track, Tracks, is_known, nearest, nearest_opponent
from keepaway.players.model import Model
from keepaway.sim.commands import KICK
from keepaway.sim.field import LINE_NORMALS, landmark_position
from keepaway.sim.geometry import (
    RADIANS,
    angle_of,
    direction_of,
    length,
    seen_along,
    shortened,
    squared,
    whole_unit,
    within,
)
from keepaway.sim.state import LEFT, NOBODY
from keepaway.sim.vision import BALL, LANDMARK, LINE, PLAYER, Picture, Sighting

MOST_LANDMARKS = 3

# Whatever should be this near the middle of the view, and is not in the picture, is not there.
_SURE_ANGLE = 29.25
_HALF_VIEW = 45.0


@kernel
def landmarks_wanted(mind: Mind) -> int:
    """One near landmark keeps a player within a few centimetres. More are read when it is less sure."""
    return 1 if mind.position_variance < 0.06**2 else MOST_LANDMARKS


@kernel
def replaces_all_tracks(mind: Mind, tracks: Tracks, picture: Picture, count: int) -> bool:
    """Whether `believe_picture` will leave nothing of what was believed about the other players."""
    named = 0
    for item in range(count):
        named += (picture[item].kind == PLAYER) & (picture[item].which != 0)
    return is_known(tracks[mind.me]) and named == len(tracks) - 1


@kernel
def believe_picture(model: Model, mind: Mind, tracks: Tracks, picture: Picture, count: int) -> None:
    """Call `locate_self` first."""
    me = tracks[mind.me]
    if not is_known(me):
        return
    gaze, mind.has_news = mind.gaze, True
    seen = 1 << mind.me  # One bit for each track that the picture accounts for.
    ball, anonymous = NOBODY, False
    for item in range(count):
        sighting = picture[item]
        if sighting.kind == BALL:
            ball = item
        elif sighting.kind == PLAYER and sighting.which:
            index = sighting.which - 1 + (0 if sighting.side == mind.side else mind.team_size)
            _see_player(me, gaze, sighting, tracks[index])
            seen |= 1 << index
        elif sighting.kind == PLAYER:
            anonymous = True
    if anonymous:
        seen = _see_anonymous_players(model, mind, tracks, gaze, picture, count, seen)
    if ball == NOBODY:
        _miss_ball(model, mind, tracks, gaze, seen)
    else:
        _see_ball(model, mind, tracks, gaze, picture[ball])
    if seen + 1 == 1 << len(tracks):
        return
    for index in range(len(tracks)):
        if not seen & (1 << index) and is_known(tracks[index]):
            _miss_player(model, me, gaze, tracks[index], index >= mind.team_size)


@overridable
def doubt_position(mind: Mind, surprise: complex, variance: float) -> None:
    """The benchmark's players never suspect that the referee has moved them."""


@kernel
def locate_self(model: Model, mind: Mind, me: Track, picture: Picture, count: int) -> None:
    """Correct the face's direction by a line, and the position by landmarks."""
    oriented, farthest = is_known(me), -1.0
    for item in range(max(0, count - 2), count):
        line = picture[item]
        # The farther of two lines is the one seen from inside. Along a line, left and right look alike.
        if line.kind == LINE and line.distance > farthest and line.direction != 0.0:
            to_normal = line.direction + (90.0 if line.direction < 0.0 else -90.0)
            mind.gaze = whole_unit(
                LINE_NORMALS[line.which] - to_normal + (0.0 if mind.side == LEFT else 180.0)
            )
            oriented, farthest = True, line.distance
    gaze = mind.gaze
    me.vel, me.heading = gaze * mind.motion, gaze * whole_unit(-mind.neck)
    for item in range(count):
        mark = picture[item]
        if mark.kind != LANDMARK or not oriented:
            break
        if mark.in_view:
            measured = landmark_position(mark.which, model.params.goal_width) * float(mind.side) - _offset(
                gaze, mark
            )
            variance = 0.03**2 + (0.005 * mark.distance) ** 2
            doubt_position(mind, measured - me.pos, variance)
            gain = mind.position_variance / (mind.position_variance + variance)
            correction = (measured - me.pos) * gain
            me.pos += correction
            mind.ball_sighted_at += correction
            mind.position_variance = gain * variance
            me.age = me.motion_age = 0


@kernel
def _offset(gaze: complex, sighting: Sighting) -> complex:
    return gaze * whole_unit(sighting.direction) * sighting.distance


@kernel
def _velocity(me: Track, gaze: complex, sighting: Sighting) -> complex:
    relative = complex(sighting.dist_change, sighting.dir_change * RADIANS * sighting.distance)
    return me.vel + gaze * whole_unit(sighting.direction) * relative


@kernel
def _see_player(me: Track, gaze: complex, sighting: Sighting, track: Track) -> None:
    track.pos = me.pos + _offset(gaze, sighting)
    track.age, track.identified = 0, sighting.detailed
    if sighting.detailed:
        track.vel = _velocity(me, gaze, sighting)
        track.heading = gaze * whole_unit(sighting.body)
        track.motion_age = 0
    else:
        track.vel, track.motion_age = 0.0j, NEVER


@routine
def _see_anonymous_players(
    model: Model, mind: Mind, tracks: Tracks, gaze: complex, picture: Picture, count: int, seen: int
) -> int:
    """Take each for the nearest player who could have got there, or else for one whose place is unknown."""
    me = tracks[mind.me]
    for item in range(count):
        sighting = picture[item]
        if sighting.kind != PLAYER or sighting.which:
            continue
        pos = me.pos + _offset(gaze, sighting)
        first = mind.team_size if sighting.side == -mind.side else 0
        end = mind.team_size if sighting.side == mind.side else len(tracks)
        match, least, vacant = NOBODY, 7.5**2, NOBODY
        for index in range(end - 1, first - 1, -1):
            square = squared(tracks[index].pos - pos)
            if seen & (1 << index):
                continue
            if is_known(tracks[index]) and square < least:
                match, least = index, square
            # A stranger of no known team is feared to be an opponent.
            elif not is_known(tracks[index]) and (sighting.side or index >= mind.team_size):
                vacant = index
        if match == NOBODY or least >= (tracks[match].age * model.params.player_speed_max + 2.0) ** 2:
            match = vacant
        if match != NOBODY:
            _see_player(me, gaze, sighting, tracks[match])
            seen |= 1 << match
    return seen


@kernel
def _see_ball(model: Model, mind: Mind, tracks: Tracks, gaze: complex, sighting: Sighting) -> None:
    params, ball, me = model.params, mind.ball, tracks[mind.me]
    ball.pos = me.pos + _offset(gaze, sighting)
    if sighting.detailed:
        seen = _velocity(me, gaze, sighting)
        surprise = max(abs((seen - ball.vel).real), abs((seen - ball.vel).imag))
        as_expected = surprise**2 <= (2.0 * params.ball_rand) ** 2 * squared(ball.vel)
        ball.vel = (seen + ball.vel * select(as_expected, 1.0, 0.0)) * select(as_expected, 0.5, 1.0)
        ball.motion_age = 0
    elif sighting.distance < params.visible_distance and mind.since_collision > 0:
        _infer_ball_velocity(model, mind, tracks)
    stopped = (sighting.distance > model.reach) & (
        nearest_opponent(mind, tracks, ball.pos)[1] < model.reach**2
    )
    ball.vel = shortened(ball.vel * select(stopped, 0.0, 1.0), params.ball_speed_max)
    ball.age = mind.since_ball_sighted = 0
    mind.ball_sighted_at = ball.pos


@kernel
def _infer_ball_velocity(model: Model, mind: Mind, tracks: Tracks) -> None:
    """For a ball that is only felt: from where it was last, if nobody can have played it in between."""
    ball, decay = mind.ball, model.params.ball_decay
    moved = ball.pos - mind.ball_sighted_at
    if mind.since_ball_sighted == 1:
        ball.vel = moved * decay
    elif mind.since_ball_sighted == 2 and mind.sent_kind != KICK and mind.since_collision > 3:
        last_step = moved * (decay / (1.0 + decay))
        if nearest(tracks, 0, len(tracks), ball.pos - last_step)[1] > model.reach**2:
            ball.vel = last_step * decay


@kernel
def _miss_ball(model: Model, mind: Mind, tracks: Tracks, gaze: complex, seen: int) -> None:
    """A ball that should have shown has gone with a near opponent, or is lost."""
    ball, me = mind.ball, tracks[mind.me]
    opponent, square = nearest_opponent(mind, tracks, ball.pos)
    taken = square < 2.0**2
    if abs(angle_of(seen_along(gaze, ball.pos - me.pos))) < _SURE_ANGLE:
        taken = taken and not seen & (1 << opponent) and within(tracks[opponent].pos - me.pos, 4.5)
    elif not within(ball.pos - me.pos, 0.9 * model.params.visible_distance):
        return
    if taken:
        ball.pos = tracks[opponent].pos
    else:
        ball.age = max(ball.age, FORGOTTEN)


@kernel
def _miss_player(model: Model, me: Track, gaze: complex, track: Track, opponent: bool) -> None:
    """A player who should have shown is forgotten. An opponent may instead have slipped just out of sight."""
    offset = track.pos - me.pos
    bearing = angle_of(seen_along(gaze, offset))
    if abs(bearing) < (_SURE_ANGLE - 20.0 if opponent else _SURE_ANGLE):
        track.age = FORGOTTEN
    elif opponent:
        if abs(bearing) < _SURE_ANGLE:
            aside = gaze * whole_unit(_HALF_VIEW if bearing > 0.0 else -_HALF_VIEW) * length(offset)
            if within(aside - offset, track.age * model.params.player_speed_max):
                offset = aside
        if within(offset, model.params.visible_distance):
            offset = direction_of(offset) * model.params.visible_distance
        track.pos = me.pos + offset
