"""Player types: the default one, and the server's way of drawing the others."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import get_type_hints

import numpy as np

from keepaway.checks import InputError
from keepaway.sim.params import DEFAULT_TYPE, Physique, Positive, Size, Values, checked

_DRAWS_PER_TYPE = 1000


class PlayerType(Physique):
    effort_max: Size
    catchable_area_l_stretch: Size
    unum_far_length: Positive
    unum_too_far_length: Positive
    team_far_length: Positive
    team_too_far_length: Positive
    player_max_observation_length: Positive
    ball_vel_far_length: Positive
    ball_vel_too_far_length: Positive
    ball_max_observation_length: Positive
    flag_chg_far_length: Positive
    flag_chg_too_far_length: Positive
    flag_max_observation_length: Positive


_HINTS = get_type_hints(PlayerType, include_extras=True)

# In the server's order: a range, the parameter that it shifts, and those that pay for the shift.
_TRADE_OFFS = (
    ("player_speed_max", "player_speed_max", {"stamina_inc_max": "stamina_inc_max"}),
    ("player_decay", "player_decay", {"inertia_moment": "inertia_moment"}),
    ("dash_power_rate", "dash_power_rate", {"player_size": "player_size"}),
    ("new_dash_power_rate", "dash_power_rate", {"stamina_inc_max": "new_stamina_inc_max"}),
    ("kickable_margin", "kickable_margin", {"kick_rand": "kick_rand"}),
    ("extra_stamina", "extra_stamina", {"effort_max": "effort_max", "effort_min": "effort_min"}),
    ("kick_power_rate", "kick_power_rate", {"foul_detect_probability": "foul_detect_probability"}),
)
_MAY_BE_ZERO = ("inertia_moment", "kick_rand", "extra_stamina")


def default_type(values: Values) -> Values:
    shared = {name: values[name] for name in get_type_hints(Physique)}
    return DEFAULT_TYPE | shared | {"effort_max": values["effort_init"]}


def draw_types(values: Values, seed: int) -> list[Values]:
    """Draw all the types. With `player::random_seed` set they are the very types of the real server."""
    fixed_seed = values["player::random_seed"]
    twister = np.random.RandomState(fixed_seed if fixed_seed >= 0 else seed % 2**32)
    types = [default_type(values)]
    for number in range(1, values["player::player_types"]):
        drawn = (_try_drawing(values, twister) for _ in range(_DRAWS_PER_TYPE))
        types.append(next(filter(None, drawn), types[0]) | {"id": number})
    return types


def _try_drawing(values: Values, twister: np.random.RandomState) -> Values | None:
    def draw(name: str) -> float:
        low, high = sorted((values[f"player::{name}_min"], values[f"player::{name}_max"]))
        if low == high:
            return float(low)
        first, second = twister.randint(2**32, size=2, dtype=np.uint32).tolist()
        return float(low + (high - low) * (first + second * 2**32) / 2**64)

    base = default_type(values)
    drawn = dict(base)
    for range_name, gains, costs in _TRADE_OFFS:
        shift = draw(f"{range_name}_delta")
        changed = {gains: base[gains] + shift}
        changed |= {
            name: base[name] + shift * values[f"player::{by}_delta_factor"] for name, by in costs.items()
        }
        drawn |= changed
        if gains != "kick_power_rate" and any(
            v < 0 if k in _MAY_BE_ZERO else v <= 0 for k, v in changed.items()
        ):
            return None
    drawn["catchable_area_l_stretch"] = draw("catchable_area_l_stretch")
    push = values["maxpower"] * drawn["dash_power_rate"] * drawn["effort_max"]
    top_speed = push / max(1 - drawn["player_decay"], 1e-10)
    return (
        drawn
        if values["player_speed_max_min"] - 1e-10 < top_speed < drawn["player_speed_max"] + 1e-10
        else None
    )


def handed_out(chosen: Sequence[int], values: Values) -> list[int]:
    """The server's types for a team: whoever has -1 gets the first that is not used up."""
    types = [*chosen]
    for place in (place for place, own in enumerate(chosen) if own < 0):
        free = range(values["player::player_types"])
        types[place] = next((kind for kind in free if types.count(kind) < values["player::pt_max"]), 0)
    return types


def check_types(given: object, values: Values, seed: int) -> list[Values]:
    """Check a list of types, or draw one if there is none. Missing fields take the default type's values."""
    if not given:
        return [_check_type(kind, values) for kind in draw_types(values, seed)]
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise InputError(f"player_types must be a list of types, not {given!r}")
    types = [_check_type(kind, values) for kind in given]
    # The server prints six digits. Where its seed is known, the lost ones can be had back.
    if values["player::random_seed"] >= 0:
        for kind, exact in zip(types, draw_types(values, seed), strict=False):
            if all(math.isclose(kind[name], exact[name], rel_tol=1e-5) for name in _HINTS):
                kind |= {name: exact[name] for name in _HINTS}
    return types


def _check_type(kind: object, values: Values) -> Values:
    if not isinstance(kind, Mapping):
        raise InputError(f"a player type must map parameter names to values, not be {kind!r}")
    if unknown := [name for name in kind if name not in DEFAULT_TYPE]:
        raise InputError(
            f"unknown field {unknown[0]!r} in a player type; choose from {', '.join(DEFAULT_TYPE)}"
        )
    whole = default_type(values) | dict(kind)
    return {name: checked(f"a player type's {name}", whole[name], hint) for name, hint in _HINTS.items()}
