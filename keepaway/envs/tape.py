"""A buffer that the loop fills with every cycle, since no wrapper can see inside a macro step."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.seats import NO_SKILL, Deeds, Episode, Game
from keepaway.hints import fetch_ahead, overwrite, rarely
from keepaway.jit import entry, kernel, pasted, routine
from keepaway.overrides import overridable
from keepaway.players.mind import FORGOTTEN, NEVER, Mind, Track, Tracks, rank_from_me
from keepaway.records import DTYPES, Record, Rows
from keepaway.sim.commands import NOTHING
from keepaway.sim.endings import CUT_OFF, UNDER_WAY
from keepaway.sim.geometry import angle_of, length, squared
from keepaway.sim.state import (
    CATCH_FAULT,
    GOALIE,
    KICK_FAULT,
    LEFT,
    PRESENT,
    Player,
    Players,
    World,
    is_playing,
)

Words = NDArray[np.int32]

# Frames are turned into columns while they are still in the processor's cache.
_TAPE_BYTES = 1 << 20
_TIE_GAP = 2e-5  # Metres. A little more than 32 bits can lose anywhere on the pitch.


class Moment(Record):
    """A frame begins with one of these. Then come a `Role` for each player, and each player's `Belief`s."""

    episode: int
    seed: int
    number: int
    cycle: np.int32
    final: np.int32
    ending: np.int32
    ball_x: np.float32
    ball_y: np.float32
    ball_vx: np.float32
    ball_vy: np.float32
    # Only soccer fills these.
    time: np.int32
    stoppage: np.int32
    mode: np.int32
    left_score: np.int32
    right_score: np.int32
    left_penalties: np.int32
    right_penalties: np.int32


class Role(Record):
    x: np.float32
    y: np.float32
    vx: np.float32
    vy: np.float32
    body: np.float32
    neck: np.float32
    stamina: np.float32
    effort: np.float32
    recovery: np.float32
    capacity: np.float32
    events: np.int32
    command: np.int32
    argument_1: np.float32
    argument_2: np.float32
    turn_neck: np.float32
    obeyed: np.int32
    skill: np.int32
    decision: np.int32


class Belief(Record):
    """About the ball, and then about each player in the order of the seats. In field coordinates."""

    x: np.float32
    y: np.float32
    vx: np.float32
    vy: np.float32
    body: np.float32
    age: np.int32


class _Head(Record):
    """It takes the place of a frame, ahead of the first."""

    frames: int
    episodes: int
    by_number: bool
    ignorance: Belief  # It is copied, since kernels are compiled on the promise that they meet no NaN.


_HEAD, _MOMENT, _ROLE, _BELIEF = (DTYPES[layout] for layout in (_Head, Moment, Role, Belief))
_HEAD_WORDS, _MOMENT_WORDS, _ROLE_WORDS, _BELIEF_WORDS = (
    layout.itemsize // 4 for layout in (_HEAD, _MOMENT, _ROLE, _BELIEF)
)

NO_TAPE: Words = np.zeros((0, 0), np.int32)


def frame_layout(players: int, observations: int, actions: int) -> np.dtype[Any]:
    """A frame ends with copies of its world's rows of observations and actions."""
    return np.dtype(
        [
            ("moment", _MOMENT),
            ("roles", _ROLE, (players,)),
            ("beliefs", _BELIEF, (players, 1 + players)),
            ("observations", np.float32, (observations,)),
            ("actions", np.float32, (actions + (observations + actions) % 2,)),
        ]
    )


class Tape:
    """Several batches of one thread may share it.

    Args:
        sink: is handed (frames, words) whenever the tape is drained, and must not keep them.
        by_number: label episodes with their numbers, and not in the order in which they begin.
    """

    def __init__(self, layout: np.dtype[Any], sink: Callable[[Words], None], by_number: bool) -> None:
        self.words: Words = np.zeros((1 + _TAPE_BYTES // layout.itemsize, layout.itemsize // 4), np.int32)
        self._head, self._sink = self.words[0, :_HEAD_WORDS].view(_HEAD)[0], sink
        self._head.by_number, self._head.ignorance = by_number, (*[np.nan] * 5, FORGOTTEN)
        self._drained_at, self._intact = time.monotonic(), True

    def make_room(self, worlds: int) -> int:
        """Tell how many more cycles surely fit, with the episodes' ends. It is at least one."""
        if self._head.frames > 0.75 * len(self.words) or time.monotonic() - self._drained_at > 1.0:
            self.drain()
        free = len(self.words) - 1 - int(self._head.frames)
        return max(free // 2, free - worlds)

    def drain(self) -> None:
        """Once the sink has failed it gets nothing more, so that what it has is free of gaps."""
        frames, intact = self._head.frames, self._intact
        self._intact = False
        self._head.frames, self._drained_at = 0, time.monotonic()
        if intact and frames:
            self._sink(self.words[1 : 1 + frames])
        self._intact = intact

    def end_episodes(
        self, changing: tuple[Any, Any, Any, Any, Any, Any, Any], worlds: NDArray[np.intp], cut_off: bool
    ) -> None:
        """Add a last frame to the episodes that some worlds have under way on the tape."""
        worlds = worlds[changing[0]["label"][worlds] != 0]
        while len(worlds):
            now, worlds = np.split(worlds, [self.make_room(len(worlds))])
            _end_episodes(*changing, self.words, now, cut_off)


@entry
def _end_episodes(
    episodes: Rows[Episode],
    worlds: Rows[World],
    players: Rows[Players],
    minds: Rows[Rows[Mind]],
    tracks: Rows[Rows[Tracks]],
    observations: NDArray[np.float32],
    actions: NDArray[np.float32],
    tape: Words,
    chosen: Rows[int],
    cut_off: bool,
) -> None:
    for at in chosen:
        game = Game(
            episodes[at], worlds[at], players[at], minds[at], tracks[at], observations[at], actions[at]
        )
        add_frame(tape, game)
        record_end(tape, game, CUT_OFF if cut_off else game.world.ending)


@routine
def record_end(tape: Any, game: Any, ending: int) -> None:
    """Complete a frame in which no commands follow."""
    moment, roles = _latest_frame(tape, len(game.players))
    moment.final, moment.ending = 1, ending
    for role in roles:
        role.command, role.obeyed, role.skill, role.decision = NOTHING, 0, NO_SKILL, NO_SKILL
        role.argument_1 = role.argument_2 = role.turn_neck = 0.0
    game.episode.label = 0


@routine
def record_commands(tape: Any, game: Any, deeds: Deeds) -> None:
    """Complete the frame that was added ahead of them, since a command can move things at once."""
    moment, roles = _latest_frame(tape, len(game.players))
    moment.final, moment.ending = 0, UNDER_WAY
    for index in range(len(roles)):
        role, mind = roles[index], game.minds[index]
        role.command, role.argument_1, role.argument_2 = mind.sent_kind, mind.sent_first, mind.sent_second
        missed = game.players[index].next_events & (KICK_FAULT | CATCH_FAULT) != 0
        role.obeyed = mind.sent_kind != NOTHING and not missed
        role.turn_neck, role.skill = deeds.necks[index], deeds.skills[index]
        role.decision = deeds.choices[index]


@pasted
def _latest_frame(tape: Any, players: int) -> tuple[Any, Any]:
    frame = tape[tape[0, :_HEAD_WORDS].view(_HEAD)[0].frames]
    roles = frame[_MOMENT_WORDS : _MOMENT_WORDS + players * _ROLE_WORDS].view(_ROLE)
    return frame[:_MOMENT_WORDS].view(_MOMENT)[0], roles


@routine
def add_frame(tape: Any, game: Any) -> None:
    """Fill in all but the commands and the ending."""
    head, count = tape[0, :_HEAD_WORDS].view(_HEAD)[0], len(game.players)
    episode, ball = game.episode, game.world.ball
    head.frames += 1
    if not episode.label:
        head.episodes += 1
        episode.label = episode.number + 1 if head.by_number else head.episodes
    frame, beliefs_start = tape[head.frames], _MOMENT_WORDS + count * _ROLE_WORDS
    copies_start = beliefs_start + count * (1 + count) * _BELIEF_WORDS
    moment, roles = _latest_frame(tape, count)
    beliefs = frame[beliefs_start:copies_start].view(_BELIEF)
    copies = frame[copies_start:].view(np.float32)
    fetch_ahead(tape[min(head.frames + 1, len(tape) - 1)])
    moment.episode, moment.seed, moment.number = episode.label - 1, episode.seed, episode.number
    moment.cycle = game.world.steps
    note_standing(episode, game.world, moment)
    moment.ball_x, moment.ball_y = ball.pos.real, ball.pos.imag
    moment.ball_vx, moment.ball_vy = ball.vel.real, ball.vel.imag
    for index in range(count):
        _note_state(game.world, game.players[index], roles[index])
        _note_beliefs(game.minds[index], game.tracks[index], head.ignorance, beliefs[index * (1 + count) :])
    for column in range(len(game.observations)):
        copies[column] = game.observations[column]
    for column in range(len(game.actions)):
        copies[len(game.observations) + column] = game.actions[column]


@overridable
def note_standing(episode: Episode, world: World, moment: Any) -> None:
    """The clock, the mode and the score."""


@kernel
def _note_state(world: World, player: Player, role: Any) -> None:
    role.x, role.y, role.vx, role.vy = player.pos.real, player.pos.imag, player.vel.real, player.vel.imag
    role.body, role.neck = player.body, player.neck
    role.events = (player.events | PRESENT | GOALIE * player.goalie) * is_playing(world, player)
    role.stamina, role.effort = player.stamina, player.effort
    role.recovery, role.capacity = player.recovery, player.capacity


@kernel
def _note_beliefs(mind: Mind, tracks: Tracks, ignorance: Belief, beliefs: Rows[Belief]) -> None:
    _note_track(mind.ball, float(mind.side), ignorance, beliefs[0])
    for index in range(len(tracks)):
        _note_track(tracks[index], float(mind.side), ignorance, beliefs[_place(mind, tracks, index)])
    if _has_tie(mind, tracks, 0, mind.team_size) | _has_tie(mind, tracks, mind.team_size, len(tracks)):
        _settle_ties(mind, tracks, beliefs)


@kernel
def _has_tie(mind: Mind, tracks: Tracks, first: int, end: int) -> bool:
    """Seen distances are rounded, so two often differ only in digits that 32 bits lack."""
    here, found = tracks[mind.me].pos, False
    for index in range(first + 1, end):
        square = squared(tracks[index].pos - here)
        for other in range(first, index):
            found |= abs(squared(tracks[other].pos - here) - square) < _TIE_GAP * (1.0 + square)
    return found


@kernel
def _place(mind: Mind, tracks: Tracks, index: int) -> int:
    """Of a track among the beliefs. A mind lists its own team first."""
    if mind.side == LEFT:
        return 1 + index
    return 1 + index - mind.team_size + (len(tracks) if index < mind.team_size else 0)


@routine
def _settle_ties(mind: Mind, tracks: Tracks, beliefs: Any) -> None:
    """Keep the order of distances that observations, and skills such as `pass_1`, go by."""
    for index in range(len(tracks)):
        track, rank = tracks[index], rank_from_me(mind, tracks, index)
        if rank and track.age < NEVER:
            away = track.pos - tracks[mind.me].pos
            pos = (track.pos + away * (rank * _TIE_GAP / max(length(away), 1e-9))) * float(mind.side)
            belief = beliefs[_place(mind, tracks, index)]
            belief.x, belief.y = pos.real, pos.imag


@kernel
def _note_track(track: Track, flip: float, ignorance: Belief, belief: Any) -> None:
    if rarely(track.age >= NEVER):
        overwrite(belief, ignorance)
        return
    pos, vel = track.pos * flip, track.vel * flip
    belief.x, belief.y, belief.vx, belief.vy = pos.real, pos.imag, vel.real, vel.imag
    belief.body = angle_of(track.heading * flip)
    belief.age = min(track.age, FORGOTTEN)
