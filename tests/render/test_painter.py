import cmath
import math

import numpy as np
import pygame
import pytest
from pictures import KEEPER, TAKER, difference, still

from keepaway.render.colours import TEAMS
from keepaway.render.painter import Painter
from keepaway.render.pitch import SIZE, Pitch
from keepaway.render.scene import Ghost, View


def draw(**changes):
    return Painter().frame(still(**changes))


def centre_of(mask):
    rows, columns = np.nonzero(mask)
    return complex(columns.mean(), rows.mean())


def point(pos):
    return Pitch(SIZE, still().region).point(pos)


def at(pixels, pos):
    return pixels[round(point(pos).imag), round(point(pos).real)]


def test_a_frame_is_the_callers_own_and_owes_nothing_to_earlier_ones():
    painter = Painter()
    first = painter.frame(still())
    assert (first.shape, first.dtype, first.flags.c_contiguous) == ((600, 800, 3), np.uint8, True)
    first[...] = 0
    painter.frame(still(region=(30.0, 12.0)))
    painter.frame(still(ending="out", view=View(0, 90.0, ())))
    assert np.array_equal(painter.frame(still()), draw())
    assert not first.any()


@pytest.mark.parametrize("region", [(5.0, 5.0), (20.0, 20.0), (105.0, 68.0), (105.0, 5.0), (5.0, 68.0)])
def test_the_region_is_whole_and_to_scale_and_players_stand_where_they_are(region):
    keeper = KEEPER._replace(pos=complex(0.25 * region[0], -0.25 * region[1]))
    frame = draw(region=region, players=(keeper,), ball=0j)[48:]
    rows, columns = np.nonzero((frame == 255).all(axis=2))
    width, height = np.ptp(columns) - 1, np.ptp(rows) - 1
    assert width / region[0] == pytest.approx(height / region[1], rel=0.04)
    assert min(rows.min(), columns.min()) > 5
    expected = complex(columns.min() + 0.75 * width, rows.min() + 0.25 * height)
    assert abs(centre_of((frame == TEAMS[keeper.side]).all(axis=2)) - expected) < 4


@pytest.mark.parametrize(("body", "neck"), [(0, 90), (90, -90), (-135, 60)])
def test_the_tip_follows_the_body_and_the_beam_the_neck(body, neck):
    frame = draw(players=(KEEPER._replace(body=body, neck=neck),)).astype(int)

    def toward(angle, metres):
        return at(frame, KEEPER.pos + cmath.rect(metres, math.radians(angle)))

    assert toward(body, 0.62)[2] > 200 > toward(body + 180, 0.62)[2]
    assert toward(body + neck, 0.85)[0] > toward(body - neck, 0.85)[0] + 30


def test_a_player_beyond_the_picture_is_marked_at_its_edge():
    mark = centre_of(difference(draw(players=(TAKER._replace(pos=50 + 3j),)), draw(players=())))
    assert mark.real > 780
    assert mark.imag == pytest.approx(point(3j).imag, abs=1.5)


@pytest.mark.parametrize("angle", [45.0, 90.0, 180.0, 270.0])
def test_the_cone_lights_what_the_face_can_see(angle):
    players = (KEEPER._replace(pos=0j, body=100.0, neck=-70.0),)
    lit = difference(draw(players=players, view=View(0, angle, ())), draw(players=players)) > 0
    for direction in range(-177, 180, 10):
        assert at(lit, cmath.rect(8, math.radians(30 + direction))) == (abs(direction) < angle / 2)


def test_a_ghost_is_tied_to_the_truth_and_fades_with_age():
    without = draw(view=View(0, 360.0, ()))
    fresh, old = (difference(draw(view=View(0, 360.0, (Ghost(1, -6 + 3j, age),))), without) for age in (0, 9))
    assert abs(centre_of(fresh[:, : round(point(-5).real)]) - point(-6 + 3j)) < 2
    assert at(fresh, 2 + 3j) > at(old, 2 + 3j) > 0
    assert old.sum() < 0.6 * fresh.sum()


def test_the_trail_fades_toward_its_oldest_end():
    trail = difference(draw(trail=tuple(np.linspace(-8 - 7j, 2 - 7j, 11))), draw())
    assert 0 < at(trail, -7.5 - 7j) < at(trail, -3.5 - 7j) < at(trail, 1 - 7j)


@pytest.mark.parametrize("change", [{"time": 7}, {"episode": 1}, {"mean_length": 3.0}, {"ending": "cut_off"}])
def test_the_figures_are_shown(change):
    assert difference(draw(**change), draw()).any()


def test_painting_goes_on_after_someone_else_quits_pygame():
    painter = Painter()
    painter.frame(still())
    pygame.quit()
    scene = still(time=4321, ending="taken")
    assert difference(painter.frame(scene), painter.frame(still())).any()
