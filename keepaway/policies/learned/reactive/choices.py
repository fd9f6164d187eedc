"""What a rule or a case chooses, and what a player remembers of its last choices."""

from keepaway.jit import kernel
from keepaway.players.features import Row
from keepaway.policies.learned.reactive.scene import EARLIER, HEAD, LAST_AMOUNT, LAST_KIND, SINCE_KICK
from keepaway.records import Record
from keepaway.sim.commands import CATCH, DASH, KICK, NOTHING, TACKLE, TURN

# Decisions are numbered on from the commands. A pass's first number is the team-mate's rank, from 1.
HOLD, DRIBBLE, SHOOT, CLEAR, PASS = range(CATCH + 1, CATCH + 6)
COMMANDS = {DASH: "dash", TURN: "turn", KICK: "kick", TACKLE: "tackle", CATCH: "catch", NOTHING: "wait"}
DECISIONS = {HOLD: "hold", DRIBBLE: "dribble", SHOOT: "shoot", CLEAR: "clear", PASS: "pass"}
KIND_NAMES = tuple((COMMANDS | DECISIONS).get(kind, "wait") for kind in range(PASS + 1))

PAST = 3  # Scenes that a rule can look back on.
MEMORY = HEAD - EARLIER
NO_RULE = -1
_LONG_AGO = 100.0


class Choice(Record):
    """`source` is the rule or case that was used, and `miss` how far it was from fitting."""

    scene: int
    kind: int
    first: float
    second: float
    source: int
    miss: float


@kernel
def recall(memory: Row, scene: Row) -> None:
    for at in range(MEMORY):
        scene[EARLIER + at] = memory[at]
    scene[SINCE_KICK] = scene[SINCE_KICK] or _LONG_AGO


@kernel
def remember(scene: Row, kind: int, amount: float, memory: Row) -> None:
    memory[0] = min(PAST, scene[EARLIER] + 1)
    memory[LAST_KIND - EARLIER], memory[LAST_AMOUNT - EARLIER] = kind, amount
    memory[SINCE_KICK - EARLIER] = (
        1.0 if kind == KICK or kind >= SHOOT else min(_LONG_AGO, scene[SINCE_KICK] + 1)
    )
