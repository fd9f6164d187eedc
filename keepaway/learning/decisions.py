"""Hold or pass: as recorded, or else inferred from a player's kicks."""

import numpy as np

from keepaway.checks import InputError
from keepaway.learning.anchoring.evidence import Evidence
from keepaway.learning.examples import NOT_RECORDED, Examples
from keepaway.policies.learned.anchored.egocentric import outlook_of
from keepaway.policies.learned.anchored.moves import LAY, ROLL
from keepaway.policies.learned.anchored.surroundings import AHEAD, NO_PLACES, ON_BALL, OTHERS
from keepaway.policies.learned.parts import Indices
from keepaway.sim.commands import KICK
from keepaway.sim.state import LEFT

_WIDEST_PASS = 30.0  # Degrees from the team-mate.
_LEAST_ROLL = 0.7  # Of the way to the team-mate.
# A kick that lays the ball this near, just before a pass, prepares that pass.
_READY_SHARE_OF_REACH = 0.62


def decisions_in(examples: Examples) -> tuple[Examples, Indices]:
    """The rows at which a keeper chose, and its choices."""
    if examples.setting.side != LEFT:
        raise InputError("only keepers decide between holding and passing: takers need the level command")
    unknown, decisions = examples.decisions == NOT_RECORDED, examples.decisions
    if unknown.any():
        decisions = np.where(unknown, inferred_decisions(examples), decisions)
    return examples[decisions >= 0], decisions[decisions >= 0]


def inferred_decisions(examples: Examples) -> Indices:
    """A pass is a kick that sends the ball most of the way to a team-mate. All else on the ball holds."""
    setting, evidence = examples.setting, Evidence.of(examples, NO_PLACES)
    model, kicks = setting.models[0], np.flatnonzero(examples.kinds == KICK)
    on_ball = outlook_of(setting, NO_PLACES, examples.beliefs).situations == ON_BALL
    decisions = np.where(on_ball, 0, -1)
    if setting.keepers == 1:
        return decisions
    kicked = evidence[kicks]
    off = np.abs([kicked.effects(ROLL, OTHERS + mate)[:, 0] for mate in range(setting.keepers - 1)])
    mates, laid = off.argmin(axis=0), kicked.effects(LAY, AHEAD)[:, 1]
    distance = np.abs(kicked.outlook.anchors[np.arange(len(kicks)), OTHERS + mates])
    rolls_far = kicked.effects(ROLL, AHEAD)[:, 1] > _LEAST_ROLL * distance * (1.0 - model.params.ball_decay)
    is_pass = (off.min(axis=0) < _WIDEST_PASS) & rolls_far & ((laid > model.reach) | (off.min(axis=0) < 5.0))
    decisions[kicks[is_pass]] = 1 + mates[is_pass]

    follows = (np.diff(examples.cycles[kicks]) == 1) & (np.diff(examples.runs[kicks]) == 0)
    prepares = np.flatnonzero(
        follows & is_pass[1:] & ~is_pass[:-1] & (laid[:-1] < _READY_SHARE_OF_REACH * model.reach)
    )
    decisions[kicks[prepares]], decisions[kicks[prepares + 1]] = 1 + mates[prepares + 1], -1
    return decisions
