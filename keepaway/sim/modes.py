"""Play modes and the referee's other calls, under the server's names.

Most come in pairs, left then right. The left one's code stands for the kind.
"""

from keepaway.jit import kernel


def _for_each_side(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}_{side}" for name in names for side in "lr")


_SET_PIECES = ("kick_off", "kick_in", "free_kick", "corner_kick", "indirect_free_kick", "goal_kick")
_SHOOT_OUT = ("penalty_setup", "penalty_ready", "penalty_taken", "penalty_miss", "penalty_score")
_STOPPED = (
    *("goal", "offside", "foul_charge", "foul_push", "back_pass", "free_kick_fault", "catch_fault"),
    "illegal_defense",
)
_NEWS = ("goalie_catch_ball", "yellow_card", "red_card", "penalty_onfield", "penalty_foul", "penalty_winner")

MODES = (
    *("play_on", "drop_ball"),
    *_for_each_side(*_SET_PIECES, *_SHOOT_OUT, *_STOPPED),
    *("before_kick_off", "time_over"),
)
CALLS = (
    *MODES,
    *_for_each_side(*_NEWS),
    *("half_time", "time_extended", "time_up", "time_up_without_a_team", "penalty_draw"),
    "training Keepaway 1",
)


def _kinds(names: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(CALLS.index(f"{name}_l") for name in names)


PLAY_ON, DROP_BALL = 0, 1
KICK_OFF, KICK_IN, FREE_KICK, CORNER_KICK, INDIRECT_FREE_KICK, GOAL_KICK = _kinds(_SET_PIECES)
PENALTY_SETUP, PENALTY_READY, PENALTY_TAKEN, PENALTY_MISS, PENALTY_SCORE = _kinds(_SHOOT_OUT)
GOAL, OFFSIDE, FOUL_CHARGE, FOUL_PUSH, BACK_PASS, FREE_KICK_FAULT, CATCH_FAULT, ILLEGAL_DEFENSE = _kinds(
    _STOPPED
)
BEFORE_KICK_OFF, TIME_OVER = range(len(MODES) - 2, len(MODES))
BALL_CAUGHT, YELLOW_CARD, RED_CARD, PENALTY_ONFIELD, PENALTY_FOUL, PENALTY_WINNER = _kinds(_NEWS)
HALF_TIME, TIME_EXTENDED, TIME_UP, TIME_UP_WITHOUT_A_TEAM, PENALTY_DRAW, NEW_EPISODE = range(
    PENALTY_WINNER + 2, len(CALLS)
)

_NUMBER_SHIFT = 8


@kernel
def for_side(kind: int, side: int) -> int:
    return kind + (side < 0)


@kernel
def kind_of(mode: int) -> int:
    return mode & ~1 if DROP_BALL < mode < BEFORE_KICK_OFF else mode


@kernel
def side_of(mode: int) -> int:
    """Of one that has a side."""
    return 1 - 2 * (mode & 1)


@kernel
def numbered(call: int, number: int) -> int:
    """A goal is called with the team's score, and a card with the shirt."""
    return call | number << _NUMBER_SHIFT


def call_name(call: int) -> str:
    number, code = divmod(call, 1 << _NUMBER_SHIFT)
    return f"{CALLS[code]}_{number}" if number else CALLS[code]


@kernel
def is_live(mode: int) -> bool:
    """Whether the clock runs and the ball can be played."""
    return mode < GOAL


@kernel
def is_stopped(mode: int) -> bool:
    """Whether players move while the clock stands."""
    return GOAL <= mode < BEFORE_KICK_OFF


@kernel
def is_set_piece(mode: int) -> bool:
    return KICK_OFF <= mode < PENALTY_SETUP


@kernel
def is_shoot_out(mode: int) -> bool:
    return PENALTY_SETUP <= mode < GOAL
