"""When a world must stop for Python, and what the seats played from there are shown."""

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.seats import PLAYING, Game, Queue, Seat, Setup, model_of, observation_of
from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.lanes import WIDTH
from keepaway.overrides import overridable
from keepaway.players.egocentric import write_beliefs, write_match
from keepaway.players.features import copy_features, enter_beliefs, work_out_features
from keepaway.players.mind import is_known
from keepaway.players.skills import size_up
from keepaway.plugs import call
from keepaway.policies.choices import OUTSIDE
from keepaway.policies.interface import BELIEF, FEATURES, MACRO, QSR
from keepaway.policies.roles import must_choose
from keepaway.records import Rows


@kernel
def ask(setup: Setup, seats: Rows[Seat], game: Game) -> bool:
    """Note whose actions are needed from Python, and tell whether the world is to stop."""
    episode = game.episode
    for index in range(len(seats)):
        seat, mind, tracks = seats[index], game.minds[index], game.tracks[index]
        if seat.masked:
            episode.situations[index] = size_up(model_of(setup, seat), mind, tracks)
        if seat.script == OUTSIDE and episode.stage == PLAYING:
            needed = seat.level != MACRO or must_choose(mind, tracks, episode.situations[index])
            episode.asked |= needed << index
    return episode.stage != PLAYING or episode.asked != 0


@kernel
def show(
    setup: Setup,
    seats: Rows[Seat],
    game: Game,
    at: int,
    glimpsed: bool,
    queue: Queue,
    observations: NDArray[np.float32],
) -> None:
    """Write the observations of the world `at`."""
    for index in range(len(seats)):
        seat, mind, tracks = seats[index], game.minds[index], game.tracks[index]
        if seat.script != OUTSIDE or (glimpsed and seat.level != MACRO and not is_known(tracks[mind.me])):
            continue
        model = model_of(setup, seat)
        write_match(model, mind, tracks, game.observations[: seat.observation_end])
        if seat.shown == BELIEF:
            write_beliefs(model, mind, tracks, observation_of(game, seat))
        elif seat.shown == FEATURES:
            show_features(setup, seats, game, at, index, queue, observations)
        elif rarely(seat.shown == QSR):
            call(seat.viewer, model, mind, tracks, observation_of(game, seat))


@overridable
def show_features(
    setup: Setup,
    seats: Rows[Seat],
    game: Game,
    at: int,
    index: int,
    queue: Queue,
    observations: NDArray[np.float32],
) -> None:
    """They wait in `queue` until it is full, or `flush`ed."""
    if queue.length == WIDTH:
        flush(setup, seats, queue, observations)
    enter_beliefs(game.minds[index], game.tracks[index], queue.sheet, queue.length)
    queue.worlds[queue.length], queue.seats[queue.length] = at, index
    queue.length += 1


@kernel
def flush(setup: Setup, seats: Rows[Seat], queue: Queue, observations: NDArray[np.float32]) -> None:
    if queue.length:
        work_out_features(setup.model, seats[0].new_mind.team_size, len(seats), queue.sheet)
    for lane in range(queue.length):
        seat = seats[queue.seats[lane]]
        copy_features(
            queue.sheet, lane, observations[queue.worlds[lane], seat.observation_start : seat.observation_end]
        )
    queue.length = 0
