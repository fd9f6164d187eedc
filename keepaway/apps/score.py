"""Measure how well a policy predicts what a teacher did."""

import logging
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from keepaway import __version__, checks
from keepaway.apps.compare import check_plot_format
from keepaway.apps.result import Stages
from keepaway.checks import InputError
from keepaway.learning import measures
from keepaway.learning.examples import Examples
from keepaway.learning.gathering import Data, Gathering, sources_in
from keepaway.learning.material import RECORDED, Material
from keepaway.learning.predicting import Questions, predictions, questions_for
from keepaway.learning.recipe import Recipe
from keepaway.policies import Policy, load_policy
from keepaway.policies.built_in import FromFile, KeeperScript
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.setting import Setting


class Score(measures.Scores):
    """The outcome of `score`. `result[name]` reads the fields of `report()`."""

    def __init__(self, questions: Questions, predicted: Indices, about: dict[str, Any]) -> None:
        super().__init__(questions.answers, predicted, questions.names)
        self._about: dict[str, Any] = about | {
            "examples": len(predicted),
            "episodes": len(np.unique(questions.examples.episodes)),
        }

    def report(self) -> dict[str, Any]:
        return super().report() | self._about | {"version": __version__}

    def __getitem__(self, name: str) -> Any:
        return self.report()[name]

    def __repr__(self) -> str:
        return f"<Score: accuracy {self.accuracy:.3f}, macro F1 {self.macro_f1:.3f}, MCC {self.mcc:.3f}>"

    def save_plot(self, path: str | PathLike[str]) -> None:
        """Draw the confusion matrix, shaded by each cell's share of its row."""
        from matplotlib.figure import Figure

        check_plot_format(Path(path))
        size, places = 2.8 + 0.7 * len(self.names), range(len(self.names))
        figure = Figure(figsize=(size + 0.4, size), layout="constrained")
        axes, shares = figure.subplots(), self.confusion / np.maximum(1, self.counts)[:, None]
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), share in np.ndenumerate(shares):
            text, colour = (
                f"{share:.1%}\n{self.confusion[row, column]:,}",
                "white" if share > 0.5 else "black",
            )
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=9)
        axes.set_xticks(places, self.names)
        axes.set_yticks(places, self.names)
        axes.set(xlabel="what the policy chose", ylabel="what the teacher did")
        axes.set_title(
            f"{Path(self._about['policy']).name}\naccuracy {self.accuracy:.3f}, MCC {self.mcc:.3f}",
            parse_math=False,
        )
        figure.savefig(path, dpi=150)


def score(
    policy: Any,
    *data: Data,
    team: str | None = None,
    players: object = None,
    episodes: object = None,
    beliefs: str = "logged",
    folds: int | None = None,
    seed: int = 0,
    progress: Stages | None = None,
) -> Score:
    """Set a policy's choices against a teacher's: dash, turn or kick, or else hold or which pass.

    Args:
        policy: a clone, or any other policy, as an object or by its name or file.
        team, players, episodes: as for `imitate`. The team is by default a clone's own.
        beliefs: what a log's players are taken to have believed: the "logged" states, or "rebuilt" beliefs.
        folds: cross-validate a clone's recipe instead: learn it anew for each fold of whole episodes.
        seed: settles the folds, rebuilt beliefs, and a policy's chance.
    """
    rebuilds, seed = checks.choice("beliefs", beliefs, ("logged", "rebuilt")) == "rebuilt", checks.seed(seed)
    found = as_policy(policy, seed)
    if isinstance(found, Learned):
        team = team or found.setting.team
    if isinstance(found, Clone):
        players = found.watched if players is None else players
    elif folds is not None:
        raise InputError(f"folds learn a clone anew by its recipe, and {found.name} is not a clone")
    gathering = Gathering(sources_in(data), team, players, episodes)
    examples = gathering.resensed(seed) if rebuilds else gathering.examples
    found = _for_game(found, gathering.setting, gathering.game, seed)
    questions, learned = questions_for(found, examples), 0
    if not len(questions.answers):
        raise InputError("these players never had the ball, so there is no decision to predict")
    if folds is not None and isinstance(found, Clone):
        predicted = _held_out(found, gathering, examples, questions, folds, seed, progress)
    else:
        predicted = predictions(found, questions.examples)
        learned = len(np.intersect1d(examples.episodes, found.episodes)) if isinstance(found, Clone) else 0
    if learned:
        logging.getLogger("keepaway").warning(
            f"The clone was learned from {learned:,} of these episodes, which flatters it: "
            "score it on other episodes, or by folds."
        )
    about: dict[str, Any] = {
        "policy": found.name,
        "level": "command" if found.actions == "commands" else "decision",
    }
    about |= {"beliefs": beliefs if gathering.has_logs else RECORDED}
    about |= {"players": [f"{examples.setting.role}_{number}" for number in np.unique(examples.players)]}
    return Score(questions, predicted, about | {"folds": folds, "learned_from": learned})


def as_policy(policy: Any, seed: int) -> Policy:
    if isinstance(policy, Policy):
        return policy
    return (
        load_policy(policy, seed=seed) if isinstance(policy, str | PathLike) else FromFile(policy, seed, {})
    )


def _for_game(policy: Policy, setting: Setting, game: dict[str, Any], seed: int) -> Policy:
    if isinstance(policy, Learned):
        return policy.for_game(setting, seed)
    if isinstance(policy, KeeperScript):
        return load_policy(policy.name, seed=seed, task=game["task"], region=game["region"])
    return policy


def _held_out(
    clone: Clone,
    gathering: Gathering,
    examples: Examples,
    questions: Questions,
    folds: int,
    seed: int,
    progress: Stages | None,
) -> Indices:
    recipe = Recipe.checked(
        clone.origin["recipe"] | {"level": "decision" if clone.actions == "macro" else "command"}
    )
    games = gathering.games_of(examples.episodes)
    whole = (
        games
        if len(np.unique(games)) >= checks.whole_number("folds", folds, 2, measures.MOST_FOLDS)
        else examples.episodes
    )
    splits, predicted = measures.folds(whole, folds, seed), np.zeros_like(questions.answers)
    # The same rows, with the beliefs that the clone was learned from.
    source = gathering.resensed(recipe.seed) if clone.origin["beliefs"] == "rebuilt" else gathering.examples
    for done, (fitted, held) in enumerate(splits):
        if progress:
            progress("Learning each fold", done / len(splits))
        material = Material(clone.origin["game"], [], {RECORDED: source[fitted]})
        fold = material.clone(RECORDED, recipe.settled(examples, False), lambda share: None)
        rows = np.isin(questions.examples.episodes, examples.episodes[held])
        predicted[rows] = predictions(fold, questions.examples[rows])
    return predicted
