"""The only way from the world into a player's mind: its senses, or with `vision="true"` the state itself."""

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks, grow_older
from keepaway.players.model import Model
from keepaway.players.reckoning import reckon
from keepaway.players.seeing import believe_picture, landmarks_wanted
from keepaway.players.talk import believe_report
from keepaway.records import Rows
from keepaway.sim.body_sense import sense_body
from keepaway.sim.gaze import opportunities, pictures_due
from keepaway.sim.hearing import TEAM_MATES, next_heard
from keepaway.sim.state import LEFT, NOBODY, Players, World
from keepaway.sim.vision import Picture, look


@kernel
def sense(
    model: Model, world: World, players: Players, minds: Rows[Mind], tracks: Rows[Tracks], picture: Picture
) -> None:
    """Give every player the senses that follow a step."""
    early = opportunities(model.params, world.steps)[0]
    for index in range(len(players)):
        player, mind, own_tracks = players[index], minds[index], tracks[index]
        reckon(model, mind, own_tracks, sense_body(player))
        if pictures_due(player.eyes, early, 1):
            _see(model, world, players, index, mind, own_tracks, picture)
        while True:
            speaker = next_heard(model.params, world, players, player, TEAM_MATES)
            if speaker == NOBODY:
                break
            believe_report(model, mind, own_tracks, minds[speaker].report)


@kernel
def see_late(
    model: Model, world: World, players: Players, minds: Rows[Mind], tracks: Rows[Tracks], picture: Picture
) -> None:
    """Give free-running eyes the pictures that come after the commands and before the step."""
    late = opportunities(model.params, world.steps)[1]
    for index in range(len(players)):
        if pictures_due(players[index].eyes, late, 0):
            _see(model, world, players, index, minds[index], tracks[index], picture)


@kernel
def _see(
    model: Model, world: World, players: Players, index: int, mind: Mind, tracks: Tracks, picture: Picture
) -> None:
    count = look(model.params, world, players, index, landmarks_wanted(mind), picture)
    believe_picture(model, mind, tracks, picture, count)


@kernel
def reveal(world: World, players: Players, minds: Rows[Mind], tracks: Rows[Tracks]) -> None:
    """Set every player's beliefs to the truth."""
    for index in range(len(players)):
        mind, own_tracks = minds[index], tracks[index]
        grow_older(mind)
        flip = float(mind.side)
        mind.neck, mind.effort, mind.has_news = players[index].neck, players[index].effort, True
        mind.ball.pos, mind.ball.vel = world.ball.pos * flip, world.ball.vel * flip
        mind.ball.age = mind.ball.motion_age = 0
        other = 0 if mind.side == LEFT else len(players) - mind.team_size
        for track in own_tracks:
            player = players[other]
            track.pos, track.vel, track.heading = player.pos * flip, player.vel * flip, player.heading * flip
            track.age = track.motion_age = 0
            other = other + 1 if other + 1 < len(players) else 0
