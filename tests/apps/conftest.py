import pytest


@pytest.fixture
def unseen_display(monkeypatch):
    import pygame

    pygame.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield
    pygame.quit()
