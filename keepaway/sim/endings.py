"""How an episode can end: the values of `World.ending`."""

# No referee calls CUT_OFF: whoever sets a time limit does.
UNDER_WAY, OUT, TAKEN, CUT_OFF, FULL_TIME, SCORED, UNTOUCHED = range(7)
ENDING_NAMES = {
    OUT: "out",
    TAKEN: "taken",
    CUT_OFF: "cut_off",
    FULL_TIME: "time_over",
    SCORED: "goal",
    UNTOUCHED: "untouched",
}

KEEPAWAY_ENDINGS = (OUT, TAKEN, CUT_OFF)
MATCH_ENDINGS = (FULL_TIME, CUT_OFF)
HALF_FIELD_ENDINGS = (SCORED, TAKEN, OUT, UNTOUCHED, CUT_OFF)
