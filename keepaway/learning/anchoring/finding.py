"""The few moves that account for a teacher's commands, and which of them each command was."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from keepaway.learning.anchoring.evidence import Evidence, Move
from keepaway.learning.anchoring.places import GOALS
from keepaway.policies.learned.actors import COMMAND_KINDS
from keepaway.policies.learned.anchored.moves import DRAW_LEVEL, FACE, LAY, ROLL, kind_of
from keepaway.policies.learned.anchored.surroundings import (
    AHEAD,
    BALL_NEXT,
    MEETING,
    ON_BALL,
    OTHERS,
    SITUATIONS,
)
from keepaway.policies.learned.classifiers.forest import MOST_CLASSES
from keepaway.policies.learned.parts import Indices
from keepaway.sim.commands import DASH, KICK, TURN
from keepaway.sim.task import SOCCER

MOST_FIXED_MOVES = 32
_SAMPLE, _PROPOSALS = 3_000, 40
_MOST_OF_A_GROUP = 24
_EXPLAINED = 2.5  # A command that a move misses by less needs no other.
_LEAST_ROWS, _LEAST_SHARE = 2.5, 0.004
_ROUNDS, _SPREADS = 10, (0.3, 10.0)


def find_moves(evidence: Evidence, rng: np.random.Generator) -> list[Move]:
    """Greedily: each new move is the one that comes close to the most commands that have none yet."""
    moves: list[Move] = []
    for kind, rows in _groups(evidence):
        sample = evidence[rng.permutation(rows)[:_SAMPLE]]
        least, most = (
            max(_LEAST_ROWS, _LEAST_SHARE * len(sample)),
            min(len(moves) + _MOST_OF_A_GROUP, MOST_CLASSES - len(COMMAND_KINDS)),
        )
        rest = sample[(sample.misses(moves) >= _EXPLAINED).all(axis=1)]
        for propose in (_plain_moves, _observed_moves):
            while len(moves) < most and (candidates := propose(rest, kind)):
                misses = rest.misses(candidates)
                closeness = (1.0 / (1.0 + np.square(misses))).sum(axis=0)
                best = int(closeness.argmax())
                if closeness[best] < least or not (misses[:, best] < _EXPLAINED).any():
                    break
                moves.append(candidates[best])
                rest = rest[misses[:, best] >= _EXPLAINED]
        if not any(kind_of(move.form) == kind for move in moves):
            form = {DASH: DASH, TURN: FACE, KICK: ROLL}[kind]
            moves.append(Move(form, AHEAD, *np.median(sample.effects(form, AHEAD), axis=0).tolist()))
    return moves


def fixed_moves(evidence: Evidence) -> list[Move]:
    """The commonest commands as they were sent, with one of each kind at least."""
    commands, counts = np.unique(evidence.sent[:, :3].round(), axis=0, return_counts=True)
    commands = commands[np.argsort(-counts, kind="stable")]
    firsts = np.unique(commands[:, 0], return_index=True)[1]
    chosen = commands[np.union1d(firsts, np.arange(min(len(commands), MOST_FIXED_MOVES)))]
    return [Move(int(kind), AHEAD, second, first) for kind, first, second in chosen.tolist()]


def label_moves(evidence: Evidence, moves: list[Move]) -> Indices:
    """Many a command fits several moves. A mixture of them, fitted to each situation, tells the likeliest."""
    labels = np.zeros(len(evidence), np.intp)
    for kind, rows in _groups(evidence):
        own = np.flatnonzero([kind_of(move.form) == kind for move in moves])
        squares = np.square(evidence[rows].misses([moves[label] for label in own]), dtype=np.float64)
        # Cauchy's distribution, in one dimension or a kick's two, so that a wild command pulls at no move.
        dimensions, shares, spreads = 2 if kind == KICK else 1, np.ones(len(own)), np.ones(len(own))
        for _ in range(_ROUNDS):
            nearness = 1.0 / (1.0 + squares / spreads**2)
            belonging = shares / spreads**dimensions * nearness ** ((1 + dimensions) / 2)
            belonging /= belonging.sum(axis=1, keepdims=True)
            shares = belonging.sum(axis=0) + 1e-9
            variances = (belonging * nearness * squares).sum(axis=0) / shares * (1 + dimensions) / dimensions
            spreads = np.sqrt(variances).clip(*_SPREADS)
        # A command that fits exactly as it was sent, such as a dash at full power, needs no anchor.
        belonging += (squares < 0.01) & np.array([moves[label].form == kind for label in own])
        labels[rows] = own[belonging.argmax(axis=1)]
    return labels


def _groups(evidence: Evidence) -> Iterator[tuple[int, Indices]]:
    """The rows of each kind of command in each situation, the largest groups of a kind first."""
    # A log has some kicks at a ball that is just out of reach. They were meant like the others.
    kinds = evidence.kinds
    situations = np.where(kinds == KICK, ON_BALL, evidence.outlook.situations)
    for kind in COMMAND_KINDS:
        groups = [np.flatnonzero((kinds == kind) & (situations == each)) for each in range(len(SITUATIONS))]
        yield from ((kind, rows) for rows in sorted(groups, key=len, reverse=True) if len(rows))


def _plain_moves(evidence: Evidence, kind: int) -> list[Move]:
    """Those that aim right at an anchor come first. Otherwise facing the ball would pass for not turning."""
    params = evidence.setting.models[0].params
    if kind == DASH:
        full = Move(DASH, AHEAD, 0.0, params.maxpower)
        return [full, Move(DRAW_LEVEL, BALL_NEXT, 0.0, 0.0), Move(DRAW_LEVEL, MEETING, 0.0, 0.0)]
    if kind == KICK:
        return [Move(ROLL, goal, 0.0, params.ball_speed_max) for goal in _goals(evidence)]
    return [Move(FACE, anchor, 0.0, 0.0) for anchor in range(AHEAD + 1, evidence.outlook.anchors.shape[1])]


def _goals(evidence: Evidence) -> range:
    """Their anchors. In soccer they are the first places."""
    first = OTHERS + evidence.setting.players - 1
    return range(first, first + len(GOALS) * (evidence.setting.game == SOCCER))


def _observed_moves(evidence: Evidence, kind: int) -> list[Move]:
    """Some commands' own effects, in every form and at every anchor, but at no place except a goal."""
    forms = {DASH: [DASH], TURN: [FACE], KICK: [LAY, ROLL]}[kind]
    anchors = [AHEAD] if kind == DASH else range(_goals(evidence).stop)
    examples = evidence[np.argsort(evidence.is_cut_short & (kind != DASH), kind="stable")[:_PROPOSALS]]
    return [
        Move(form, anchor, *effect)
        for form, anchor in product(forms, anchors)
        for effect in examples.effects(form, anchor).tolist()
    ]
