"""The server's parameters that only the soccer referee reads."""

from typing import Annotated, get_type_hints

from keepaway.checks import InputError
from keepaway.records import Record
from keepaway.sim.params import Count, Limits, Share, Small, Values, checked, filled

Duration = Annotated[int, Limits(-(10**6), 10**6)]
Few = Annotated[int, Limits(0, 1000)]
Depth = Annotated[float, Limits(0, 105)]


class Rules(Record):
    # In cycles here, and in seconds as parameters. With none, a game has no end.
    half_time: Duration
    extra_half_time: Annotated[int, Limits(0, 10**6)]
    nr_normal_halfs: Few
    nr_extra_halfs: Few
    golden_goal: bool
    start_goal_l: Few
    start_goal_r: Few

    use_offside: bool
    forbid_kick_off_offside: bool
    offside_active_area_size: Small
    offside_kick_margin: Small
    ckick_margin: Annotated[float, Limits(0, 34)]
    free_kick_faults: bool
    proper_goal_kicks: bool
    max_goal_kicks: Count
    stopped_ball_vel: Small
    back_passes: bool
    goalie_max_moves: Duration
    foul_cycles: Count
    red_card_probability: Share

    penalty_shoot_outs: bool
    pen_nr_kicks: Few
    pen_max_extra_kicks: Few
    pen_random_winner: bool
    pen_allow_mult_kicks: bool
    pen_coach_moves_players: bool
    pen_dist_x: Depth
    pen_max_goalie_dist_x: Depth
    pen_before_setup_wait: Count
    pen_setup_wait: Count
    pen_ready_wait: Count
    pen_taken_wait: Count


_HINTS = get_type_hints(Rules, include_extras=True)
RULE_NAMES = tuple(_HINTS)


def make_rules(values: Values) -> Rules:
    if values["illegal_defense_number"]:
        raise InputError("illegal_defense_number can only be 0: the referee does not call illegal defence")
    rules: Rules = filled(Rules, {name: checked(name, values[name], hint) for name, hint in _HINTS.items()})
    rules.half_time = rules.half_time * 1000 // values["simulator_step"]
    rules.extra_half_time = rules.extra_half_time * 1000 // values["simulator_step"]
    return rules
