"""The built-in teams as objects for a user's own loop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry
from keepaway.players.command_box import SOCCER_COMMAND_NAMES, write_commands
from keepaway.players.egocentric import read_beliefs
from keepaway.players.features import Sheet
from keepaway.players.mind import Track, Tracks, drop_plans, nearest
from keepaway.players.model import Model, model_of_pitch
from keepaway.players.percepts import is_fresh
from keepaway.players.skills import size_up
from keepaway.players.soccer.beliefs import follow_play
from keepaway.players.soccer.mind import SoccerMind
from keepaway.players.soccer.views import MATCH_WIDTH
from keepaway.policies.base import Script
from keepaway.policies.choices import FORMATION, SOCCER_SCRIPTS
from keepaway.policies.roles import scripted_skill
from keepaway.policies.soccer.classics import classic_command
from keepaway.policies.soccer.formation import LOOKED_ROUND
from keepaway.policies.sports import sport_of
from keepaway.records import Rows, zeros
from keepaway.sim.commands import NOTHING, Command
from keepaway.sim.params import DEFAULTS
from keepaway.sim.state import MAX_TEAM_SIZE
from keepaway.sim.task import SOCCER

Table = NDArray[np.float32]


class _SoccerScript(Script):
    """It tells the number of players from the width of an observation."""

    def __init__(self, name: str, seed: int | None, options: dict[str, Any]) -> None:
        super().__init__(name, seed, options)
        self._models = model_of_pitch(DEFAULTS)
        self._counts = {
            len(sport_of(SOCCER).scales(self.observations, self._models[0], (players, 0))): players
            for players in range(1, 2 * MAX_TEAM_SIZE + 1)
        }

    def _players_in(self, obs: Table) -> int:
        if obs.shape[1] not in self._counts:
            raise self._misfit(obs)
        return self._counts[obs.shape[1]]


class Formation(_SoccerScript):
    """With only an observation to go by, it does not remember who had the ball last."""

    observations, actions = "belief", "skills"

    def act(self, obs: Table, mask: Any, rng: np.random.Generator) -> Any:
        players, minds, skills = (
            self._players_in(obs),
            zeros(SoccerMind, len(obs)),
            np.zeros(len(obs), np.int64),
        )
        _choose_skills(self._models, obs, minds, zeros(Track, players), zeros(Sheet, 1), skills)
        sizes = minds["team_size"].tolist()
        offered = {own: [*sport_of(SOCCER).skills((own, players - own)).values()] for own in set(sizes)}
        return np.array(
            [offered[own].index(skill) for own, skill in zip(sizes, skills.tolist(), strict=True)]
        )


class Classic(_SoccerScript):
    """It acts on each new picture, and in between sends a dash with no power."""

    observations, actions = "see", "commands"

    def act(self, obs: Table, mask: Any, rng: np.random.Generator) -> Any:
        return self.as_sent(obs).clip(-1.0, 1.0)

    def as_sent(self, obs: Table) -> Table:
        """Its dashes go past the greatest power."""
        self._players_in(obs)
        actions = np.empty((len(obs), len(SOCCER_COMMAND_NAMES)), np.float32)
        _choose_commands(SOCCER_SCRIPTS.index(self.name), self._models, obs, actions)
        return actions


class RandomCommands(_SoccerScript):
    observations, actions = "belief", "commands"

    def act(self, obs: Table, mask: Any, rng: np.random.Generator) -> Any:
        return (2.0 * rng.random((len(obs), len(SOCCER_COMMAND_NAMES))) - 1.0).astype(np.float32)


def soccer_script(name: str, seed: int | None, options: dict[str, Any]) -> Script:
    return {"formation": Formation, "random": RandomCommands}.get(name, Classic)(name, seed, options)


@entry
def _choose_skills(
    models: Rows[Model],
    rows: Table,
    minds: Rows[SoccerMind],
    tracks: Tracks,
    sheets: Rows[Sheet],
    skills: Any,
) -> None:
    model = models[0]
    for at in range(len(rows)):
        mind = minds[at]
        read_beliefs(model, rows[at], mind, tracks)
        drop_plans(mind)
        mind.ours_last = nearest(tracks, 0, len(tracks), mind.ball.pos)[0] < mind.team_size
        mind.since_phase, situation = LOOKED_ROUND, size_up(model, mind, tracks)
        follow_play(mind, tracks)
        skills[at] = scripted_skill(model, mind, tracks, situation, FORMATION, 0, sheets[0])


@entry
def _choose_commands(script: int, models: Rows[Model], rows: Table, actions: Table) -> None:
    for at in range(len(rows)):
        picture = rows[at, :-MATCH_WIDTH]
        command = (
            classic_command(models[0], script, picture) if is_fresh(picture) else Command(NOTHING, 0.0, 0.0)
        )
        write_commands(models[0], command, 0.0, actions[at])
