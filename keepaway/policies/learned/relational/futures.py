"""The qualitative future of a command: how the thing that it moves stands to all the others, cycle by cycle.

A kick moves the ball, and a dash or a turn the player. Everything else rolls on as it was.
"""

from typing import NamedTuple

from keepaway.hints import overwrite
from keepaway.jit import kernel, routine
from keepaway.players.features import Row
from keepaway.players.mind import ball_after_kick
from keepaway.players.model import Model, Pose, after, after_moving
from keepaway.policies.learned.relational.scenes import (
    BALL,
    SELF,
    Scene,
    aim_ball,
    make_scenes,
    read_scene,
    thing_names,
)
from keepaway.policies.learned.setting import Setting
from keepaway.qsr.calculi import Calculi, Calculus
from keepaway.qsr.relating import Codes, Scheme, Thing, columns_of, relate_pair, schemes_of
from keepaway.records import Rows, zeros
from keepaway.sim.commands import KICK, NOTHING, Command
from keepaway.sim.field import HALF_LENGTH

CYCLES = 10
# Clones played no better when futures had QTC, or more or fewer sectors.
FUTURE = Calculi(sectors=36, qtc=None, speed=False, rcc=False)

# Fixed things follow the others. The start is where the player stood and faced, and "ahead" far on that line.
LANDMARKS = ("region", "goal")
_REGION, _GOAL, _START, _AHEAD = range(-4, 0)
_FAR = 100.0


class Stage(NamedTuple):
    """Room to work out futures in."""

    models: Rows[Model]
    schemes: Rows[Scheme]
    scenes: Rows[Scene]
    paths: Rows[Rows[Thing]]  # (1 + CYCLES, things), from the present on.
    movers: Rows[Thing]  # (CYCLES,)


def make_stage(setting: Setting) -> Stage:
    scenes = make_scenes(setting.models[0], setting.players)
    paths = zeros(Thing, 1 + CYCLES, setting.players + 1 - _REGION)
    paths["known"] = paths["has_vel"] = True
    paths[:, _REGION], paths["pos"][:, _GOAL] = scenes["things"][0, setting.players + 1], HALF_LENGTH
    return Stage(setting.models, schemes_of(FUTURE), scenes, paths, zeros(Thing, CYCLES))


def present_columns(setting: Setting, calculi: Calculi) -> tuple[tuple[str, ...], tuple[Calculus, ...]]:
    """Those of the relations between the things of the present, up to the last of the landmarks."""
    return columns_of(calculi, (*thing_names(setting), *LANDMARKS), ())


def future_calculi(setting: Setting) -> tuple[Calculus, ...]:
    """For each column of `write_future`: by cycle, then by thing, then by relation."""
    return columns_of(FUTURE, ("mover", "other"), ())[1] * (setting.players - _REGION) * CYCLES


@routine
def set_stage(stage: Stage, row: Row, still: float, cycles: int) -> None:
    """Lay out how things go on from a row of "belief" if nobody acts."""
    model, scene, now = stage.models[0], stage.scenes[0], stage.paths[0]
    read_scene(model, row, still, scene)
    for index in range(scene.players + 1):
        overwrite(now[index], scene.things[index])
    me = now[SELF]
    for cycle in range(cycles):
        before, things = stage.paths[cycle], stage.paths[cycle + 1]
        for index in range(scene.players + 1):
            _roll_on(model, still, index == BALL, before[index], things[index])
        things[_START].pos, things[_START].heading = me.pos, me.heading
        things[_AHEAD].pos = me.pos + me.heading * _FAR


@kernel
def _roll_on(model: Model, still: float, is_ball: bool, before: Thing, thing: Thing) -> None:
    overwrite(thing, before)
    if is_ball:
        thing.pos, thing.vel = before.pos + before.vel, before.vel * model.params.ball_decay
        aim_ball(thing, still)
    else:
        pose = Pose(before.pos, before.vel, before.heading)
        thing.pos, thing.vel, _ = after_moving(model, pose, 0.0, Command(NOTHING, 0.0, 0.0))


@kernel
def mover_of(kind: int) -> int:
    return BALL if kind == KICK else SELF


@routine
def simulate(stage: Stage, command: Command, codes: Codes) -> None:
    """Write the future of a command on a stage that is set."""
    model, scene, mover = stage.models[0], stage.scenes[0], stage.movers[0]
    overwrite(mover, stage.paths[0][mover_of(command.kind)])
    if command.kind == KICK:
        mover.pos, mover.vel = ball_after_kick(model, scene.mind, scene.tracks, command)
        aim_ball(mover, stage.schemes[0].still)
    else:
        pose = Pose(mover.pos, mover.vel, mover.heading)
        mover.pos, mover.vel, mover.heading = after(model, pose, scene.mind.effort, command)
    write_future(stage, command.kind, 1, codes)


@routine
def write_future(stage: Stage, kind: int, placed: int, codes: Codes) -> None:
    """The first `placed` of the stage's movers are in place, and it rolls on from the last of those."""
    model, scheme, movers, at = stage.models[0], stage.schemes[0], stage.movers, 0
    for cycle in range(CYCLES):
        if cycle >= placed:
            _roll_on(model, scheme.still, kind == KICK, movers[cycle - 1], movers[cycle])
        things = stage.paths[1 + cycle]
        for index in range(len(things)):
            if index != mover_of(kind):
                at = relate_pair(scheme, movers[cycle], things[index], codes, at)
