"""Rules as a policy: the first that fires gives the action, or else the closest."""

import logging
import weakref
from collections.abc import Iterator
from typing import Annotated, Any, Self

import numpy as np

from keepaway.checks import InputError
from keepaway.jit import entry
from keepaway.logic.compiling import goals_in
from keepaway.logic.kernels.cells import Cells, Worker, number_cell, number_in, placed
from keepaway.logic.kernels.machine import Facts, argument, head_of, leave_choice, next_answer, open_query
from keepaway.logic.kernels.unifying import unify
from keepaway.logic.prover import Prover, troubles_of
from keepaway.logic.reading import parse_clause
from keepaway.logic.terms import Clause, Var, predicate_of
from keepaway.plugs import Plug
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.reactive import scene
from keepaway.policies.learned.reactive.checking import COMMAND_FORMS, DECISION_FORMS, MATE_NAMES
from keepaway.policies.learned.reactive.choices import NO_RULE, PASS, Choice
from keepaway.policies.learned.reactive.reactor import Reactor
from keepaway.policies.learned.reactive.relaxing import NEAR, exact, relaxed
from keepaway.policies.learned.reactive.rule_file import RuleFile
from keepaway.policies.learned.reactive.vocabulary import KEYS, derived, vocabulary
from keepaway.policies.learned.setting import Setting
from keepaway.records import Fixed, Record, zeros
from keepaway.sim.commands import NOTHING

MOST_STEPS, DEEPEST = 50_000, 200  # Of one choice.
_CELLS = 1 << 21
_NO_FACTS = np.zeros(0, np.float32)

_QUERY = parse_clause(
    """query(Scene, Kind, First, Second, Rule, Miss) :-
        ('$rule'(Scene, Action, Rule), Miss = 0 ; '$near'(Scene, Action, Rule, Miss)),
        nonvar(Action), '$code'(Action, Kind, First, Second), number(First), number(Second)"""
)
_ACTION = parse_clause("action(Scene, Action) :- '$rule'(Scene, Action, _)")
_QUERY_ARITY = len(_QUERY.head) - 1


class Machine(Record):
    worker: Worker
    query: int
    cells: Annotated[Cells, Fixed(_CELLS, np.int64)]


class Rules(Reactor):
    def __init__(self, setting: Setting, text: str, name: str = "its rules") -> None:
        self.text, self.file = text, (file := RuleFile.read(text, name))
        goals = (
            goal for clause in file.rules + file.background for each in clause.body for goal in goals_in(each)
        )
        self.looks_back = ("previous", 2) in map(predicate_of, goals)
        super().__init__(setting, file.manner)
        self._told: set[str] = set()
        forms = [form(rule, at) for form in (exact, relaxed) for at, rule in enumerate(file.rules)]
        program = [*derived(), *file.background, *forms, *self._codes(), _ACTION]
        code = Prover(program, {*file.dynamic, (NEAR, 4), ("$code", 4)}, self._vocabulary()).code
        self._query = code.place(code.query(_QUERY.head[1:], _QUERY.body))
        if code.end > _CELLS * 3 // 4:
            raise InputError(f"{name} is too large to play: its code has over {_CELLS * 3 // 4:,} cells")
        self._code = code.cells[: code.end].copy()

    def _vocabulary(self) -> Any:
        return vocabulary(*self.file.boundaries, _NO_FACTS)

    def _codes(self) -> Iterator[Clause]:
        """The actions that this game has. A rule for any other does not fire."""
        names, numbers = self.setting.action_names(self.actions), (Var("First"), Var("Second"))
        for (name, arity), kind in (DECISION_FORMS if self.actions == "macro" else COMMAND_FORMS).items():
            if kind == PASS:
                mates = enumerate(MATE_NAMES[: self.setting.team_size - 1], 1)
                yield from (Clause(("$code", (name, mate), kind, rank, 0)) for rank, mate in mates)
            elif name in names or kind == NOTHING:
                action = (name, *numbers[:arity]) if arity else name
                yield Clause(("$code", action, kind, *(*numbers[:arity], 0, 0)[:2]))

    def chooser(self) -> Plug:
        machine, foreign = zeros(Machine), self._vocabulary().plug
        machine.cells[: len(self._code)], machine.query, worker = self._code, self._query, machine.worker
        worker.free, worker.most_steps, worker.deepest = len(self._code), MOST_STEPS, DEEPEST
        foreign.plug_into(worker.foreign)
        plug = Plug(_choose, machine, _NO_FACTS, zeros(Choice)).keeping(foreign)
        weakref.finalize(plug, _warn, worker, self._told)  # The loop cannot tell of troubles as they come.
        return plug

    def choose(self, scenes: Table, rows: Indices) -> Any:
        choices = super().choose(scenes, rows)
        _warn(self._own.chooser.own.worker, self._told)
        return choices

    def rehearse(self) -> None:
        """To warn of an endless recursion ahead of a long run, try all things near, far and unseen."""
        scenes = np.zeros((4, scene.WIDTH), np.float32)
        scenes[:, scene.HEAD :] = np.array([[0.7], [4.3], [37.0], [scene.NONE]]) + np.linspace(
            0, 0.2, scene.WIDTH - scene.HEAD
        )
        self.choose(scenes, np.arange(len(scenes)))

    def pack(self) -> Packed:
        return {"text": np.frombuffer(self.text.encode(), np.uint8)}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        return cls(setting, shelf.array("text", np.uint8, (None,), 0, 255).tobytes().decode(errors="replace"))


def _warn(worker: Worker, told: set[str]) -> None:
    for text in (text for text in troubles_of(worker) if text not in told):
        told.add(text)
        logging.getLogger("keepaway").warning(text)


@entry
def _choose(machine: Machine, facts: Facts, choice: Choice) -> None:
    cells, worker = machine.cells[:], machine.worker
    frame, head = open_query(cells, worker, machine.query), head_of(cells, machine.query)
    unify(cells, worker, placed(cells[head], frame), number_cell(KEYS * choice.scene), True)
    leave_choice(cells, worker, head + _QUERY_ARITY, frame, 0, 0)
    choice.kind, choice.first, choice.second, choice.source, choice.miss = NOTHING, 0.0, 0.0, NO_RULE, 2.0
    while choice.miss > 0.0 and next_answer(cells, worker, facts):
        miss = number_in(argument(cells, head + 5, frame))
        if miss < choice.miss:
            choice.kind, choice.miss = int(number_in(argument(cells, head + 1, frame))), miss
            choice.first = number_in(argument(cells, head + 2, frame))
            choice.second = number_in(argument(cells, head + 3, frame))
            choice.source = int(number_in(argument(cells, head + 4, frame)))
