import pytest
from hypothesis import settings

import keepaway

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def unpaced_windows(monkeypatch):
    """Windows need no display, and do not wait for real time."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("keepaway.render.window.CYCLES_PER_SECOND", 1e9)


@pytest.fixture(scope="session")
def hand_trace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hand")
    keepaway.run(episodes=20, seed=11, record=folder)
    return folder


@pytest.fixture(scope="session")
def hand_clone(hand_trace, tmp_path_factory):
    """The path of a default clone."""
    path = tmp_path_factory.mktemp("clone") / "clone.npz"
    keepaway.imitate(hand_trace, output=path)
    return path
