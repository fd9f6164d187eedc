"""The simulation's kernels, as entries that `Match` can call from Python."""

from keepaway.jit import entry
from keepaway.sim import body_sense, collisions, commands, cycle, hearing, keepaway_referee, vision
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.params import Params
from keepaway.sim.state import Players, World


@entry
def open_game(params: Params, world: World, players: Players, seed: int) -> None:
    cycle.open_game(params, world, players, seed, 0)


@entry
def obey(
    params: Params,
    world: World,
    players: Players,
    index: int,
    kind: int,
    first: float,
    second: float,
    outcome: int,
) -> None:
    commands.obey(params, world, players, index, commands.Command(kind, first, second), outcome)


@entry
def step(params: Params, world: World, players: Players) -> None:
    cycle.step(params, world, players)


@entry
def resolve_collisions(params: Params, world: World, players: Players) -> None:
    collisions.resolve_collisions(params, world, players)


@entry
def start_episode(params: Params, world: World, players: Players) -> None:
    keepaway_referee.start_episode(params, world, players, world.physics)


@entry
def look(params: Params, world: World, players: Players, index: int, picture: vision.Picture) -> int:
    return vision.look(params, world, players, index, LANDMARK_COUNT, picture)


@entry
def sense_body(players: Players, index: int) -> body_sense.BodySense:
    return body_sense.sense_body(players[index])


@entry
def say(params: Params, players: Players, index: int, characters: int) -> bool:
    return hearing.say(params, players, index, characters)


@entry
def next_heard(params: Params, world: World, players: Players, index: int, team: int) -> int:
    return hearing.next_heard(params, world, players, players[index], team)
