"""The options of a keepaway game, which are the same for every environment and command."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from keepaway import checks
from keepaway.checks import InputError
from keepaway.policies.choices import AGENT, KEEPER_POLICIES, TAKER_POLICIES
from keepaway.sim.params import PRESETS, Values, check_as, check_overrides, resolve, setting
from keepaway.sim.state import MAX_TEAM_SIZE

# For each kind of vision: the protocol version that players speak, and the server's `visible_angle`.
VISIONS = {"360": (12, 360), "cone": (12, 90), "cone_sync": (18, 90), "true": (12, 360)}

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
_SIDES = ("keepaway_length", "keepaway_width")
_DEFAULTS: dict[str, Any] = {
    "task": "3v2",
    "region": None,
    "vision": "360",
    "actions": "macro",
    "observations": "features",
    "keepers": "agent",
    "takers": "hand",
    "preset": "v19",
    "params": None,
    "max_cycles": 10_000,
}


@dataclass(frozen=True)
class Options:
    """Checked options, with every default filled in. See docs/options.md."""

    task: str
    region: tuple[float, float]
    vision: str
    actions: str
    observations: str
    keepers: tuple[str, ...]
    takers: tuple[str, ...]
    preset: str
    params: Values
    max_cycles: int

    def describe(self) -> str:
        changes = "".join(f", {setting(name, value)}" for name, value in self.params.items())
        length, width = self.region
        return f"{self.task} on {length:g} x {width:g} m, vision {self.vision}, {self.preset}{changes}"

    def changed(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """These options with changes, as a user would give them: what followed from the task still does."""
        given = {name: getattr(self, name) for name in _DEFAULTS}
        for team in ("keepers", "takers"):
            given[team] = given[team][0] if len(set(given[team])) == 1 else given[team]
        params = check_overrides(changes.get("params"))
        if self.region == (_usual_side(len(self.keepers + self.takers)),) * 2:
            given["region"] = None
        else:
            given["region"] = [params.get(name, side) for name, side in zip(_SIDES, self.region, strict=True)]
        return given | dict(changes) | {"params": self.params | params}

    def server_values(self) -> Values:
        """Every server parameter's value."""
        length, width = self.region
        chosen = {
            "visible_angle": VISIONS[self.vision][1],
            "keepaway_length": length,
            "keepaway_width": width,
        }
        return resolve(BENCHMARK_PARAMS | _FIXED_PARAMS | PRESETS[self.preset] | chosen | self.params)


def check_options(given: Mapping[str, Any], agents: bool) -> Options:
    """`agents` tells whether there is a caller who can play keepers."""
    for name in given:
        checks.choice("option", name, _DEFAULTS)
    raw = _DEFAULTS | {name: checks.plain(value) for name, value in given.items()}
    keepers, takers = _team_sizes(raw["task"])
    params = check_overrides(raw["params"])
    for name, value in _FIXED_PARAMS.items():
        if params.get(name, value) != value:
            raise InputError(
                f"keepaway is played with {setting(name, value)}, not {setting(name, params[name])}"
            )
    options = Options(
        task=f"{keepers}v{takers}",
        region=_region(raw["region"], params, _usual_side(keepers + takers)),
        vision=checks.choice("vision", "360" if raw["vision"] == 360 else raw["vision"], VISIONS),
        actions=checks.choice("actions", raw["actions"], ["macro"]),
        observations=checks.choice("observations", raw["observations"], ["features"]),
        keepers=_policies(
            "keeper", raw["keepers"], keepers, KEEPER_POLICIES if agents else KEEPER_POLICIES[:AGENT]
        ),
        takers=_policies("taker", raw["takers"], takers, TAKER_POLICIES),
        preset=checks.choice("preset", raw["preset"], PRESETS),
        params={name: value for name, value in params.items() if name not in _SIDES},
        max_cycles=check_max_cycles(raw["max_cycles"]),
    )
    options.server_values()  # Parameters can also clash with each other.
    return options


def check_max_cycles(cycles: object) -> int:
    return checks.whole_number("max_cycles", cycles, 1, 10**9)


def _team_sizes(task: object) -> tuple[int, int]:
    found = (
        re.fullmatch(r"([0-9]{1,9})v([0-9]{1,9})", task.strip().lower()) if isinstance(task, str) else None
    )
    if not found or not all(1 <= int(size) <= MAX_TEAM_SIZE for size in found.groups()):
        raise InputError(
            f"task must be KvT with 1 to {MAX_TEAM_SIZE} keepers and takers, such as 3v2, not {task!r}"
        )
    return int(found[1]), int(found[2])


def _usual_side(players: int) -> float:
    return 7.5 + 2.5 * players


def _region(region: object, params: Values, usual: float) -> tuple[float, float]:
    if region is None:
        return params.get("keepaway_length", usual), params.get("keepaway_width", usual)
    sides = [region, region] if isinstance(region, Real) else region
    if not isinstance(sides, list | tuple) or len(sides) != 2:
        raise InputError(f"region must be one number of metres, or a length and a width, not {region!r}")
    length = check_as("the region's length", "keepaway_length", sides[0])
    width = check_as("the region's width", "keepaway_width", sides[1])
    for name, size in zip(_SIDES, (length, width), strict=True):
        if params.get(name, size) != size:
            raise InputError(
                f"region gives {size:g} m and the parameter {name} {params[name]:g}; set only one"
            )
    return length, width


def _policies(role: str, given: object, count: int, choices: Sequence[str]) -> tuple[str, ...]:
    if isinstance(given, Real) or (isinstance(given, str) and given.strip().isdigit()):
        raise InputError(
            f"{role}s names who plays ({', '.join(choices)}), not how many: "
            f"team sizes go in task, such as 4v3, with up to {MAX_TEAM_SIZE} a side"
        )
    slots = list(given) if isinstance(given, list | tuple) else [given] * count
    if len(slots) != count:
        raise InputError(f"the task has {count} {role}s, so give one policy or {count}, not {len(slots)}")
    return tuple(checks.choice(f"{role} policy", slot, choices) for slot in slots)
