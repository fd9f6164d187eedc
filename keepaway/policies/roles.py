"""Which skill the scripted keepers and takers use in a cycle."""

from keepaway.jit import kernel
from keepaway.overrides import overridable
from keepaway.players.features import Sheet, distance_scale, feature_count, write_features
from keepaway.players.mind import (
    Mind,
    Tracks,
    is_known,
    knows_everyone,
    nearest,
    rank_by_distance,
    rank_from_me,
)
from keepaway.players.model import Model
from keepaway.players.positioning import most_open_opponent
from keepaway.players.skills import (
    BALL_LOST,
    GET_OPEN,
    HOLD,
    INTERCEPT,
    MARK,
    ON_BALL,
    SEARCH,
    WATCH,
)
from keepaway.policies.choices import HAND, OUTSIDE, PRESS, choose
from keepaway.policies.pressing import press
from keepaway.sim.state import LEFT, NOBODY

CHASERS = 2


@overridable
def must_choose(mind: Mind, tracks: Tracks, situation: int) -> bool:
    """Whether a keeper's policy is asked: not for a pass's second kick, nor while anyone is out of mind."""
    return situation == ON_BALL and mind.side == LEFT and mind.since_pass != 1 and knows_everyone(tracks)


@overridable
def choice_of(mind: Mind, skill: int) -> int:
    """The macro action that stands for a skill, or -1."""
    return skill - HOLD if skill < INTERCEPT else -1


@overridable
def scripted_skill(
    model: Model, mind: Mind, tracks: Tracks, situation: int, script: int, answer: int, sheet: Sheet
) -> int:
    """`answer` is a keeper's choice where its script is OUTSIDE or PLUGGED."""
    if situation == BALL_LOST:
        return SEARCH
    if mind.side != LEFT:
        return taker_skill(model, mind, tracks, situation, script, CHASERS)
    if situation != ON_BALL:
        return INTERCEPT if mind.fastest == mind.me else GET_OPEN
    if not must_choose(mind, tracks, situation):
        return HOLD + mind.last_pass if mind.since_pass == 1 and knows_everyone(tracks) else HOLD
    if script >= OUTSIDE:
        mind.is_deft = answer >= mind.team_size
        return HOLD + answer - mind.is_deft * mind.team_size
    features = sheet.row[: feature_count(mind.team_size, len(tracks))]
    if script == HAND:
        write_features(model, mind, tracks, sheet, features)
    return HOLD + choose(script, features, mind.team_size, distance_scale(model), mind.chance)


@kernel
def taker_skill(model: Model, mind: Mind, tracks: Tracks, situation: int, script: int, chasers: int) -> int:
    """For a taker who knows where the ball is."""
    ball = mind.ball.pos
    if situation == ON_BALL and nearest(tracks, 0, mind.team_size, ball)[0] == mind.me:
        return HOLD
    if script == PRESS:
        return press(model, mind, tracks)
    marked = NOBODY if _chases(mind, tracks, chasers) else most_open_opponent(model, mind, tracks)
    if marked != NOBODY:
        return MARK + rank_from_me(mind, tracks, marked)
    closest, square = nearest(tracks, 0, len(tracks), ball)
    return WATCH if closest < mind.team_size and closest != mind.me and square < model.reach**2 else INTERCEPT


@kernel
def _chases(mind: Mind, tracks: Tracks, chasers: int) -> bool:
    """The takers nearest the ball chase it. While a taker is out of mind, the first by number do."""
    if mind.team_size <= chasers:
        return True
    for mate in range(mind.team_size):
        if not is_known(tracks[mate]):
            return mind.me < chasers
    return rank_by_distance(tracks, 0, mind.team_size, mind.ball.pos, mind.me, NOBODY) < chasers
