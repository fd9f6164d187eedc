"""Keepaway as a PettingZoo environment. See docs/environment.md."""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.batch import Batch
from keepaway.envs.loop import OVER
from keepaway.envs.options import check_max_cycles, check_options
from keepaway.players.features import UNKNOWN, Row, feature_names, feature_scales
from keepaway.sim.keepaway_referee import CUT_OFF, ENDING_NAMES

__all__ = ["KeepawayEnv", "parallel_env"]

Observations = dict[str, Row]
Infos = dict[str, dict[str, Any]]


class KeepawayEnv(ParallelEnv[str, Row, Any]):
    """Keepers choose to hold (0) or to pass to the k-th nearest team-mate (k). Everything else is scripted.

    A step runs until one of the caller's keepers must choose. `info["decides"]` names it, and the other
    agents' actions are ignored. Each is paid the cycles that passed, so its return is the episode's length.

    Attributes:
        feature_names: what each entry of an observation is.
        feature_scales: multiply an observation by these to get metres and degrees.
    """

    metadata = {"name": "keepaway_v0", "render_modes": [], "is_parallelizable": True}  # noqa: RUF012

    def __init__(self, render_mode: None = None, **options: Any) -> None:
        if render_mode is not None:
            raise InputError(f"render_mode must be None, not {render_mode!r}")
        self.render_mode = render_mode
        self.options = check_options(options, agents=True)
        keepers, takers = len(self.options.keepers), len(self.options.takers)
        self._slots = {f"keeper_{n}": n for n, policy in enumerate(self.options.keepers) if policy == "agent"}
        if not self._slots:
            raise InputError(
                "an environment needs at least one keeper played by 'agent'; keepaway.run needs none"
            )
        self._batch = Batch(self.options, 1, observed=True)
        self.possible_agents, self.agents = list(self._slots), []
        self.feature_names = feature_names(keepers, takers)
        self.feature_scales = feature_scales(self._batch.setup.model, self.feature_names)
        shape = (len(self.feature_names),)
        self.observation_spaces = {
            agent: spaces.Box(UNKNOWN, 1.0, shape, np.float32) for agent in self._slots
        }
        self.action_spaces = {agent: spaces.Discrete(keepers) for agent in self._slots}
        self._seed, self._next_episode = secrets.randbelow(checks.MAX_SEED), 0
        self._decides: str | None = None
        self._paid = 0

    @property
    def max_cycles(self) -> int:
        return int(self._batch.setup.max_cycles)

    @max_cycles.setter
    def max_cycles(self, cycles: int) -> None:
        self._batch.setup.max_cycles = check_max_cycles(cycles)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Play up to the first decision: of a seed's episode 0, or with no seed, of the next episode."""
        if seed is not None:
            self._seed, self._next_episode = checks.seed(seed), 0
        self._batch.start(self._seed, [self._next_episode])
        self._next_episode += 1
        self.agents, self._paid = list(self._slots), 0
        return self._play_on(), {agent: {"decides": self._decides} for agent in self.agents}

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        agents = self.agents
        if not agents:
            raise InputError("no episode is under way; call reset() first")
        if self._decides:
            self._batch.answer(0, self._choice(actions, self._decides))
        observations = self._play_on()
        time, info = int(self._batch.worlds[0].time), {"decides": self._decides}
        reward, self._paid = float(time - self._paid), time
        terminated = truncated = False
        if not self._decides:
            ending = int(self._batch.worlds[0].ending)
            terminated, truncated = ending != CUT_OFF, ending == CUT_OFF
            info["ending"], self.agents = ENDING_NAMES[ending], []
        return (
            observations,
            dict.fromkeys(agents, reward),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            {agent: info.copy() for agent in agents},
        )

    def _choice(self, actions: Mapping[str, int], agent: str) -> int:
        try:
            action = actions[agent]
        except (KeyError, TypeError, IndexError):
            raise InputError(
                f"{agent} must decide, so step needs a dict with its action, not {actions!r}"
            ) from None
        return checks.whole_number(f"the action of {agent}", action, 0, len(self.options.keepers) - 1)

    def _play_on(self) -> Observations:
        batch = self._batch
        while not batch.advance():
            pass
        episode = batch.episodes[0]
        self._decides = None if episode.stage == OVER else f"keeper_{episode.turn}"
        return {agent: batch.features[0, slot].copy() for agent, slot in self._slots.items()}


def parallel_env(**options: Any) -> KeepawayEnv:
    """Make the environment. The options are in docs/options.md."""
    return KeepawayEnv(**options)
