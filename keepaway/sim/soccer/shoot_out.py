"""The penalty shoot-out. Both teams shoot at one goal, from far out, and may run with the ball."""

from keepaway.jit import kernel, routine
from keepaway.sim import modes
from keepaway.sim.ball_play import CAUGHT, FOULED, KICKED, PARRIED
from keepaway.sim.chance import happens
from keepaway.sim.field import HALF_LENGTH
from keepaway.sim.modes import PENALTY_MISS, PENALTY_READY, PENALTY_SCORE, PENALTY_SETUP, PENALTY_TAKEN
from keepaway.sim.params import Params
from keepaway.sim.soccer.areas import enters_goal, in_penalty_area, is_past_goal_line, is_past_touch_line
from keepaway.sim.soccer.clock import end_game, longest_time
from keepaway.sim.soccer.fouls import FAIR, weigh_tackle
from keepaway.sim.soccer.penalty_places import is_in_place, put_in_place
from keepaway.sim.soccer.restarts import change_mode
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch, leader, place_of
from keepaway.sim.state import BOTH, LEFT, MAX_TEAM_SIZE, NOBODY, RIGHT, Players, announce, put

_ALL_SHIRTS = (1 << MAX_TEAM_SIZE + 1) - 2


@kernel
def is_due(world: SoccerWorld) -> bool:
    rules = world.rules
    no_halves = rules.nr_normal_halfs + rules.nr_extra_halfs == 0
    return (
        (world.time >= longest_time(rules) if rules.half_time >= 0 else no_halves)
        and rules.penalty_shoot_outs
        and world.shoot_out.end == BOTH
        and world.mode != modes.BEFORE_KICK_OFF
        and leader(world.score) == BOTH
    )


@kernel
def _toss(world: SoccerWorld, verdict: int) -> int:
    return verdict or (LEFT if happens(world.physics, 0.5) else RIGHT)


@routine
def begin(params: Params, world: SoccerWorld, players: Players) -> None:
    own = world.shoot_out
    own.end, own.side = _toss(world, world.verdicts.end), -_toss(world, world.verdicts.first_to_shoot)
    world.catcher = NOBODY
    announce(world, modes.for_side(modes.PENALTY_ONFIELD, own.end))
    for player in players:
        if player.goalie and player.side != own.end and is_on_pitch(player):
            player.pos = complex(-own.end * (HALF_LENGTH - 10.0), 10.0)
    _set_up_next(params, world, players)


@kernel
def wait_for(world: SoccerWorld, kind: int) -> int:
    rules = world.rules
    if kind in (PENALTY_MISS, PENALTY_SCORE):
        return rules.pen_before_setup_wait
    if kind == PENALTY_SETUP:
        return rules.pen_setup_wait
    return rules.pen_ready_wait if kind == PENALTY_READY else rules.pen_taken_wait


@routine
def _go_to(params: Params, world: SoccerWorld, players: Players, kind: int) -> None:
    own = world.shoot_out
    own.timer, own.taker = wait_for(world, kind), own.taker if kind == PENALTY_TAKEN else NOBODY
    change_mode(params, world, players, modes.for_side(kind, own.side))


@kernel
def _set_up_next(params: Params, world: SoccerWorld, players: Players) -> None:
    own = world.shoot_out
    own.side = -own.side
    put(world.ball, complex(-own.end * (HALF_LENGTH - world.rules.pen_dist_x), 0.0))
    _go_to(params, world, players, PENALTY_SETUP)


@routine
def watch(params: Params, world: SoccerWorld, players: Players) -> None:
    """After each of its steps."""
    own, ball, kind = world.shoot_out, world.ball, modes.kind_of(world.mode)
    if own.is_over:
        end_game(params, world, players)
        return
    timed_out, own.timer = own.timer == 0, max(0, own.timer - 1)
    if kind in (PENALTY_MISS, PENALTY_SCORE):
        put(ball, ball.pos)
        if timed_out:
            _set_up_next(params, world, players)
        return
    is_enforced = timed_out or kind != PENALTY_SETUP
    culprit = _out_of_place(params, world, players, is_enforced and world.rules.pen_coach_moves_players)
    if culprit != BOTH:
        if is_enforced:
            _call_foul(params, world, players, culprit)
    elif timed_out and kind == PENALTY_SETUP:
        _go_to(params, world, players, PENALTY_READY)
    elif timed_out:
        _settle_kick(params, world, players, False)
    elif is_past_goal_line(params, ball.pos) or is_past_touch_line(params, ball.pos):
        scored = enters_goal(params, world.last_ball, ball.pos, own.end)
        put(ball, ball.pos)
        if kind == PENALTY_TAKEN:
            _settle_kick(params, world, players, scored)


@kernel
def _out_of_place(params: Params, world: SoccerWorld, players: Players, mend: bool) -> int:
    """The first team to blame, which is the shooting one if both are. BOTH stands for neither."""
    shooting, culprit = world.shoot_out.side, BOTH
    for side in (-shooting, shooting):
        if not is_in_place(params, world, players, side):
            if mend:
                put_in_place(world, players, side)
            else:
                culprit = side
    return culprit


@routine
def judge_play(params: Params, world: SoccerWorld, players: Players, index: int, play: int) -> None:
    own, player, kind = world.shoot_out, players[index], modes.kind_of(world.mode)
    if play in (CAUGHT, PARRIED):
        is_fair = player.side != own.side and in_penalty_area(params, world.ball.pos, own.end)
        if kind == PENALTY_TAKEN and is_fair:
            _settle_kick(params, world, players, False)
        elif kind in (PENALTY_TAKEN, PENALTY_READY):
            _call_foul(params, world, players, player.side)
        put(world.ball, world.ball.pos)
    elif play == KICKED:
        _judge_kick(params, world, players, index)
    elif kind not in (PENALTY_MISS, PENALTY_SCORE):
        if weigh_tackle(params, world, players, player, play == FOULED) == FAIR:
            _judge_kick(params, world, players, index)
        else:
            _call_foul(params, world, players, player.side)


@routine
def _judge_kick(params: Params, world: SoccerWorld, players: Players, index: int) -> None:
    own, player, kind = world.shoot_out, players[index], modes.kind_of(world.mode)
    team, shirt, shoots = place_of(own.side), 1 << player.number, player.side == own.side
    if kind == PENALTY_SETUP:
        _call_foul(params, world, players, player.side)
    elif kind in (PENALTY_READY, PENALTY_TAKEN):
        again = (
            own.takers[team] & shirt != 0 if kind == PENALTY_READY else not world.rules.pen_allow_mult_kicks
        )
        # Whoever kicks after the taker has, even the goalie, costs the shooting team its kick.
        after_taker = own.taker not in (NOBODY, index) and players[own.taker].side == own.side
        if (shoots and again) or after_taker:
            _call_foul(params, world, players, own.side)
        elif not (shoots or player.goalie):
            _call_foul(params, world, players, player.side)
        else:
            own.taker = index
    kind = modes.kind_of(world.mode)
    if kind == PENALTY_READY:
        own.takers[team] |= shirt
        own.takers[team] *= _shirts_in_a_round(world, players) & ~own.takers[team] != 0
        _go_to(params, world, players, PENALTY_TAKEN)
    elif kind != PENALTY_TAKEN:
        put(world.ball, world.ball.pos)


@kernel
def _shirts_in_a_round(world: SoccerWorld, players: Players) -> int:
    shirts = 0
    for player in players:
        shirts |= (player.side == world.shoot_out.side and is_on_pitch(player)) << player.number
    return shirts if world.short_rounds else _ALL_SHIRTS


@routine
def _call_foul(params: Params, world: SoccerWorld, players: Players, side: int) -> None:
    announce(world, modes.for_side(modes.PENALTY_FOUL, side))
    _settle_kick(params, world, players, side != world.shoot_out.side)


@routine
def _settle_kick(params: Params, world: SoccerWorld, players: Players, scored: bool) -> None:
    own, rules = world.shoot_out, world.rules
    _go_to(params, world, players, PENALTY_SCORE if scored else PENALTY_MISS)
    own.goals[place_of(own.side)] += scored
    own.misses[place_of(own.side)] += not scored
    own.kicks += 1
    ahead, usual_kicks = leader(own.goals), 2 * rules.pen_nr_kicks
    # The kicks that the team behind has left before they go on pair by pair.
    left = rules.pen_nr_kicks - own.kicks // 2 - (own.kicks % 2 == 1 and own.side != ahead)
    if own.kicks > usual_kicks + 2 * rules.pen_max_extra_kicks:
        _declare(world, _toss(world, world.verdicts.toss) if rules.pen_random_winner else BOTH)
    elif own.kicks > usual_kicks:
        if own.kicks % 2 == 0 and ahead != BOTH:
            _declare(world, ahead)
    elif abs(own.goals[0] - own.goals[1]) > left:
        _declare(world, ahead)
        if ahead == RIGHT:  # The server ends the game a step sooner in this one case.
            end_game(params, world, players)


@kernel
def _declare(world: SoccerWorld, winner: int) -> None:
    announce(world, modes.for_side(modes.PENALTY_WINNER, winner) if winner else modes.PENALTY_DRAW)
    world.winner, world.shoot_out.is_over = winner, True
