"""The choice of a keeper who has the ball: 0 to hold, or k to pass to the k-th nearest team-mate."""

import hashlib

from keepaway.jit import kernel, source_digest
from keepaway.players.features import ANGLE_SCALE, Row
from keepaway.players.skills import HOLD
from keepaway.sim.chance import Stream, pick

KEEPER_POLICIES = ("hand", "hold", "random")
TAKER_POLICIES = ("hand", "press")
SCRIPTS = ("hand", "hold", "random", "press")
HAND, ALWAYS_HOLD, RANDOM, PRESS = range(len(SCRIPTS))
SOCCER_SCRIPTS = ("formation", "krislet", "krislet2", "sprinter", "random")
CLASSICS = SOCCER_SCRIPTS[1:4]  # They go by their percepts alone.
FORMATION, KRISLET, KRISLET2, SPRINTER, RANDOM_COMMANDS = range(len(SOCCER_SCRIPTS))
BUILT_IN = tuple(dict.fromkeys(SCRIPTS + SOCCER_SCRIPTS))
# OUTSIDE is played from Python, and PLUGGED by a compiled function that the loop calls.
OUTSIDE, PLUGGED = len(SOCCER_SCRIPTS), len(SOCCER_SCRIPTS) + 1


def policy_hash(name: str) -> str:
    """Identify a built-in policy by its name and the code that plays it."""
    return hashlib.sha256(
        (name + source_digest("players/**/*.py", "policies/*.py", "policies/soccer/*.py")).encode()
    ).hexdigest()[:16]


@kernel
def choose(policy: int, row: Row, keepers: int, metres: float, chance: Stream) -> int:
    """A built-in policy's choice, from a row of features in which 1 stands for `metres`."""
    if policy == HAND:
        return _choose_by_hand(row, keepers, metres)
    return pick(chance, keepers) if policy == RANDOM else HOLD


@kernel
def _choose_by_hand(row: Row, keepers: int, metres: float) -> int:
    """Hold until a taker is within 5 m. Then pass to the most open team-mate, if that one is open enough."""
    # Distances of exactly 5.0 are often seen. The margin keeps rounding from deciding them.
    if row[keepers] * metres > 5.001:
        return HOLD
    choice, best, mates = HOLD, 90.0, keepers - 1
    for mate in range(mates):
        score = 4.0 * metres * row[len(row) - 2 * mates + mate] + ANGLE_SCALE * row[len(row) - mates + mate]
        if score > best:
            choice, best = mate + 1, score
    return choice
