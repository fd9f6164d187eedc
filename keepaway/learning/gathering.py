"""From traces and logs to examples."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.options import check_options
from keepaway.learning.examples import NOT_RECORDED, Examples, joined
from keepaway.learning.resensing import resensed_rows
from keepaway.observers.frames import Frames
from keepaway.observers.loading import Source, load_trace
from keepaway.observers.nearest import options_of_log, policies_in
from keepaway.observers.rebuilding import believed_rows, command_kinds
from keepaway.observers.schema import Member, belief_column
from keepaway.observers.trace import Trace
from keepaway.observers.writers.excerpt import as_slice
from keepaway.players.egocentric import belief_width
from keepaway.policies.interface import DECIDING_PERSON, PEOPLE
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.setting import Setting
from keepaway.policies.sports import sport_of
from keepaway.records import DTYPES
from keepaway.sim.commands import DASH
from keepaway.sim.params import Params
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import GAMES, KEEPAWAY

Data = Source | list[Source] | tuple[Source, ...]

MOST_ROWS = 500_000
_FOR_LSF = ", or use the method rules or cases"
TEAMS = {"keepers": LEFT, "takers": RIGHT, "left": LEFT, "right": RIGHT}


@dataclass(frozen=True)
class _Share:
    """What is taken from one trace."""

    trace: Trace
    game: dict[str, Any]
    labels: NDArray[np.int64]
    players: Sequence[str]


class Gathering:
    """Some players' part in some episodes of traces and logs, all of one task.

    Attributes:
        game: the options of the game that was played, or for a log of the nearest that we have.
        has_logs: whether any of it lacks the players' beliefs.
        only_decided: whether all are people who chose between holding and passing, and did no more.
    """

    def __init__(
        self,
        data: Sequence[Source],
        team: object = None,
        players: object = None,
        episodes: object = None,
        names: Sequence[str] = (),
    ) -> None:
        self.names = [*names] or names_of(data)
        traces = [_playable(name, load_trace(source)) for name, source in zip(self.names, data, strict=True)]
        games = [*map(game_options_of, traces)]
        self.game, self.has_logs = games[0], any(trace.header.options is None for trace in traces)
        for name, game in zip(self.names, games, strict=True):
            check_same_game(name, game, self.names[0], self.game)
        watched = [watched_in(trace, team, players) for trace in traces]
        if len({Member.named(name).side for names in watched for name in names}) > 1:
            raise InputError(
                "the players to watch must all be keepers, or all takers, or in soccer all on one side"
            )
        self.setting = check_options(self.game, agents=False).setting(Member.named(watched[0][0]).side)
        self.only_decided = all(
            policies_in(trace.header).get(name) == DECIDING_PERSON
            for trace, names in zip(traces, watched, strict=True)
            for name in names
        )
        chosen = picked(traces, episodes, max(map(len, watched)))
        self._shares, self._logs = [*map(_Share, traces, games, chosen, watched)], dict[int, int]()

    def note_other_commands(self) -> None:
        for share in self._shares:
            _note_other_commands(share)

    @cached_property
    def examples(self) -> Examples:
        """With the recorded beliefs, and for a log with its true states in their place."""
        return self._examples(None)

    def resensed(self, seed: int) -> Examples:
        """The same rows, with beliefs for a log from our senses, whose noise follows from `seed`."""
        return self._examples(seed)

    def games_of(self, episodes: Indices) -> Indices:
        """For the marks of examples, those of their games: a log is one, and so is each simulated episode."""
        return np.array([self._logs.get(mark, mark) for mark in episodes.tolist()])

    def _examples(self, seed: int | None) -> Examples:
        pieces: list[Examples] = []
        for place, share in enumerate(self._shares):
            # An episode counts once, also if it is given as a trace and as a log.
            earlier = np.unique(np.concatenate([[-1], *(piece.episodes for piece in pieces)]))
            for frames in _frames(share):
                for piece in _pieces(self.setting, share, frames, seed):
                    pieces.append(piece[~np.isin(piece.episodes, earlier)] if place else piece)
                    if share.trace.header.options is None:
                        self._logs |= dict.fromkeys(np.unique(pieces[-1].episodes).tolist(), place)
        if not any(map(len, pieces)):
            raise InputError(
                f"there are no dashes, turns or kicks of these players in {', '.join(self.names)}"
            )
        return joined(pieces)


def names_of(data: Sequence[Source]) -> list[str]:
    if not data:
        raise InputError("give a trace or a log, such as one that `keepaway run --record` made")
    return ["<Trace>" if isinstance(source, Trace) else str(source) for source in data]


def listed_players(players: object) -> list[str]:
    is_list = isinstance(players, list | tuple | range | np.ndarray)
    return [str(each).strip() for each in (checks.plain(players) if is_list else str(players).split(","))]


def sources_in(data: Sequence[Data]) -> list[Source]:
    return [source for each in data for source in (each if isinstance(each, list | tuple) else [each])]


def check_game(name: str, own: str, wanted: str | None) -> None:
    if wanted is not None and checks.choice("game", wanted, GAMES) != own:
        raise InputError(f"{name} is of {own}, and not of {wanted}")


def check_same_game(name: str, game: dict[str, Any], other_name: str, other: dict[str, Any]) -> None:
    ours, theirs = (
        {"game": each.get("game", KEEPAWAY), "task": each["task"], "vision": each["vision"]} | _physics(each)
        for each in (game, other)
    )
    for option, value in ours.items():
        if value != theirs[option]:
            raise InputError(
                f"{name} has the {option} {value}, and {other_name} has {theirs[option]}: "
                "all must be of one game"
            )


def _physics(game: dict[str, Any]) -> dict[str, Any]:
    """A log has no preset, only the parameters that follow from one."""
    values = check_options(game, agents=False).server_values()
    return {name: values[name] for name in DTYPES[Params].names or () if name in values}


def _playable(name: str, trace: Trace) -> Trace:
    header = trace.header
    if header.source not in ("simulation", "rcg"):
        raise InputError(
            f"{name} is an .{header.source}, which has no positions; give the game's .rcg"
            + _FOR_LSF * (header.source == "lsf")
        )
    if len({Member.named(player).side for player in header.players}) < 2 and not header.options:
        teams = "keepers and takers" if header.game == KEEPAWAY else "left and right"
        raise InputError(f"{name} lacks a team: it takes both {teams}")
    if f"{header.players[0]}_command" not in trace:
        raise InputError(f"{name} has no commands to learn from: {header.why_no_commands}")
    return trace


def game_options_of(trace: Trace) -> dict[str, Any]:
    options = trace.header.options
    if options is None:
        widths = trace.frames([column := f"{trace.players[0]}_view_width"])[column]
        usual = float(np.median(widths[widths > 0])) if (widths > 0).any() else 360.0
        options = options_of_log(
            trace.header, {360: "360", 60: "cone_sync", 120: "cone_sync"}.get(round(usual), "cone")
        )
    return {name: options[name] for name in sport_of(trace.header.game).game_options}


def watched_in(trace: Trace, team: object, players: object) -> list[str]:
    """Left open, they are the people who played, or else the keepers or the left team."""
    header = trace.header
    teams = {name: side for name, side in zip(header.teams[::-1], (RIGHT, LEFT), strict=True) if name}
    teams |= {
        name: side for name, side in TEAMS.items() if header.game == KEEPAWAY or name in ("left", "right")
    }
    side = None if team is None else teams[checks.choice("team", team, teams)]
    members = [name for name in header.players if Member.named(name).side == (side or LEFT)]
    if not members:
        raise InputError(f"nobody played on the {team}")
    if players is None:
        return [name for name in members if policies_in(trace.header).get(name) in PEOPLE] or members
    by_name = {str(Member.named(name).number): name for name in members}
    by_name |= {name: name for name in (members if side else header.players)}
    chosen = {by_name[checks.choice("player", player, by_name)] for player in listed_players(players)}
    if not chosen:
        raise InputError(f"players must name one or more of {', '.join(by_name)}")
    return [name for name in header.players if name in chosen]


def picked(traces: Sequence[Trace], span: object, players: int) -> list[NDArray[np.int64]]:
    """For each trace, the labels of its episodes in `span`, which counts through all of them."""
    found = [
        (place, episode.label, len(episode))
        for place, trace in enumerate(traces)
        for episode in trace.all_episodes
    ]
    if not found:
        raise InputError("the data holds no play")
    chosen = np.array(found[as_slice(span)], np.int64).reshape(-1, 3)
    if not len(chosen):
        raise InputError(f"episodes {span} picks none of the {len(found):,}, counted from 0")
    if (rows := players * chosen[:, 2].sum()) > MOST_ROWS and len(chosen) > 1:
        kept = (
            np.linspace(0, len(chosen) - 1, max(1, len(chosen) * MOST_ROWS // rows)).round().astype(np.intp)
        )
        logging.getLogger("keepaway").warning(
            f"Using {len(kept):,} of the {len(chosen):,} episodes, evenly spread: {MOST_ROWS:,} rows."
        )
        chosen = chosen[kept]
    return [chosen[chosen[:, 0] == place, 1] for place in range(len(traces))]


def _frames(share: _Share) -> Iterator[Frames]:
    """Whole episodes, a batch at a time."""
    unused = ("_senses_", "_observes_", "_sent", "_count_")
    columns = [name for name in share.trace.columns if not any(part in name for part in unused)]
    for frames in share.trace.batches(columns) if len(share.labels) else ():
        labels = frames["episode"]
        if (wanted := np.isin(labels, share.labels)).any():
            yield frames.only(wanted)
        if labels[-1] >= share.labels[-1]:
            return


def _note_other_commands(share: _Share) -> None:
    columns, others = [f"{player}_command" for player in share.players], Counter[str]()
    has_none = share.trace.header.options and share.trace.header.game == KEEPAWAY
    for frames in () if has_none else share.trace.batches(["episode", *columns]):
        names = frames.stack(columns)[np.isin(frames["episode"], share.labels)]
        others.update(names[(command_kinds(names) < 0) & (names != "")].tolist())
    if others:
        counts = ", ".join(f"{count:,} {name}" for name, count in others.items())
        logging.getLogger("keepaway").warning(
            f"Left out, since a clone can only dash, turn and kick: {counts}."
        )


def _pieces(setting: Setting, share: _Share, frames: Frames, seed: int | None) -> Iterator[Examples]:
    """One for each watched player."""
    is_log, marks = frames.header.options is None, _episode_marks(frames)
    resensed = resensed_rows(frames, share.game, seed) if is_log and seed is not None else None
    for player in share.players:
        kinds = command_kinds(frames[f"{player}_command"])
        sent = frames.stack([f"{player}_{part}" for part in ("argument_1", "argument_2", "turn_neck")])
        if not is_log and setting.game != KEEPAWAY:
            waits = _waits(frames, player)
            kinds[waits], sent[waits, :2], sent[waits, 2] = DASH, 0.0, np.nan_to_num(sent[waits, 2])
        rows: Indices = np.flatnonzero((kinds >= 0) & ~frames["final"] & np.isfinite(sent).all(axis=1))
        grounds = believed_rows(setting.models, frames, rows, player, False, setting.belief_width)
        beliefs = grounds if resensed is None else resensed[rows, frames.players.index(player)]
        # What the referee called is in the log, and not in the game that followed it.
        beliefs[:, belief_width(setting.players) :] = grounds[:, belief_width(setting.players) :]
        yield Examples(
            setting,
            beliefs=beliefs,
            grounds=grounds,
            kinds=kinds[rows],
            arguments=sent[rows, :2].astype(np.float64),
            necks=sent[rows, 2].astype(np.float64),
            decisions=_decisions(frames, player)[rows],
            episodes=marks[rows],
            runs=frames["episode"][rows],
            players=np.full(len(rows), Member.named(player).number),
            cycles=frames["cycle"][rows].astype(np.intp),
        )


def _waits(frames: Frames, player: str) -> NDArray[np.bool_]:
    """The cycles to be learned as a dash with no power. A clone that waited for news while it saw nothing
    would wait for ever, so it takes something seen in this cycle or the last."""
    things = ["ball", *(name for name in frames.players if name != player)]
    ages = frames.stack([belief_column(player, thing, "age") for thing in things])
    return np.asarray((frames[f"{player}_command"] == "") & (ages <= 1).any(axis=1))


def _decisions(frames: Frames, player: str) -> NDArray[np.int64]:
    if frames.header.options is None:
        return np.full(len(frames), NOT_RECORDED)
    return np.where(frames[f"{player}_skill"] == "", NOT_RECORDED, frames[f"{player}_decision"]).astype(
        np.int64
    )


def _episode_marks(frames: Frames) -> NDArray[np.int64]:
    """For each frame, a number that its episode has wherever it is met again: a hash of its play.

    A log lacks the final state, which therefore has no say.
    """
    _, firsts, places = np.unique(frames["episode"], return_index=True, return_inverse=True)
    sent = np.nan_to_num(frames.each("argument_1")).clip(-1e3, 1e3).round().astype(np.int16)
    play = np.column_stack([sent, np.nan_to_num(frames.ball).round().astype(np.int16)])
    play[frames["final"]] = 0
    digests = (
        hashlib.sha256(part.tobytes().rstrip(b"\0")).digest()[:7] for part in np.split(play, firsts[1:])
    )
    return np.array([*map(int.from_bytes, digests)], np.int64)[places]
