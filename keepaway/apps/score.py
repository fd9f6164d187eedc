"""Measure how well a policy predicts what a teacher did."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from keepaway import __version__, checks
from keepaway.apps.compare import check_plot_format
from keepaway.apps.reacting import lessons_for
from keepaway.apps.result import Stages
from keepaway.apps.scene_scoring import choices_of, held_out_choices
from keepaway.checks import InputError
from keepaway.learning import measures
from keepaway.learning.examples import Examples
from keepaway.learning.gathering import Data, Gathering, sources_in
from keepaway.learning.material import RECORDED, Material
from keepaway.learning.predicting import Questions, actions_for, predictions, questions_for
from keepaway.learning.reactive.classes import CLASSES, class_names, commands_in, in_order
from keepaway.learning.reactive.lessons import lessons_in
from keepaway.learning.recipe import Recipe
from keepaway.policies import Policy, load_policy
from keepaway.policies.built_in import FromFile, KeeperScript
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.reactive.policy import Reactive
from keepaway.policies.learned.setting import Setting


class Answers(NamedTuple):
    """The teacher's and the policy's, as places in `names`."""

    true: Indices
    predicted: Indices
    names: Sequence[str]
    episodes: Indices

    @classmethod
    def by_class(cls, true: Any, predicted: Any, qualitative: bool, episodes: Indices) -> "Answers":
        """From pairs of kinds and their numbers."""
        labels = [class_names(kinds, numbers, qualitative) for kinds, numbers in (true, predicted)]
        names = in_order(np.concatenate(labels))
        order = np.argsort(names)
        own, other = (order[np.searchsorted(names, each, sorter=order)] for each in labels)
        return cls(own, other, names, episodes)


class Score(measures.Scores):
    """The outcome of `score`. `result[name]` reads the fields of `report()`."""

    def __init__(self, answers: Answers, about: dict[str, Any]) -> None:
        super().__init__(answers.true, answers.predicted, answers.names, about["classes"] == "qualitative")
        self._about: dict[str, Any] = about | {
            "examples": len(answers.true),
            "episodes": len(np.unique(answers.episodes)),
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
        slanted: Any = {"rotation": 45, "ha": "right"} if max(map(len, self.names)) > 8 else {}
        axes.set_xticks(places, self.names, **slanted)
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
    classes: str = "kinds",
    folds: int | None = None,
    seed: int = 0,
    progress: Stages | None = None,
) -> Score:
    """Set a policy's choices against a teacher's: dash, turn or kick, or else hold or which pass.

    Args:
        policy: a clone, or any other policy, as an object or by its name or file.
        team, players, episodes: as for `imitate`. The team is by default a clone's own.
        beliefs: what a log's players are taken to have believed: the "logged" states, or "rebuilt" beliefs.
        classes: the "kinds" of command, or the "qualitative" classes of Wai (2011), such as turn_left.
        folds: cross-validate a clone's recipe instead: learn it anew for each fold of whole episodes.
        seed: settles the folds, rebuilt beliefs, and a policy's chance.
    """
    rebuilds, seed = checks.choice("beliefs", beliefs, ("logged", "rebuilt")) == "rebuilt", checks.seed(seed)
    found, qualitative = as_policy(policy, seed), checks.choice("classes", classes, CLASSES) == "qualitative"
    level, whom = (
        "command" if found.actions == "commands" else "decision",
        {"team": team, "players": players, "episodes": episodes},
    )
    if found.actions == "skills" or (
        (found.observations, level) == ("see", "decision") and not isinstance(found, Reactive)
    ):
        raise InputError(
            f"{found.name} goes from {found.observations} to {found.actions}. "
            "Only macro actions and commands can be scored, and from percepts only commands"
        )
    if qualitative and level == "decision":
        raise InputError(f"the qualitative classes are of commands, and {found.name} makes decisions")
    if isinstance(found, Reactive) or found.observations == "see":
        answers, about = _in_scenes(found, sources_in(data), whom, qualitative, folds, seed, progress)
    else:
        answers, about = _in_beliefs(
            found, sources_in(data), whom, rebuilds, qualitative, folds, seed, progress
        )
    has_marks = isinstance(found, Clone | Reactive) and folds is None
    if learned := len(np.intersect1d(answers.episodes, found.episodes)) if has_marks else 0:  # type: ignore[attr-defined]
        logging.getLogger("keepaway").warning(
            f"The clone was learned from {learned:,} of these episodes, which flatters it: "
            "score it on other episodes, or by folds."
        )
    about |= {"policy": found.name, "level": level, "classes": classes}
    return Score(answers, about | {"folds": folds, "learned_from": learned})


def _in_scenes(
    policy: Policy,
    data: Any,
    whom: dict[str, Any],
    qualitative: bool,
    folds: int | None,
    seed: int,
    progress: Stages | None,
) -> tuple[Answers, dict[str, Any]]:
    if isinstance(policy, Reactive):
        lessons = lessons_for(policy, data, whom, seed)
    else:
        lessons = lessons_in(data, **whom, senses="picture")
    chosen = (
        choices_of(policy, lessons)
        if folds is None
        else held_out_choices(policy, lessons, folds, seed, progress)
    )
    answers = Answers.by_class((lessons.kinds, lessons.numbers), chosen, qualitative, lessons.episodes)
    return answers, {"beliefs": lessons.source, "players": lessons.players}


def _in_beliefs(
    policy: Policy,
    data: Any,
    whom: dict[str, Any],
    rebuilds: bool,
    qualitative: bool,
    folds: int | None,
    seed: int,
    progress: Stages | None,
) -> tuple[Answers, dict[str, Any]]:
    if isinstance(policy, Learned):
        whom["team"] = whom["team"] or policy.setting.team
    if isinstance(policy, Clone):
        whom["players"] = policy.watched if whom["players"] is None else whom["players"]
    elif folds is not None:
        raise InputError(f"folds learn a clone anew by its recipe, and {policy.name} is not a clone")
    if qualitative and folds is not None:
        raise InputError(
            "a clone's folds are scored by kinds: for qualitative classes, give it other episodes"
        )
    gathering = Gathering(data, **whom)
    gathering.note_other_commands()
    examples = gathering.resensed(seed) if rebuilds else gathering.examples
    policy = _for_game(policy, gathering.setting, gathering.game, seed)
    questions = questions_for(policy, examples)
    if not len(questions.answers):
        raise InputError("these players never had the ball, so there is no decision to predict")
    asked = questions.examples
    if qualitative:
        chosen = commands_in(asked.setting, actions_for(policy, asked))
        answers = Answers.by_class((asked.kinds, asked.arguments), chosen, True, asked.episodes)
    elif folds is not None and isinstance(policy, Clone):
        predicted = _held_out(policy, gathering, examples, questions, folds, seed, progress)
        answers = Answers(questions.answers, predicted, questions.names, asked.episodes)
    else:
        answers = Answers(questions.answers, predictions(policy, asked), questions.names, asked.episodes)
    source = ("rebuilt" if rebuilds else "logged") if gathering.has_logs else RECORDED
    return answers, {
        "beliefs": source,
        "players": [f"{examples.setting.role}_{n}" for n in np.unique(examples.players)],
    }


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
