"""The `press` takers: one goes for the ball, and the others cut the passing lanes."""

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.players.skills import INTERCEPT


@kernel
def press(model: Model, mind: Mind, tracks: Tracks) -> int:
    return INTERCEPT
