"""The skill of intercepting the ball."""

import math

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks, ball_after, nearest_opponent, pose_of
from keepaway.players.model import HORIZON, Model, Pose, after, after_moving, drift
from keepaway.players.moving import dash_toward, turn_toward
from keepaway.players.racing import BACKING_DISTANCE, after_turn, must_turn, squared_miss
from keepaway.sim.commands import NOTHING, Command
from keepaway.sim.geometry import length, seen_along, squared, within

_SQUARE_ENOUGH = math.cos(math.radians(25.0))


@kernel
def intercept(model: Model, mind: Mind, tracks: Tracks) -> Command:
    me = pose_of(tracks[mind.me])
    cycles = _choose_cycle(model, mind, me)
    target = ball_after(model, mind, cycles)
    mind.intercept_target, mind.since_intercept = target, 0
    if cycles < 3:
        command = _receive(model, mind, tracks, me)
        if command.kind != NOTHING:
            return command
    if within(target - drift(model, me, cycles), 0.5):
        return turn_toward(model, me, me.pos + 1.0, 1)
    return _run_for(model, me, mind.effort, target, cycles)


@kernel
def _choose_cycle(model: Model, mind: Mind, me: Pose) -> int:
    """The first cycle in which I can be at the ball, unless last cycle's target is still good."""
    first = 0
    while first < HORIZON and _squared_miss(model, mind, me, first) >= model.reach**2:
        first += 1
    if mind.since_intercept > 2:
        return first
    chosen, least, speed = first, 1.0, length(mind.ball.vel)
    for cycle in range(first, min(first + 20, HORIZON) + 1):
        last_step = max(cycle, 1)
        if speed * (model.roll[last_step] - model.roll[last_step - 1]) <= 0.6:
            break
        shift = squared(ball_after(model, mind, cycle) - mind.intercept_target)
        if shift < least and _squared_miss(model, mind, me, cycle) < (0.7 * model.reach) ** 2:
            chosen, least = cycle, shift
    # A kept target that I would only just reach gives way to the next, if I get closer to that.
    while least < 1.0 and chosen < HORIZON:
        miss = _squared_miss(model, mind, me, chosen)
        if miss <= (0.5 * model.reach) ** 2 or _squared_miss(model, mind, me, chosen + 1) >= miss:
            break
        chosen += 1
    return chosen


@kernel
def _squared_miss(model: Model, mind: Mind, me: Pose, cycle: int) -> float:
    return squared_miss(model, me, mind.effort, ball_after(model, mind, cycle), cycle)


@kernel
def _run_for(model: Model, me: Pose, effort: float, target: complex, cycles: int) -> Command:
    start = drift(model, me, cycles)
    ahead = seen_along(me.heading, target - start)
    slack = model.reach * (
        0.9 if within(target - me.pos, 10.0) else 2.0 if within(target - me.pos, 20.0) else 3.0
    )
    if not must_turn(ahead, slack):
        return dash_toward(model, me, effort, target, cycles)
    if cycles < 4 and within(ahead, BACKING_DISTANCE):
        speed = length(me.vel)
        # One turn and a backward dash beat two turns.
        if must_turn(after_turn(model, ahead, speed), slack) and not must_turn(
            after_turn(model, -ahead, speed), slack
        ):
            return turn_toward(model, me, start + start - target, cycles)
    return turn_toward(model, me, target, cycles)


@kernel
def _receive(model: Model, mind: Mind, tracks: Tracks, me: Pose) -> Command:
    """Get a near ball within reach, facing forward if there is time. NOTHING if it cannot be done at once."""
    lunge = _lunge(model, mind, me)
    if lunge.kind != NOTHING and nearest_opponent(mind, tracks, me.pos)[1] < 3.0**2:
        return lunge
    ball_next, ball_later, near = ball_after(model, mind, 1), ball_after(model, mind, 2), 0.8 * model.reach
    square_up = turn_toward(model, me, drift(model, me, 1) + 1.0, 1)
    once = after(model, me, mind.effort, square_up)
    twice = after(model, once, mind.effort, turn_toward(model, once, drift(model, once, 1) + 1.0, 1))
    gets_it_once, gets_it_twice = within(ball_next - once.pos, near), within(ball_later - twice.pos, near)
    if (gets_it_once and once.heading.real > _SQUARE_ENOUGH) or (
        gets_it_twice and twice.heading.real > _SQUARE_ENOUGH
    ):
        return square_up
    if me.heading.real < _SQUARE_ENOUGH:
        # A collision stops the ball, which leaves time to turn.
        if within(ball_next - once.pos, model.contact):
            return turn_toward(model, me, me.pos + 1.0, 1)
        block = dash_toward(model, me, mind.effort, ball_next, 1)
        if within(ball_next - after_moving(model, me, mind.effort, block).pos, model.contact):
            return block
        brake = dash_toward(model, me, mind.effort, me.pos, 1)
        if within(ball_later - after_moving(model, me, mind.effort, brake).pos, near):
            return brake
    return square_up if gets_it_once or gets_it_twice else lunge


@kernel
def _lunge(model: Model, mind: Mind, me: Pose) -> Command:
    """One dash that brings the ball within reach, if possible to half a metre. NOTHING if none does."""
    ball_next = ball_after(model, mind, 1)
    comfortable = model.contact + model.params.kickable_margin / 6.0
    beside = seen_along(me.heading, ball_next - drift(model, me, 1)).imag
    past_ball = math.copysign(math.sqrt(max(0.0, comfortable**2 - beside**2)), me.heading.real)
    for target in (ball_next + me.heading * past_ball, ball_next):
        dash = dash_toward(model, me, mind.effort, target, 1)
        if within(ball_next - after_moving(model, me, mind.effort, dash).pos, 0.95 * model.reach):
            return dash
    return Command(NOTHING, 0.0, 0.0)
