"""From examples to the cases that arguments are recovered from, and how often that goes wrong."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor

from keepaway import checks
from keepaway.checks import InputError
from keepaway.hints import overwrite
from keepaway.jit import entry
from keepaway.learning.examples import Examples
from keepaway.policies.learned.classifiers.cases import MOST_CASES, Cases
from keepaway.policies.learned.classifiers.inputs import Coding
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.relational.futures import (
    CYCLES,
    Stage,
    future_calculi,
    make_stage,
    mover_of,
    set_stage,
    simulate,
    write_future,
)
from keepaway.policies.learned.relational.matching import MOST_CODES, Arguments
from keepaway.policies.learned.relational.recovery import (
    KINDS,
    LARGEST_ARGUMENT,
    MOST_COMPARED,
    Precedents,
    Recovery,
    presents,
    weighted_columns,
)
from keepaway.policies.learned.relational.scenes import read_scene
from keepaway.qsr.calculi import Calculi
from keepaway.qsr.relating import Codes
from keepaway.sim.commands import KICK, Command

TOLERANCE = 10.0  # In degrees or units of power.

# Later commands soon hide a command's own effect. So only the start of a case's future is as it was seen,
# the physics gives the rest, and each cycle counts less than the one before.
_CYCLES_SEEN, _DISCOUNT = 2, 0.7
_PRIOR_COUNT = 16  # Added to each count, so that a value that is rare cannot seem meant by luck.


def fit_recovery(examples: Examples, calculi: Calculi, seed: int) -> Recovery:
    """`calculi` are those in which cases are compared with the present."""
    if not len(examples):
        raise InputError("there are no commands to recover arguments from")
    rng, watched = np.random.default_rng(checks.seed(seed)), _cycles_watched(examples)
    precedents = {}
    for name, kind in KINDS.items():
        if len(rows := rng.permutation(np.flatnonzero(examples.kinds == kind))[:MOST_CASES]):
            precedents[name] = _precedents(examples, calculi, kind, rows, watched[rows], rng)
    return Recovery(examples.setting, calculi, precedents)


def recovery_error(recovery: Recovery, examples: Examples, seed: int) -> dict[str, Any]:
    """The share of commands whose recovered arguments are more than `TOLERANCE` from the teacher's.

    That is in a dash's power, in a turn's moment, or in a kick taken as a vector as long as its power.
    The kind is the teacher's own. "kinds" has for each its "commands", "error" and "median_miss".
    """
    if not len(examples):
        raise InputError("there are no commands to compare with")
    found = recovery.arguments(examples.beliefs, examples.kinds, np.random.default_rng(checks.seed(seed)))
    misses = np.abs(_as_vectors(examples.kinds, found) - _as_vectors(examples.kinds, examples.arguments))
    by_kind = {name: misses[examples.kinds == kind] for name, kind in KINDS.items()}
    return _summary(misses) | {"kinds": {name: _summary(own) for name, own in by_kind.items() if len(own)}}


def _summary(misses: NDArray[np.float64]) -> dict[str, Any]:
    return {
        "commands": len(misses),
        "error": float(np.mean(misses > TOLERANCE)),
        "median_miss": float(np.median(misses)),
    }


def _as_vectors(kinds: Any, arguments: Arguments) -> NDArray[np.complex128]:
    return np.asarray(arguments[:, 0] * np.exp(1j * np.radians(arguments[:, 1]) * (kinds == KICK)))


def _cycles_watched(examples: Examples) -> Indices:
    """For each row, how many of the next `_CYCLES_SEEN` follow it without a gap."""
    goes_on = (np.diff(examples.runs) == 0) & (np.diff(examples.cycles) == 1)
    ends, rows = np.append(np.flatnonzero(~goes_on), len(examples) - 1), np.arange(len(examples))
    return np.asarray(np.minimum(ends[np.searchsorted(ends, rows)] - rows, _CYCLES_SEEN))


def _precedents(
    examples: Examples, calculi: Calculi, kind: int, rows: Indices, watched: Indices, rng: np.random.Generator
) -> Precedents:
    setting, grounds = examples.setting, np.ascontiguousarray(examples.grounds, np.float32)
    sent = examples.arguments[rows].clip(-LARGEST_ARGUMENT, LARGEST_ARGUMENT)
    futures, by_chance = np.zeros((2, len(rows), len(future_calculi(setting))), np.uint8)
    _write_futures(make_stage(setting), grounds, kind, rows, watched, sent, futures)
    _write_futures(make_stage(setting), grounds, kind, rows, 0 * watched, rng.permutation(sent), by_chance)

    codes = presents(setting, calculi, examples.beliefs[rows])
    relevance = _relevance(codes, _as_vectors(kind, sent), futures, rng)
    compared = np.argsort(-relevance, kind="stable")[:MOST_COMPARED]
    weights = relevance[compared].astype(np.float32)
    reader = Coding(weighted_columns(setting, calculi, compared, weights))
    cases = Cases("neighbourhood", reader, np.ascontiguousarray(codes[:, compared]))
    return Precedents(compared, weights, cases, sent, futures, _worths(futures, by_chance))


def _relevance(
    codes: Codes, vectors: NDArray[np.complex128], futures: Codes, rng: np.random.Generator
) -> NDArray[np.float64]:
    """Up to 1: how much each relation tells of the arguments, and of what the mover is then aimed at."""
    aims = futures[:, : futures.shape[1] // CYCLES : 3] == 0
    sizes = np.column_stack([vectors.real, vectors.imag, np.abs(vectors)]) / 100
    forest = ExtraTreesRegressor(20, min_samples_leaf=8, max_features=0.3, random_state=rng.integers(2**31))
    shares = forest.fit(codes, np.column_stack([sizes, aims])).feature_importances_
    return np.asarray(shares / shares.max()) if shares.any() else np.ones(len(shares))


def _worths(futures: Codes, by_chance: Codes) -> Table:
    """A value counts by how much more often the teacher brought it about than shuffled arguments would."""
    meant, accidental = (
        np.array([np.bincount(column, minlength=MOST_CODES) for column in table.T]) + _PRIOR_COUNT
        for table in (futures, by_chance)
    )
    discounts = np.repeat(_DISCOUNT ** np.arange(CYCLES), len(meant) // CYCLES)
    return np.asarray(discounts[:, None] * meant / accidental, np.float32)


@entry
def _write_futures(
    stage: Stage, grounds: Table, kind: int, rows: Indices, watched: Indices, sent: Arguments, futures: Codes
) -> None:
    """The mover goes as it was seen to for `watched` cycles. If for none, its command is simulated."""
    model, scene, still = stage.models[0], stage.scenes[0], stage.schemes[0].still
    for at, row in enumerate(rows):
        set_stage(stage, grounds[row], still, CYCLES)
        for cycle in range(watched[at]):
            read_scene(model, grounds[row + 1 + cycle], still, scene)
            overwrite(stage.movers[cycle], scene.things[mover_of(kind)])
        if watched[at]:
            write_future(stage, kind, watched[at], futures[at])
        else:
            simulate(stage, Command(kind, sent[at, 0], sent[at, 1]), futures[at])
