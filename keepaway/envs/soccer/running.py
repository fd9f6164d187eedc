"""Where the loop does otherwise in soccer: starts and kick-offs, commands, and what it shows and records."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.envs import acting, asking, loop, seats, starts, tape, truth
from keepaway.envs.seats import Queue, Seat, action_of, observation_of, percepts_of
from keepaway.envs.soccer.rewards import worth
from keepaway.envs.soccer.seats import SoccerEpisode, SoccerSeat, SoccerSetup
from keepaway.jit import kernel, routine
from keepaway.overrides import overrides
from keepaway.players.command_box import read_soccer_commands
from keepaway.players.features import Row, write_features
from keepaway.players.mind import forget_everything
from keepaway.players.model import Model
from keepaway.players.soccer.beliefs import follow_play
from keepaway.players.soccer.lineup import kick_off_spot
from keepaway.players.soccer.mind import SoccerMind, Standing, hear_referee
from keepaway.policies.choices import OUTSIDE, RANDOM_COMMANDS
from keepaway.policies.soccer.classics import classic_command
from keepaway.records import Rows
from keepaway.sim import modes
from keepaway.sim.chance import happens, pick, spread
from keepaway.sim.commands import NOTHING, Command, obey
from keepaway.sim.endings import CUT_OFF
from keepaway.sim.geometry import angle_of
from keepaway.sim.params import Params
from keepaway.sim.running import turn_neck
from keepaway.sim.soccer.clock import end_of, kick_off
from keepaway.sim.soccer.half_field import start_attack
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch, leader
from keepaway.sim.state import LEFT, RIGHT, Players, put, set_body

Soccer = Any  # A `Game` of soccer's records.


@overrides(seats.model_of, SoccerSeat)
def _model_of(setup: SoccerSetup, seat: SoccerSeat) -> Model:
    # Most share one, which then stays in the processor's cache.
    return seat.model if seat.new_player.type_id else setup.model


@overrides(starts.take_places, SoccerSetup)
def _take_places(setup: SoccerSetup, game: Soccer) -> None:
    world = game.world
    if world.half_field:
        start_attack(world, game.players, game.episode.starts, setup.ball_placed, setup.ball_start)
        return
    if not setup.in_play:
        kick_off(setup.model.params, world, game.players)
    _line_up(game)
    game.episode.last_mode = world.mode


@routine
def _line_up(game: Soccer) -> None:
    """As if each had sent `move`. The last of those who are left takes the kick-off."""
    world, has_taker = game.world, False
    game.episode.lined_up_at = world.steps
    for index in range(len(game.players) - 1, -1, -1):
        player, mind = game.players[index], game.minds[index]
        if is_on_pitch(player):
            takes = modes.for_side(modes.KICK_OFF, player.side) == world.mode and not has_taker
            put(player, kick_off_spot(mind.role, player.goalie, takes) * float(player.side))
            set_body(player, angle_of(-player.pos))
            player.neck = player.next_neck = 0.0
            forget_everything(mind, game.tracks[index])
            mind.sent_kind, mind.sent_neck = NOTHING, 0.0
            player.eyes.waited, has_taker = player.eyes.interval, has_taker or takes


@overrides(starts.keep_up, SoccerSetup)
def _keep_up(setup: SoccerSetup, game: Soccer) -> None:
    episode, world = game.episode, game.world
    if world.steps == 0:
        _open_accounts(setup, game)
    if world.steps == episode.lined_up_at + 1:
        _scatter_eyes(game)
    if world.mode == modes.BEFORE_KICK_OFF:
        kick_off(setup.model.params, world, game.players)
        episode.last_mode = modes.BEFORE_KICK_OFF
    if modes.kind_of(world.mode) == modes.KICK_OFF and world.mode != episode.last_mode:
        _line_up(game)
    episode.stoppage = episode.stoppage + 1 if world.steps and world.time == episode.last_time else 0
    episode.last_mode, episode.last_time = world.mode, world.time
    for index in range(len(game.minds)):
        follow_match(setup, game, index)


@kernel
def follow_match(setup: SoccerSetup, game: Soccer, index: int) -> None:
    world, mind = game.world, game.minds[index]
    lead, shoot_out = world.score[0] - world.score[1], world.shoot_out
    hear_referee(mind, Standing(world.mode, world.time, lead, shoot_out.end, shoot_out.kicks))
    # Players are told their capacity with their stamina.
    half_left = (end_of(world.rules, world.halves + 1) - world.time) / max(world.rules.half_time, 1)
    mind.must_save = game.players[index].capacity < setup.model.params.stamina_capacity * min(half_left, 0.95)
    follow_play(mind, game.tracks[index])


@kernel
def _scatter_eyes(game: Soccer) -> None:
    """All have just had a picture. Were free-running eyes left in step, the timer would favour a side."""
    for player in game.players:
        if not player.eyes.synchronous:
            player.eyes.waited = pick(game.episode.starts, player.eyes.interval)


@kernel
def _open_accounts(setup: SoccerSetup, game: Soccer) -> None:
    episode, world = game.episode, game.world
    world.last_ball, episode.lined_up_at = world.ball.pos, 0
    for index in range(len(game.players)):
        player = game.players[index]
        player.eyes.waited = player.eyes.interval  # So that no first observation is blank.
        episode.first_worths[index] = episode.worths[index] = worth(setup.weights, world, player)


@overrides(loop.cut_off, SoccerWorld)
def _cut_off(world: SoccerWorld) -> None:
    """A match goes to whoever leads, and an attack has failed."""
    world.ending, world.winner = CUT_OFF, world.winner or (RIGHT if world.half_field else leader(world.score))


@overrides(acting.first_to_act, SoccerWorld)
def _first_to_act(world: SoccerWorld, left_size: int) -> int:
    """The referee minds the order of commands, which the server leaves to chance."""
    return left_size if happens(world.physics, 0.5) else 0


@overrides(acting.bare_commands, SoccerSeat)
def _bare_commands(model: Model, seat: SoccerSeat, game: Soccer, index: int) -> tuple[Command, float]:
    mind = game.minds[index]
    if seat.script == RANDOM_COMMANDS:
        for column in range(seat.action_start, seat.action_end):
            game.actions[column] = spread(mind.chance, 1.0)
    if seat.script == RANDOM_COMMANDS or seat.script >= OUTSIDE:
        return read_soccer_commands(model, action_of(game, seat))
    return classic_command(model, seat.script, percepts_of(game, seat)), 0.0


@overrides(acting.send, SoccerWorld)
def _send(
    params: Params,
    world: SoccerWorld,
    players: Players,
    index: int,
    mind: SoccerMind,
    command: Command,
    neck: float,
) -> None:
    player = players[index]
    if player.acted or not is_on_pitch(player):
        mind.sent_kind, mind.sent_first, mind.sent_second = NOTHING, 0.0, 0.0  # It knows that it is down.
    else:
        obey(params, world, players, index, command, 0)
    turn_neck(params, player, neck)


@overrides(asking.show_features, SoccerSetup)
def _show_features(
    setup: SoccerSetup,
    seats_: Rows[Seat],
    game: Soccer,
    at: int,
    index: int,
    queue: Queue,
    observations: NDArray[np.float32],
) -> None:
    model = seats.model_of(setup, seats_[index])
    write_features(
        model, game.minds[index], game.tracks[index], queue.sheet, observation_of(game, seats_[index])
    )


@overrides(tape.note_standing, SoccerWorld)
def _note_standing(episode: SoccerEpisode, world: SoccerWorld, moment: Any) -> None:
    moment.time, moment.stoppage, moment.mode = world.time, episode.stoppage, world.mode
    moment.left_score, moment.right_score = world.score[0], world.score[1]
    moment.left_penalties, moment.right_penalties = world.shoot_out.goals[0], world.shoot_out.goals[1]


@overrides(truth.write_standing, SoccerWorld)
def _write_standing(world: SoccerWorld, row: Row) -> None:
    at, mode = len(row) - truth.STANDING_WIDTH, world.mode
    restarts = modes.is_set_piece(mode) or modes.is_stopped(mode)
    row[at], row[at + 1], row[at + 2] = world.time, world.score[0], world.score[1]
    row[at + 3], row[at + 4] = modes.is_live(mode), world.restart.side * LEFT * restarts
    row[at + 5] = modes.side_of(mode) * modes.is_shoot_out(mode)
