"""The loop's own beliefs and policies, for players whose senses come from a server.

They play on a batch of one world, of which only the minds are in use.
"""

from typing import Any

from keepaway.envs.acting import choose_commands
from keepaway.envs.asking import ask, flush, show
from keepaway.envs.seats import PLAYING, Game, model_of, percepts_of
from keepaway.envs.starts import clear_seat
from keepaway.hints import overwrite
from keepaway.jit import entry, pasted
from keepaway.players.mind import Report, last_sent
from keepaway.players.percepts import orient_body, orient_marks, write_body, write_whole_picture
from keepaway.players.reckoning import feel, move_others, move_self, roll_ball, turn_gaze
from keepaway.players.seeing import believe_picture, landmarks_wanted, locate_self
from keepaway.players.talk import believe_report, compose_report
from keepaway.records import Rows
from keepaway.sim.body_sense import BodySense
from keepaway.sim.chance import POLICY, open_stream
from keepaway.sim.vision import Picture

Arrays = Any  # A batch's `arrays`.


@pasted
def game_in(arrays: Arrays) -> Game:
    _, _, episodes, worlds, players, minds, tracks, observations, actions, _ = arrays
    return Game(episodes[0], worlds[0], players[0], minds[0], tracks[0], observations[0], actions[0])


@entry
def begin(arrays: Arrays, index: int, seed: int, episode: int) -> None:
    setup, game = arrays[0][0], game_in(arrays)
    overwrite(game.world, setup.new_world)
    clear_seat(setup, arrays[1][index], game, index, False)
    game.players[index].eyes.synchronous = game.players[index].version >= 18
    open_stream(game.minds[index].chance, seed, episode, POLICY + index)
    game.episode.stage = PLAYING
    game.episode.met &= ~(1 << index)


@entry
def feel_body(arrays: Arrays, index: int, sense: BodySense) -> None:
    """A cycle has passed."""
    seat, game = arrays[1][index], game_in(arrays)
    model, mind, tracks = model_of(arrays[0][0], seat), game.minds[index], game.tracks[index]
    feel(mind, sense)
    if seat.keeps_percepts:
        write_body(model, sense, percepts_of(game, seat))
        orient_body(mind, percepts_of(game, seat))
    turn_gaze(model, mind, tracks)
    roll_ball(model, mind, tracks)
    move_self(model, mind, tracks)
    move_others(model, mind, tracks)


@entry
def see(arrays: Arrays, index: int, picture: Picture, landmarks: int) -> None:
    """`picture` begins with its landmarks, the nearest last. Beliefs read as few of them as in the loop."""
    seat, game = arrays[1][index], game_in(arrays)
    model, mind, tracks = arrays[0][0].model, game.minds[index], game.tracks[index]
    read: Any = picture
    read = read[max(0, landmarks - landmarks_wanted(mind)) :]
    locate_self(model, mind, tracks[mind.me], read, len(read))
    believe_picture(model, mind, tracks, read, len(read))
    if seat.keeps_percepts:
        write_whole_picture(model, mind.side, picture, len(picture), percepts_of(game, seat))
        orient_marks(mind, percepts_of(game, seat))


@entry
def hear(arrays: Arrays, index: int, reports: Rows[Report]) -> None:
    game = game_in(arrays)
    believe_report(arrays[0][0].model, game.minds[index], game.tracks[index], reports[0])


@entry
def ask_guests(arrays: Arrays) -> None:
    setup, seats, game, queue = arrays[0][0], arrays[1], game_in(arrays), arrays[9][0].queue
    game.world.steps += 1
    if ask(setup, seats, game):
        show(setup, seats, game, 0, False, queue, arrays[7])
        flush(setup, seats, queue, arrays[7])


@entry
def act(arrays: Arrays, index: int) -> tuple[int, float, float, float]:
    """The body's command and the neck's moment. What it has to say is left in its mind."""
    setup, game = arrays[0][0], game_in(arrays)
    command, neck = choose_commands(setup, arrays[1][index], game, index, arrays[9][0])
    compose_report(setup.model, game.minds[index], game.tracks[index], last_sent(game.minds[index]))
    return command.kind, command.first, command.second, neck
