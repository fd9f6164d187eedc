"""A command's arguments, recovered by matching qualitative futures (Young and Hawes 2015, section 7)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.jit import entry
from keepaway.policies.learned.classifiers.cases import Cases
from keepaway.policies.learned.classifiers.inputs import chunks
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Indices, Table
from keepaway.policies.learned.relational.futures import (
    LANDMARKS,
    Stage,
    future_calculi,
    make_stage,
    present_columns,
    set_stage,
)
from keepaway.policies.learned.relational.matching import MOST_CODES, Arguments, make_room, match_futures
from keepaway.policies.learned.relational.qualitative import pack_calculi, unpack_calculi
from keepaway.policies.learned.setting import Setting
from keepaway.qsr.calculi import Calculi
from keepaway.qsr.relating import Codes, Scheme, relate, schemes_of
from keepaway.records import Rows
from keepaway.sim.commands import DASH, KICK, TURN

KINDS = {"dash": DASH, "turn": TURN, "kick": KICK}
MOST_COMPARED = 32
LARGEST_ARGUMENT = 1e4


@dataclass(frozen=True, eq=False)
class Precedents:
    """The teacher's commands of one kind.

    Attributes:
        compared, weights: the relations of the present in which cases are compared, and how much each counts.
        cases: those relations when each command was sent.
        sent: (cases, 2), the arguments.
        futures: (cases, columns), what followed.
        worths: (columns, codes), how much it counts to match each value of a future.
    """

    compared: Indices
    weights: Table
    cases: Cases
    sent: Arguments
    futures: Codes
    worths: Table

    def pack(self) -> Packed:
        return vars(self) | {"compared": self.compared.astype(np.int64), "cases": self.cases.pack()}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting, calculi: Calculi) -> Self:
        compared = shelf.array("compared", np.int64, [None], 0, len(present_columns(setting, calculi)[0]) - 1)
        shelf.require(1 <= len(compared) <= MOST_COMPARED, f"compared must be 1 to {MOST_COMPARED} relations")
        weights = shelf.array("weights", np.float32, compared.shape, 0, 1)
        cases = Cases.unpack(shelf.part("cases"), weighted_columns(setting, calculi, compared, weights))
        sizes = [len(calculus.values) for calculus in future_calculi(setting)]
        futures = shelf.array("futures", np.uint8, [len(cases), len(sizes)])
        shelf.require((futures < sizes).all(), "futures has codes that its columns lack")
        sent = shelf.array("sent", np.float64, [len(cases), 2], -LARGEST_ARGUMENT, LARGEST_ARGUMENT)
        return cls(
            compared,
            weights,
            cases,
            sent,
            futures,
            shelf.array("worths", np.float32, [len(sizes), MOST_CODES], 0),
        )


class Recovery:
    """Looks up the cases that are most like the present, and searches for a future like theirs."""

    def __init__(self, setting: Setting, calculi: Calculi, precedents: Mapping[str, Precedents]) -> None:
        """`precedents` are by the names of `KINDS`, and lack those that the teacher never sent."""
        self.setting, self.calculi, self.precedents = setting, calculi, dict(precedents)

    def arguments(self, beliefs: Table, kinds: NDArray[Any], rng: np.random.Generator) -> Arguments:
        """(rows, 2), in the server's units, for a DASH, TURN or KICK in each row of "belief"."""
        beliefs, kinds = self.setting.checked("belief", beliefs), np.asarray(kinds)
        if (
            kinds.shape != beliefs.shape[:1]
            or not np.isin(kinds, [KINDS[name] for name in self.precedents]).all()
        ):
            known = " or ".join(self.precedents)
            raise InputError(f"each row needs a kind of command that the teacher was seen to send: {known}")
        found, draws = np.zeros((len(beliefs), 2)), rng.random((len(beliefs), 1))[:, 0]
        for name, known_cases in self.precedents.items():
            rows = np.flatnonzero(kinds == KINDS[name])
            for part in chunks(len(rows), known_cases.cases.width):
                found[rows[part]] = self._recovered(name, beliefs[rows[part]], draws[rows[part]])
        return found

    def _recovered(self, name: str, beliefs: Table, draws: NDArray[np.float64]) -> Arguments:
        known, found = self.precedents[name], np.zeros((len(beliefs), 2))
        distances = known.cases.distances(presents(self.setting, self.calculi, beliefs)[:, known.compared])
        stage, room = make_stage(self.setting), make_room(self.setting, len(known.cases))
        cases = known.futures, known.worths, known.sent
        match_futures(
            stage, room, KINDS[name], *cases, beliefs, np.ascontiguousarray(distances), draws, found
        )
        return found

    def pack(self) -> Packed:
        return {"calculi": pack_calculi(self.calculi)} | {
            name: known.pack() for name, known in self.precedents.items()
        }

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        calculi, names = unpack_calculi(shelf.part("calculi")), [name for name in KINDS if name in shelf]
        shelf.require(names, f"{', '.join(KINDS)} are all missing")
        return cls(
            setting, calculi, {name: Precedents.unpack(shelf.part(name), setting, calculi) for name in names}
        )


def weighted_columns(setting: Setting, calculi: Calculi, compared: Indices, weights: Table) -> Columns:
    """The steps of each are scaled, so that its farthest values are as far apart as its weight says."""
    names, kinds = ([listed[at] for at in compared] for listed in present_columns(setting, calculi))
    steps = (
        kind.steps * (255 * weight / kind.steps.max()) for kind, weight in zip(kinds, weights, strict=True)
    )
    return Columns(
        tuple(names),
        tuple(kind.values for kind in kinds),
        tuple(np.rint(each).astype(np.uint8) for each in steps),
    )


def presents(setting: Setting, calculi: Calculi, beliefs: Table) -> Codes:
    """The relations of `present_columns`, for each row of "belief"."""
    codes = np.empty((len(beliefs), len(present_columns(setting, calculi)[0])), np.uint8)
    _relate_presents(make_stage(setting), schemes_of(calculi), beliefs, codes)
    return codes


@entry
def _relate_presents(stage: Stage, schemes: Rows[Scheme], beliefs: Table, codes: Codes) -> None:
    for at in range(len(beliefs)):
        set_stage(stage, beliefs[at], schemes[0].still, 0)
        relate(schemes[0], stage.paths[0], stage.scenes[0].players + 1 + len(LANDMARKS), 0, codes[at])
