"""Soccer's own options. See docs/soccer.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.base_options import AGENT, VISIONS, Layouts, Options, check_fixed, common_options
from keepaway.envs.soccer.seats import SoccerDesk, SoccerEpisode, SoccerSeat, SoccerSetup, Weights, fit_model
from keepaway.envs.starts import check_starts
from keepaway.envs.teams import check_players
from keepaway.players.soccer.lineup import half_field_roles, roles
from keepaway.policies.sports import sport_of
from keepaway.records import DTYPES
from keepaway.sim.endings import HALF_FIELD_ENDINGS, MATCH_ENDINGS
from keepaway.sim.field import HALF_LENGTH, PITCH
from keepaway.sim.params import PRESETS, Values, check_overrides, filled, resolve
from keepaway.sim.player_types import check_types, handed_out
from keepaway.sim.soccer.clock import normal_time
from keepaway.sim.soccer.rules import make_rules
from keepaway.sim.soccer.state import SoccerWorld, new_world
from keepaway.sim.state import LEFT, NOBODY, RIGHT
from keepaway.sim.task import SIDES, SOCCER, USUAL_TASKS, check_region, player_names, team_sizes

MATCH, HALF_FIELD = SCENARIOS = "match", "half_field"
TERMS = DTYPES[Weights].names or ()

# Observations are scaled by the keepaway region, which here is the pitch.
FIXED_PARAMS: Values = {"keepaway": False, "coach": False} | dict(zip(SIDES, PITCH, strict=True))
_BY_SCENARIO: dict[str, dict[str, Any]] = {
    MATCH: {"task": USUAL_TASKS[SOCCER], "region": PITCH, "max_cycles": 100_000},
    HALF_FIELD: {"task": "2v2", "region": (HALF_LENGTH, PITCH[1]), "max_cycles": 1_000},
}
_LEAST_HALF_FIELD = 20.0


@dataclass(frozen=True)
class SoccerOptions(Options):
    game: ClassVar[str] = SOCCER
    defaults: ClassVar[dict[str, Any]] = {
        "game": SOCCER,
        "scenario": MATCH,
        "task": None,
        "region": None,
        "starts": "usual",
        "goalies": True,
        "player_types": "default",
        "vision": "cone_sync",
        "actions": "macro",
        "observations": "features",
        "shaping": None,
        "left": AGENT,
        "right": "formation",
        "preset": "v19",
        "params": None,
        "max_cycles": None,
    }
    layouts: ClassVar[Layouts] = Layouts(SoccerSetup, SoccerSeat, SoccerEpisode, SoccerWorld, SoccerDesk)

    scenario: str
    goalies: bool
    player_types: str | dict[str, int]
    shaping: dict[str, float]

    @property
    def left(self) -> tuple[str, ...]:
        return self.team(LEFT)

    @property
    def right(self) -> tuple[str, ...]:
        return self.team(RIGHT)

    @property
    def endings(self) -> tuple[int, ...]:
        return MATCH_ENDINGS if self.scenario == MATCH else HALF_FIELD_ENDINGS

    def _describe_task(self) -> str:
        kind = (
            "soccer" if self.scenario == MATCH else "half-field offence on {:g} x {:g} m".format(*self.region)
        )
        types = "" if self.player_types == "default" else ", mixed player types"
        return f"{self.task} {kind}{', no goalies' * (not self.goalies)}{types}"

    def _open_to_change(self, params: Values) -> dict[str, Any]:
        return {
            name: None for name, usual in _BY_SCENARIO[self.scenario].items() if getattr(self, name) == usual
        }

    def server_values(self) -> Values:
        chosen = {"visible_angle": VISIONS[self.vision][1]}
        values = resolve(FIXED_PARAMS | PRESETS[self.preset] | chosen | self.params)
        make_rules(values)
        return values

    def types(self) -> tuple[list[Values], list[int]]:
        """Only `player::random_seed` changes which are drawn."""
        values = self.server_values()
        types = check_types(
            None, values | ({"player::player_types": 1} if self.player_types == "default" else {}), 0
        )
        if isinstance(self.player_types, dict):
            return types, [self.player_types.get(name, 0) for name in self.names]
        teams = (
            handed_out([NOBODY] * size, values | {"player::player_types": len(types)}) for size in self.sizes
        )
        return types, [kind for team in teams for kind in team]

    def has_goalie(self, side: int) -> bool:
        """In a match, a player who is alone plays out."""
        size = self.sizes[side != LEFT]
        return self.goalies and (size > 1 if self.scenario == MATCH else side == RIGHT and size > 0)

    @property
    def _half_field(self) -> complex:
        return 0j if self.scenario == MATCH else complex(*self.region)

    def prime(self, minds: Any) -> None:
        """Tell each slot's mind what it knows before the game: its role, and what is played."""
        places, goalies = [], []
        for side, size in zip((LEFT, RIGHT), self.sizes, strict=True):
            has_goalie = self.has_goalie(side)
            places += (
                roles(size, has_goalie)
                if self.scenario == MATCH
                else half_field_roles(size, has_goalie, side)
            )
            goalies += [has_goalie and number == 0 for number in range(size)]
        minds["role"], minds["is_goalie"], minds["half_field"] = places, goalies, self._half_field
        minds["normal_time"] = (
            self.max_cycles if self._half_field else normal_time(make_rules(self.server_values()))
        )

    def furnish(self, setup: SoccerSetup, seats: Any) -> None:
        values, is_match = self.server_values(), self.scenario == MATCH
        setup.new_world = new_world(make_rules(values))
        setup.new_world.half_field, setup.new_world.short_rounds = self._half_field, True
        setup.weights = filled(Weights, dict.fromkeys(TERMS, 0.0) | {"goal": 1.0} | self.shaping)
        setup.in_play, setup.bodies_drawn, setup.glimpses = isinstance(self.starts, dict), not is_match, False
        self.prime(seats["new_mind"])
        for seat in seats:
            seat.new_player.goalie = seat.new_mind.is_goalie
            if seat.new_player.type_id:
                fit_model(setup, seat)


def soccer_options(given: Mapping[str, Any], agents: bool) -> SoccerOptions:
    sport, scenario = sport_of(SOCCER), checks.choice("scenario", given["scenario"], SCENARIOS)
    raw = dict(given) | {name: usual for name, usual in _BY_SCENARIO[scenario].items() if given[name] is None}
    sizes, params = team_sizes(raw["task"], SOCCER), check_overrides(raw["params"])
    if scenario == MATCH and not sizes[1]:
        raise InputError(f"a match needs two teams: {raw['task']} is a task for the scenario {HALF_FIELD}")
    check_fixed(SOCCER, params, FIXED_PARAMS)
    names, region = player_names(SOCCER, sizes), _check_region(raw["region"], scenario)
    starts = check_starts(raw["starts"], ("usual",), names, PITCH)
    if scenario == HALF_FIELD and isinstance(starts, dict) and "ball" in starts:
        x, y = starts["ball"]
        if x <= HALF_LENGTH - region[0] or abs(y) >= region[1] / 2:
            raise InputError(f"the ball must start in the region before the right goal, not at {x:g}, {y:g}")
    return SoccerOptions(
        sizes=sizes,
        region=region,
        starts=starts,
        players=check_players(raw, sport, sizes, agents),
        params={name: value for name, value in params.items() if name not in FIXED_PARAMS},
        scenario=scenario,
        goalies=checks.switch("goalies", raw["goalies"]),
        player_types=_check_types(raw["player_types"], names, resolve(params)),
        shaping=_check_shaping(raw["shaping"]),
        **common_options(raw, sport),
    )


def _check_region(given: object, scenario: str) -> tuple[float, float]:
    length, width = region = check_region(given, {}, 0)
    if scenario == MATCH and region != PITCH:
        raise InputError(f"a match is played on the whole pitch: region is for the scenario {HALF_FIELD}")
    if scenario == HALF_FIELD and not (min(region) >= _LEAST_HALF_FIELD and length <= HALF_LENGTH):
        raise InputError(
            f"the region must be from 20 x 20 to half the pitch, 52.5 x 68, not {length:g} x {width:g}"
        )
    return region


def _check_types(given: object, names: tuple[str, ...], values: Values) -> str | dict[str, int]:
    if not isinstance(given, Mapping):
        return checks.choice("player_types", given, ("default", "mixed"))
    last = values["player::player_types"] - 1
    return {
        checks.choice("name in player_types", name, names): checks.whole_number(
            f"the type of {name}", kind, 0, last
        )
        for name, kind in given.items()
    }


def _check_shaping(given: object) -> dict[str, float]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"shaping must give weights by name, of {', '.join(TERMS)}, not {given!r}")
    return {
        checks.choice("shaping term", name, TERMS): checks.number(f"the weight of {name}", weight, -1e6, 1e6)
        for name, weight in (given or {}).items()
    }
