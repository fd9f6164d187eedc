"""The server's own way of setting parameters: `server::name=value` words, and files of such lines."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from keepaway.checks import InputError
from keepaway.sim.params import DEFAULTS, Value, Values, check_overrides

_SETTING = r"""\s*([\w:]+)\s*(?:=\s*)?("[^"]*"|'[^']*'|[^\s#]*)"""
_IN_FILES = re.compile(rf"\s*(?:#[^\n]*|//[^\n]*|/\*.*?\*/)|{_SETTING}|\s*(\S[^\n]*)", re.DOTALL)
_SWITCHES = {"true": True, "on": True, "false": False, "off": False}
_WITHOUT_EFFECT = ("version", "coach_msg_file", "max_monitors")
_DEEPEST = 16


def usual_files() -> list[Path]:
    """Those that the server reads by itself, as far as they exist."""
    folder = Path(os.environ.get("RCSS_CONF_DIR") or "~/.rcssserver").expanduser()
    return [path for name in ("server", "player") if (path := folder / f"{name}.conf").is_file()]


def read_options(words: Iterable[str]) -> Values:
    """Later ones win. `include=FILE` reads a file."""
    values: Values = {}
    for word in words:
        name, equals, text = word.lstrip("-").partition("=")
        if not equals:
            raise InputError(f"the server's options look like server::synch_mode=true, not {word!r}")
        values |= _setting(name.strip(), text.strip(), Path(), 0)
    return values


def read_file(path: Path, depth: int = 0) -> Values:
    if depth > _DEEPEST:
        raise InputError("the files include each other without end")
    values: Values = {}
    text = path.read_text("utf-8-sig", errors="replace")
    for found in _IN_FILES.finditer(text):
        try:
            if found[3]:
                raise InputError(f"{found[3][:40]!r} is not a setting")
            values |= _setting(found[1], found[2], path.parent, depth) if found[1] else {}
        except InputError as error:
            if depth == _DEEPEST or found[1] == "include":
                raise
            raise InputError(f"{path}, line {text.count(chr(10), 0, found.end()) + 1}: {error}") from None
    return values


def _setting(name: str, text: str, folder: Path, depth: int) -> Values:
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text
    if name == "include":
        return read_file(folder / Path(text).expanduser(), depth + 1)
    if name.startswith("CSVSaver::") or name.rpartition("::")[2] in _WITHOUT_EFFECT:
        return {}
    return check_overrides({name: _value(DEFAULTS.get(name.removeprefix("server::")), text)})


def _value(usual: object, text: str) -> Value:
    """What is not of the right kind stays text, for the checks to name."""
    if isinstance(usual, str):
        return text
    try:
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    except ValueError:
        return _SWITCHES.get(text.lower(), text)
