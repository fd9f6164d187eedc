"""What a policy would have done in a teacher's place: the kind of command, or the decision."""

from typing import Any, NamedTuple

import numpy as np

from keepaway.envs.layout import Layout
from keepaway.learning.decisions import decisions_in
from keepaway.learning.examples import Examples
from keepaway.observers.rebuilding import features_from_beliefs
from keepaway.players.egocentric import HAS_BALL
from keepaway.players.skills import OFF_BALL, ON_BALL
from keepaway.policies import Policy
from keepaway.policies.built_in import FromFile
from keepaway.policies.learned.actors import COMMAND_KINDS
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.pupil import Pupil
from keepaway.policies.learned.relational.relations_view import relation_rows
from keepaway.policies.learned.setting import Setting
from keepaway.sim.commands import DASH


class Questions(NamedTuple):
    """The rows that a policy is asked about, and the teacher's answers as places in `names`."""

    examples: Examples
    answers: Indices
    names: tuple[str, ...]


def questions_for(policy: Policy, examples: Examples) -> Questions:
    if policy.actions == "commands":
        examples = examples[~examples.waits] if examples.waits.any() else examples
        return Questions(examples, examples.kinds - DASH, tuple(COMMAND_KINDS.values()))
    return Questions(*decisions_in(examples), examples.setting.action_names("macro"))


def predictions(policy: Policy, examples: Examples) -> Indices:
    """For the examples of `questions_for`."""
    if not isinstance(policy, Clone):
        return _asked(policy, examples)
    predicted = np.zeros(len(examples), np.intp)
    for player in np.unique(examples.players).tolist():
        rows = examples.players == player
        predicted[rows] = pupils_answers(policy.pupil_of(player), examples[rows])
    return predicted


def pupils_answers(pupil: Pupil, examples: Examples) -> Indices:
    pupil.reset()
    classes = pupil.choose(examples.beliefs, examples.runs)
    if pupil.actions == "macro":
        return pupil.actor.actions(examples.beliefs, classes, np.random.default_rng(0))
    return pupil.actor.kinds[classes] - DASH


def _asked(policy: Policy, examples: Examples) -> Indices:
    actions = actions_for(policy, examples)
    if policy.actions != "commands":
        return np.asarray(actions.astype(np.intp) % examples.setting.choices)  # Whatever a kick's style.
    return np.asarray(actions[:, : len(COMMAND_KINDS)].argmax(axis=1))


def actions_for(policy: Policy, examples: Examples) -> Any:
    setting, shown = examples.setting, observed(policy.observations, examples.setting, examples.beliefs)
    if not isinstance(policy, Clone):
        return actions_of(policy, setting, shown, examples.runs, examples.beliefs[:, HAS_BALL] > 0)
    actions = np.zeros((len(shown), setting.command_width), np.float32)
    for player in np.unique(examples.players).tolist():
        rows, pupil = examples.players == player, policy.pupil_of(player)
        pupil.reset()
        actions[rows] = pupil.act(shown[rows], None, np.random.default_rng(0), examples.runs[rows])
    return actions


def actions_of(policy: Policy, setting: Setting, shown: Table, runs: Indices, has_ball: Any = True) -> Any:
    """One with memory is led through each run a cycle at a time."""
    layout = Layout.of(setting, policy.observations, policy.actions)
    masks = layout.masks(0)[np.where(np.broadcast_to(has_ball, len(shown)), ON_BALL, OFF_BALL)]
    if isinstance(policy, FromFile) and policy.user.remembers:
        given: Any = []
        for row, begins in enumerate(np.diff(runs, prepend=-1) != 0):
            if begins:
                policy.reset([0])
            given.append(policy(shown[row], masks[row]))
    else:
        given = policy(shown, masks)
    shape = len(shown), *layout.action_shape
    return layout.checked(f"the actions of {policy.name}", given, shape).reshape(shape)


def observed(view: str, setting: Setting, beliefs: Table) -> Table:
    if view == "belief":
        return beliefs
    if view == "qsr":
        return relation_rows(setting.models, setting.players, beliefs)
    return features_from_beliefs(setting, beliefs)
