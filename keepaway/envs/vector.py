"""The native Gymnasium vector environment, which `gymnasium.make_vec` gives."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.accounts import ENDING
from keepaway.envs.adapter import metadata
from keepaway.envs.rows import RowAdapter, Turn, check_worlds
from keepaway.envs.session import Session
from keepaway.sim.endings import UNDER_WAY

Flags = NDArray[np.bool_]
Infos = dict[str, Any]


class KeepawayVectorEnv(RowAdapter, VectorEnv[NDArray[np.float32], Any, Any]):
    """A row for each world, as in the single environment. All are stepped in one compiled call."""

    metadata = metadata(autoreset_mode=AutoresetMode.NEXT_STEP)

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            names = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(checks.choice("autoreset_mode", autoreset_mode, names))
        session = Session(check_worlds(num_envs), render_mode, **options)
        super().__init__(session)
        if max_episode_steps not in (None, -1):
            session.max_steps = checks.whole_number("max_episode_steps", max_episode_steps, 1, 10**18)
        self.num_envs, self.autoreset_mode = session.size, autoreset_mode
        self.metadata |= {"autoreset_mode": autoreset_mode}
        self.single_observation_space, self.single_action_space = self._observation_space, self._action_space
        self.observation_space = batch_space(self._observation_space, self.num_envs)
        self.action_space = batch_space(self._action_space, self.num_envs)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Infos]:
        """`seed` is one for the first world, or a list. `options["reset_mask"]` picks the worlds to reset."""
        session, chosen = self._session, self._chosen(options)
        if isinstance(seed, list | tuple | np.ndarray):
            if len(seed) != self.num_envs:
                raise InputError(
                    f"give one seed, or one for each of the {self.num_envs} worlds, not {len(seed)}"
                )
            seeds = np.array([-1 if one is None else checks.seed(one) for one in seed])
        else:
            seeds = np.full(self.num_envs, -1) if seed is None else self._seeds_from(seed)
            VectorEnv.reset(self, seed=None if seed is None else int(seeds[0]))
        seeded = chosen & (seeds >= 0)
        session.restart(seeds[seeded], seeded)
        turn = self._as_rows(session.reset(None, chosen & ~seeded))
        return turn.observations, self._infos(turn, chosen)

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], Flags, Flags, Infos]:
        session, ended = self._session, self._last_turn().accounts[:, ENDING] != UNDER_WAY
        restarts = ended.any()
        if restarts and self.autoreset_mode == AutoresetMode.DISABLED:
            raise InputError(
                f"the episode of world {ended.argmax()} is over; reset it with options={{'reset_mask': ...}}"
            )
        self._hand_in(actions, (self.num_envs,))
        if restarts:
            session.restart(None, ended)
        turn = self._as_rows(session.play())
        rewards, (names, terminated, truncated) = self._rewards(turn), self._endings(turn)
        everyone, ended = np.ones(self.num_envs, bool), terminated | truncated
        if not ended.any():
            return turn.observations, rewards, terminated, truncated, self._infos(turn, everyone)
        ending = {"ending": names} | session.results()
        ending |= {f"_{name}": ended.copy() for name in ending}
        if self.autoreset_mode != AutoresetMode.SAME_STEP:
            return turn.observations, rewards, terminated, truncated, self._infos(turn, everyone) | ending
        last = np.full(self.num_envs, None)
        for world in np.flatnonzero(ended):
            last[world] = turn.observations[world].copy()
        final = {"final_obs": last, "final_info": self._infos(turn, ended) | ending}
        final |= {f"_{name}": ended.copy() for name in final}
        turn = self._as_rows(session.reset(None, ended))
        return turn.observations, rewards, terminated, truncated, self._infos(turn, everyone) | final

    def action_masks(self) -> Flags:
        return self._masks()

    def state(self) -> NDArray[np.float32]:
        """The true state of each world, whatever the players can sense."""
        return self._session.states()

    def scripted_actions(self, *scripts: str, **by_team: str) -> NDArray[Any]:
        """What built-in policies would do now in the agents' places, as `step` takes it."""
        return self._advice(scripts, by_team)

    def render(self) -> Any:
        return tuple(self._frames()) if self.render_mode == "rgb_array" else None

    def close_extras(self, **kwargs: Any) -> None:
        self._session.display.close()

    def _chosen(self, options: dict[str, Any] | None) -> Flags:
        if not options or "reset_mask" not in options:
            return np.ones(self.num_envs, bool)
        chosen = np.asarray(options["reset_mask"])
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans")
        if not (self._session.started or chosen.all()):
            raise InputError("the first reset must be of all the worlds")
        return chosen

    def _infos(self, turn: Turn, given: Flags) -> Infos:
        """Gymnasium wants each entry to come with one that tells which worlds have it."""
        infos: Infos = {"action_mask": turn.masks.copy()} if self._session.layout.choices else {}
        if self._session.is_macro:
            infos["decides"] = self._decides(turn)
        return infos | {f"_{name}": given.copy() for name in infos}
