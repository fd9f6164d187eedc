"""The options of a keepaway game, which are the same for every environment and command."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from numbers import Real
from os import PathLike
from typing import Any

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.starts import Starts, check_starts
from keepaway.policies.built_in import FromFile, Script
from keepaway.policies.choices import KEEPER_POLICIES, TAKER_POLICIES, policy_hash
from keepaway.policies.interface import (
    FILE_FORMS,
    LEARNED,
    LEVELS,
    MACRO,
    VIEWS,
    UserPolicy,
    names_a_file,
    names_a_learned_policy,
    user_policy,
)
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.reading import read_policy
from keepaway.policies.learned.setting import Setting
from keepaway.sim.params import PRESETS, Values, check_overrides, resolve, setting
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, RIGHT
from keepaway.sim.task import SIDES, check_region, player_names, team_sizes, usual_side

AGENT = "agent"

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
_DEFAULTS: dict[str, Any] = {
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
OPTIONS = tuple(_DEFAULTS)


@dataclass(frozen=True)
class Options:
    """Checked options, with every default filled in. See docs/options.md."""

    task: str
    region: tuple[float, float]
    starts: Starts
    vision: str
    actions: str
    observations: str
    keepers: tuple[str, ...]
    takers: tuple[str, ...]
    preset: str
    params: Values
    max_cycles: int
    players: tuple[str | UserPolicy, ...]  # Who plays each slot. `keepers` and `takers` have their names.

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names as agents."""
        return player_names(len(self.keepers), len(self.takers))

    def as_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in _DEFAULTS}
        return {
            name: list(value) if isinstance(value, tuple) else deepcopy(value)
            for name, value in values.items()
        }

    def policy_hashes(self) -> dict[str, str | None]:
        return {
            name: player.digest if isinstance(player, UserPolicy) else policy_hash(name)
            for name, player in zip(self.keepers + self.takers, self.players, strict=True)
        }

    def describe(self) -> str:
        changes = "".join(f", {setting(name, value)}" for name, value in self.params.items())
        if self.starts != _DEFAULTS["starts"]:
            changes += f", {self.starts if isinstance(self.starts, str) else 'given'} starts"
        length, width = self.region
        return f"{self.task} on {length:g} x {width:g} m, vision {self.vision}, {self.preset}{changes}"

    def changed(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """These options with changes, as a user would give them: what followed from the task still does."""
        given = {name: getattr(self, name) for name in _DEFAULTS}
        for team in ("keepers", "takers"):
            given[team] = given[team][0] if len(set(given[team])) == 1 else given[team]
        params = check_overrides(changes.get("params"))
        if self.region == (usual_side(len(self.players)),) * 2:
            given["region"] = None
        else:
            given["region"] = [params.get(name, side) for name, side in zip(SIDES, self.region, strict=True)]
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
    """`agents` tells whether there is a caller who can play."""
    if "render_mode" in given:
        raise InputError("render_mode is for environments: here, use watch or video")
    for name in given:
        checks.choice("option", name, _DEFAULTS)
    raw = _DEFAULTS | {name: checks.plain(value) for name, value in given.items()}
    keepers, takers = team_sizes(raw["task"])
    params = check_overrides(raw["params"])
    for name, value in _FIXED_PARAMS.items():
        if params.get(name, value) != value:
            raise InputError(
                f"keepaway is played with {setting(name, value)}, not {setting(name, params[name])}"
            )
    region = check_region(raw["region"], params, keepers + takers)
    caller, loaded = (AGENT,) * agents, dict[Any, UserPolicy]()
    keeping = _team("keeper", raw["keepers"], keepers, KEEPER_POLICIES + caller, loaded)
    taking = _team("taker", raw["takers"], takers, TAKER_POLICIES + caller, loaded)
    options = Options(
        task=f"{keepers}v{takers}",
        region=region,
        starts=check_starts(raw["starts"], player_names(keepers, takers), region),
        vision=checks.choice("vision", "360" if raw["vision"] == 360 else raw["vision"], VISIONS),
        actions=checks.choice("actions", raw["actions"], LEVELS),
        observations=checks.choice("observations", raw["observations"], VIEWS),
        keepers=tuple(map(_name, keeping)),
        takers=tuple(map(_name, taking)),
        players=keeping + taking,
        preset=checks.choice("preset", raw["preset"], PRESETS),
        params={name: value for name, value in params.items() if name not in SIDES},
        max_cycles=check_max_cycles(raw["max_cycles"]),
    )
    options.server_values()  # Parameters can also clash with each other.
    _check_combinations(options)
    return _with_pupils_seated(options)


def check_max_cycles(cycles: object) -> int:
    return checks.whole_number("max_cycles", cycles, 1, 10**9)


def _check_combinations(options: Options) -> None:
    for slot, player in enumerate(options.players):
        source = player if isinstance(player, UserPolicy) else options
        whose = f" ({player.name} has them)" if isinstance(player, UserPolicy) else ""
        if source.observations == "see" and options.vision == "true":
            raise InputError(
                f"observations='see'{whose} are percepts, and with vision='true' nothing is sensed"
            )
        if LEVELS[source.actions] == MACRO and slot >= len(options.keepers) and player not in TAKER_POLICIES:
            raise InputError(
                f"actions={source.actions!r}{whose} are a keeper's, to hold or pass: "
                "a taker needs skills or commands"
            )


def _with_pupils_seated(options: Options) -> Options:
    """Each slot of a learned policy's gets its pupil, made for this game."""
    keepers, players, ready = len(options.keepers), [*options.players], dict[Any, Any]()
    for slot, player in enumerate(players):
        if isinstance(player, UserPolicy) and player.learned_digest:
            key = id(player.player), LEFT if slot < keepers else RIGHT
            if key not in ready:
                setting = Setting.of(keepers, len(options.takers), key[1], options.server_values())
                ready[key] = player.player.for_game(setting)
            players[slot] = replace(
                player, player=ready[key].pupil_of(slot if slot < keepers else slot - keepers)
            )
    return replace(options, players=tuple(players))


def _name(player: str | UserPolicy) -> str:
    return player.name if isinstance(player, UserPolicy) else player


def _team(
    role: str, given: object, count: int, choices: Sequence[str], loaded: dict[Any, UserPolicy]
) -> tuple[str | UserPolicy, ...]:
    """A file or class that fills several slots makes one object for all of them, which `loaded` keeps."""
    if isinstance(given, Real) or (isinstance(given, str) and given.strip().isdigit()):
        raise InputError(
            f"{role}s names who plays ({', '.join(choices)}), not how many: "
            f"team sizes go in task, such as 4v3, with up to {MAX_TEAM_SIZE} a side"
        )
    slots = list(given) if isinstance(given, list | tuple) else [given] * count
    if len(slots) != count:
        raise InputError(f"the task has {count} {role}s, so give one policy or {count}, not {len(slots)}")

    def player(slot: object) -> str | UserPolicy:
        if isinstance(slot, FromFile):
            return slot.user
        slot = slot.name if isinstance(slot, Script) else str(slot) if isinstance(slot, PathLike) else slot
        if isinstance(slot, str) and slot == AGENT and AGENT not in choices:
            raise InputError(
                f"'agent' is an environment's caller, and here there is none: "
                f"choose from {', '.join(choices)}"
            )
        if isinstance(slot, str) and slot.startswith("<") and slot.endswith(">"):
            raise InputError(
                f"{slot} was a person or a Python object, which cannot be made again from its name"
            )
        if slot is None or (
            isinstance(slot, str) and not (names_a_file(slot) or names_a_learned_policy(slot))
        ):
            return checks.choice(
                f"{role} policy", slot, [*choices, *[LEARNED] * (role == "keeper"), *FILE_FORMS]
            )
        key = slot if isinstance(slot, str) else id(slot)
        if key not in loaded:
            found = read_policy(slot) if isinstance(slot, str) and names_a_learned_policy(slot) else slot
            loaded[key] = (
                UserPolicy(found.name, found.observations, found.actions, None, found, found.digest)
                if isinstance(found, Learned)
                else user_policy(found)
            )
        return loaded[key]

    return tuple(map(player, slots))
