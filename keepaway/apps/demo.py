"""The standard benchmark, beside what the real tool chain gives."""

from keepaway.apps.compare import Comparison, compare
from keepaway.apps.estimates import Estimate
from keepaway.apps.result import Progress

EPISODES = 10_000

# rcssserver 19.0.0 with the benchmark's C++ players, 3v2, over 1,000 episodes each. See docs/fidelity.md.
REAL_LENGTHS = {"hand": Estimate(107.1, 3.9), "random": Estimate(51.3, 1.0), "hold": Estimate(28.2, 0.6)}


def demo(
    episodes: int = EPISODES, seed: int = 0, threads: int | None = None, progress: Progress | None = None
) -> Comparison:
    return compare(*REAL_LENGTHS, episodes=episodes, seed=seed, threads=threads, progress=progress)
