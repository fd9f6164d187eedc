"""The Gymnasium environments, `keepaway/Keepaway-v0` and `keepaway/Soccer-v0`."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.accounts import DECIDES, ENDING, end_flags
from keepaway.envs.adapter import metadata
from keepaway.envs.rows import RowAdapter, Turn
from keepaway.envs.session import NO_EPISODE, Session
from keepaway.players.features import Row
from keepaway.sim.endings import UNDER_WAY


class KeepawayGymEnv(RowAdapter, gymnasium.Env[Row, Any]):
    """Under macro actions it plays whichever agent must decide, and otherwise all the agents at once."""

    metadata = metadata()

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(Session(1, render_mode, **options))
        self.observation_space, self.action_space = self._observation_space, self._action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Row, dict[str, Any]]:
        seed = None if seed is None else checks.seed(seed)
        gymnasium.Env.reset(self, seed=seed)
        turn = self._as_rows(self._session.reset_to(seed, options))
        return turn.observations[0], self._info(turn)

    def step(self, action: Any) -> tuple[Row, float, bool, bool, dict[str, Any]]:
        if self._last_turn().accounts.item(ENDING) != UNDER_WAY:
            raise InputError(NO_EPISODE)
        self._hand_in(action, ())
        turn = self._as_rows(self._session.play())
        terminated, truncated = end_flags(turn.accounts.item(ENDING))
        return (
            turn.observations[0],
            turn.rewards.item(-1),
            terminated,
            truncated,
            self._info(turn),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """As sb3-contrib's MaskablePPO asks for them."""
        masks: NDArray[np.bool_] = self._masks()[0]
        return masks

    def state(self) -> Row:
        """The true state, whatever the players can sense."""
        state: Row = self._session.states()[0]
        return state

    def scripted_actions(self, *scripts: str, **by_team: str) -> Any:
        """What built-in policies would do now in the agents' places, as `step` takes it."""
        return self._advice(scripts, by_team)[0]

    def render(self) -> Any:
        return self._frames()[0]

    def close(self) -> None:
        self._session.display.close()

    def _info(self, turn: Turn) -> dict[str, Any]:
        info = {"action_mask": turn.masks[0].copy()} if self._session.layout.choices else {}
        if self._session.is_macro:
            info["decides"] = self._deciders[turn.accounts.item(DECIDES)]
        if turn.accounts.item(ENDING) != UNDER_WAY:
            info |= self._session.verdicts([0])[0]
        return info
