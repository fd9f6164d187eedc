import sys

import numpy as np
import pytest
from hypothesis import settings

import keepaway

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _seeded_global_generators():
    """stable-baselines3 draws from them, and torch starts its own by chance."""
    np.random.seed(0)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)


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
