"""Soccer's skills by number. The neck looks about during all of them."""

from keepaway.jit import kernel
from keepaway.overrides import overrides
from keepaway.players import skills
from keepaway.players.kicking import ARRIVAL_SPEED, hold, pass_to
from keepaway.players.mind import Tracks, ball_after, is_known, pose_of
from keepaway.players.model import Model
from keepaway.players.moving import neck_toward, search, turn_toward
from keepaway.players.soccer.attacking import (
    STRIKE_SPEED,
    best_clearance,
    best_shot,
    dribble,
    lead_point,
    speed_of_pass,
    strike,
)
from keepaway.players.soccer.mind import OUR_RESTART, SoccerMind
from keepaway.players.soccer.placing import close_down, should_close_down, take_position
from keepaway.sim.commands import CATCH, DASH, NOTHING, TACKLE, Command
from keepaway.sim.geometry import angle_of, clamp, length, seen_along, whole_unit, within

ON_BALL_CHOICES = {
    "hold": skills.HOLD,
    "dribble": skills.DRIBBLE,
    "shoot": skills.SHOOT,
    "clear": skills.CLEAR,
}

_HOLD_RATIO = 0.5
_GLANCE = 40.0  # Degrees to either side, which keeps the ball in any view but a narrow one.


def skills_by_name(size: int) -> dict[str, int]:
    """In the order of the actions, for teams of up to `size`. The first are the macro actions."""
    return ON_BALL_CHOICES | skills.skills_by_name(size) | {"tackle": skills.TACKLE, "catch": skills.CATCH}


@overrides(skills.plan, SoccerMind)
def _plan(model: Model, mind: SoccerMind, tracks: Tracks, situation: int) -> None:
    """Nothing is worked out ahead."""


@overrides(skills.perform, SoccerMind)
def _perform(
    model: Model, mind: SoccerMind, tracks: Tracks, situation: int, skill: int
) -> tuple[Command, float]:
    me = pose_of(tracks[mind.me])
    if skill == skills.GET_OPEN:
        command = take_position(model, mind, tracks)
    elif skill == skills.INTERCEPT and should_close_down(mind, tracks):
        command = close_down(model, mind, tracks)
    elif skill == skills.SEARCH or (skill == skills.HOLD and mind.phase == OUR_RESTART):
        return search(model, mind, me), -mind.neck
    elif skill == skills.IDLE:
        return Command(NOTHING, 0.0, 0.0), 0.0
    elif skill == skills.WATCH:
        command = turn_toward(model, me, ball_after(model, mind, 1), 1)
    elif skills.INTERCEPT <= skill < skills.DRIBBLE:
        command = skills.run_for(model, mind, tracks, skill)
    else:
        command = _play_ball(model, mind, tracks, skill)
    if command.kind == DASH and command.first < model.params.min_dash_power:
        # The benchmark's skills count on a negative power to go backward.
        power = -command.first / max(model.params.back_dash_rate, 0.1)
        command = Command(DASH, min(power, model.params.max_dash_power), 180.0)
    return command, neck_toward(model, mind, me, command, _look_at(model, mind, tracks, situation, skill))


@kernel
def _play_ball(model: Model, mind: SoccerMind, tracks: Tracks, skill: int) -> Command:
    me = tracks[mind.me]
    if skill == skills.DRIBBLE:
        return dribble(model, mind, tracks)
    if skill in (skills.SHOOT, skills.CLEAR):
        target = (
            best_shot(model, mind, tracks)[0]
            if skill == skills.SHOOT
            else best_clearance(model, mind, tracks)
        )
        return strike(model, mind, tracks, target)
    if skill == skills.TACKLE:
        return Command(TACKLE, clamp(angle_of(seen_along(me.heading, mind.goal - me.pos)), -70.0, 70.0), 0.0)
    if skill == skills.CATCH:
        return Command(CATCH, angle_of(seen_along(me.heading, mind.ball.pos - me.pos)), 0.0)
    if skill != skills.HOLD:
        mate = tracks[skills.ranked(mind, tracks, 0, mind.team_size, skill - skills.HOLD - 1)]
        target = lead_point(mind, mate)
        # The benchmark's pass would lay the ball ready for ever where no kick is quite hard enough.
        if is_known(mate) and speed_of_pass(model, length(target - mind.ball.pos)) >= STRIKE_SPEED:
            return strike(model, mind, tracks, target)
        if is_known(mate):
            return pass_to(model, mind, tracks, target, ARRIVAL_SPEED)
    return hold(model, mind, tracks, _HOLD_RATIO)


@kernel
def _look_at(model: Model, mind: SoccerMind, tracks: Tracks, situation: int, skill: int) -> complex:
    """To one side of the ball and then the other. A near ball is felt, which frees the eyes to look ahead."""
    here, ball = tracks[mind.me].pos, ball_after(model, mind, 1)
    is_felt = within(ball - here, 0.7 * model.params.visible_distance)
    if mind.is_goalie and not is_felt:
        return ball
    way = mind.goal - here if is_felt and (situation == skills.ON_BALL or mind.ours_last) else ball - here
    return here + way * whole_unit(_GLANCE if mind.since_phase & 2 else -_GLANCE)
