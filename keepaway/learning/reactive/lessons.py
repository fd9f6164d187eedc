"""From traces and logs to scenes, each with what the teacher chose in it."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.envs.options import check_options
from keepaway.jit import entry
from keepaway.learning.decisions import decisions_in
from keepaway.learning.gathering import (
    TEAMS,
    Gathering,
    game_options_of,
    listed_players,
    names_of,
    picked,
    watched_in,
)
from keepaway.observers.frames import Frames
from keepaway.observers.loading import Source, load_trace
from keepaway.observers.matches import heard_by
from keepaway.observers.rebuilding import command_kinds, percept_rows
from keepaway.observers.schema import Member
from keepaway.observers.trace import Trace
from keepaway.players.model import Model
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.reactive.choices import DECISIONS, MEMORY, PASS, recall, remember
from keepaway.policies.learned.reactive.reactor import Manner
from keepaway.policies.learned.reactive.scene import WIDTH, write_scene
from keepaway.policies.learned.setting import Setting
from keepaway.records import Rows
from keepaway.sim.commands import CATCH, DASH, KICK, TACKLE, TURN
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY, SOCCER

MOST_FRAMES = 200_000  # Of all watched players together.
_PACED_GAP = 1.4  # The mean cycles from one command to the next, above which a teacher waits for pictures.


class Piece(NamedTuple):
    """Rows of one setting, with those of a run in order of time.

    Attributes:
        shown: the observations.
        kinds, numbers: what was chosen, as in a `Choice`.
        episodes: a number that marks the episode, wherever it is met.
    """

    setting: Setting
    shown: Table
    kinds: Indices
    numbers: NDArray[np.float64]
    runs: Indices
    episodes: Indices
    cycles: Indices


@dataclass(frozen=True, eq=False)
class Lessons:
    """The rows of all pieces, end to end. `source` is "pictures", or "recorded" or "rebuilt" for beliefs."""

    pieces: list[Piece]
    manner: Manner
    source: str
    game: dict[str, Any]
    names: list[str]
    players: list[str]
    scenes: Table
    kinds: Indices
    numbers: NDArray[np.float64]
    episodes: Indices

    @property
    def setting(self) -> Setting:
        return self.pieces[0].setting


def lessons_in(
    data: Sequence[Source],
    team: object = None,
    players: object = None,
    episodes: object = None,
    senses: str | None = None,
    level: str | None = None,
    seed: int = 0,
) -> Lessons:
    """By default those who used none of our skills go by pictures, and beliefs lead to decisions."""
    names, traces = names_of(data), [*map(load_trace, data)]
    if len({trace.header.game for trace in traces}) > 1:
        raise InputError("some of the data is of soccer and some of keepaway: all must be of one game")
    watched = [_watched(trace, team, players) for trace in traces]
    if not any(watched):
        raise InputError("none of these logs has play of the team and players that were asked for")
    names, traces, watched = map(
        list, zip(*(each for each in zip(names, traces, watched, strict=True) if each[2]), strict=True)
    )
    by_pictures = level != "decision" and all(map(_goes_by_pictures, traces, watched))
    senses = senses or (
        "picture" if by_pictures or any(each.header.source == "lsf" for each in traces) else "beliefs"
    )
    if senses == "picture":
        if level == "decision":
            raise InputError(
                "decisions are learned from beliefs, and neither learned nor scored from pictures"
            )
        pieces, game, level = [*_pictures(names, traces, watched, episodes)], _game_of(traces[0]), "command"
    else:
        for name, trace in zip(names, traces, strict=True):
            if trace.header.source == "lsf":
                raise InputError(f"{name} is an .lsf, which has pictures and no beliefs")
        gathering = Gathering(traces, team, players, episodes, names)
        game = gathering.game
        pieces, level = _beliefs(gathering, level, seed)
    if not any(len(piece.kinds) for piece in pieces):
        raise InputError(f"these players made no {level} in {', '.join(names)}")
    gaps = np.concatenate([[2], *(np.diff(each.cycles)[np.diff(each.runs) == 0] for each in pieces)])
    pace = "picture" if senses == "picture" and gaps[gaps > 0].clip(1, 3).mean() > _PACED_GAP else "cycle"
    whole = (
        np.concatenate([getattr(each, name) for each in pieces]) for name in ("kinds", "numbers", "episodes")
    )
    has_logs = any(trace.header.options is None for trace in traces)
    source = "pictures" if senses == "picture" else "rebuilt" if has_logs else "recorded"
    who = [*dict.fromkeys(name for own in watched for name in own)]
    return Lessons(
        pieces, Manner(senses, level, pace), source, game, names, who, _scenes(pieces, senses), *whole
    )


def _watched(trace: Trace, team: object, players: object) -> list[str]:
    """An .lsf is one player's, of whichever team."""
    if not trace.players:
        return []
    if trace.header.source != "lsf":
        return watched_in(trace, team, players)
    member = Member.named(name := trace.players[0])
    sides = TEAMS | dict(zip(trace.header.teams, (LEFT, -LEFT), strict=True))
    is_listed = players is None or not {name, str(member.number)}.isdisjoint(listed_players(players))
    return [name] * (is_listed and (team is None or sides.get(str(team)) == member.side))


def _goes_by_pictures(trace: Trace, players: list[str]) -> bool:
    if f"{players[0]}_senses_ball_distance" not in trace or trace.header.game == KEEPAWAY:
        return False
    columns = [name for player in players if (name := f"{player}_skill") in trace]
    return not any((next(trace.batches(columns)).stack(columns) != "").ravel()) if columns else True


def _game_of(trace: Trace) -> dict[str, Any]:
    if trace.header.source != "lsf":
        return game_options_of(trace)
    usual = check_options({"game": trace.header.game}, agents=False)
    return {name: usual.as_json()[name] for name in usual.sport.game_options}


def _note_thinning(stride: int) -> None:
    if stride > 1:
        logging.getLogger("keepaway").warning(
            f"Using one in {stride:,} of the players' episodes, evenly spread."
        )


def _pictures(
    names: list[str], traces: list[Trace], watched: list[list[str]], span: object
) -> Iterator[Piece]:
    chosen = picked(traces, span, 0)
    runs = [
        (place, episode.label, player, len(episode))
        for place, trace in enumerate(traces)
        for episode in trace.all_episodes
        if episode.label in chosen[place]
        for player in watched[place]
    ]
    _note_thinning(stride := max(1, -(-sum(run[-1] for run in runs) // MOST_FRAMES)))
    for place, (name, trace) in enumerate(zip(names, traces, strict=True)):
        wanted: dict[str, list[int]] = {}
        for _, label, player, _ in (run for run in runs[::stride] if run[0] == place):
            wanted.setdefault(player, []).append(label)
        game = (
            check_options(_game_of(trace), agents=False)
            if trace.header.source in ("lsf", "rcg", "simulation")
            else None
        )
        for player, labels in wanted.items():
            if not game or f"{player}_senses_ball_distance" not in trace:
                raise InputError(
                    f"{name} has no percepts of {player}: record it with --percepts, or give an .lsf"
                )
            side = Member.named(player).side
            for frames in trace.batches(_columns_of(trace, player)):
                yield _seen(game.setting(side), frames, player, np.isin(frames["episode"], labels))
                if frames["episode"][-1] >= labels[-1]:
                    break


def _columns_of(trace: Trace, player: str) -> list[str]:
    shared = ("episode", "cycle", "final", "time", "mode", "left_score", "right_score", "ball_x")
    own = tuple(f"{player}_{part}" for part in ("senses_", "command", "argument_"))
    return [name for name in trace.columns if name in shared or name.startswith(own)]


def _seen(setting: Setting, frames: Frames, player: str, wanted: NDArray[np.bool_]) -> Piece:
    kinds = command_kinds(frames[f"{player}_command"], (DASH, TURN, KICK, TACKLE, CATCH))
    numbers = frames.stack([f"{player}_argument_{n}" for n in (1, 2)]).astype(np.float64).round(3)
    has_seen = ~np.isnan(frames[f"{player}_senses_self_picture_age"])
    rows = np.flatnonzero(
        wanted & (kinds >= 0) & has_seen & ~frames["final"] & np.isfinite(numbers).all(axis=1)
    )
    scales = setting.sport.scales("see", setting.models[0], setting.sizes)
    sensed = [name for name in scales if not name.startswith("match_")]
    shown = np.zeros((len(rows), len(scales)), np.float32)
    shown[:, : len(sensed)] = percept_rows(
        frames, rows, player, sensed, np.array([*scales.values()])[: len(sensed)]
    )
    for name, values in heard_by(setting.side, frames, rows).items() if setting.game == SOCCER else ():
        shown[:, [*scales].index(name)] = np.clip(values / scales[name], -1, 1)
    runs, numbers = frames["episode"][rows], numbers[rows].clip(-1e6, 1e6)
    play = frames["ball_x"] if "ball_x" in frames else frames[f"{player}_argument_1"]
    _, firsts, places = np.unique(frames["episode"], return_index=True, return_inverse=True)
    digests = (hashlib.sha256(part.tobytes()).digest()[:7] for part in np.split(play, firsts[1:]))
    marks = np.array([*map(int.from_bytes, digests)])[places[rows]]
    return Piece(setting, shown, kinds[rows], numbers, runs, marks, frames["cycle"][rows])


def _beliefs(gathering: Gathering, level: str | None, seed: int) -> tuple[list[Piece], str]:
    examples = gathering.resensed(seed) if gathering.has_logs else gathering.examples
    setting = examples.setting
    level = level or (
        "decision" if setting.role == "keeper" or (examples.decisions >= 0).any() else "command"
    )
    kinds, numbers = examples.kinds, examples.arguments.clip(-1e6, 1e6)
    if level == "command":
        gathering.note_other_commands()
    else:
        examples, decisions = decisions_in(examples)
        by_name = {name: kind for kind, name in DECISIONS.items()}
        kinds = np.array([by_name.get(name, PASS) for name in setting.action_names("macro")])[decisions]
        numbers = np.column_stack([(kinds == PASS) * (decisions + 1.0 - setting.first_pass), 0.0 * kinds])
    _note_thinning(stride := max(1, -(-len(kinds) // MOST_FRAMES)))
    own, kept = (
        (examples.beliefs, kinds, numbers, examples.runs, examples.episodes, examples.cycles),
        examples.runs % stride == 0,
    )
    return [Piece(setting, *(each[kept] for each in own))], level


def _scenes(pieces: list[Piece], senses: str) -> Table:
    scenes, start = np.empty((sum(len(piece.kinds) for piece in pieces), WIDTH), np.float32), 0
    for setting, shown, kinds, numbers, runs, *_ in pieces:
        begins, own = np.diff(runs, prepend=-1) != 0, scenes[start : (start := start + len(kinds))]
        facts = np.column_stack([begins, kinds, numbers[:, 0]]).astype(np.float64)
        memory = np.zeros(MEMORY, np.float32)
        _write(setting.models, shown, senses == "picture", setting.game == SOCCER, facts, memory, own)
    return scenes


@entry
def _write(
    models: Rows[Model],
    shown: Table,
    from_picture: bool,
    is_soccer: bool,
    facts: Any,
    memory: Table,
    scenes: Table,
) -> None:
    """`facts` tell whether each row begins a run, and the kind and the first number of its choice."""
    for at in range(len(shown)):
        for slot in range(MEMORY if facts[at, 0] else 0):
            memory[slot] = 0.0
        write_scene(models[0], shown[at], from_picture, is_soccer, scenes[at])
        recall(memory, scenes[at])
        remember(scenes[at], int(facts[at, 1]), facts[at, 2], memory)
