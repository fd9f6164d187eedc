"""What a game offers its players: their scripts, observations and actions."""

from functools import cache

from keepaway.players.command_box import COMMAND_NAMES
from keepaway.players.egocentric import belief_scales
from keepaway.players.features import feature_scales
from keepaway.players.mind import Mind
from keepaway.players.model import Model
from keepaway.players.percepts import percept_scales
from keepaway.players.skills import skills_by_name
from keepaway.policies.choices import KEEPER_POLICIES, SCRIPTS, TAKER_POLICIES
from keepaway.policies.interface import LEVELS
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY, ROLES, TEAMS

Sizes = tuple[int, int]  # Of the left team and the right.


class Sport:
    """Keepaway, and what soccer shares with it.

    Attributes:
        scripts: the built-in policies. The first is the usual one.
        game_options: those that say what is played, and not by whom.
    """

    name: str = KEEPAWAY
    mind: type[Mind] = Mind
    scripts: tuple[str, ...] = SCRIPTS
    commanding_scripts: tuple[str, ...] = ()  # Those that use no skills.
    command_names: tuple[str, ...] = COMMAND_NAMES
    levels: tuple[str, ...] = tuple(LEVELS)
    game_options: tuple[str, ...] = ("task", "region", "starts", "vision", "preset", "params")

    @property
    def roles(self) -> dict[int, str]:
        return ROLES[self.name]

    @property
    def teams(self) -> dict[int, str]:
        return TEAMS[self.name]

    def scripts_for(self, side: int) -> tuple[str, ...]:
        return KEEPER_POLICIES if side == LEFT else TAKER_POLICIES

    def decides(self, side: int) -> bool:
        """Whether a team has macro actions."""
        return side == LEFT

    def skills(self, sizes: Sizes) -> dict[str, int]:
        return skills_by_name(sizes[0])

    def choices(self, sizes: Sizes) -> int:
        """The macro actions are so many of the first skills."""
        return sizes[0]

    def action_names(self, level: str, sizes: Sizes) -> tuple[str, ...]:
        if level == "commands":
            return self.command_names
        names = tuple(self.skills(sizes))[: None if level == "skills" else self.choices(sizes)]
        deft = "hold_close", *(f"lead_{rank}" for rank in range(1, sizes[0]))
        return (*names, *deft) if level == "kicks" else names

    def feature_scales(self, model: Model, sizes: Sizes) -> dict[str, float]:
        return feature_scales(model, *sizes)

    def match_scales(self, model: Model) -> dict[str, float]:
        """Of the columns that every observation ends with."""
        return {}

    def scales(self, view: str, model: Model, sizes: Sizes) -> dict[str, float]:
        """Name the columns of "features", "belief" or "see", and give what 1 stands for in each."""
        if view == "features":
            return self.feature_scales(model, sizes) | self.match_scales(model)
        scales_of = belief_scales if view == "belief" else percept_scales
        return scales_of(model, sum(sizes)) | self.match_scales(model)


@cache
def sport_of(game: str) -> Sport:
    if game == KEEPAWAY:
        return Sport()
    from keepaway.policies.soccer.sport import Soccer  # Keepaway starts sooner without it.

    return Soccer()
