"""Learn a clone, and choose among its kinds of beliefs by playing it."""

import time
from collections.abc import Sequence
from functools import partial
from os import PathLike
from typing import Any

from keepaway.apps.result import Stages, silently
from keepaway.apps.run import run
from keepaway.apps.saving import save_policy
from keepaway.learning.gathering import Data, Gathering, check_game, sources_in
from keepaway.learning.material import Material
from keepaway.learning.recipe import Recipe
from keepaway.observers.loading import Source
from keepaway.policies.learned.clone import Clone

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
        gathering = Gathering(sources_in(data), episodes=episodes, **self._watched)
        gathering.note_other_commands()
        new = Material.of(gathering, self._recipe)
        return Imitation(self._material.extended(new), self._recipe, self._watched, progress or silently)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """The file is whole or absent. From then on the clone goes by its name."""
        save_policy(self, path, overwrite)


def clone_of(
    data: Sequence[Source], whom: dict[str, Any], recipe: Recipe, game: str | None, progress: Stages
) -> Imitation:
    gathering = Gathering(data, **whom)
    check_game(gathering.names[0], gathering.setting.game, game)
    gathering.note_other_commands()
    material, watched = (
        Material.of(gathering, recipe),
        {"team": gathering.setting.team, "players": whom["players"]},
    )
    return Imitation(material, recipe.settled(material.examples, gathering.only_decided), watched, progress)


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
