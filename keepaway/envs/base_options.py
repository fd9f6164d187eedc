"""What the options of keepaway and of soccer have in common."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.seats import Desk, Episode, Seat, Setup
from keepaway.envs.starts import Starts
from keepaway.policies.choices import policy_hash
from keepaway.policies.interface import VIEWS, UserPolicy
from keepaway.policies.learned.setting import Setting
from keepaway.policies.sports import Sizes, Sport, sport_of
from keepaway.records import Record
from keepaway.sim.params import PRESETS, Values, check_overrides, setting
from keepaway.sim.player_types import default_type
from keepaway.sim.state import LEFT, RIGHT, World
from keepaway.sim.task import player_names

AGENT = "agent"

# For each kind of vision: the protocol version that players speak, and the server's `visible_angle`.
VISIONS = {"360": (12, 360), "cone": (12, 90), "cone_sync": (18, 90), "true": (12, 360)}

Players = tuple[str | UserPolicy, ...]


class Layouts(NamedTuple):
    """The records that a game is played on. They choose among the versions of the loop's kernels."""

    setup: type[Record] = Setup
    seat: type[Record] = Seat
    episode: type[Record] = Episode
    world: type[Record] = World
    desk: type[Record] = Desk


@dataclass(frozen=True)
class Options:
    """Checked options, with every default filled in. See docs/options.md."""

    game: ClassVar[str]
    defaults: ClassVar[dict[str, Any]]
    layouts: ClassVar[Layouts] = Layouts()

    sizes: Sizes
    region: tuple[float, float]
    starts: Starts
    vision: str
    actions: str
    observations: str
    preset: str
    params: Values
    max_cycles: int
    players: Players  # Who plays each slot.

    @property
    def sport(self) -> Sport:
        return sport_of(self.game)

    @property
    def task(self) -> str:
        return "{}v{}".format(*self.sizes)

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names as agents."""
        return player_names(self.game, self.sizes)

    @property
    def policies(self) -> tuple[str, ...]:
        """The name of who plays each slot."""
        return tuple(player.name if isinstance(player, UserPolicy) else player for player in self.players)

    @property
    def endings(self) -> tuple[int, ...]:
        raise NotImplementedError

    def team(self, side: int) -> tuple[str, ...]:
        return self.policies[: self.sizes[0]] if side == LEFT else self.policies[self.sizes[0] :]

    def side_of(self, slot: int) -> int:
        return LEFT if slot < self.sizes[0] else RIGHT

    def setting(self, side: int) -> Setting:
        return Setting.of(*self.sizes, side, self.server_values(), self.game)

    def as_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.defaults}
        return {
            name: list(value) if isinstance(value, tuple) else deepcopy(value)
            for name, value in values.items()
        }

    def policy_hashes(self) -> dict[str, str | None]:
        return {
            name: player.digest if isinstance(player, UserPolicy) else policy_hash(name)
            for name, player in zip(self.policies, self.players, strict=True)
        }

    def describe(self) -> str:
        changes = "".join(f", {setting(name, value)}" for name, value in self.params.items())
        if self.starts != self.defaults["starts"]:
            changes += f", {self.starts if isinstance(self.starts, str) else 'given'} starts"
        return f"{self._describe_task()}, vision {self.vision}, {self.preset}{changes}"

    def _describe_task(self) -> str:
        raise NotImplementedError

    def changed(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """These options with changes, as a user would give them: what followed from the task still does."""
        if changes.get("game", self.game) != self.game:
            raise InputError(f"that was a run of {self.game}, and its game cannot be changed")
        given = {name: getattr(self, name) for name in self.defaults}
        for team in self.sport.teams.values():
            given[team] = given[team][0] if len(set(given[team])) == 1 else given[team] or self.defaults[team]
        params = check_overrides(changes.get("params"))
        return given | self._open_to_change(params) | dict(changes) | {"params": self.params | params}

    def _open_to_change(self, params: Values) -> dict[str, Any]:
        raise NotImplementedError

    def server_values(self) -> Values:
        """Every server parameter's value."""
        raise NotImplementedError

    def types(self) -> tuple[list[Values], list[int]]:
        """The player types, and the one that each slot has."""
        return [default_type(self.server_values())], [0] * len(self.players)

    def furnish(self, setup: Any, seats: Any) -> None:
        """Fill in the parts of a batch's records that are this game's own."""


def common_options(raw: Mapping[str, Any], sport: Sport) -> dict[str, Any]:
    return {
        "vision": checks.choice("vision", "360" if raw["vision"] == 360 else raw["vision"], VISIONS),
        "actions": checks.choice("actions", raw["actions"], sport.levels),
        "observations": checks.choice("observations", raw["observations"], VIEWS),
        "preset": checks.choice("preset", raw["preset"], PRESETS),
        "max_cycles": check_max_cycles(raw["max_cycles"]),
    }


def check_max_cycles(cycles: object) -> int:
    return checks.whole_number("max_cycles", cycles, 1, 10**9)


def check_fixed(game: str, params: Values, fixed: Values) -> None:
    for name, value in fixed.items():
        if params.get(name, value) != value:
            raise checks.InputError(
                f"{game} is played with {setting(name, value)}, not {setting(name, params[name])}"
            )
