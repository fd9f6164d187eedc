"""The caller's side of a batch of games. Every environment is a thin adapter over this."""

import json
import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.accounts import hand_in
from keepaway.envs.advice import script_bits
from keepaway.envs.batch import ALL
from keepaway.envs.display import Display
from keepaway.envs.games import Games
from keepaway.envs.options import AGENT, check_options
from keepaway.envs.truth import state_scales, write_states
from keepaway.jit import SOURCE_DIGEST
from keepaway.players.features import Row
from keepaway.policies.built_in import load_policy
from keepaway.policies.interface import MACRO
from keepaway.policies.row_generator import RowGenerator
from keepaway.sim.chance import cycle_keys
from keepaway.sim.endings import ENDING_NAMES
from keepaway.sim.task import ROLES, SOCCER, slot_of

NO_EPISODE = "no episode is under way; call reset() first"
_MOST_EPISODES = 10**18
_WINNERS = np.array([None, *ROLES[SOCCER].values()], object)  # By side.


class Outcome(NamedTuple):
    """Fresh arrays, which the caller may keep."""

    observations: NDArray[np.float32]  # (worlds, agents, features)
    masks: NDArray[np.int8]  # (worlds, agents, choices), of which commands have none
    accounts: NDArray[np.int64]  # (worlds, ACCOUNT_WIDTH)
    rewards: NDArray[np.float64]  # (worlds, agents + 1). The last is for a row that stands for all.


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
        self.sides = [options.side_of(slot) for slot in party.slots]
        scales = state_scales(options.game, self.batch.setup.model, options.names)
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
        observations = batch.observations[:, party.observations].copy()
        return Outcome(
            observations.reshape(self.size, len(party.slots), -1), *batch.settle(party, self.max_steps)
        )

    def returns(self) -> NDArray[np.float64]:
        """What the episodes have paid so far, in the shape of the rewards."""
        episodes, sides = self.batch.episodes, np.array(self.sides)
        if self.options.game == SOCCER:
            own = (episodes["worths"] - episodes["first_worths"])[:, self._party.slots]
        else:
            own = episodes["paid"][:, None] * sides
        return np.column_stack([own, own[:, sides == sides[0]].mean(axis=1)])

    def verdicts(self, worlds: Any) -> dict[int, dict[str, Any]]:
        """What the infos say of each of these worlds, whose episodes are over."""
        endings, results = self.batch.worlds["ending"], self.results()
        return {
            world: {"ending": ENDING_NAMES[endings[world]]}
            | {name: checks.plain(own[world]) for name, own in results.items()}
            for world in checks.plain(worlds)
        }

    def results(self) -> dict[str, NDArray[Any]]:
        """For each world of soccer, the score and who has won."""
        if self.options.game != SOCCER:
            return {}
        worlds = self.batch.worlds
        return {"score": worlds["score"].copy(), "winner": _WINNERS[worlds["winner"]]}

    def check_started(self) -> None:
        if not self.started:
            raise InputError(NO_EPISODE)

    def states(self) -> NDArray[np.float32]:
        self.check_started()
        states = np.empty((self.size, len(self.state_scales)), np.float32)
        write_states(self.batch.worlds, self.batch.players, self.state_scales, states)
        return states

    def advice(self, given: tuple[object, ...], named: Mapping[str, object]) -> NDArray[Any]:
        """(worlds, agents, *action_shape): what each team's script would do in the agents' places."""
        self.check_started()
        sport = self.options.sport
        teams = [*sport.teams.values()]
        if len(given) > len(teams) or not named.keys() <= set(teams[len(given) :]):
            raise InputError(f"scripted_actions takes a built-in policy for each of {' and '.join(teams)}")
        chosen = dict.fromkeys(teams, sport.scripts[0]) | dict(zip(teams, given, strict=False)) | {**named}
        names = {
            side: checks.choice(f"{role} policy", chosen[sport.teams[side]], sport.scripts_for(side))
            for side, role in sport.roles.items()
        }
        codes = (
            0 if name in sport.commanding_scripts else sport.scripts.index(name) for name in names.values()
        )
        advice, self._has_advised = self.batch.advise(self._party, script_bits(*codes)), True
        for agent, side in enumerate(self.sides):
            if names[side] in sport.commanding_scripts:
                advice[:, agent] = self._commands_of(names[side], agent)
        return advice[..., 0].astype(np.int64) if self.layout.choices else advice

    def _commands_of(self, name: str, agent: int) -> Any:
        script = load_policy(name, game=self.options.game)
        if (script.observations, script.actions) != (self.options.observations, self.options.actions):
            raise InputError(
                f"{name} can only be asked with observations={script.observations!r} "
                f"and actions={script.actions!r}"
            )
        seat = self.batch.seats[self._party.slots[agent]]
        keys = cycle_keys(
            self.batch.minds["chance"]["counter"][:, self._party.slots[agent]], self.batch.worlds["steps"]
        )
        shown = self.batch.observations[:, seat.observation_start : seat.observation_end].copy()
        return script.act(shown, None, RowGenerator().keyed(keys))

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
