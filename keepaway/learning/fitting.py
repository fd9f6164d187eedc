"""The one pipeline: label the examples, represent them, and fit a classifier."""

from collections.abc import Callable
from functools import partial

import numpy as np

from keepaway.checks import InputError
from keepaway.learning.anchoring.effects import fit_effect, neck_anchor
from keepaway.learning.anchoring.evidence import Evidence
from keepaway.learning.anchoring.finding import find_moves, fixed_moves, label_moves
from keepaway.learning.anchoring.places import GOALS, find_places
from keepaway.learning.anchoring.receivers import find_taste
from keepaway.learning.decisions import all_decisions, as_passes, decisions_in
from keepaway.learning.examples import Examples
from keepaway.learning.learners import LEARNERS
from keepaway.learning.learners.trees import leaf
from keepaway.learning.recipe import Recipe
from keepaway.learning.recovery import fit_recovery
from keepaway.learning.search import search_representations
from keepaway.policies.learned.actors import COMMAND_KINDS, Actor, Decisions, Recovering
from keepaway.policies.learned.anchored.aims import NO_AIMS, Aims
from keepaway.policies.learned.anchored.egocentric import Egocentric, outlook_of
from keepaway.policies.learned.anchored.repertoire import Repertoire
from keepaway.policies.learned.anchored.surroundings import AWAY, ON_BALL, RACING, SITUATIONS
from keepaway.policies.learned.classifiers.forest import Forest, Trees
from keepaway.policies.learned.parts import Indices, Representation
from keepaway.policies.learned.pupil import ANY, THE_REST, Expert, Pupil
from keepaway.policies.learned.relational.metric import Metric
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.qsr.calculi import Calculi
from keepaway.sim.commands import KICK, TURN
from keepaway.sim.task import SOCCER

Advance = Callable[[float], None]  # Is told the share of the work that is done.

# Most of a clone's time goes to the cycles away from the ball, and its play turns on those in the race.
_SIZES = {
    ("forest", AWAY): {"trees": 6, "depth": 12},
    ("forest", RACING): {"trees": 24, "depth": 13},
    ("boosted", AWAY): {"trees": 40},
    ("boosted", RACING): {"trees": 120},
}
_MOST_VALUES = 200_000_000  # Rows times columns, of one representation.


def fit_pupil(examples: Examples, recipe: Recipe, advance: Advance = lambda share: None) -> Pupil:
    """`recipe` is settled."""
    actor: Actor
    if recipe.level == "decision":
        examples, labels = decisions_in(examples)
        _check_decisions(labels)
        actor, labels = _fit_decisions(examples, labels, recipe)
    else:
        _check_commands(examples)
        actor, labels = (_fit_recovery if recipe.parameters == "simulated" else _fit_repertoire)(
            examples, recipe
        )
    advance(0.2)
    experts = _fit_experts(examples, labels, actor, recipe, lambda share: advance(0.2 + 0.8 * share))
    advance(1.0)
    return Pupil(examples.setting, actor, experts)


def _check_decisions(labels: Indices) -> None:
    if not len(labels):
        raise InputError("these players never had the ball, so they made no decision to learn from")
    if not labels.any():
        raise InputError(
            f"a pass was never seen: all {len(labels):,} decisions are to hold, "
            "which is what the built-in policy hold does"
        )


def _check_commands(examples: Examples) -> None:
    for kind, name in COMMAND_KINDS.items():
        # Takers can win the ball without playing it, and a sprinter has no use for it.
        if kind not in examples.kinds and (kind != KICK or examples.setting.role == "keeper"):
            raise InputError(
                f"a {name} was never seen in these {len(examples):,} commands, so a clone could not {name}: "
                "give more episodes or other players"
            )


def _fit_decisions(examples: Examples, decisions: Indices, recipe: Recipe) -> tuple[Actor, Indices]:
    setting = examples.setting
    if recipe.representation != "egocentric":  # It has nothing about the receiver.
        return Decisions(setting, NO_AIMS), decisions
    aims = Aims(taste=find_taste(examples, as_passes(setting, decisions)))
    to_receiver = decisions == setting.first_pass + outlook_of(setting, aims, examples.beliefs).receivers
    return Decisions(setting, aims), np.where(to_receiver, setting.choices, decisions)


def _fit_recovery(examples: Examples, recipe: Recipe) -> tuple[Actor, Indices]:
    actor = Recovering(fit_recovery(examples, recipe.calculi or Calculi(), recipe.seed))
    return actor, np.searchsorted(actor.kinds, examples.kinds)


def _fit_repertoire(examples: Examples, recipe: Recipe) -> tuple[Actor, Indices]:
    setting, rng, is_fixed = (
        examples.setting,
        np.random.default_rng(recipe.seed),
        recipe.parameters == "fixed",
    )
    aims = (
        NO_AIMS
        if is_fixed
        else Aims(
            GOALS if setting.game == SOCCER else find_places(Evidence.of(examples, NO_AIMS), rng),
            find_taste(examples, all_decisions(examples)),
        )
    )
    evidence = Evidence.of(examples, aims)
    moves = fixed_moves(evidence) if is_fixed else find_moves(evidence, rng)
    used, labels = np.unique(label_moves(evidence, moves), return_inverse=True)
    moves = [moves[label] for label in used]

    situations, effects, necks = outlook_of(setting, aims, examples.beliefs).situations, [], []
    for situation in range(len(SITUATIONS)):
        rows = [np.flatnonzero((situations == situation) & (labels == label)) for label in range(len(moves))]
        shown = Egocentric(setting, aims, situation)
        trees = [
            leaf(move[2:], len(own))
            if is_fixed
            else fit_effect(move, evidence[own], shown.rows(examples.beliefs[own]), rng)
            for move, own in zip(moves, rows, strict=True)
        ]
        effects.append(Trees.joined(trees))
        necks.append([neck_anchor(evidence[own]) for own in rows])
    table = np.array(moves)
    forms, anchors = (table[:, column].astype(np.int32) for column in (0, 1))
    usual = table[:, 2:].astype(np.float32)
    return Repertoire(setting, aims, forms, anchors, usual, effects, np.array(necks, np.int32)), labels


def _fit_experts(
    examples: Examples, labels: Indices, actor: Actor, recipe: Recipe, advance: Advance
) -> list[Expert]:
    setting, collapsed = examples.setting, recipe.time == "collapsed"
    if recipe.representation == "metric":
        return [_fit_expert(ANY, Metric(setting, recipe.history, collapsed), examples, labels, recipe)]
    if recipe.representation == "egocentric":
        if isinstance(actor, Decisions):
            return [_fit_expert(ANY, Egocentric(setting, actor.aims, ON_BALL), examples, labels, recipe)]
        return _fit_situations(examples, labels, actor, recipe, advance)
    relations = Qualitative(setting, recipe.calculi or Calculi(), recipe.history, collapsed)
    if recipe.representation == "qsr":
        return [_fit_expert(ANY, relations, examples, labels, recipe)]
    rows = _affordable(examples, relations)
    present, own = np.unique(labels[rows], return_inverse=True)
    pairs = search_representations(
        examples[rows],
        own,
        len(present),
        LEARNERS[recipe.method],
        base=relations,
        seed=recipe.seed,
        progress=lambda done, total: advance(done / total),
    )
    return [
        Expert(ANY, *pair, np.array([THE_REST, label])) for label, pair in zip(present, pairs, strict=True)
    ]


def _fit_situations(
    examples: Examples, labels: Indices, actor: Actor, recipe: Recipe, advance: Advance
) -> list[Expert]:
    aims = actor.aims if isinstance(actor, Repertoire) else NO_AIMS
    situations, experts = outlook_of(examples.setting, aims, examples.beliefs).situations, []
    for situation in range(len(SITUATIONS)):
        shown, rows = Egocentric(examples.setting, aims, situation), situations == situation
        if rows.any():
            experts.append(_fit_expert(situation, shown, examples[rows], labels[rows], recipe))
        else:
            # The teacher was never in it. Its commonest turn at least keeps the clone looking about.
            commonest = np.bincount(labels[examples.kinds == TURN]).argmax()
            experts.append(
                Expert(
                    situation,
                    shown,
                    Forest(leaf([1.0]), len(shown.columns.names), 1, False),
                    np.array([commonest]),
                )
            )
        advance((situation + 1) / len(SITUATIONS))
    return experts


def _fit_expert(
    situation: int, shown: Representation, examples: Examples, labels: Indices, recipe: Recipe
) -> Expert:
    rows = _affordable(examples, shown)
    present, own = np.unique(labels[rows], return_inverse=True)
    table = shown.rows(examples.beliefs[rows], examples.runs[rows])
    shown.forget()
    learner = partial(LEARNERS[recipe.method], **_SIZES.get((recipe.method, situation), {}))
    return Expert(
        situation,
        shown,
        learner(table, own, len(present), shown.columns, recipe.seed),
        present,
    )


def _affordable(examples: Examples, shown: Representation) -> Indices:
    """The rows of as many runs as memory allows, evenly spread."""
    columns = shown.columns
    stride = -(-len(examples) * len(columns.names) * (1 if columns.values else 4) // _MOST_VALUES)
    return np.flatnonzero(np.unique(examples.runs, return_inverse=True)[1] % max(1, stride) == 0)
