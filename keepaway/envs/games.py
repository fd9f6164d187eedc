"""A batch of worlds together with the users' objects that play in them."""

import numpy as np

from keepaway.checks import InputError
from keepaway.envs.batch import Batch
from keepaway.envs.guest import Guest
from keepaway.envs.options import AGENT, Options
from keepaway.envs.seats import OVER, TRAIL_LENGTH
from keepaway.envs.teams import team_labels
from keepaway.policies.interface import MACRO, UserPolicy
from keepaway.render.scene import Scene, scene_of
from keepaway.sim.task import SOCCER


class Games:
    """Start episodes with `batch.start`, and call `advance` until it says that they have stopped.

    `advance(0)` goes as far as an episode's first state. With one world, each `advance(1)` is then a cycle.
    """

    def __init__(self, options: Options, size: int) -> None:
        self.batch, self._options = Batch(options, size), options
        parties = self.batch.parties
        self._callers_bits = parties[AGENT].bits if AGENT in parties else 0
        self.guests = [
            Guest(player, parties[slot])
            for slot, player in enumerate(options.players)
            if slot in parties and isinstance(player, UserPolicy)
        ]
        self._each_cycle = any(guest.each_cycle for guest in self.guests)
        self._settled = True
        # Objects that keep memory by position, and whose turns would come at other times in other worlds.
        slow_caller = AGENT in parties and parties[AGENT].layout.level == MACRO
        self.out_of_step = [
            guest.policy.name
            for guest in self.guests
            if guest.by_position and (slow_caller if guest.each_cycle else len(parties) > 1)
        ]
        if self.out_of_step and size > 1:
            raise InputError(
                f"{self.out_of_step[0]} has reset(), so it keeps memory by row, but these worlds "
                "do not act in step: give its act a fourth argument, `rows`, which numbers them"
            )

    def advance(self, cycles: int | None = None) -> bool:
        """Play on for a moment, or for some cycles. Tell whether all are over or wait for the caller."""
        batch = self.batch
        if not self.guests:
            return batch.advance(cycles)
        asked = batch.episodes["asked"]
        if cycles != 0 and self._settled:
            ready = asked & self._callers_bits == 0
            for guest in self.guests:
                guest.answer(batch, ready)
        # An object that acts each cycle stops each world after one, and must find them all in step.
        self._settled = batch.advance(cycles and cycles * (len(asked) if self._each_cycle else 1))
        stopped = (batch.episodes["stage"] == OVER) | (asked & self._callers_bits != 0)
        return self._settled and bool(stopped.all())

    def scene(self, world: int = 0, overlay: int | None = None) -> Scene:
        """What there is to draw of a world, with the view and beliefs of the player in the slot `overlay`."""
        batch = self.batch
        episode, time = batch.episodes[world], int(batch.worlds[world].steps)
        return scene_of(
            batch.setup.model,
            *(records[world] for records in (batch.worlds, batch.players, batch.minds, batch.tracks)),
            trail=episode.trail[np.arange(max(0, time + 1 - TRAIL_LENGTH), time + 1) % TRAIL_LENGTH],
            episode=int(episode.number),
            mean_length=episode.finished_cycles / episode.finished if episode.finished else None,
            overlay=overlay,
            teams=team_labels(self._options) if self._options.game == SOCCER else None,
        )
