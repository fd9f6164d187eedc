import numpy as np
import pytest
from pictures import difference, still

from keepaway.render.colours import TEAMS
from keepaway.render.painter import Painter
from keepaway.render.pitch import SIZE, Pitch
from keepaway.render.scene import NO_NUMBER, NO_SIDE, Figure, Scoreboard
from keepaway.sim.state import LEFT, RIGHT

PITCH = Pitch(SIZE, (105.0, 68.0), soccer=True)
BOARD = Scoreboard(("Reds", "Blues"), (0, 0), "play_on")
PLAYER = Figure(LEFT, 0, -20 + 10j, 0.0, 0.0)
PAINTER = Painter()


def draw(**changes):
    return PAINTER.frame(
        still(**{"region": PITCH.region, "scoreboard": BOARD, "players": (PLAYER,)} | changes)
    )


def changed(**changes):
    """The left, right and bottom of the pixels that a change touches."""
    rows, columns = np.nonzero(difference(draw(), draw(**changes)))
    return columns.min(), columns.max(), rows.max()


def test_each_goal_has_the_colour_of_its_team():
    for side, x in ((LEFT, -53.7), (RIGHT, 53.7)):
        point = PITCH.point(x)
        assert draw()[round(point.imag), round(point.real)].argmax() == np.argmax(TEAMS[side])


def test_the_header_has_the_clock_the_score_and_the_mode_from_left_to_right():
    clock = changed(time=5999)
    score = changed(scoreboard=BOARD._replace(score=(3, 2)))
    mode = changed(scoreboard=BOARD._replace(mode="indirect_free_kick_l"))
    assert clock[1] < score[0] < score[1] < mode[0]
    assert max(clock[2], score[2], mode[2]) < PITCH.header.bottom


@pytest.mark.parametrize(
    "name", ["W" * 100_000, "i" * 150, "a\0b\nc", "\udcff湖南⚽", "", "\u0301"], ids=range(6)
)
def test_any_team_name_keeps_to_its_place(name):
    left, right, _ = changed(scoreboard=BOARD._replace(teams=(name, name)))
    assert changed(time=5999)[1] < left < right < changed(scoreboard=BOARD._replace(mode="x" * 99))[0]


@pytest.mark.parametrize(
    "change", [{"goalie": True}, {"number": NO_NUMBER}, {"side": NO_SIDE}, {"facing_known": False}]
)
def test_goalies_and_the_unidentified_are_told_apart(change):
    left, right, _ = changed(players=(PLAYER._replace(**change),))
    assert left < PITCH.point(PLAYER.pos).real < right < left + 45


def test_a_ball_that_is_not_known_is_not_drawn():
    left, right, _ = changed(ball=None)
    assert left < PITCH.point(still().ball).real < right < left + 15
