"""A trace from the server's logs of one game: an .rcg, its .rcl, or both, and perhaps their .kwy."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from keepaway.checks import InputError
from keepaway.observers.logs import episodes
from keepaway.observers.logs.alignment import Join, slots_of, steps_of
from keepaway.observers.logs.kinds import beside, kind_of
from keepaway.observers.logs.kwy import EpisodeLog
from keepaway.observers.logs.rcg import GameLog
from keepaway.observers.logs.rcl import STOPPAGE_BITS, UNSTATED, CommandLog
from keepaway.observers.logs.shows import Shows
from keepaway.observers.logs.standing import KEEPAWAY_CALL, Standing
from keepaway.observers.schema import (
    BALL_PARTS,
    BODY_COMMANDS,
    COUNTERS,
    ENDINGS,
    UNKNOWN,
    Header,
    Member,
    as_column,
    as_table,
    as_texts,
)
from keepaway.observers.trace import Trace, trace_in_memory
from keepaway.rcss.sexp import Places
from keepaway.sim.endings import UNDER_WAY
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, RIGHT
from keepaway.sim.task import KEEPAWAY, SOCCER


def read_game(rcg: Path, rcl: Path | None) -> Trace:
    game = GameLog(rcg)
    shows, notes = game.shows, [*game.notes]
    commands, why_not = _companion(rcl, "rcl", CommandLog, notes)
    is_keepaway = game.settings.server_params.get("keepaway", _looks_like_keepaway(game.teams, commands))
    kind, gaps = (
        KEEPAWAY if is_keepaway else SOCCER,
        episodes.gaps_in(shows.times, game.settings.server_params),
    )
    if gaps:
        unfinished = ", so the episodes that they are in count as unfinished" * bool(is_keepaway)
        notes.append(
            f"{rcg.name}: it lacks {sum(map(len, gaps)):,} cycles, from {gaps[0][0]:,} on{unfinished}."
        )
    names = _names(kind, [*shows.players])
    counts: dict[str, Any] = {"log_version": game.version} | episodes.span_of(shows.times)
    counts["counters"] = _last_counters(shows)
    counts |= {"penalties": game.penalties} if game.penalties else {}
    steps = steps_of(shows.times, commands)
    given: dict[str, Any] = {}
    if commands:
        join = Join(game, commands, steps, names)
        if join.mismatch:
            why_not = f"{commands.path.name} is not of the same game as {rcg.name}: {join.mismatch}"
            notes.append(f"{why_not}. It was left out.")
            commands, steps = None, steps_of(shows.times, None)
        else:
            notes += commands.notes
            if lost := join.counts["lost"]:
                notes.append(
                    f"{commands.path.name}: it lacks {lost:,} of the commands that the counters show."
                )
            counts["commands"] = _command_counts(commands) | join.counts
            given = {"referee": _calls_by_frame(commands, steps)} | join.columns
    if kind == KEEPAWAY:
        ends = _keepaway_ends(game, commands, notes)
        columns = episodes.split_at(shows.times, ends, gaps)
    else:
        columns = episodes.whole_game(shows.times, game.standing.mode == "time_over")
    columns |= {"stoppage": (steps & UNSTATED).astype(np.int32)} | game.standing.columns(len(steps))
    columns |= {f"ball_{part}": values for part, values in zip(BALL_PARTS, shows.ball, strict=True)}
    for slot, name in names.items():
        columns |= {f"{name}_{part}": values for part, values in shows.players[slot].items()}
    header = Header(
        "rcg",
        kind,
        [*names.values()],
        game.teams,
        game.standing.score,
        **vars(game.settings),
        counts=counts,
        notes=notes,
        why_no_commands=None
        if commands
        else why_not or f"commands are in an .rcl, and there is none beside {rcg.name}",
    )
    return trace_in_memory(header, as_table(columns | given))


def read_commands(rcl: Path) -> Trace:
    """With no .rcg to join it to, an .rcl has a frame for each step with a command or a call in it."""
    notes: list[str] = []
    joined, _ = _companion(beside(rcl, "rcg"), "rcg", lambda rcg: read_game(rcg, rcl), notes)
    if joined is not None and joined.frame_count and not joined.header.why_no_commands:
        return cast(Trace, joined)
    if joined is not None and joined.header.why_no_commands:
        notes.append(f"{joined.header.why_no_commands}. It was read alone.")
    commands = CommandLog(rcl)
    notes, calls = notes + commands.notes, commands.calls
    steps = np.unique(np.append(commands.steps, [step for step, _ in calls]).astype(np.int64))
    times, frames, slots = (
        steps >> STOPPAGE_BITS,
        np.searchsorted(steps, commands.steps),
        slots_of(commands, (None, None)),
    )
    standing = Standing("before_kick_off" if (times[:1] == 0).all() else None)
    standing.hear(
        (int(np.searchsorted(steps, step)), call) for step, call in sorted(calls, key=lambda call: call[0])
    )
    ends = _called_ends(commands)
    kind = KEEPAWAY if _looks_like_keepaway(commands.teams, commands) else SOCCER
    if kind == KEEPAWAY:
        kwy, _ = _companion(beside(rcl, "kwy"), "kwy", EpisodeLog, notes)
        columns = episodes.split_at(times, episodes.with_endings(ends, kwy))
    else:
        columns = episodes.whole_game(times, standing.mode == "time_over")
    stoppages = np.where(steps & UNSTATED == UNSTATED, 0, steps & UNSTATED).astype(np.int32)
    columns |= (
        {"stoppage": stoppages} | standing.columns(len(steps)) | {"referee": _calls_by_frame(commands, steps)}
    )
    names = _names(kind, np.unique(slots).tolist())
    for slot, name in names.items():
        which = np.flatnonzero(slots == slot)
        columns |= commands.sent.columns(name, len(steps), which, frames[which], np.ones(len(which), bool))[0]
    counts = episodes.span_of(times) | {"commands": _command_counts(commands)}
    teams = [*commands.teams, None, None][:2]
    header = Header("rcl", kind, [*names.values()], teams, standing.score, counts=counts, notes=notes)
    return trace_in_memory(header, as_table(columns))


def _companion(path: Path | None, kind: str, reader: Any, notes: list[str]) -> tuple[Any, str | None]:
    """Read a log that was found beside another, or give why it cannot be. The other is of use without it."""
    if path is None:
        return None, None
    try:
        if (found := kind_of(path)) != kind:
            raise InputError(f"{path} is an .{found}, not an .{kind}")
        return reader(path), None
    except InputError as error:
        notes.append(f"{error}. It was left out.")
        return None, str(error)


def _names(kind: str, slots: list[int]) -> dict[int, str]:
    return {
        slot: Member(LEFT if slot < MAX_TEAM_SIZE else RIGHT, slot % MAX_TEAM_SIZE).name(kind)
        for slot in slots
    }


def _last_counters(shows: Shows) -> dict[str, int]:
    """All the players' commands that were carried out, those before the first frame included."""
    names = [name for name in BODY_COMMANDS.values() if name in COUNTERS]
    return {
        name: sum(int(player[f"count_{name}"].max()) for player in shows.players.values()) for name in names
    }


def _command_counts(commands: CommandLog) -> dict[str, Any]:
    kinds = np.bincount(commands.sent.kinds, minlength=max(BODY_COMMANDS) + 1)
    received = {name: int(kinds[kind]) for kind, name in BODY_COMMANDS.items() if kinds[kind]}
    span = episodes.span_of([step >> STOPPAGE_BITS for step in commands.span or ()])
    return span | {"received": received, "malformed": commands.malformed}


def _calls_by_frame(commands: CommandLog, steps: Places) -> Any:
    """A call goes with the first frame that is not before it."""
    calls: dict[int, list[str]] = {}
    for step, call in commands.calls:
        stamp = step ^ UNSTATED if step & UNSTATED == UNSTATED else step
        calls.setdefault(int(np.searchsorted(steps, stamp)), []).append(call)
    places = np.full(len(steps) + 1, -1)
    places[[*calls]] = np.arange(len(calls))
    return as_texts([",".join(own) for own in calls.values()]).take(as_column(places[:-1], places[:-1] >= 0))


def _looks_like_keepaway(teams: Sequence[str | None], commands: CommandLog | None) -> bool:
    return [*teams] == ["keepers", "takers"] or bool(commands and _called_ends(commands))


def _called_ends(commands: CommandLog) -> list[int]:
    return sorted({step >> STOPPAGE_BITS for step, call in commands.calls if call.startswith(KEEPAWAY_CALL)})


def _keepaway_ends(game: GameLog, commands: CommandLog | None, notes: list[str]) -> dict[int, int]:
    """Any of the three logs may lack some of the ends, so all are heard."""
    times, codes = game.shows.times, {name: code for code, name in ENDINGS.items()}
    if not len(times):
        return {}
    if game.marked_ends:
        return {time: codes.get(ending, UNDER_WAY) for time, ending in game.marked_ends.items()}
    play = episodes.Play(game.shows, game.settings.server_params)
    kwy, _ = _companion(beside(game.path, "kwy"), "kwy", EpisodeLog, notes)
    if kwy and not play.could_reset_at(kwy.ends):
        notes.append(f"The .kwy beside {game.path.name} is not of the same game. It was left out.")
        kwy = None
    notes += kwy.notes if kwy else []
    resets = np.array(play.resets(), np.int64)
    if kwy and len(kwy.ends):  # Within one of its episodes, it was a trainer who moved everyone.
        latest = np.searchsorted(kwy.starts, resets) - 1
        resets = resets[(latest < 0) | (resets >= kwy.ends[latest])]
    ends = sorted(
        {*resets.tolist(), *(kwy.ends.tolist() if kwy else ()), *(_called_ends(commands) if commands else ())}
    )
    endings = episodes.with_endings([time for time in ends if time <= times[-1] + 1], kwy)
    unknown = [time for time, ending in endings.items() if ending == UNKNOWN and time > times[0]]
    if unknown:
        likely = dict(zip(endings, play.likely_endings([*endings]).tolist(), strict=True))
        endings |= {time: likely[time] for time in unknown}
        notes.append(
            f"No .kwy tells whether {len(unknown):,} episodes ended out or taken, so the frames were judged."
        )
    return endings
