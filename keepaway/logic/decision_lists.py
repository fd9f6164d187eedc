"""Learn an ordered list of rules, in which the first that fires gives the answer.

The list is judged whole: by its weighted errors, and a price for each rule and condition. Rules are added
while that falls, and after each all are gone over again, so that an early choice can be undone.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from keepaway.logic.conditions import Condition, Conditions
from keepaway.logic.heads import Flags, Head
from keepaway.logic.probes import Numbers
from keepaway.logic.settings import Watch

_MOST_ROWS = 3_000  # Of those who gain, and of those who lose, while a rule is first grown.
_LEAST_PRICE, _PRICE_OF_NOISE = 2.0, 0.25


class Entry(NamedTuple):
    head: Head
    conditions: tuple[Condition, ...]
    fires: Flags

    @classmethod
    def of(cls, head: Head, conditions: Sequence[Condition] = ()) -> "Entry":
        return cls(
            head, (*conditions,), np.logical_and.reduce([head.defined, *(each.flags for each in conditions)])
        )

    @property
    def size(self) -> float:
        return 1 + sum(condition.size for condition in self.conditions)


Entries = list[Entry]  # The last always fires.


class ListLearner:
    def __init__(
        self,
        heads: list[Head],
        conditions: Conditions,
        weights: Numbers,
        longest: int,
        rng: np.random.Generator,
    ) -> None:
        """`longest` is the most conditions of a rule."""
        self._heads, self._conditions, self._weights = heads, conditions, weights
        self._longest, self._rng = longest, rng
        self._defaults = [Entry.of(head) for head in heads if not head.probes]
        self._price = _LEAST_PRICE

    def learn(self, most_rules: int, watch: Watch) -> Entries:
        entries = min(([each] for each in self._defaults), key=self._cost)
        while len(entries) < most_rules and not watch.is_over():
            # What a test can gain by chance grows as the root of the errors.
            self._price = _LEAST_PRICE + _PRICE_OF_NOISE * np.sqrt(self._errors(entries))
            if (longer := self._with_new_rule(entries, watch)) is entries:
                break
            entries = self._polished(longer, watch)
            watch.progress(len(entries) / most_rules)
        return self._polished(entries, watch)

    def _right(self, entries: Entries) -> Flags:
        right = entries[-1].head.right
        for entry in entries[-2::-1]:
            right = (entry.fires & entry.head.right) | (right & ~entry.fires)
        return right

    def _errors(self, entries: Entries) -> float:
        return float(self._weights[~self._right(entries)].sum())

    def _cost(self, entries: Entries) -> float:
        return self._errors(entries) + self._price * sum(entry.size for entry in entries[:-1])

    def _gains(self, others: Entries, place: int, head: Head) -> Numbers:
        """What each example would gain if a rule with this head, put in at `place`, fired for it."""
        reached = np.logical_and.reduce([head.defined, *(~entry.fires for entry in others[:place])])
        return np.asarray(
            self._weights * (reached * (head.right.astype(np.int8) - self._right(others[place:])))
        )

    def _with_new_rule(self, entries: Entries, watch: Watch) -> Entries:
        """It goes first or just before the default. Those with most to gain are tried first."""
        tries = [
            (place, head, self._gains(entries, place, head))
            for place in {0, len(entries) - 1}
            for head in self._heads
        ]
        best, most = entries, 0.0
        for place, head, gains in sorted(tries, key=lambda each: -each[2].clip(0).sum()):
            if gains.clip(0).sum() - self._price <= most or watch.is_over():
                break
            for entry in self._grown(head, gains):
                if (gain := gains[entry.fires].sum() - self._price * entry.size) > most:
                    best, most = [*entries[:place], entry, *entries[place:]], gain
        return best

    def _grown(self, head: Head, gains: Numbers) -> Iterator[Entry]:
        """With one more condition at a time, until it harms no example."""
        yield (entry := Entry.of(head))
        while len(entry.conditions) < self._longest:
            sides = [np.flatnonzero(entry.fires & side) for side in (gains > 0, gains < 0)]
            if not all(map(len, sides)):
                return
            samples = [
                side[self._rng.integers(step := -(-len(side) // _MOST_ROWS)) :: step] for side in sides
            ]
            scaled = [gains[own] * (len(side) / len(own)) for side, own in zip(sides, samples, strict=True)]
            # Were the losers to outweigh the others, the purest test would be one that nothing passes.
            scaled[1] *= min(1.0, -scaled[0].sum() / scaled[1].sum())
            found = self._conditions.best(np.concatenate(samples), np.concatenate(scaled), None)
            if not found or found.flags[sides[1]].all():
                return
            yield (entry := Entry.of(head, (*entry.conditions, found)))

    def _polished(self, entries: Entries, watch: Watch) -> Entries:
        while True:
            before = entries
            for entry in before[:-1]:
                if not watch.is_over():
                    place = next(at for at, each in enumerate(entries) if each is entry)
                    entries = min([entries, *self._variants(entries, place)], key=self._cost)
            entries = min([entries, *([*entries[:-1], each] for each in self._defaults)], key=self._cost)
            if self._cost(before) - self._cost(entries) < self._price / 2:
                return entries

    def _variants(self, entries: Entries, place: int) -> Iterator[Entries]:
        """Without one rule, or with it moved, or with one of its conditions dropped, replaced or added."""
        entry, others = entries[place], [*entries[:place], *entries[place + 1 :]]
        yield others
        yield from ([*others[:at], entry, *others[at:]] for at in range(len(others)) if at != place)
        changed = [Entry.of(head, entry.conditions) for head in self._heads if head.kind == entry.head.kind]
        own, gains = entry.conditions, self._gains(others, place, entry.head)
        for at in range(min(len(own) + 1, self._longest)):
            changed.append(rest := Entry.of(entry.head, own[:at] + own[at + 1 :]))
            rows = np.flatnonzero(rest.fires & (gains != 0))
            if len(rows) and (found := self._conditions.best(rows, gains[rows], self._price)):
                changed.append(Entry.of(entry.head, (*own[:at], found, *own[at + 1 :])))
        yield from ([*others[:place], each, *others[place:]] for each in changed)
