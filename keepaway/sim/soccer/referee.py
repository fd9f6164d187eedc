"""The referee's rulings after a step. They come in the server's order, which matters."""

from keepaway.hints import rarely
from keepaway.jit import kernel, routine
from keepaway.overrides import overrides
from keepaway.sim import keepaway_referee, modes
from keepaway.sim.clearing import is_stuck
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH, inside
from keepaway.sim.modes import PLAY_ON, for_side, is_live, is_shoot_out, is_stopped, kind_of
from keepaway.sim.params import Params
from keepaway.sim.soccer import restarts, shoot_out
from keepaway.sim.soccer.areas import (
    corner_toward,
    enters_goal,
    in_penalty_area,
    is_past_goal_line,
    is_past_touch_line,
)
from keepaway.sim.soccer.clock import end_game, end_of, normal_time, watch_clock
from keepaway.sim.soccer.fouls import note_conditions
from keepaway.sim.soccer.half_field import judge_attack
from keepaway.sim.soccer.offside import send_offenders_back
from keepaway.sim.soccer.state import SoccerWorld, place_of
from keepaway.sim.state import BOTH, LEFT, NOBODY, RIGHT, Players, announce, put

_GOAL_WAIT = 50  # Steps.


@overrides(keepaway_referee.judge, SoccerWorld)
def _judge(params: Params, world: SoccerWorld, players: Players) -> None:
    note_conditions(world, players)
    world.possession += world.owner * (world.mode == PLAY_ON)
    if world.half_field:
        restarts.keep_near_pitch(players)
        judge_attack(params, world, players)
    elif world.mode != modes.TIME_OVER:
        _judge_match(params, world, players)
    world.last_ball, world.touches.teams = world.ball.pos, 0


@routine
def _judge_match(params: Params, world: SoccerWorld, players: Players) -> None:
    mode, rules = world.mode, world.rules
    if is_stopped(mode):
        world.catcher = NOBODY
    elif world.catcher != NOBODY and is_live(mode):
        goalie = players[world.catcher]
        world.ball.pos = goalie.pos + goalie.heading * (goalie.type.player_size + params.ball_size)
    is_late = world.time >= min(end_of(rules, world.halves + 1), normal_time(rules))
    if rarely(is_late) and is_live(mode) and rules.half_time > 0:
        watch_clock(params, world, players)
    if world.mode != PLAY_ON:
        world.stuck_at, world.stuck_for = world.ball.pos, 0
    elif rarely(is_stuck(params, world)):
        restarts.award_drop_ball(params, world, players)
    if not is_shoot_out(world.mode):
        _watch_players(params, world, players)
        _watch_ball(params, world, players)
        _watch_goalies_and_fouls(params, world, players)
    if rarely(shoot_out.is_due(world)):
        shoot_out.begin(params, world, players)
    if is_shoot_out(world.mode):
        shoot_out.watch(params, world, players)
    world.time += is_stopped(mode) and world.mode != mode


@kernel
def _watch_players(params: Params, world: SoccerWorld, players: Players) -> None:
    if not rarely(world.mode != PLAY_ON):
        restarts.keep_near_pitch(players)
        return
    kind, rules = kind_of(world.mode), world.rules
    if (
        kind in (modes.BEFORE_KICK_OFF, modes.KICK_OFF)
        and rules.use_offside
        and rules.forbid_kick_off_offside
    ):
        restarts.send_to_own_halves(world, players)
    if kind not in (modes.BEFORE_KICK_OFF, modes.KICK_OFF, modes.OFFSIDE):
        world.offside.marked = 0
    if kind == modes.OFFSIDE:
        restarts.wait_after_offence(params, world, players)
        send_offenders_back(world, players)
        restarts.restart_after_offence(params, world, players)
    if kind == modes.FREE_KICK_FAULT:
        _sit_out_offence(params, world, players)
    elif is_live(world.mode) or kind in (modes.GOAL, modes.BEFORE_KICK_OFF):
        restarts.watch_set_piece(params, world, players)
    elif kind not in (modes.BACK_PASS, modes.CATCH_FAULT):
        restarts.keep_near_pitch(players)


@kernel
def _sit_out_offence(params: Params, world: SoccerWorld, players: Players) -> None:
    restarts.wait_after_offence(params, world, players)
    restarts.restart_after_offence(params, world, players)


@kernel
def _watch_ball(params: Params, world: SoccerWorld, players: Players) -> None:
    ball, restart = world.ball.pos, world.restart
    if rarely(kind_of(world.mode) == modes.GOAL):
        restart.waited += 1
        if restart.waited > _GOAL_WAIT:
            restarts.award(params, world, players, for_side(modes.KICK_OFF, restart.side), 0.0j)
            restarts.send_to_own_halves(world, players)
    elif rarely(is_past_goal_line(params, ball)) and world.mode != modes.TIME_OVER:
        _over_goal_line(params, world, players)
    elif rarely(is_past_touch_line(params, ball)) and world.mode != modes.TIME_OVER:
        if world.touches.side == BOTH:
            restarts.award_drop_ball(params, world, players)
        else:
            restarts.award(
                params, world, players, for_side(modes.KICK_IN, -world.touches.side), inside(ball, 0.0)
            )


@routine
def _over_goal_line(params: Params, world: SoccerWorld, players: Players) -> None:
    ball, rules = world.ball.pos, world.rules
    owner = RIGHT if ball.real > 0.0 else LEFT
    carried_in = world.catcher != NOBODY and players[world.catcher].side != owner
    if enters_goal(params, world.last_ball, ball, owner) and not (world.restart.indirect or carried_in):
        world.score[place_of(-owner)] += 1
        announce(world, modes.numbered(for_side(modes.GOAL, -owner), world.score[place_of(-owner)]))
        put(world.ball, ball)
        if rules.golden_goal and rules.half_time >= 0 and world.time >= normal_time(rules):
            end_game(params, world, players)
        else:
            restarts.change_mode(params, world, players, for_side(modes.GOAL, -owner))
    elif world.touches.side == owner:
        spot = corner_toward(
            -owner * (HALF_LENGTH - rules.ckick_margin), HALF_WIDTH - rules.ckick_margin, ball
        )
        restarts.award(params, world, players, for_side(modes.CORNER_KICK, -owner), spot)
    elif world.catcher == NOBODY:
        restarts.award_goal_kick(params, world, players, owner)


@kernel
def _watch_goalies_and_fouls(params: Params, world: SoccerWorld, players: Players) -> None:
    kind = kind_of(world.mode)
    if rarely(world.catcher != NOBODY) and kind not in (modes.GOAL, modes.TIME_OVER):
        side = players[world.catcher].side
        if not in_penalty_area(params, world.ball.pos, side):
            restarts.call_fault(params, world, players, modes.CATCH_FAULT, side)
    elif rarely(kind > modes.OFFSIDE) and kind < modes.BEFORE_KICK_OFF and kind != modes.FREE_KICK_FAULT:
        _sit_out_offence(params, world, players)
