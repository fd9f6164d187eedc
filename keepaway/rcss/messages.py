"""The text of a player's senses, in each protocol version's form."""

from keepaway.jit import kernel, routine
from keepaway.rcss.post import (
    LONG_MARK,
    MARK,
    NO_WORDS,
    QUALITY,
    SIDE,
    SLOTS,
    WIDTH,
    Line,
    Post,
    seal,
    slot_of,
    write,
)
from keepaway.sim.body_sense import sense_body
from keepaway.sim.field import GOAL_LANDMARKS, LANDMARK_COUNT
from keepaway.sim.geometry import angle_of, length, quantise, wrap
from keepaway.sim.hearing import OPPONENTS, TEAM_MATES, next_heard
from keepaway.sim.params import Params
from keepaway.sim.state import BALL_COLLIDE, PLAYER_COLLIDE, POST_COLLIDE, Player, Players, World
from keepaway.sim.vision import BALL, LINE, PLAYER, Sighting


@routine
def write_see(post: Post, time: int, viewer: Player, line: Line) -> None:
    write(post, b"(see #", time)
    for item in range(line.sightings):
        sighting = line.picture[item]
        _write_name(post, sighting, viewer.version >= 6)
        if viewer.eyes.low_quality:
            write(post, b") #)", sighting.direction)
        else:
            _write_measures(post, sighting, viewer.version)
    write(post, b")")
    seal(post, slot_of(viewer), NO_WORDS)


@kernel
def _write_name(post: Post, sighting: Sighting, short: bool) -> None:
    kind, which = sighting.kind, sighting.which
    if kind == BALL:
        felt, seen = b" ((B" if short else b" ((Ball", b" ((b" if short else b" ((ball"
        write(post, seen if sighting.in_view else felt)
    elif kind == PLAYER:
        felt, seen = b" ((P" if short else b" ((Player", b" ((p" if short else b" ((player"
        write(post, seen if sighting.in_view else felt)
        if sighting.side:
            write(post, b' "@"' if short else b" @", sighting.side)
        if which:
            write(post, b" # goalie" if sighting.goalie and short else b" #", which)
    elif sighting.in_view:
        write(post, b" ((&", (MARK if short else LONG_MARK) + which + LANDMARK_COUNT * (kind == LINE))
    elif which in GOAL_LANDMARKS:
        write(post, b" ((G" if short else b" ((Goal")
    else:
        write(post, b" ((F" if short else b" ((Flag")


@kernel
def _write_measures(post: Post, sighting: Sighting, version: int) -> None:
    form = b") % # % %" if sighting.detailed else b") % #"
    write(post, form, sighting.distance, sighting.direction, sighting.dist_change, sighting.dir_change)
    if sighting.kind == PLAYER:
        if sighting.detailed:
            write(post, b" # #", sighting.body, sighting.head)
        if sighting.pointing and version >= 8:
            write(post, b" #", sighting.arm)
        if sighting.tackling and version >= 8:
            write(post, b" t")
        elif sighting.kicking and version >= 13:
            write(post, b" k")
    write(post, b")")


@routine
def write_sense_body(post: Post, params: Params, time: int, player: Player) -> None:
    version, eyes, counts, sense = player.version, player.eyes, player.counts, sense_body(player)
    line = post.lines[slot_of(player)]
    write(post, b"(sense_body # (view_mode & &)", time, QUALITY + eyes.low_quality, WIDTH + eyes.width)
    form = b" (stamina % % %)" if version >= 13 else b" (stamina % %)"
    write(post, form, player.stamina, sense.effort, player.capacity)
    write(post, b" (speed % #)" if version >= 6 else b" (speed %)", sense.speed, sense.speed_direction)
    write(post, b" (head_angle #)", sense.neck)
    write(post, b" (kick #) (dash #) (turn #) (say #)", counts.kick, counts.dash, counts.turn, counts.say)
    form = b" (turn_neck #) (catch #) (move #) (change_view #)" if version >= 7 else b" (turn_neck #)"
    write(post, form, counts.turn_neck, counts.catch, counts.move, counts.change_view)
    if version >= 18:
        write(post, b" (change_focus #)", counts.change_focus)
    if version >= 8:
        write_arm(post, params, player)
        form = b" (focus (target & #)" if line.attention else b" (focus (target none)"
        write(post, form, SIDE + (line.attention < 0), abs(line.attention))
        write(
            post,
            b" (count #)) (tackle (expires #) (count #))",
            line.attentions,
            player.frozen_for,
            counts.tackle,
        )
    if version >= 12:
        write(post, b" (collision" if sense.collisions else b" (collision none")
        write(post, b" (ball)" if sense.collisions & BALL_COLLIDE else b"")
        write(post, b" (player)" if sense.collisions & PLAYER_COLLIDE else b"")
        write(post, b" (post))" if sense.collisions & POST_COLLIDE else b")")
    if version >= 14:
        form = b" (foul (charged #) (card yellow))" if player.cards else b" (foul (charged #) (card none))"
        write(post, form, player.fouled_for)
    write(post, b" (focus_point % %))" if version >= 18 else b")", eyes.focus_dist, eyes.focus_dir)
    seal(post, slot_of(player), NO_WORDS)


@kernel
def arm_of(player: Player) -> tuple[float, float]:
    """How far off its target is, and in which direction from the face."""
    offset = player.arm_target - player.pos
    return length(offset), wrap(angle_of(offset) - player.body - player.neck)


@routine
def write_arm(post: Post, params: Params, player: Player) -> None:
    expires, (distance, direction) = max(0, params.point_to_duration - player.arm_age), arm_of(player)
    write(post, b" (arm (movable #) (expires #)", max(0, params.point_to_ban - player.arm_age), expires)
    form = b" (target % #)" if expires else b" (target 0 0)"
    write(post, form, quantise(distance, 0.1), quantise(direction, 0.1))
    write(post, b" (count #))", player.counts.pointto)


@routine
def write_own_words(post: Post, time: int, player: Player, first: int) -> None:
    slot = slot_of(player)
    for which in range(first, post.lines[slot].said):
        write(post, b"(hear # self ", time)
        seal(post, slot, slot + SLOTS * which)


@routine
def write_others_words(post: Post, params: Params, world: World, players: Players, listener: Player) -> None:
    ears, line = listener.ears, post.lines[slot_of(listener)]
    for player in players:
        own = post.lines[slot_of(player)]
        own.taken = 0 if listener.version >= 8 else own.said - 1  # Old versions hear each as it is said.
    for team in (TEAM_MATES, OPPONENTS):
        members = ears.team if team == TEAM_MATES else ~ears.team
        ears.speakers &= ~(members * (line.deaf_to >> team & 1))
        while ears.speakers & members:
            waiting = ears.speakers & members
            speaker = _next_speaker(params, world, players, listener, line, team)
            if speaker >= 0:
                ears.speakers |= _write_words(post, world.time, listener, players[speaker]) << speaker
            for index in range(len(players) if speaker < 0 and line.notices >> team & 1 else 0):
                if waiting >> index & 1:
                    form = b"(hear # our #)" if team == TEAM_MATES else b"(hear # opp)"
                    write(post, form, world.time, players[index].number)
                    seal(post, slot_of(listener), NO_WORDS)


@kernel
def _next_speaker(
    params: Params, world: World, players: Players, listener: Player, line: Line, team: int
) -> int:
    """Whoever has its attention comes first."""
    ears, favourite = listener.ears, 0
    for index in range(len(players)):
        player = players[index]
        is_of_team = (player.side == listener.side) == (team == TEAM_MATES)
        favourite |= (is_of_team and player.side * player.number == line.attention) << index
    has_room = ears.capacity[team] >= params.hear_decay
    others = ears.speakers & ~favourite if ears.speakers & favourite and has_room else 0
    ears.speakers &= ~others
    speaker = next_heard(params, world, players, listener, team)
    ears.speakers |= others
    return speaker


@kernel
def _write_words(post: Post, time: int, listener: Player, speaker: Player) -> bool:
    """Tell whether the speaker has said more."""
    own, direction = post.lines[slot_of(speaker)], wrap(angle_of(speaker.pos - listener.pos) - listener.body)
    if listener.version < 8:
        write(post, b"(hear # # ", time, quantise(direction, 1.0) if listener.version == 7 else direction)
    else:
        form = b"(hear # # our # " if speaker.side == listener.side else b"(hear # # opp "
        write(post, form, time, direction, speaker.number)
    seal(post, slot_of(listener), slot_of(speaker) + SLOTS * own.taken)
    own.taken += 1
    return own.taken < own.said
