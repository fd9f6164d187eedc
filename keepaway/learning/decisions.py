"""Hold or pass: as recorded, or else inferred from a player's kicks."""

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.learning.anchoring.evidence import Evidence
from keepaway.learning.examples import NOT_RECORDED, Examples
from keepaway.policies.learned.anchored.aims import NO_AIMS
from keepaway.policies.learned.anchored.egocentric import outlook_of
from keepaway.policies.learned.anchored.moves import LAY, ROLL
from keepaway.policies.learned.anchored.surroundings import AHEAD, ON_BALL, OTHERS
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.setting import Setting
from keepaway.sim.commands import KICK

_WIDEST_PASS = 30.0  # Degrees from the team-mate.
_LEAST_ROLL = 0.7  # Of the way to the team-mate.
_READY_SHARE_OF_REACH = 0.62  # A ball that is laid this near in front is ready for a hard kick.
_STOPPED_SHARE, _STOPPED_MARGIN = 0.3, 0.15  # Of the ball's speed, and in metres a cycle.


def decisions_in(examples: Examples) -> tuple[Examples, Indices]:
    """The rows at which a player chose a macro action, and its choices."""
    role = examples.setting.role
    if role == "taker":
        raise InputError("only keepers decide between holding and passing: takers need the level command")
    if role != "keeper" and (examples.decisions == NOT_RECORDED).all():
        raise InputError("the data has only these players' commands: in soccer, decisions must be recorded")
    decisions = all_decisions(examples) if role == "keeper" else examples.decisions
    return examples[decisions >= 0], decisions[decisions >= 0]


def all_decisions(examples: Examples) -> Indices:
    """As `as_passes` gives them."""
    unknown, recorded = examples.decisions == NOT_RECORDED, as_passes(examples.setting, examples.decisions)
    return np.where(unknown, inferred_decisions(examples), recorded) if unknown.any() else recorded


def as_passes(setting: Setting, decisions: Indices) -> Indices:
    """k for a pass to the k-th nearest team-mate, 0 for any other decision, and below 0 for none."""
    return np.where(decisions < 0, decisions, np.maximum(0, decisions + 1 - setting.first_pass))


def inferred_decisions(examples: Examples) -> Indices:
    """A pass can take several kicks, and is decided at the first. All else on the ball is a hold."""
    passes, readies, stops = _read_kicks(examples)
    goes_on = np.append((np.diff(examples.cycles) == 1) & (np.diff(examples.runs) == 0), False)
    for row in np.flatnonzero((readies | stops) & goes_on)[::-1]:
        passes[row] = passes[row + 1]
    on_ball = outlook_of(examples.setting, NO_AIMS, examples.beliefs).situations == ON_BALL
    # Of a pass that was made ready and never sent, there is no telling whom it was for.
    decisions = np.where(passes > 0, passes, np.where(on_ball & ~readies, 0, -1))
    decisions[1:][(((passes > 0) | readies) & goes_on)[:-1]] = -1
    return decisions


def _read_kicks(examples: Examples) -> tuple[Indices, NDArray[np.bool_], NDArray[np.bool_]]:
    """For each row: k if it sends the ball to team-mate k, and whether it lays it ready or stops it."""
    passes, (readies, stops) = np.zeros(len(examples), np.intp), np.zeros((2, len(examples)), bool)
    model, mates, rows = examples.setting.models[0], examples.setting.team_size - 1, examples.kinds == KICK
    if not mates:
        return passes, readies, stops
    kicks = Evidence.of(examples[rows], NO_AIMS)
    offs = np.abs([kicks.effects(ROLL, OTHERS + mate)[:, 0] for mate in range(mates)])
    mate, off = offs.argmin(axis=0), offs.min(axis=0)
    (laid_angle, laid), speed = kicks.effects(LAY, AHEAD).T, kicks.effects(ROLL, AHEAD)[:, 1]
    distance = np.abs(kicks.outlook.anchors[np.arange(len(kicks)), OTHERS + mate])
    rolls_there = speed > _LEAST_ROLL * distance * (1.0 - model.params.ball_decay)
    is_pass = rolls_there & (off < np.where(laid > model.reach, _WIDEST_PASS, _WIDEST_PASS / 6))
    passes[rows] = is_pass * (1 + mate)
    stops[rows] = ~is_pass & (
        speed < _STOPPED_SHARE * np.abs(kicks.outlook.stances["ball_vel"]) - _STOPPED_MARGIN
    )
    readies[rows] = (
        ~is_pass
        & ~stops[rows]
        & (laid < _READY_SHARE_OF_REACH * model.reach)
        & (np.abs(laid_angle) < _WIDEST_PASS)
    )
    return passes, readies, stops
