"""What paces a served game: the clock on the wall, or the clients' `(done)`."""

import logging
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from keepaway.network.server.stadium import Stadium
from keepaway.rcss.exchange import datagram
from keepaway.sim.gaze import opportunities, opportunities_until_step
from keepaway.sim.modes import TIME_OVER

LONGEST_THOUGHT = 1.25  # Seconds.
MOST_MISSES = 3  # The game does not wait for a client that has so many.
_FORGIVEN = 0.01  # Of a miss, for each cycle with a `(done)`.

_IDLE_CYCLE = 0.05  # Seconds, before the first kick-off and after the end.
_TICK = 10  # Milliseconds.
_THINK = datagram("(think)")


class Timer:
    """Attributes:
    missed: the steps in real time that came over half a cycle late.
    """

    def __init__(self, stadium: Stadium, after_commands: Callable[[], None]) -> None:
        self._stadium, self._after_commands, self.missed = stadium, after_commands, 0
        values = stadium.game.values
        self._millisecond = max(1, values["slow_down_factor"]) / 1000
        self._period, self._due = values["simulator_step"] * self._millisecond, time.monotonic()

    def play_cycle(self) -> None:
        raise NotImplementedError


class RealTime(Timer):
    def play_cycle(self) -> None:
        stadium, params, steps = self._stadium, self._stadium.game.params, self._stadium.game.world.steps
        first, last = (opportunities_until_step(params, step) for step in (steps, steps + 1))
        for opportunity in range(first + 1, last + 1):
            moment = -(-opportunity * params.send_step // (4 * _TICK)) * _TICK - steps * params.simulator_step
            stadium.switchboard.serve(self._due + moment * self._millisecond)
            stadium.exchange.send_pictures(1, 0)
        self._due += self._period
        stadium.switchboard.serve(self._due)
        if time.monotonic() > self._due + self._period / 2:
            self._due, self.missed = time.monotonic(), self.missed + 1
        self._after_commands()
        stadium.step(0)


class Synchronous(Timer):
    def __init__(self, stadium: Stadium, after_commands: Callable[[], None]) -> None:
        super().__init__(stadium, after_commands)
        self._late_opportunities = 0
        # Plain numbers are quicker to reckon with than a record's.
        self._steps: Any = SimpleNamespace(**stadium.game.values)

    def play_cycle(self) -> None:
        stadium, world, thinking = self._stadium, self._stadium.game.world, self._stadium.thinking
        asked = [client for client in stadium.clients.values() if client.thinks and not client.is_gone]
        for client in asked:
            client.misses, client.has_finished = (
                max(0.0, client.misses - _FORGIVEN * client.has_finished),
                False,
            )
            if client.misses < MOST_MISSES:
                thinking.add(client)
        # With nobody to wait for, the game would rush by.
        least = self._period if not thinking else _IDLE_CYCLE * (not world.time or world.mode == TIME_OVER)
        began = time.monotonic()
        for client in asked:
            client.send(_THINK)
        stadium.switchboard.serve(began + LONGEST_THOUGHT, lambda: not thinking)
        while thinking:
            client = thinking.pop()
            client.faults["late"] += 1
            client.misses += 1
            if client.misses >= MOST_MISSES:
                logging.getLogger("keepaway").warning(
                    f"{client.label} keeps missing cycles, and is not waited for."
                )
        if least:
            stadium.switchboard.serve(began + least)
        self._after_commands()
        stadium.exchange.send_pictures(self._late_opportunities, 0)
        early, self._late_opportunities = opportunities(self._steps, int(world.steps) + 1)
        stadium.step(early)
