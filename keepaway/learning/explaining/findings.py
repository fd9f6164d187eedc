"""All that is found out about a clone, by putting states to it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from keepaway.checks import InputError
from keepaway.learning.examples import Examples
from keepaway.learning.explaining.importance import Importance, importances
from keepaway.learning.explaining.outline import Outline, outline_of
from keepaway.learning.explaining.panel import Panel
from keepaway.learning.predicting import questions_for
from keepaway.policies.learned.actors import Decisions
from keepaway.policies.learned.anchored.aims import MERITS, NO_AIMS
from keepaway.policies.learned.anchored.egocentric import outlook_of
from keepaway.policies.learned.anchored.repertoire import Repertoire
from keepaway.policies.learned.anchored.surroundings import ON_BALL, SITUATIONS, anchor_names
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.pupil import ANY, Pupil

# A situation's rows are bounded by the work of choosing for them, and by the size of their table.
_LEAST_ROWS, _MOST_ROWS, _WORK, _MOST_VALUES = 300, 8_000, 8_000_000_000, 3_000_000


@dataclass(frozen=True)
class Situation:
    """`share` is of the cycles, of which `rows` were studied. `moves` has the share of each in those."""

    name: str
    share: float
    rows: int
    moves: dict[str, float]
    tree: Outline | None
    features: list[Importance]


@dataclass(frozen=True)
class Place:
    """In the team's frame. `share` of the clone's moves are anchored to it."""

    name: str
    x: float
    y: float
    share: float


@dataclass(frozen=True)
class Portrait:
    """Of one pupil. `player` is None if all share it. `moves` has the share of each, the commonest first.

    `taste` has the weights by which it picks a receiver, if it learned any.
    """

    player: str | None
    situations: list[Situation]
    moves: dict[str, float]
    places: list[Place]
    taste: dict[str, float]


def portraits_of(
    clone: Clone, examples: Examples, depth: int, seed: int, advance: Callable[[float], None]
) -> list[Portrait]:
    """It leaves histories in the clone."""
    asked, portraits = questions_for(clone, examples).examples, []
    if not len(asked):
        raise InputError("these players never had the ball, so there is no decision to explain")
    numbers = np.unique(examples.players).tolist() if clone.players else [None]
    for at, number in enumerate(numbers):
        pupil, rng = clone.pupil_of(number or 0), np.random.default_rng(seed)
        own = asked if number is None else asked[asked.players == number]
        cycles = len(examples) if number is None else int(np.sum(examples.players == number))
        groups, situations = _rows_by_situation(pupil, own), list[Situation]()
        for situation, rows in groups.items():
            advance((at + len(situations) / len(groups)) / len(numbers))
            situations.append(_studied(pupil, situation, own, rows, cycles, depth, rng))
        player = None if number is None else f"{clone.setting.role}_{number}"
        moves = _all_moves(pupil, situations)
        portraits.append(Portrait(player, situations, moves, _places(pupil, moves), _taste(pupil)))
    return portraits


def _rows_by_situation(pupil: Pupil, examples: Examples) -> dict[int, Indices]:
    if pupil.actions == "macro":
        return {ON_BALL: np.arange(len(examples))}
    # One tree that serves in all situations is shown once.
    if len(pupil.experts) == 1 and Panel(pupil, ANY).only_tree:
        return {ANY: np.arange(len(examples))}
    situations = outlook_of(pupil.setting, NO_AIMS, examples.beliefs).situations
    return {each: np.flatnonzero(situations == each) for each in reversed(range(len(SITUATIONS)))}


def _studied(
    pupil: Pupil,
    situation: int,
    examples: Examples,
    rows: Indices,
    cycles: int,
    depth: int,
    rng: np.random.Generator,
) -> Situation:
    name, share = "in any situation" if situation == ANY else SITUATIONS[situation], len(rows) / cycles
    panel = Panel(pupil, situation)
    if not (len(rows) and panel.experts):
        return Situation(name, share, 0, {}, None, [])
    affordable = min(_WORK // panel.work, _MOST_VALUES // len(panel.names))
    rows = np.sort(rng.permutation(rows)[: np.clip(affordable, _LEAST_ROWS, _MOST_ROWS)])
    table = panel.table(examples, rows)
    moves = panel.choose(table)
    return Situation(
        name,
        share,
        len(rows),
        {panel.moves[move]: count / len(rows) for move, count in Counter(moves.tolist()).most_common()},
        outline_of(panel, table, moves, examples.episodes[rows], depth, rng),
        importances(panel, table, moves, rng),
    )


def _all_moves(pupil: Pupil, situations: list[Situation]) -> dict[str, float]:
    total = sum(each.share for each in situations) or 1.0
    shares = {
        name: sum(each.share * each.moves.get(name, 0.0) for each in situations) / total
        for name in pupil.actor.names
    }
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))


def _taste(pupil: Pupil) -> dict[str, float]:
    aims = pupil.actor.aims if isinstance(pupil.actor, Repertoire | Decisions) else NO_AIMS
    return dict(zip(MERITS, aims.taste, strict=True)) if any(aims.taste) else {}


def _places(pupil: Pupil, moves: dict[str, float]) -> list[Place]:
    actor = pupil.actor
    if not isinstance(actor, Repertoire):
        return []
    names, places = anchor_names(pupil.setting, actor.aims), []
    for anchor, point in enumerate(actor.aims.places, len(names) - len(actor.aims.places)):
        aimed = dict.fromkeys(actor.names[move] for move in np.flatnonzero(actor.anchors == anchor))
        places.append(Place(names[anchor], point.real, point.imag, sum(moves[move] for move in aimed)))
    return places
