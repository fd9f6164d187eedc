import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def unpaced_windows(monkeypatch):
    """Windows need no display, and do not wait for real time."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("keepaway.render.window.CYCLES_PER_SECOND", 1e9)
