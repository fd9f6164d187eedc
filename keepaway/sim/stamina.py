"""Stamina, effort, recovery and capacity."""

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.sim.params import Params
from keepaway.sim.state import Player


@kernel
def refresh(params: Params, player: Player) -> None:
    player.stamina = params.stamina_max
    player.effort = player.type.effort_max
    player.recovery = 1.0
    player.capacity = params.stamina_capacity
    player.ears.capacity[0] = player.ears.capacity[1] = params.hear_max


@kernel
def recover(params: Params, player: Player) -> None:
    """One cycle's rest, after any dash has been paid for."""
    if rarely(player.stamina <= params.recover_dec_thr * params.stamina_max):
        player.recovery = max(params.recover_min, player.recovery - params.recover_dec)
    if rarely(player.stamina <= params.effort_dec_thr * params.stamina_max):
        player.effort = max(player.type.effort_min, player.effort - params.effort_dec)
    if player.stamina >= params.effort_inc_thr * params.stamina_max:
        player.effort = min(player.type.effort_max, player.effort + params.effort_inc)
    gain = min(player.recovery * player.type.stamina_inc_max, params.stamina_max - player.stamina)
    if params.stamina_capacity >= 0.0:
        gain = min(gain, player.capacity)
        player.capacity -= gain
    player.stamina += gain
