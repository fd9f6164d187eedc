"""Observations and actions worked out from a trace's columns, by the kernels that make them in play."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.hints import overwrite
from keepaway.jit import entry
from keepaway.observers.frames import Frames
from keepaway.observers.nearest import game_of
from keepaway.observers.schema import BALL_PARTS, BELIEF_PARTS, BODY_COMMANDS, Member, belief_column
from keepaway.players.command_box import command_rows
from keepaway.players.egocentric import read_beliefs, write_beliefs, write_match
from keepaway.players.features import UNKNOWN, Sheet, write_features
from keepaway.players.mind import NEVER, Mind, Track, Tracks
from keepaway.players.model import Model
from keepaway.players.percepts import with_marks_turned
from keepaway.policies.learned.setting import Setting
from keepaway.policies.sports import sport_of
from keepaway.records import Rows, zeros
from keepaway.sim.body_sense import sense_body
from keepaway.sim.commands import DASH, KICK, TURN
from keepaway.sim.state import LEFT, Player
from keepaway.sim.task import KEEPAWAY

Table = NDArray[np.float32]
Chosen = NDArray[np.intp]


def believed_rows(
    models: Rows[Model], frames: Frames, rows: Chosen, player: str, as_features: bool, width: int
) -> Table:
    """A player's "features" or "belief" in some frames. In a log the true state stands in for beliefs."""
    me, header = Member.named(player), frames.header
    mates = [name for name in frames.players if Member.named(name).side == me.side]
    minds = _minds(frames, rows, player)
    minds["side"], minds["me"], minds["team_size"] = me.side, mates.index(player), len(mates)
    others = [name for name in frames.players if name not in mates]
    balls, tracks = (_tracks(frames, rows, player, things) for things in (["ball"], mates + others))
    bodies = np.stack([frames[f"{player}_{part}"][rows] for part in ("neck", "stamina", "effort")], axis=1)
    senses = header.options is not None and header.options["vision"] != "true"
    observations = np.zeros((len(rows), width), np.float32)
    room = zeros(Sheet, 1), zeros(Player, 1)
    bodies = np.nan_to_num(bodies).astype(np.float64)
    _observe(models, minds, *room, balls, tracks, bodies, senses, as_features, observations)
    return observations


def _minds(frames: Frames, rows: Chosen, player: str) -> Any:
    """One for all the rows, or in soccer one for each."""
    if frames.header.game == KEEPAWAY:
        return zeros(Mind, 1)
    from keepaway.observers.matches import soccer_minds

    return soccer_minds(game_of(frames.header), frames, rows, player)


def _tracks(frames: Frames, rows: Chosen, player: str, things: Sequence[str]) -> Any:
    """(rows, things), in the coordinates of the player's team."""
    believes, flip = frames.header.source == "simulation", Member.named(player).side
    values = np.zeros((len(BELIEF_PARTS), len(rows), len(things)))
    for at, thing in enumerate(things):
        parts = [*BALL_PARTS, *(["body"] if thing != "ball" else []), *(["age"] if believes else [])]
        for part in parts:
            name = belief_column(player, thing, part) if believes else f"{thing}_{part}"
            values[BELIEF_PARTS.index(part), :, at] = frames[name][rows]
        if not believes and thing != "ball":
            values[0, frames[f"{thing}_events"][rows] == 0, at] = np.nan  # Not on the pitch.
    unknown = np.isnan(values[0])
    values[:, unknown] = 0.0
    x, y, vx, vy, body, age = values
    tracks = zeros(Track, len(rows), len(things))
    tracks["pos"], tracks["vel"] = (x + 1j * y) * flip, (vx + 1j * vy) * flip
    tracks["heading"] = np.where(unknown, 1.0, np.exp(1j * np.radians(body)) * flip)
    tracks["age"] = np.where(unknown, NEVER, age)
    return tracks


@entry
def _observe(
    models: Rows[Model],
    minds: Rows[Mind],
    sheets: Rows[Sheet],
    players: Rows[Player],
    balls: Rows[Tracks],
    tracks: Rows[Tracks],
    bodies: NDArray[np.float64],
    senses: bool,
    as_features: bool,
    observations: Table,
) -> None:
    model, player = models[0], players[0]
    for at in range(len(observations)):
        mind = minds[min(at, len(minds) - 1)]
        overwrite(mind.ball, balls[at][0])
        player.neck, mind.stamina, mind.effort = bodies[at, 0], bodies[at, 1], bodies[at, 2]
        mind.neck = sense_body(player).neck if senses else player.neck
        write_match(model, mind, tracks[at], observations[at])
        if as_features:
            write_features(model, mind, tracks[at], sheets[0], observations[at])
        else:
            write_beliefs(model, mind, tracks[at], observations[at])


def percept_rows(frames: Frames, rows: Chosen, player: str, names: Sequence[str], scales: Table) -> Table:
    """Undo `percept_columns`, for the observation "see"."""
    columns = []
    for name, scale in zip(names, scales, strict=True):
        thing, _, part = name.rpartition("_")
        witness = {"seen": "distance", "detailed": "dist_change"}.get(part)
        values = frames[f"{player}_senses_{f'{thing}_{witness}' if witness else name}"][rows]
        missing = UNKNOWN if part == "distance" else 0.0
        columns.append(~np.isnan(values) if witness else np.where(np.isnan(values), missing, values / scale))
    table = np.stack(columns).astype(np.float32).clip(-1.0, 1.0)
    is_turned = frames.header.game != KEEPAWAY and Member.named(player).side != LEFT
    return np.ascontiguousarray((with_marks_turned(table) if is_turned else table).T)


def command_kinds(names: NDArray[np.str_], kinds: Sequence[int] = (DASH, TURN, KICK)) -> NDArray[np.int64]:
    """-1 for any but these kinds."""
    return np.select([names == BODY_COMMANDS[kind] for kind in kinds], [*kinds], -1)


def sent_rows(models: Rows[Model], frames: Frames, rows: Chosen, player: str) -> Table:
    """No command, or one that the environments lack, is a dash with no power."""
    names = sport_of(frames.header.game).command_names
    kinds = command_kinds(
        frames[f"{player}_command"][rows], [k for k, name in BODY_COMMANDS.items() if name in names]
    )
    parts = ("argument_1", "argument_2", "turn_neck")
    arguments = np.stack([frames[f"{player}_{part}"][rows] for part in parts], axis=1)
    arguments[kinds < 0, :2] = 0.0
    return command_rows(models, kinds, arguments, len(names))


def features_from_beliefs(setting: Setting, beliefs: Table) -> Table:
    """Rows of "features" from those of "belief", which lack the places of players who are out of mind."""
    features = np.zeros((len(beliefs), setting.width_of("features")), np.float32)
    _reobserve(
        setting.models, setting.minds(1), zeros(Track, setting.players), zeros(Sheet, 1), beliefs, features
    )
    return features


@entry
def _reobserve(
    models: Rows[Model],
    minds: Rows[Mind],
    tracks: Tracks,
    sheets: Rows[Sheet],
    beliefs: Table,
    features: Table,
) -> None:
    for at in range(len(beliefs)):
        read_beliefs(models[0], beliefs[at], minds[0], tracks)
        write_match(models[0], minds[0], tracks, features[at])
        write_features(models[0], minds[0], tracks, sheets[0], features[at])
