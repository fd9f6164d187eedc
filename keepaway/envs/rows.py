"""The view of single-agent libraries, in which a batch is rows with one observation and one action each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.accounts import DECIDES, ENDING, LAST_TO_DECIDE, end_flags
from keepaway.envs.adapter import Adapter
from keepaway.envs.session import Outcome, Session, Snapshot
from keepaway.sim.endings import ENDING_NAMES

MAX_WORLDS = 65_536

_ENDING_NAMES = np.array([ENDING_NAMES.get(code) for code in range(len(ENDING_NAMES) + 1)], object)


class Turn(NamedTuple):
    """`accounts` and `rewards` have one row for each world, and the others one for each row."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    accounts: NDArray[np.int64]
    rewards: NDArray[np.float64]


class RowAdapter(Adapter):
    """Under macro actions a row is whichever agent of a world must decide.

    Otherwise it is a world's agents joined end to end, or with `row_per_agent` each of them alone.
    """

    def __init__(self, session: Session, row_per_agent: bool = False) -> None:
        agents, layout = len(session.agents), session.layout
        self._rows_per_world = agents if row_per_agent and not session.is_macro else 1
        self._players = 1 if row_per_agent or session.is_macro else agents
        super().__init__(session, joined=self._players > 1)
        self._row_count = session.size * self._rows_per_world
        self._observation_space = layout.observation_space(self._players)
        self._action_space = layout.action_space(self._players)
        self._action_shape: Any = self._action_space.shape
        # A row that stands for several agents is paid the mean of the first one's team.
        self._payees = slice(agents) if self._rows_per_world > 1 else slice(agents, None)
        if session.is_macro and len(set(session.sides)) > 1:
            raise InputError(
                "under macro actions a row plays for one team: for both, use skills, commands or PettingZoo"
            )
        self._deciders = np.array([*session.agents, None], object)  # NOBODY is -1.
        self._worlds = np.arange(session.size)
        self._turn: Turn | None = None

    def set_state(self, state: Snapshot) -> None:
        super().set_state(state)
        self._as_rows(self._session.play())

    def _seeds_from(self, seed: object) -> NDArray[np.int64]:
        """World i plays the episodes of seed + i, as the libraries' own batches do."""
        size = self._session.size
        return checks.whole_number("seed", seed, 0, checks.MAX_SEED - size + 1) + self._worlds

    def _hand_in(self, actions: object, rows: tuple[int, ...]) -> None:
        session, label = self._session, "the actions" if rows else "the action"
        session.check_started()
        session.hand_in(session.layout.checked(label, actions, (*rows, *self._action_shape)))

    def _as_rows(self, outcome: Outcome) -> Turn:
        observations, masks, accounts, rewards = outcome
        if not self._session.is_macro:
            rows = self._row_count
            observations, masks = observations.reshape(rows, -1), masks.reshape(rows, masks.size // rows)
        elif len(accounts) == 1:  # A slice is much quicker than the general case.
            agent = accounts.item(LAST_TO_DECIDE)
            observations, masks = observations[:, agent], masks[:, agent]
        else:
            deciding = self._worlds, accounts[:, LAST_TO_DECIDE]
            observations, masks = observations[deciding], masks[deciding]
        self._turn = Turn(observations, masks, accounts, rewards)
        return self._turn

    def _rewards(self, turn: Turn) -> NDArray[np.float64]:
        return turn.rewards[:, self._payees].reshape(-1)

    def _decides(self, turn: Turn) -> NDArray[np.object_]:
        return self._deciders[turn.accounts[:, DECIDES]]

    def _endings(self, turn: Turn) -> tuple[NDArray[np.object_], NDArray[np.bool_], NDArray[np.bool_]]:
        """For each world: the ending's name or None, whether it terminates, and whether it truncates."""
        endings = turn.accounts[:, ENDING]
        return _ENDING_NAMES[endings], *end_flags(endings)

    def _last_turn(self) -> Turn:
        self._session.check_started()
        assert self._turn is not None
        return self._turn

    def _masks(self) -> NDArray[np.bool_]:
        if not self._session.layout.choices:
            raise InputError("commands are continuous and have no mask; macro actions and skills have one")
        return self._last_turn().masks.astype(bool)

    def _advice(self, scripts: tuple[str, ...], by_team: dict[str, Any]) -> NDArray[Any]:
        advice = self._session.advice(scripts, by_team)
        if self._session.is_macro:
            advice = advice[self._worlds, self._last_turn().accounts[:, LAST_TO_DECIDE]]
        return advice.reshape(self._row_count, *self._action_shape)


def check_worlds(count: object) -> int:
    return checks.whole_number("num_envs", count, 1, MAX_WORLDS)
