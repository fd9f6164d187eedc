"""PettingZoo's parallel API."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.accounts import DECIDES, ENDING, end_flags
from keepaway.envs.adapter import Adapter, metadata
from keepaway.envs.session import NO_EPISODE, Outcome, Session, Snapshot
from keepaway.players.features import Row
from keepaway.sim.endings import UNDER_WAY
from keepaway.sim.state import NOBODY

Observations = dict[str, Row]
Infos = dict[str, dict[str, Any]]


class KeepawayEnv(Adapter, ParallelEnv[str, Row, Any]):
    """The agents are the players marked "agent".

    Under macro actions a step runs until one of them must choose. `info["decides"]` names it, and the other
    agents' actions are ignored. Otherwise a step is a cycle, and every agent acts.
    """

    metadata = metadata(is_parallelizable=True)

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        session = Session(1, render_mode, **options)
        super().__init__(session)
        self.possible_agents, self.agents = list(session.agents), []
        self.observation_spaces = {agent: session.layout.observation_space() for agent in session.agents}
        self.action_spaces = {agent: session.layout.action_space() for agent in session.agents}
        self._decides: str | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Play up to the first decision: of a seed's episode 0, or with no seed, of the next episode."""
        outcome = self._session.reset_to(None if seed is None else checks.seed(seed), options)
        return self._tell(outcome, outcome.accounts[0].tolist())

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        session = self._session
        if not (self.agents and session.started):
            raise InputError(NO_EPISODE)
        session.hand_in(self._checked(actions))
        outcome = session.play()
        account = outcome.accounts[0].tolist()
        observations, infos = self._tell(outcome, account)
        terminated, truncated = end_flags(account[ENDING])
        return (
            observations,
            dict(zip(session.agents, outcome.rewards[0].tolist(), strict=False)),
            dict.fromkeys(session.agents, terminated),
            dict.fromkeys(session.agents, truncated),
            infos,
        )

    def state(self) -> Row:
        """The true state, whatever the players can sense."""
        state: Row = self._session.states()[0]
        return state

    def scripted_actions(self, *scripts: str, **by_team: str) -> dict[str, Any]:
        """What built-in policies would do now in the agents' places, as `step` takes it."""
        session = self._session
        advice = session.advice(scripts, by_team)[0]
        return dict(zip(session.agents, advice.tolist() if session.layout.choices else advice, strict=True))

    def set_state(self, state: Snapshot) -> None:
        super().set_state(state)
        outcome = self._session.play()
        self._tell(outcome, outcome.accounts[0].tolist())

    def render(self) -> Any:
        return self._frames()[0]

    def close(self) -> None:
        self._session.display.close()

    def check_action(self, agent: str, action: object) -> Row:
        """Give an agent's action as a row. One that is not needed, under macro actions, can be anything."""
        layout = self._session.layout
        if self._session.is_macro and agent != self._decides:
            return np.zeros(1, np.float32)
        return layout.checked(f"the action of {agent}", action, layout.action_shape)

    def _checked(self, actions: Mapping[str, Any]) -> Row:
        session = self._session
        needed = session.agents if not session.is_macro else (self._decides,) if self._decides else ()
        if not needed:
            return np.zeros(1, np.float32)
        if not isinstance(actions, Mapping):
            raise InputError(f"step takes a dict of actions by agent, not a {type(actions).__name__}")
        try:
            given = [actions[agent] for agent in needed]
        except KeyError as error:
            raise InputError(
                f"{error.args[0]} must {'decide' if session.is_macro else 'act'}, so step needs its action, "
                f"and got only those of {list(actions)}"
            ) from None
        if not session.is_macro and len(actions) > len(needed):
            checks.choice("agent", next(name for name in actions if name not in needed), needed)
        try:
            return session.layout.checked("actions", given, (len(given), *session.layout.action_shape))
        except InputError:
            pass  # Checking them one by one is slower, and names the agent.
        return np.concatenate([self.check_action(*pair) for pair in zip(needed, given, strict=True)])

    def _tell(self, outcome: Outcome, account: list[int]) -> tuple[Observations, Infos]:
        session, agents = self._session, self._session.agents
        info: dict[str, Any] = {}
        if session.is_macro:
            info["decides"] = self._decides = None if account[DECIDES] == NOBODY else agents[account[DECIDES]]
        if account[ENDING] != UNDER_WAY:
            info |= session.verdicts([0])[0]
        self.agents = [] if "ending" in info else list(agents)
        observations, masks = outcome.observations[0], outcome.masks[0]
        if session.layout.choices:
            infos = {agent: {**info, "action_mask": masks[at]} for at, agent in enumerate(agents)}
        else:
            infos = {agent: info.copy() for agent in agents}
        return {agent: observations[at] for at, agent in enumerate(agents)}, infos


def env_of(game: str, options: dict[str, Any]) -> KeepawayEnv:
    if (asked := options.get("game", game)) != game:
        raise InputError(f"{game}_v0 plays {game}, not {asked!r}: the other game is in keepaway.envs too")
    return KeepawayEnv(**options | {"game": game})
