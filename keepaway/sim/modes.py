"""Play modes and the referee's other calls, under the server's names."""

from keepaway.jit import kernel


def _for_each_side(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}_{side}" for name in names for side in "lr")


_RUNNING = _for_each_side(
    "kick_off", "kick_in", "free_kick", "corner_kick", "goal_kick", "indirect_free_kick"
)
_STOPPED = _for_each_side(
    "goal",
    "offside",
    "foul_charge",
    "foul_push",
    "back_pass",
    "free_kick_fault",
    "catch_fault",
    "illegal_defense",
)
MODES = ("play_on", "drop_ball", *_RUNNING, *_STOPPED, "before_kick_off", "time_over")
CALLS = (*MODES, *_for_each_side("goalie_catch_ball"), "training Keepaway 1")

PLAY_ON = CALLS.index("play_on")
DROP_BALL = CALLS.index("drop_ball")
GOAL_LEFT = CALLS.index("goal_l")
GOAL_RIGHT = CALLS.index("goal_r")
BEFORE_KICK_OFF = CALLS.index("before_kick_off")
TIME_OVER = CALLS.index("time_over")
CATCH_LEFT = CALLS.index("goalie_catch_ball_l")
CATCH_RIGHT = CALLS.index("goalie_catch_ball_r")
NEW_EPISODE = CALLS.index("training Keepaway 1")


@kernel
def is_live(mode: int) -> bool:
    """Whether the clock runs and the ball can be played."""
    return mode < GOAL_LEFT
