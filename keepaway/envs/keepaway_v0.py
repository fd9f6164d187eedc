"""Keepaway as a PettingZoo environment. See docs/environment.md."""

from typing import Any

from keepaway.envs.aec import KeepawayAECEnv
from keepaway.envs.parallel import KeepawayEnv, env_of
from keepaway.sim.task import KEEPAWAY

__all__ = ["KeepawayAECEnv", "KeepawayEnv", "env", "parallel_env", "raw_env"]


def parallel_env(**options: Any) -> KeepawayEnv:
    """Make the environment with the parallel API. The options are in docs/options.md."""
    return env_of(KEEPAWAY, options)


def env(**options: Any) -> KeepawayAECEnv:
    """Make the environment with the agent-by-agent API. The options are in docs/options.md."""
    return KeepawayAECEnv(parallel_env(**options))


raw_env = env
