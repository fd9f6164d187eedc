"""The server's parameters: their defaults, their limits, and the record that kernels read."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, Any, get_args, get_type_hints

from keepaway import checks
from keepaway.checks import InputError
from keepaway.records import DTYPES, Record, zeros

Value = float | int | bool | str
Values = dict[str, Any]

_SERVER = json.loads(files(__package__).joinpath("defaults.json").read_bytes())
DEFAULTS: Values = _SERVER["server_param"] | {f"player::{k}": v for k, v in _SERVER["player_param"].items()}
DEFAULT_TYPE: Values = _SERVER["player_type"]
PRESETS: dict[str, Values] = {"v19": {}, "v15": {"min_dash_power": -100, "back_dash_rate": 0.6}}


@dataclass(frozen=True)
class Limits:
    low: float
    high: float


Share = Annotated[float, Limits(0, 1)]
Decay = Annotated[float, Limits(0.001, 1)]
Small = Annotated[float, Limits(0, 100)]
Size = Annotated[float, Limits(0.0001, 100)]
Amount = Annotated[float, Limits(0, 1e9)]
Positive = Annotated[float, Limits(0.0001, 1e9)]
Signed = Annotated[float, Limits(-1e9, 1e9)]
Angle = Annotated[float, Limits(-360, 360)]
Count = Annotated[int, Limits(0, 10**9)]
Milliseconds = Annotated[int, Limits(10, 10_000)]


class Physique(Record):
    """The parameters that each player type has its own value of."""

    player_speed_max: Size
    player_decay: Share
    player_size: Size
    inertia_moment: Small
    dash_power_rate: Size
    kick_power_rate: Size
    kickable_margin: Size
    kick_rand: Small
    stamina_inc_max: Amount
    extra_stamina: Amount
    effort_min: Size
    foul_detect_probability: Share
    dist_noise_rate: Share
    focus_dist_noise_rate: Share
    land_dist_noise_rate: Share
    land_focus_dist_noise_rate: Share


class Params(Physique):
    """The parameters that act in the simulation. The others (ports, logs, soccer rules) are only checked."""

    goal_width: Annotated[float, Limits(0, 68)]
    ball_size: Size
    ball_decay: Decay
    ball_rand: Share
    ball_weight: Positive
    ball_speed_max: Size
    ball_accel_max: Size
    player_rand: Share
    player_weight: Positive
    player_accel_max: Size
    player_speed_max_min: Small
    slowness_on_top_for_left_team: Size
    slowness_on_top_for_right_team: Size
    team_actuator_noise: bool
    prand_factor_l: Small
    prand_factor_r: Small
    kick_rand_factor_l: Small
    kick_rand_factor_r: Small
    wind_none: bool
    wind_random: bool
    wind_force: Annotated[float, Limits(0, 1000)]
    wind_dir: Angle
    wind_rand: Small

    min_dash_power: Signed
    max_dash_power: Positive
    min_dash_angle: Angle
    max_dash_angle: Angle
    dash_angle_step: Annotated[float, Limits(0, 360)]
    side_dash_rate: Small
    back_dash_rate: Small
    minpower: Signed
    maxpower: Positive
    minmoment: Angle
    maxmoment: Angle
    minneckmoment: Angle
    maxneckmoment: Angle
    minneckang: Angle
    maxneckang: Angle

    tackle_dist: Small
    tackle_back_dist: Small
    tackle_width: Size
    tackle_exponent: Size
    foul_exponent: Size
    tackle_cycles: Count
    tackle_power_rate: Small
    tackle_rand_factor: Small
    max_tackle_power: Positive
    max_back_tackle_power: Amount
    catchable_area_l: Small
    catchable_area_w: Small
    catch_probability: Share
    catch_ban_cycle: Count
    min_catch_angle: Angle
    max_catch_angle: Angle

    stamina_max: Amount
    stamina_capacity: Signed
    recover_dec_thr: Share
    recover_dec: Share
    recover_min: Share
    effort_init: Size
    effort_dec_thr: Share
    effort_dec: Share
    effort_inc_thr: Share
    effort_inc: Share

    visible_angle: Annotated[float, Limits(0, 360)]
    visible_distance: Amount
    quantize_step: Share
    quantize_step_l: Share
    simulator_step: Milliseconds
    send_step: Milliseconds
    synch_offset: Annotated[int, Limits(0, 10_000)]
    point_to_ban: Count
    point_to_duration: Count
    say_msg_size: Count
    audio_cut_dist: Amount
    hear_max: Count
    hear_inc: Count
    hear_decay: Count

    coach: bool
    coach_w_referee: bool
    keepaway: bool
    # The ball starts 4 m from two sides, and must start inside.
    keepaway_length: Annotated[float, Limits(5, 105)]
    keepaway_width: Annotated[float, Limits(5, 68)]
    ball_stuck_area: Signed
    drop_ball_time: Annotated[int, Limits(-(10**9), 10**9)]


_HINTS = get_type_hints(Params, include_extras=True) | {
    "use_offside": bool,
    "forbid_kick_off_offside": bool,
    "synch_mode": bool,
    "player::player_types": Annotated[int, Limits(1, 1000)],
    "player::random_seed": Annotated[int, Limits(-1, 2**32 - 1)],
}
_NOT_SIMULATED = ("sense_body_step", "synch_see_offset")
_RANGES = ("_dash_power", "_dash_angle", "power", "moment", "neckmoment", "neckang", "_catch_angle")


def checked(name: str, value: object, hint: Any) -> Value:
    """Check a value against the type and limits of its field."""
    if hint is bool:
        return checks.switch(name, value)
    kind, limits = get_args(hint)
    check: Any = checks.whole_number if kind is int else checks.number
    result: Value = check(name, value, limits.low, limits.high)
    return result


def check_as(label: str, name: str, value: object) -> Any:
    """Check a value against a parameter's limits, for a caller who knows it by another name."""
    return checked(label, value, _HINTS[name])


def check_overrides(overrides: object) -> Values:
    """Check parameters given by name, with or without the prefix `server::`."""
    if overrides is None:
        return {}
    if not isinstance(overrides, Mapping):
        raise InputError(f"params must map parameter names to values, not be {overrides!r}")
    values: Values = {}
    for given, value in overrides.items():
        name = str(given).removeprefix("server::")
        if name not in DEFAULTS:
            hint = checks.nearest_names(name, DEFAULTS)
            raise InputError(f"unknown parameter {given!r}; {hint}`keepaway params` lists them all")
        if isinstance(DEFAULTS[name], str):
            values[name] = str(value)
        elif name not in _HINTS and isinstance(checks.plain(value), bool):
            values[name] = bool(value)
        else:
            values[name] = checked(name, value, _HINTS.get(name, Signed))
    return values


def resolve(overrides: object) -> Values:
    """Give every parameter its value."""
    values = DEFAULTS | check_overrides(overrides)
    for name in _NOT_SIMULATED:
        if values[name] != DEFAULTS[name]:
            raise InputError(f"{name} can only be {DEFAULTS[name]}: these senses come with each step")
    for what in _RANGES:
        low, high = values[f"min{what}"], values[f"max{what}"]
        if low > high:
            raise InputError(f"min{what} ({low:g}) must not exceed max{what} ({high:g})")
    return values


def setting(name: str, value: Value) -> str:
    """Write a parameter as it is typed on a command line."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"{name}={text.removesuffix('.0') if isinstance(value, float) else text}"


def filled(layout: type[Record], values: Values) -> Any:
    """Make a record from the values named like its fields."""
    record = zeros(layout)
    for name in DTYPES[layout].names or ():
        record[name] = values[name]
    return record
