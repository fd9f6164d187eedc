"""A batch of worlds: the arrays that the loop plays on."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keepaway.envs.accounts import ACCOUNT_WIDTH, settle
from keepaway.envs.advice import advise
from keepaway.envs.base_options import VISIONS
from keepaway.envs.layout import Layout
from keepaway.envs.loop import advance
from keepaway.envs.options import AGENT, Options
from keepaway.envs.seats import NEW, Look, Seat, Setup
from keepaway.envs.tape import NO_TAPE, Tape, Words
from keepaway.players.mind import Track
from keepaway.players.model import make_model
from keepaway.players.percepts import percept_scales
from keepaway.players.skills import SITUATIONS
from keepaway.policies.choices import OUTSIDE, PLUGGED, RANDOM_COMMANDS
from keepaway.policies.interface import COMMANDS, LEVELS, MACRO, QSR, SEE, UserPolicy
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.relational.relations_view import relations_plug
from keepaway.records import zeros
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.params import Params, Values, filled
from keepaway.sim.player_types import PlayerType
from keepaway.sim.state import LEFT, RIGHT, Player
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
        layouts, self._sport, self._sizes = options.layouts, options.sport, options.sizes
        self._setups, self.seats = zeros(layouts.setup, 1), zeros(layouts.seat, count)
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
        self._seat_pupils()
        self._seat_commanding_scripts(options)
        self.setup.senses = not self.setup.true_vision or bool(self.seats["keeps_percepts"].any())
        options.furnish(self.setup, self.seats)

        self.episodes, self.worlds = zeros(layouts.episode, size), zeros(layouts.world, size)
        self.players, self.minds = zeros(Player, size, count), zeros(self._sport.mind, size, count)
        self.tracks = zeros(Track, size, count, count)
        self.observations = np.zeros((size, self._observed()), np.float32)
        self.actions = np.zeros((size, max(1, self.seats["action_end"].max())), np.float32)
        self._moment = max(size, _PLAYER_CYCLES_PER_CALL // count)
        self._pictures = zeros(Sighting, count, LANDMARK_COUNT + count + MAX_LINES)
        self._desks, self._looks = zeros(layouts.desk, 1), zeros(Look, count)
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

    @property
    def arrays(self) -> tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any, Any]:
        """All that acting needs: the setup, the seats, those that are `changing`, and a desk."""
        return self._setups, self.seats, *self.changing, self._desks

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
        for seat in self.seats:
            self._keep_percepts_of(seat)
        added = self._observed() - self.observations.shape[1]
        self.observations = np.pad(self.observations, ((0, 0), (0, added)), constant_values=np.nan)

    def _keep_percepts_of(self, seat: Seat) -> None:
        if not seat.keeps_percepts:
            seat.keeps_percepts, seat.percepts_start = True, self._observed()
            seat.percepts_end = seat.percepts_start + len(percept_scales(self.setup.model, len(self.seats)))

    def _observed(self) -> int:
        """The columns of the observations that are in use."""
        return int(max(self.seats["observation_end"].max(), self.seats["percepts_end"].max()))

    def settle(self, party: Party, max_steps: int) -> tuple[Any, Any, Any]:
        """The masks, accounts and rewards of the caller's step."""
        size, agents = len(self.episodes), len(party.slots)
        masks = np.empty((size, agents, party.layout.choices), np.int8)
        accounts, rewards = np.empty((size, ACCOUNT_WIDTH), np.int64), np.empty((size, agents + 1))
        state = self._setups, self.episodes, self.worlds, self.players
        settle(*state, party.slots, max_steps, party.masks, masks, accounts, rewards)
        return masks, accounts, rewards

    def follow_states(self, width: int) -> NDArray[np.float32]:
        """Make room for the state that each world is to take on, at its start and after each step."""
        self.setup.followed, self.setup.glimpses = self.actions.shape[1], False
        self.actions = np.pad(self.actions, ((0, 0), (0, width)))
        return self.actions[:, -width:]

    def _advance(self, tape: Words, cycles: int) -> bool:
        return advance(*self.arrays, self._looks, self._pictures, tape, cycles)

    def advise(self, party: Party, scripts: int) -> NDArray[np.float32]:
        advice = np.zeros((len(self.episodes), len(party.slots), party.layout.action_width), np.float32)
        state = self._setups, self.seats, self.episodes, self.minds, self.tracks, self.actions, self._desks
        advise(*state, party.slots, scripts, advice)
        return advice

    def _describe_players(self, options: Options, values: Values) -> None:
        keepers, takers = options.sizes
        players, minds = self.seats["new_player"], self.seats["new_mind"]
        players["side"] = minds["side"] = [LEFT] * keepers + [RIGHT] * takers
        minds["me"] = [*range(keepers), *range(takers)]
        minds["team_size"] = [keepers] * keepers + [takers] * takers
        minds["effort"] = values["effort_init"]
        players["number"] = minds["me"] + 1
        players["version"] = VISIONS[options.vision][0]
        types, players["type_id"] = options.types()
        for seat in self.seats:
            seat.new_player.type = filled(PlayerType, types[seat.new_player.type_id])

    def _describe_starts(self, options: Options) -> None:
        setup = self.setup
        setup.random_corner, setup.bodies_drawn = options.starts == "random_corner", True
        for name, (x, y, *body) in ({} if isinstance(options.starts, str) else options.starts).items():
            if name == "ball":
                setup.ball_placed, setup.ball_start = True, complex(x, y)
            else:
                seat = self.seats[options.names.index(name)]
                seat.placed, seat.start, seat.faced, seat.body = True, complex(x, y), bool(body), sum(body)

    def _layout(self, observations: str, actions: str) -> Layout:
        return Layout(self._sport, self.setup.model, self._sizes, observations, actions)

    def _give_action_row(self, seat: Seat, level: int, memory: int = 0) -> None:
        seat.level, seat.action_start = level, self.seats["action_end"].max()
        width = len(self._sport.command_names) if level == COMMANDS else 1
        seat.action_end = seat.action_start + width + memory

    def _seat_pupils(self) -> None:
        """The loop plays them without Python, and without a first glimpse, as it does the scripts."""
        for slot, pupil in self._pupils.items():
            seat = self.seats[slot]
            seat.script, seat.skills = PLUGGED, self._layout("features", pupil.actions).skills(slot).ravel()
            seat.hands_percepts, seat.paced = pupil.takes_percepts, pupil.is_paced
            self._give_action_row(seat, LEVELS[pupil.actions], pupil.memory_width)
            if pupil.observations == "see":
                self._keep_percepts_of(seat)

    def _seat_commanding_scripts(self, options: Options) -> None:
        """Those that use no skills draw their commands, or read them from their percepts."""
        for seat, player in zip(self.seats, options.players, strict=True):
            if player in self._sport.commanding_scripts:
                seat.level = COMMANDS
                if seat.script == RANDOM_COMMANDS:
                    self._give_action_row(seat, COMMANDS)
                else:
                    seat.paced = True
                    self._keep_percepts_of(seat)

    def _seat_parties(self, options: Options) -> dict[Any, Party]:
        slots: dict[Any, list[int]] = {}
        for slot, player in enumerate(options.players):
            scripts = self._sport.scripts
            self.seats[slot].script = scripts.index(player) if player in scripts else OUTSIDE
            if player == AGENT or (isinstance(player, UserPolicy) and slot not in self._pupils):
                slots.setdefault(id(player.player) if isinstance(player, UserPolicy) else AGENT, []).append(
                    slot
                )
                self.setup.outsiders |= 1 << slot
        parties, observed, acted = {}, 0, 0
        for who, own in slots.items():
            player = options.players[own[0]]
            source = player if isinstance(player, UserPolicy) else options
            layout = self._layout(source.observations, source.actions)
            parties[AGENT if who == AGENT else own[0]] = Party(layout, own, observed, acted)
            for slot in own:
                seat = self.seats[slot]
                seat.level, seat.shown, seat.skills = layout.level, layout.view, layout.skills(slot).ravel()
                seat.masked = who != AGENT or layout.choices > 0
                seat.observation_start, seat.action_start = observed, acted
                observed, acted = observed + len(layout.feature_names), acted + layout.action_width
                seat.observation_end, seat.action_end = observed, acted
                seat.keeps_percepts = layout.view == SEE
                seat.view_end = observed - layout.match_width
                seat.percepts_start, seat.percepts_end = seat.observation_start, seat.view_end
        return parties
