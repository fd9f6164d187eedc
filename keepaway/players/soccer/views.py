"""Soccer's observations: its features, the state of the match, and landmarks named as seen from the left."""

from keepaway.jit import kernel, routine
from keepaway.lanes import root
from keepaway.overrides import overrides
from keepaway.players import egocentric, features, percepts
from keepaway.players.egocentric import write_vector
from keepaway.players.features import ANGLE_SCALE, UNKNOWN, Row, Sheet, distance_scale
from keepaway.players.mind import Tracks, has_ball, is_known, knows_ball, nearest, rank_from_me
from keepaway.players.model import Model
from keepaway.players.soccer.mind import OUR_RESTART, PLAY_ON, STOPPED, THEIR_RESTART, SoccerMind
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH
from keepaway.sim.geometry import angle_of, clamp, length, seen_along
from keepaway.sim.state import LEFT

MOST_LEAD = 10.0
MATCH_PARTS = (
    *("goal_distance", "goal_angle", "goal_end", "play_on", "our_restart", "their_restart", "shoot_out"),
    *("on_duty", "half_field", "lead", "time_left", "role_depth", "role_side"),
)
MATCH_WIDTH = len(MATCH_PARTS)
_PLACE = ("known", "x", "y", "goal_opening", "room")
_SELF = (*_PLACE, "cos", "sin", "stamina", "has_ball", "is_keeper")
_BALL = ("known", "x", "y", "distance")
_OTHER = (*_PLACE, "distance", "lane", "is_mate")
_OTHERS_START = len(_SELF) + len(_BALL)


def match_scales(model: Model) -> dict[str, float]:
    units = {"goal_distance": distance_scale(model), "goal_angle": ANGLE_SCALE, "lead": MOST_LEAD}
    return {f"match_{name}": units.get(name, 1.0) for name in MATCH_PARTS}


def feature_scales(model: Model, players: int) -> dict[str, float]:
    units = dict.fromkeys(("x", "y", "distance", "room"), distance_scale(model))
    units |= {"goal_opening": ANGLE_SCALE, "lane": ANGLE_SCALE, "stamina": egocentric.stamina_scale(model)}
    things = {"self": _SELF, "ball": _BALL} | {f"other_{n}": _OTHER for n in range(1, players)}
    return {f"{thing}_{part}": units.get(part, 1.0) for thing, parts in things.items() for part in parts}


@overrides(egocentric.is_keeper, SoccerMind)
def _is_keeper(mind: SoccerMind) -> bool:
    return mind.is_goalie


@overrides(egocentric.write_match, SoccerMind)
def _write_match(model: Model, mind: SoccerMind, tracks: Tracks, row: Row) -> None:
    me, at = tracks[mind.me], len(row) - MATCH_WIDTH
    goal = seen_along(me.heading, mind.goal - me.pos)
    row[at] = min(1.0, length(goal) / distance_scale(model)) if is_known(me) else UNKNOWN
    row[at + 1], row[at + 2] = is_known(me) * angle_of(goal) / ANGLE_SCALE, mind.goal.real / HALF_LENGTH
    for phase in (PLAY_ON, OUR_RESTART, THEIR_RESTART):
        row[at + 3 + phase] = mind.phase == phase
    row[at + 6], row[at + 7], row[at + 8] = mind.in_shoot_out, mind.on_duty, mind.half_field != 0.0j
    write_vector(row, at + 9, complex(mind.lead / MOST_LEAD, mind.time_left))
    write_vector(row, at + 11, mind.role)


@overrides(egocentric.read_match, SoccerMind)
def _read_match(model: Model, row: Row, mind: SoccerMind) -> None:
    at = len(row) - MATCH_WIDTH
    mind.side, mind.is_goalie = LEFT, row[egocentric.IS_KEEPER] > 0.0
    mind.stamina = row[egocentric.STAMINA] * egocentric.stamina_scale(model)
    mind.goal, mind.phase = complex(HALF_LENGTH if row[at + 2] >= 0.0 else -HALF_LENGTH), STOPPED
    for phase in (PLAY_ON, OUR_RESTART, THEIR_RESTART):
        mind.phase = phase if row[at + 3 + phase] > 0.0 else mind.phase
    mind.in_shoot_out, mind.on_duty = row[at + 6] > 0.0, row[at + 7] > 0.0
    mind.half_field = complex(HALF_LENGTH, 2.0 * HALF_WIDTH) * (row[at + 8] > 0.0)
    mind.lead, mind.time_left = round(row[at + 9] * MOST_LEAD), row[at + 10]
    mind.role = complex(row[at + 11], row[at + 12])


@overrides(percepts.orient_marks, SoccerMind)
def _orient_marks(mind: SoccerMind, row: Row) -> None:
    start = percepts.marks_start(row)
    for column in range(len(percepts.TURNED_COLUMNS) if mind.side != LEFT else 0):
        one, other = start + column, start + percepts.TURNED_COLUMNS[column]
        if one < other:
            row[one], row[other] = row[other], row[one]


@overrides(percepts.orient_body, SoccerMind)
def _orient_body(mind: SoccerMind, row: Row) -> None:
    """At rest the server gives the direction of its own x axis, which would tell the sides apart."""
    row[1] = row[1] if row[0] > 0.0 else 0.0


@overrides(features.write_features, SoccerMind)
def _write_features(model: Model, mind: SoccerMind, tracks: Tracks, sheet: Sheet, row: Row) -> None:
    """Much as the high-level features of Hausknecht et al. (2016). Places are in the team's coordinates."""
    me, per_metre = tracks[mind.me], 1.0 / distance_scale(model)
    _write_place(model, mind, tracks, mind.me, row, 0)
    write_vector(row, 5, me.heading * is_known(me))
    row[7], row[8] = mind.stamina / egocentric.stamina_scale(model), has_ball(model, mind, tracks)
    row[9], row[10] = mind.is_goalie, knows_ball(mind)
    write_vector(row, 11, mind.ball.pos * (per_metre * knows_ball(mind)))
    row[13] = min(1.0, length(mind.ball.pos - me.pos) * per_metre) if knows_ball(mind) else UNKNOWN
    for index in range(len(tracks)):
        if index == mind.me:
            continue
        track, is_mate = tracks[index], index < mind.team_size
        place = rank_from_me(mind, tracks, index) + (0 if is_mate else mind.team_size - 1)
        at, known = _OTHERS_START + place * len(_OTHER), is_known(track)
        _write_place(model, mind, tracks, index, row, at)
        row[at + 5] = min(1.0, length(track.pos - me.pos) * per_metre) if known else UNKNOWN
        row[at + 6] = _lane(mind, tracks, me.pos, track.pos) / ANGLE_SCALE if known and is_mate else 0.0
        row[at + 7] = is_mate


@routine
def _write_place(model: Model, mind: SoccerMind, tracks: Tracks, index: int, row: Row, at: int) -> None:
    track, is_mate = tracks[index], index < mind.team_size
    known, per_metre = is_known(track), 1.0 / distance_scale(model)
    row[at], row[at + 3], row[at + 4] = known, 0.0, UNKNOWN
    write_vector(row, at + 1, track.pos * (per_metre * known))
    if known:
        first, end = (mind.team_size, len(tracks)) if is_mate else (0, mind.team_size)
        row[at + 4] = min(1.0, root(nearest(tracks, first, end, track.pos)[1]) * per_metre)
    if known and is_mate:
        row[at + 3] = _goal_opening(model, mind, tracks, track.pos) / ANGLE_SCALE


@kernel
def _lane(mind: SoccerMind, tracks: Tracks, start: complex, end: complex) -> float:
    """The least angle between a pass and an opponent who is no farther off than its end."""
    least = 180.0
    for index in range(mind.team_size, len(tracks)):
        offset = tracks[index].pos - start
        if is_known(tracks[index]) and length(offset) < length(end - start) + 1.0:
            least = min(least, abs(angle_of(seen_along(end - start, offset))))
    return least


@kernel
def _goal_opening(model: Model, mind: SoccerMind, tracks: Tracks, pos: complex) -> float:
    """The widest angle of the goal's mouth that has no opponent in it."""
    post = 0.5j * model.params.goal_width * (1.0 if mind.goal.real > pos.real else -1.0)
    first = mind.goal - post - pos
    whole, widest, edge = abs(angle_of(seen_along(first, mind.goal + post - pos))), 0.0, 0.0
    while edge < whole:
        following = whole
        for index in range(mind.team_size, len(tracks)):
            way = seen_along(first, tracks[index].pos - pos)
            if is_known(tracks[index]) and way.imag > 0.0 and edge < angle_of(way):
                following = min(following, angle_of(way))
        widest, edge = max(widest, following - edge), following
    return clamp(widest, 0.0, 180.0)
