"""The only way from the world into a player's mind: its senses, or with `vision="true"` the state itself."""

from keepaway.envs.seats import Game, Seat, observation_of
from keepaway.jit import kernel, rarely
from keepaway.players.mind import grow_older
from keepaway.players.model import Model
from keepaway.players.percepts import write_body, write_landmarks, write_picture
from keepaway.players.reckoning import reckon
from keepaway.players.seeing import believe_picture, landmarks_wanted
from keepaway.players.talk import believe_report
from keepaway.policies.interface import SEE
from keepaway.records import Rows
from keepaway.sim.body_sense import sense_body
from keepaway.sim.gaze import opportunities, pictures_due
from keepaway.sim.hearing import TEAM_MATES, next_heard
from keepaway.sim.state import LEFT, NOBODY
from keepaway.sim.vision import Picture, look, look_at_landmarks


@kernel
def sense(model: Model, seats: Rows[Seat], game: Game, picture: Picture) -> None:
    """Give every player the senses that follow a step."""
    world, players = game.world, game.players
    early = opportunities(model.params, world.steps)[0]
    for index in range(len(players)):
        seat, player, mind, tracks = seats[index], players[index], game.minds[index], game.tracks[index]
        body = sense_body(player)
        reckon(model, mind, tracks, body)
        if rarely(seat.shown == SEE):
            write_body(model, body, observation_of(game, seat))
        if pictures_due(player.eyes, early, 1):
            _see(model, seat, game, index, picture)
        while True:
            speaker = next_heard(model.params, world, players, player, TEAM_MATES)
            if speaker == NOBODY:
                break
            believe_report(model, mind, tracks, game.minds[speaker].report)


@kernel
def see_late(model: Model, seats: Rows[Seat], game: Game, picture: Picture) -> None:
    """Give free-running eyes the pictures that come after the commands and before the step."""
    late = opportunities(model.params, game.world.steps)[1]
    for index in range(len(seats)):
        if pictures_due(game.players[index].eyes, late, 0):
            _see(model, seats[index], game, index, picture)


@kernel
def _see(model: Model, seat: Seat, game: Game, index: int, picture: Picture) -> None:
    mind = game.minds[index]
    count = look(model.params, game.world, game.players, index, landmarks_wanted(mind), picture)
    believe_picture(model, mind, game.tracks[index], picture, count)
    if rarely(seat.shown == SEE):
        row = observation_of(game, seat)
        write_picture(model, mind.side, picture, count, row)
        write_landmarks(
            picture, look_at_landmarks(model.params, game.world, game.players[index], picture), row
        )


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
