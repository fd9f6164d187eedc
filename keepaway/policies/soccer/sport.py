"""Soccer as a `Sport`."""

from keepaway.players.command_box import SOCCER_COMMAND_NAMES
from keepaway.players.model import Model
from keepaway.players.soccer import views
from keepaway.players.soccer.mind import SoccerMind
from keepaway.players.soccer.skills import ON_BALL_CHOICES, skills_by_name
from keepaway.policies.choices import SOCCER_SCRIPTS
from keepaway.policies.sports import Sizes, Sport
from keepaway.sim.task import SOCCER


class Soccer(Sport):
    name, mind, scripts, command_names = SOCCER, SoccerMind, SOCCER_SCRIPTS, SOCCER_COMMAND_NAMES
    commanding_scripts = SOCCER_SCRIPTS[1:]
    levels = ("macro", "skills", "commands")
    game_options = ("game", *Sport.game_options, "scenario", "goalies", "player_types")

    def scripts_for(self, side: int) -> tuple[str, ...]:
        return self.scripts

    def decides(self, side: int) -> bool:
        return True

    def skills(self, sizes: Sizes) -> dict[str, int]:
        return skills_by_name(max(sizes))

    def choices(self, sizes: Sizes) -> int:
        return len(ON_BALL_CHOICES) + max(sizes) - 1

    def feature_scales(self, model: Model, sizes: Sizes) -> dict[str, float]:
        return views.feature_scales(model, sum(sizes))

    def match_scales(self, model: Model) -> dict[str, float]:
        return views.match_scales(model)
