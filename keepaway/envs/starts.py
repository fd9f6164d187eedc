"""How an episode begins."""

from collections.abc import Mapping

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.seats import GLIMPSED, PLAYING, Game, Seat, Setup, percepts_of
from keepaway.hints import overwrite
from keepaway.jit import kernel, routine
from keepaway.overrides import overridable
from keepaway.players.mind import forget_everything
from keepaway.players.percepts import forget_picture
from keepaway.policies.interface import SEE
from keepaway.records import Rows
from keepaway.sim.chance import POLICY, STARTS, open_stream, pick, spread
from keepaway.sim.cycle import open_game
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH
from keepaway.sim.gaze import opportunities_until_commands, opportunities_until_step
from keepaway.sim.keepaway_referee import start_episode
from keepaway.sim.state import Mover, set_body

Starts = str | dict[str, list[float]]


def check_starts(
    starts: object, kinds: tuple[str, ...], names: tuple[str, ...], region: tuple[float, float]
) -> Starts:
    if not isinstance(starts, Mapping):
        if not isinstance(starts, str) or starts not in kinds:
            raise InputError(
                f"starts must be {' or '.join(kinds)}, or give x, y for the ball or players by name, "
                f"not {starts!r}"
            )
        return starts
    places = {}
    for name, given in starts.items():
        is_ball = checks.choice("name in starts", name, ("ball", *names)) == "ball"
        place = checks.plain(given)
        if not isinstance(place, list | tuple) or not 2 <= len(place) <= (2 if is_ball else 3):
            raise InputError(f"{name} must start at x, y{'' if is_ball else ' or x, y, body'}, not {given!r}")
        limits = (region[0] / 2, region[1] / 2) if is_ball else (HALF_LENGTH, HALF_WIDTH, 180)
        places[name] = [
            checks.number(f"the starting {part} of {name}", value, -limit, limit)
            for part, value, limit in zip(("x", "y", "body"), place, limits, strict=False)
        ]
        if is_ball and any(abs(value) == limit for value, limit in zip(place, limits, strict=True)):
            raise InputError(f"the ball must start inside the region, and {given!r} is on its edge")
    return places


@overridable
def take_places(setup: Setup, game: Game) -> None:
    start_episode(setup.model.params, game.world, game.players, game.episode.starts)


@overridable
def keep_up(setup: Setup, game: Game) -> None:
    """Deal with what the referee has called, at the start and after each step."""


@routine
def begin(setup: Setup, seats: Rows[Seat], game: Game, all_see: bool) -> None:
    params, episode, world, players = setup.model.params, game.episode, game.world, game.players
    _clear(setup, seats, game)
    open_game(params, world, players, episode.seed, episode.number)
    open_stream(episode.starts, episode.seed, episode.number, STARTS)
    take_places(setup, game)
    # The real server carries bodies and the eyes' phase over. Drawing them keeps episodes independent.
    for index in range(len(players)):
        if setup.bodies_drawn:
            set_body(players[index], spread(episode.starts, 180.0))
        eyes, cycles_ago = players[index].eyes, 1 + pick(episode.starts, 6)
        since_joining = opportunities_until_step(params, 0) - opportunities_until_commands(
            params, -cycles_ago
        )
        eyes.waited = (cycles_ago if eyes.synchronous else since_joining) % eyes.interval
        if all_see:
            eyes.waited = eyes.interval
        open_stream(game.minds[index].chance, episode.seed, episode.number, POLICY + index)
    corner = pick(episode.starts, 4) if setup.random_corner else 0
    _place(world.ball, corner, setup.ball_placed, setup.ball_start)
    for index in range(len(players)):
        seat = seats[index]
        _place(players[index], corner, seat.placed, seat.start)
        if seat.faced:
            set_body(players[index], seat.body)
    world.stuck_at = world.ball.pos


@kernel
def _clear(setup: Setup, seats: Rows[Seat], game: Game) -> None:
    episode = game.episode
    glimpsed, episode.stage, episode.decider = episode.stage == GLIMPSED, PLAYING, 0
    episode.asked = episode.met = episode.steps = episode.paid = episode.advised = 0
    if episode.number == 0:
        episode.finished = episode.finished_cycles = 0
    overwrite(game.world, setup.new_world)
    for index in range(len(seats)):
        clear_seat(setup, seats[index], game, index, glimpsed)


@kernel
def clear_seat(setup: Setup, seat: Seat, game: Game, index: int, glimpsed: bool) -> None:
    mind, tracks = game.minds[index], game.tracks[index]
    overwrite(game.players[index], seat.new_player)
    overwrite(mind, seat.new_mind)
    for track in tracks:
        overwrite(track, setup.new_track)
    forget_everything(mind, tracks)
    if seat.keeps_percepts and not (glimpsed and seat.shown == SEE):
        forget_picture(percepts_of(game, seat))
    for column in range(seat.action_start, seat.action_end if seat.hands_percepts else 0):
        game.actions[column] = 0.0


@kernel
def _place(mover: Mover, corner: int, placed: bool, start: complex) -> None:
    """The two bits of `corner` mirror the benchmark's place in x and in y."""
    x, y = mover.pos.real, mover.pos.imag
    mover.pos = start if placed else complex(-x if corner & 1 else x, -y if corner & 2 else y)
