"""PettingZoo's agent-by-agent API: its own conversion, with our checks and extras."""

import copy
from typing import Any, NamedTuple, Self

from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.parallel import KeepawayEnv
from keepaway.envs.session import NO_EPISODE, Snapshot
from keepaway.players.features import Row

# What the conversion sets in `reset`.
_ROUND = (
    *("agents", "agent_selection", "rewards", "terminations", "truncations", "infos", "_cumulative_rewards"),
    *("_observations", "_actions", "_agent_selector", "_skip_agent_selection"),
)


class RoundSnapshot(NamedTuple):
    game: Snapshot
    round: dict[str, Any]


class KeepawayAECEnv(parallel_to_aec_wrapper[str, Row, Any]):
    """Every agent takes a turn in each round, and the game moves on after the last."""

    env: KeepawayEnv

    def __getattr__(self, name: str) -> Any:
        if name in _ROUND and not name.startswith("_"):
            raise AttributeError(f"there is no {name} yet; call reset() first")
        if name == "env" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.env, name)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def max_cycles(self) -> int:
        return self.env.max_cycles

    @max_cycles.setter
    def max_cycles(self, cycles: int) -> None:
        self.env.max_cycles = cycles

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        super().reset(seed, options)  # type: ignore[no-untyped-call]
        vars(self)["_skip_agent_selection"] = None  # The conversion leaves it over from the last ending.

    def observe(self, agent: str) -> Any:
        if "agents" not in vars(self):
            raise InputError(NO_EPISODE)
        return self._observations[checks.choice("agent", agent, self._observations)]

    def step(self, action: Any) -> None:
        if not vars(self).get("agents"):
            raise InputError(NO_EPISODE)
        agent = self.agent_selection
        if not (self.terminations[agent] or self.truncations[agent]):
            # A copy, since the caller may reuse its array for the next agent.
            action = (
                self.env.check_action(agent, action).reshape(self.env.action_space(agent).shape or ()).copy()
            )
        elif action is not None:
            raise InputError(f"the episode is over, so the action of {agent} must be None")
        super().step(action)

    def get_state(self) -> RoundSnapshot:
        game = self.env.get_state()
        return RoundSnapshot(game, copy.deepcopy({name: getattr(self, name) for name in _ROUND}))

    def set_state(self, state: RoundSnapshot) -> None:
        if not isinstance(state, RoundSnapshot):
            raise InputError(f"set_state takes what get_state gave, not a {type(state).__name__}")
        self.env.set_state(state.game)
        vars(self).update(copy.deepcopy(state.round))
