"""What the referee does at once when the ball is kicked, tackled, caught or run into."""

from keepaway.jit import kernel, routine
from keepaway.overrides import overrides
from keepaway.sim import collisions, commands, modes, running, state
from keepaway.sim.ball_play import CAUGHT, FOULED, KICKED, MISSED, PARRIED
from keepaway.sim.endings import TAKEN
from keepaway.sim.field import inside
from keepaway.sim.geometry import length
from keepaway.sim.modes import PLAY_ON, for_side, is_shoot_out, kind_of
from keepaway.sim.params import Params
from keepaway.sim.soccer import offside, shoot_out
from keepaway.sim.soccer.areas import in_penalty_area, is_past_goal_line, out_of_goal_area
from keepaway.sim.soccer.fouls import FAIR, punish, weigh_tackle
from keepaway.sim.soccer.restarts import award, award_free_kick, award_goal_kick, call_fault, change_mode
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch, place_of
from keepaway.sim.state import NOBODY, Player, Players

_BOTH_TEAMS = 0b11


@overrides(state.is_playing, SoccerWorld)
def _is_playing(world: SoccerWorld, player: Player) -> bool:
    return is_on_pitch(player)


@overrides(collisions.can_hit_ball, SoccerWorld)
def _can_hit_ball(world: SoccerWorld, players: Players, index: int) -> bool:
    return index != world.catcher and is_on_pitch(players[index])


@overrides(running.carry_ball, SoccerWorld)
def _carry_ball(world: SoccerWorld, players: Players, index: int, pos: complex) -> bool:
    if index != world.catcher or kind_of(world.mode) != modes.FREE_KICK:
        return False
    if has_move_left(world):
        players[index].pos = pos
        world.catchers_moves += 1
    return True


@kernel
def has_move_left(world: SoccerWorld) -> bool:
    return not 0 <= world.rules.goalie_max_moves <= world.catchers_moves


@overrides(collisions.note_touch, SoccerWorld)
def _note_touch(params: Params, world: SoccerWorld, players: Players, index: int) -> None:
    _judge_touch(params, world, players, index, 0.0, False)


@overrides(commands.note_play, SoccerWorld)
def _note_play(
    params: Params, world: SoccerWorld, players: Players, index: int, play: int, push: complex
) -> None:
    _judge_play(params, world, players, index, play, length(push))


@routine
def _judge_play(
    params: Params, world: SoccerWorld, players: Players, index: int, play: int, push: float
) -> None:
    player = players[index]
    if play == MISSED:
        offside.judge_miss(params, world, players, index)
    elif is_shoot_out(world.mode):
        shoot_out.judge_play(params, world, players, index, play)
    elif play in (CAUGHT, PARRIED):
        _judge_touch(params, world, players, index, 0.0, False)
        _judge_catch(params, world, players, index, play == CAUGHT)
    else:
        world.catcher = NOBODY
        _judge_touch(params, world, players, index, push, True)
        if play != KICKED and not world.half_field:
            verdict = weigh_tackle(params, world, players, player, play == FOULED)
            if verdict != FAIR:
                punish(params, world, players, player, verdict)


@routine
def _judge_touch(
    params: Params, world: SoccerWorld, players: Players, index: int, push: float, is_kick: bool
) -> None:
    world.owner = players[index].side
    if world.half_field or is_shoot_out(world.mode):
        return
    offside.judge_touch(params, world, players, index, push)
    _judge_restart(params, world, players, index, is_kick)
    if not is_past_goal_line(params, world.ball.pos):
        _note_toucher(world, players[index].side, index, push)
    _note_passer(world, players[index].side, index, is_kick)


@kernel
def _judge_restart(params: Params, world: SoccerWorld, players: Players, index: int, is_kick: bool) -> None:
    """A kick takes a set piece, and its taker must not run on and play the ball again."""
    restart, rules, player, kind = world.restart, world.rules, players[index], kind_of(world.mode)
    has_run_on = index == restart.taker and player.counts.dash > restart.takers_dashes
    is_fault = has_run_on and rules.free_kick_faults
    if kind == modes.GOAL_KICK and player.side != restart.side:
        award_goal_kick(params, world, players, restart.side)
        restart.goal_kicks = -1
        return
    if is_kick and kind == modes.OFFSIDE:
        return
    takes_it = is_kick and kind != PLAY_ON
    if takes_it and kind != modes.GOAL_KICK:
        change_mode(params, world, players, PLAY_ON)
    elif is_fault:
        player.next_events |= state.FREE_KICK_FAULT
        call_fault(params, world, players, modes.FREE_KICK_FAULT, player.side)
    elif takes_it and rules.proper_goal_kicks and (has_run_on or restart.taker not in (NOBODY, index)):
        award_goal_kick(params, world, players, restart.side)
    elif index != restart.taker or not rules.free_kick_faults:
        restart.taker = NOBODY
    if takes_it:
        restart.taker, restart.takers_dashes = index, player.counts.dash


@kernel
def _note_toucher(world: SoccerWorld, side: int, index: int, push: float) -> None:
    """Of touches in one cycle, the hardest counts."""
    restart, touches = world.restart, world.touches
    if world.mode == PLAY_ON and restart.indirect_taker not in (NOBODY, index):
        restart.indirect, restart.indirect_taker = False, NOBODY
    if restart.indirect:
        restart.indirect_taker = index
    if touches.time != world.time or touches.push <= push:
        touches.side, touches.time, touches.push = side, world.time, push


@kernel
def _note_passer(world: SoccerWorld, side: int, index: int, is_kick: bool) -> None:
    touches = world.touches
    touches.teams |= 1 << place_of(side)
    if touches.teams == _BOTH_TEAMS:
        touches.passer = touches.earlier_passer = NOBODY
    elif is_kick:
        if index != touches.passer:
            touches.passer, touches.earlier_passer = index, touches.passer
        touches.pass_time = world.time


@kernel
def _judge_catch(params: Params, world: SoccerWorld, players: Players, index: int, is_held: bool) -> None:
    side, touches = players[index].side, world.touches
    if world.half_field:
        world.ending = TAKEN if is_held else world.ending
    elif not in_penalty_area(params, world.ball.pos, side):
        call_fault(params, world, players, modes.CATCH_FAULT, side)
    elif _is_back_pass(world, players, index, is_held):
        players[touches.passer].next_events |= state.BACK_PASS
        spot = out_of_goal_area(inside(world.ball.pos, 0.0))
        award(params, world, players, for_side(modes.BACK_PASS, side), spot)
    elif is_held:
        award_free_kick(params, world, players, side)
        world.catcher, world.catchers_moves = index, 0
    elif touches.passer != index or touches.pass_time == world.time:
        touches.passer = touches.earlier_passer = NOBODY


@kernel
def _is_back_pass(world: SoccerWorld, players: Players, goalie: int, is_held: bool) -> bool:
    touches, side = world.touches, players[goalie].side
    if not world.rules.back_passes or touches.passer == NOBODY or players[touches.passer].side != side:
        return False
    earlier = 0 if touches.earlier_passer == NOBODY else players[touches.earlier_passer].side
    if touches.passer == goalie and earlier == -side:
        return False
    return touches.pass_time != world.time or (is_held and earlier == side)
