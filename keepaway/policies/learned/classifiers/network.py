"""A feed-forward network with one hidden layer of rectified units."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.classifiers.inputs import Coding, Scaling, in_chunks
from keepaway.policies.learned.classifiers.sums import picked_sums, softmax
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Table

_MOST_UNITS = 4096
_MOST_WEIGHT = 1e6  # Two layers of these cannot overflow.


@dataclass(frozen=True, eq=False)
class Network:
    """Principal components need no layer of their own: being linear, they are part of the hidden weights.

    Attributes:
        hidden_weights: (inputs, units), where an input is a standardised number or a one-hot code.
        output_weights: (units, classes).
    """

    kind: ClassVar[str] = "network"

    reader: Scaling | Coding
    hidden_weights: Table
    hidden_biases: Table
    output_weights: Table
    output_biases: Table

    def chances(self, rows: NDArray[Any]) -> Table:
        return in_chunks(self._chances, rows, rows.shape[1] + sum(self.output_weights.shape))

    def _chances(self, rows: NDArray[Any]) -> Table:
        if isinstance(self.reader, Scaling):
            sums = self.reader(rows) @ self.hidden_weights
        else:
            sums = picked_sums(self.hidden_weights[None], self.reader.starts + self.reader(rows))
        return softmax(np.maximum(sums + self.hidden_biases, 0) @ self.output_weights + self.output_biases)

    def pack(self) -> Packed:
        return self.reader.pack() | {
            "hidden_weights": self.hidden_weights,
            "hidden_biases": self.hidden_biases,
            "output_weights": self.output_weights,
            "output_biases": self.output_biases,
        }

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns, classes: int) -> Self:
        biases = shelf.array("hidden_biases", np.float32, [None])
        inputs, units = len(columns.number_names), len(biases)
        shelf.require(1 <= units <= _MOST_UNITS, f"hidden_biases must be for 1 to {_MOST_UNITS:,} units")
        return cls(
            Coding(columns) if columns.values else Scaling.unpack(shelf, columns),
            shelf.array("hidden_weights", np.float32, [inputs, units], -_MOST_WEIGHT, _MOST_WEIGHT),
            biases,
            shelf.array("output_weights", np.float32, [units, classes], -_MOST_WEIGHT, _MOST_WEIGHT),
            shelf.array("output_biases", np.float32, [classes]),
        )
