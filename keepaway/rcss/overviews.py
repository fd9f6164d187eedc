"""The true state as text: `fullstate` for players, `see_global` for coaches, and `show` for monitors."""

from keepaway.jit import entry, kernel, routine
from keepaway.rcss.messages import arm_of, write_arm
from keepaway.rcss.post import CALL, NO_WORDS, QUALITY, SIDE, SLOTS, WIDTH, Post, empty, seal, slot_of, write
from keepaway.records import Rows
from keepaway.sim.field import HALF_LENGTH
from keepaway.sim.geometry import RADIANS, angle_of, quantise
from keepaway.sim.params import Params
from keepaway.sim.soccer.state import is_on_pitch
from keepaway.sim.state import GOALIE, KICK, LEFT, PRESENT, Mover, Player, Players, World

JSON = -1  # In place of a log's or a monitor's version.

_RED_CARD = 0x80000


@routine
def _write_motion(post: Post, form: bytes, mover: Mover, step: float) -> None:
    pos, vel = mover.pos, mover.vel
    x, y = quantise(pos.real, step), quantise(pos.imag, step)
    write(post, form, x, y, quantise(vel.real, step), quantise(vel.imag, step))


@kernel
def _is_pointing(params: Params, player: Player) -> bool:
    return player.arm_age < params.point_to_duration


@entry
def write_full_states(
    params: Rows[Params],
    worlds: Rows[World],
    players: Players,
    posts: Rows[Post],
    side: int,
    mode: int,
    own: int,
    other: int,
) -> int:
    """For the players of a side, with its goals and the other's."""
    post, world = posts[0], worlds[0]
    empty(post)
    for viewer in players:
        if viewer.side != side or not is_on_pitch(viewer):
            continue
        eyes, counts, is_old = viewer.eyes, viewer.counts, viewer.version < 8
        write(
            post,
            b"(fullstate # (pmode &) (vmode & &)",
            world.time,
            CALL + mode,
            QUALITY + eyes.low_quality,
            WIDTH + eyes.width,
        )
        if not is_old:
            write(post, b" (count # # # #", counts.kick, counts.dash, counts.turn, counts.catch)
            write(post, b" # # # #", counts.move, counts.turn_neck, counts.change_view, counts.say)
            write(post, b" #)" if viewer.version >= 18 else b")", counts.change_focus)
            write_arm(post, params[0], viewer)
        write(post, b" (score # #)", own, other)
        _write_motion(post, b" (ball % % % %)" if is_old else b" ((b) % % % %)", world.ball, 0.001 * is_old)
        for player in players:
            if is_on_pitch(player) and is_old:
                _write_old_state(post, player)
            elif is_on_pitch(player):
                _write_state(post, params[0], player, viewer.version)
        write(post, b")")
        seal(post, slot_of(viewer), NO_WORDS)
    return post.count


@kernel
def _write_old_state(post: Post, player: Player) -> None:
    write(post, b" (&_#", SIDE + (player.side != LEFT), player.number)
    _write_motion(post, b" % % % %", player, 0.001)
    write(post, b" % % #", quantise(player.body, 0.001), quantise(player.neck, 0.001), player.stamina)
    write(post, b" % %)", quantise(player.effort, 0.0001), quantise(player.recovery, 0.0001))


@kernel
def _write_state(post: Post, params: Params, player: Player, version: int) -> None:
    form = b" ((p & # #)" if not player.goalie else b" ((p & # g #)" if version >= 14 else b" ((p & # g)"
    write(post, form, SIDE + (player.side != LEFT), player.number, player.type_id)
    _write_motion(post, b" % % % %", player, 0.0)
    distance, direction = arm_of(player)
    form = b" % % % %" if _is_pointing(params, player) else b" % %"
    write(post, form, player.body, player.neck, distance, direction * RADIANS)
    write(
        post, b" (focus_point % %)" if version >= 18 else b"", player.eyes.focus_dist, player.eyes.focus_dir
    )
    form = b" (stamina % % % %)" if version >= 13 else b" (stamina % % %)"
    write(post, form, player.stamina, player.effort, player.recovery, player.capacity)
    _write_marks(post, player, version * (version >= 13))


@kernel
def _write_marks(post: Post, player: Player, version: int) -> None:
    if player.frozen_for and version >= 8:
        write(post, b" t")
    elif player.events & KICK and version >= 13:
        write(post, b" k")
    elif player.fouled_for and version >= 14:
        write(post, b" f")
    write(post, b" y)" if player.cards and version >= 14 else b")")


@entry
def write_global_view(
    params: Rows[Params], worlds: Rows[World], players: Players, posts: Rows[Post], version: int
) -> int:
    """From the time on, without the closing bracket."""
    post = posts[0]
    empty(post)
    write(post, b"# ((g r) % 0) ((g l) % 0)", worlds[0].time, HALF_LENGTH, -HALF_LENGTH)
    _write_motion(post, b" ((b) % % % %)", worlds[0].ball, 0.0)
    for player in players:
        if is_on_pitch(player):
            write(
                post, b' ((p "@" # goalie)' if player.goalie else b' ((p "@" #)', player.side, player.number
            )
            _write_motion(post, b" % % % %", player, 0.0)
            form = b" # # #" if _is_pointing(params[0], player) and version >= 8 else b" # #"
            arm = quantise(angle_of(player.arm_target - player.pos), 1.0)
            write(post, form, quantise(player.body, 1.0), quantise(player.neck, 1.0), arm)
            _write_marks(post, player, version)
    return post.at


@entry
def write_show(
    params: Rows[Params], worlds: Rows[World], players: Players, posts: Rows[Post], version: int
) -> int:
    """The ball and all the players, as a game log of this version has them."""
    post, is_json, index = posts[0], version == JSON, 0
    empty(post)
    form = b'"ball":{"x":%,"y":%,"vx":%,"vy":%},"players":[' if is_json else b"((b) % % % %)"
    _write_motion(post, form, worlds[0].ball, 0.0001)
    for slot in range(SLOTS):
        is_here = index < len(players) and slot_of(players[index]) == slot
        player, index = players[index] if is_here else post.bench[slot], index + is_here
        flags = (
            _RED_CARD
            if not is_on_pitch(player)
            else (PRESENT | GOALIE * player.goalie | player.events) * is_here
        )
        _write_shown(post, params[0], player, flags, version)
        if is_json:
            write(post, b"}," if slot + 1 < SLOTS else b"}]")
    return post.at


@kernel
def _write_shown(post: Post, params: Params, player: Player, flags: int, version: int) -> None:
    is_json, eyes, counts, line = version == JSON, player.eyes, player.counts, post.lines[slot_of(player)]
    form = (
        b'{"side":"&","unum":#,"type":#,"state":#'
        if is_json
        else b" ((& #) # 0x$"
        if flags
        else b" ((& #) # 0"
    )
    write(post, form, SIDE + (player.side != LEFT), player.number, player.type_id, flags)
    _write_motion(post, b',"x":%,"y":%,"vx":%,"vy":%' if is_json else b" % % % %", player, 0.0001)
    form = b',"body":%,"neck":%' if is_json else b" % %"
    write(post, form, quantise(player.body, 0.001), quantise(player.neck, 0.001))
    if _is_pointing(params, player):
        arm = player.arm_target
        write(
            post,
            b',"px":%,"py":%' if is_json else b" % %",
            quantise(arm.real, 0.0001),
            quantise(arm.imag, 0.0001),
        )
    high, low = (b',"vq":"h","vw":%', b',"vq":"l","vw":%') if is_json else (b" (v h %)", b" (v l %)")
    write(post, low if eyes.low_quality else high, eyes.angle)
    form = b',"fdist":%,"fdir":%' if is_json else b" (fp % %)" if version >= 6 else b""
    write(post, form, quantise(eyes.focus_dist, 0.0001), quantise(eyes.focus_dir, 0.0001))
    form = b" (s % % % %)" if version >= 5 else b" (s % % %)"
    form = b',"stamina":%,"effort":%,"recovery":%,"capacity":%' if is_json else form
    write(post, form, player.stamina, player.effort, player.recovery, player.capacity)
    if line.attention:
        form = b',"fside":"&","fnum":#' if is_json else b" (f & #)"
        write(post, form, SIDE + (line.attention < 0), abs(line.attention))
    if not is_json:
        write(post, b" (c # # # #", counts.kick, counts.dash, counts.turn, counts.catch)
        write(post, b" # # # #", counts.move, counts.turn_neck, counts.change_view, counts.say)
        form = b" # # # #))" if version >= 6 else b" # # #))"
        write(post, form, counts.tackle, counts.pointto, line.attentions, counts.change_focus)
