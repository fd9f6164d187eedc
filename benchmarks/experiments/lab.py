"""What the experiments share: their sizes, the teacher's recordings, and clones, each made once."""

from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

import keepaway
from keepaway import checks
from keepaway.learning.examples import Examples
from keepaway.learning.gathering import Gathering
from keepaway.policies.learned.clone import Clone

# Training seeds count up from 0, so they never reach this one.
UNSEEN_SEED = 1_000_003
_LARGEST_SIZE = 1_000_000


def _size(default: int, least: int, text: str) -> Any:
    return field(default=default, metadata={"least": least, "help": text})


@dataclass(frozen=True)
class Sizes:
    episodes: int = _size(100, 2, "episodes to cross-validate on, and the end of the learning curves")
    folds: int = _size(5, 2, "folds, and repeats of the learning curves")
    held_rows: int = _size(4_000, 1, "the most held-out rows that a fold is scored on")
    watched: int = _size(200, 2, "episodes that a clone learns from")
    seeds: int = _size(3, 1, "training seeds for each clone")
    played: int = _size(2_000, 2, "episodes that each clone plays")
    tasks: tuple[str, ...] = ("3v2", "4v3", "5v4")
    recorded_cycles: int = 10_000
    # Only the papers' own clone searches if this is off: a search takes longer with every class.
    searches_moves: bool = True

    def __post_init__(self) -> None:
        for size in fields(self):
            if size.metadata:
                checks.whole_number(
                    size.name, getattr(self, size.name), size.metadata["least"], _LARGEST_SIZE
                )
        checks.whole_number("folds", self.folds, 2, self.episodes)


QUICK = Sizes(
    episodes=4,
    folds=2,
    held_rows=200,
    watched=2,
    seeds=1,
    played=12,
    tasks=("3v2",),
    recorded_cycles=40,
    searches_moves=False,
)


class Lab:
    def __init__(self, sizes: Sizes, scratch: Path) -> None:
        self.sizes, self._scratch = sizes, scratch
        self._clone = cache(self._learned)

    def recording(self, episodes: int, seed: int, task: str = "3v2", preset: str = "v19") -> Path:
        path = self._scratch / f"{task}-{preset}-{episodes}-{seed}"
        if not path.exists():
            game = {"task": task, "preset": preset, "max_cycles": self.sizes.recorded_cycles}
            keepaway.run(keepers="hand", episodes=episodes, seed=seed, record=path, **game)
        return path

    def examples(self, seed: int = 0, task: str = "3v2", preset: str = "v19") -> Examples:
        return Gathering([self.recording(self.sizes.episodes, seed, task, preset)]).examples

    def clones(self, recipe: dict[str, Any], preset: str = "v19") -> list[Clone]:
        """One for each training seed, which also settles the episodes that it watches."""
        return [self._clone(seed, preset, **recipe) for seed in range(self.sizes.seeds)]

    def _learned(self, seed: int, preset: str, **recipe: Any) -> Clone:
        learned = keepaway.imitate(
            self.recording(self.sizes.watched, seed, preset=preset), seed=seed, **recipe
        )
        # As a plain clone it lets go of its examples.
        return Clone(learned.pupils, learned.players, learned.origin, learned.episodes)
