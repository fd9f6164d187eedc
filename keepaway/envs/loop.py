"""The one game loop. It plays a batch of worlds, and can stop and resume at any decision or cycle."""

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.acting import act
from keepaway.envs.asking import ask, flush, show
from keepaway.envs.following import follow
from keepaway.envs.perception import reveal, see_late, sense
from keepaway.envs.seats import (
    GLIMPSED,
    NEW,
    OVER,
    PLAYING,
    TRAIL_LENGTH,
    Desk,
    Episode,
    Game,
    Look,
    Room,
    Seat,
    Setup,
)
from keepaway.envs.starts import begin, keep_up
from keepaway.envs.tape import Words, add_frame, record_commands, record_end
from keepaway.hints import fetch_ahead, from_the_start, rarely
from keepaway.jit import entry, kernel
from keepaway.overrides import overridable
from keepaway.players.mind import Mind, Tracks
from keepaway.records import Rows
from keepaway.sim.cycle import step
from keepaway.sim.endings import CUT_OFF, UNDER_WAY
from keepaway.sim.state import Players, World
from keepaway.sim.vision import Picture

# With more, each world is fetched from memory while the one before it plays.
_PLAYERS_IN_CACHE = 8_000


@entry
def advance(
    setups: Rows[Setup],
    seats: Rows[Seat],
    episodes: Rows[Episode],
    worlds: Rows[World],
    players: Rows[Players],
    minds: Rows[Rows[Mind]],
    tracks: Rows[Rows[Tracks]],
    observations: NDArray[np.float32],
    actions: NDArray[np.float32],
    desks: Rows[Desk],
    looks: Rows[Look],
    pictures: Rows[Picture],
    tape: Words,
    cycles: int,
) -> bool:
    """Play each world until it is over or asks, for at most `cycles` in all. Tell whether all got there.

    A world always stops with its players having sensed the present state, and not yet acted on it.

    Args:
        setups: (1,), which numba takes in several times faster than a bare record.
        seats: (players,).
        episodes, worlds: (worlds,).
        players, minds: (worlds, players).
        tracks: (worlds, players, players), each player's beliefs about all.
        observations, actions: (worlds, columns), for the seats that are played from Python.
        desks, looks, pictures: room to work in, (1,) and twice (players,).
        tape: NO_TAPE, or one with room for `cycles`.
    """
    setup, seats, looks, pictures = (
        setups[0],
        from_the_start(seats),
        from_the_start(looks),
        from_the_start(pictures),
    )
    players, minds, tracks = from_the_start(players), from_the_start(minds), from_the_start(tracks)
    model, room = setup.model, Room(desks[0], looks, pictures)
    outgrows_cache = len(episodes) * len(seats) > _PLAYERS_IN_CACHE
    for at in range(len(episodes)):
        episode, world = episodes[at], worlds[at]
        game = Game(episode, world, players[at], minds[at], tracks[at], observations[at], actions[at])
        while episode.stage in (NEW, GLIMPSED) or (episode.stage == PLAYING and not episode.asked):
            # A first observation must not be blank. So the start is played once before with every eye open,
            # and only the observations are kept.
            glimpse, glimpsed = episode.stage == NEW and setup.glimpses, episode.stage == GLIMPSED
            if episode.stage != PLAYING:
                begin(setup, seats, game, glimpse)
            elif cycles <= 0:
                flush(setup, seats, room.desk.queue, observations)
                return False
            else:
                cycles -= 1

                following = min(at + 1, len(episodes) - 1)
                if outgrows_cache:
                    fetch_ahead(minds[following])
                    fetch_ahead(players[following])
                if rarely(len(tape) > 0):
                    add_frame(tape, game)
                act(setup, seats, game, room.desk)
                if rarely(len(tape) > 0):
                    record_commands(tape, game, room.desk.deeds)
                if outgrows_cache:
                    fetch_ahead(tracks[following])
                if setup.senses:
                    see_late(model, seats, game, room)
                step(model.params, world, game.players)
            if rarely(setup.followed > 0):
                follow(world, game.players, game.actions, setup.followed)
            keep_up(setup, game)
            episode.trail[world.steps % TRAIL_LENGTH] = world.ball.pos
            if setup.senses:
                sense(setup, seats, game, room)
            if setup.true_vision:
                reveal(game)
            if world.ending != UNDER_WAY or world.steps >= setup.max_cycles:
                end_episode(episode, world)
            if setup.outsiders and ask(setup, seats, game):
                show(setup, seats, game, at, glimpsed, room.desk.queue, observations)
            if rarely(len(tape) > 0) and episode.stage == OVER:
                flush(setup, seats, room.desk.queue, observations)
                add_frame(tape, game)
                record_end(tape, game, world.ending)
            if glimpse:
                episode.stage = GLIMPSED
    flush(setup, seats, room.desk.queue, observations)
    return True


@overridable
def cut_off(world: World) -> None:
    world.ending = CUT_OFF


@kernel
def end_episode(episode: Episode, world: World) -> None:
    """If the referee has not ended it, it is cut off."""
    if world.ending == UNDER_WAY:
        cut_off(world)
    episode.stage, episode.asked = OVER, 0
    episode.finished += 1
    episode.finished_cycles += world.steps
