"""The text that the server sends a player, in each protocol version's form."""

from collections.abc import Iterable
from functools import cache

from keepaway.sim.body_sense import BodySense
from keepaway.sim.field import LANDMARK_NAMES, LINE_NAMES
from keepaway.sim.gaze import WIDTH_NAMES
from keepaway.sim.geometry import angle_of, length, quantise, wrap
from keepaway.sim.params import Params
from keepaway.sim.state import BALL_COLLIDE, LEFT, PLAYER_COLLIDE, POST_COLLIDE, RIGHT, Player
from keepaway.sim.vision import BALL, LANDMARK, LINE, PLAYER, Sighting

TEAM_NAMES = {LEFT: "Left", RIGHT: "Right"}
ILLEGAL_COMMAND = "(error illegal_command_form)"
TOO_MANY_MOVES = "(error too_many_moves)"
WRONG_HALF = "(warning moving_to_opponent_field)"

_LONG_NAMES = {"f": "flag", "g": "goal", "b": "ball", "p": "player", "l": "line"}
_COLLISIONS = {BALL_COLLIDE: "(ball)", PLAYER_COLLIDE: "(player)", POST_COLLIDE: "(post)"}
# The protocol version that first reports each count.
_COUNTS_SINCE = {"kick": 1, "dash": 1, "turn": 1, "say": 1, "turn_neck": 5, "catch": 7, "move": 7}
_COUNTS_SINCE |= {"change_view": 7, "change_focus": 18}


def see(time: int, viewer: Player, sightings: Iterable[Sighting]) -> str:
    version, low_quality = int(viewer.version), bool(viewer.eyes.low_quality)
    text = f"(see {time}"
    for sighting in sightings:
        measures = str(int(sighting.direction)) if low_quality else _measures(sighting, version)
        name = _name(sighting.kind, sighting.which, sighting.side, sighting.goalie, sighting.in_view, version)
        text += f" (({name}) {measures})"
    return text + ")"


@cache
def _name(kind: int, which: int, side: int, goalie: bool, in_view: bool, version: int) -> str:
    if kind == LANDMARK:
        letter, *rest = LANDMARK_NAMES[which].split()
    elif kind == LINE:
        letter, rest = "l", [LINE_NAMES[which]]
    elif kind == BALL:
        letter, rest = "b", []
    else:
        letter, rest = "p", []
        if side:
            rest.append(f'"{TEAM_NAMES[side]}"' if version >= 6 else TEAM_NAMES[side])
        if which:
            rest.append(f"{which} goalie" if goalie and version >= 6 else str(which))
    word = letter if version >= 6 else _LONG_NAMES[letter]
    return " ".join([word, *rest]) if in_view else word.capitalize()


def _measures(sighting: Sighting, version: int) -> str:
    text = f"{sighting.distance:g} {int(sighting.direction)}"
    if sighting.detailed:
        text += f" {sighting.dist_change:g} {sighting.dir_change:g}"
    if sighting.kind == PLAYER:
        if sighting.detailed:
            text += f" {int(sighting.body)} {int(sighting.head)}"
        if sighting.pointing and version >= 8:
            text += f" {int(sighting.arm)}"
        if sighting.tackling and version >= 8:
            text += " t"
        elif sighting.kicking and version >= 13:
            text += " k"
    return text


def sense_body(params: Params, time: int, player: Player, sense: BodySense) -> str:
    version, eyes = int(player.version), player.eyes
    capacity = f" {player.capacity:g}" if version >= 13 else ""
    direction = f" {int(sense.speed_direction)}" if version >= 6 else ""
    parts = [
        f"(view_mode {'low' if eyes.low_quality else 'high'} {WIDTH_NAMES[eyes.width]})",
        f"(stamina {player.stamina:g} {sense.effort:g}{capacity})",
        f"(speed {sense.speed:g}{direction})",
        f"(head_angle {int(sense.neck)})",
    ]
    parts += [
        f"({name} {getattr(player.counts, name)})"
        for name, since in _COUNTS_SINCE.items()
        if version >= since
    ]
    if version >= 8:
        parts.append(_arm(params, player))
        parts.append("(focus (target none) (count 0))")
        parts.append(f"(tackle (expires {player.frozen_for}) (count {player.counts.tackle}))")
    if version >= 12:
        hit = " ".join(name for bit, name in _COLLISIONS.items() if sense.collisions & bit)
        parts.append(f"(collision {hit or 'none'})")
    if version >= 14:
        parts.append(f"(foul (charged {player.fouled_for}) (card {'yellow' if player.cards else 'none'}))")
    if version >= 18:
        parts.append(f"(focus_point {eyes.focus_dist:g} {eyes.focus_dir:g})")
    return f"(sense_body {time} {' '.join(parts)})"


def _arm(params: Params, player: Player) -> str:
    movable = max(0, params.point_to_ban - player.arm_age)
    expires = max(0, params.point_to_duration - player.arm_age)
    target = "0 0"
    if expires:
        offset = player.arm_target - player.pos
        direction = wrap(angle_of(offset) - player.body - player.neck)
        target = f"{quantise(length(offset), 0.1):g} {int(quantise(direction, 0.1))}"
    return f"(arm (movable {movable}) (expires {expires}) (target {target}) (count {player.counts.pointto}))"


def hear_referee(time: int, call: str) -> str:
    return f"(hear {time} referee {call})"


def hear(time: int, listener: Player, speaker: Player, words: str) -> str:
    version = listener.version
    mate = speaker.side == listener.side
    direction = wrap(angle_of(speaker.pos - listener.pos) - listener.body)
    if mate and speaker.number == listener.number:
        source = "self"
    elif version < 8:
        source = str(round(direction) if version == 7 else int(direction))
    else:
        source = f"{int(direction)} our {speaker.number}" if mate else f"{int(direction)} opp"
    return f'(hear {time} {source} "{words}")' if version >= 7 else f"(hear {time} {source} {words})"
