"""What one player believes and remembers.

Beliefs are in the team's own coordinates, in which it attacks toward +x: the right team's are the field's,
turned half round. A player's `Tracks` list its own team by number, itself included, and then the opponents.
"""

from keepaway.jit import kernel
from keepaway.players.model import ByGridPoint, Model, Pose, kick_rate
from keepaway.records import Record, Rows
from keepaway.sim.chance import Stream
from keepaway.sim.commands import Command
from keepaway.sim.geometry import seen_along, shortened, squared, unit, within
from keepaway.sim.state import NOBODY

# Ages, in cycles since the last news.
FORGOTTEN = 1_000
NEVER = 1 << 40
BALL_MEMORY = 10
PLAYER_MEMORY = 12

SEARCH_TURN = 60.0

_OUT_OF_MIND = 1e30  # Square metres.


class Track(Record):
    pos: complex
    vel: complex
    heading: complex
    age: int
    motion_age: int  # Cycles since its velocity and heading were seen.
    identified: bool  # False where a player's number is a guess.


class Report(Record):
    """What a player calls out to its team. See `players.talk`."""

    characters: int
    ball_age: int  # NEVER if the ball is left out.
    ball_pos: complex
    ball_vel: complex
    opponent: int
    opponent_pos: complex


class Mind(Record):
    side: int
    me: int
    team_size: int
    ball: Track

    gaze: complex  # The unit vector of the face.
    motion: complex  # Own velocity, in the frame of the face.
    neck: float
    stamina: float
    effort: float
    last_effort: float
    collisions: int  # Bits of `Player.events`.
    has_kicked: bool
    is_deft: bool  # The style of its last choice to hold or pass.
    position_variance: float
    since_collision: int
    kicks: int
    ball_sighted_at: complex
    since_ball_sighted: int

    # The last cycle's commands, to predict from.
    sent_kind: int
    sent_first: float
    sent_second: float
    sent_neck: float
    report: Report
    heard: int  # The speakers of this cycle in turn, counted from 1, with five bits for each.

    # The race for the ball is run again only when there is news.
    has_news: bool
    fastest: int
    meeting_point: complex
    intercept_target: complex
    since_intercept: int
    search_turn: float
    since_search: int
    last_pass: int
    since_pass: int

    chance: Stream
    congestion: ByGridPoint


Tracks = Rows[Track]


@kernel
def forget_everything(mind: Mind, tracks: Tracks) -> None:
    for index in range(len(tracks) + 1):
        track = tracks[index] if index < len(tracks) else mind.ball
        track.age = track.motion_age = NEVER
        track.heading = 1.0 + 0.0j
    mind.gaze, mind.position_variance = 1.0 + 0.0j, 1e6
    mind.since_collision = mind.since_ball_sighted = NEVER
    mind.since_intercept = mind.since_search = mind.since_pass = NEVER


@kernel
def drop_plans(mind: Mind) -> None:
    """Have the skills act on the present beliefs alone, as they must when those come from a row."""
    mind.since_intercept = mind.since_pass = NEVER
    mind.has_news, mind.since_search, mind.search_turn = True, 0, SEARCH_TURN


@kernel
def grow_older(mind: Mind) -> None:
    mind.since_collision += 1
    mind.since_ball_sighted += 1
    mind.since_intercept += 1
    mind.since_search += 1
    mind.since_pass += 1


@kernel
def is_known(player: Track) -> bool:
    return player.age <= PLAYER_MEMORY


@kernel
def knows_ball(mind: Mind) -> bool:
    return mind.ball.age <= BALL_MEMORY


@kernel
def knows_everyone(tracks: Tracks) -> bool:
    known = True
    for track in tracks:
        known &= is_known(track)
    return known


@kernel
def has_ball(model: Model, mind: Mind, tracks: Tracks) -> bool:
    return knows_ball(mind) & within(mind.ball.pos - tracks[mind.me].pos, model.reach)


@kernel
def last_sent(mind: Mind) -> Command:
    return Command(mind.sent_kind, mind.sent_first, mind.sent_second)


@kernel
def pose_of(track: Track) -> Pose:
    return Pose(track.pos, track.vel, track.heading)


@kernel
def ball_after(model: Model, mind: Mind, cycles: int) -> complex:
    return mind.ball.pos + mind.ball.vel * float(model.roll[cycles])


@kernel
def own_kick_rate(model: Model, mind: Mind, tracks: Tracks) -> float:
    me = tracks[mind.me]
    return kick_rate(model, seen_along(me.heading, mind.ball.pos - me.pos))


@kernel
def ball_after_kick(model: Model, mind: Mind, tracks: Tracks, kick: Command) -> tuple[complex, complex]:
    """The ball's position and velocity one cycle on."""
    push = tracks[mind.me].heading * unit(kick.second) * (kick.first * own_kick_rate(model, mind, tracks))
    vel = shortened(mind.ball.vel + push, model.params.ball_speed_max)
    return mind.ball.pos + vel, vel * model.params.ball_decay


@kernel
def nearest(tracks: Tracks, first: int, end: int, point: complex) -> tuple[int, float]:
    """The known player of `first` to `end - 1` who is nearest a point, and the square of the distance."""
    best, least = NOBODY, _OUT_OF_MIND
    for index in range(first, end):
        square = _remoteness(tracks[index], point)
        best, least = index if square < least else best, min(square, least)
    return best, least


@kernel
def nearest_opponent(mind: Mind, tracks: Tracks, point: complex) -> tuple[int, float]:
    return nearest(tracks, mind.team_size, len(tracks), point)


@kernel
def rank_by_distance(tracks: Tracks, first: int, end: int, point: complex, index: int, apart: int) -> int:
    """How many of the players `first` to `end - 1`, but for one `apart`, are nearer a point than one is.

    Those who are out of mind come last.
    """
    own, rank = _remoteness(tracks[index], point), 0
    for other in range(first, end):
        square = _remoteness(tracks[other], point)
        rank += ((square < own) | ((square == own) & (other < index))) & (other != apart)
    return rank


@kernel
def rank_from_me(mind: Mind, tracks: Tracks, index: int) -> int:
    """0 for my nearest team-mate and for my nearest opponent, 1 for the next of each, and so on."""
    first, end = (0, mind.team_size) if index < mind.team_size else (mind.team_size, len(tracks))
    return rank_by_distance(tracks, first, end, tracks[mind.me].pos, index, mind.me)


@kernel
def _remoteness(track: Track, point: complex) -> float:
    # Without branches: which player is nearest is too hard for the processor to guess.
    return squared(track.pos - point) + _OUT_OF_MIND * (not is_known(track))
