"""Policies that do what a person's controls say."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Container
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from keepaway.apps.controls import PAD_LEFT, PAD_RIGHT, PAD_UP, Controller
from keepaway.envs.batch import Batch
from keepaway.envs.options import Options
from keepaway.players.command_box import write_commands
from keepaway.players.mind import rank_from_me
from keepaway.render.window import Hints
from keepaway.sim.commands import DASH, KICK, TURN, Command

MAX_PEOPLE = 3

# Each person's keys: one for each team-mate by number, or else one for each of the controls below.
_PASS_KEYS = ("A S D F Q W E R Z X", "J K L H U I O P N M", "Left Right Up Down 5 6 7 8 9 0")
_SOCCER_KICKS, _KICK_KEYS = ("shoot", "clear"), ("C V", "G B", "1 2")
_COMMAND_KEYS = ("Left Right Up B N M", "A D W 1 2 3", "J L I 7 8 9")
_LEFT, _RIGHT, _DASH, _WEAK, _MEDIUM, _STRONG = range(6)

_KICK_POWERS = {_WEAK: 15.0, _MEDIUM: 55.0, _STRONG: 100.0}
_DASH_POWER = 100.0
_TAP_MOMENT, _HELD_MOMENT = 15.0, 30.0


class Person(ABC):
    """Plays the player in a slot. `prepare` comes before each cycle, whether or not `act` is then called."""

    observations = "features"
    actions: str
    # For how many cycles a press of a pass or kick waits for the ball.
    _patience: int

    def __init__(self, slot: int, keys: list[str], buttons: list[int]) -> None:
        self.slot, self._key_names = slot, keys
        self.controller = Controller([pygame.key.key_code(name) for name in keys], buttons)
        self.pass_keys: dict[int, str] = {}  # By the team-mate's slot.
        self._wish, self._wish_lasts = 0, 0

    @abstractmethod
    def hints(self) -> Hints: ...

    @abstractmethod
    def prepare(self, batch: Batch) -> None: ...

    def forget(self) -> None:
        self.controller.take_presses()
        self._wish_lasts = 0

    def _wanted(self, presses: list[int], controls: Container[int]) -> int | None:
        """Let a cycle pass. Of some controls, give the last pressed if it still waits, or else one held."""
        self._wish_lasts -= 1
        for control in presses:
            if control in controls:
                self._wish, self._wish_lasts = control, self._patience
        held = (control for control in self.controller.held if control in controls)
        return self._wish if self._wish_lasts > 0 else min(held, default=None)


class MacroControls(Person):
    """Holds the ball, or in soccer dribbles, until told otherwise. Off the ball, a script plays."""

    actions, _patience = "macro", 10

    def __init__(self, number: int, slot: int, options: Options) -> None:
        self._mates = [mate for mate in range(options.sizes[0]) if mate != slot]
        self._names = options.sport.action_names("macro", options.sizes)
        self._kicks = [name for name in _SOCCER_KICKS if name in self._names]
        keys = _PASS_KEYS[number].split()[: len(self._mates)] + _KICK_KEYS[number].split()[: len(self._kicks)]
        super().__init__(slot, keys, [*range(len(keys))])
        self.pass_keys = dict(zip(self._mates, keys, strict=False))
        self._choice = self._usual = self._names.index("dribble" if self._kicks else "hold")

    def hints(self) -> Hints:
        kicks = [*zip(self._key_names[len(self._mates) :], (f"{name}s" for name in self._kicks), strict=True)]
        if not self._mates:
            return kicks or [("", "has nobody to pass to")]
        passes = [(key, f"to {mate}") for mate, key in self.pass_keys.items()]
        return [*kicks, ("", "passes with"), *passes, ("Pad", "buttons, in order")]

    def prepare(self, batch: Batch) -> None:
        control = self._wanted(self.controller.take_presses(), range(len(self._key_names)))
        self._choice = self._usual
        if control is not None and control >= len(self._mates):
            self._choice = self._names.index(self._kicks[control - len(self._mates)])
        elif control is not None:
            # A key always means the same team-mate, where the action counts them by believed distance.
            mind, tracks = batch.minds[0, self.slot], batch.tracks[0, self.slot]
            self._choice = self._names.index(f"pass_{1 + rank_from_me(mind, tracks, self._mates[control])}")

    def act(self, obs: Any, mask: Any, rng: Any) -> list[int]:
        self._wish_lasts = 0
        return [self._choice]


class CommandControls(Person):
    """Turns, dashes and kicks straight ahead, with fixed parameters (Young and Hawes 2015)."""

    actions, _patience = "commands", 4

    def __init__(self, number: int, slot: int, options: Options) -> None:
        super().__init__(slot, _COMMAND_KEYS[number].split(), [PAD_LEFT, PAD_RIGHT, PAD_UP, 0, 1, 2])
        self._taps: deque[int] = deque(maxlen=3)
        self._turned = False
        self._row = np.zeros(len(options.sport.command_names), np.float32)

    def hints(self) -> Hints:
        left, right, dash, *kicks = self._key_names
        keys = [(f"{left}  {right}", "turn"), (dash, "dash"), ("  ".join(kicks), "weak, medium, strong kick")]
        return [*keys, ("Pad", "stick, buttons 1 to 3")]

    def forget(self) -> None:
        super().forget()
        self._taps.clear()

    def prepare(self, batch: Batch) -> None:
        presses, model = self.controller.take_presses(), batch.setup.model
        self._taps.extend(control for control in presses if control not in _KICK_POWERS)
        kick = self._wanted(presses, _KICK_POWERS)
        # A person sees the true state. A kick out of reach would only waste the cycle.
        if (
            kick is not None
            and abs(batch.worlds[0].ball.pos - batch.players[0, self.slot].pos) <= model.reach
        ):
            command, self._wish_lasts = Command(KICK, _KICK_POWERS[kick], 0.0), 0
        else:
            command = self._move()
        self._turned = command.kind == TURN
        write_commands(model, command, 0.0, self._row)

    def act(self, obs: Any, mask: Any, rng: Any) -> NDArray[np.float32]:
        return self._row[None]

    def _move(self) -> Command:
        """The body takes one command a cycle, so a turn and a dash that are both held take turns."""
        tapped = bool(self._taps)
        controls = {self._taps.popleft()} if tapped else self.controller.held
        way = (_RIGHT in controls) - (_LEFT in controls)
        if way and not (self._turned and _DASH in controls):
            return Command(TURN, way * (_TAP_MOMENT if tapped else _HELD_MOMENT), 0.0)
        return Command(DASH, _DASH_POWER if _DASH in controls else 0.0, 0.0)
