import pygame
import pytest
from pictures import still

from keepaway.render import window as module
from keepaway.render.window import Window


class Clock:
    """Stands in for `time`. Keys are pressed when their moment comes."""

    def __init__(self):
        self.now, self.presses = 100.0, []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += max(seconds, 1e-9)
        assert self.now < 200, "the window waits for ever"
        if self.presses and self.now >= self.presses[0][0]:
            press(self.presses.pop(0)[1])

    def taken_by(self, window, cycles=1):
        began = self.now
        window.show(still(), cycles)
        return pytest.approx(self.now - began, abs=0.011)


def press(key, **more):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, **more))


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(module, "time", Clock())
    yield module.time
    pygame.quit()


def test_scenes_keep_to_the_beat_at_the_chosen_speed(clock):
    window = Window()
    assert [clock.taken_by(window), clock.taken_by(window, 10)] == [0.1, 1.0]
    clock.now += 0.06
    assert clock.taken_by(window) == 0.04
    clock.now += 5
    assert clock.taken_by(window) == 0.1
    press(pygame.K_EQUALS)
    assert clock.taken_by(window) == 0.05
    for _ in range(20):
        press(pygame.K_MINUS)
    assert clock.taken_by(window) == 0.8


def test_a_pause_lasts_until_a_step_or_its_end(clock):
    window = Window()
    press(pygame.K_SPACE)
    clock.presses = [(103, pygame.K_RETURN), (105, pygame.K_SPACE)]
    assert [clock.taken_by(window) for _ in range(3)] == [3, 2, 0.1]


def test_a_paused_window_can_be_closed_and_is_then_harmless(clock):
    window = Window()
    press(pygame.K_SPACE)
    clock.presses = [(101, pygame.K_ESCAPE)]
    assert not window.show(still())
    window.close()
    assert (window.show(still()), clock.taken_by(window)) == (False, 0)


def test_each_window_gets_its_own_events():
    first, second = Window(), Window()
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=second._window))
    assert [window.show(still()) for window in (first, second, first)] == [True, False, True]
    first.close()
    assert Window().show(still())


def test_a_window_ends_when_someone_else_quits_pygame():
    old = Window()
    pygame.quit()
    assert [Window().show(still()), old.show(still())] == [True, False]


@pytest.mark.parametrize("driver", [None, "no such driver"])
def test_without_a_display_a_window_says_so_and_stays_closed(monkeypatch, caplog, driver):
    pygame.quit()
    monkeypatch.setattr(module.sys, "platform", "linux")
    for name in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    if driver:
        monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    assert not Window().show(still())
    assert "no display" in caplog.text
