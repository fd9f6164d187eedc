"""A batch of worlds: the arrays that the loop plays on."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keepaway.envs.advice import advise
from keepaway.envs.layout import Layout
from keepaway.envs.loop import advance
from keepaway.envs.options import AGENT, VISIONS, Options
from keepaway.envs.seats import NEW, Desk, Episode, Look, Seat, Setup
from keepaway.envs.tape import NO_TAPE, Tape, Words
from keepaway.players.command_box import COMMAND_NAMES
from keepaway.players.mind import Mind, Track
from keepaway.players.model import make_model
from keepaway.players.percepts import percept_scales
from keepaway.players.skills import SITUATIONS
from keepaway.policies.choices import OUTSIDE, PLUGGED, SCRIPTS
from keepaway.policies.interface import COMMANDS, LEVELS, MACRO, QSR, SEE, UserPolicy
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.relational.relations_view import relations_plug
from keepaway.records import zeros
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.params import Params, Values, filled
from keepaway.sim.player_types import PlayerType, default_type
from keepaway.sim.state import LEFT, RIGHT, Player, World
from keepaway.sim.vision import MAX_LINES, Sighting

# Python hears Ctrl-C only between calls. This much takes under 0.2 s at any team size.
_PLAYER_CYCLES_PER_CALL = 100_000

ALL = slice(None)


class Party:
    """The seats that the caller, or one Python object, plays. Their columns lie side by side."""

    def __init__(self, layout: Layout, slots: list[int], first_observation: int, first_action: int) -> None:
        self.layout, self.slots, self.bits = layout, np.array(slots), sum(1 << slot for slot in slots)
        self.observations = slice(
            first_observation, first_observation + len(slots) * len(layout.feature_names)
        )
        self.actions = slice(first_action, first_action + len(slots) * layout.action_width)
        # A row for each situation of each seat.
        self.masks = np.concatenate([layout.masks(slot) for slot in slots])
        self.first_masks = len(SITUATIONS) * np.arange(len(slots))


class Batch:
    """Worlds that each play one episode at a time. An episode depends on its seed and number alone.

    Attributes:
        parties: the caller's under AGENT, and each object's under its first slot.
    """

    def __init__(self, options: Options, size: int) -> None:
        values, count = options.server_values(), len(options.players)
        self._setups, self.seats = zeros(Setup, 1), zeros(Seat, count)
        self.setup.model = make_model(filled(Params, values))
        self.setup.true_vision = options.vision == "true"
        self.setup.max_cycles = options.max_cycles
        self._describe_players(options, values)
        self._describe_starts(options)
        self._pupils = {
            slot: player.player
            for slot, player in enumerate(options.players)
            if isinstance(player, UserPolicy)
            and isinstance(player.player, Performer)
            and player.player.is_compiled
        }
        self.parties = self._seat_parties(options)
        self.setup.glimpses = not self.setup.true_vision and bool((self.seats["level"] != MACRO).any())
        self._seat_pupils(len(options.keepers), len(options.takers))

        self.episodes, self.worlds = zeros(Episode, size), zeros(World, size)
        self.players, self.minds = zeros(Player, size, count), zeros(Mind, size, count)
        self.tracks = zeros(Track, size, count, count)
        self.observations = np.zeros((size, self.seats["observation_end"].max()), np.float32)
        self.actions = np.zeros((size, max(1, self.seats["action_end"].max())), np.float32)
        self._moment = max(size, _PLAYER_CYCLES_PER_CALL // count)
        self._pictures = zeros(Sighting, count, LANDMARK_COUNT + count + MAX_LINES)
        self._desks, self._looks = zeros(Desk, 1), zeros(Look, count)
        self.tape: Tape | None = None
        self._plug_in()

    def __getstate__(self) -> dict[str, Any]:
        """A copy plays on unrecorded."""
        return vars(self) | {"tape": None, "_plugs": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._plug_in()

    def _plug_in(self) -> None:
        """Sockets hold bare addresses, so each batch has plugs of its own."""
        pilots = {pupil: pupil.plug() for pupil in set(self._pupils.values())}
        self._plugs = [*pilots.values()]
        for slot, pupil in self._pupils.items():
            pilots[pupil].plug_into(self.seats[slot].pilot)
        for seat in self.seats:
            if seat.shown == QSR:
                self._plugs.append(relations_plug(self.setup.model, len(self.seats)))
                self._plugs[-1].plug_into(seat.viewer)

    @property
    def setup(self) -> Setup:
        return cast(Setup, self._setups[0])

    @property
    def changing(self) -> tuple[Any, Any, Any, Any, Any, Any, Any]:
        """The arrays that hold all that play changes, in the order that the loop takes them."""
        return (
            self.episodes,
            self.worlds,
            self.players,
            self.minds,
            self.tracks,
            self.observations,
            self.actions,
        )

    def start(self, seeds: ArrayLike, numbers: ArrayLike, worlds: Any = ALL) -> None:
        """Give worlds a new episode each, which begins at the next `advance`."""
        self.leave(worlds)
        episodes = self.episodes
        episodes["seed"][worlds], episodes["number"][worlds] = seeds, numbers
        episodes["stage"][worlds], episodes["asked"][worlds] = NEW, 0

    def advance(self, cycles: int | None = None) -> bool:
        """Play on for a moment, or for some cycles in all. Tell whether every world is now over or asking."""
        left, tape = self._moment if cycles is None else cycles, self.tape
        if not tape:
            return self._advance(NO_TAPE, left)
        while left > (room := tape.make_room(len(self.episodes))):
            if self._advance(tape.words, room):
                return True
            left -= room
        return self._advance(tape.words, left)

    def leave(self, worlds: Any = ALL, cut_off: bool = False) -> None:
        """Tell the tape, if there is one, that the present episodes of some worlds go no further."""
        if self.tape:
            self.tape.end_episodes(self.changing, np.arange(len(self.episodes))[worlds].reshape(-1), cut_off)

    def keep_percepts(self) -> None:
        """Keep every player's raw senses among the observations. They are NaN until they are next sensed."""
        width = len(percept_scales(self.setup.model, len(self.seats)))
        for seat in self.seats:
            if not seat.keeps_percepts:
                seat.keeps_percepts, seat.percepts_start = True, self.observations.shape[1]
                seat.percepts_end = seat.percepts_start + width
                self.observations = np.pad(self.observations, ((0, 0), (0, width)), constant_values=np.nan)

    def follow_states(self, width: int) -> NDArray[np.float32]:
        """Make room for the state that each world is to take on, at its start and after each step."""
        self.setup.followed, self.setup.glimpses = self.actions.shape[1], False
        self.actions = np.pad(self.actions, ((0, 0), (0, width)))
        return self.actions[:, -width:]

    def _advance(self, tape: Words, cycles: int) -> bool:
        return advance(
            self._setups, self.seats, *self.changing, self._desks, self._looks, self._pictures, tape, cycles
        )

    def advise(self, party: Party, scripts: int) -> NDArray[np.float32]:
        advice = np.zeros((len(self.episodes), len(party.slots), party.layout.action_width), np.float32)
        state = self._setups, self.seats, self.episodes, self.minds, self.tracks, self.actions, self._desks
        advise(*state, party.slots, scripts, advice)
        return advice

    def _describe_players(self, options: Options, values: Values) -> None:
        keepers, takers = len(options.keepers), len(options.takers)
        players, minds = self.seats["new_player"], self.seats["new_mind"]
        players["side"] = minds["side"] = [LEFT] * keepers + [RIGHT] * takers
        minds["me"] = [*range(keepers), *range(takers)]
        minds["team_size"] = [keepers] * keepers + [takers] * takers
        minds["effort"] = values["effort_init"]
        players["number"] = minds["me"] + 1
        players["version"] = VISIONS[options.vision][0]
        players["type"] = filled(PlayerType, default_type(values))

    def _describe_starts(self, options: Options) -> None:
        setup = self.setup
        setup.random_corner = options.starts == "random_corner"
        for name, (x, y, *body) in ({} if isinstance(options.starts, str) else options.starts).items():
            if name == "ball":
                setup.ball_placed, setup.ball_start = True, complex(x, y)
            else:
                seat = self.seats[options.names.index(name)]
                seat.placed, seat.start, seat.faced, seat.body = True, complex(x, y), bool(body), sum(body)

    def _seat_pupils(self, keepers: int, takers: int) -> None:
        """The loop plays them without Python, and without a first glimpse, as it does the scripts."""
        for slot, pupil in self._pupils.items():
            seat, start = self.seats[slot], self.seats["action_end"].max()
            seat.script, seat.level = PLUGGED, LEVELS[pupil.actions]
            seat.action_start, seat.action_end = (
                start,
                start + (len(COMMAND_NAMES) if seat.level == COMMANDS else 1),
            )
            seat.skills = (
                Layout(self.setup.model, keepers, takers, "features", pupil.actions).skills(slot).ravel()
            )

    def _seat_parties(self, options: Options) -> dict[Any, Party]:
        slots: dict[Any, list[int]] = {}
        for slot, player in enumerate(options.players):
            self.seats[slot].script = SCRIPTS.index(player) if player in SCRIPTS else OUTSIDE
            if player == AGENT or (isinstance(player, UserPolicy) and slot not in self._pupils):
                slots.setdefault(id(player.player) if isinstance(player, UserPolicy) else AGENT, []).append(
                    slot
                )
                self.setup.outsiders |= 1 << slot
        parties, observed, acted = {}, 0, 0
        for who, own in slots.items():
            player = options.players[own[0]]
            source = player if isinstance(player, UserPolicy) else options
            sizes = len(options.keepers), len(options.takers)
            layout = Layout(self.setup.model, *sizes, source.observations, source.actions)
            parties[AGENT if who == AGENT else own[0]] = Party(layout, own, observed, acted)
            for slot in own:
                seat = self.seats[slot]
                seat.level, seat.shown, seat.skills = layout.level, layout.view, layout.skills(slot).ravel()
                seat.masked = who != AGENT or layout.choices > 0
                seat.observation_start, seat.action_start = observed, acted
                observed, acted = observed + len(layout.feature_names), acted + layout.action_width
                seat.observation_end, seat.action_end = observed, acted
                seat.keeps_percepts = layout.view == SEE
                seat.percepts_start, seat.percepts_end = seat.observation_start, observed
        return parties
