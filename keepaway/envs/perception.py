"""The only way from the world into a player's mind: its senses, or with `vision="true"` the state itself."""

from keepaway.envs.seats import Game, Look, Room, Seat, Setup, model_of, percepts_of
from keepaway.hints import rarely
from keepaway.jit import kernel, pasted, routine
from keepaway.players.features import Row
from keepaway.players.mind import grow_older
from keepaway.players.model import Model
from keepaway.players.percepts import (
    orient_body,
    orient_marks,
    write_body,
    write_lines,
    write_mark,
    write_movers,
)
from keepaway.players.reckoning import feel, move_others, move_self, roll_ball, turn_gaze
from keepaway.players.seeing import believe_picture, landmarks_wanted, locate_self, replaces_all_tracks
from keepaway.players.talk import believe_report
from keepaway.records import Rows
from keepaway.sim.body_sense import sense_body
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.gaze import opportunities, pictures_due
from keepaway.sim.hearing import TEAM_MATES, next_heard
from keepaway.sim.params import Params
from keepaway.sim.state import LEFT, NOBODY, Player, Players, World
from keepaway.sim.survey import Chart, aim, carry_out, draw_chart, lay_out, round_off
from keepaway.sim.vision import Picture, look, read_chart, see_lines


@pasted
def sense(setup: Setup, seats: Rows[Seat], game: Game, room: Room) -> None:
    """Give every player the senses that follow a step."""
    model = setup.model
    for index in range(len(seats)):
        body = sense_body(game.players[index])
        feel(game.minds[index], body)
        if rarely(seats[index].keeps_percepts):
            write_body(model, body, percepts_of(game, seats[index]))
            orient_body(game.minds[index], percepts_of(game, seats[index]))
    # Short loops let the processor work on several players at once.
    for index in range(len(seats)):
        turn_gaze(model_of(setup, seats[index]), game.minds[index], game.tracks[index])
    for index in range(len(seats)):
        roll_ball(model_of(setup, seats[index]), game.minds[index], game.tracks[index])
    for index in range(len(seats)):
        move_self(model_of(setup, seats[index]), game.minds[index], game.tracks[index])
    early, game.episode.late_opportunities = opportunities(model.params, game.world.steps)
    _look_and_listen(model, seats, game, room, early, 1)


@pasted
def see_late(model: Model, seats: Rows[Seat], game: Game, room: Room) -> None:
    """Give free-running eyes the pictures that come after the commands and before the step."""
    if game.episode.late_opportunities:
        _look_and_listen(model, seats, game, room, game.episode.late_opportunities, 0)


@kernel
def _look_and_listen(
    model: Model, seats: Rows[Seat], game: Game, room: Room, opportunities: int, steps: int
) -> None:
    """Synchronous pictures and messages come only with a step. Free-running eyes go by opportunities."""
    params, world, players, minds, tracks = model.params, game.world, game.players, game.minds, game.tracks
    looks, pictures, count = room.looks, room.pictures, 0
    for index in range(len(players)):
        looks[count].player = index
        count += pictures_due(players[index].eyes, opportunities, steps) > 0
    if not (count or steps):
        return
    lay_out(world, players, room.desk.scenery)
    for at in range(count):
        aim(params, players[looks[at].player], looks[at])
    for at in range(count):
        carry_out(params, players, looks[at].player, room.desk.scenery, looks[at])
    for at in range(count):
        round_off(params, players, looks[at])
    at = 0
    for index in range(len(players)):
        mind = minds[index]
        if at < count and looks[at].player == index:
            looks[at].sightings = look(
                params, world, players, index, looks[at], landmarks_wanted(mind), pictures[at]
            )
            at += 1
        mind.heard = _listen(params, world, players, index) if steps else 0
    current = 0
    for at in range(count):
        index = looks[at].player
        locate_self(model, minds[index], tracks[index][minds[index].me], pictures[at], looks[at].sightings)
        current |= (
            replaces_all_tracks(minds[index], tracks[index], pictures[at], looks[at].sightings) << index
        )
    for index in range(len(players) if steps else 0):
        if not current >> index & 1:
            move_others(model, minds[index], tracks[index])
    for at in range(count):
        index, picture = looks[at].player, pictures[at]
        believe_picture(model, minds[index], tracks[index], picture, looks[at].sightings)
        if rarely(seats[index].keeps_percepts):
            row = percepts_of(game, seats[index])
            _write_picture(model, players[index], looks[at], picture, room.desk.chart, row)
            orient_marks(minds[index], row)
    for index in range(len(players)):
        heard = minds[index].heard
        while heard:
            believe_report(model, minds[index], tracks[index], minds[(heard & 31) - 1].report)
            heard >>= 5


@routine
def _write_picture(model: Model, me: Player, done: Look, picture: Picture, chart: Chart, row: Row) -> None:
    """A look holds only what beliefs need, so the other landmarks and the lines' distances are added."""
    write_movers(model, me.side, picture, done.sightings, row)
    write_lines(picture, see_lines(model.params, me, done.gaze, True, picture, 0), row)
    draw_chart(model.params, me, done.gaze, chart)
    for which in range(LANDMARK_COUNT):
        in_view, distance, direction = read_chart(model.params, me, chart, which)
        write_mark(which, in_view, distance, direction, row)


@kernel
def _listen(params: Params, world: World, players: Players, index: int) -> int:
    heard = shift = 0
    while True:
        speaker = next_heard(params, world, players, players[index], TEAM_MATES)
        if speaker == NOBODY:
            return heard
        heard, shift = heard | (speaker + 1) << shift, shift + 5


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
