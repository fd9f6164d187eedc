"""The Monte-Carlo search for the arguments whose future best matches those of some cases."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel, routine
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.relational.futures import (
    CYCLES,
    FUTURE,
    Stage,
    future_calculi,
    set_stage,
    simulate,
)
from keepaway.policies.learned.setting import Setting
from keepaway.qsr.relating import Codes
from keepaway.records import Rows, zeros
from keepaway.sim.chance import POLICY, Stream, open_stream, spread, uniform
from keepaway.sim.commands import DASH, KICK, Command
from keepaway.sim.geometry import angle_of, clamp, length, unit
from keepaway.sim.params import Params

Arguments = NDArray[np.float64]

MOST_CODES = max(len(calculus.values) for calculus in FUTURE.by_name.values())

_NEIGHBOURS = 24
# Candidates: the arguments of the nearest cases, then some from anywhere, then some ever nearer to the best.
# A kick, with its two arguments, gets several times as many of the last two sorts.
_BORROWED, _SCATTERED, _REFINED, _KICK_EFFORT = 12, 12, 16, 3
_WIDEST_STEP, _NARROWEST_STEP = 30.0, 4.0  # In degrees or units of power.

# (calculi, codes, codes): what is left of a vote at another code. It halves with each step.
_CREDITS = np.array(
    [
        np.pad(0.5**calculus.steps, (0, MOST_CODES - len(calculus.values)))
        for calculus in FUTURE.by_name.values()
    ],
    np.float32,
)


class Room(NamedTuple):
    calculi: Indices  # For each column of a future, its place in the credits.
    credits: Table
    votes: Table  # (columns, codes)
    merits: Table  # (columns, codes)
    codes: Codes
    nearest: Indices
    streams: Rows[Stream]


def make_room(setting: Setting, cases: int) -> Room:
    calculi = np.array([[*FUTURE.by_name].index(calculus.name) for calculus in future_calculi(setting)])
    votes, merits = np.zeros((2, len(calculi), MOST_CODES), np.float32)
    codes, nearest = np.zeros(len(calculi), np.uint8), np.zeros(min(cases, _NEIGHBOURS), np.intp)
    return Room(calculi, _CREDITS, votes, merits, codes, nearest, zeros(Stream, 1))


@entry
def match_futures(
    stage: Stage,
    room: Room,
    kind: int,
    futures: Codes,
    worths: Table,
    sent: Arguments,
    beliefs: Table,
    distances: Table,
    draws: NDArray[np.float64],
    found: Arguments,
) -> None:
    """Find arguments for each row of `beliefs`, given its `distances` to the cases and one draw.

    Args:
        futures, sent: of each case.
        worths: (columns, codes), how much it counts to match each value of a future.
    """
    for at in range(len(beliefs)):
        _find_nearest(distances[at], room.nearest)
        _weigh_codes(room, futures, worths)
        set_stage(stage, beliefs[at], stage.schemes[0].still, CYCLES)
        open_stream(room.streams[0], int(draws[at] * 2.0**52), 0, POLICY)
        _, found[at, 0], found[at, 1] = _search(stage, room, kind, sent)


@routine
def _find_nearest(distances: Table, nearest: Indices) -> None:
    """Nearest first, and of equals the earlier."""
    count, limit = 0, np.float32(1e30)
    for case in range(len(distances)):
        if distances[case] < limit:
            count = min(count + 1, len(nearest))
            place = count - 1
            while place and distances[nearest[place - 1]] > distances[case]:
                nearest[place] = nearest[place - 1]
                place -= 1
            nearest[place] = case
            if count == len(nearest):
                limit = distances[nearest[-1]]


@routine
def _weigh_codes(room: Room, futures: Codes, worths: Table) -> None:
    """Votes are squared, so that the relations on which the cases agree outweigh those that just happened."""
    votes, merits = room.votes, room.merits
    for rank, case in enumerate(room.nearest):
        for column in range(len(votes)):
            votes[column, futures[case, column]] += np.float32(10 / (10 + rank))
    for column in range(len(votes)):
        merit = merits[column]
        for code in range(MOST_CODES):
            merit[code] = 0.0
        for voted in range(MOST_CODES):
            if votes[column, voted] > 0.0:
                weight = votes[column, voted] * votes[column, voted] * worths[column, voted]
                credit, votes[column, voted] = room.credits[room.calculi[column], voted], 0.0
                for code in range(MOST_CODES):
                    merit[code] += weight * credit[code]


@routine
def _search(stage: Stage, room: Room, kind: int, sent: Arguments) -> Command:
    params, stream, borrowed = stage.models[0].params, room.streams[0], min(_BORROWED, len(room.nearest))
    best, most, effort = Command(kind, 0.0, 0.0), -1.0, _KICK_EFFORT if kind == KICK else 1
    scattered, refined = _SCATTERED * effort, _REFINED * effort
    for trial in range(borrowed + scattered + refined):
        if trial < borrowed:
            command = Command(kind, sent[room.nearest[trial], 0], sent[room.nearest[trial], 1])
        elif trial < borrowed + scattered:
            command = _scattered(params, best, (trial - borrowed + uniform(stream)) / scattered, stream)
        else:
            share = (trial - borrowed - scattered) / refined
            command = _nudged(params, best, _WIDEST_STEP + share * (_NARROWEST_STEP - _WIDEST_STEP), stream)
        simulate(stage, command, room.codes)
        merit = 0.0
        for column in range(len(room.codes)):
            merit += room.merits[column, min(room.codes[column], MOST_CODES - 1)]
        if merit > most:
            best, most = command, merit
    return best


@kernel
def _limits(params: Params, kind: int) -> tuple[float, float]:
    """Of a dash's power, or else of an angle."""
    return (params.minpower, params.maxpower) if kind == DASH else (params.minmoment, params.maxmoment)


@kernel
def _scattered(params: Params, best: Command, share: float, stream: Stream) -> Command:
    """A dash keeps its direction, since the players' model has only the straight one."""
    low, high = _limits(params, best.kind)
    if best.kind == KICK:
        return Command(best.kind, uniform(stream) * params.maxpower, low + share * (high - low))
    return Command(best.kind, low + share * (high - low), best.second)


@kernel
def _nudged(params: Params, best: Command, step: float, stream: Stream) -> Command:
    if best.kind == KICK:
        # Less across the kick than along it, since the ball's aim matters more than its speed.
        push = unit(best.second) * complex(best.first + spread(stream, step), spread(stream, 0.4 * step))
        return Command(best.kind, min(length(push), params.maxpower), angle_of(push))
    low, high = _limits(params, best.kind)
    return Command(best.kind, clamp(best.first + spread(stream, step), low, high), best.second)
