"""The messages that tell a client the parameters. Each version gets those that it was made to know."""

import json
import math
import re
from collections.abc import Iterator, Sequence

from keepaway.sim.params import Value, Values

LATEST = 19

_DETAIL = (
    "unum_far_length unum_too_far_length team_far_length team_too_far_length player_max_observation_length"
)
_NOISE = "dist_noise_rate focus_dist_noise_rate land_dist_noise_rate land_focus_dist_noise_rate"
_TYPE_FIELDS_SINCE = {
    7: """id player_speed_max stamina_inc_max player_decay inertia_moment dash_power_rate player_size
        kickable_margin kick_rand extra_stamina effort_max effort_min""",
    14: "kick_power_rate foul_detect_probability catchable_area_l_stretch",
    18: f"""{_DETAIL} ball_vel_far_length ball_vel_too_far_length ball_max_observation_length
        flag_chg_far_length flag_chg_too_far_length flag_max_observation_length""",
    19: _NOISE,
}
# A type's fields, in the server's order, with the version that first has each.
TYPE_FIELDS = {name: version for version, names in _TYPE_FIELDS_SINCE.items() for name in names.split()}

# Version 8 has all the others.
_LATER = {
    9: """auto_mode connect_wait game_over_wait keepaway keepaway_length keepaway_log_dated keepaway_log_dir
        keepaway_log_fixed keepaway_log_fixed_name keepaway_logging keepaway_start keepaway_width
        kick_off_wait nr_extra_halfs nr_normal_halfs pen_allow_mult_kicks pen_before_setup_wait
        pen_coach_moves_players pen_dist_x pen_max_extra_kicks pen_max_goalie_dist_x pen_nr_kicks
        pen_random_winner pen_ready_wait pen_setup_wait pen_taken_wait penalty_shoot_outs recover_init
        team_l_start team_r_start""",
    11: "ball_stuck_area",
    12: """extra_stamina max_back_tackle_power max_tackle_power player_speed_max_min synch_see_offset
        player::allow_mult_default_type""",
    13: """back_dash_rate dash_angle_step extra_half_time max_dash_angle max_dash_power min_dash_angle
        min_dash_power side_dash_rate stamina_capacity""",
    14: """foul_cycles foul_detect_probability foul_exponent golden_goal tackle_rand_factor
        player::catchable_area_l_stretch_max player::catchable_area_l_stretch_min
        player::foul_detect_probability_delta_factor player::kick_power_rate_delta_max
        player::kick_power_rate_delta_min""",
    15: "red_card_probability",
    16: """fixed_teamname_l fixed_teamname_r illegal_defense_dist_x illegal_defense_duration
        illegal_defense_number illegal_defense_width""",
    17: "max_catch_angle min_catch_angle",
    19: _NOISE,
}
_SINCE = {name: version for version, names in _LATER.items() for name in names.split()}

_SWITCHES = """auto_mode back_passes coach coach_w_referee forbid_kick_off_offside free_kick_faults
    fullstate_l fullstate_r game_log_dated game_log_fixed game_logging golden_goal keepaway
    keepaway_log_dated keepaway_log_fixed keepaway_logging log_times old_coach_hear
    pen_allow_mult_kicks pen_coach_moves_players pen_random_winner penalty_shoot_outs profile
    proper_goal_kicks record_messages send_comms synch_mode team_actuator_noise text_log_dated
    text_log_fixed text_logging use_offside verbose wind_none wind_random
    allow_mult_default_type"""

# Version 7 gets bare values in a fixed order, of which some are worked out and some no longer exist.
_SERVER_7 = """goal_width inertia_moment player_size player_decay player_rand player_weight player_speed_max
    player_accel_max stamina_max stamina_inc_max recover_init recover_dec_thr recover_min recover_dec
    effort_init effort_dec_thr effort_min effort_dec effort_inc_thr effort_inc kick_rand team_actuator_noise
    prand_factor_l prand_factor_r kick_rand_factor_l kick_rand_factor_r ball_size ball_decay ball_rand
    ball_weight ball_speed_max ball_accel_max dash_power_rate kick_power_rate kickable_margin control_radius
    control_width maxpower minpower maxmoment minmoment maxneckmoment minneckmoment maxneckang minneckang
    visible_angle visible_distance wind_dir wind_force wind_ang wind_rand kickable_area catchable_area_l
    catchable_area_w catch_probability goalie_max_moves ckick_margin offside_active_area_size wind_none
    wind_random say_coach_cnt_max say_coach_msg_size clang_win_size clang_define_win clang_meta_win
    clang_advice_win clang_info_win clang_mess_delay clang_mess_per_cycle half_cycles simulator_step send_step
    recv_step sense_body_step common_step say_msg_size hear_max hear_inc hear_decay catch_ban_cycle
    slow_down_factor use_offside forbid_kick_off_offside offside_kick_margin audio_cut_dist quantize_step
    quantize_step_l gone gone gone gone gone gone gone coach coach_w_referee old_coach_hear send_vi_step
    start_goal_l start_goal_r fullstate_l fullstate_r drop_ball_time"""
_PLAYER_7 = """player_types subs_max pt_max player_speed_max_delta_min player_speed_max_delta_max
    stamina_inc_max_delta_factor player_decay_delta_min player_decay_delta_max inertia_moment_delta_factor
    dash_power_rate_delta_min dash_power_rate_delta_max player_size_delta_factor kickable_margin_delta_min
    kickable_margin_delta_max kick_rand_delta_factor extra_stamina_delta_min extra_stamina_delta_max
    effort_max_delta_factor effort_min_delta_factor"""


def setting_messages(values: Values, types: Sequence[Values], version: int) -> Iterator[str]:
    for record, own in _records(values, types, version):
        if version >= 8:
            yield f"({record} {''.join(f'({name} {_as_text(value)})' for name, value in own)})"
        else:
            yield f"({record} {' '.join(_as_text(value) for _, value in own)})"


def json_settings(values: Values, types: Sequence[Values]) -> Iterator[str]:
    for record, own in _records(values, types, LATEST):
        plain = {name: _as_json(name, value) for name, value in own}
        yield json.dumps({record: plain}, separators=(",", ":"))


def _records(
    values: Values, types: Sequence[Values], version: int
) -> Iterator[tuple[str, list[tuple[str, Value]]]]:
    if version >= 8:
        names = [name for name in sorted(values) if _SINCE.get(name, 8) <= version]
    else:
        names, values = _SERVER_7.split() + [f"player::{name}" for name in _PLAYER_7.split()], _for_7(values)
    yield "server_param", [(name, values[name]) for name in names if "::" not in name]
    yield "player_param", [(name.removeprefix("player::"), values[name]) for name in names if "::" in name]
    for number, kind in enumerate(types):
        whole = kind | {"id": number}
        yield "player_type", [(name, whole[name]) for name, since in TYPE_FIELDS.items() if since <= version]


def _for_7(values: Values) -> Values:
    steps = (int(values[f"{name}_step"]) for name in ("simulator", "send", "recv", "sense_body", "send_vi"))
    return values | {
        "control_width": values["control_radius"] - values["player_size"],
        "kickable_area": values["player_size"] + values["ball_size"] + values["kickable_margin"],
        "half_cycles": values["half_time"] * 1000 // values["simulator_step"],
        "common_step": math.lcm(*steps),
        "gone": -1,
    }


def _as_json(name: str, value: Value) -> object:
    return bool(value) if name in _SWITCHES.split() else json.loads(_as_text(value))


def _as_text(value: Value) -> str:
    if isinstance(value, str):
        return '"' + re.sub(r'[^ -~]|[()"\\]', "_", value) + '"'
    return str(int(value)) if value == int(value) else f"{value:g}"
