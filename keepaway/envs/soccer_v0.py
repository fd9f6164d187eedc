"""Soccer as a PettingZoo environment. See docs/soccer.md."""

from typing import Any

from keepaway.envs.aec import KeepawayAECEnv
from keepaway.envs.parallel import KeepawayEnv, env_of
from keepaway.sim.task import SOCCER

__all__ = ["env", "parallel_env", "raw_env"]


def parallel_env(**options: Any) -> KeepawayEnv:
    """Make the environment with the parallel API. The options are in docs/soccer.md."""
    return env_of(SOCCER, options)


def env(**options: Any) -> KeepawayAECEnv:
    """Make the environment with the agent-by-agent API. The options are in docs/soccer.md."""
    return KeepawayAECEnv(parallel_env(**options))


raw_env = env
