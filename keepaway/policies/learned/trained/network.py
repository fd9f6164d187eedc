"""A network of rectified units that goes from an observation to an action at any level."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel, routine
from keepaway.players.egocentric import write_beliefs, write_match
from keepaway.players.features import Row, Sheet, write_features
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.plugs import Plug
from keepaway.policies.interface import LEVELS, MACRO
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.performer import Performer, seat_plug
from keepaway.policies.learned.setting import Setting
from keepaway.records import Fixed, Record, Rows, zeros

VIEWS = ("features", "belief")
MOST_HIDDEN_LAYERS, MOST_UNITS = 4, 512
_MOST_LAYERS = MOST_HIDDEN_LAYERS + 1
_LARGEST = np.float32(1e12)  # Units are held to it, so that no weights from a file make a sum overflow.

Layer = tuple[Table, Row]  # (inputs, outputs) of weights, and the biases.


class _Program(Record):
    reads_beliefs: bool
    chooses: bool  # The largest output, where otherwise the outputs are the action.
    layers: int
    widths: Annotated[Indices, Fixed(_MOST_LAYERS + 1, np.int64)]
    sheet: Sheet
    units: Annotated[Row, Fixed(MOST_UNITS, np.float32)]
    active: Annotated[NDArray[np.uint64], Fixed(MOST_UNITS, np.uint64)]
    sums: Annotated[Row, Fixed(MOST_UNITS, np.float32)]
    # For each layer in turn, its biases and then the weights from each input.
    numbers: Annotated[Row, Fixed(_MOST_LAYERS * (MOST_UNITS + 1) * MOST_UNITS, np.float32)]


@dataclass(frozen=True, eq=False)
class Network(Performer):
    """It always takes its likeliest action, and reads no mask."""

    kind: ClassVar[str] = "network"

    setting: Setting
    view: str
    level: str
    layers: Sequence[Layer]

    @property
    def observations(self) -> str:
        return self.view

    @property
    def actions(self) -> str:
        return self.level

    def act(self, obs: Table, mask: Any, rng: np.random.Generator, rows: Indices) -> NDArray[Any]:
        programs = self._programs()
        actions = np.empty((len(obs), 1 if programs[0].chooses else len(self.layers[-1][1])), np.float32)
        _answer_rows(programs, self.setting.checked(self.view, obs), actions)
        return actions[:, 0].astype(np.int64) if programs[0].chooses else actions

    def plug(self) -> Plug:
        return seat_plug(_steer_seat, self._programs()[0], self.setting)

    def _programs(self) -> Any:
        programs = zeros(_Program, 1)
        program, widths = programs[0], [len(self.layers[0][0]), *(len(biases) for _, biases in self.layers)]
        program.reads_beliefs, program.chooses = self.view == "belief", self.level != "commands"
        program.layers, program.widths[: len(widths)] = len(self.layers), widths
        numbers = np.concatenate([part.ravel() for layer in self.layers for part in layer[::-1]])
        program.numbers[: len(numbers)] = numbers
        return programs

    def pack(self) -> Packed:
        layers = [{"weights": weights, "biases": biases} for weights, biases in self.layers]
        return {"kind": self.kind, "observations": self.view, "actions": self.level, "layers": layers}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        view, parts = shelf.choice("observations", VIEWS), shelf.parts("layers")
        level = shelf.choice(
            "actions",
            [
                name
                for name in setting.sport.levels
                if LEVELS[name] != MACRO or setting.sport.decides(setting.side)
            ],
        )
        shelf.require(0 < len(parts) <= _MOST_LAYERS, f"layers must number from 1 to {_MOST_LAYERS}")
        layers, inputs, outputs = [], setting.width_of(view), len(setting.action_names(level))
        for part in parts:
            biases = part.array("biases", np.float32, [outputs if part is parts[-1] else None])
            part.require(0 < len(biases) <= MOST_UNITS, f"biases must number from 1 to {MOST_UNITS}")
            layers.append((part.array("weights", np.float32, [inputs, len(biases)]), biases))
            inputs = len(biases)
        return cls(setting, view, level, layers)


@kernel
def _weigh(program: _Program, at: Any, inputs: Any, outputs: Any) -> Any:
    """One layer, whose numbers begin `at`. Tell where the next one's do."""
    numbers, units, sums, active = program.numbers, program.units, program.sums, 0
    # Most rectified units are 0. Listing the others takes no branch.
    for unit in range(inputs):
        program.active[active] = unit
        active += units[unit] != 0.0
    for output in range(outputs):
        sums[output] = numbers[at + output]
    for place in range(active):
        first, value = at + outputs + program.active[place] * outputs, units[program.active[place]]
        for output in range(outputs):
            sums[output] += value * numbers[first + output]
    return at + outputs + inputs * outputs


@routine
def _answer(program: _Program, action: Row) -> None:
    """The observation is in `units`."""
    units, sums, widths, at = program.units, program.sums, program.widths, np.uint64(0)
    for layer in range(program.layers):
        at = _weigh(program, at, np.uint64(widths[layer]), np.uint64(widths[layer + 1]))
        for unit in range(widths[layer + 1]):
            units[unit] = min(max(sums[unit], np.float32(0.0)), _LARGEST)
    best = 0
    for output in range(widths[program.layers]):
        best = output if sums[output] > sums[best] else best
        if not program.chooses:
            action[output] = min(max(sums[output], -1.0), 1.0)
    if program.chooses:
        action[0] = best


@entry
def _steer_seat(program: _Program, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    shown = program.units[: program.widths[0]]
    write_match(model, mind, tracks, shown)
    if program.reads_beliefs:
        write_beliefs(model, mind, tracks, shown)
    else:
        write_features(model, mind, tracks, program.sheet, shown)
    _answer(program, action)


@entry
def _answer_rows(programs: Rows[_Program], observations: Table, actions: Table) -> None:
    for at in range(len(actions)):
        for column in range(observations.shape[1]):
            programs[0].units[column] = observations[at, column]
        _answer(programs[0], actions[at])
