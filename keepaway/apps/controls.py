"""Keyboards and gamepads, read as each person's numbered buttons."""

from collections.abc import Sequence
from contextlib import suppress

import pygame
from pygame import Event

# The directions of a stick or cross, as buttons. A gamepad's real ones are numbered from 0.
PAD_LEFT, PAD_RIGHT, PAD_UP = -1, -2, -3

_STICK_THRESHOLD = 0.5


class Controller:
    """One person's controls. Control n is worked by `keys[n]`, and by `buttons[n]` of a gamepad."""

    def __init__(self, keys: Sequence[int], buttons: Sequence[int]) -> None:
        self.keys, self.buttons = keys, buttons
        self.pad: int | None = None
        self._down: dict[str, set[int]] = {}  # By source, so that letting go of one leaves the others held.
        self._presses: list[int] = []

    @property
    def held(self) -> set[int]:
        return set().union(*self._down.values())

    def take_presses(self) -> list[int]:
        """The controls pressed since the last call, in order, however briefly."""
        presses, self._presses = self._presses, []
        return presses

    def hold(self, source: str, controls: set[int]) -> None:
        """Note all that one key, button or stick now holds down."""
        self._presses += sorted(controls - self._down.get(source, set()))
        self._down[source] = controls

    def unplug(self) -> None:
        self.pad = None
        self._down = {source: down for source, down in self._down.items() if source.startswith("key")}


class Devices:
    """Hands events to controllers. A gamepad, when first used, goes to the first person who has none."""

    def __init__(self, controllers: Sequence[Controller]) -> None:
        self._controllers = controllers
        self._pads: dict[int, pygame.joystick.JoystickType] = {}  # Only open ones send events.
        pygame.joystick.init()
        for index in range(pygame.joystick.get_count()):
            self._open(index)

    def handle(self, event: Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            keys = [event.key] if event.type == pygame.KEYDOWN else []
            for controller in self._controllers:
                controller.hold(f"key {event.key}", _worked(controller.keys, keys))
        elif event.type == pygame.JOYDEVICEADDED:
            self._open(event.device_index)
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._pads.pop(event.instance_id, None)
            if owner := self._owner(event.instance_id):
                owner.unplug()
        elif reading := _read_pad(event):
            source, buttons = reading
            if owner := self._owner(event.instance_id) or (self._owner(None) if buttons else None):
                owner.pad = event.instance_id
                owner.hold(source, _worked(owner.buttons, buttons))

    def _open(self, index: int) -> None:
        with suppress(pygame.error):  # It was pulled out again at once.
            pad = pygame.joystick.Joystick(index)
            self._pads[pad.get_instance_id()] = pad

    def _owner(self, pad: int | None) -> Controller | None:
        return next((controller for controller in self._controllers if controller.pad == pad), None)


def _worked(bindings: Sequence[int], down: Sequence[int]) -> set[int]:
    return {control for control, binding in enumerate(bindings) if binding in down}


def _read_pad(event: Event) -> tuple[str, list[int]] | None:
    """The part of a gamepad that an event is about, and the buttons which that part now holds down."""
    if event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
        return f"button {event.button}", [event.button] if event.type == pygame.JOYBUTTONDOWN else []
    if event.type == pygame.JOYHATMOTION:
        return "cross", _directions(*event.value)
    if event.type == pygame.JOYAXISMOTION and event.axis < 2:
        x, y = (0.0, -event.value) if event.axis else (event.value, 0.0)
        return f"axis {event.axis}", _directions(x, y)
    return None


def _directions(right: float, up: float) -> list[int]:
    pushes = {PAD_LEFT: -right, PAD_RIGHT: right, PAD_UP: up}
    return [direction for direction, push in pushes.items() if push > _STICK_THRESHOLD]
