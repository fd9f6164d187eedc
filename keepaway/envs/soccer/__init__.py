"""What soccer adds to the one loop, and its options."""

from keepaway.envs.soccer import rewards, running
from keepaway.policies import soccer as teams

__all__ = [
    "rewards",
    "running",
    "teams",
]  # They hold the overrides, which must be known before anything compiles.
