"""Features, and tests of them, in plain words. A name that is not known here is left as it is."""

import re
from collections.abc import Sequence

import numpy as np

_METRES, _DEGREES, _CYCLES, _SPEED, _POWER = "m", "deg", "cycles", "m/cycle", "power"
_THING = r"(self|ball|rival|meeting|receiver|faced_place|nearest_place|(?:mate|opponent|place)_\d+)"

# The first pattern that fits the whole name gives its words and its unit.
_FEATURES = (
    ("speed", "my speed", _SPEED),
    ("speed_ahead", "my forward speed", _SPEED),
    ("heading", "my heading", _DEGREES),
    ("heading_offset", "my heading's angle off east", _DEGREES),
    ("([xy])", "my {}", _METRES),
    ("rival_to_ball", "rival's distance to ball", _METRES),
    ("rival_faces", "rival's heading from the line to me", _DEGREES),
    ("lead_over_mates", "my lead over mates to ball", _CYCLES),
    ("lead_over_opponents", "my lead over opponents to ball", _CYCLES),
    ("nearer_than_mates", "how much nearer ball I am than mates", _METRES),
    ("ball_next_distance", "distance to ball next cycle", _METRES),
    ("ball_next_ahead", "how far ahead ball is next cycle", _METRES),
    ("ball_next_aside", "how far aside ball is next cycle", _METRES),
    ("ball_later_distance", "distance to ball in two cycles", _METRES),
    ("ball_closing", "ball's speed toward me", _SPEED),
    ("ball_passes_by", "distance to ball's path", _METRES),
    ("lunge_misses_by", "distance to ball after one dash", _METRES),
    ("cycles_with_turn", "time to ball with a turn", _CYCLES),
    ("cycles_straight", "time to ball with no turn", _CYCLES),
    ("cycles_saved_by_turn", "time that a turn saves", _CYCLES),
    ("receiver_merit", "receiver's merit", ""),
    ("news_age", "time since I last saw the ball or a player", _CYCLES),
    (r"match_(\w+)", "the match's {}", ""),
    ("push_to_stop", "kick needed to stop ball", _POWER),
    ("kick_rate", "ball's speed per unit of kick power", _SPEED),
    (r"(mate_\d+|receiver)_room", "{}'s distance to nearest opponent", _METRES),
    (r"(place_\d+|faced_place)_room", "{}'s distance to nearest other player", _METRES),
    (f"{_THING}_lane", "least angle from {} to an opponent", _DEGREES),
    (f"{_THING}_push", "kick needed to pass to {}", _POWER),
    (f"{_THING}_distance", "distance to {}", _METRES),
    (f"{_THING}_angle", "signed angle to {}", _DEGREES),
    (f"{_THING}_offset", "angle to {}", _DEGREES),
    (f"{_THING}_(ahead|aside)", "how far {1} {0} is", _METRES),
    (f"{_THING}_speed", "{}'s speed", _SPEED),
    (f"{_THING}_([xy])", "{}'s {}", _METRES),
    (f"{_THING}_v([xy])", "{}'s speed along {}", _SPEED),
    (f"{_THING}_(cos|sin)", "{1} of {0}'s heading", ""),
    (f"{_THING}_known", "{} is known (1) or not (0)", ""),
    (r"direction\((\w+), (\w+)\)", "direction from {} to {}", ""),
    (r"distance\((\w+), (\w+)\)", "distance from {} to {}", _METRES),
    (r"motion\((\w+), (\w+)\)", "{}'s motion relative to {}", ""),
    (r"side\((\w+), (\w+)\)", "{}'s drift across the line to {}", ""),
    (r"speed\((\w+), (\w+)\)", "{}'s speed beside {}'s", ""),
    (r"overlap\((\w+), (\w+)\)", "overlap of {} with {}", ""),
)
_UNITS_OF_WORDS = {
    **dict.fromkeys(("distance", "ahead", "aside", "room", "x", "y"), _METRES),
    **dict.fromkeys(("angle", "offset", "lane", "heading"), _DEGREES),
    **{"cycles": _CYCLES, "speed": _SPEED, "push": _POWER},
}
_OVERLAPS = {"DR": "apart", "PO": "partial", "PP": "inside", "PPi": "around", "EQ": "equal"}
_TERMS = {
    r"(mate|opponent)_\d": "Mates and opponents count from the nearest.",
    r"pass_\d": "A pass_1 goes to the nearest mate.",
    r"\beast": "East is the way that x grows.",
    r"\d back": '"1 back" is one step earlier in the history.',
    "rival": "The rival is the opponent nearest the ball.",
    "receiver": "The receiver is the mate with the highest merit, or in a tie the nearest.",
    "faced_place": "The faced_place is the place that I face most nearly.",
    "meeting": "The meeting is where I can first reach the ball.",
    r"_next\b": "A name with _next is that point a cycle later.",
    "angle to": "An angle to a thing is from my body, either way; a signed one is positive to my right.",
}


def feature_in_words(name: str) -> tuple[str, str]:
    """With its unit, which may be empty."""
    if earlier := re.fullmatch(r"(.*)\[-(\d+)\]", name):
        words, unit = feature_in_words(earlier[1])
        return f"{words} ({earlier[2]} back)", unit
    for pattern, words, unit in _FEATURES:
        if found := re.fullmatch(pattern, name):
            return words.format(*found.groups()).replace("self's", "my").replace("self", "me"), unit
    return name, _UNITS_OF_WORDS.get(name.rpartition("_")[2], "")


def number_test(name: str, threshold: float) -> str:
    words, unit = feature_in_words(name)
    number = np.format_float_positional(round(threshold, 5) + 0.0, 3, fractional=False, trim="-")
    return f"{words} <= {number} {unit}".rstrip()


def relation_test(name: str, values: Sequence[str], first: int, last: int) -> str:
    """That the code is from `first` to `last`. The last of `values` is for what is not known."""
    (words, unit), run = feature_in_words(name), values[first : last + 1] or values[last : last + 1]
    if last >= len(values) - 2:
        return f"{words} is known"
    if unit:
        return f"{words} is under {run[-1].split()[-1]} {unit}"
    if run[0].endswith(_DEGREES):
        start = f"{run[0].split()[0]} clockwise to " * (len(run) > 1)
        return f"{words} is {start}{run[-1]} (of {len(values) - 1} sectors)"
    return f"{words} is " + " or ".join(f'"{_OVERLAPS.get(value, value)}"' for value in run)


def terms_in(text: str) -> list[str]:
    """What a reader must know to follow a text."""
    return [meaning for pattern, meaning in _TERMS.items() if re.search(pattern, text)]


def percent(share: float) -> str:
    """Only none reads as 0%, and only all as 100%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
