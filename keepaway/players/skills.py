"""The skills by number: which a player can use, and the commands that each gives in a cycle."""

from keepaway.jit import kernel, pasted
from keepaway.overrides import overridable
from keepaway.players.intercepting import intercept
from keepaway.players.kicking import ARRIVAL_SPEED, hold, pass_to
from keepaway.players.mind import Mind, Tracks, ball_after, has_ball, knows_ball, pose_of, rank_from_me
from keepaway.players.model import Model
from keepaway.players.moving import go_to, neck_toward, search, turn_toward
from keepaway.players.positioning import cut_lane, get_open, mark
from keepaway.players.racing import run_race
from keepaway.sim.commands import NOTHING, Command
from keepaway.sim.geometry import whole_unit
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE

_COMPASS = ("east", "southeast", "south", "southwest", "west", "northwest", "north", "northeast")

# After HOLD come the passes, to the nearest team-mate first. MARK and CUT are followed likewise.
HOLD = 0
INTERCEPT, GET_OPEN, WATCH, SEARCH, IDLE, GO = range(MAX_TEAM_SIZE, MAX_TEAM_SIZE + 6)
MARK = GO + len(_COMPASS)
CUT = MARK + MAX_TEAM_SIZE
# Only soccer has these.
DRIBBLE, SHOOT, CLEAR, TACKLE, CATCH, SKILL_COUNT = range(CUT + MAX_TEAM_SIZE, CUT + MAX_TEAM_SIZE + 6)

# How a player believes that it stands to the ball.
BALL_LOST, OFF_BALL, ON_BALL = SITUATIONS = range(3)

KEEPER_HOLD_RATIO, TAKER_HOLD_RATIO, _CLOSE_HOLD_RATIO = 0.7, 0.3, 0.2
_LEAD = 6.0  # Times a team-mate's velocity, which is 0.4 of a step: so between two and three steps ahead.


def skills_by_name(keepers: int) -> dict[str, int]:
    """The skills that a game offers, in the order of its actions. The first are the macro actions."""
    return {
        "hold": HOLD,
        **{f"pass_{rank}": HOLD + rank for rank in range(1, keepers)},
        **{"intercept": INTERCEPT, "get_open": GET_OPEN, "watch": WATCH, "search": SEARCH},
        **{f"go_{way}": GO + step for step, way in enumerate(_COMPASS)},
        **{f"mark_{rank + 1}": MARK + rank for rank in range(keepers)},
        **{f"cut_{rank + 1}": CUT + rank for rank in range(keepers)},
    }


def is_possible(skill: int, situation: int, team_size: int, opponents: int) -> bool:
    if skill < INTERCEPT:
        return situation == ON_BALL and skill - HOLD < team_size
    if skill >= DRIBBLE:
        return situation == ON_BALL if skill < TACKLE else situation != BALL_LOST
    if skill >= MARK:
        return situation != BALL_LOST and (skill - MARK) % MAX_TEAM_SIZE < opponents
    return situation != BALL_LOST or skill >= SEARCH


@kernel
def size_up(model: Model, mind: Mind, tracks: Tracks) -> int:
    return BALL_LOST + knows_ball(mind) + has_ball(model, mind, tracks)


@overridable
def plan(model: Model, mind: Mind, tracks: Tracks, situation: int) -> None:
    """Work out where the next pass will come from. It is kept for some cycles, whatever skill is chosen."""
    if mind.side == LEFT and situation == OFF_BALL:
        run_race(model, mind, tracks)


@overridable
def perform(model: Model, mind: Mind, tracks: Tracks, situation: int, skill: int) -> tuple[Command, float]:
    """A possible skill's command for the body, and its moment for the neck."""
    me, watched = pose_of(tracks[mind.me]), ball_after(model, mind, 1)
    if skill < INTERCEPT:
        return _play_ball(model, mind, tracks, skill - HOLD), 0.0
    if skill == GET_OPEN:
        planned = mind.side == LEFT and situation == OFF_BALL
        command = get_open(model, mind, tracks, mind.meeting_point if planned else mind.ball.pos)
        watched = 0.0j
    elif skill == WATCH:
        return turn_toward(model, me, watched, 1), -mind.neck
    elif skill == SEARCH:
        return search(model, mind, me), -mind.neck
    elif skill == IDLE:
        return Command(NOTHING, 0.0, 0.0), 0.0
    else:
        command = run_for(model, mind, tracks, skill)
    return command, neck_toward(model, mind, me, command, watched)


@pasted
def run_for(model: Model, mind: Mind, tracks: Tracks, skill: int) -> Command:
    """Intercept, go, mark or cut."""
    me = pose_of(tracks[mind.me])
    if skill == INTERCEPT:
        return intercept(model, mind, tracks)
    if skill < MARK:
        return go_to(model, me, mind.effort, me.pos + whole_unit(45.0 * (skill - GO)) * 10.0, 15.0, 0.0)
    opponent = ranked(mind, tracks, mind.team_size, len(tracks), (skill - MARK) % MAX_TEAM_SIZE)
    return mark(model, mind, tracks, opponent) if skill < CUT else cut_lane(model, mind, tracks, opponent)


@kernel
def _play_ball(model: Model, mind: Mind, tracks: Tracks, rank: int) -> Command:
    if rank:
        mind.last_pass, mind.since_pass = rank, 0
        mate = tracks[ranked(mind, tracks, 0, mind.team_size, rank - 1)]
        return pass_to(model, mind, tracks, mate.pos + mate.vel * (mind.is_deft * _LEAD), ARRIVAL_SPEED)
    ratio = _CLOSE_HOLD_RATIO if mind.is_deft else KEEPER_HOLD_RATIO
    return hold(model, mind, tracks, ratio if mind.side == LEFT else TAKER_HOLD_RATIO)


@kernel
def ranked(mind: Mind, tracks: Tracks, first: int, end: int, rank: int) -> int:
    """The player of a team who has this `rank_from_me`."""
    for index in range(first, end - 1):
        if index != mind.me and rank_from_me(mind, tracks, index) == rank:
            return index
    return end - 1
