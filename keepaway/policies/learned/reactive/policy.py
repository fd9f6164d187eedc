"""A policy of rules or of cases. It plays in a team of any size, on either side."""

from copy import copy
from pathlib import Path
from typing import Any, Self

import numpy as np

from keepaway.logic.reading import read_text
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.reactive.cases import Cases
from keepaway.policies.learned.reactive.reactor import Reactor
from keepaway.policies.learned.reactive.rule_file import RuleFile
from keepaway.policies.learned.reactive.rules import Rules
from keepaway.policies.learned.setting import ROLE_NAMES, Setting
from keepaway.sim.task import KEEPAWAY, USUAL_TASKS

_NONE = np.zeros(0, np.int64)


class Reactive(Learned[Reactor]):
    """Attributes:
    episodes: the marks of those that it was learned from.
    coverage: for each rule, the examples that it decided in learning, and how many of those it got right.
    """

    def __init__(
        self,
        pupil: Reactor,
        origin: dict[str, Any],
        episodes: Indices,
        coverage: Indices,
        name: str | None = None,
    ) -> None:
        self.episodes, self.coverage = episodes, coverage
        vars(self)["kind"] = "rules" if isinstance(pupil, Rules) else "cases"
        super().__init__([pupil], [], origin, name)

    @property
    def pupil(self) -> Reactor:
        return self.pupils[0]

    def for_game(self, setting: Setting, seed: int | None = None) -> Self:
        twin = copy(self)
        if setting.game != self.setting.game:
            twin.origin = self.origin | {"game": usual_game(setting.game)}
        twin._take([self.pupil.unpack(Shelf(self.pupil.pack()), setting)], self.name, seed)
        return twin

    def report(self) -> dict[str, Any]:
        pupil = self.pupil
        size = {"rules": len(pupil.file.rules)} if isinstance(pupil, Rules) else {}
        size |= {"cases": len(pupil.arrays["labels"])} if isinstance(pupil, Cases) else {}
        return super().report() | vars(pupil.manner) | size

    def pack(self) -> Packed:
        return super().pack() | {"episodes": self.episodes, "coverage": self.coverage}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting, players: list[int], name: str) -> "Reactive":
        kind: Any = Rules if shelf.value("kind") == "rules" else Cases
        pupil, origin = kind.unpack(shelf.parts("pupils", 1)[0], setting), shelf.part("origin")
        shelf.require(not players and "team" not in origin, "players and team are not for rules or cases")
        origin.texts("data")
        origin.part("settings")
        origin.choice("method", ("rules", "descriptive", "cases"))
        origin.whole_number("examples", 0, 10**12)
        coverage = shelf.array("coverage", np.int64, (len(pupil.file.rules) if kind is Rules else 0, 2), 0)
        episodes = shelf.array("episodes", np.int64, (None,), 0, 2**63)
        return Reactive(pupil, shelf.plain("origin"), episodes, coverage, name)


def usual_game(game: str) -> dict[str, Any]:
    """For rules that were written, or learned from a log that tells of no whole game."""
    usual = {"task": USUAL_TASKS[game], "region": None, "starts": "benchmark", "vision": "360"}
    usual |= {"preset": "v19", "params": {}}  # type: ignore[dict-item]
    of_soccer = {"game": game, "starts": "usual", "vision": "cone_sync", "scenario": "match", "goalies": True}
    return usual if game == KEEPAWAY else usual | of_soccer | {"player_types": "default"}


def read_rule_file(name: str) -> Reactive:
    text = read_text(name)
    game, side = ROLE_NAMES[RuleFile.read(text, name).role]
    rules = Rules(Setting.usual(game, side), text, name)
    rules.rehearse()
    origin = {"game": usual_game(game), "method": "rules", "data": [], "examples": 0, "settings": {}}
    policy = Reactive(rules, origin, _NONE, np.zeros((len(rules.file.rules), 2), np.int64), name)
    policy.content = Path(name).expanduser().read_bytes()
    return policy
