"""A player's text, read into commands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from keepaway.rcss import sexp
from keepaway.sim import commands
from keepaway.sim.commands import Command
from keepaway.sim.gaze import WIDTH_NAMES

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_SMALL = re.compile("[0-9]{1,4}")
LARGEST = 1e6
_WORDS = r"[-0-9a-zA-Z().+*/?<>_ ]"
_UNQUOTED_SAY = re.compile(rf'"[^"]*"|\(say ({_WORDS}+)\)')
_QUOTED_WORDS = re.compile(rf'"{_WORDS}*"')
_USUAL = re.compile(rf'\(say "({_WORDS}*)"\)|\((?! *say)([-+.\w ]{{1,60}})\)', re.ASCII)

# By name and number of arguments.
NUMERIC_FORMS = {
    ("dash", 1): commands.DASH,
    ("dash", 2): commands.DASH,
    ("turn", 1): commands.TURN,
    ("turn_neck", 1): commands.TURN_NECK,
    ("kick", 2): commands.KICK,
    ("tackle", 1): commands.TACKLE,
    ("catch", 1): commands.CATCH,
    ("move", 2): commands.MOVE,
    ("change_focus", 2): commands.CHANGE_FOCUS,
    ("pointto", 2): commands.POINT_TO,
}
_LEGS = {"l": commands.DASH_LEFT_LEG, "r": commands.DASH_RIGHT_LEG}
_LEGS |= {"left": _LEGS["l"], "right": _LEGS["r"]}
_SWITCH = {"true": 1.0, "on": 1.0, "false": 0.0, "off": 0.0}
_QUALITY = {"high": 0.0, "low": 1.0}


@dataclass(frozen=True)
class Say:
    words: str


@dataclass(frozen=True)
class Request:
    """Something asked of the server that does not act on the pitch."""

    name: str
    words: tuple[str, ...] = ()


def is_number(text: str) -> bool:
    """By the server's grammar, which leaves out nan and inf."""
    return bool(_NUMBER.fullmatch(text))


def number(token: object) -> float:
    if not isinstance(token, str) or not is_number(token):
        raise ValueError(f"{token!r} is not a number")
    return max(-LARGEST, min(LARGEST, float(token)))


def read_commands(text: str) -> Iterator[Command | Say | Request]:
    """Yield the commands of one datagram. Raises ValueError on reaching one that is malformed."""
    at = 0
    while usual := _USUAL.match(text, at):  # Most are of these, and come again and again.
        yield from _read_flat(usual[2]) if usual[1] is None else [Say(usual[1])]
        at = usual.end()
    if at == len(text):
        return
    # Without quotes the words run to the last bracket, since they may hold brackets themselves.
    quoted = _UNQUOTED_SAY.sub(lambda found: f'(say "{found[1]}")' if found[1] else found[0], text[at:])
    for expression in sexp.parse(quoted):
        yield from _read(expression)


@lru_cache(4096)
def _read_flat(words: str) -> list[Command] | list[Say] | list[Request]:
    return _read([*words.split()])


def _read(expression: sexp.Expression) -> list[Command] | list[Say] | list[Request]:
    match expression:
        case ["say", str(words)] if _QUOTED_WORDS.fullmatch(words):
            return [Say(words[1:-1])]
        case ["synch_see" | "gaussian_see" | "sense_body" | "done" | "score" | "bye" as name]:
            return [Request(name)]
        case ["compression", str(level)] if is_number(level):
            return [Request("compression")]
        case ["attentionto", "off"]:
            return [Request("attentionto")]
        case ["attentionto", str(team), str(shirt)] if _SMALL.fullmatch(shirt):
            return [Request("attentionto", (team, shirt))]
        case ["clang", ["ver", str(low), str(high)]] if _SMALL.fullmatch(low) and _SMALL.fullmatch(high):
            return [Request("clang", (low, high))]
        case ["ear", ["on" | "off" as switch, *words]] if len(words) < 3 and list not in map(type, words):
            return [Request("ear", (switch, *map(str, words)))]
        case ["change_view", str(width)] if width in WIDTH_NAMES:
            return [Command(commands.CHANGE_VIEW, float(WIDTH_NAMES.index(width)), 0.0)]
        case ["change_view", str(width), str(quality)] if width in WIDTH_NAMES and quality in _QUALITY:
            return [
                Command(commands.CHANGE_VIEW_AND_QUALITY, float(WIDTH_NAMES.index(width)), _QUALITY[quality])
            ]
        case ["tackle", argument, str(foul)] if foul in _SWITCH:
            return [Command(commands.TACKLE, number(argument), _SWITCH[foul])]
        case ["pointto", "off"]:
            return [Command(commands.STOP_POINTING, 0.0, 0.0)]
        case ["dash", list(), *others] if len(others) < 2:
            return [_read_leg(leg) for leg in expression[1:]]
        case [str(name), *arguments] if (name, len(arguments)) in NUMERIC_FORMS:
            return [_with_numbers(NUMERIC_FORMS[name, len(arguments)], arguments)]
    raise ValueError(f"{expression} is not a command")


def _read_leg(expression: str | sexp.Expression) -> Command:
    match expression:
        case [str(leg), *arguments] if leg in _LEGS and len(arguments) in (1, 2):
            return _with_numbers(_LEGS[leg], arguments)
    raise ValueError(f"{expression} is not a leg's dash")


def _with_numbers(kind: int, arguments: sexp.Expression) -> Command:
    return Command(kind, number(arguments[0]), number(arguments[1]) if len(arguments) > 1 else 0.0)
