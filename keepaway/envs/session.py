"""The caller's side of a batch of games. Every environment is a thin adapter over this."""

import json
import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.accounts import ACCOUNT_WIDTH, hand_in, settle
from keepaway.envs.advice import script_bits
from keepaway.envs.batch import ALL
from keepaway.envs.display import Display
from keepaway.envs.games import Games
from keepaway.envs.options import AGENT, check_options
from keepaway.envs.truth import state_scales, write_states
from keepaway.jit import SOURCE_DIGEST
from keepaway.players.features import Row
from keepaway.policies.choices import KEEPER_POLICIES, TAKER_POLICIES
from keepaway.policies.interface import MACRO
from keepaway.sim.task import slot_of

NO_EPISODE = "no episode is under way; call reset() first"
_MOST_EPISODES = 10**18


class Outcome(NamedTuple):
    """Fresh arrays, which the caller may keep."""

    observations: NDArray[np.float32]  # (worlds, agents, features)
    masks: NDArray[np.int8]  # (worlds, agents, choices), of which commands have none
    accounts: NDArray[np.int64]  # (worlds, ACCOUNT_WIDTH)


class Snapshot(NamedTuple):
    """All that play changes, but for the memory of users' objects. It is not for keeping across versions."""

    game: str
    arrays: tuple[bytes, ...]


class Session:
    """Worlds in which a caller plays the slots marked "agent"."""

    def __init__(self, size: int, render_mode: object, /, overlay: object = None, **given: Any) -> None:
        self.options = options = check_options(given, agents=True)
        if AGENT not in options.players:
            raise InputError(
                "an environment needs at least one player played by 'agent'; keepaway.run needs none"
            )
        self.display = Display(render_mode, slot_of("overlay", overlay, options.names))
        self.games = Games(options, size)
        self.batch, self.size = self.games.batch, size
        self._party = party = self.batch.parties[AGENT]
        self.layout, self.is_macro = party.layout, party.layout.level == MACRO
        self.agents = tuple(options.names[slot] for slot in party.slots)
        self.signs: NDArray[np.float64] = np.where(
            party.slots < len(options.keepers), 1.0, -1.0
        )  # Takers pay for every cycle.
        scales = state_scales(self.batch.setup.model, options.names)
        self.state_names, self.state_scales = tuple(scales), np.array([*scales.values()], np.float64)
        self.max_steps = np.iinfo(np.int64).max
        seating = self.batch.seats[["level", "shown"]].tolist()
        self._game = json.dumps(
            [SOURCE_DIGEST, size, seating, options.as_json() | {"max_cycles": None}], sort_keys=True
        )
        self._has_advised = False
        self.started = False
        self.batch.episodes["seed"] = secrets.randbelow(checks.MAX_SEED - size) + np.arange(size)
        self.batch.episodes["number"] = -1

    def reset(self, seeds: Any = None, worlds: Any = ALL) -> Outcome:
        """Play up to the caller's first turn. `seeds` is as for `restart`."""
        self.restart(seeds, worlds)
        return self.play()

    def reset_to(self, seed: int | None, options: object) -> Outcome:
        """As `reset` for one world, where `options["episode"]` can pick any of a seed's episodes."""
        if not isinstance(options, Mapping) or "episode" not in options:
            return self.reset(seed)
        number = checks.whole_number("the episode", options["episode"], 0, _MOST_EPISODES)
        self.batch.start(self.batch.episodes["seed"] if seed is None else seed, number)
        return self.play()

    def restart(self, seeds: Any, worlds: Any) -> None:
        """Give worlds episode 0 of their seeds, or with None the next episode of the seeds that they have."""
        episodes = self.batch.episodes
        if seeds is None:
            self.batch.start(episodes["seed"][worlds], episodes["number"][worlds] + 1, worlds)
        else:
            self.batch.start(seeds, 0, worlds)

    def hand_in(self, actions: Row) -> None:
        """Take checked actions: one for each world under macro actions, and otherwise for each agent too."""
        party, batch = self._party, self.batch
        hand_in(batch.episodes, party.slots, party.actions.start, self.is_macro, actions, batch.actions)
        if self._has_advised:
            self._has_advised = False
            batch.advise(party, 0)

    def play(self) -> Outcome:
        """Play until every world needs the caller or is over."""
        batch, party = self.batch, self._party
        # If a user's object fails, or Ctrl-C is pressed, the worlds are left in mid-step.
        self.started = False
        if self.display.mode == "human":
            self.display.show_play(self.games)
        while not self.games.advance():
            pass
        self.started = True
        masks = np.empty((self.size, len(party.slots), self.layout.choices), np.int8)
        accounts = np.empty((self.size, ACCOUNT_WIDTH), np.int64)
        settle(batch.episodes, batch.worlds, party.slots, self.max_steps, party.masks, masks, accounts)
        observations = batch.observations[:, party.observations].copy()
        return Outcome(observations.reshape(self.size, len(party.slots), -1), masks, accounts)

    def check_started(self) -> None:
        if not self.started:
            raise InputError(NO_EPISODE)

    def states(self) -> NDArray[np.float32]:
        self.check_started()
        states = np.empty((self.size, len(self.state_scales)), np.float32)
        write_states(self.batch.worlds, self.batch.players, self.state_scales, states)
        return states

    def advice(self, keepers: object, takers: object) -> NDArray[Any]:
        """(worlds, agents, *action_shape): what built-in policies would do in the agents' places."""
        self.check_started()
        scripts = (
            checks.choice("keeper policy", keepers, KEEPER_POLICIES),
            checks.choice("taker policy", takers, TAKER_POLICIES),
        )
        advice, self._has_advised = self.batch.advise(self._party, script_bits(*scripts)), True
        return advice[..., 0].astype(np.int64) if self.layout.choices else advice

    def snapshot(self) -> Snapshot:
        self.check_started()
        return Snapshot(self._game, tuple(array.tobytes() for array in self._bytes()))

    def restore(self, snapshot: object) -> None:
        """Call `play` next, which finds the worlds already waiting and describes them."""
        if not isinstance(snapshot, Snapshot):
            raise InputError(f"set_state takes what get_state gave, not a {type(snapshot).__name__}")
        arrays = self._bytes()
        if snapshot.game != self._game or [*map(len, snapshot.arrays)] != [*map(len, arrays)]:
            raise InputError(
                "this state is from an environment with other options, or another number of worlds"
            )
        self.batch.leave()
        for array, content in zip(arrays, snapshot.arrays, strict=True):
            array[:] = np.frombuffer(content, np.uint8)
        self.batch.episodes["label"] = 0
        self._has_advised = bool(self.batch.episodes["advised"].any())

    def _bytes(self) -> list[NDArray[np.uint8]]:
        return [array.reshape(-1).view(np.uint8) for array in self.batch.changing]
