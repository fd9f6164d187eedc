"""What a picture shows, as plain values. Units are metres, degrees and cycles, in field coordinates."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.players.mind import Mind, Tracks, is_known, knows_ball
from keepaway.players.model import Model
from keepaway.sim.endings import ENDING_NAMES
from keepaway.sim.modes import MODES
from keepaway.sim.params import Params
from keepaway.sim.state import LEFT, World
from keepaway.sim.task import KEEPAWAY, ROLES

CYCLES_PER_SECOND = 10
NO_SIDE, NO_NUMBER = 0, -1  # Of a player who was seen from too far off to tell.


class Figure(NamedTuple):
    """A player."""

    side: int
    number: int  # From 0, as in the agent's name.
    pos: complex
    body: float
    neck: float  # From the body.
    # Written above the player: who controls it, and the key that passes to it.
    label: str = ""
    key: str = ""
    goalie: bool = False
    facing_known: bool = True

    @property
    def name(self) -> str:
        return f"{ROLES[KEEPAWAY][self.side]}_{self.number}"


class Ghost(NamedTuple):
    """Where something is believed to be."""

    player: int | None  # An index of `Scene.players`, or None for the ball.
    pos: complex
    age: int  # Cycles since the last news of it.


class View(NamedTuple):
    """What one player can see, and what it believes."""

    player: int
    angle: float
    ghosts: tuple[Ghost, ...] | None  # None where beliefs were not recorded.


class Scoreboard(NamedTuple):
    """Of a soccer game. Pairs are left, then right."""

    teams: tuple[str, str]
    score: tuple[int, int]
    mode: str
    penalties: tuple[int, int] = (0, 0)  # Scored in a shoot-out.
    half_field: complex = 0j  # The depth and width of the area, in half-field offence.


@dataclass(frozen=True)
class Scene:
    region: tuple[float, float]
    reach: float  # The kickable distance.
    players: tuple[Figure, ...]
    ball: complex | None  # None if it is not known.
    trail: tuple[complex, ...] = ()  # The ball's last positions, oldest first.
    time: int = 0
    episode: int = 0
    mean_length: float | None = None
    ending: str | None = None
    view: View | None = None
    scoreboard: Scoreboard | None = None  # With one it is soccer, and the region is the whole pitch.
    length: int | None = None  # The episode's, if its ending came later than `time`, as it does in a log.
    note: str = ""  # Written over the picture, in place of what the view would say.

    def describe(self, player: Figure) -> str:
        if self.scoreboard:
            return f"{'left' if player.side == LEFT else 'right'}_{player.number} (shirt {player.number + 1})"
        return player.name


def cycles_for(scene: Scene) -> int:
    """How long a scene stays on show: an ending is held for a second."""
    return CYCLES_PER_SECOND if scene.ending else 1


def scene_of(
    model: Model,
    world: World,
    players: Any,
    minds: Any,
    tracks: Any,
    *,
    trail: NDArray[np.complex128],
    episode: int,
    mean_length: float | None,
    overlay: int | None,
    teams: tuple[str, str] | None = None,
) -> Scene:
    """Take a snapshot of one world.

    Args:
        players, minds: (players,) records.
        tracks: (players, players) records.
        overlay: the index of the player whose view is shown.
        teams: their names, in soccer.
    """
    columns = players["side"], players["number"] - 1, players["pos"], players["body"], players["neck"]
    view = None
    if overlay is not None:
        view = View(overlay, float(players[overlay].eyes.angle), _ghosts(minds[overlay], tracks[overlay]))
    return Scene(
        region=(float(model.params.keepaway_length), float(model.params.keepaway_width)),
        reach=float(model.reach),
        players=tuple(
            Figure(*values)._replace(goalie=goalie)
            for goalie, *values in zip(
                *(column.tolist() for column in (players["goalie"], *columns)), strict=True
            )
        ),
        ball=complex(world.ball.pos),
        trail=tuple((since_last_jump(trail, model.params) if teams else trail).tolist()),
        time=int(world.time),
        episode=int(episode),
        mean_length=mean_length,
        ending=ENDING_NAMES.get(int(world.ending)),
        view=view,
        scoreboard=teams and _scoreboard(teams, world),
    )


def _scoreboard(teams: tuple[str, str], world: Any) -> Scoreboard:
    score, penalties = tuple(world.score.tolist()), tuple(world.shoot_out.goals.tolist())
    return Scoreboard(teams, score, MODES[world.mode], penalties, complex(world.half_field))


def since_last_jump(trail: NDArray[Any], params: Params) -> NDArray[Any]:
    """A trail begins afresh where the referee has put the ball somewhere else."""
    (jumps,) = np.nonzero(~(abs(np.diff(trail)) < 1.5 * params.ball_speed_max))
    return trail[jumps[-1] + 1 :] if len(jumps) else trail


def _ghosts(mind: Mind, tracks: Tracks) -> tuple[Ghost, ...]:
    """Bring beliefs from the team's own frame and order into the field's."""
    side, count = int(mind.side), len(tracks)
    first = 0 if side == LEFT else count - int(mind.team_size)
    known = [((first + at) % count, track) for at, track in enumerate(tracks) if is_known(track)]
    ball = [(None, mind.ball)] if knows_ball(mind) else []
    return tuple(Ghost(player, complex(track.pos) * side, int(track.age)) for player, track in known + ball)
