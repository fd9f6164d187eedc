"""Writing messages in compiled code. They collect in a `Post`, from which Python delivers them."""

import math
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel, routine
from keepaway.records import DTYPES, Fixed, Record, Rows
from keepaway.sim.field import LANDMARK_COUNT, LANDMARK_NAMES, LINE_NAMES
from keepaway.sim.gaze import WIDTH_NAMES
from keepaway.sim.modes import CALLS
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, Player
from keepaway.sim.vision import MAX_LINES, Sighting

SLOTS = 2 * MAX_TEAM_SIZE  # One for each shirt of the left team, and then of the right.
MOST_SIGHTINGS = LANDMARK_COUNT + SLOTS + MAX_LINES
LONGEST_NAME = 15
NO_WORDS = -1

_MOST_LETTERS, _MOST_BYTES, _LONGEST_PIECE = 8192, 1 << 20, 512
_LONG = {"f": "flag", "g": "goal", "l": "line"}
_MARKS = (*LANDMARK_NAMES, *(f"l {name}" for name in LINE_NAMES))
_GROUPS = ("lr", ("high", "low"), WIDTH_NAMES, _MARKS, [_LONG[name[0]] + name[1:] for name in _MARKS], CALLS)
_WORDS = np.array([[*word.encode().ljust(32, b"\0")] for group in _GROUPS for word in group], np.uint8)
# Where each group starts among the words.
SIDE, QUALITY, WIDTH, MARK, LONG_MARK, CALL = np.cumsum([0, *map(len, _GROUPS[:-1])]).tolist()

_REAL, _WHOLE, _HEX, _WORD, _TEAM, _MINUS, _PLUS, _POINT, _E = b"%#$&@-+.e"
_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)
_POWERS = np.array([float(10**power) for power in range(80)])


class Line(Record):
    """What the server keeps about a player beside its body."""

    attention: int  # The shirt that it listens for, times that player's side. 0 for none.
    attentions: int
    # One bit for team-mates and one for opponents: whose words it ignores, and whose mere voice it notes.
    deaf_to: int
    notices: int
    said: int  # Messages in this cycle.
    taken: int  # Of those, by the listener whose turn it is.
    commanded: bool
    idle: int  # Cycles of play in which it was free to act, and sent its body no command.
    ignored: int  # Commands for a body that had one already.
    sightings: int
    has_new_picture: bool
    picture: Annotated[Rows[Sighting], Fixed(MOST_SIGHTINGS, cast(type, DTYPES[Sighting]))]


class Post(Record):
    at: int
    start: int  # Of the letter that is being written.
    count: int
    # For each: to whom, its start and end, and whose words complete it, as speaker + SLOTS * which.
    letters: Annotated[NDArray[np.int32], Fixed(4 * _MOST_LETTERS, np.int32)]
    text: Annotated[NDArray[np.uint8], Fixed(_MOST_BYTES, np.uint8)]
    teams: Annotated[NDArray[np.uint8], Fixed(2 * (LONGEST_NAME + 1), np.uint8)]
    lines: Annotated[Rows[Line], Fixed(SLOTS, cast(type, DTYPES[Line]))]
    bench: Annotated[Rows[Player], Fixed(SLOTS, cast(type, DTYPES[Player]))]  # For those who are away.


@kernel
def slot_of(player: Player) -> int:
    return player.number - 1 + MAX_TEAM_SIZE * (player.side != LEFT)


@kernel
def empty(post: Post) -> None:
    post.at = post.start = post.count = 0


@routine
def seal(post: Post, slot: int, words: int) -> None:
    """End a letter. Unless words are to follow, it gets the zero byte that ends a datagram."""
    if post.count < _MOST_LETTERS and post.at < _MOST_BYTES - _LONGEST_PIECE:
        post.text[post.at] = 0
        post.at += words == NO_WORDS
        letters, at = post.letters, 4 * post.count
        letters[at], letters[at + 1], letters[at + 2], letters[at + 3] = slot, post.start, post.at, words
        post.count += 1
    post.start = post.at


@kernel
def write(post: Post, form: bytes, a: Any = 0, b: Any = 0, c: Any = 0, d: Any = 0) -> None:
    """In `form`, % takes a real number, # and $ a whole one in base 10 and 16, & a word, and @ a team."""
    _write(post, form, (a + 0.0, b + 0.0, c + 0.0, d + 0.0))


@routine
def _write(post: Post, form: bytes, values: tuple[float, ...]) -> None:
    text, at, used = post.text, post.at, 0
    if at >= _MOST_BYTES - _LONGEST_PIECE:
        return
    for place in range(len(form)):
        byte, value = form[place], values[used & 3]
        if byte == _REAL:
            at = _put_real(text, at, value)
        elif byte == _WHOLE:
            text[at] = _MINUS
            at = _put_digits(text, at + (value <= -1.0), int(min(abs(value), 1e18)), 1, 10)
        elif byte == _HEX:
            at = _put_digits(text, at, int(value), 1, 16)
        elif byte == _WORD:
            at = _put_word(text, at, _WORDS[int(value)], 0)
        elif byte == _TEAM:
            at = _put_word(text, at, post.teams, (LONGEST_NAME + 1) * (value != LEFT))
        else:
            text[at], at = byte, at + 1
            continue
        used += 1
    post.at = at


@kernel
def _put_word(text: Any, at: int, letters: Any, start: int) -> int:
    while letters[start]:
        text[at], at, start = letters[start], at + 1, start + 1
    return at


@kernel
def _put_digits(text: Any, at: int, number: int, least: int, base: int = 10) -> int:
    count, rest = 0, number
    while rest or count < least:
        count, rest = count + 1, rest // base
    for place in range(count):
        text[at + count - 1 - place], number = _DIGITS[number % base], number // base
    return at + count


@kernel
def _put_real(text: Any, at: int, value: float) -> int:
    """As C's %g: six digits, without the zeros at their end."""
    size = min(abs(value), 1e60)
    if size < 1e-60:
        return _put_digits(text, at, 0, 1)
    text[at] = _MINUS
    at += value < 0.0
    power = math.floor(math.log10(size))
    digits = round(size * _POWERS[5 - power] if power <= 5 else size / _POWERS[power - 5])
    if digits >= 10**6:
        digits, power = digits // 10, power + 1
    is_plain = -4 <= power < 6
    decimals = 5 - power * is_plain
    while decimals and digits % 10 == 0:
        digits, decimals = digits // 10, decimals - 1
    whole, fraction = divmod(digits, int(_POWERS[decimals]))
    at = _put_digits(text, at, whole, 1)
    if decimals:
        text[at] = _POINT
        at = _put_digits(text, at + 1, fraction, decimals)
    if is_plain:
        return at
    text[at], text[at + 1] = _E, _MINUS if power < 0 else _PLUS
    return _put_digits(text, at + 2, abs(power), 2)
