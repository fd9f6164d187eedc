"""A player's report as the ten characters that the benchmark's players use, so that teams can be mixed."""

import string

from keepaway.players.mind import NEVER, Report
from keepaway.players.talk import ALPHABET, HEARD_PLACE, HEARD_SPEED, LONGEST_REPORT, as_character
from keepaway.sim.state import MAX_TEAM_SIZE, NOBODY

_CHARACTERS = string.digits + string.ascii_lowercase + string.ascii_uppercase + "().+-*/?<>_"
# A part begins with one of these. That of an opponent counts on by its shirt.
_OWN_PLACE, _BALL, _OPPONENT = 0, 1, 8


def _coded(vector: complex, limits: complex) -> list[int]:
    return [int(as_character(vector.real, limits.real)), int(as_character(vector.imag, limits.imag))]


def _decoded(codes: list[int], limits: complex) -> complex:
    """The middle of what they stand for."""
    x, y = ((2 * code + 1) / ALPHABET - 1 for code in codes)
    return complex(x * limits.real, y * limits.imag)


def words_for(report: Report, own_place: complex, team_size: int) -> str:
    codes = []
    if report.ball_age != NEVER:
        codes += [
            _BALL,
            *_coded(report.ball_pos, HEARD_PLACE),
            *_coded(report.ball_vel, HEARD_SPEED),
            report.ball_age,
        ]
    if report.opponent != NOBODY:
        codes += [_OPPONENT + report.opponent - team_size, *_coded(report.opponent_pos, HEARD_PLACE), 1]
    if len(codes) + 3 <= LONGEST_REPORT:
        codes += [_OWN_PLACE, *_coded(own_place, HEARD_PLACE)]
    return "".join(_CHARACTERS[code] for code in codes)


def read_words(words: str, team_size: int, opponents: int, report: Report) -> None:
    """Words of any other kind leave the report empty."""
    codes, report.ball_age, report.opponent = [*map(_CHARACTERS.find, words)], NEVER, NOBODY
    if -1 in codes:
        return
    if len(codes) >= 6 and codes[0] == _BALL and codes[5] < 2:
        report.ball_pos, report.ball_vel = (
            _decoded(codes[1:3], HEARD_PLACE),
            _decoded(codes[3:5], HEARD_SPEED),
        )
        report.ball_age, codes = codes[5], codes[6:]
    if len(codes) >= 4 and 0 <= codes[0] - _OPPONENT < min(opponents, MAX_TEAM_SIZE):
        report.opponent, report.opponent_pos = (
            team_size + codes[0] - _OPPONENT,
            _decoded(codes[1:3], HEARD_PLACE),
        )
