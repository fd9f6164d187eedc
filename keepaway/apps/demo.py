"""The whole loop: record the benchmark's keepers, clone them, compare, and film the clones."""

from pathlib import Path
from tempfile import TemporaryDirectory

from keepaway import checks
from keepaway.apps.compare import Comparison, compare
from keepaway.apps.estimates import Estimate
from keepaway.apps.files import check_writable
from keepaway.apps.result import Progress, Stages
from keepaway.apps.run import check_episodes, check_threads, run

EPISODES, WATCHED_EPISODES = 10_000, 200
CLONE, VIDEO = "demo-clone.npz", "demo-clone.gif"
_FILMED_CYCLES = 200

# rcssserver 19.0.0 with the benchmark's C++ players, 3v2, over 1,000 episodes each. See docs/fidelity.md.
REAL_LENGTHS = {"hand": Estimate(107.1, 3.9), "random": Estimate(51.3, 1.0), "hold": Estimate(28.2, 0.6)}


def demo(progress: Stages, episodes: int = EPISODES, seed: int = 0, threads: int | None = None) -> Comparison:
    """It writes CLONE and VIDEO into the current folder, in place of any that an earlier demo left."""
    from keepaway.apps.imitate import imitate  # It imports scikit-learn.

    episodes, seed, threads = (
        check_episodes(episodes),
        checks.seed(seed),
        check_threads(threads),
    )
    for name in (CLONE, VIDEO):
        check_writable(Path(name))

    def stage(name: str) -> Progress:
        return lambda done, total: progress(name, done / total)

    with TemporaryDirectory() as trace:
        recording = stage(f"Recording {WATCHED_EPISODES} episodes of hand")
        # Not the seed of the comparison, so that the clones meet no start that they have seen.
        run(episodes=WATCHED_EPISODES, seed=seed ^ 1, threads=threads, record=trace, progress=recording)
        imitate(trace, output=CLONE, overwrite=True, seed=seed, progress=progress)
    comparison = compare(
        *REAL_LENGTHS, CLONE, episodes=episodes, seed=seed, threads=threads, progress=stage("Comparing")
    )
    run(
        keepers=CLONE, seed=seed, max_cycles=_FILMED_CYCLES, video=VIDEO, progress=stage("Filming the clones")
    )
    return comparison
