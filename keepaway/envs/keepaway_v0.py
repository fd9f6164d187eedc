"""Keepaway as a PettingZoo environment. See docs/environment.md."""

from typing import Any

from keepaway.envs.aec import KeepawayAECEnv
from keepaway.envs.parallel import KeepawayEnv

__all__ = ["KeepawayAECEnv", "KeepawayEnv", "env", "parallel_env", "raw_env"]


def parallel_env(**options: Any) -> KeepawayEnv:
    """Make the environment with the parallel API. The options are in docs/options.md."""
    return KeepawayEnv(**options)


def env(**options: Any) -> KeepawayAECEnv:
    """Make the environment with the agent-by-agent API. The options are in docs/options.md."""
    return KeepawayAECEnv(KeepawayEnv(**options))


raw_env = env
