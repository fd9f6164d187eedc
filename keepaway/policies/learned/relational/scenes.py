"""A row of "belief" as things to relate: the player, the ball, the others, the region."""

from typing import Annotated, Any, cast

from keepaway.jit import kernel, routine
from keepaway.players.egocentric import read_beliefs
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Track, is_known, knows_ball
from keepaway.players.model import Model
from keepaway.policies.learned.setting import Setting
from keepaway.qsr.relating import Thing, face_along_motion
from keepaway.records import DTYPES, Fixed, Record, Rows, zeros
from keepaway.sim.state import MAX_TEAM_SIZE

SELF, BALL, FIRST_OTHER = range(3)
REGIONS = ("region",)

MOST_PLAYERS = 2 * MAX_TEAM_SIZE


class Scene(Record):
    """Room to read a row in."""

    players: int
    mind: Mind
    tracks: Annotated[Any, Fixed(MOST_PLAYERS, cast(type, DTYPES[Track]))]
    things: Annotated[Rows[Thing], Fixed(MOST_PLAYERS + 2, cast(type, DTYPES[Thing]))]


def make_scenes(model: Model, players: int) -> Any:
    """(1,) of `Scene`."""
    scenes, params = zeros(Scene, 1), model.params
    scenes["players"], things = players, scenes["things"][0]
    things["half"], things["has_vel"] = params.player_size * (1 + 1j), True
    things["half"][BALL] = params.ball_size * (1 + 1j)
    things["half"][players + 1] = complex(params.keepaway_length, params.keepaway_width) / 2
    things["known"][players + 1] = True
    return scenes


def thing_names(setting: Setting) -> tuple[str, ...]:
    """Team-mates and opponents are each numbered from the nearest."""
    mates = (f"mate_{n}" for n in range(1, setting.team_size))
    opponents = (f"opponent_{n + 1}" for n in range(setting.players - setting.team_size))
    return "self", "ball", *mates, *opponents


@routine
def read_scene(model: Model, row: Row, still: float, scene: Scene) -> None:
    """A player who has lost its own place knows nobody's. The ball faces the way that it rolls."""
    mind, tracks = scene.mind, scene.tracks[: scene.players]
    read_beliefs(model, row, mind, tracks)
    placed = is_known(tracks[0])
    for index in range(scene.players):
        _copy(tracks[index], placed & is_known(tracks[index]), scene.things[index + (index > 0)])
    _copy(mind.ball, placed & knows_ball(mind), scene.things[BALL])
    aim_ball(scene.things[BALL], still)


@kernel
def aim_ball(ball: Thing, still: float) -> None:
    ball.heading = 0.0j
    face_along_motion(ball, still)


@kernel
def _copy(track: Track, known: bool, thing: Thing) -> None:
    thing.pos, thing.vel, thing.heading, thing.known = track.pos, track.vel, track.heading, known
