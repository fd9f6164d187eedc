"""Scripted keys and clicks in a window of 1,000 frames, each of which shows its number as its time."""

from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from pictures import still
from windows import key_down, post, shown_by, tap

from keepaway.render import seeking
from keepaway.render.seeking import Chapters, SeekingWindow

pytestmark = pytest.mark.usefixtures("unpaced_windows")

TIMELINE_Y = 615


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes, and held keys are noticed, only when a test says so."""
    clock = SimpleNamespace(now=0.0, period=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(seeking, "time", clock)
    monkeypatch.setattr(pygame.time, "set_timer", lambda event, period: setattr(clock, "period", period))
    yield clock
    pygame.quit()


def visited(start, *steps):
    """The frames shown. A step is taken as each goes on show: a key, a function, or None to let it play."""
    steps = (*steps, pygame.K_ESCAPE)
    script = {
        at: step if callable(step) else lambda key=step: tap(key) for at, step in enumerate(steps) if step
    }
    chapters = Chapters("episode", np.array([0, 100, 300, 700, 1500]))
    window = SeekingWindow(
        lambda frame: still(time=frame), range(100, 1100), chapters, (), lambda event: False
    )
    return [scene.time for scene in shown_by(window.play, script, first=start)[1]]


def mouse(kind, x, y=TIMELINE_Y):
    return lambda: post(kind, pos=(x, y), button=pygame.BUTTON_LEFT)


def test_arrows_go_by_a_cycle_or_by_ten_and_stop_at_the_start():
    def far_back():
        key_down(pygame.K_LEFT, pygame.KMOD_LSHIFT)

    steps = pygame.K_RIGHT, pygame.K_LEFT, pygame.K_LEFT, far_back, far_back
    assert visited(115, None, *steps) == [115, 116, 117, 116, 115, 105, 100]


def test_a_held_arrow_winds_ever_faster_until_it_is_let_go(clock):
    def after(seconds):
        def step():
            assert clock.period
            clock.now += seconds
            post(seeking._STILL_HELD)

        return step

    def let_go():
        post(pygame.KEYUP, key=pygame.K_RIGHT, mod=0)
        post(seeking._STILL_HELD)
        tap(pygame.K_RETURN)

    steps = lambda: key_down(pygame.K_RIGHT), after(0.25), after(1.06), after(1), let_go
    assert visited(100, *steps) == [100, 101, 101, 141, 303, 304]
    assert clock.period == 0


def test_up_and_down_go_by_chapters():
    down, up = pygame.K_DOWN, pygame.K_UP
    assert visited(150, down, down, down, up, up, up, up) == [150, 300, 700, 1099, 700, 300, 100, 100]


def test_up_passes_a_start_that_play_has_only_just_left():
    assert visited(750, pygame.K_UP, None, None, pygame.K_UP) == [750, 700, 701, 702, 300]


def test_it_waits_on_the_last_frame_until_space_starts_it_again():
    assert visited(1098, None, pygame.K_RETURN, pygame.K_SPACE, None) == [1098, 1099, 1099, 100, 101]
    assert visited(500, pygame.K_END, pygame.K_HOME) == [500, 1099, 100]


def test_the_timeline_follows_a_drag_and_holds_play_until_it_ends():
    steps = mouse(pygame.MOUSEBUTTONDOWN, 340), None, mouse(pygame.MOUSEMOTION, 5000, 0)
    steps += mouse(pygame.MOUSEMOTION, -9), mouse(pygame.MOUSEBUTTONUP, -9), mouse(pygame.MOUSEMOTION, 340)
    _, clicked, held, *rest = visited(100, *steps)
    assert clicked == held == pytest.approx(600, abs=30)
    assert rest == [1099, 100, 100, 101]


def test_a_click_on_the_pitch_does_not_seek():
    assert visited(100, mouse(pygame.MOUSEBUTTONDOWN, 340, 300)) == [100, 101]


def test_seeks_that_come_together_show_only_the_last():
    assert visited(100, lambda: tap(*[pygame.K_RIGHT] * 5)) == [100, 105]
