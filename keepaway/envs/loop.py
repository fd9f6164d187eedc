"""The one game loop. It plays a batch of worlds, and can stop and resume at any decision or cycle."""

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.perception import reveal, see_late, sense
from keepaway.jit import entry, kernel
from keepaway.players.features import Row, distance_scale, write_features
from keepaway.players.mind import Mind, Tracks, forget_everything
from keepaway.players.model import Model
from keepaway.players.talk import compose_report
from keepaway.policies.choices import AGENT, HOLD_BALL, choose
from keepaway.policies.roles import keep, must_choose, take
from keepaway.records import Record, Rows
from keepaway.sim.ball_play import kick
from keepaway.sim.chance import POLICY, STARTS, Stream, open_stream, pick, spread
from keepaway.sim.commands import DASH, KICK, TURN, Command
from keepaway.sim.cycle import open_game, step
from keepaway.sim.gaze import opportunities_until_commands, opportunities_until_step
from keepaway.sim.hearing import say
from keepaway.sim.keepaway_referee import CUT_OFF, UNDER_WAY, start_episode
from keepaway.sim.running import dash, turn, turn_neck
from keepaway.sim.state import Players, World, set_body
from keepaway.sim.vision import Picture

# Values of `Episode.stage`. Zeroed records are NEW.
NEW, SENSING, ACTING, ASKING, ANSWERED, OVER = range(6)


class Setup(Record):
    """What all the worlds of a batch share."""

    model: Model
    true_vision: bool
    max_cycles: int
    observed: bool  # Whether keepers' features are written each time that a world stops.


class Episode(Record):
    seed: int
    number: int
    stage: int
    turn: int  # The player who acts next, or whose choice is asked for.
    answer: int
    starts: Stream


@entry
def advance(
    setups: Rows[Setup],
    policies: Rows[int],
    episodes: Rows[Episode],
    worlds: Rows[World],
    players: Rows[Players],
    minds: Rows[Rows[Mind]],
    tracks: Rows[Rows[Tracks]],
    features: NDArray[np.float32],
    picture: Picture,
    cycles: int,
) -> bool:
    """Play each world until it is OVER or ASKING, for at most `cycles` in all. Tell whether all got there.

    Args:
        setups: (1,), which numba takes in several times faster than a bare record.
        policies: one for each keeper.
        episodes, worlds: (worlds,).
        players, minds: (worlds, players).
        tracks: (worlds, players, players), each player's beliefs about all.
        features: (worlds, keepers, features), filled in.
        picture: room for one picture.
    """
    setup = setups[0]
    model = setup.model
    for at in range(len(episodes)):
        episode, world, team, team_minds, team_tracks = (
            episodes[at],
            worlds[at],
            players[at],
            minds[at],
            tracks[at],
        )
        if episode.stage in (ASKING, OVER):
            continue
        if episode.stage == NEW:
            _begin(model, episode, world, team, team_minds, team_tracks)
        while episode.stage not in (ASKING, OVER):
            if episode.stage == SENSING:
                if cycles <= 0:
                    return False
                cycles -= 1
                if setup.true_vision:
                    reveal(world, team, team_minds, team_tracks)
                else:
                    sense(model, world, team, team_minds, team_tracks, picture)
                episode.stage, episode.turn = ACTING if world.ending == UNDER_WAY else OVER, 0
            elif episode.turn < len(team):
                index = episode.turn
                mind, own_tracks = team_minds[index], team_tracks[index]
                if index < len(policies):
                    choice = _choice(model, episode, policies[index], mind, own_tracks, features[at, index])
                    if episode.stage == ASKING:
                        break
                    command, neck = keep(model, mind, own_tracks, choice)
                else:
                    command, neck = take(model, mind, own_tracks)
                _send(setup, world, team, index, mind, own_tracks, command, neck)
                episode.turn += 1
            else:
                if not setup.true_vision:
                    see_late(model, world, team, team_minds, team_tracks, picture)
                step(model.params, world, team)
                if world.ending == UNDER_WAY and world.time >= setup.max_cycles:
                    world.ending = CUT_OFF
                episode.stage = SENSING
        if setup.observed:
            for index in range(len(policies)):
                write_features(model, team_minds[index], team_tracks[index], features[at, index])
    return True


@kernel
def _begin(
    model: Model, episode: Episode, world: World, players: Players, minds: Rows[Mind], tracks: Rows[Tracks]
) -> None:
    params = model.params
    open_game(params, world, players, episode.seed, episode.number)
    open_stream(episode.starts, episode.seed, episode.number, STARTS)
    start_episode(params, world, players, episode.starts)
    world.stuck_at = world.ball.pos
    # The real server carries bodies and the eyes' phase over. Drawing them keeps episodes independent.
    for index in range(len(players)):
        set_body(players[index], spread(episode.starts, 180.0))
        eyes, cycles_ago = players[index].eyes, 1 + pick(episode.starts, 6)
        since_joining = opportunities_until_step(params, 0) - opportunities_until_commands(
            params, -cycles_ago
        )
        eyes.waited = (cycles_ago if eyes.synchronous else since_joining) % eyes.interval
        forget_everything(minds[index], tracks[index])
        open_stream(minds[index].chance, episode.seed, episode.number, POLICY + index)
    episode.stage = SENSING


@kernel
def _choice(model: Model, episode: Episode, policy: int, mind: Mind, tracks: Tracks, row: Row) -> int:
    """A keeper's choice in this cycle. If it is the caller's to make, the episode is left ASKING."""
    if episode.stage == ANSWERED:
        episode.stage = ACTING
        return episode.answer
    if not must_choose(model, mind, tracks):
        return HOLD_BALL
    if policy == AGENT:
        episode.stage = ASKING
        return HOLD_BALL
    write_features(model, mind, tracks, row)
    return choose(policy, row, mind.team_size, distance_scale(model), mind.chance)


@kernel
def _send(
    setup: Setup,
    world: World,
    players: Players,
    index: int,
    mind: Mind,
    tracks: Tracks,
    wish: Command,
    neck: float,
) -> None:
    """Carry out a player's commands, cut to whole numbers as the benchmark's players send them."""
    params, player = setup.model.params, players[index]
    command = Command(wish.kind, float(int(wish.first)), float(int(wish.second)))
    mind.sent_kind, mind.sent_first, mind.sent_second = command
    mind.sent_neck = float(int(neck))
    # Not `commands.obey`, so that commands which these players never send are not compiled.
    if command.kind == DASH:
        dash(params, player, command.first, command.second)
    elif command.kind == TURN:
        turn(params, world, player, command.first)
    elif command.kind == KICK:
        kick(params, world, player, command.first, command.second)
    if neck != 0.0:
        turn_neck(params, player, mind.sent_neck)
    if not setup.true_vision:
        compose_report(setup.model, mind, tracks, command)
        if mind.report.characters:
            say(params, players, index, mind.report.characters)
