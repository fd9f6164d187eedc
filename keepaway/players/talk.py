"""What team-mates tell each other, in ten characters a cycle: the ball, and a near opponent.

The benchmark's players also call out their own place. Their listeners never use it, which is why they lose
track of team-mates behind them, but it takes up the one message that each can hear.
"""

import math

from keepaway.jit import kernel
from keepaway.lanes import select
from keepaway.players.mind import (
    NEVER,
    Mind,
    Report,
    Track,
    Tracks,
    ball_after_kick,
    is_known,
    knows_ball,
    pose_of,
)
from keepaway.players.model import Model, drift
from keepaway.sim.commands import KICK, Command
from keepaway.sim.geometry import clamp, squared, within
from keepaway.sim.state import NOBODY

ALPHABET, LONGEST_REPORT = 73, 10
HEARD_PLACE, HEARD_SPEED = 53.0 + 34.0j, 2.7 + 2.7j  # The most that can be told, either way.

_HEARSAY_AGE = 2
_BALL_CHARACTERS, _OPPONENT_CHARACTERS, _OWN_CHARACTERS = 6, 4, 3


@kernel
def as_character(value: float, limit: float) -> float:
    """Which of the alphabet stands for a number in ±limit. It is rounded down, which biases it."""
    return clamp(math.floor((value + limit) * (1.0 / (2.0 * limit / ALPHABET))), 0.0, ALPHABET - 1.0)


@kernel
def _as_heard(vector: complex, limits: complex) -> complex:
    x = as_character(vector.real, limits.real) * (2.0 * limits.real / ALPHABET) - limits.real
    return complex(x, as_character(vector.imag, limits.imag) * (2.0 * limits.imag / ALPHABET) - limits.imag)


@kernel
def compose_report(model: Model, mind: Mind, tracks: Tracks, command: Command) -> None:
    """Fill `mind.report`. Its numbers lose their precision in `believe_report`, only if they are used."""
    report, me = mind.report, tracks[mind.me]
    _report_ball(model, mind, tracks, command)
    # Without branches, which the processor could not guess.
    opponent, least = NOBODY, model.params.visible_distance**2
    for index in range(mind.team_size, len(tracks)):
        square = squared(tracks[index].pos - me.pos) + 1e30 * tracks[index].age
        opponent, least = index if square < least else opponent, min(square, least)
    report.opponent, report.opponent_pos = opponent, tracks[max(0, opponent)].pos
    news = _BALL_CHARACTERS * (report.ball_age != NEVER) + _OPPONENT_CHARACTERS * (opponent != NOBODY)
    report.characters = news + _OWN_CHARACTERS * (news + _OWN_CHARACTERS <= LONGEST_REPORT)


@kernel
def _report_ball(model: Model, mind: Mind, tracks: Tracks, command: Command) -> None:
    report, ball = mind.report, mind.ball
    offset = ball.pos - tracks[mind.me].pos
    fresh = (ball.age == 0) & within(
        offset, select(ball.motion_age == 0, 20.0, model.params.visible_distance)
    )
    report.ball_age, report.ball_pos, report.ball_vel = 1 if fresh else NEVER, ball.pos, ball.vel
    if knows_ball(mind) & within(offset, model.reach):
        kicks, me_next = command.kind == KICK, drift(model, pose_of(tracks[mind.me]), 1)
        pos, vel = ball_after_kick(model, mind, tracks, command) if kicks else (ball.pos + ball.vel, ball.vel)
        report.ball_vel = 0.0j
        if kicks and not within(pos - me_next, model.reach + 0.2):
            report.ball_age, report.ball_pos, report.ball_vel = 0, pos, vel
        elif not within(pos - me_next, model.reach):
            report.ball_age = 1


@kernel
def believe_report(model: Model, mind: Mind, tracks: Tracks, report: Report) -> None:
    """Take from a team-mate's report whatever is fresher than one's own beliefs."""
    if not is_known(tracks[mind.me]):
        return
    if report.ball_age < mind.ball.motion_age and report.ball_age != NEVER:
        _hear_of_ball(model, mind, tracks[mind.me], report)
    if report.opponent != NOBODY:
        _hear_of_opponent(mind, tracks[report.opponent], report.opponent_pos)


@kernel
def _hear_of_ball(model: Model, mind: Mind, me: Track, report: Report) -> None:
    ball = mind.ball
    pos, vel = _as_heard(report.ball_pos, HEARD_PLACE), _as_heard(report.ball_vel, HEARD_SPEED)
    if report.ball_age:
        pos, vel = pos + vel, vel * model.params.ball_decay
    age = report.ball_age + 1
    fresher = not within(vel - ball.vel, 0.3) or (ball.motion_age > 3 and ball.age > age)
    if not knows_ball(mind) or (fresher and not within(ball.pos - me.pos, 3.0)):
        ball.pos, ball.vel, ball.age = pos, vel, age
        mind.has_news = True


@kernel
def _hear_of_opponent(mind: Mind, track: Track, pos: complex) -> None:
    if track.age > _HEARSAY_AGE or not track.identified:
        track.pos, track.vel, track.age, track.identified = (
            _as_heard(pos, HEARD_PLACE),
            0.0j,
            _HEARSAY_AGE,
            True,
        )
        mind.has_news = True
