"""The clone of one player, or of several alike: experts choose a class, and an actor carries it out."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from keepaway.plugs import Plug
from keepaway.policies.learned.actors import Actor, Decisions, Recovering
from keepaway.policies.learned.anchored.aims import NO_AIMS
from keepaway.policies.learned.anchored.egocentric import Egocentric, outlook_of
from keepaway.policies.learned.anchored.pilot import Pilot
from keepaway.policies.learned.anchored.repertoire import Repertoire
from keepaway.policies.learned.anchored.surroundings import ON_BALL, SITUATIONS
from keepaway.policies.learned.choosing import picks
from keepaway.policies.learned.classifiers import pack_classifier, unpack_classifier
from keepaway.policies.learned.classifiers.forest import MOST_CLASSES, Forest
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Classifier, Indices, Representation, Table
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.relational.metric import Metric
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.policies.learned.setting import Setting

ANY = -1  # In place of a situation.
THE_REST = -1  # In place of a class, where one is set against all others.

_REPRESENTATIONS: dict[str, type[Representation]] = {
    each.kind: each for each in (Egocentric, Qualitative, Metric)
}
_ACTORS: dict[str, type[Actor]] = {each.kind: each for each in (Repertoire, Recovering, Decisions)}
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Expert:
    """It gives the chances of some classes in a situation. `labels` has those for its classifier's own."""

    situation: int
    representation: Representation
    classifier: Classifier
    labels: Indices

    def pack(self) -> Packed:
        return {
            "situation": self.situation,
            "representation": {"kind": self.representation.kind} | self.representation.pack(),
            "classifier": pack_classifier(self.classifier),
            "labels": self.labels.astype(np.int32),
        }

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting, classes: int) -> Self:
        part, labels = (
            shelf.part("representation"),
            shelf.array("labels", np.int32, (None,), THE_REST, classes - 1),
        )
        shelf.require(0 < len(labels) <= MOST_CLASSES, f"labels must number from 1 to {MOST_CLASSES}")
        representation = _REPRESENTATIONS[part.choice("kind", _REPRESENTATIONS)].unpack(part, setting)
        return cls(
            shelf.whole_number("situation", ANY, len(SITUATIONS) - 1),
            representation,
            unpack_classifier(shelf.part("classifier"), representation.columns, len(labels)),
            labels.astype(np.intp),
        )


@dataclass(frozen=True, eq=False)
class Pupil(Performer):
    setting: Setting
    actor: Actor
    experts: Sequence[Expert]

    @property
    def actions(self) -> str:
        return "macro" if isinstance(self.actor, Decisions) else "commands"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_own"}

    def act(self, obs: Table, mask: Any, rng: np.random.Generator, rows: Indices) -> NDArray[Any]:
        beliefs = self.setting.checked("belief", obs)
        if self.is_compiled:
            own = self._own
            if not hasattr(own, "pilot"):
                own.pilot = self.pilot()
            return cast(Pilot, own.pilot).actions(beliefs)
        return self.actor.actions(beliefs, self.choose(beliefs, rows), rng)

    def reset(self, rows: Indices | None = None) -> None:
        for expert in self.experts:
            expert.representation.forget(rows)

    def choose(self, beliefs: Table, owners: Indices) -> Indices:
        """The class for each row. An owner's rows come in order of time."""
        parts = (
            slice(first, first + _ROWS_AT_ONCE) for first in range(0, max(1, len(beliefs)), _ROWS_AT_ONCE)
        )
        return np.concatenate(
            [picks(self._chances(beliefs[part], owners[part]), self.actor.kinds) for part in parts]
        )

    def _chances(self, beliefs: Table, owners: Indices) -> Table:
        chances = np.zeros((len(beliefs), len(self.actor.names) + 1), np.float32)  # The last is THE_REST's.
        if any(expert.situation != ANY for expert in self.experts):
            situations = outlook_of(self.setting, NO_AIMS, beliefs).situations
        for expert in self.experts:
            rows = (
                np.arange(len(beliefs))
                if expert.situation == ANY
                else np.flatnonzero(situations == expert.situation)
            )
            if len(rows):
                shown = expert.representation.rows(beliefs[rows], owners[rows])
                chances[rows[:, None], expert.labels] = expert.classifier.chances(shown)
        return chances

    @cached_property
    def is_compiled(self) -> bool:
        """Whether it is all trees on egocentric features, which can play inside the compiled loop."""
        actor, repertoire = self.actor, self.actor if isinstance(self.actor, Repertoire) else None
        if not isinstance(actor, Repertoire | Decisions):
            return False
        wanted = (
            [(situation, situation) for situation in range(len(SITUATIONS))]
            if repertoire
            else [(ANY, ON_BALL)]
        )
        forests = [expert.classifier for expert in self.experts if isinstance(expert.classifier, Forest)]
        found = [
            (expert.situation, shown.situation)
            for expert in self.experts
            if isinstance(shown := expert.representation, Egocentric)
            and shown.aims == actor.aims
            and THE_REST not in expert.labels
        ]
        trees = [*(forest.trees for forest in forests), *(repertoire.effects if repertoire else ())]
        return found == wanted and len(forests) == len(found) == len(self.experts) and Pilot.has_room(trees)

    def plug(self) -> Plug:
        return self.pilot().plug()

    def pilot(self) -> Pilot:
        """A new one, for a pupil that `is_compiled`."""
        forests = {
            ON_BALL if expert.situation == ANY else expert.situation: (
                cast(Forest, expert.classifier),
                expert.labels,
            )
            for expert in self.experts
        }
        return Pilot(self.setting, forests, cast(Repertoire | Decisions, self.actor))

    @cached_property
    def _own(self) -> threading.local:
        return threading.local()

    def pack(self) -> Packed:
        return {
            "actor": {"kind": self.actor.kind} | self.actor.pack(),
            "experts": [each.pack() for each in self.experts],
        }

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        part, experts = shelf.part("actor"), shelf.parts("experts")
        shelf.require(0 < len(experts) <= MOST_CLASSES, f"experts must number from 1 to {MOST_CLASSES}")
        actor = _ACTORS[part.choice("kind", _ACTORS)].unpack(part, setting)
        return cls(setting, actor, [Expert.unpack(expert, setting, len(actor.names)) for expert in experts])
