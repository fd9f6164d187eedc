"""The value of holding and of each pass, by the benchmark's tile coding (Stone, Sutton and Kuhlmann 2005).

Each variable is tiled alone, by TILINGS tilings that are evenly offset. So if tiles are put in the order of
where they begin, those that hold a value lie side by side, and need no hashing.
"""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel
from keepaway.players.features import MOST_FEATURES, Row, Sheet, feature_scales, write_features
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.plugs import Plug
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.performer import Performer, seat_plug
from keepaway.policies.learned.setting import Setting
from keepaway.records import Fixed, Record, Rows, zeros
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE

TILINGS = 32
MOST_WEIGHTS = 1 << 21  # Enough for eleven a side on the whole pitch.

ByVariable = Annotated[Indices, Fixed(MOST_FEATURES, np.int64)]


class Coder(Record):
    variables: int
    choices: int
    tiles: int  # Of one choice.
    steps: ByVariable  # The tiles that begin between a variable's 0 and its 1.
    sheet: Sheet
    # Of the state last coded: the first active tile of each variable, and the value of each choice.
    firsts: ByVariable
    values: Annotated[NDArray[np.float64], Fixed(MAX_TEAM_SIZE)]
    weights: Annotated[Row, Fixed(MOST_WEIGHTS, np.float32)]


@dataclass(frozen=True, eq=False)
class Tiles(Performer):
    """It takes the choice of the highest value. `weights` are (choices, tiles)."""

    kind: ClassVar[str] = "tiles"

    setting: Setting
    steps: Indices
    weights: Table

    @classmethod
    def blank(cls, setting: Setting) -> Self:
        """With the tiles as wide as the benchmark's learner has them, in metres and degrees."""
        mates = [2.0] * (setting.keepers - 1)
        mates[-1:] = [3.0] if len(mates) > 1 else mates
        takers, others = [2.0 if setting.takers == 2 else 3.0] + [3.0] * (setting.takers - 1), len(mates)
        widths = [2.0, *mates, *takers, *mates, *[3.0] * len(takers), *[4.0] * others, *[10.0] * others]
        scales = [*feature_scales(setting.models[0], setting.keepers, setting.takers).values()]
        steps = np.rint(np.divide(scales, widths) * TILINGS).astype(np.int64)
        return cls(setting, steps, np.zeros((setting.keepers, (steps + TILINGS).sum()), np.float32))

    @property
    def observations(self) -> str:
        return "features"

    @property
    def actions(self) -> str:
        return "macro"

    def act(self, obs: Table, mask: Any, rng: np.random.Generator, rows: Indices) -> NDArray[Any]:
        choices = np.empty(len(obs), np.int64)
        _choose_for_rows(self._coders(), self.setting.checked("features", obs), choices)
        return choices

    def plug(self) -> Plug:
        return seat_plug(_steer_seat, self._coders()[0], self.setting)

    def load_into(self, coder: Coder) -> None:
        coder.variables, (coder.choices, coder.tiles) = len(self.steps), self.weights.shape
        coder.steps[: len(self.steps)], coder.weights[: self.weights.size] = self.steps, self.weights.ravel()

    def _coders(self) -> Any:
        coders = zeros(Coder, 1)
        self.load_into(coders[0])
        return coders

    def pack(self) -> Packed:
        return {"kind": self.kind, "steps": self.steps, "weights": self.weights}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        shelf.require(setting.side == LEFT, "kind is tiles, which only keepers have")
        steps = shelf.array("steps", np.int64, [setting.width_of("features")], 1, MOST_WEIGHTS)
        weights = shelf.array("weights", np.float32, [setting.keepers, int((steps + TILINGS).sum())])
        shelf.require(weights.size <= MOST_WEIGHTS, f"weights number over {MOST_WEIGHTS:,}")
        return cls(setting, steps, weights)


@kernel
def code_row(coder: Coder, row: Row) -> None:
    start = 0
    for variable in range(coder.variables):
        steps = coder.steps[variable]
        coder.firsts[variable] = start + int(min(max(row[variable], 0.0), 1.0) * steps)
        start += steps + TILINGS
    for choice in range(coder.choices):
        coder.values[choice] = value_of(coder, choice)


@kernel
def code_beliefs(coder: Coder, model: Model, mind: Mind, tracks: Tracks) -> None:
    write_features(model, mind, tracks, coder.sheet, coder.sheet.row[: coder.variables])
    code_row(coder, coder.sheet.row)


@kernel
def value_of(coder: Coder, choice: int) -> float:
    total = 0.0
    for variable in range(coder.variables):
        # A sum for each variable, since one long chain of additions would wait on itself.
        first, part = np.uint64(choice * coder.tiles + coder.firsts[variable]), np.float32(0.0)
        for tiling in range(np.uint64(TILINGS)):
            part += coder.weights[first + tiling]
        total += float(part)
    return total


@kernel
def best_choice(coder: Coder) -> int:
    best = 0
    for choice in range(coder.choices):
        best = choice if coder.values[choice] > coder.values[best] else best
    return best


@entry
def _steer_seat(coder: Coder, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    code_beliefs(coder, model, mind, tracks)
    action[0] = best_choice(coder)


@entry
def _choose_for_rows(coders: Rows[Coder], rows: Table, choices: Indices) -> None:
    for at in range(len(rows)):
        code_row(coders[0], rows[at])
        choices[at] = best_choice(coders[0])
