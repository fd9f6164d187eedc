"""The options of a game, which are the same for every environment and command. Here are keepaway's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.base_options import AGENT, VISIONS, Options, check_fixed, common_options
from keepaway.envs.starts import check_starts
from keepaway.envs.teams import check_combinations, check_players, with_pupils_seated
from keepaway.policies.sports import sport_of
from keepaway.sim.endings import KEEPAWAY_ENDINGS
from keepaway.sim.params import PRESETS, Values, check_overrides, resolve
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import (
    GAMES,
    KEEPAWAY,
    SIDES,
    SOCCER,
    check_region,
    player_names,
    team_sizes,
    usual_side,
)

__all__ = ["AGENT", "KeepawayOptions", "Options", "check_options"]

# How the benchmark sets up the server. Stamina refills at once while its capacity lasts, and
# every look comes ahead of the commands.
BENCHMARK_PARAMS: Values = {"stamina_inc_max": 3500, "synch_mode": True, "synch_offset": 80}
# Other values of these would mean another game than keepaway.
_FIXED_PARAMS: Values = {
    "keepaway": True,
    "coach": False,
    "half_time": -1,
    "use_offside": False,
    "forbid_kick_off_offside": False,
}
_SOCCERS_OWN = ("left", "right", "scenario", "goalies", "player_types", "shaping")


@dataclass(frozen=True)
class KeepawayOptions(Options):
    game: ClassVar[str] = KEEPAWAY
    defaults: ClassVar[dict[str, Any]] = {
        "task": "3v2",
        "region": None,
        "starts": "benchmark",
        "vision": "360",
        "actions": "macro",
        "observations": "features",
        "keepers": AGENT,
        "takers": "hand",
        "preset": "v19",
        "params": None,
        "max_cycles": 10_000,
    }

    @property
    def keepers(self) -> tuple[str, ...]:
        return self.team(LEFT)

    @property
    def takers(self) -> tuple[str, ...]:
        return self.team(RIGHT)

    @property
    def endings(self) -> tuple[int, ...]:
        return KEEPAWAY_ENDINGS

    def _describe_task(self) -> str:
        return "{} on {:g} x {:g} m".format(self.task, *self.region)

    def _open_to_change(self, params: Values) -> dict[str, Any]:
        if self.region == (usual_side(len(self.players)),) * 2:
            return {"region": None}
        return {"region": [params.get(name, side) for name, side in zip(SIDES, self.region, strict=True)]}

    def server_values(self) -> Values:
        chosen = {"visible_angle": VISIONS[self.vision][1]} | dict(zip(SIDES, self.region, strict=True))
        return resolve(BENCHMARK_PARAMS | _FIXED_PARAMS | PRESETS[self.preset] | chosen | self.params)


def game_in(given: Mapping[str, Any]) -> str:
    return checks.choice("game", given.get("game", KEEPAWAY), GAMES)


def option_names(game: str) -> tuple[str, ...]:
    return tuple(_defaults(game))


def _defaults(game: str) -> dict[str, Any]:
    if game == KEEPAWAY:
        return KeepawayOptions.defaults
    from keepaway.envs.soccer.options import SoccerOptions  # Keepaway starts sooner without it.

    return SoccerOptions.defaults


def check_options(given: Mapping[str, Any], agents: bool) -> Options:
    """`agents` tells whether there is a caller who can play. If not, the usual script takes its place."""
    if "render_mode" in given:
        raise InputError("render_mode is for environments: here, use watch or video")
    game = game_in(given)
    sport, defaults = sport_of(game), _defaults(game)
    for name in given.keys() - defaults.keys() - {"game"}:
        if name in _SOCCERS_OWN:
            raise InputError(f"{name} is an option of soccer, so it needs the game {SOCCER}")
        if name in KeepawayOptions.defaults:
            raise InputError(f"soccer has no {name}: its teams are left and right")
        checks.choice("option", name, defaults)
    raw = defaults | ({} if agents else {sport.teams[LEFT]: sport.scripts[0]})
    raw |= {name: checks.plain(value) for name, value in given.items()}
    if game == KEEPAWAY:
        options: Options = _keepaway_options(raw, agents)
    else:
        from keepaway.envs.soccer.options import soccer_options

        options = soccer_options(raw, agents)
    options.server_values()  # Parameters can also clash with each other.
    check_combinations(options)
    return with_pupils_seated(options)


def _keepaway_options(raw: Mapping[str, Any], agents: bool) -> KeepawayOptions:
    sport, sizes, params = sport_of(KEEPAWAY), team_sizes(raw["task"]), check_overrides(raw["params"])
    check_fixed(KEEPAWAY, params, _FIXED_PARAMS)
    region = check_region(raw["region"], params, sum(sizes))
    return KeepawayOptions(
        sizes=sizes,
        region=region,
        players=check_players(raw, sport, sizes, agents),
        starts=check_starts(
            raw["starts"], ("benchmark", "random_corner"), player_names(KEEPAWAY, sizes), region
        ),
        params={name: value for name, value in params.items() if name not in SIDES},
        **common_options(raw, sport),
    )
