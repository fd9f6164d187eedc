"""A few dozen named weights that steer the built-in skills, on the ball and off it."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import NDArray

from keepaway.hints import overwrite
from keepaway.jit import entry, kernel, routine
from keepaway.players.command_box import COMMAND_NAMES, write_commands
from keepaway.players.egocentric import read_beliefs
from keepaway.players.features import Row
from keepaway.players.intercepting import intercept
from keepaway.players.kicking import ARRIVAL_SPEED, hold, pass_to
from keepaway.players.mind import (
    Mind,
    Track,
    Tracks,
    ball_after,
    drop_plans,
    is_known,
    nearest_opponent,
    pose_of,
)
from keepaway.players.model import Model
from keepaway.players.moving import go_to, neck_toward, search, turn_toward
from keepaway.players.positioning import cut_lane, next_pass
from keepaway.players.racing import run_race
from keepaway.players.skills import BALL_LOST, KEEPER_HOLD_RATIO, ON_BALL, TAKER_HOLD_RATIO, size_up
from keepaway.plugs import Plug
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.performer import Performer, seat_plug
from keepaway.policies.learned.setting import Setting
from keepaway.policies.learned.trained.weighing import (
    LANE_FEATURES,
    PASS_FEATURES,
    SPOT_FEATURES,
    Spots,
    best_spot,
    describe_lane,
    describe_pass,
)
from keepaway.records import DTYPES, Fixed, Record, Rows, zeros
from keepaway.sim.commands import Command
from keepaway.sim.geometry import clamp, direction_of, length, seen_along, unit, within
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, NOBODY

# How keepers use their skills. At 0, each is as in the benchmark.
MANNERS = (
    *("hold_closer", "pass_faster", "pass_faster_if_long", "aim_ahead", "aim_inward", "aim_from_taker"),
    *("grid_wider", "arrive_sooner", "turn_less", "stand_side_on", "stand_if_pass_near"),
)
(
    _HOLD_CLOSER,
    _FASTER,
    _FASTER_IF_LONG,
    _AHEAD,
    _INWARD,
    _FROM_TAKER,
    _WIDER,
    _SOONER,
    _TURN_LESS,
    _SIDE_ON,
    _STAND,
) = range(len(MANNERS))
_OPTION_WIDTH = max(len(PASS_FEATURES), len(LANE_FEATURES))
_LARGEST_WEIGHT = 1e6


def weight_names(side: int) -> dict[str, tuple[str, ...]]:
    if side == LEFT:
        return {"options": PASS_FEATURES, "spots": SPOT_FEATURES, "manners": MANNERS}
    return {"options": LANE_FEATURES}


class _Program(Record):
    options: Annotated[Row, Fixed(_OPTION_WIDTH, np.float32)]
    spots: Annotated[Row, Fixed(len(SPOT_FEATURES), np.float32)]
    manners: Annotated[NDArray[np.float64], Fixed(len(MANNERS))]
    team_size: int
    features: Annotated[Row, Fixed(_OPTION_WIDTH, np.float32)]
    grid: Spots
    mind: Mind
    tracks: Annotated[Any, Fixed(2 * MAX_TEAM_SIZE, cast(type, DTYPES[Track]))]


@dataclass(frozen=True, eq=False)
class Tactics(Performer):
    """`weights` are in the groups of `weight_names`. It keeps no memory."""

    kind: ClassVar[str] = "tactics"

    setting: Setting
    weights: dict[str, Row]

    @property
    def actions(self) -> str:
        return "commands"

    def act(self, obs: Table, mask: Any, rng: np.random.Generator, rows: Indices) -> NDArray[Any]:
        setting, actions = self.setting, np.empty((len(obs), len(COMMAND_NAMES)), np.float32)
        _steer_rows(
            self._programs(), setting.models, setting.players, setting.checked("belief", obs), actions
        )
        return actions.clip(-1.0, 1.0)

    def options_in(self, beliefs: Table) -> Table:
        """(rows, options, features): of a pass to each team-mate, or of each keeper's lane, nearest first."""
        setting, width = self.setting, len(self.weights["options"])
        options = np.zeros((len(beliefs), setting.keepers - (setting.side == LEFT), width), np.float32)
        _describe_rows(self._programs(), setting.models, setting.players, beliefs, options)
        return options

    def plug(self) -> Plug:
        return seat_plug(_steer_seat, self._programs()[0], self.setting)

    def _programs(self) -> Any:
        programs = zeros(_Program, 1)
        programs["team_size"] = self.setting.team_size
        for group, weights in self.weights.items():
            programs[group][0, : len(weights)] = weights
        return programs

    def pack(self) -> Packed:
        return {"kind": self.kind} | self.weights

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        limits = -_LARGEST_WEIGHT, _LARGEST_WEIGHT
        groups = weight_names(setting.side).items()
        return cls(
            setting, {group: shelf.array(group, np.float32, [len(own)], *limits) for group, own in groups}
        )


@kernel
def _score(program: _Program) -> float:
    total = 0.0
    for feature in range(_OPTION_WIDTH):
        total += program.options[feature] * program.features[feature]
    return total


@kernel
def _play_ball(program: _Program, model: Model, mind: Mind, tracks: Tracks) -> Command:
    manners, receiver, most = program.manners, NOBODY, 0.0
    for mate in range(mind.team_size if mind.side == LEFT else 0):
        if mate != mind.me and is_known(tracks[mate]):
            describe_pass(model, mind, tracks, mate, program.features)
            if _score(program) > most:
                receiver, most = mate, _score(program)
    if receiver == NOBODY:
        ratio = clamp(KEEPER_HOLD_RATIO - 0.15 * manners[_HOLD_CLOSER], 0.1, 0.95)
        return hold(model, mind, tracks, ratio if mind.side == LEFT else TAKER_HOLD_RATIO)
    target = tracks[receiver]
    spot = target.pos + target.vel * (2.0 * manners[_AHEAD]) - target.pos * (0.05 * manners[_INWARD])
    taker = nearest_opponent(mind, tracks, 0.5 * (mind.ball.pos + target.pos))[0]
    if taker != NOBODY:
        aim = direction_of(target.pos - mind.ball.pos)
        side = 0.3j if seen_along(aim, tracks[taker].pos - mind.ball.pos).imag < 0.0 else -0.3j
        spot += aim * side * manners[_FROM_TAKER]
    faster = manners[_FASTER] + manners[_FASTER_IF_LONG] * (0.2 * length(spot - mind.ball.pos) - 2.5)
    return pass_to(model, mind, tracks, spot, clamp(ARRIVAL_SPEED + 0.2 * faster, 0.2, 3.0))


@kernel
def _support(program: _Program, model: Model, mind: Mind, tracks: Tracks) -> Command:
    me, manners, pass_from = pose_of(tracks[mind.me]), program.manners, mind.meeting_point
    reach = clamp(1.0 + 0.1 * manners[_WIDER], 0.1, 1.45)
    spot = best_spot(model, mind, tracks, pass_from, program.spots, reach, program.grid)
    pass_is_near = nearest_opponent(mind, tracks, pass_from)[1] < 6.0**2
    near_enough = 1.5 + 0.5 * manners[_SOONER] + pass_is_near * manners[_STAND]
    if not within(spot - me.pos, max(0.2, near_enough)):
        return go_to(model, me, mind.effort, spot, clamp(7.0 + 8.0 * manners[_TURN_LESS], 2.0, 80.0), 0.0)
    # Turned toward the centre, it can reach a stray pass by a dash alone.
    to_ball = direction_of(mind.ball.pos - me.pos)
    inward = 30.0 if seen_along(to_ball, -me.pos).imag > 0.0 else -30.0
    return turn_toward(
        model, me, me.pos + to_ball * unit(clamp(inward * manners[_SIDE_ON], -180.0, 180.0)) * 10.0, 1
    )


@kernel
def _lane_to_cut(program: _Program, model: Model, mind: Mind, tracks: Tracks) -> int:
    (passer, pass_from, cycles), chosen, most = next_pass(model, mind, tracks), NOBODY, 0.0
    for keeper in range(mind.team_size, len(tracks)):
        if is_known(tracks[keeper]):
            describe_lane(mind, tracks, keeper, passer, pass_from, cycles, program.features)
            if _score(program) > most:
                chosen, most = keeper, _score(program)
    return chosen


@routine
def _steer(program: _Program, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    drop_plans(mind)
    me, situation = pose_of(tracks[mind.me]), size_up(model, mind, tracks)
    if situation == BALL_LOST:
        write_commands(model, search(model, mind, me), -mind.neck, action)
        return
    if situation == ON_BALL:
        write_commands(model, _play_ball(program, model, mind, tracks), 0.0, action)
        return
    lane = NOBODY
    if mind.side == LEFT:
        mind.fastest = mind.me
        run_race(model, mind, tracks)
    else:
        lane = _lane_to_cut(program, model, mind, tracks)
    if lane != NOBODY:
        command = cut_lane(model, mind, tracks, lane)
    elif mind.side == LEFT and mind.fastest != mind.me:
        command = _support(program, model, mind, tracks)
    else:
        command = intercept(model, mind, tracks)
    write_commands(model, command, neck_toward(model, mind, me, command, ball_after(model, mind, 1)), action)


@entry
def _steer_seat(program: _Program, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    """It goes by no more than a row of "belief" holds, so that it plays the same from one."""
    own = program.tracks[: len(tracks)]
    for index in range(len(tracks)):
        overwrite(own[index], tracks[index])
        own[index].motion_age = own[index].age
    _steer(program, model, mind, own, action)


@kernel
def _recall(program: _Program, model: Model, row: Row, tracks: Tracks) -> None:
    read_beliefs(model, row, program.mind, tracks)
    program.mind.team_size = program.team_size


@entry
def _steer_rows(
    programs: Rows[_Program], models: Rows[Model], players: int, beliefs: Table, actions: Table
) -> None:
    program, tracks = programs[0], programs[0].tracks[:players]
    for at in range(len(beliefs)):
        _recall(program, models[0], beliefs[at], tracks)
        _steer(program, models[0], program.mind, tracks, actions[at])


@entry
def _describe_rows(
    programs: Rows[_Program], models: Rows[Model], players: int, beliefs: Table, options: Table
) -> None:
    model, mind, tracks = models[0], programs[0].mind, programs[0].tracks[:players]
    for at in range(len(beliefs)):
        _recall(programs[0], model, beliefs[at], tracks)
        if mind.side == LEFT:
            for option in range(options.shape[1]):
                describe_pass(model, mind, tracks, 1 + option, options[at, option])
        else:
            passer, pass_from, cycles = next_pass(model, mind, tracks)
            for option in range(options.shape[1]):
                describe_lane(
                    mind, tracks, mind.team_size + option, passer, pass_from, cycles, options[at, option]
                )
