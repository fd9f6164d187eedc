"""Where a soccer player's beliefs differ from those of the keepaway benchmark's players."""

from keepaway.jit import kernel
from keepaway.overrides import overrides
from keepaway.players import reckoning, seeing
from keepaway.players.mind import Tracks, is_known, knows_ball, nearest
from keepaway.players.model import Model
from keepaway.players.soccer.mind import OUR_RESTART, PLAY_ON, SoccerMind
from keepaway.sim.commands import KICK
from keepaway.sim.field import HALF_LENGTH
from keepaway.sim.geometry import squared, within

_TOUCHING = 1.3  # Metres.
_LONG_GONE = 15.0


@overrides(reckoning.move_others, SoccerMind)
def _move_others(model: Model, mind: SoccerMind, tracks: Tracks) -> None:
    """All coast."""
    for index in range(len(tracks)):
        track = tracks[index]
        if index != mind.me and is_known(track):
            track.pos += track.vel
            track.vel *= model.params.player_decay
            track.age += 1
            track.motion_age += 1


@overrides(seeing.doubt_position, SoccerMind)
def _doubt_position(mind: SoccerMind, surprise: complex, variance: float) -> None:
    """The referee moves players without a word."""
    if squared(surprise) > 0.25 + 25.0 * (variance + mind.position_variance):
        mind.position_variance = squared(surprise)


@kernel
def follow_play(mind: SoccerMind, tracks: Tracks) -> None:
    """Note who has the ball, and where offside begins."""
    if mind.phase != PLAY_ON:
        mind.ours_last, mind.took_restart = mind.phase == OUR_RESTART, False
    elif mind.sent_kind == KICK:
        mind.ours_last = True
        mind.took_restart |= mind.last_phase == OUR_RESTART and not mind.in_shoot_out
    elif knows_ball(mind) and mind.ball.age == 0:
        toucher, square = nearest(tracks, 0, len(tracks), mind.ball.pos)
        if square < _TOUCHING**2 and toucher != mind.me:
            mind.ours_last, mind.took_restart = toucher < mind.team_size, False
        mind.took_restart &= within(mind.ball.pos - tracks[mind.me].pos, _LONG_GONE)
    if mind.has_news:
        mind.has_news = False
        _find_offside_line(mind, tracks)


@kernel
def _find_offside_line(mind: SoccerMind, tracks: Tracks) -> None:
    """A goalie who is out of sight is taken to be in goal."""
    last = second_last = -HALF_LENGTH
    for index in range(mind.team_size, len(tracks)):
        x = tracks[index].pos.real if is_known(tracks[index]) else -HALF_LENGTH
        last, second_last = max(last, x), max(second_last, min(last, x))
    line = second_last if last > HALF_LENGTH - 8.0 else last
    # Those who are nearest their goal are often out of sight, so the line is slow to come forward.
    mind.offside_line = HALF_LENGTH if mind.half_field else max(line, mind.offside_line - 1.0, 0.0)
