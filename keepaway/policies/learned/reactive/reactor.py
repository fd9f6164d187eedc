"""From an observation to a scene, and from what is chosen in it to an action."""

import threading
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel, routine
from keepaway.players.command_box import write_commands
from keepaway.players.egocentric import write_beliefs, write_match
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.players.percepts import is_fresh
from keepaway.players.soccer.views import MATCH_WIDTH
from keepaway.plugs import Plug, Socket, call
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.performer import Performer, seat_plug
from keepaway.policies.learned.reactive.choices import DECISIONS, MEMORY, PASS, PAST, Choice, recall, remember
from keepaway.policies.learned.reactive.scene import WIDTH, write_scene
from keepaway.policies.learned.setting import Setting
from keepaway.records import Fixed, Record, Rows, zeros
from keepaway.sim.commands import KICK, NOTHING, Command
from keepaway.sim.geometry import clamp
from keepaway.sim.task import SOCCER

MANNERS = {"senses": ("picture", "beliefs"), "level": ("command", "decision"), "pace": ("picture", "cycle")}
_WIDEST = 512  # Of any observation.


@dataclass(frozen=True)
class Manner:
    """What a player goes by, what it chooses, and how often. Each is one of MANNERS."""

    senses: str
    level: str
    pace: str

    @classmethod
    def unpack(cls, shelf: Shelf) -> Self:
        own = cls(*(shelf.choice(name, choices) for name, choices in MANNERS.items()))
        shelf.require(own.is_possible, "pace can be picture only for commands from pictures")
        return own

    @property
    def is_possible(self) -> bool:
        return self.pace == "cycle" or (self.senses, self.level) == ("picture", "command")


class Seat(Record):
    """`scenes` are the last ones, and then the present."""

    chooser: Socket
    from_picture: bool
    is_soccer: bool
    decides: bool
    looks_back: bool
    row_width: int
    action_width: int
    team_size: int
    macros: Annotated[NDArray[np.int64], Fixed(PASS + 1, np.int64)]
    choice: Choice
    row: Annotated[Row, Fixed(_WIDEST, np.float32)]
    scenes: Annotated[Row, Fixed((PAST + 1) * WIDTH, np.float32)]


class Reactor(Performer):
    """Its `chooser` is a plug of (own, facts, choice)."""

    takes_percepts, looks_back = True, False

    def __init__(self, setting: Setting, manner: Manner) -> None:
        self.setting, self.manner, self.is_paced = setting, manner, manner.pace == "picture"
        self.memory_width = MEMORY + PAST * WIDTH * self.looks_back
        self._memories: dict[int, Table] = {}
        self._own = threading.local()  # A seat is also room to work in.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_own": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _own=threading.local())

    @property
    def observations(self) -> str:
        return "see" if self.manner.senses == "picture" else "belief"

    @property
    def actions(self) -> str:
        return "macro" if self.manner.level == "decision" else "commands"

    def chooser(self) -> Plug:
        raise NotImplementedError

    def pack(self) -> Packed:
        return asdict(self.manner)

    def _seated(self) -> tuple[Any, Plug]:
        setting, seats, chooser = self.setting, zeros(Seat, 1), self.chooser()
        seat, names = seats[0], setting.action_names("macro")
        chooser.plug_into(seat.chooser)
        seat.from_picture, seat.is_soccer = self.observations == "see", setting.game == SOCCER
        seat.decides, seat.looks_back = self.actions == "macro", self.looks_back
        seat.row_width, seat.team_size = setting.width_of(self.observations), setting.team_size
        seat.action_width = 1 if seat.decides else setting.command_width
        seat.macros[[*DECISIONS]] = [names.index(name) if name in names else 0 for name in DECISIONS.values()]
        seat.macros[PASS] = setting.first_pass - 1
        return seats, chooser

    def _own_seats(self) -> Any:
        if not hasattr(self._own, "seats"):
            self._own.seats, self._own.chooser = self._seated()
        return self._own.seats

    def plug(self) -> Plug:
        seats, chooser = self._seated()
        return seat_plug(_steer, seats[0], self.setting, takes_percepts=True).keeping(chooser)

    def act(self, obs: Table, mask: Any, rng: np.random.Generator, rows: Indices) -> NDArray[Any]:
        """A paced player sends a dash with no power between pictures."""
        seats, owners = self._own_seats(), rows.tolist()
        width = seats[0].action_width
        blank = np.zeros(width + self.memory_width, np.float32)
        states = np.array([self._memories.get(owner, blank) for owner in owners]).reshape(-1, len(blank))
        _act(seats, self.setting.models, self.setting.checked(self.observations, obs), self.is_paced, states)
        self._memories.update(zip(owners, states, strict=True))
        return states[:, 0].astype(np.int64) if self.actions == "macro" else states[:, :width].clip(-1.0, 1.0)

    def reset(self, rows: Indices | None = None) -> None:
        for owner in [*self._memories] if rows is None else rows.tolist():
            self._memories.pop(owner, None)

    def choose(self, scenes: Table, rows: Indices) -> Any:
        """An array of `Choice`, for some of the scenes of whole runs."""
        choices = zeros(Choice, len(rows))
        choices["scene"] = rows
        _choose(self._own_seats(), scenes.reshape(-1), choices)
        return choices


@entry
def _choose(seats: Rows[Seat], facts: Row, choices: Rows[Choice]) -> None:
    for at in range(len(choices)):
        call(seats[0].chooser, facts, choices[at])


@entry
def _act(seats: Rows[Seat], models: Rows[Model], rows: Table, is_paced: bool, states: Table) -> None:
    seat = seats[0]
    for at in range(len(rows)):
        if is_paced and not is_fresh(rows[at]):
            write_commands(models[0], Command(NOTHING, 0.0, 0.0), 0.0, states[at, : seat.action_width])
        else:
            _react(seat, models[0], rows[at], states[at])


@entry
def _steer(seat: Seat, model: Model, mind: Mind, tracks: Tracks, state: Row, percepts: Row) -> None:
    row = seat.row[: seat.row_width]
    if seat.from_picture:
        for at in range(seat.row_width - MATCH_WIDTH * seat.is_soccer):
            row[at] = percepts[at]
    else:
        write_beliefs(model, mind, tracks, row)
    write_match(model, mind, tracks, row)
    _react(seat, model, row, state)


@routine
def _react(seat: Seat, model: Model, row: Row, state: Row) -> None:
    """`state` is the action, the memory, and perhaps the last scenes."""
    scenes, choice, memory = seat.scenes[:], seat.choice, state[seat.action_width :]
    present, kept = scenes[PAST * WIDTH :], PAST * WIDTH * seat.looks_back
    write_scene(model, row, seat.from_picture, seat.is_soccer, present)
    recall(memory, present)
    for at in range(kept):
        scenes[at] = memory[MEMORY + at]
    for at in range(kept):
        memory[MEMORY + at] = scenes[WIDTH + at]
    choice.scene = PAST
    call(seat.chooser, scenes, choice)
    remember(present, choice.kind, _bounded(choice.first), memory)
    if not seat.decides:
        kind = choice.kind if choice.kind <= KICK or seat.is_soccer else NOTHING
        first, second = (_bounded(choice.first), _bounded(choice.second)) if kind != NOTHING else (0.0, 0.0)
        write_commands(model, Command(kind, first, second), 0.0, state[: seat.action_width])
    elif choice.kind == PASS:
        state[0] = seat.macros[PASS] + int(choice.first) if 1.0 <= choice.first < seat.team_size else 0
    else:
        state[0] = seat.macros[choice.kind]


@kernel
def _bounded(value: float) -> float:
    return clamp(value, -1e6, 1e6)
