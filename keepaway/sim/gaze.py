"""Where a player looks and points, and when a picture is due."""

from keepaway.jit import kernel
from keepaway.sim.geometry import clamp, unit, wrap
from keepaway.sim.params import Params
from keepaway.sim.state import Eyes, Player

WIDTH_NAMES = ("narrow", "normal", "wide")
NORMAL = WIDTH_NAMES.index("normal")

_TIMER_TICK = 10  # The server's timer, in milliseconds.


@kernel
def set_view(params: Params, eyes: Eyes, width: int, low_quality: bool) -> None:
    eyes.width, eyes.low_quality = width, low_quality
    if eyes.synchronous:
        eyes.angle = params.visible_angle * (width + 1) * 2.0 / 3.0
        eyes.interval = width + 1
    else:
        eyes.angle = params.visible_angle * (1 << width) * 0.5
        eyes.interval = (1 if low_quality else 2) << width


@kernel
def change_view(params: Params, player: Player, width: int) -> None:
    """The form with a width alone, which also pulls the focus point into the new view."""
    eyes = player.eyes
    set_view(params, eyes, width, False)
    eyes.focus_dir = clamp(eyes.focus_dir, -0.5 * eyes.angle, 0.5 * eyes.angle)
    player.counts.change_view += 1


@kernel
def change_view_and_quality(params: Params, player: Player, width: int, low_quality: bool) -> None:
    if not (low_quality and player.eyes.synchronous):
        set_view(params, player.eyes, width, low_quality)
        player.counts.change_view += 1


@kernel
def change_focus(player: Player, farther: float, turn: float) -> None:
    eyes = player.eyes
    eyes.focus_dist = clamp(eyes.focus_dist + farther, 0.0, 40.0)
    eyes.focus_dir = clamp(wrap(eyes.focus_dir + turn), -0.5 * eyes.angle, 0.5 * eyes.angle)
    player.counts.change_focus += 1


@kernel
def point_to(params: Params, player: Player, on: bool, distance: float, direction: float) -> None:
    if player.arm_age >= params.point_to_ban:
        player.arm_target = player.pos + unit(wrap(player.body + player.neck + direction)) * distance
        player.arm_age = 0 if on else params.point_to_duration
        player.counts.pointto += 1


@kernel
def opportunities_until_commands(params: Params, step: int) -> int:
    """Count free-running eyes' opportunities, four per `send_step`, until this step's commands are due."""
    due = min(params.synch_offset + _TIMER_TICK - 1, params.simulator_step - 1) // _TIMER_TICK * _TIMER_TICK
    return 4 * (step * params.simulator_step + due) // params.send_step


@kernel
def opportunities_until_step(params: Params, step: int) -> int:
    return 4 * (step * params.simulator_step - _TIMER_TICK) // params.send_step


@kernel
def opportunities(params: Params, step: int) -> tuple[int, int]:
    """Free-running eyes' opportunities after a step: those ahead of the commands, and those too late."""
    at_commands = opportunities_until_commands(params, step)
    early = at_commands - opportunities_until_step(params, step)
    return early, opportunities_until_step(params, step + 1) - at_commands


@kernel
def pictures_due(eyes: Eyes, free_running: int, synchronous: int) -> int:
    """Let the opportunities of these eyes' kind pass, and count the pictures that they bring."""
    passing = synchronous if eyes.synchronous else free_running
    pictures = 0
    if passing:
        eyes.waited = min(eyes.waited, eyes.interval - 1) + passing
        while eyes.waited >= eyes.interval:
            eyes.waited -= eyes.interval
            pictures += 1
    return pictures
