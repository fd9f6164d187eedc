"""Learn a policy from traces and logs."""

import time
from functools import partial
from os import PathLike
from typing import Any

from keepaway import checks
from keepaway.apps.result import Stages, silently
from keepaway.apps.run import run
from keepaway.apps.saving import policy_destination, save_policy
from keepaway.learning.gathering import Data, Gathering, sources_in
from keepaway.learning.material import Material
from keepaway.learning.recipe import Recipe
from keepaway.policies.learned.clone import Clone
from keepaway.sim.task import GAMES

# Trials have a seed that nobody will pick, so that no user's episodes have had a say in the choice.
_TRIAL_SEED = 2**62 + 1_618_033
_TRIAL_EPISODES, _SLOW_TRIAL_EPISODES, _TRIAL_CYCLES = 1_500, 200, 1_000


class Imitation(Clone):
    """A clone that still has its examples, and so can learn from more."""

    def __init__(self, material: Material, recipe: Recipe, watched: dict[str, Any], progress: Stages) -> None:
        began, clones, trials = time.perf_counter(), {}, dict[str, float]()
        for name in material.inputs:
            stage = f"Learning from {name} {'states' if name == 'logged' else 'beliefs'}"
            progress(stage, 0.0)
            clones[name] = material.clone(name, recipe, partial(progress, stage))
        for name, clone in clones.items() if len(clones) > 1 else ():
            progress("Trying both in play", len(trials) / len(clones))
            trials[name] = _mean_length(clone, material.game)
        side = material.examples.setting.side
        best = clones[max(clones, key=lambda name: side * trials.get(name, 0.0))]
        super().__init__(best.pupils, best.players, best.origin | {"trials": trials}, best.episodes)
        self.seconds = time.perf_counter() - began
        self._material, self._recipe, self._watched = material, recipe, watched

    def refit(self, *data: Data, episodes: object = None, progress: Stages | None = None) -> "Imitation":
        """A new clone, learned in the same way from the episodes so far and those of `data`."""
        new = Material.of(Gathering(sources_in(data), episodes=episodes, **self._watched), self._recipe)
        return Imitation(self._material.extended(new), self._recipe, self._watched, progress or silently)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """The file is whole or absent. From then on the clone goes by its name."""
        save_policy(self, path, overwrite)


def imitate(
    *data: Data,
    output: str | PathLike[str] | None = None,
    overwrite: bool = False,
    game: str | None = None,
    team: str | None = None,
    players: object = None,
    episodes: object = None,
    progress: Stages | None = None,
    **recipe: Any,
) -> Imitation:
    """Learn to play as the players in some traces or logs do. See docs/imitation.md.

    Args:
        output: an .npz to save the clone as.
        game: "keepaway" or "soccer", to make sure that the data is of that.
        team: "keepers", "takers", "left", "right", or a team's name.
        players: numbers from 0, or names. By default the people who played, or else the whole team.
        episodes: "A:B" or a slice, counted from 0 through all the data.
        recipe: method, level, representation, parameters, history, time, calculi, beliefs, per_player, seed.
    """
    checked, progress = Recipe.checked(recipe), progress or silently
    if output is not None:
        policy_destination(output, overwrite)
    progress("Reading", 0.0)
    gathering = Gathering(sources_in(data), team, players, episodes)
    if game is not None and checks.choice("game", game, GAMES) != gathering.setting.game:
        raise checks.InputError(f"{gathering.names[0]} is of {gathering.setting.game}, and not of {game}")
    material = Material.of(gathering, checked)
    watched = {"team": gathering.setting.team, "players": players}
    clone = Imitation(material, checked.settled(material.examples, gathering.only_decided), watched, progress)
    if output is not None:
        clone.save(output, overwrite)
    return clone


def team_of(clone: Clone) -> dict[str, Any]:
    """The option that seats a clone wherever it can play, and the usual script elsewhere in its team."""
    slots = [
        clone if number in (clone.players or [number]) else clone.setting.sport.scripts[0]
        for number in range(clone.setting.team_size)
    ]
    return {clone.setting.team: slots}


def _mean_length(clone: Clone, game: dict[str, Any]) -> float:
    episodes = _TRIAL_EPISODES if all(pupil.is_compiled for pupil in clone.pupils) else _SLOW_TRIAL_EPISODES
    return run(
        episodes=episodes, seed=_TRIAL_SEED, max_cycles=_TRIAL_CYCLES, **game, **team_of(clone)
    ).mean_length
