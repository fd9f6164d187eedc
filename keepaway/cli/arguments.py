"""The flags that commands share, and how their text becomes Python values."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from keepaway.checks import InputError

_GAME = "The game"


def flag(text: str, default: str, metavar: str = "N", panel: str | None = None) -> Any:
    """Flags default to None, which leaves the real default to the Python function."""
    return Option(
        help=f"{text} Default: {default}.", show_default=False, metavar=metavar, rich_help_panel=panel
    )


def how(text: str, default: str, metavar: str = "NAME") -> Any:
    return flag(text, default, metavar, "How to learn")


def _game_flag(text: str, default: str, metavar: str) -> Any:
    return flag(text, default, metavar, _GAME)


def _soccer_flag(text: str, default: str, metavar: str) -> Any:
    return flag(text, default, metavar, "With --game soccer")


_TEAMS = "formation, krislet, krislet2, sprinter, random, an .npz, .pl or file.py:Name; or one each: a,b,c."

Game = Annotated[str | None, _game_flag("keepaway or soccer.", "keepaway", "NAME")]
Left = Annotated[str | None, _soccer_flag(_TEAMS, "formation", "POLICY")]
Right = Annotated[str | None, _soccer_flag(_TEAMS, "formation", "POLICY")]
Scenario = Annotated[str | None, _soccer_flag("match, or half_field for left to attack.", "match", "NAME")]
Goalies = Annotated[str | None, _soccer_flag("Whether player 0 keeps goal.", "true", "true|false")]
PlayerTypes = Annotated[
    str | None, _soccer_flag("mixed, or by name: left_1=3,right_2=5.", "default", "TYPES")
]
Shaping = Annotated[
    list[str] | None,
    Option(
        help="Terms of the reward, such as ball_to_goal=0.01.",
        metavar="NAME=WEIGHT",
        rich_help_panel="With --game soccer",
    ),
]
Task = Annotated[str | None, _game_flag("Players of each team, up to 11.", "3v2, or 11v11 in soccer", "KvT")]
Region = Annotated[str | None, _game_flag("Metres: one number, or length x width.", "20 in 3v2", "L[xW]")]
Starts = Annotated[
    str | None, _game_flag("random_corner, or places: 'ball=0,0 keeper_0=-1,0,90'.", "benchmark", "WHERE")
]
Vision = Annotated[
    str | None, _game_flag("360, cone, cone_sync or true.", "360, or cone_sync in soccer", "NAME")
]
Keepers = Annotated[
    str | None,
    _game_flag(
        "hand, hold, random, learned, an .npz, .pl or file.py:Name; or one each: a,b,c.", "hand", "POLICY"
    ),
]
Takers = Annotated[
    str | None, _game_flag("hand, press, an .npz, .pl or file.py:Name; or one each: a,b.", "hand", "POLICY")
]
Actions = Annotated[
    str | None, _game_flag("macro, kicks, skills or commands. A policy brings its own.", "macro", "NAME")
]
Observations = Annotated[
    str | None, _game_flag("features, belief, see or qsr. A policy brings its own.", "features", "NAME")
]
Preset = Annotated[str | None, _game_flag("v19, or v15 with the backward dash.", "v19", "NAME")]
MaxCycles = Annotated[
    int | None, _game_flag("Cut episodes off after this many cycles.", "10000 in keepaway", "N")
]
Params = Annotated[
    list[str] | None,
    Option(
        "--params",
        "--param",
        help="Server parameters, such as ball_decay=0.9. Repeat the flag, or use commas.",
        metavar="NAME=VALUE",
        rich_help_panel=_GAME,
    ),
]
Episodes = Annotated[int | None, flag("Episodes to play.", "1000, or 100 matches")]
RunEpisodes = Annotated[
    int | None, flag("Episodes to play.", "1000, or 3 with --video; 100 matches, or fewer to record")
]
People = Annotated[int | None, flag("One to three, who play keepers or forwards.", "1")]
Controls = Annotated[
    str | None,
    flag(
        "macro to hold and pass, or commands to turn, dash and kick.", "macro, or commands in soccer", "NAME"
    ),
]
Seed = Annotated[int | None, flag("Settles all chance.", "0")]
Threads = Annotated[int | None, flag("The result is the same for any number.", "all cores")]
BatchSize = Annotated[int | None, flag("Episodes that a thread plays side by side.", "64, or 512 for Python")]
Video = Annotated[Path | None, Option(help="Film the episodes as a .gif or .mp4.", metavar="FILE")]
Overlay = Annotated[
    str | None, Option(help="Draw what a player sees and believes, such as keeper_0.", metavar="PLAYER")
]
Record = Annotated[Path | None, Option(help="Record every cycle to a folder, as a trace.", metavar="DIR")]
Settings = Annotated[
    list[str] | None,
    Option("--set", help="The method's settings.", metavar="NAME=VALUE", rich_help_panel="How to learn"),
]
Percepts = Annotated[bool, Option("--percepts", help="Record the players' raw senses too.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is at the destination.")]
Rcl = Annotated[Path | None, Option(help="The .rcl of an .rcg, if it is not beside it.", metavar="FILE")]
Data = Annotated[
    list[Path],
    Argument(help="Traces, .rcg logs beside their .rcl, or for rules .lsf logs.", metavar="DATA..."),
]
Team = Annotated[
    str | None, flag("keepers, takers, left, right, or a team's name.", "keepers or left", "NAME")
]
Players = Annotated[
    str | None, flag("Numbers from 0, or names: 0,2 or keeper_0.", "the people, or all", "A,B")
]
Span = Annotated[str | None, flag("From A up to but not B, counted from 0.", "all", "A:B")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]


def policies(text: str) -> str | list[str]:
    """A file's name may have commas."""
    if os.path.isfile(text):  # noqa: PTH113
        return text
    names = [name.strip() for name in text.split(",")]
    return names if len(names) > 1 else names[0]


def _value(text: str) -> Any:
    """Whatever is not a number or a switch stays text, for the checks to name."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "on": True, "false": False, "off": False}.get(text.strip().lower(), text.strip())


def _region(text: str) -> Any:
    sides = [_value(side) for side in re.split("[xX,]", text)]
    return sides if len(sides) > 1 else sides[0]


def _pairs(rule: str, texts: list[str]) -> dict[str, Any]:
    values = {}
    for setting in ",".join(texts).split(","):
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{rule}, not {setting!r}")
        values[name.strip()] = _value(value)
    return values


def _player_types(text: str) -> Any:
    return _pairs("--player-types takes NAME=TYPE, such as left_1=3", [text]) if "=" in text else text.strip()


def _starts(text: str) -> Any:
    if "=" not in text:
        return text.strip()
    return _settings(text, "--starts takes NAME=X,Y once for each place, such as ball=0,0")


def _settings(text: str, rule: str) -> dict[str, list[Any]]:
    before, *parts = re.split(r"(\w+)\s*=", text)
    if before.strip() or len(set(parts[::2])) < len(parts[::2]):
        raise InputError(f"{rule}, not {text!r}")
    places = (place.strip(" ,;()").split(",") for place in parts[1::2])
    return {name: [*map(_value, place)] for name, place in zip(parts[::2], places, strict=True)}


def _calculi(text: str) -> dict[str, Any]:
    settings = _settings(text, "--calculi takes NAME=VALUE once for each setting, such as sectors=8")
    off = {"sectors": 0, "rings": [], "qtc": None}
    return {
        name: off.get(name, False)
        if values[0] is False
        else values
        if name == "rings" or values[1:]
        else values[0]
        for name, values in settings.items()
    }


_READERS: dict[str, Any] = {
    "keepers": policies,
    "takers": policies,
    "left": policies,
    "right": policies,
    "goalies": _value,
    "player_types": _player_types,
    "shaping": partial(_pairs, "--shaping takes NAME=WEIGHT, such as ball_to_goal=0.01"),
    "region": _region,
    "starts": _starts,
    "params": partial(_pairs, "--params takes NAME=VALUE, such as ball_decay=0.9"),
    "settings": partial(_pairs, "--set takes NAME=VALUE, such as units=128"),
    "players": policies,
    "calculi": _calculi,
}


def given(context: Context, *own: str) -> dict[str, Any]:
    """The flags that were set, less the command's `own`, as the arguments of a Python call."""
    return {
        name: _READERS[name](value) if name in _READERS else value
        for name, value in context.params.items()
        if value not in (None, (), []) and name not in own
    }
