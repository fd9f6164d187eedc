"""A batch of worlds: the arrays that the loop plays on."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from keepaway.envs.loop import ANSWERED, Episode, Setup, advance
from keepaway.envs.options import VISIONS, Options
from keepaway.players.features import feature_names
from keepaway.players.mind import Mind, Track
from keepaway.players.model import make_model
from keepaway.players.seeing import MOST_LANDMARKS
from keepaway.policies.choices import KEEPER_POLICIES
from keepaway.records import zeros
from keepaway.sim.params import Params, filled
from keepaway.sim.player_types import PlayerType, default_type
from keepaway.sim.state import LEFT, RIGHT, Player, World
from keepaway.sim.vision import MAX_LINES, Sighting

# Python hears Ctrl-C only between calls. This much takes under 0.2 s at any team size.
_PLAYER_CYCLES_PER_CALL = 100_000


class Batch:
    """Worlds that each play one episode at a time. An episode depends on its seed and number alone."""

    def __init__(self, options: Options, size: int, observed: bool = False) -> None:
        values = options.server_values()
        keepers, takers = len(options.keepers), len(options.takers)
        self._setups = zeros(Setup, 1)
        self.setup.model = make_model(filled(Params, values))
        self.setup.true_vision = options.vision == "true"
        self.setup.max_cycles = options.max_cycles
        self.setup.observed = observed
        self._policies = np.array([KEEPER_POLICIES.index(name) for name in options.keepers], np.int64)

        count = keepers + takers
        self._new_players, self._new_minds = zeros(Player, count), zeros(Mind, count)
        self._new_players["side"] = self._new_minds["side"] = [LEFT] * keepers + [RIGHT] * takers
        self._new_minds["me"] = [*range(keepers), *range(takers)]
        self._new_minds["team_size"] = [keepers] * keepers + [takers] * takers
        self._new_minds["effort"] = values["effort_init"]
        self._new_players["number"] = self._new_minds["me"] + 1
        self._new_players["version"] = VISIONS[options.vision][0]
        self._new_players["type"] = filled(PlayerType, default_type(values))

        self.episodes, self.worlds = zeros(Episode, size), zeros(World, size)
        self.players, self.minds = zeros(Player, size, count), zeros(Mind, size, count)
        self.tracks = zeros(Track, size, count, count)
        self.features = np.zeros((size, keepers, len(feature_names(keepers, takers))), np.float32)
        self._picture = zeros(Sighting, MOST_LANDMARKS + count + MAX_LINES)

    @property
    def setup(self) -> Setup:
        return cast(Setup, self._setups[0])

    def start(self, seed: int, numbers: Sequence[int]) -> None:
        """Give each world a new episode."""
        # As bytes, since numpy copies records field by field.
        for records in (self.episodes, self.worlds, self.tracks):
            records.view(np.uint8)[...] = 0
        self.players.view(np.uint8)[...] = self._new_players.view(np.uint8)
        self.minds.view(np.uint8)[...] = self._new_minds.view(np.uint8)
        self.episodes["seed"], self.episodes["number"] = seed, numbers

    def answer(self, world: int, choice: int) -> None:
        """Give the choice that a world is asking for."""
        episode = self.episodes[world]
        episode.answer, episode.stage = choice, ANSWERED

    def advance(self, cycles: int | None = None) -> bool:
        """Play on for a moment, or for some cycles in all. Tell whether every world is now over or asking."""
        return advance(
            self._setups,
            self._policies,
            self.episodes,
            self.worlds,
            self.players,
            self.minds,
            self.tracks,
            self.features,
            self._picture,
            _PLAYER_CYCLES_PER_CALL // len(self._new_players) if cycles is None else cycles,
        )
