"""The only way from the world into a player's mind: its senses, or with `vision="true"` the state itself."""

from keepaway.envs.seats import Game, Seat, observation_of
from keepaway.jit import kernel, rarely, routine
from keepaway.players.mind import grow_older
from keepaway.players.model import Model
from keepaway.players.percepts import write_body, write_landmarks, write_picture
from keepaway.players.reckoning import feel, reckon
from keepaway.players.seeing import believe_picture, landmarks_wanted, locate_self
from keepaway.players.talk import believe_report
from keepaway.policies.interface import SEE
from keepaway.records import Rows
from keepaway.sim.body_sense import sense_body
from keepaway.sim.gaze import opportunities, pictures_due
from keepaway.sim.hearing import TEAM_MATES, next_heard
from keepaway.sim.state import LEFT, NOBODY
from keepaway.sim.vision import Picture, look, look_at_landmarks


@kernel
def sense(model: Model, seats: Rows[Seat], game: Game, pictures: Rows[Picture]) -> None:
    """Give every player the senses that follow a step."""
    for index in range(len(seats)):
        body = sense_body(game.players[index])
        feel(game.minds[index], body)
        if rarely(seats[index].shown == SEE):
            write_body(model, body, observation_of(game, seats[index]))
    reckon(model, game.minds, game.tracks)
    _look_and_listen(model, seats, game, pictures, opportunities(model.params, game.world.steps)[0], 1)


@kernel
def see_late(model: Model, seats: Rows[Seat], game: Game, pictures: Rows[Picture]) -> None:
    """Give free-running eyes the pictures that come after the commands and before the step."""
    late = opportunities(model.params, game.world.steps)[1]
    if late:
        _look_and_listen(model, seats, game, pictures, late, 0)


@routine
def _look_and_listen(
    model: Model, seats: Rows[Seat], game: Game, pictures: Rows[Picture], opportunities: int, steps: int
) -> None:
    """Synchronous pictures and messages come only with a step. Free-running eyes go by their opportunities."""
    params, world, players, minds, tracks = model.params, game.world, game.players, game.minds, game.tracks
    for index in range(len(seats)):
        seat, player = seats[index], players[index]
        seat.sightings, seat.heard, shift = NOBODY, 0, 0
        if pictures_due(player.eyes, opportunities, steps):
            seat.sightings = look(
                params, world, players, index, landmarks_wanted(minds[index]), pictures[index]
            )
        while steps:
            speaker = next_heard(params, world, players, player, TEAM_MATES)
            if speaker == NOBODY:
                break
            seat.heard, shift = seat.heard | (speaker + 1) << shift, shift + 5
    for index in range(len(seats)):
        if seats[index].sightings != NOBODY:
            mind = minds[index]
            locate_self(model, mind, tracks[index][mind.me], pictures[index], seats[index].sightings)
    for index in range(len(seats)):
        seat, mind, picture = seats[index], minds[index], pictures[index]
        if seat.sightings != NOBODY:
            believe_picture(model, mind, tracks[index], picture, seat.sightings)
            if rarely(seat.shown == SEE):
                row = observation_of(game, seat)
                write_picture(model, mind.side, picture, seat.sightings, row)
                write_landmarks(picture, look_at_landmarks(params, world, players[index], picture), row)
    for index in range(len(seats)):
        heard = seats[index].heard
        while heard:
            believe_report(model, minds[index], tracks[index], minds[(heard & 31) - 1].report)
            heard >>= 5


@kernel
def reveal(game: Game) -> None:
    """Set every player's beliefs to the truth."""
    world, players = game.world, game.players
    for index in range(len(players)):
        me, mind = players[index], game.minds[index]
        grow_older(mind)
        flip = float(mind.side)
        mind.neck, mind.stamina, mind.effort, mind.has_news = me.neck, me.stamina, me.effort, True
        mind.ball.pos, mind.ball.vel = world.ball.pos * flip, world.ball.vel * flip
        mind.ball.age = mind.ball.motion_age = 0
        other = 0 if mind.side == LEFT else len(players) - mind.team_size
        for track in game.tracks[index]:
            player = players[other]
            track.pos, track.vel, track.heading = player.pos * flip, player.vel * flip, player.heading * flip
            track.age = track.motion_age = 0
            other = other + 1 if other + 1 < len(players) else 0
