"""All that a clone has been shown so far."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from keepaway.checks import InputError
from keepaway.learning.examples import Examples, joined
from keepaway.learning.fitting import Advance, fit_pupil
from keepaway.learning.gathering import MOST_ROWS, Gathering, check_same_game
from keepaway.learning.recipe import Recipe
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.pupil import Pupil
from keepaway.sim.task import KEEPAWAY

RECORDED = "recorded"


@dataclass(frozen=True, eq=False)
class Material:
    """Attributes:
    inputs: the same examples with each kind of beliefs to try: "recorded", or "logged" and "rebuilt".
    """

    game: dict[str, Any]
    names: list[str]
    inputs: dict[str, Examples]

    @classmethod
    def of(cls, gathering: Gathering, recipe: Recipe) -> Self:
        inputs = {}
        if not gathering.has_logs:
            inputs[RECORDED] = gathering.examples
        # A soccer player sees too little of the true state for that to be worth a trial.
        tries_logged = recipe.beliefs == "best" and gathering.setting.game == KEEPAWAY
        if gathering.has_logs and (tries_logged or recipe.beliefs == "logged"):
            inputs["logged"] = gathering.examples
        if gathering.has_logs and recipe.beliefs != "logged":
            inputs["rebuilt"] = gathering.resensed(recipe.seed)
        # A policy is passed on to others, who need not learn where its data was kept.
        return cls(gathering.game, [Path(name).name for name in gathering.names], inputs)

    @property
    def examples(self) -> Examples:
        return next(iter(self.inputs.values()))

    def extended(self, new: "Material") -> "Material":
        """An episode counts once, however often it is given. Past MOST_ROWS, the oldest are dropped."""
        check_same_game(new.names[0], new.game, "the earlier data", self.game)
        names = [name for name in self.inputs | new.inputs if name != RECORDED] or [RECORDED]
        fresh, inputs = ~np.isin(new.examples.episodes, self.examples.episodes), {}
        for name in names:
            both = joined([self.inputs.get(name, self.examples), new.inputs.get(name, new.examples)[fresh]])
            inputs[name] = (
                both[~np.isin(both.episodes, both.episodes[:-MOST_ROWS])] if len(both) > MOST_ROWS else both
            )
        if len(both) > MOST_ROWS:
            logging.getLogger("keepaway").warning(
                f"Dropping the oldest episodes, to keep {MOST_ROWS:,} rows."
            )
        return replace(self, names=[*dict.fromkeys(self.names + new.names)], inputs=inputs)

    def clone(self, input_name: str, recipe: Recipe, advance: Advance) -> Clone:
        examples = self.inputs[input_name]
        watched, episodes = np.unique(examples.players).tolist(), np.unique(examples.episodes)
        players = watched if recipe.per_player else []
        pupils = [
            _pupil_of(examples, player, recipe, lambda share, at=at: advance((at + share) / len(players)))  # type: ignore[misc]
            for at, player in enumerate(players)
        ]
        origin: dict[str, Any] = {
            "game": self.game,
            "recipe": recipe.as_json(),
            "data": self.names,
            "beliefs": input_name,
        }
        origin |= {"watched": watched, "episodes": len(episodes), "examples": len(examples), "trials": {}}
        return Clone(pupils or [fit_pupil(examples, recipe, advance)], players, origin, episodes)


def _pupil_of(examples: Examples, player: int, recipe: Recipe, advance: Advance) -> Pupil:
    try:
        return fit_pupil(examples[examples.players == player], recipe, advance)
    except InputError as error:
        raise InputError(f"{examples.setting.role}_{player}: {error}") from None
