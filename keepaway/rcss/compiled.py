"""The simulation's kernels, as entries that `Match` can call from Python.

Parameters and world come as arrays of one, which numba takes in several times faster than a bare record.
"""

from keepaway.jit import entry
from keepaway.records import Rows
from keepaway.sim import body_sense, collisions, commands, cycle, hearing, keepaway_referee, vision
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.params import Params
from keepaway.sim.soccer import clock, restarts
from keepaway.sim.soccer.state import SoccerWorld
from keepaway.sim.state import Players, World
from keepaway.sim.survey import Scenery, Survey, aim, carry_out, lay_out, round_off


@entry
def open_game(params: Rows[Params], world: Rows[World], players: Players, seed: int) -> None:
    cycle.open_game(params[0], world[0], players, seed, 0)


@entry
def obey(
    params: Rows[Params],
    world: Rows[World],
    players: Players,
    index: int,
    kind: int,
    first: float,
    second: float,
    outcome: int,
) -> None:
    commands.obey(params[0], world[0], players, index, commands.Command(kind, first, second), outcome)


@entry
def step(params: Rows[Params], world: Rows[World], players: Players) -> None:
    cycle.step(params[0], world[0], players)


@entry
def resolve_collisions(params: Rows[Params], world: Rows[World], players: Players) -> None:
    collisions.resolve_collisions(params[0], world[0], players, world[0])


@entry
def change_mode(params: Rows[Params], world: Rows[SoccerWorld], players: Players, mode: int) -> None:
    restarts.change_mode(params[0], world[0], players, mode)


@entry
def kick_off(params: Rows[Params], world: Rows[SoccerWorld], players: Players) -> None:
    clock.kick_off(params[0], world[0], players)


@entry
def start_episode(params: Rows[Params], world: Rows[World], players: Players) -> None:
    keepaway_referee.start_episode(params[0], world[0], players, world[0].physics)


@entry
def look(
    params: Rows[Params],
    world: Rows[World],
    players: Players,
    index: int,
    scenery: Rows[Scenery],
    survey: Rows[Survey],
    picture: vision.Picture,
) -> int:
    lay_out(world[0], players, scenery[0])
    aim(params[0], players[index], survey[0])
    carry_out(params[0], players, index, scenery[0], survey[0])
    round_off(params[0], players, survey[0])
    return vision.look(params[0], world[0], players, index, survey[0], LANDMARK_COUNT, picture)


@entry
def sense_body(players: Players, index: int) -> body_sense.BodySense:
    return body_sense.sense_body(players[index])


@entry
def say(params: Rows[Params], players: Players, index: int, characters: int) -> bool:
    said = hearing.speak(params[0], players[index], characters)
    hearing.carry_voices(params[0], players, said << index)
    return said


@entry
def next_heard(params: Rows[Params], world: Rows[World], players: Players, index: int, team: int) -> int:
    return hearing.next_heard(params[0], world[0], players, players[index], team)
